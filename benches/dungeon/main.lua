-- Times the making of large maps, paths and sight on them, and saved games. Prints the median milliseconds of each.
local ms = require "moonstage"

local FLOOR, ROCK = 49, 34
local random = math.random

---@param name string
---@param rounds integer
---@param work fun(): ms.Entity? Returns what is to be destroyed afterwards.
local function time(name, rounds, work)
  local times = {}
  for round = 1, rounds do
    local start = os.clock()
    local made = work()
    times[round] = os.clock() - start
    if made then
      made:destroy()
    end
    ms.wait()
  end
  table.sort(times)
  print(("%s\t%.3f"):format(name, times[math.ceil(rounds / 2)] * 1e3))
end

---Calls `dig` for a room in each block of 20 by 20 cells, and for corridors to the rooms above it and to its left.
---@param side integer
---@param dig fun(column: integer, row: integer, width: integer, height: integer)
local function each_room(side, dig)
  for top = 0, side - 20, 20 do
    for left = 0, side - 20, 20 do
      dig(left + random(2, 8), top + random(2, 8), random(5, 10), random(5, 10))
      dig(left + 9, math.max(top - 11, 9), 1, top > 0 and 21 or 1)
      dig(math.max(left - 11, 9), top + 9, left > 0 and 21 or 1, 1)
    end
  end
end

---@param tiles ms.Image
---@param side integer
---@return ms.Tilemap
local function dungeon(tiles, side)
  local map = ms.tilemap {
    tiles = tiles,
    columns = side,
    rows = side,
    layers = { "floor", "walls" },
    terrains = { rock = { first = 1 } },
    anchor_x = 0,
    anchor_y = 0,
  }
  map:fill("floor", FLOOR)
  map:fill("walls", "rock")
  each_room(side, function(column, row, width, height)
    map:fill("walls", 0, column, row, width, height)
  end)
  map.body = { tiles = "walls" }
  return map
end

---@param side integer
---@param value integer
---@return integer[][]
local function filled(side, value)
  local rows = {}
  for row = 1, side do
    rows[row] = {}
    for column = 1, side do
      rows[row][column] = value
    end
  end
  return rows
end

---A maze with one way between any two cells, from a depth-first walk. 1 is a passage.
---@param side integer
---@return integer[][]
local function maze(side)
  local rows, trail, steps = filled(side, 0), { { 1, 1 } }, { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }
  rows[1][1] = 1
  while trail[1] do
    local x, y = unpack(trail[#trail])
    local open = {}
    for _, step in ipairs(steps) do
      open[#open + 1] = (rows[y + step[2] * 2] or {})[x + step[1] * 2] == 0 and step or nil
    end
    local step = open[1] and open[random(#open)]
    if step then
      rows[y + step[2]][x + step[1]], rows[y + step[2] * 2][x + step[1] * 2] = 1, 1
      trail[#trail + 1] = { x + step[1] * 2, y + step[2] * 2 }
    else
      trail[#trail] = nil
    end
  end
  return rows
end

---@param scene ms.Scene
---@param tiles ms.Image
local function time_maps(scene, tiles)
  for _, side in ipairs { 1000, 3160 } do
    time(side .. " square: a dungeon", 5, function()
      return scene:add(dungeon(tiles, side))
    end)
    time(side .. " square: with its body built", 5, function()
      local map = scene:add(dungeon(tiles, side))
      assert(scene:cast_ray(152, 152, 152, 0))
      return map
    end)
  end
  local rows = filled(1000, ROCK)
  each_room(1000, function(column, row, width, height)
    for cell = 0, width * height - 1 do
      rows[row + math.floor(cell / width) + 1][column + cell % width + 1] = 0
    end
  end)
  time("1000 square: from rows of numbers", 5, function()
    return ms.tilemap { tiles = tiles, cells = rows }
  end)
  time("1000 square: with set_tile for each cell", 5, function()
    local map = ms.tilemap { tiles = tiles, columns = 1000, rows = 1000 }
    for row = 0, 999 do
      for column = 0, 999 do
        map:set_tile("tiles", column, row, rows[row + 1][column + 1])
      end
    end
    return map
  end)
  local map, column = scene:add(dungeon(tiles, 1000)), 0
  time("1000 square: digging a cell, and a ray", 21, function()
    column = column + 1
    map:set_tile("walls", column, 1, 0)
    assert(scene:cast_ray(152, 152, 152, 0))
  end)
  time("1000 square: digging a cell, and a short path", 21, function()
    column = column + 1
    map:set_tile("walls", column, 1, 0)
    assert(map:find_path(9, 9, 29, 29, { cells = true }))
  end)
  time("1000 square: a field of view of 20", 21, function()
    assert(map:field_of_view(509, 509, 20, { cells = true })[1])
  end)
  time("1000 square: a flow field of 40", 21, function()
    assert(map:flow_field(509, 509, { cells = true, range = 40 }))
  end)
  map:destroy()
end

local function time_paths()
  for _, side in ipairs { 256, 810 } do
    local grids, round = {}, 0
    for index = 1, 7 do
      grids[index] = ms.grid { cells = maze(side) }
    end
    time(side .. " square: a path through a maze", 21, function()
      round = round + 1
      assert(grids[round % #grids + 1]:find_path(0, 0, side - 2, side - 2, { cells = true }))
    end)
    time(side .. " square: a flow field over a maze", 21, function()
      round = round + 1
      assert(grids[round % #grids + 1]:flow_field(0, 0, { cells = true }))
    end)
  end
end

---@param scene ms.Scene
local function time_saves(scene)
  local Unit = ms.rect:extend { width = 8, height = 8, health = 3, bag = {}, friend = false }
  ms.save.register { Unit = Unit }
  for _, count in ipairs { 2000, 20000 } do
    local world, last = scene:add(ms.entity {}), false --[[@as any]]
    for index = 1, count do
      last = world:add(Unit { x = index, health = index % 3, bag = { "rope" }, friend = last })
    end
    time(count .. " entities: capture and set", 5, function()
      ms.save.set("game", ms.save.capture(world))
    end)
    time(count .. " entities: get and restore", 5, function()
      ms.save.restore(world, ms.save.get("game"))
    end)
    world:destroy()
  end
end

return {
  scene = function()
    local scene, tiles = ms.scene {}, ms.load.sheet("tiles.svg", { columns = 12, rows = 5 })
    scene:task(function()
      time_maps(scene, tiles)
      time_paths()
      time_saves(scene)
      ms.quit()
    end)
    return scene
  end,
}
