local graphics = require("graphics")
local ms = require("moonstage")

local PACKED = {
  base64 = "AQAAAAIAAAAAAAAABAAAgA==",
  zlib = "eJxjZGBgYGKAABYGhgYAAMgAiA==",
  gzip = "H4sIAAAAAAACA2NkYGBgYoAAFgaGBgAsUDLMEAAAAA==",
  zstd = "KLUv/SAQgQAAAQAAAAIAAAAAAAAABAAAgA==",
}

local function cells(t, map)
  local level = graphics.tilemap(t, map)
  return {
    { level:get_tile("ground", 1, 0) },
    { level:get_tile("ground", 0, 1) },
    { level:get_tile("ground", 1, 1) },
  }
end

local CELLS = { { 2, false, false, false }, { 0, false, false, false }, { 4, true, false, false } }
local XML = {
  csv = '<data encoding="csv">\n1,2,\n0,2147483652\n</data>',
  xml = '<data><tile gid="1"/><tile gid="2"/><tile/><tile gid="2147483652"/></data>',
}
local JSON = { csv = '"data":[1,2,0,2147483652]' }
for name, text in pairs(PACKED) do
  local compression = name == "base64" and "" or name
  XML[name] = string.format('<data encoding="base64" compression="%s">\n  %s\n</data>', compression, text)
  JSON[name] = string.format('"encoding":"base64","compression":"%s","data":"%s"', compression, text)
end

local function json_map(t, layer)
  t:edit(
    "assets/maps/made.tmj",
    '{"orientation":"orthogonal","width":2,"height":2,"tilewidth":8,"tileheight":8,"tilesets":[{"firstgid":1,"source":"../tilesets/tiles.tsx"}],"layers":[{'
      .. layer
      .. "}]}"
  )
  return ms.load.tilemap("maps/made.tmj")
end

for name, data in pairs(XML) do
  it("reads TMX as " .. name, function(t)
    expect(cells(t, graphics.map(t, '<layer name="ground" width="2" height="2">' .. data .. "</layer>"))).to_equal(
      CELLS
    )
  end)
end

for name, data in pairs(JSON) do
  it("reads JSON as " .. name, function(t)
    expect(cells(t, json_map(t, '"type":"tilelayer","name":"ground","width":2,"height":2,' .. data))).to_equal(
      CELLS
    )
  end)
end

it("reads a JSON chunk left of and above the origin", function(t)
  local map = json_map(
    t,
    '"type":"tilelayer","name":"ground","chunks":[{"x":-16,"y":-16,"width":2,"height":1,"data":[1,2]}]'
  )
  expect((graphics.tilemap(t, map):get_tile("ground", -15, -16))).to_be(2)
end)

describe("an object", function()
  local function objects(t, text)
    return graphics.map(t, '<objectgroup name="things">' .. text .. "</objectgroup>")
  end

  it("has the same type from Tiled 1.8, 1.9 and 1.10", function(t)
    local list = objects(t, '<object id="1" type="coin"/><object id="2" class="coin"/>'):objects()
    expect({ list[1].type, list[2].type }).to_equal { "coin", "coin" }
    list =
      json_map(t, '"type":"objectgroup","name":"a","objects":[{"type":"coin"},{"class":"coin"}]'):objects()
    expect({ list[1].type, list[2].type }).to_equal { "coin", "coin" }
  end)

  it("has typed and nested properties", function(t)
    local map = objects(
      t,
      [[<object id="1"><properties>
      <property name="code" value="007"/><property name="open" type="bool" value="false"/>
      <property name="glow" type="color" value="#80ff0000"/><property name="note">two
lines</property>
      <property name="stats" type="class" propertytype="Stats"><properties><property name="hp" type="int" value="3"/>
        <property name="aim" type="class"><properties><property name="x" type="float" value="0.5"/></properties></property>
      </properties></property></properties></object>]]
    )
    local stats = { hp = 3, aim = { x = 0.5 } }
    expect(map:objects()[1].properties).to_equal {
      code = "007",
      open = false,
      glow = "#ff000080",
      note = "two\nlines",
      stats = stats,
    }
    map = json_map(
      t,
      '"type":"objectgroup","name":"a","objects":[{"properties":[{"name":"stats","type":"class","value":{"hp":3,"aim":{"x":0.5}}}]}]'
    )
    expect(map:objects()[1].properties.stats).to_equal(stats)
  end)

  it("inherits from its template and its tile", function(t)
    t:edit(
      "assets/templates/pit.tx",
      [[<template><tileset firstgid="1" source="../tilesets/tiles.tsx"/>
      <object name="pit" gid="2" width="8" height="8"><properties><property name="a" value="old"/><property name="b" value="old"/></properties></object></template>]]
    )
    local pit = objects(
      t,
      '<object id="1" template="../templates/pit.tx" x="4" y="8"><properties><property name="b" value="new"/></properties></object>'
    ):objects()[1]
    expect({ pit.name, pit.type, pit.tile, pit.x }).to_equal { "pit", "lava", 2, 4 }
    expect(pit.properties).to_equal { a = "old", b = "new", damage = 3 }
  end)

  it("has its shape", function(t)
    local list = objects(
      t,
      '<object x="3"><polygon points="0,0 4,-2 1,5"/></object><object><ellipse/></object><object><text>Hi</text></object>'
    ):objects()
    expect(list[1].points).to_equal { { 0, 0 }, { 4, -2 }, { 1, 5 } }
    expect({ list[1].shape, list[2].shape, list[3].text }).to_equal { "polygon", "ellipse", "Hi" }
  end)

  it("is spawned at its centre", function(t)
    local level = graphics.tilemap(
      t,
      objects(
        t,
        '<object type="box" x="2" y="4" width="6" height="2"/><object gid="2" x="8" y="16"/><object type="box" width="6" height="2" rotation="90"/><object type="other"/>'
      )
    )
    local function make(object)
      return ms.rect { x = object.x, y = object.y, width = object.width, height = object.height }
    end
    local made = level:spawn { box = make, lava = make }
    expect(made).to_have_length(3)
    expect({ made[1].x, made[1].y, made[2].x, made[2].y }).to_equal { 5, 5, 12, 12 }
    expect(made[3].x).to_be_near(-1)
    expect(made[3].y).to_be_near(3)
  end)
end)

it("changes a tile in one entity alone", function(t)
  local map = ms.load.tilemap("maps/level.tmx")
  local first, second = graphics.tilemap(t, map), graphics.tilemap(t, map)
  first:set_tile("ground", 1, 1, 2, { flip_y = true, flip_diagonal = true })
  expect({ first:get_tile("ground", 1, 1) }).to_equal { 2, false, true, true }
  expect((second:get_tile("ground", 1, 1))).to_be(1)
  expect((first:get_tile("ground", 99, -99))).to_be(0)
  expect(map:tile(2)).to_equal { type = "lava", properties = { damage = 3 } }
  expect(function()
    first:set_tile("ground", 0, 0, 5)
  end).to_fail("id")
  expect(function()
    first:get_tile("gruond", 0, 0)
  end).to_fail("ground")
end)

for name, attributes in pairs {
  orthogonal = {},
  isometric = { orientation = "isometric", tilewidth = 16 },
  staggered = { orientation = "staggered", tilewidth = 16, staggeraxis = "y", staggerindex = "odd" },
  hexagonal = { orientation = "hexagonal", hexsidelength = 4, staggeraxis = "x", staggerindex = "even" },
} do
  it("finds the cells of a moved, turned and scaled map that is " .. name, function(t)
    local level = t.scene:add(ms.tilemap {
      map = graphics.map(t, graphics.layer("1,1,1,1"), attributes),
      x = 9,
      y = 20,
      rotation = 30,
      scale = 2,
    })
    for column = -3, 3 do
      for row = -3, 3 do
        local x, y = level:from_cell(column, row)
        expect({ level:to_cell(x + 2, y - 2) }).to_equal { column, row }
      end
    end
  end)
end
