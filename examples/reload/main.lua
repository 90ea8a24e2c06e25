-- A brick game to edit while you play. Break a few bricks, then make each change marked "Try" and save:
-- the ball flies on, the score stays, and broken bricks stay broken. They also do if you rename `score`
-- everywhere, or remove the loop that makes the bricks and then undo that.
local ms = require "moonstage"

local BALL_SPEED = 320 -- Try 520.
local PADDLE_WIDTH = 120 -- Try 300.
local ROWS = { "#ff7eb6", "#ffd166", "#8cf0b4" } -- Try another colour, or a fourth at the end.

---What a brick is worth.
---@param row integer From the top.
---@return integer
local function points(row)
  return 10 * (#ROWS - row + 1) -- Try `return 1000`.
end

local game = {}

---@return ms.Scene
function game.scene()
  local scene, score = ms.scene { background = "#141a33" }, 0
  local label = scene.hud:add(ms.text { name = "score", text = score, x = 400, y = 40, font_size = 36 })
  scene.hud:add(ms.text { text = "Left and right to play. Edit main.lua and save.", x = 400, y = 580 })

  local bricks = scene:add(ms.entity { name = "bricks" })
  for row, color in ipairs(ROWS) do
    for column = 1, 10 do
      local brick =
        ms.rect { x = column * 76 - 18, y = 70 + row * 32, width = 70, height = 26, color = color }
      brick.name, brick.data.row = "brick " .. row .. "," .. column, row
      bricks:add(brick)
    end
  end

  local paddle = scene:add(ms.rect { name = "paddle", x = 400, y = 540, width = PADDLE_WIDTH, height = 14 })
  paddle:on("update", function(self, dt)
    local way = (ms.input.down("right") and 1 or 0) - (ms.input.down("left") and 1 or 0)
    self.x = math.max(self.width / 2, math.min(800 - self.width / 2, self.x + way * 600 * dt))
  end)

  local ball = scene:add(ms.circle { name = "ball", x = 400, y = 500, radius = 9, color = "#62d6ff" })
  local way_x, way_y = 0.6, -0.8
  ball:on("update", function(self)
    for _, brick in ipairs(bricks:children()) do
      if self:collides_with(brick) then
        score = score + points(brick.data.row)
        label.text, way_y = score, -way_y
        brick:destroy()
        break
      end
    end
    if self.y > 620 then
      self.x, self.y = paddle.x, paddle.y
    end
    if self:collides_with(paddle) then
      local angle = math.max(-1, math.min(1, 2 * (self.x - paddle.x) / paddle.width))
      way_x, way_y = math.sin(angle), -math.cos(angle)
    elseif self.y < self.radius then
      way_y = math.abs(way_y)
    elseif self.x < self.radius or self.x > 800 - self.radius then
      way_x = self.x < 400 and math.abs(way_x) or -math.abs(way_x)
    end
    self.velocity_x, self.velocity_y = way_x * BALL_SPEED, way_y * BALL_SPEED
  end)

  return scene
end

return game
