-- A level of world.ldtk, and what its entities become.
local Land = require "world.land"
local Slime = require "monsters.slime"
local fires = require "things.fires"
local ms = require "moonstage"
local props = require "things.props"
local sounds = require "sounds"
local villagers = require "people.villagers"

-- By level, as columns and rows.
local SLIMES = { Pass = { { 13, 15 }, { 21, 16 }, { 25, 17 }, { 28, 16 } } }

local Glow = ms.light:extend { shadows = false, intensity = 0.7 }

---@class emberfall.Lamp: ms.Sprite, ms.Class
---@field radius number
local Lamp = ms.sprite:extend { radius = 64 }

---The colour from the map is meant for its light, not for its picture.
function Lamp:init()
  self:add(Glow { y = -14, color = self.color, radius = self.radius })
  self:add(Glow { y = -32, color = self.color, radius = 14 })
  self.color = "white"
end

-- By an entity's identifier in LDtk. Each gets the fields that it has there.
local CLASSES = {
  Beacon = fires.Beacon,
  Campfire = fires.Campfire,
  Chest = props.Chest,
  Elder = villagers.Elder,
  Gate = props.Gate,
  Glow = Glow,
  Lamp = Lamp,
  Lever = props.Lever,
  Sign = props.Sign,
  Villager = villagers.Villager,
}

---@class emberfall.Outdoors: emberfall.Land
---@field map ms.Map
---@overload fun(properties: table): emberfall.Outdoors
local Outdoors = Land:extend {
  dusk = "#7a70ac",
  motes = "#e0ff80",
  footstep = sounds.step_grass,
  music = sounds.village_music,
  intro = 7.2,
}
ms.save.register { Outdoors = Outdoors }

function Outdoors:init()
  self.map = ms.load.tilemap("maps/world.ldtk", { level = self.name, filter = "nearest" })
  self.body, self.opaque = { tiles = "Walls" }, "wall"
  for _, thing in ipairs(self:spawn(CLASSES, { fields = true, anchored = true })) do
    if thing:is(props.Gate) then
      thing:set_cells()
    end
  end
  self:spawn({
    Start = function(object)
      self.entry_x, self.entry_y = object.x, object.y
    end,
    CaveMouth = function(object)
      self.entry_x, self.entry_y = object.x, object.y + 24
      return props.Door { x = object.x, y = object.y - 4 }
    end,
  }, { anchored = true })
  for index, cell in ipairs(SLIMES[self.name] or {}) do
    local x, y = self:from_cell(cell[1], cell[2])
    self:add(Slime { name = "slime " .. index, x = x, y = y })
  end
end

---Hands the hero to the level that he has stepped into.
function Outdoors:update()
  local hero = self.hero
  if not hero or hero.is_busy or self:contains(hero.x, hero.y) then
    return
  elseif not hero:is_armed() then
    hero:recoil({ x = hero.x + 1, y = hero.y }, 160)
    hero:emit("speech", { lines = { "unarmed-1" } })
    return
  end
  local level, x, y = self.map:level_at(hero.x, hero.y)
  if level then
    hero:emit("leaving", level, x, y)
  end
end

return Outdoors
