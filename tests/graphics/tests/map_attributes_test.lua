local graphics = require("graphics")
local ms = require("moonstage")

local function objects(body, attributes)
  return '<objectgroup name="things" ' .. (attributes or "") .. ">" .. body .. "</objectgroup>"
end

local function json_map(t, fields)
  t:edit(
    "assets/maps/made.tmj",
    '{"orientation":"orthogonal","width":2,"height":1,"tilewidth":8,"tileheight":8,'
      .. '"tilesets":[{"firstgid":1,"source":"../tilesets/tiles.tsx"}],'
      .. fields
      .. "}"
  )
  return ms.load.tilemap("maps/made.tmj")
end

describe("an oblique map", function()
  it("is as large as its slanted grid", function(t)
    local map = graphics.map(t, graphics.layer("1,1,1,1"), { orientation = "oblique", skewx = 4, skewy = 2 })
    expect({ map.width, map.height }).to_equal { 24, 20 }
  end)

  for _, skew in ipairs { { 4, 0 }, { 0, 2 }, { -4, 2 } } do
    it("finds its cells with the skew " .. table.concat(skew, ", "), function(t)
      local attributes = { orientation = "oblique", skewx = skew[1], skewy = skew[2] }
      local level = graphics.tilemap(t, graphics.map(t, graphics.layer("1,1,1,1"), attributes))
      local x, y = level:from_cell(0, 0)
      expect({ level:from_cell(1, 0) }).to_equal { x + 8, y + skew[2] }
      expect({ level:from_cell(0, 3) }).to_equal { x + 3 * skew[1], y + 24 }
      expect({ level:to_cell(level:from_cell(5, 7)) }).to_equal { 5, 7 }
    end)
  end
end)

for name, attributes in pairs {
  isometric = { orientation = "isometric", tilewidth = 16, width = 6, height = 6 },
  oblique = { orientation = "oblique", skewx = 4, skewy = 2, width = 6, height = 6 },
} do
  it("spawns shapes at their middles on a map that is " .. name, function(t)
    local body = objects(
      '<object id="1" type="zone" x="32" y="8" width="8" height="8"/>'
        .. '<object id="2" type="zone" x="0" y="16" width="24" height="8"><ellipse/></object>'
    )
    local level = graphics.tilemap(t, graphics.map(t, body, attributes))
    local made = level:spawn { zone = ms.entity }
    expect({ made[1].x, made[1].y }).to_equal { level:from_cell(4, 1) }
    expect({ made[2].x, made[2].y }).to_equal { level:from_cell(1, 2) }
  end)
end

describe("a flipped and faded object", function()
  local BODY = objects(
    '<object id="1" type="crate" gid="4" y="8" width="8" height="8"/>'
      .. '<object id="2" type="crate" gid="2147483652" y="8" width="8" height="8" opacity="0.25"/>'
      .. '<object id="3" type="crate" gid="1073741828" y="8" width="8" height="8" rotation="90"/>'
  )

  local function fields(list, ...)
    local seen = {}
    for index, item in ipairs(list) do
      seen[index] = {}
      for place, key in ipairs { ... } do
        seen[index][place] = item[key]
      end
    end
    return seen
  end

  local WANTED = { { false, false, 1, 0 }, { true, false, 0.25, 0 }, { false, true, 1, 90 } }

  it("says so", function(t)
    expect(fields(graphics.map(t, BODY):objects(), "flip_x", "flip_y", "alpha", "rotation")).to_equal(WANTED)
  end)

  it("is spawned so as a sprite", function(t)
    local made = graphics.tilemap(t, graphics.map(t, BODY)):spawn { crate = ms.sprite }
    expect(fields(made, "flip_x", "flip_y", "alpha", "rotation")).to_equal(WANTED)
  end)

  it("is spawned with a negative scale as what has no flips", function(t)
    local made = graphics.tilemap(t, graphics.map(t, BODY)):spawn { crate = ms.rect }
    expect(fields(made, "scale_x", "scale_y")).to_equal { { 1, 1 }, { -1, 1 }, { 1, -1 } }
  end)

  it("takes its template's opacity unless it has its own", function(t)
    t:edit("assets/maps/ghost.tx", '<template><object width="8" height="8" opacity="0.5"/></template>')
    local body =
      objects('<object id="1" template="ghost.tx"/><object id="2" template="ghost.tx" opacity="1"/>')
    expect(fields(graphics.map(t, body):objects(), "alpha")).to_equal { { 0.5 }, { 1 } }
  end)
end)

describe("a list property", function()
  local WANTED = { 7, "two\nlines", "#20304010", { false, 1.5 }, { speed = 3 }, {} }

  it("is read from TMX", function(t)
    local map = graphics.map(
      t,
      '<properties><property name="loot" type="list"><item type="int" value="7"/><item>two\nlines</item>'
        .. '<item type="color" value="#10203040"/>'
        .. '<item type="list"><item type="bool" value="false"/><item type="float" value="1.5"/></item>'
        .. '<item type="class" propertytype="Boots"><properties><property name="speed" type="int" value="3"/></properties></item>'
        .. '<item type="list"/></property></properties>'
    )
    expect(map.properties.loot).to_equal(WANTED)
  end)

  it("is read from JSON", function(t)
    local map = json_map(
      t,
      '"layers":[],"properties":[{"name":"loot","type":"list","value":[{"type":"int","value":7},'
        .. '{"type":"string","value":"two\\nlines"},{"type":"color","value":"#10203040"},'
        .. '{"type":"list","value":[{"type":"bool","value":false},{"type":"float","value":1.5}]},'
        .. '{"type":"class","propertytype":"Boots","value":{"speed":3}},{"type":"list","value":[]}]}]'
    )
    expect(map.properties.loot).to_equal(WANTED)
  end)
end)

describe("a colour in a class", function()
  it("has its alpha last from TMX", function(t)
    local map = graphics.map(
      t,
      '<properties><property name="lamp" type="class" propertytype="Lamp"><properties>'
        .. '<property name="glow" type="color" value="#80ffcc00"/></properties></property></properties>'
    )
    expect(map.properties.lamp).to_equal { glow = "#ffcc0080" }
  end)

  it("has its alpha last from JSON", function(t)
    local map = json_map(
      t,
      '"layers":[],"properties":[{"name":"lamp","type":"class","propertytype":"Lamp","value":{"glow":"#80ffcc00"}}]'
    )
    expect(map.properties.lamp).to_equal { glow = "#ffcc0080" }
  end)
end)

describe("layers that share a name", function()
  local BODY = '<group name="cave">'
    .. graphics.layer("1,0,0,0")
    .. graphics.layer("2,0,0,0")
    .. objects('<object id="1" type="bat"/>')
    .. '</group><group name="sky">'
    .. graphics.layer("4,0,0,0")
    .. objects('<object id="2" type="bat"/>')
    .. "</group>"

  it("have different paths", function(t)
    local paths = {}
    for index, layer in ipairs(graphics.map(t, BODY):layers()) do
      paths[index] = layer.path
    end
    expect(table.concat(paths, " ")).to_be(
      "/cave /cave/ground /cave/ground#2 /cave/things /sky /sky/ground /sky/things"
    )
  end)

  it("keep their own cells", function(t)
    local level = graphics.tilemap(t, graphics.map(t, BODY))
    level:set_tile("/cave/ground#2", 0, 0, 3)
    local seen = {}
    for index, layer in ipairs { "ground", "/cave/ground", "/cave/ground#2", "/sky/ground" } do
      seen[index] = level:get_tile(layer, 0, 0)
    end
    expect(seen).to_equal { 1, 1, 3, 4 }
  end)

  it("give their objects together by name, and apart by path", function(t)
    local map = graphics.map(t, BODY)
    expect(map:objects("things")).to_have_length(2)
    expect(map:objects("/sky/things")).to_have_length(1)
    expect(map:objects("/sky/things")[1].id).to_be(2)
    expect(graphics.tilemap(t, map):spawn({ bat = ms.entity }, "/cave/things")).to_have_length(1)
  end)
end)

describe("a whole number written as 1.0", function()
  it("is read from TMX", function(t)
    local map =
      graphics.map(t, objects('<object id="3.0" gid="2.0"/>'), { width = "3.0", tileheight = "4.0" })
    expect({ map.width, map.height, map:objects()[1].id, map:objects()[1].tile }).to_equal { 24, 8, 3, 2 }
  end)

  it("is read from JSON", function(t)
    local map = json_map(
      t,
      '"layers":[{"type":"tilelayer","name":"ground","width":2.0,"height":1.0,"data":[0.0,2147483650.0]}]'
    )
    expect({ graphics.tilemap(t, map):get_tile("ground", 1, 0) }).to_equal { 2, true, false, false }
  end)
end)

for file, text in pairs {
  ["latin.tmx"] = graphics.tmx('<objectgroup name="caf\233"/>'),
  ["latin.tmj"] = '{"orientation":"orthogonal","width":1,"height":1,"tilewidth":8,"tileheight":8,"tilesets":[],"layers":[],"class":"caf\233"}',
  ["latin.tsx"] = '<tileset name="caf\233" tilewidth="8" tileheight="8" tilecount="0" columns="0"/>',
  ["latin.tx"] = '<template><object name="caf\233"/></template>',
} do
  it("names " .. file .. " as not being UTF-8", function(t)
    local body = file == "latin.tsx" and '<tileset firstgid="9" source="latin.tsx"/>'
      or objects('<object id="1" template="latin.tx"/>')
    t:edit { ["assets/maps/" .. file] = text, ["assets/maps/user.tmx"] = graphics.tmx(body) }
    local function load()
      return ms.load.tilemap("maps/" .. (file:find("%.tm") and file or "user.tmx")).width
    end
    expect(load).to_fail("UTF-8")
    expect(load).to_fail(file)
  end)
end

it("tells a layer from one of its name in a group", function(t)
  local map = graphics.map(
    t,
    '<group name="cave">' .. graphics.layer("1,0,0,0") .. "</group>" .. graphics.layer("2,0,0,0")
  )
  expect((graphics.tilemap(t, map):get_tile("/ground", 0, 0))).to_be(2)
end)

it("gives a file in a tileset's list or class from the map's folder, and every colour its alpha", function(t)
  local file = 'type="file" value="step.ogg"/>'
  t:edit(
    "assets/tilesets/heard.tsx",
    '<tileset tilewidth="8" tileheight="8"><image source="tiles.png"/><tile id="0"><properties>'
      .. ('<property name="all" type="list"><item %s</property>'):format(file)
      .. ('<property name="foot" type="class"><properties><property name="sound" %s</properties></property>'):format(
        file
      )
      .. '<property name="dust" type="color" value="#102030"/></properties></tile></tileset>'
  )
  local path = "../tilesets/step.ogg"
  expect(graphics.map(t, '<tileset firstgid="5" source="../tilesets/heard.tsx"/>'):tile(5).properties).to_equal {
    all = { path },
    foot = { sound = path },
    dust = "#102030ff",
  }
end)

it("spaces hexagons of an odd height as Tiled does", function(t)
  local hexagons = { orientation = "hexagonal", tilewidth = 16, tileheight = 11, hexsidelength = 5 }
  local level = graphics.tilemap(t, graphics.map(t, "", hexagons))
  expect(select(2, level:from_cell(0, 10)) - select(2, level:from_cell(0, 0))).to_be(80)
end)
