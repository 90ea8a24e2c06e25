-- A list that scrolls. The choice goes back to the title as the result of `pop`.
local ms = require "moonstage"

local MOONS =
  { "Io", "Europa", "Ganymede", "Callisto", "Mimas", "Rhea", "Titan", "Miranda", "Ariel", "Triton" }
local COLORS = { "#ffd166", "#ff7eb6", "#62d6ff", "#8cf0b4" }
local SLIDE = { transition = "slide", ease = "cubic_in_out" }

local moons = {}

---@return ms.Scene
function moons.scene()
  local scene = ms.scene { background = "#12142e" }
  local list = ms.list { name = "list", width = 360, height = 380, panel = true }
  local trip = ms.progress_bar { name = "trip", text = "Distance", value = 1, max = #MOONS }
  for index, name in ipairs(MOONS) do
    local button = list:add(ms.button { text = name, focused = index == 1 })
    button:add(ms.circle { radius = 12, color = COLORS[index % 4 + 1], pin = "left", margin = 14 })
    button:on("focused", function()
      trip.value = index
    end)
    button:on("click", function()
      ms.director.pop(name, SLIDE)
    end)
  end
  scene.hud:add(
    ms.column { pin = "center", ms.text { text = "Moons", font = "bold", font_size = 36 }, list, trip }
  )
  scene:on("action_down", function(_, e)
    if e.action == "back" then
      ms.director.pop(nil, SLIDE)
    end
  end)
  return scene
end

return moons
