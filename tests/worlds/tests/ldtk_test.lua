local ms = require("moonstage")
local project = require("project")
local worlds = require("worlds")

local field, level, tile = project.field, project.level, project.tile

local function walls(values, more)
  more = more or {}
  more.intGridCsv = values
  return project.layer("Walls", "IntGrid", more)
end

it("loads the first level, or one by name, with its fields and colour", function(t)
  local levels = {
    level("A", {}, { fieldInstances = { field("music", "String", "calm") } }),
    level("B", {}, { pxWid = 20 }),
  }
  local first = project.load(t, levels)
  expect({ first.level, first.columns, first.rows, first.background, first.properties }).to_equal {
    "A",
    4,
    2,
    "#40465bff",
    { music = "calm" },
  }
  local second = ms.load.tilemap("world.ldtk", { level = "B" })
  expect({ second.width, second.columns }).to_equal { 20, 3 }
  expect(function()
    return ms.load.tilemap("world.ldtk", { level = "C" }).width
  end).to_fail('it has no level "C"')
end)

it("keeps an IntGrid's values apart from its tiles, and makes only the values solid", function(t)
  local art = { __tilesetDefUid = 9, autoLayerTiles = { tile(0, 0, 2), tile(8, 8, 3) } }
  local map = worlds.tilemap(t, {
    map = project.load(t, { level("A", { walls({ 0, 0, 0, 0, 1, 2, 0, 0 }, art) }) }),
    solid = "wall",
    body = { tiles = "Walls" },
  })
  expect(worlds.ids(map, "Walls")).to_equal { "0 0 0 0", "1 2 0 0" }
  expect(worlds.ids(map, "Walls tiles")).to_equal { "2 0 0 0", "0 3 0 0" }
  expect({ map:get_terrain("Walls", 1, 1), map.map:layers()[1].values }).to_equal {
    "water",
    { wall = 1, water = 2 },
  }
  expect(t.scene:cast_ray(4, -5, 4, 20).y).to_be(8)
  expect(t.scene:cast_ray(12, -5, 12, 20)).to_be_nil()
  map:set_tile("Walls", 1, 1, "wall")
  expect(t.scene:cast_ray(12, -5, 12, 20).y).to_be(8)
end)

it("gives a layer its own grid and offset", function(t)
  local fine = walls(
    { 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 },
    { __gridSize = 4, __cWid = 4, __pxTotalOffsetX = 2 }
  )
  local map = worlds.tilemap(t, {
    map = project.load(t, { level("A", { fine, project.tiles("Floor", {}) }, { pxWid = 16 }) }),
    body = { tiles = "Walls" },
  })
  expect({ { map:to_cell(15, 1) }, { map:to_cell(15, 1, "Walls") }, { map:from_cell(3, 0, "Walls") } }).to_equal {
    { 1, 0 },
    { 3, 0 },
    { 16, 2 },
  }
  expect(t.scene:cast_ray(0, 2, 30, 2).x).to_be(14)
  expect({ map:can_see(4, 2, 12, 2), map:find_path(4, 2, 16, 2) == nil }).to_equal { true, true }
end)

local function with_entities(t)
  local function ref(id, in_level)
    return { entityIid = id, levelIid = in_level .. "-id" }
  end
  local lever = project.entity("Lever", "e1", 4, 8, {
    __tags = { "switch" },
    fieldInstances = {
      field("Tint", "Color", "#FFEF85"),
      field("route", "Array<Point>", { { cx = 1, cy = 0 } }),
      field("door", "EntityRef", ref("e2", "A")),
      field("others", "Array<EntityRef>", { ref("far", "B"), ref("e2", "A") }),
      field("note", "String", nil),
      field("icon", "Tile", { tilesetUid = 9, x = 8, y = 0, w = 16, h = 8 }),
    },
  })
  local things =
    project.layer("Things", "Entities", { entityInstances = { lever, project.entity("Door", "e2", 20, 16) } })
  return project.load(t, { level("A", { things }), level("B", {}) })
end

it("reads entities with their fields and references", function(t)
  local map = with_entities(t)
  local lever = map:objects("Things")[1]
  expect({ lever.type, lever.id, lever.x, lever.y, lever.anchor_y, lever.tags }).to_equal {
    "Lever",
    "e1",
    4,
    8,
    1,
    { "switch" },
  }
  expect({ lever.properties.Tint, lever.properties.route }).to_equal {
    "#ffef85ff",
    { { column = 1, row = 0, x = 12, y = 4 } },
  }
  expect({ lever.properties.note, map:object(lever.properties.door).type }).to_equal { nil, "Door" }
  expect({ map:object(lever.properties.others[1]) }).to_equal { nil, "B" }
  expect(map:tile(lever.properties.icon).image.width).to_be(16)
end)

it("spawns entities at their pivots, with their fields and linked to each other", function(t)
  local Lever = ms.entity:extend { tint = "", door = false, others = {}, note = "none" }
  function Lever:init()
    self.data.tint_at_init = self.tint
  end
  local made = worlds
    .tilemap(t, { map = with_entities(t) })
    :spawn({ Lever = Lever, Door = ms.entity }, { fields = true, anchored = true })
  local lever, door = made[1], made[2]
  expect({ lever.x, lever.y, lever.data.tint_at_init, lever.note }).to_equal { 4, 8, "#ffef85ff", "none" }
  expect({ lever.door == door, lever.others[1], lever.others[2] == door }).to_equal { true, false, true }
end)

it("describes a tile by its enum tags and custom data", function(t)
  local map = project.load(t, { level("A", { project.tiles("Floor", { tile(0, 0, 1), tile(8, 0, 2) }) }) })
  expect(map:tile(1)).to_equal { type = "Lava", properties = { Lava = true, data = "hot" } }
  expect(worlds.tilemap(t, { map = map, solid = "Lava" }):find_path(12, 4, 4, 4)).to_be_nil()
end)

local function directions(map)
  local found = {}
  for _, neighbour in ipairs(map:neighbours()) do
    found[neighbour.name] = neighbour.direction
  end
  return found
end

it("knows its neighbours", function(t)
  local function at(name, x, y, depth)
    return level(name, {}, { worldX = x, worldY = y, worldDepth = depth })
  end
  local levels =
    { at("A", 100, 100), at("E", 132, 108), at("NW", 68, 84), at("Far", 133, 84), at("Up", 100, 100, 1) }
  local map = project.load(t, levels)
  expect({ map.world_x, #map:levels(), directions(map) }).to_equal {
    100,
    5,
    { E = "east", NW = "northwest", Up = "above" },
  }
end)

it("lays a linear world end to end, and names the levels of several worlds", function(t)
  local both = {
    { identifier = "Over", worldLayout = "LinearVertical", levels = { level("A", {}), level("B", {}) } },
    { identifier = "Under", worldLayout = "Free", levels = { level("A", {}) } },
  }
  local map = project.load(t, {}, "B", { worlds = both })
  expect({ map.level, map.world_y, directions(map) }).to_equal { "Over/B", 16, { ["Over/A"] = "north" } }
  expect(directions(ms.load.tilemap("world.ldtk", { level = "Under/A" }))).to_equal {}
end)

it("reads a level from its own file, and swaps it in when either file is saved", function(t)
  local function save(value)
    t:edit("assets/world/A.ldtkl", ms.json.encode(level("A", { walls { value, 0, 0, 0, 0, 0, 0, 0 } })))
  end
  save(1)
  local map =
    worlds.tilemap(t, { map = project.load(t, { level("A", nil, { externalRelPath = "world/A.ldtkl" }) }) })
  map:set_tile("Walls", 3, 1, 2)
  save(2)
  expect(worlds.ids(map, "Walls")).to_equal { "2 0 0 0", "0 0 0 2" }
  project.load(t, { level("A", { walls { 0, 1, 0, 0, 0, 0, 0, 0 } }) })
  expect(worlds.ids(map, "Walls")).to_equal { "0 1 0 0", "0 0 0 2" }
end)

it("explains what is wrong with a project", function(t)
  for message, text in pairs {
    ["it is damaged or cut short"] = project.text({}):sub(1, 50),
    ["it is not an LDtk project"] = "{}",
    ["it has no levels"] = project.text {},
    ['in the level "A", in the layer "Walls", it has 1 values, where its size makes 8'] = project.text {
      level("A", { walls { 1 } }),
    },
    ["the tile at [0,0] lies outside its tileset"] = project.text {
      level("A", { project.tiles("Floor", { tile(0, 0, 9) }) }),
    },
    ["pxWid and pxHei must be from 1"] = project.text { level("A", {}, { pxWid = 1e300 }) },
    ["the grid size must be from 1 to 4000, not 0"] = project.text {
      level("A", { walls({}, { __gridSize = 0 }) }),
    },
  } do
    local path = "bad" .. #message .. ".ldtk"
    t:edit("assets/" .. path, text)
    expect(function()
      return ms.load.tilemap(path).width
    end).to_fail(message)
  end
end)

it("loads a Tiled world from its list and its patterns", function(t)
  local map = '<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8"/>'
  local world = {
    maps = { { fileName = "rooms/hall.tmx", x = -16, y = 0 } },
    patterns = { { regexp = "land_(-?\\d+)_(-?\\d+)\\.tmx", multiplierX = 16, multiplierY = 8 } },
  }
  t:edit {
    ["assets/w/all.world"] = ms.json.encode(world),
    ["assets/w/rooms/hall.tmx"] = map,
    ["assets/w/land_0_0.tmx"] = map,
    ["assets/w/land_0_-1.tmx"] = map,
  }
  expect(ms.load.tilemap("w/all.world").level).to_be("rooms/hall")
  expect(directions(ms.load.tilemap("w/all.world", { level = "land_0_0" }))).to_equal {
    ["rooms/hall"] = "west",
    ["land_0_-1"] = "north",
  }
end)

it("gives a sprite class the tile of its entity", function(t)
  local shown = { __tile = { tilesetUid = 9, x = 8, y = 0, w = 8, h = 8 }, width = 16 }
  local things =
    project.layer("Things", "Entities", { entityInstances = { project.entity("Lamp", "e1", 8, 8, shown) } })
  local map = worlds.tilemap(t, { map = project.load(t, { level("A", { things }) }) })
  local lamp = map:spawn({ Lamp = ms.sprite:extend {} }, { fields = true, anchored = true })[1]
  expect({ lamp.image.width, lamp.width, lamp.height, lamp.anchor_y, lamp.y }).to_equal { 8, 16, 8, 1, 8 }
end)

it("spawns entities that have no iid, and gives a rect its entity's size", function(t)
  local doors = { project.entity("Door", nil, 8, 8, { width = 16 }), project.entity("Door", nil, 24, 8) }
  local things = project.layer("Things", "Entities", { entityInstances = doors })
  local made = worlds
    .tilemap(t, { map = project.load(t, { level("A", { things }) }) })
    :spawn({ Door = ms.rect }, { fields = true })
  expect({ made[1].width, made[2].width, made[2].height, made[2].y }).to_equal { 16, 8, 8, 4 }
end)

it("finds the level beyond an edge, and leaves out tiles that lie there", function(t)
  local floor = project.tiles("Floor", { tile(24, 0, 1), tile(32, 0, 2), tile(-8, 0, 2) })
  local map =
    project.load(t, { level("A", { floor }, { worldX = 100 }), level("B", {}, { worldX = 132, worldY = 8 }) })
  expect({ { map:level_at(33, 10) }, { map:level_at(33, 2) }, { map:level_at(5, 5) } }).to_equal {
    { "B", 1, 2 },
    {},
    {},
  }
  local shown = worlds.tilemap(t, { map = map })
  expect({
    (shown:get_tile("Floor", 3, 0)),
    (shown:get_tile("Floor", 4, 0)),
    (shown:get_tile("Floor", -1, 0)),
  }).to_equal { 1, 0, 0 }
end)

it("refuses to make the tiles of an IntGrid layer solid", function(t)
  local values =
    project.layer("Walls", "IntGrid", { intGridCsv = { 1, 0, 0, 0, 0, 0, 0, 0 }, __tilesetDefUid = 9 })
  local map = project.load(t, { level("A", { values }) })
  expect(function()
    ms.tilemap { map = map, body = { tiles = "Walls tiles" } }
  end).to_fail('the layer "Walls tiles" only shows the tiles of an IntGrid layer')
end)
