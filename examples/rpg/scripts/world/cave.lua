-- The cave: its chambers, and what is in them. The seed decides their shapes, and where things stand.
local Bat = require "monsters.bat"
local Guardian = require "monsters.guardian"
local Land = require "world.land"
local Slime = require "monsters.slime"
local Thing = require "things.thing"
local art = require "art"
local digger = require "world.digger"
local fires = require "things.fires"
local ms = require "moonstage"
local props = require "things.props"
local sounds = require "sounds"

local FLOOR, STAIRS, PEDESTAL, FIRST_STALAGMITE = 49, 72, 21, 7
local CRYSTAL_COLORS = { "#30d0c0", "#a060ff", "#ffa030" }

---@class emberfall.Chamber
---@field column integer
---@field row integer
---@field radius number
---@field from? integer The chamber that its tunnel comes from.
---@field pillars? integer[][] Columns and rows from its middle.
---@field crystal integer Which colour grows there.
---@field slimes? integer
---@field bats? integer
---@field chest? string Its contents.
---@field item? string What else is in the chest.

---@type emberfall.Chamber[]
local CHAMBERS = {
  { column = 10, row = 39, radius = 5, crystal = 1 },
  {
    column = 28,
    row = 39,
    radius = 6,
    from = 1,
    crystal = 1,
    slimes = 3,
    pillars = { { -2, -3 }, { 1, 2 } },
  },
  { column = 46, row = 38, radius = 6, from = 2, crystal = 2, bats = 3, pillars = { { -3, 2 }, { 2, -3 } } },
  { column = 63, row = 40, radius = 4, from = 3, crystal = 3, slimes = 2, chest = "Coins", item = "charm" },
  {
    column = 33,
    row = 23,
    radius = 7,
    from = 3,
    crystal = 1,
    slimes = 3,
    bats = 2,
    pillars = { { -4, 2 }, { -1, -4 }, { 3, -3 } },
  },
  { column = 12, row = 17, radius = 5, from = 5, crystal = 2, bats = 4, chest = "Heart" },
  { column = 60, row = 25, radius = 4, from = 5, crystal = 1 },
  {
    column = 52,
    row = 10,
    radius = 8,
    from = 7,
    crystal = 2,
    pillars = { { -5, -3 }, { 4, -3 }, { -5, 2 }, { 4, 1 } },
  },
}
local MOUTH, CAMP, LAIR = CHAMBERS[1], CHAMBERS[7], CHAMBERS[8]

---@class emberfall.Cave: emberfall.Land
---@field seed integer
---@overload fun(properties: table): emberfall.Cave
local Cave = Land:extend {
  name = "Cave",
  tiles = art.cave,
  columns = 72,
  rows = 48,
  layers = { "floor", "walls" },
  terrains = { rock = { first = 1 } },
  opaque = "rock",
  seed = 0,
  is_dark = true,
  dusk = "#2c2a50",
  motes = "#4870a0",
  reverb = 0.35,
  footstep = sounds.step_stone,
  music = sounds.cave_music,
  intro = 9.6,
}
ms.save.register { Cave = Cave }

local function drip()
  sounds.drip:play {
    volume = math.random() * 0.6,
    pan = math.random() * 2 - 1,
    pitch = 0.7 + math.random() * 0.6,
  }
end

function Cave:init()
  math.randomseed(self.seed)
  digger.dig(self, CHAMBERS)
  self.body = { tiles = "walls" }

  self.entry_x, self.entry_y = self:from_cell(MOUTH.column - 1, MOUTH.row)
  self:add_stairs(MOUTH.column - 3, MOUTH.row)
  self:plant(fires.Campfire {}, MOUTH.column + 2, MOUTH.row + 2)
  self:plant(fires.Campfire {}, CAMP.column, CAMP.row)
  self:plant(Thing { frame = PEDESTAL }, LAIR.column, LAIR.row - 4)
  self:plant(fires.Ember {}, LAIR.column, LAIR.row - 4)
  self:put(Guardian {}, LAIR.column, LAIR.row - 1)
  for number, chamber in ipairs(CHAMBERS) do
    self:decorate(chamber)
    self:populate(chamber, number)
  end

  self:on("ember_taken", function()
    self:add_stairs(LAIR.column + 2, LAIR.row - 6)
  end)
  self:every(1.7, drip)
end

---@param thing ms.Entity
---@param column integer
---@param row integer
---@return ms.Entity
function Cave:put(thing, column, row)
  thing.x, thing.y = self:from_cell(column, row)
  return self:add(thing)
end

---Puts a thing on a cell that blocks bodies and paths, but not light or sight.
---@param thing ms.Entity
---@param column integer
---@param row integer
function Cave:plant(thing, column, row)
  self:set_tile("walls", column, row, FLOOR)
  self:put(thing, column, row)
  thing.y = thing.y + 7
end

---@param column integer
---@param row integer
function Cave:add_stairs(column, row)
  self:set_tile("floor", column, row, STAIRS)
  self:put(props.Stairs {}, column, row)
end

---The open cells within a distance of a chamber's middle, in a random order.
---@param chamber emberfall.Chamber
---@param range number
---@return integer[][]
function Cave:open_cells(chamber, range)
  local cells = {}
  for _, cell in ipairs(self:field_of_view(chamber.column, chamber.row, range, { cells = true })) do
    if self:get_tile("walls", cell[1], cell[2]) == 0 then
      table.insert(cells, math.random(#cells + 1), cell)
    end
  end
  return cells
end

---Stands crystals and stalagmites against a chamber's north walls, apart from each other.
---@param chamber emberfall.Chamber
function Cave:decorate(chamber)
  local count = 0
  for _, cell in ipairs(self:open_cells(chamber, chamber.radius + 2)) do
    local x, y = self:from_cell(cell[1], cell[2])
    if self:get_terrain("walls", cell[1], cell[2] - 1) == "rock" and #self:find_near(x, y, 22) == 0 then
      count = count + 1
      local rock =
        self:add(Thing { image = art.rocks, frame = FIRST_STALAGMITE + count % 3, x = x, y = y - 4 })
      if count % 2 == 1 then
        rock.frame = chamber.crystal + (count == 3 and 3 or 0)
        rock:add(ms.light { y = 2, radius = 85, intensity = 0.6, color = CRYSTAL_COLORS[chamber.crystal] })
      end
    end
  end
end

---@param chamber emberfall.Chamber
---@param number integer
function Cave:populate(chamber, number)
  if chamber.chest then
    self:plant(
      props.Chest { name = "chest " .. number, contents = chamber.chest, item = chamber.item },
      chamber.column,
      chamber.row - 1
    )
  end
  local cells, slimes = self:open_cells(chamber, chamber.radius - 1), chamber.slimes or 0
  for index = 1, slimes + (chamber.bats or 0) do
    local class = index <= slimes and Slime or Bat
    self:put(class { name = "monster " .. number .. "." .. index }, unpack(cells[index]))
  end
end

return Cave
