-- A little of each kind of state that a checksum covers. It uses no function whose result differs between platforms.
local ms = require "moonstage"

local Walker = ms.rect:extend { pace = 30, mood = "calm" }

---@param dt number
function Walker:update(dt)
  self.x = self.x + self.pace * dt
end

local game = {}

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#203040", sort = "y" }
  local label = scene.hud:add(ms.text { name = "count", text = 0 })
  local group = scene:add(ms.entity { angular_velocity = 20, data = { made = 0 } })
  group:run(
    ms.loop { ms.to { alpha = 0.5, duration = 0.2, ease = "quad_out" }, ms.by { y = 5, duration = 0.1 } }
  )
  scene:add(Walker { pace = 45, mood = "eager", blend = "add" })
  scene:every(0.1, function()
    group.data.made = group.data.made + 1
    label.text = group.data.made
    local drop =
      group:add(ms.circle { x = math.random(800), radius = 4, velocity_y = 10, acceleration_y = 90 })
    drop:task(function()
      ms.wait(0.25)
      drop:destroy()
    end)
  end)
  return scene
end

return game
