-- A game changes its window and its clock, hears what the system does, and asks before it closes.
local ms = require "moonstage"

local HELP = "F full screen  ·  C cursor  ·  S slow motion  ·  F3 statistics"
local STATUS = "window   %d x %d at %gx\nfocused  %s\ncursor   %s\ntime     %.1f s at %gx"
local NEXT_CURSOR = { default = "crosshair", crosshair = "grab", grab = "hidden", hidden = "default" }

local game = {}

---@return ms.Options
function game.engine_options()
  return { title = "Window", icon = "icon.png" }
end

---@return ms.Scene
function game.scene()
  local window, time = ms.window, ms.time
  local scene = ms.scene { background = "#12142e" }
  scene:add(ms.text { text = HELP, font_size = 18, x = 400, y = 480, color = "#aab0e8" })
  local planet =
    scene:add(ms.circle { x = 400, y = 170, radius = 50, color = "#62d6ff", angular_velocity = 150 })
  planet:add(ms.circle { x = 110, radius = 14, color = "#ffd166" })
  local status = scene:add(ms.text { font = "mono", font_size = 22, x = 240, y = 380, anchor_x = 0 })
  status:on("update", function(self)
    local width, height, density = window.width, window.height, window.density
    self.text = STATUS:format(width, height, density, window.focused, window.cursor, time.seconds, time.scale)
  end)

  scene:on("key_down", function(_, e)
    if e.key == "f" then
      window.fullscreen = not window.fullscreen
    elseif e.key == "c" then
      window.cursor = NEXT_CURSOR[window.cursor]
    elseif e.key == "s" then
      time.scale = time.scale == 1 and 0.25 or 1
    end
  end)

  scene:on("blur", function()
    planet.alpha = 0.3
  end)
  scene:on("focus", function()
    planet.alpha = 1
  end)
  scene:on("pause", function()
    print("paused: this is the time to save")
  end)
  scene:on("resume", function()
    ms.toast("Welcome back")
  end)

  -- Returning true keeps the window open.
  local asked_until = 0
  scene:on("quit", function(_, e)
    if e.reason == "close" and time.tick >= asked_until then
      asked_until = time.tick + 180
      ms.toast("Close the window again to quit", 3)
      return true
    end
  end)
  return scene
end

return game
