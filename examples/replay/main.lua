-- Steer to the coins with the arrow keys. The seed and the keys decide the run, so it can be played again:
--
--   moonstage examples/replay --record run.replay
--   moonstage examples/replay --replay run.replay
local ms = require "moonstage"

local SPEED = 300

ms.input.bind_axis("move_x", { negative = "left", positive = "right" })
ms.input.bind_axis("move_y", { negative = "up", positive = "down" })

local game = {}

---@return ms.Scene
function game.scene()
  local scene, coins = ms.scene { background = "#16302b" }, 0
  local label = scene.hud:add(ms.text { name = "label", text = "Coins: 0", x = 400, y = 40, font_size = 32 })
  local player =
    scene:add(ms.rect { name = "player", x = 400, y = 300, width = 60, height = 60, color = "#62d6ff" })

  player:on("update", function(self)
    self.velocity_x, self.velocity_y = ms.input.axis("move_x") * SPEED, ms.input.axis("move_y") * SPEED
  end)
  -- A trail, which shows that a replay takes the same path.
  player:every(0.1, function(self)
    local dot = scene:add(ms.circle { x = self.x, y = self.y, z = -1, radius = 4, color = "#62d6ff" })
    dot:run(ms.to { alpha = 0, duration = 4, on_finish = dot.destroy })
  end)

  for _ = 1, 20 do
    local coin = scene:add(ms.circle { radius = 12, color = "#ffd166" })
    coin.x, coin.y = math.random(40, 760), math.random(90, 560)
    coin:on("update", function(self)
      if self:collides_with(player) then
        coins = coins + 1
        label.text = "Coins: " .. coins
        self.x, self.y = math.random(40, 760), math.random(90, 560)
      end
    end)
  end

  return scene
end

return game
