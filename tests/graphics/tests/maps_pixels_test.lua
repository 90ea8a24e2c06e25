local graphics = require("graphics")

local function show(t, body, attributes, options)
  return graphics.tilemap(t, graphics.map(t, body, attributes, options))
end

it("draws all eight flips of a collection's tile, in a chunk at (-16, -16)", function(t)
  local cells = {}
  for index = 0, 255 do
    cells[index + 1] = string.format("%d", index < 8 and 5 + index * 2 ^ 29 or 0)
  end
  local level = show(
    t,
    '<tileset firstgid="5" source="../tilesets/props.tsx"/><layer name="ground"><data encoding="csv"><chunk x="-16" y="-16" width="16" height="16">'
      .. table.concat(cells, ",")
      .. "</chunk></data></layer>",
    { infinite = 1 }
  )
  level.x, level.y = 128, 128
  t:step()
  local seen = {}
  for index = 0, 7 do
    seen[index + 1] = graphics.quarters(t, index * 8)
  end
  expect(seen).to_equal { "RGBW", "RBGW", "BWRG", "GWRB", "GRWB", "BRWG", "WBGR", "WGBR" }
end)

it("stands a tall tile on its cell, and draws it while the cell is out of view", function(t)
  show(t, '<tileset firstgid="5" source="../tilesets/props.tsx"/>' .. graphics.layer("10,0,0,0")).y = 66
  t:step()
  expect(graphics.at(t, 4, 57) .. graphics.at(t, 4, 59)).to_be(".R")
end)

for name, case in pairs {
  orthogonal = { {}, { 4, 4, 12, 4, 4, 12, 12, 12 } },
  isometric = {
    { orientation = "isometric", tilewidth = 16, tileheight = 16 },
    { 12, 12, 20, 20, 4, 20, 12, 28 },
  },
  staggered = {
    { orientation = "staggered", tilewidth = 16, tileheight = 16, staggeraxis = "y", staggerindex = "odd" },
    { 4, 12, 20, 12, 12, 20, 28, 20 },
  },
  hexagonal = {
    {
      orientation = "hexagonal",
      tilewidth = 16,
      tileheight = 16,
      hexsidelength = 8,
      staggeraxis = "x",
      staggerindex = "even",
    },
    { 4, 20, 16, 12, 4, 36, 16, 28 },
  },
} do
  it("places the tiles of a map that is " .. name, function(t)
    show(t, graphics.layer("1,2,3,4"), case[1])
    local at = case[2]
    expect(graphics.at(t, at[1], at[2]) .. graphics.at(t, at[3], at[4]) .. graphics.at(t, at[5], at[6])).to_be(
      "GMB"
    )
    expect(graphics.quarters(t, at[7] - 4, at[8] - 4)).to_be("RGBW")
  end)
end

it("animates tiles, except while paused", function(t)
  local level, seen = show(t, graphics.layer("3,0,0,0")), ""
  for _, ticks in ipairs { 4, 4, 14, 4 } do
    t:step(ticks)
    seen = seen .. graphics.at(t, 4, 4)
  end
  level.paused = true
  t:step(10)
  expect(seen .. graphics.at(t, 4, 4)).to_be("BGGBB")
end)

it("passes a group's offset and tint to its layers", function(t)
  show(
    t,
    '<group name="g" offsetx="8" tintcolor="#ffff00">'
      .. graphics.layer("4,0,0,0", 'offsety="8" tintcolor="#00ffff"')
      .. '</group><group name="h" visible="0">'
      .. graphics.layer("2,2,2,2")
      .. "</group>"
  )
  expect(graphics.quarters(t, 8, 8) .. graphics.quarters(t)).to_be(".G.G....")
end)

it("applies a layer's opacity", function(t)
  show(t, graphics.layer("1,0,0,0", 'opacity="0.5"'))
  expect((select(2, t:pixel(4, 4)))).to_be_near(128, 1)
end)

it("moves a parallax layer by its share of the camera", function(t)
  show(t, graphics.layer("4,0,0,0", 'parallaxx="0.5"'), { parallaxoriginx = 32 })
  expect(graphics.quarters(t)).to_be("RGBW")
  t.scene.camera.x = t.scene.camera.x - 32
  t:step(2)
  expect(graphics.quarters(t, 16)).to_be("RGBW")
end)

it("repeats an image layer", function(t)
  show(
    t,
    '<imagelayer name="sky" repeatx="1"><image source="../images/quarters.png" trans="ff0000"/></imagelayer>'
  )
  expect(graphics.quarters(t, 48) .. graphics.quarters(t, 0, 8)).to_be(".GBW....")
end)

it("draws one layer alone, and a tile object until it is spawned", function(t)
  local level = show(
    t,
    graphics.layer("1,1,1,1")
      .. '<objectgroup name="things"><object gid="2" x="0" y="8" width="8" height="8"/></objectgroup>'
  )
  expect(graphics.at(t, 4, 4) .. graphics.at(t, 12, 4)).to_be("MG")
  level.layer = "things"
  expect(graphics.at(t, 4, 4) .. graphics.at(t, 12, 4)).to_be("M.")
  level:spawn { lava = function() end }
  expect(graphics.at(t, 4, 4)).to_be(".")
end)

it("shows changed tiles, also outside the map's size", function(t)
  local level = show(t, graphics.layer("1,1,1,1"))
  expect(graphics.at(t, 4, 4)).to_be("G")
  level:set_tile("ground", 0, 0, 0)
  level:set_tile("ground", 5, 5, 4, { flip_x = true })
  expect(graphics.at(t, 4, 4) .. graphics.quarters(t, 40, 40)).to_be(".GRWB")
end)

for _, filter in ipairs { "linear", "nearest" } do
  for _, zoom in ipairs { 0.3, 1.075, 4 } do
    it(string.format("does not bleed at zoom %g with the %s filter", zoom, filter), function(t)
      show(
        t,
        graphics.layer(string.rep("1", 64 * 64, ","), "", 64, 64),
        { width = 64, height = 64 },
        { filter = filter }
      )
      local camera = t.scene.camera
      camera.zoom = zoom
      for step = 0, 9 do
        camera.x, camera.y = 256 + step / 10, 256 + step / 10
        t:step(2)
        t:snapshot("green", { tolerance = 0 })
      end
    end)
  end
end
