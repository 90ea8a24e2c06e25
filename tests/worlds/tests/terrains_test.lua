local ms = require("moonstage")
local worlds = require("worlds")

local STEPS = { { 0, -1 }, { 1, -1 }, { 1, 0 }, { 1, 1 }, { 0, 1 }, { -1, 1 }, { -1, 0 }, { -1, -1 } }

local function blob(t, terrain, properties)
  properties.tiles, properties.terrains = worlds.sheet("blob.svg"), { rock = terrain }
  properties.legend = { ["#"] = "rock", ["."] = 0 }
  return worlds.tilemap(t, properties)
end

local function mask_at(map, column, row)
  local joins, mask = {}, 0
  for side, step in ipairs(STEPS) do
    local x, y = column + step[1], row + step[2]
    joins[side] = x < 0
      or y < 0
      or x >= map.columns
      or y >= map.rows
      or map:get_terrain("tiles", x, y) == "rock"
  end
  for side = 1, 8 do
    mask = mask
      + (joins[side] and (side % 2 == 1 or joins[side - 1] and joins[side % 8 + 1]) and 2 ^ (side - 1) or 0)
  end
  return mask
end

it("gives each mask one tile, in ascending order, however the cells were painted", function(t)
  local map, id_of = blob(t, { layout = "ascending" }, { cells = worlds.noise(60, 60, 0.6) }), {}
  for _ = 1, 500 do
    map:set_tile(
      "tiles",
      math.random(0, 59),
      math.random(0, 59),
      ({ "rock", "rock", 0, false })[math.random(4)]
    )
    map:fill(
      "tiles",
      math.random() < 0.6 and "rock" or 0,
      math.random(0, 59),
      math.random(0, 59),
      math.random(2),
      math.random(2)
    )
  end
  for cell = 0, 3599 do
    local column, row = cell % 60, math.floor(cell / 60)
    local id, mask = map:get_tile("tiles", column, row), mask_at(map, column, row)
    id_of[mask] = id ~= 0 and (id_of[mask] or id) or id_of[mask]
    expect(id == 0 or id == id_of[mask]).to_be_true()
  end
  local count = 0
  for mask = 0, 255 do
    count = count + (id_of[mask] and 1 or 0)
    expect(id_of[mask] or count).to_be(count)
  end
  expect(count).to_be(47)
end)

it("finds Godot's block inside a wider sheet", function(t)
  local map = blob(t, 3, { cells = { ".......", ".###.#.", ".###.#.", ".###...", ".....#.", "......." } })
  -- The sheet has 16 columns, and the block starts at its third.
  expect(worlds.ids(map)).to_equal {
    "0 0 0 0 0 0 0",
    "0 11 13 14 0 3 0",
    "0 27 44 46 0 35 0",
    "0 59 60 62 0 0 0",
    "0 0 0 0 0 51 0",
    "0 0 0 0 0 0 0",
  }
end)

it("makes roads from masks with no corners, which end at the map's edge", function(t)
  local map = blob(t, { layout = { 4, 68, 64, false, 0 } }, { cells = { "###.#" } })
  expect(worlds.ids(map)).to_equal { "1 2 3 0 5" }
end)

---A tileset with one terrain set, whose tiles have these Wang ids in turn.
local function tileset(t, kind, colors, wang_ids, more)
  local parts = { '<tileset name="set" tilewidth="8" tileheight="8"><image source="blob.svg"/>', more or "" }
  table.insert(parts, '<wangsets><wangset name="Ground" type="' .. kind .. '">')
  for _, name in ipairs(colors) do
    table.insert(parts, '<wangcolor name="' .. name .. '"/>')
  end
  for index, id in ipairs(wang_ids) do
    table.insert(parts, string.format('<wangtile tileid="%d" wangid="%s"/>', index - 1, id))
  end
  t:edit("assets/set.tsx", table.concat(parts) .. "</wangset></wangsets></tileset>")
  return ms.load.tileset("set.tsx")
end

-- A tile's id is 1, plus 1, 2, 4 and 8 for water at its top right, bottom right, bottom left and top left.
local CORNERS = {}
for bits = 0, 15 do
  local function color(place)
    return 1 + math.floor(bits / place) % 2
  end
  CORNERS[bits + 1] = string.format("0,%d,0,%d,0,%d,0,%d", color(1), color(2), color(4), color(8))
end

it("paints a corner set as Tiled does", function(t)
  local tiles = tileset(t, "corner", { "Grass", "Water" }, CORNERS)
  local map = worlds.tilemap(t, { tiles = tiles, columns = 4, rows = 3, cells = { tiles = "Grass" } })
  map:set_tile("tiles", 1, 1, "Water")
  expect(worlds.ids(map)).to_equal { "3 7 5 1", "4 16 13 1", "2 10 9 1" }
  expect({ tiles:terrains(), map:get_terrain("tiles", 1, 1), map:get_terrain("tiles", 0, 0) }).to_equal {
    { "Grass", "Water" },
    "Water",
    "Grass",
  }
  map:set_tile("tiles", 1, 1, "Grass")
  expect(worlds.ids(map)).to_equal { "1 1 1 1", "1 1 1 1", "1 1 1 1" }
end)

it("joins what it paints to a loaded map, where a plain id changes one cell alone", function(t)
  tileset(t, "corner", { "Grass", "Water" }, CORNERS)
  t:edit(
    "assets/pond.tmx",
    '<map orientation="orthogonal" width="4" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="set.tsx"/>'
      .. '<layer name="tiles" width="4" height="1"><data encoding="csv">16,13,1,1</data></layer></map>'
  )
  local map = worlds.tilemap(t, { map = ms.load.tilemap("pond.tmx") })
  map:set_tile("tiles", 2, 0, "Water")
  expect(worlds.ids(map)).to_equal { "16 16 16 13" }
  map:set_tile("tiles", 1, 0, 1)
  expect(worlds.ids(map)).to_equal { "16 1 16 13" }
end)

it("turns tiles where the tileset allows it", function(t)
  local tiles = tileset(
    t,
    "edge",
    { "Fence" },
    { "0,0,1,0,0,0,0,0", "0,0,1,0,0,0,1,0" },
    '<transformations rotate="1"/>'
  )
  local map = worlds.tilemap(t, { tiles = tiles, columns = 1, rows = 3, cells = { tiles = "Fence" } })
  expect({ map:get_tile("tiles", 0, 0) }).to_equal { 1, true, false, true }
  expect({ select(4, map:get_tile("tiles", 0, 1)), (map:get_tile("tiles", 0, 1)) }).to_equal { true, 2 }
  expect({ map:get_tile("tiles", 0, 2) }).to_equal { 1, false, true, true }
end)

it("picks among equal tiles by their probability, and uses no random number", function(t)
  local full = CORNERS[1]
  local tiles = tileset(
    t,
    "corner",
    { "Grass" },
    { full, full, full },
    '<tile id="1" probability="0.25"/><tile id="2" probability="0"/>'
  )
  math.randomseed(5)
  local next_number = math.random()
  math.randomseed(5)
  local ids = table.concat(
    worlds.ids(worlds.tilemap(t, { tiles = tiles, columns = 50, rows = 50, cells = { tiles = "Grass" } }))
  )
  expect(math.random()).to_be(next_number)
  expect(select(2, ids:gsub("2", "")) / 2500).to_be_near(0.2, 0.03)
  expect(ids).never.to_contain("3")
end)

it("names a terrain that is not there", function(t)
  expect(function()
    blob(t, 1, { columns = 2, rows = 2 }):fill("tiles", "rok")
  end).to_fail('the map has no terrain named "rok" (did you mean "rock"?)')
end)

it("refuses a terrain that does not fit its sheet", function(t)
  for layout, message in pairs {
    godot = "needs 12 columns from its first tile",
    ascending = "needs tiles up to 47, and the sheet has 4",
  } do
    expect(function()
      worlds.tilemap(t, {
        tiles = worlds.sheet(),
        cells = { "r" },
        legend = { r = "rock" },
        terrains = { rock = { layout = layout } },
      })
    end).to_fail(message)
  end
end)
