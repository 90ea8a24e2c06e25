local ms = require("moonstage")
local project = require("project")
local worlds = require("worlds")

local at, level, tile = worlds.at, project.level, project.tile

it(
  "draws the layers of a map from code from the bottom up, and keeps its cells under a new sheet",
  function(t)
    local map = worlds.tilemap(
      t,
      { tiles = worlds.sheet(), layers = { "floor", "top" }, cells = { floor = 1, top = { "042" } } }
    )
    expect(at(t, 1, 1, 9, 1, 14, 1, 17, 1)).to_be("RWRG")
    map.tiles = worlds.sheet("blob.svg")
    expect(at(t, 1, 1, 17, 1, 25, 1)).to_be("WW.")
  end
)

it("draws LDtk's stacked, flipped, offset and translucent tiles, and its background", function(t)
  local tiles = {
    tile(0, 0, 1),
    tile(0, 0, 4, { f = 1 }),
    tile(8, 0, 2),
    tile(12, 0, 3),
    tile(0, 8, 1),
    tile(0, 8, 3, { a = 0.5 }),
  }
  local background = {
    bgRelPath = "tall.svg",
    __bgPos = { topLeftPx = { 24, 0 }, scale = { 1, 2 }, cropRect = { 0, 0, 8, 4 } },
  }
  local map = worlds.tilemap(
    t,
    { map = project.load(t, { level("A", { project.tiles("Floor", tiles) }, background) }) }
  )
  expect(at(t, 1, 1, 6, 1, 9, 1, 13, 1, 19, 1, 21, 1, 25, 7, 25, 9)).to_be("RWGBB.G.")
  expect(select(3, t:pixel(1, 9))).to_be_near(128, 2)
  map:set_tile("Floor", 0, 0, 2)
  expect(at(t, 1, 1, 6, 1)).to_be("GG")
end)

it("draws an entity's tile, stretched or repeated, until it is spawned", function(t)
  local picture = { tilesetUid = 9, x = 24, y = 0, w = 8, h = 8 }
  local things = project.layer("Things", "Entities", {
    entityInstances = {
      project.entity("Wide", "a", 8, 8, { __tile = picture, width = 16 }),
      project.entity("Fence", "b", 8, 16, { __tile = picture, width = 16, defUid = 3 }),
      project.entity("Icon", "c", 28, 8, { __tile = { tilesetUid = 10, x = 0, y = 0, w = 16, h = 16 } }),
    },
  })
  local map = worlds.tilemap(t, { map = project.load(t, { level("A", { things }) }) })
  expect(at(t, 6, 4, 10, 4, 2, 12, 6, 12, 10, 12, 28, 4)).to_be("W.W.W.")
  map:spawn { Wide = ms.entity }
  expect(at(t, 6, 4, 2, 12)).to_be(".W")
end)

local function hero(map, y, z)
  return map:add(ms.rect { x = 12, y = y, z = z, width = 24, height = 24, anchor_y = 1, color = "red" })
end

local function tmx(t, body, tile_body)
  t:edit(
    "assets/m.tmx",
    '<map orientation="orthogonal" width="3" height="4" tilewidth="8" tileheight="8">'
      .. '<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="tiles.svg"/>'
      .. (tile_body or "")
      .. "</tileset>"
      .. '<tileset firstgid="5" tilewidth="8" tileheight="24"><image source="tall.svg"/></tileset>'
      .. body
      .. "</map>"
  )
  return ms.load.tilemap("m.tmx", { filter = "nearest" })
end

local function layer(csv)
  return '<layer name="things" width="3" height="4"><data encoding="csv">' .. csv .. "</data></layer>"
end

for name, body in pairs {
  ["a tile object"] = '<objectgroup name="things"><object id="1" gid="5" x="8" y="24"/></objectgroup>',
  ["a tall tile"] = layer("3,3,3,3,3,3,3,5,3,3,3,3"),
} do
  it("sorts " .. name .. " with the map's children, by their feet", function(t)
    local map = worlds.tilemap(t, { map = tmx(t, body), sort = "y" })
    local walker = hero(map, 23)
    walker:add(ms.entity {})
    expect(at(t, 12, 12, 4, 12)).to_be("GR")
    walker.y = 24
    expect(at(t, 12, 12)).to_be("R")
    walker.y, walker.z = 23, 1
    expect(at(t, 12, 12)).to_be("R")
    walker.z, map.sort = 0, "z"
    expect(at(t, 12, 12)).to_be("R")
    map.sort, map.clip = "y", true
    walker:destroy()
    expect(at(t, 12, 12)).to_be("G")
  end)
end

it("sorts a tile by its sort_offset, or every tile of the sorted layers", function(t)
  local crown =
    '<tile id="1"><properties><property name="sort_offset" type="int" value="16"/></properties></tile>'
  local map = worlds.tilemap(t, { map = tmx(t, layer("3,2,0,0,0,0,3,0,0,0,0,0"), crown), sort = "y" })
  hero(map, 20)
  expect(at(t, 12, 4, 4, 4, 4, 18)).to_be("GRR")
  map.sorted = "things"
  expect(at(t, 12, 4, 4, 4, 4, 18)).to_be("GRB")
end)

it("gives a tile's image, with the frames of its animation", function(t)
  local map = tmx(
    t,
    "",
    '<tile id="0"><animation><frame tileid="1" duration="100"/><frame tileid="2" duration="100"/></animation></tile>'
  )
  local sprite = t.scene:add(ms.sprite { image = map:tile(1).image, x = 4, y = 4 })
  sprite:animate {}
  expect({ sprite.image.frames, map:tile(5).image.height, map:tile(0).image, at(t, 4, 4) }).to_equal {
    2,
    24,
    nil,
    "G",
  }
  t:step(7)
  expect(at(t, 4, 4)).to_be("B")
end)

it("leaves entities out of a minimap, for the eye and for the pointer", function(t)
  local rain = t.scene:add(ms.entity {})
  local taps, drop =
    0, rain:add(ms.rect { x = 16, y = 16, width = 16, height = 16, color = "blue", clip = true })
  t.scene:add(ms.rect { x = 48, y = 16, width = 16, height = 16, color = "red" })
  local minimap =
    t.scene:add(ms.layer { source = t.scene, viewport = { 0, 0.5, 1, 0.5 }, without = { rain } })
  drop:on("tap", function()
    taps = taps + 1
  end)
  t:step()
  t:click(16, 80)
  t:step()
  expect({ at(t, 16, 16, 16, 80, 48, 80), taps }).to_equal { "B.R", 0 }
  minimap.without = nil
  t:click(16, 80)
  t:step()
  expect({ at(t, 16, 80), taps }).to_equal { "B", 1 }
  local cloud = t.scene:add(ms.rect { x = 16, y = 16, width = 16, height = 16 })
  cloud:on("tap", error)
  minimap.without = { cloud }
  t:step(30)
  t:click(16, 80)
  t:step()
  expect(taps).to_be(2)
end)

it("lets an effect read further images", function(t)
  t:edit(
    "assets/two.wgsl",
    [[struct Uniforms { amount: f32, ramp: Image, other: Image }
    fn effect(pixel: Pixel) -> vec4f {
      return max(sample_image(uniforms.ramp, vec2f(uniforms.amount, 0.5)), sample_image(uniforms.other, pixel.uv));
    }]]
  )
  local effect, ramp = ms.load.effect("two.wgsl"), ms.load.image("tiles.svg", { filter = "nearest" })
  local first = t.scene:add(
    ms.sprite { image = ramp, x = 16, y = 4, effect = effect, effect_ramp = ramp, effect_amount = 0.6 }
  )
  local second = t.scene:add(ms.sprite { image = ramp, x = 16, y = 20, effect = effect })
  expect({ effect:uniforms(), at(t, 4, 4, 4, 20) }).to_equal { { "amount", "other", "ramp" }, "B." }
  first.effect_amount, first.effect_other = -5, ms.load.image("tall.svg")
  second.effect_ramp, second.effect_amount = ms.load.image("tiles.svg", { wrap = "repeat" }), 1.4
  expect(at(t, 4, 4, 4, 20)).to_be("YG")
  expect(function()
    first.effect_ramp = 3
  end).to_fail("effect_ramp must be an image from load.image")
end)
