-- The campfires that save the game, the ember, and the beacon that it lights.
local Thing = require "things.thing"
local art = require "art"
local effects = require "effects"
local items = require "items"
local ms = require "moonstage"
local sounds = require "sounds"

---@class emberfall.Campfire: emberfall.Thing
local Campfire = Thing:extend { name = "campfire", image = art.campfire, verb = "rest", prompt_height = 36 }

function Campfire:init()
  self:animate { first = 2, last = 7 }
  self:add(effects.Firelight { y = -10, radius = 85, strength = 0.7, color = "#ff9040" })
  self:add(ms.light { y = -14, radius = 18, intensity = 0.5, shadows = false })
  self:add(effects.Cinders { y = -16 })
  sounds.fire:play { from = self, loop = true, range = 180 }
end

---@param hero emberfall.Hero
function Campfire:use(hero)
  hero:heal(hero.max_health)
  hero:emit("checkpoint")
  hero:emit("news", ms.tr "news-rested")
  sounds.save:play()
  effects.sparks(self, "#ffc060", 30)
end

---@class emberfall.Ember: emberfall.Thing
local Ember = Thing:extend { name = "ember", anchor_y = 1.7, verb = "take", prompt_height = 34 }

function Ember:init()
  self:animate { first = 13, last = 16, fps = 8 }
  self:add(effects.Firelight { y = -10, radius = 90, color = "#ff8040", strength = 0.8 })
  self:add(effects.Cinders { y = -20, rate = 12 })
  sounds.fire:play { from = self, loop = true, range = 140, pitch = 1.4 }
end

---@param hero emberfall.Hero
function Ember:use(hero)
  if self.parent:find("guardian") then
    hero:emit("speech", { lines = { "guarded-ember-1" } })
    return
  end
  hero.goal = "beacon"
  items.add(hero.bag, "ember")
  hero:emit("news", ms.tr "news-took-ember")
  sounds.save:play()
  effects.sparks(self, "#ff9040", 40)
  self.parent:emit("ember_taken")
  self:destroy()
  hero:emit("checkpoint")
end

---@class emberfall.Beacon: emberfall.Thing
local Beacon = Thing:extend {
  name = "beacon",
  image = art.beacon,
  hit_box = { y = 16, width = 16, height = 20 },
  verb = "light",
  prompt_height = 56,
}

---@param hero emberfall.Hero
function Beacon:use(hero)
  if hero.goal ~= "beacon" then
    hero:emit("speech", { lines = { "cold-beacon-1" } })
    return
  end
  self:animate { first = 2, last = 7 }
  local light = self:add(effects.Firelight { y = -40, radius = 10, strength = 1 })
  light:run(ms.to { radius = 210, duration = 2.5, ease = "quad_out" })
  self
    :add(effects.Cinders { y = -50, rate = 40, speed = { 20, 70 }, spread = 100, lifetime = { 1, 3 } })
    :burst(120)
  sounds.fire:play { from = self, loop = true }
  hero.goal, hero.is_busy = "done", true
  hero:emit("won")
end

local fires = { Beacon = Beacon, Campfire = Campfire, Ember = Ember }
ms.save.register(fires)
return fires
