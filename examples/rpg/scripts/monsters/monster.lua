-- What all monsters share. A kind of monster extends this with its numbers and a `behave` method.
local Actor = require "actor"
local art = require "art"
local effects = require "effects"
local loot = require "things.loot"
local menu = require "ui.menu"
local ms = require "moonstage"
local sounds = require "sounds"
local theme = require "ui.theme"

local FLINCH = ms.to { from = { effect_flash = 1 }, effect_flash = 0, duration = 0.2, overwrite = true }

---@class emberfall.Monster: emberfall.Actor
---@field health integer
---@field sight number How far it sees.
---@field recoil_speed number
---@field coins integer How many it leaves.
---@field drops table<string, number> The chance that it leaves each item.
---@field burn_seconds number
---@field is_hunting boolean
---@field behave fun(self: any) Its life, which runs as a task.
local Monster = Actor:extend {
  team = "monsters",
  blocked_by = { "default", "monsters" },
  health = 1,
  sight = 110,
  recoil_speed = 260,
  coins = 1,
  drops = {},
  burn_seconds = 0.7,
  is_hunting = false,
}

function Monster:init()
  Actor.init(self)
  local sprite = self.sprite --[[@as any]]
  sprite.effect = art.dissolve
  sprite.effect_noise, sprite.effect_palette = art.noise, art.palette
  self:task(self.behave, { restart = true })
  self:every(0.2, self.watch)
end

---Starts to hunt when it sees the hero, and gives up when he is beyond the range of his scent.
function Monster:watch()
  local land, hero = self.parent, self.parent.hero
  if hero.is_busy or not land.scent:distance(self.x, self.y) then
    self.is_hunting = false
  elseif
    not self.is_hunting
    and self:distance_to(hero) < self.sight
    and land:can_see(self.x, self.y, hero.x, hero.y)
  then
    self.is_hunting = true
    local alarm =
      self:add(menu.label { text = "!", y = -self.sprite.height, color = theme.GOLD, transient = true })
    alarm:run(ms.by { y = -6, duration = 0.5, ease = "quart_out", on_finish = alarm.destroy })
  end
end

---Turns along the scent, or straight at a hero who is close.
function Monster:follow_scent()
  local hero = self.parent.hero
  if self:distance_to(hero) < 24 then
    self.heading_x, self.heading_y = self:direction_to(hero)
  else
    self.heading_x, self.heading_y = self.parent.scent:direction(self.x, self.y)
  end
end

---@param dt number
function Monster:update(dt)
  Actor.update(self, dt)
  local hero = self.parent.hero
  if self.health > 0 and self:distance_to(hero) < self.girth + hero.girth then
    hero:hurt(1, self)
  end
end

---@param hero emberfall.Hero
function Monster:take_blow(hero)
  if self.health <= 0 then
    return
  end
  self.health, self.is_hunting = self.health - 1, true
  self:recoil(hero, self.recoil_speed)
  self.sprite:run(FLINCH)
  sounds.hit:play { from = self, pitch = 0.9 + math.random() * 0.2 }
  effects.sparks(self, "#fff0c0")
  hero:emit("impact", self.health > 0 and 1.5 or 3)
  if self.health == 0 then
    self:die()
  end
end

function Monster:die()
  self.transient = true
  self:cancel_all()
  self:halt()
  self.sprite:cancel_all("animations")
  sounds.vanish:play { from = self }
  self:add(effects.Firelight { y = -8, radius = 44, strength = 0.5 })
  self:add(effects.Cinders { y = -8, rate = 50, area_width = self.girth * 3, area_height = self.girth * 2 })
  self.sprite:run(ms.to { effect_burn = 1, duration = self.burn_seconds })
  self:after(self.burn_seconds, self.destroy)
  loot.scatter(self, loot.Coin, self.coins)
  for item, chance in pairs(self.drops) do
    if math.random() < chance then
      loot.drop(self, item)
    end
  end
  if math.random() < 0.25 then
    loot.scatter(self, loot.Heart, 1)
  end
end

return Monster
