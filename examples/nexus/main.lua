-- Four emitters converge, and a ring follows the pointer. The scene has a viewport, beside a panel of sliders.
local ms = require "moonstage"

local SIDE = 600
local COLORS = { "#ffa030", "#ff4f9a", "#30a0ff", "#30e090" }

local Emitter = ms.particles:extend { blend = "add", rate = 200 }

local game = {}

---@return ms.Options
function game.engine_options()
  return { title = "Nexus", width = 900, height = SIDE }
end

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#12142e", viewport = { 0, 0, 2 / 3, 1 } }
  local jets = scene:add(ms.entity { name = "jets" })
  for index, color in ipairs(COLORS) do
    local direction = index * 90 - 45
    local dx, dy = math.cos(math.rad(direction)), math.sin(math.rad(direction))
    jets:add(Emitter {
      x = SIDE / 2 - 380 * dx,
      y = SIDE / 2 - 380 * dy,
      direction = direction,
      spread = 16,
      speed = { 260, 320 },
      gravity_x = -110 * dx,
      gravity_y = -110 * dy,
      lifetime = 2.6,
      sizes = { 0.5, 1.5, 3 },
      colors = { color .. "c0", color .. "50", color .. "00" },
    })
  end

  local ring = scene:add(Emitter { name = "ring", x = SIDE / 2, y = 110, rate = 300, speed = 12 })
  ring.shape, ring.area_width, ring.area_height, ring.colors = "ring", 110, 110, { "#ffd166", "#ff7eb600" }
  scene:on("pointer_move", function(_, e)
    ring.x, ring.y = e.x, e.y
  end)

  local panel = scene.hud:add(ms.column { pin = "right", panel = true, width = 300, height = SIDE })
  panel.theme = { radius = 0, panel = "#1f2450" }
  for key, most in pairs { rate = 800, spread = 90 } do
    local slider =
      panel:add(ms.slider { name = key, text = key, max = most, value = jets:children()[1][key] })
    slider:on("change", function(_, value)
      for _, jet in ipairs(jets:children()) do
        jet[key] = value
      end
    end)
  end
  return scene
end

return game
