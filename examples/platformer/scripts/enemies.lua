-- What hurts the hero.
local Thing = require "thing"
local effects = require "effects"

local STOMP_POINTS, STOMP_BOUNCE = 50, 230
-- The hero's middle must be this far above an enemy's, for it to count as landing on it.
local STOMP_HEIGHT = 3

---@class platformer.Enemy: platformer.Thing
---@field is_prickly boolean Landing on it hurts too.
local Enemy = Thing:extend { is_prickly = false }

---@param hero platformer.Hero
function Enemy:meet(hero)
  if self.is_prickly or hero.velocity_y <= 0 or hero.y > self.y - STOMP_HEIGHT then
    hero:hurt_by(self)
  else
    hero:launch(STOMP_BOUNCE)
    hero:earn(STOMP_POINTS, self)
    self.res.sounds.stomp:play()
    effects.sparks(self, "#fff4e0")
    self:destroy()
  end
end

---@class platformer.Beetle: platformer.Enemy
---@field body ms.Body
---@field speed number
---@field way integer -1 for left, and 1 for right.
local Beetle = Enemy:extend { tag = "beetle", speed = 26, way = -1 }

---Gives it a body that meets only the level.
function Beetle:init()
  Thing.init(self)
  self.hit_box = { y = 3, width = 12, height = 10 }
  self.body = { type = "character", y = 3, width = 12, height = 10, layer = "creatures", mask = "default" }
end

---Walks, and turns round at walls and ledges.
function Beetle:update()
  local ahead, scene = self.x + self.way * self.width / 2, self.parent.parent --[[@as ms.Scene]]
  local ground = scene:cast_ray(ahead, self.y, ahead, self.y + self.height * 1.5, { mask = "default" })
  if self.body.wall == self.way or self.body.on_floor and not ground then
    self.way = -self.way
  end
  self.velocity_x, self.flip_x = self.way * self.speed, self.way < 0
end

local Hedgehog = Beetle:extend { tag = "hedgehog", speed = 18, is_prickly = true }

---@class platformer.Bee: platformer.Enemy
---@field last_x number
local Bee = Enemy:extend { tag = "bee", last_x = 0 }

---Sends it along its line.
function Bee:init()
  Thing.init(self)
  self.hit_box = { y = 1, radius = 5 }
  self:patrol()
end

---Faces the way that it flies.
function Bee:update()
  self.flip_x, self.last_x = self.x <= self.last_x, self.x
end

---@class platformer.Thorns: platformer.Enemy
local Thorns = Enemy:extend { tag = "thorns", is_prickly = true }

---Only the spikes hurt, and not the air above them.
function Thorns:init()
  Thing.init(self)
  self.hit_box = { y = 6, width = 12, height = 4 }
end

return { Bee = Bee, Beetle = Beetle, Hedgehog = Hedgehog, Thorns = Thorns }
