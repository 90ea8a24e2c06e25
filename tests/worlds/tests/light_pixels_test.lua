local ms = require("moonstage")
local worlds = require("worlds")

local at = worlds.at

---A light that is as bright everywhere, over a white floor in the dark.
local function lit(t, properties)
  t.scene.background, t.scene.ambient = "white", "black"
  local light = t.scene:add(ms.light { x = 16, y = 64, radius = 200, falloff = 0, softness = 0 })
  for key, value in pairs(properties or {}) do
    light[key] = value
  end
  return light
end

---"#" for each point that is lit, and "." for each that is dark.
local function seen(t, x, y, ...)
  local red = x and t:pixel(x, y)
  return x and (red > 250 and "#" or red < 5 and "." or "(" .. red .. ")") .. seen(t, ...) or ""
end

local function crate(t, body, more)
  more = more or {}
  more.x, more.y, more.width, more.height, more.body = 48, 64, 16, 16, body
  return t.scene:add(ms.rect(more))
end

it("multiplies the scene by the ambient colour, and leaves the hud alone", function(t)
  t.scene.background, t.scene.ambient = "#ff8040", "#80ff00"
  t.scene.hud:add(ms.rect { x = 8, y = 8, width = 16, height = 16 })
  expect({ at(t, 64, 64, 8, 8), t.scene.ambient }).to_equal { "(808000)W", "#80ff00" }
  t.scene:run(ms.to { ambient = "white", duration = 0.1 })
  t:step(6)
  expect(at(t, 64, 64)).to_be("(ff8040)")
end)

it("adds coloured lights, which fade to their radius and can be brighter than white", function(t)
  lit(t, { color = "red", x = 64.5, y = 64.5, radius = 40, falloff = 2 })
  t.scene:add(ms.light { x = 64, y = 64, radius = 10, color = "blue", falloff = 0, alpha = 0.5 })
  local red, green, blue = t:pixel(64, 64)
  expect({ red > 250, green }).to_equal { true, 0 }
  expect(blue).to_be_near(128, 3)
  expect((t:pixel(84, 64))).to_be_near(255 * 0.75 ^ 2, 3)
  expect(at(t, 105, 64)).to_be(".")
  t.scene.background, t.scene.ambient = "#606060", nil
  expect((t:pixel(64, 64))).to_be_near(192, 2)
end)

it("shines a cone along its rotation", function(t)
  lit(t, { x = 64, cone = 60, rotation = 90 })
  expect(seen(t, 64, 110, 74, 110, 110, 110, 110, 64, 64, 20)).to_be("##...")
end)

it("casts a shadow behind a body, and lights the body", function(t)
  local light, box = lit(t), crate(t, "fixed")
  expect(seen(t, 30, 64, 52, 64, 60, 64, 120, 64, 120, 40, 120, 20)).to_be("##...#")
  box.body.casts_shadow = false
  expect(seen(t, 120, 64)).to_be("#")
  box.body.casts_shadow, light.shadows = true, false
  expect(seen(t, 120, 64)).to_be("#")
end)

it("casts none from a sensor, from its holder or from another layer", function(t)
  local light = lit(t)
  crate(t, { type = "fixed", sensor = true })
  t.scene.hud:add(crate(t, "fixed", { alpha = 0 }))
  expect(seen(t, 120, 64)).to_be("#")
  crate(t, "fixed"):add(light)
  light.x, light.y = -32, 0
  expect(seen(t, 120, 64)).to_be("#")
end)

it("blurs a shadow more, the further it is from its caster", function(t)
  lit(t, { softness = 6 })
  t.scene:add(ms.rect { x = 47, y = 64, width = 1, height = 64, anchor_y = 0, body = "fixed" })
  local function blurred(x)
    local count, last = 0, 255
    for y = 30, 100, 2 do
      local red = t:pixel(x, y)
      expect(red).to_be_at_most(last + 3)
      count, last = count + (red > 8 and red < 247 and 1 or 0), red
    end
    return count
  end
  expect((t:pixel(100, 64))).to_be_near(128, 16)
  expect(blurred(120)).to_be_greater_than(2 * blurred(64))
end)

it("keeps one light's shadow from another", function(t)
  lit(t, { color = "red" })
  lit(t, { color = "blue", x = 112 })
  crate(t, "fixed")
  local red, _, blue = t:pixel(80, 64)
  expect({ red, blue > 250, seen(t, 30, 64), (select(3, t:pixel(30, 64))) }).to_equal { 0, true, "#", 0 }
end)

it("leaks no light through a wall of tiles, across chunks, and follows a change of them", function(t)
  lit(t, { softness = 5 })
  local map = worlds.tilemap(
    t,
    { columns = 64, rows = 64, tile_width = 2, tile_height = 2, body = { tiles = "tiles" } }
  )
  map:fill("tiles", 1, 30, 0, 4, 64)
  for y = 2, 126, 4 do
    expect(seen(t, 62, y, 70, y, 126, y)).to_be("#..")
  end
  map:fill("tiles", 2, 30, 24, 4, 16)
  expect(seen(t, 100, 64)).to_be(".")
  map.opaque = 1
  expect(seen(t, 100, 64, 100, 4)).to_be("#.")
end)

it("follows the camera and a mirrored parent", function(t)
  local world = t.scene:add(ms.entity { x = 128, scale_x = -1 })
  world:add(lit(t))
  world:add(crate(t, "fixed"))
  t.scene.camera.rotation = 90
  expect(seen(t, 64, 30, 64, 48, 64, 100)).to_be("##.")
end)

it("lights a layer with a source only if that has an ambient", function(t)
  lit(t, { radius = 8, y = 16 })
  t.scene:add(ms.rect { x = 64, y = 32, width = 128, height = 64, color = "#808080" })
  local copy = t.scene:add(ms.layer { source = t.scene, viewport = { 0, 0.5, 1, 0.5 } })
  expect(at(t, 16, 80, 100, 80)).to_be("(808080)(808080)")
  copy.ambient = "black"
  expect({ t:pixel(16, 80) > 120, at(t, 100, 80) }).to_equal { true, "." }
end)

-- The quarters of gray.svg slope to the left, to the right and up, and the last is flat.
local function relief(t, x, y)
  local light, levels = t.scene:children()[1], {}
  light.x, light.y = 64 + 2000 * x, 64 + 2000 * y
  for index, place in ipairs { { 56, 56 }, { 72, 56 }, { 56, 72 }, { 72, 72 } } do
    local red = t:pixel(place[1], place[2])
    levels[index] = red > 160 and "+" or red < 30 and "-" or math.abs(red - 128) <= 4 and "=" or "~"
  end
  return table.concat(levels)
end

it("gives relief by a normal map, which turns and flips with its sprite", function(t)
  lit(t, { radius = 4000, elevation = 2000 })
  local sprite = t.scene:add(
    ms.sprite { image = ms.load.image("gray.svg", { normal_map = "gray_normal.svg" }), x = 64, y = 64 }
  )
  expect({ relief(t, -1, 0), relief(t, 0, -1) }).to_equal { "+-~=", "~~+=" }
  sprite.flip_x = true
  expect(relief(t, -1, 0)).to_be("+-=~")
  sprite.flip_x, sprite.rotation = false, 90
  expect(relief(t, 1, 0)).to_be("+~=~")
  t.scene:add(ms.sprite { image = ms.load.image("gray.svg"), x = 64, y = 64 })
  expect(relief(t, 1, 0)).to_be("====")
end)

it("finds the normal maps of a tileset by their suffix", function(t)
  lit(t, { radius = 4000, elevation = 2000 })
  t:edit("assets/gray.tsx", '<tileset tilewidth="16" tileheight="16"><image source="gray.svg"/></tileset>')
  t.scene:add(ms.tilemap {
    tiles = ms.load.tileset("gray.tsx", { normal_maps = "_normal" }),
    cells = { "12", "34" },
    x = 64,
    y = 64,
  })
  expect(relief(t, -1, 0)).to_be("+-~=")
  t:edit("assets/gray_normal.svg", false)
  expect(relief(t, -1, 0)).to_be("====")
  expect(function()
    return ms.load.image("gray.svg", { normal_map = "tall.svg" }).width
  end).to_fail("its normal map must have the same size and frames")
end)

it("keeps a very soft light inside a closed room", function(t)
  lit(t, { x = 10, y = 10, softness = 40 })
  worlds.tilemap(t, {
    cells = { "11111", "10001", "10001", "11111" },
    tile_width = 8,
    tile_height = 8,
    body = { tiles = "tiles" },
  }).x =
    40
  t.scene:children()[1].x = 50
  for x = 2, 126, 4 do
    expect(seen(t, x, 36, x, 60, 36, x / 2)).to_be("...")
  end
  expect(seen(t, 60, 16)).to_be("#")
end)
