-- A Lua function per sprite moves and bounces it.
local ms = require "moonstage"

local COUNT = 100000
local W, H = 800, 600
local random = math.random

local game = {}

---@param load ms.Load
function game.resources(load)
  return { disc = load.image("disc.png") }
end

---@class bench.Ball: ms.Sprite
---@field vx number
---@field vy number
local Ball = ms.sprite:extend { vx = 0, vy = 0 }

---@param dt number
function Ball:update(dt)
  self.x, self.y, self.vy = self.x + self.vx * dt, self.y + self.vy * dt, self.vy + 500 * dt
  if self.x > W then
    self.vx = -math.abs(self.vx)
  elseif self.x < 0 then
    self.vx = math.abs(self.vx)
  end
  if self.y > H then
    self.y, self.vy = H, -math.abs(self.vy) * 0.85
  end
end

---@param res { disc: ms.Image }
function game.scene(res)
  local scene = ms.scene {}
  for _ = 1, COUNT do
    scene:add(
      Ball { image = res.disc, x = random() * W, y = random() * H, vx = random() * 200, vy = random() * 200 }
    )
  end
  return scene
end

return game
