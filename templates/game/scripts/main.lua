-- Catch the coins with the arrow keys. Change a line and save while it runs: the score stays.
local ms = require "moonstage"
local rules = require "rules"

local PADDLE_WIDTH, PADDLE_SPEED = 120, 600

local game = {}

---@param load ms.Load
function game.resources(load)
  return { coin = load.image("coin.svg") }
end

---@param res { coin: ms.Image }
function game.scene(res)
  local scene, score, streak = ms.scene { background = "#141a33" }, 0, 0
  local label = scene.hud:add(ms.text { name = "score", text = score, font_size = 48, x = 400, y = 50 })
  local coins = scene:add(ms.entity { name = "coins" })
  local paddle = scene:add(ms.rect { name = "paddle", x = 400, y = 560, width = PADDLE_WIDTH, height = 16 })
  paddle.color, paddle.corner_radius = "#4fb3ff", 8

  paddle:on("update", function(self, dt)
    self.x = math.max(0, math.min(800, self.x + ms.input.axis("steer") * PADDLE_SPEED * dt))
  end)

  scene:every(0.6, function()
    local coin = coins:add(ms.sprite { image = res.coin, x = math.random(40, 760), y = -20 })
    coin:run(ms.to {
      y = 620,
      rotation = 360,
      duration = rules.fall_seconds,
      ease = "quad_in",
      on_finish = function()
        streak = 0
        coin:destroy()
      end,
    })
  end)

  paddle:on_overlap(coins, function(_, coin)
    score, streak = score + rules.points(streak), streak + 1
    label.text = score
    label:run(ms.to { scale = 1, from = { scale = 1.4 }, duration = 0.2 })
    coin:destroy()
  end)
  return scene
end

return game
