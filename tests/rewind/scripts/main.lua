-- A stage for the tests of rewinding.

local ms = require "moonstage"

local SPEED = 60

local game = { ticks = 0 }

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#000000" }
  local ball = scene:add(ms.circle { name = "ball", x = 0, y = 100, radius = 10 })
  ball:on("update", function(self, dt)
    game.ticks = game.ticks + 1
    self.x = self.x + SPEED * dt
  end)
  return scene
end

return game
