-- Chests, doors, signs, and the lever with its gate. A frame is a property, so a save keeps what is open.
local Thing = require "things.thing"
local art = require "art"
local effects = require "effects"
local loot = require "things.loot"
local ms = require "moonstage"
local sounds = require "sounds"

---@class emberfall.Chest: emberfall.Thing
---@field contents "Coins"|"Heart"
---@field item string What else it holds.
local Chest = Thing:extend { verb = "open", contents = "Coins", item = "potion" }

function Chest:init()
  self:add(ms.light { y = -8, radius = 28, color = "#ffd060", intensity = 0.5, shadows = false })
end

---@param hero emberfall.Hero
function Chest:use(hero)
  self.verb, self.frame = false, 3
  self:run(ms.to { from = { scale_y = 1.4 }, scale_y = 1, duration = 0.15 })
  sounds.chest:play()
  effects.sparks(self, "#ffd060", 20)
  if self.contents == "Heart" then
    hero.max_health = hero.max_health + 2
    hero:heal(hero.max_health)
    hero:emit("news", ms.tr "news-new-heart")
    loot.scatter(self, loot.Heart, 1)
  else
    loot.scatter(self, loot.Coin, 10)
  end
  loot.drop(self, self.item)
end

---@class emberfall.Gate: emberfall.Thing
---@field is_open boolean
local Gate = Thing:extend { image = art.gate, is_open = false }

function Gate:init()
  local posts = { { x = -20, y = 16, width = 8, height = 16 }, { x = 20, y = 16, width = 8, height = 16 } }
  self.body = { type = "fixed", shapes = posts }
  self:on("restored", function()
    self.frame = self.is_open and 4 or 1
  end)
end

---Makes the cells under it a wall or not, for bodies and for paths.
function Gate:set_cells()
  local column, row = self.parent:to_cell(self.x, self.y - 1)
  self.parent:fill("Walls", self.is_open and 0 or 1, column - 1, row, 3, 1)
end

function Gate:open()
  self.is_open = true
  self:set_cells()
  self:animate { fps = 4, count = 1 }
  sounds.gate:play { from = self }
end

---@class emberfall.Lever: emberfall.Thing
---@field gate emberfall.Gate A reference in world.ldtk.
local Lever = Thing:extend { frame = 4, verb = "pull", gate = false }

function Lever:init()
  self:add(ms.light { y = -8, radius = 36, color = "#ff9070", intensity = 0.7, shadows = false })
end

---@param hero emberfall.Hero
function Lever:use(hero)
  self.verb = false
  self:animate { first = 5, last = 6, count = 1 }
  sounds.lever:play()
  self.gate:open()
  hero:emit("news", ms.tr "news-gate-opens")
end

---@class emberfall.Door: ms.Entity, ms.Class
---@field parent emberfall.Land
---@field place string Where it leads.
local Door = ms.entity:extend { place = "Cave" }

function Door:update()
  local hero = self.parent.hero
  if hero and not hero.is_busy and hero:distance_to(self) < 9 then
    hero:emit("leaving", self.place)
  end
end

---@class emberfall.Stairs: emberfall.Door
local Stairs = Door:extend { place = "Pass" }

---Moonlight falls down them.
function Stairs:init()
  self:add(
    ms.light { x = -12, y = -70, rotation = 80, cone = 28, radius = 110, color = "#6090ff", shadows = false }
  )
end

---@class emberfall.Sign: emberfall.Thing
---@field text string The id of a message.
local Sign = ms.sprite:extend { verb = "read", prompt_height = 30, text = "" }

---@param hero emberfall.Hero
function Sign:use(hero)
  hero:emit("speech", { lines = { self.text } })
end

ms.save.register { Chest = Chest, Door = Door, Gate = Gate, Lever = Lever, Stairs = Stairs }

return { Chest = Chest, Door = Door, Gate = Gate, Lever = Lever, Sign = Sign, Stairs = Stairs }
