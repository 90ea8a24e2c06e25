-- The people of the village. Their looks and routes, and the ids of their names and lines, are in world.ldtk.
local Person = require "people.person"
local art = require "art"
local items = require "items"
local ms = require "moonstage"
local sounds = require "sounds"

local NOTICE = 32
local LOOKS = {
  Elder = { frame = 1, pitch = 0.75 },
  Farmer = { frame = 19, pitch = 0.6 },
  Baker = { frame = 37, pitch = 1.1 },
  Child = { frame = 55, pitch = 1.5 },
}

---@class emberfall.Villager: emberfall.Person
---@field look string
---@field lines string[]
---@field route { x: number, y: number }[]
---@field stop integer The point of the route that is next.
local Villager = Person:extend {
  sheet = art.people,
  feet = 23 / 24,
  team = "villagers",
  blocked_by = { "default", "hero" },
  hit_box = { y = -4, radius = 9 },
  speed = 28,
  verb = "talk",
  prompt_height = 31,
  look = "Farmer",
  lines = {},
  route = {},
  stop = 1,
}

function Villager:init()
  Person.init(self)
  self.first_frame = LOOKS[self.look].frame
  self:add(ms.light { y = -10, radius = 30, color = "#ffd8a0", intensity = 0.35, shadows = false })
  self:show_heading()
  self:every(0.1, self.think)
end

function Villager:think()
  local hero, goal = self.parent.hero, self.route[self.stop]
  self:halt()
  if hero and self:distance_to(hero) < NOTICE then
    self.facing_x, self.facing_y = self:direction_to(hero)
  elseif goal and self:distance_to(goal) > 4 then
    self:head_for(goal)
  elseif goal and math.random() < 0.15 then
    self.stop = self.stop % #self.route + 1
  end
  self:show_heading()
end

---@param hero emberfall.Hero
---@param lines string[]
---@param on_finish? fun()
function Villager:say(hero, lines, on_finish)
  hero:emit(
    "speech",
    { name = self.name, lines = lines, pitch = LOOKS[self.look].pitch, on_finish = on_finish }
  )
end

---@param hero emberfall.Hero
function Villager:use(hero)
  self:say(hero, self.lines)
end

---@class emberfall.Elder: emberfall.Villager
local Elder = Villager:extend { look = "Elder" }

---@param hero emberfall.Hero
function Elder:use(hero)
  if hero:is_armed() then
    self:say(hero, { "elder-" .. hero.goal .. "-1" })
    return
  end
  self:say(hero, self.lines, function()
    hero.goal = "ember"
    items.add(hero.bag, "sword")
    sounds.chest:play()
    hero:emit("checkpoint")
  end)
end

local villagers = { Elder = Elder, Villager = Villager }
ms.save.register(villagers)
return villagers
