local ms = require("moonstage")
local worlds = require("worlds")

local LEGEND = { ["#"] = 1, ["."] = 2, ["█"] = 3, [true] = 1, [false] = 2 }

it("makes an empty map of a sheet and a size", function(t)
  local map = worlds.tilemap(t, { tiles = worlds.sheet(), columns = 3, rows = 2 })
  expect({ map.width, map.height, map.tile_width, map.layers }).to_equal { 24, 16, 8, { "tiles" } }
  expect(worlds.ids(map)).to_equal { "0 0 0", "0 0 0" }
  expect({ map:to_cell(17, 9) }).to_equal { 2, 1 }
  map.columns = 5
  expect(map.width).to_be(40)
end)

for name, cells in pairs {
  ["a block of text"] = "\n    #.#\n    .#.\n  ",
  ["text with Windows line ends"] = "#.#\r\n.#.\r\n",
  ["text with spaces at the ends of lines"] = "#.#  \n.#.\t\n",
  ["strings"] = { "#.#", ".#." },
  ["digits"] = { "121", "212" },
  ["numbers"] = { { 1, 2, 1 }, { 2, 1, 2 } },
  ["lists that start at 0"] = { [0] = { [0] = 1, 2, 1 }, { [0] = 2, 1, 2 } },
  ["booleans"] = { { true, false, true }, { false, true, false } },
  ["a table by layer"] = { tiles = { "#.#", ".#." } },
} do
  it("reads " .. name .. " as rows", function(t)
    expect(worlds.ids(worlds.tilemap(t, { tiles = worlds.sheet(), cells = cells, legend = LEGEND }))).to_equal {
      "1 2 1",
      "2 1 2",
    }
  end)
end

it("counts letters and not bytes, and leaves gaps alone", function(t)
  local map = worlds.tilemap(t, { tiles = worlds.sheet(), columns = 4, rows = 2, cells = 4 })
  map:set_tiles("tiles", { "█ #", "." }, { legend = LEGEND, column = 1 })
  expect(worlds.ids(map)).to_equal { "4 3 4 1", "4 2 4 4" }
end)

it("fills as a loop over the cells would, whatever the rectangle", function(t)
  local map, model = worlds.tilemap(t, { tiles = worlds.sheet(), columns = 70, rows = 40 }), {}
  for _ = 1, 60 do
    local id, left, top, width, height =
      math.random(0, 4), math.random(-20, 75), math.random(-20, 45), math.random(0, 50), math.random(0, 50)
    map:fill("tiles", id, left, top, width, height)
    for cell = 0, width * height - 1 do
      model[(left + cell % width) .. " " .. (top + math.floor(cell / width))] = id
    end
  end
  for cell = 0, 80 * 50 - 1 do
    local column, row = cell % 80 - 5, math.floor(cell / 80) - 5
    local is_inside = column >= 0 and row >= 0 and column < 70 and row < 40
    expect((map:get_tile("tiles", column, row))).to_be(is_inside and model[column .. " " .. row] or 0)
  end
end)

it("is one entity at a million cells", function(t)
  local map = worlds.tilemap(t, { tiles = worlds.sheet(), columns = 1000, rows = 1000, cells = 1 })
  map:fill("tiles", 2, 990, 990, 20, 20)
  expect({
    t.scene.child_count,
    map.child_count,
    (map:get_tile("tiles", 999, 999)),
    (map:get_tile("tiles", 989, 999)),
  }).to_equal { 1, 0, 2, 1 }
end)

it("stops a body only at the tiles that are listed as solid", function(t)
  worlds.tilemap(
    t,
    { tiles = worlds.sheet(), cells = { "00", "21", "21", "11" }, solid = 1, body = { tiles = "tiles" } }
  )
  local left = t.scene:add(ms.rect { x = 4, y = 2, width = 4, height = 4, body = "character" })
  local right = t.scene:add(ms.rect { x = 12, y = 2, width = 4, height = 4, body = "character" })
  t:step(40)
  expect(left.y).to_be_near(22, 0.1)
  expect(right.y).to_be_near(6, 0.1)
end)

it("has invisible walls with no sheet", function(t)
  local map =
    worlds.tilemap(t, { cells = { "0", "7" }, tile_width = 20, tile_height = 20, body = { tiles = "tiles" } })
  local hero = t.scene:add(ms.rect { x = 10, y = 5, width = 4, height = 4, body = "character" })
  t:step(30)
  expect(hero.y).to_be_near(18, 0.1)
  map:set_tile("tiles", 0, 1, 0)
  t:step(30)
  expect(hero.y).to_be_greater_than(40)
end)

it("has its cells in the hash, and takes them back in a rewind", function(t)
  local map = worlds.tilemap(t, { tiles = worlds.sheet(), cells = { "12" } })
  t:step(2)
  local before = t:hash()
  map:set_tile("tiles", 0, 0, 3)
  expect(t:hash()).never.to_be(before)
  t:step(3)
  t:rewind(4)
  expect(worlds.ids(map)).to_equal { "1 2" }
end)

it("explains mistakes", function(t)
  local sheet = worlds.sheet()
  local map = ms.tilemap { tiles = sheet, columns = 2, rows = 2 }
  for message, mistake in pairs {
    ['the cell 1, 0 is "x", which is not in the legend'] = { tiles = sheet, cells = { "1x" } },
    ["the cell 0, 0 must be a whole number from 0 to 4, not 9"] = { tiles = sheet, cells = { "9" } },
    ["give the rows themselves as cells"] = { tiles = sheet, rows = { "11" } },
    ["may have 16777216 cells in a layer"] = { tiles = sheet, columns = 5000, rows = 5000 },
    ['two layers are named "a"'] = { tiles = sheet, layers = { "a", "a" } },
    ['no tile layer named "wall" (did you mean "walls"?)'] = {
      tiles = sheet,
      layers = "walls",
      cells = { wall = 1 },
    },
    ['solid names "rock", which is no terrain'] = { tiles = sheet, solid = "rock" },
    ["load it in resources"] = { tiles = "tiles.svg" },
  } do
    expect(function()
      ms.tilemap(mistake)
    end).to_fail(message)
  end
  expect(function()
    map:set_tile("tiles", 2, 0, 1)
  end).to_fail("the cell 2, 0 is outside the map, whose columns are 0 to 1")
  expect(t.scene.child_count).to_be(0)
end)

it("takes a class's defaults for a map from code", function(t)
  local Cave = ms.tilemap:extend {
    columns = 3,
    rows = 2,
    layers = { "floor", "walls" },
    terrains = { rock = { first = 1, layout = { 0 } } },
    solid = { "rock" },
  }
  local Deep = Cave:extend { rows = 1, cells = { floor = 2 } }
  local cave = t.scene:add(Deep { tiles = worlds.sheet() })
  cave:set_tile("walls", 1, 0, "rock")
  expect({ worlds.ids(cave, "floor"), cave.solid, cave:can_see(0, 0, 2, 0, { cells = true }) }).to_equal {
    { "2 2 2" },
    { "rock" },
    false,
  }
  cave.columns = 4
  expect({ cave.width, Cave().rows }).to_equal { 32, 2 }
end)

it("leaves those names to a class that describes no such map", function()
  local Level = ms.tilemap:extend { solid = true, layers = 3, cells = {} }
  local level = Level { solid = false }
  expect({ level.solid, level.layers, level.cells }).to_equal { false, 3, {} }
  expect(function()
    Level { tiles = worlds.sheet() }
  end).to_fail(
    "layers is only a field of this class; for a default, declare tiles, or columns and rows, with it"
  )
end)
