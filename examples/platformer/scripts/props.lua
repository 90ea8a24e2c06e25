-- What the hero collects, rides and passes on the way.
local Thing = require "thing"
local effects = require "effects"
local ms = require "moonstage"

local GEM_POINTS = 10
local MUSHROOM_SPEED = 450

---@class platformer.Gem: platformer.Thing
local Gem = Thing:extend { tag = "gem" }

---@param hero platformer.Hero
function Gem:meet(hero)
  hero:earn(GEM_POINTS, self)
  self.res.sounds.gem:play { pitch = 0.95 + math.random() * 0.1 }
  effects.sparks(self, "#7ff0ff")
  self:destroy()
end

---@class platformer.Heart: platformer.Thing
local Heart = Thing:extend { tag = "heart" }

---It stays until the hero needs it.
---@param hero platformer.Hero
function Heart:meet(hero)
  if hero.hearts < hero.max_hearts then
    hero.hearts = hero.hearts + 1
    self.res.sounds.chime:play()
    effects.sparks(self, "#e8404f")
    self:destroy()
  end
end

---@class platformer.Mushroom: platformer.Thing
local Mushroom = Thing:extend { tag = "mushroom" }

---@param hero platformer.Hero
function Mushroom:meet(hero)
  if hero.velocity_y > 0 then
    hero:launch(MUSHROOM_SPEED)
    self.res.sounds.bounce:play()
    self:animate { tag = "bounce", count = 1 }
  end
end

---@class platformer.Lantern: platformer.Thing
---@field is_lit boolean
local Lantern = Thing:extend { tag = "unlit", is_lit = false }

---Reaches up, so that a jump does not miss it.
function Lantern:init()
  Thing.init(self)
  self.hit_box = { y = -32, width = 16, height = 80 }
end

---@param hero platformer.Hero
function Lantern:meet(hero)
  if not self.is_lit then
    self.is_lit, hero.checkpoint = true, { x = self.x, y = self.y }
    self:animate { tag = "lit" }
    self:add(ms.sprite { image = self.res.glow, y = -2, color = "#ffc050", blend = "add" })
    self.res.sounds.chime:play()
  end
end

---@class platformer.Sign: platformer.Thing
local Sign = Thing:extend { tag = "sign" }

---@param hero platformer.Hero
function Sign:meet(hero)
  hero:emit("reading", self.object.properties.text)
end

---@class platformer.Lift: platformer.Thing
local Lift = Thing:extend()

---A kinematic body follows its entity, and carries whoever stands on it.
function Lift:init()
  self.image = self.res.lift
  self.body = { type = "kinematic", height = 8, one_way = true }
  self:patrol()
end

---@class platformer.Flag: platformer.Thing
local Flag = Thing:extend()

---Its pole counts as far up as anyone can jump.
function Flag:init()
  self.image = self.res.flag
  self.hit_box = { y = -32, width = 4, height = 112 }
  self:animate { fps = 7 }
end

---@param hero platformer.Hero
function Flag:meet(hero)
  effects.sparks(self, "#ffd94a")
  hero:retire("arrived", self.res.sounds.fanfare)
end

return {
  Flag = Flag,
  Gem = Gem,
  Heart = Heart,
  Lantern = Lantern,
  Lift = Lift,
  Mushroom = Mushroom,
  Sign = Sign,
}
