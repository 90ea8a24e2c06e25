-- What monsters and chests leave, for the hero to pick up.
local art = require "art"
local items = require "items"
local ms = require "moonstage"
local sounds = require "sounds"

local PULL_RANGE, PULL_SPEED = 44, 150

---@class emberfall.Loot: ms.Sprite, ms.Class
---@field parent emberfall.Land
---@field frames integer[]
---@field flight ms.Handle
---@field reward fun(self: any, hero: emberfall.Hero): boolean? False if he cannot take it.
local Loot = ms.sprite:extend { image = art.things, anchor_y = 0.9, frames = {}, flight = false }

function Loot:init()
  self:animate { frames = self.frames }
  self:leap()
end

function Loot:leap()
  local x, y = self.x + math.random(-14, 14), self.y + math.random(-4, 14)
  self.flight = self:run(ms.jump { x = x, y = y, height = 16, duration = 0.4 + math.random() * 0.2 })
end

---Once it has landed, it flies to a hero who is near.
function Loot:update()
  local hero = self.parent.hero
  local distance, x, y = hero:distance_to(self), hero:direction_to(self)
  local speed = self.flight.done and distance < PULL_RANGE and PULL_SPEED or 0
  self.velocity_x, self.velocity_y = -x * speed, -y * speed
  if speed > 0 and distance < 6 and hero.health > 0 then
    if self:reward(hero) == false then
      self:leap()
    else
      self:destroy()
    end
  end
end

---@class emberfall.Coin: emberfall.Loot
local Coin = Loot:extend { frames = { 9, 10, 11, 12 } }

---@param hero emberfall.Hero
function Coin:reward(hero)
  hero.coins = hero.coins + 1
  sounds.coin:play { volume = 0.6, pitch = 0.95 + math.random() * 0.15 }
end

---@class emberfall.Heart: emberfall.Loot
local Heart = Loot:extend { frames = { 17 } }

---@param hero emberfall.Hero
function Heart:reward(hero)
  hero:heal(2)
  sounds.coin:play { pitch = 0.7 }
end

---@class emberfall.Item: emberfall.Loot
---@field item string
---@overload fun(properties: table): emberfall.Item
local Item = Loot:extend { image = art.items, scale = 0.75, item = "potion" }

function Item:init()
  self.frame = items.CATALOG[self.item].frame
  self:leap()
end

---@param hero emberfall.Hero
---@return boolean
function Item:reward(hero)
  if not items.add(hero.bag, self.item) then
    hero:emit("news", ms.tr "news-bag-full")
    return false
  end
  hero:emit("news", ms.tr("news-found", { item = items.CATALOG[self.item].name }))
  sounds.coin:play { pitch = 1.3 }
  return true
end

ms.save.register { Coin = Coin, Heart = Heart, Item = Item }

local loot = { Coin = Coin, Heart = Heart }

---@param source ms.Entity
---@param class any
---@param count integer
function loot.scatter(source, class, count)
  for _ = 1, count do
    source.parent:add(class { x = source.x, y = source.y })
  end
end

---@param source ms.Entity
---@param item string
function loot.drop(source, item)
  source.parent:add(Item { x = source.x, y = source.y, item = item })
end

return loot
