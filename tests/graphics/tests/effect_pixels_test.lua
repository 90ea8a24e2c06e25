local graphics = require("graphics")
local ms = require("moonstage")

local box, points = graphics.box, graphics.points

local swap
before_each(function()
  swap = ms.load.effect("effects/swap.wgsl")
end)

local function quarters(parent, properties)
  properties.image = ms.load.image("images/quarters.png", { filter = "nearest" })
  return graphics.add(parent, "sprite", properties)
end

it("changes a sprite and not its neighbour, until it is taken off", function(t)
  local sprite = quarters(t.scene, { effect = swap })
  quarters(t.scene, { x = 8 })
  expect(graphics.quarters(t) .. graphics.quarters(t, 8)).to_be("BGRWRGBW")
  t:lose_device()
  sprite.flip_x = true
  expect(graphics.quarters(t)).to_be("GBWR")
  sprite.effect = nil
  expect(graphics.quarters(t)).to_be("GRWB")
end)

it("changes a group, a canvas, a layer and a scene", function(t)
  for _, group in ipairs { ms.entity {}, ms.canvas { width = 64, height = 64 }, ms.layer {}, t.scene } do
    local sprite = quarters(group == t.scene and group or t.scene:add(group), { x = 8, y = 16 })
    group.effect = swap
    expect(graphics.quarters(t, 8, 16)).to_be("BGRW")
    sprite:destroy()
  end
end)

it("changes text and shapes", function(t)
  graphics.text(t.scene, { text = "a a", color = "red", effect = swap })
  box(t.scene, "red", 24, 0, 8).effect = swap
  expect(graphics.row(t, 1, 4, 5, 8)).to_be("B.BB.")
end)

it("on a scene, takes in its background; on a layer, leaves the others", function(t)
  t.scene.background, t.scene.hud.effect = "red", swap
  box(t.scene.hud, "red", 0, 0, 8)
  expect(points(t, 4, 4, 20, 20)).to_be("BR")
  t.scene.effect, t.scene.hud.effect = swap, nil
  expect(graphics.at(t, 20, 20)).to_be("B")
end)

it("applies inside another, and inside a clip", function(t)
  local outer = graphics.add(t.scene, "entity", { effect = swap, clip = true, width = 12, height = 8 })
  quarters(outer, { effect = swap })
  quarters(outer, { x = 8 })
  expect(graphics.quarters(t) .. graphics.quarters(t, 8)).to_be("RGBWB.R.")
end)

it("keeps an entity's alpha and blend", function(t)
  box(t.scene, "red", 0, 0, 16)
  local rect = box(t.scene, "red", 0, 0, 8)
  rect.effect, rect.blend = swap, "add"
  expect(graphics.at(t, 4, 4)).to_be("M")
  rect.alpha = 0.5
  expect((select(3, t:pixel(4, 4)))).to_be_near(128, 1)
end)

it("draws beyond a sprite or a group only as far as its margin", function(t)
  local function shifted(margin)
    local effect = ms.load.effect("effects/tint.wgsl", { margin = margin })
    local sprite = quarters(t.scene, { effect = effect, effect_shift = { 4, 0 } })
    local group = t.scene:add(ms.entity { y = 16, effect = effect, effect_shift = { 4, 0 } })
    quarters(group, {})
    local seen = graphics.row(t, 1, 1, 4, 4) .. graphics.row(t, 1, 17, 4, 4)
    sprite:destroy()
    group:destroy()
    return seen
  end
  expect({ shifted(0), shifted(4) }).to_equal { ".R...R..", ".RG..RG." }
end)

it("has uniforms for each entity, which modifiers drive", function(t)
  local tint = ms.load.effect("effects/tint.wgsl")
  local first = quarters(t.scene, { effect = tint, effect_color = "yellow" })
  quarters(t.scene, { x = 8, effect = tint, effect_color = { 1, 0, 1 }, effect_amount = 1 })
  expect(graphics.quarters(t) .. graphics.quarters(t, 8)).to_be("RGBWMMMM")
  first:run(ms.to { effect_amount = 1, effect_shift_y = 4, duration = 0.1 })
  t:step(6)
  expect({ graphics.quarters(t), first.effect_shift }).to_equal { "..YY", { 0, 4 } }
end)

it("lets one component of a uniform beat the whole vector", function()
  local tint = ms.load.effect("effects/tint.wgsl")
  local values = { effect = tint, effect_color = "blue", effect_shift = { 1, 2 } }
  values.effect_color_x, values.effect_color_y, values.effect_shift_x, values.effect_shift_y = 0.25, 0.5, 3, 4
  for _, rect in ipairs { ms.rect(values), ms.rect:extend(values) {} } do
    expect({ rect.effect_color, rect.effect_shift }).to_equal { { 0.25, 0.5, 1 }, { 3, 4 } }
  end
end)

it("is told the game's time and the picture's size", function(t)
  t:edit("assets/told.wgsl", "fn effect(p: Pixel) -> vec4f { return vec4f(p.time, p.size / 255.0, 1.0); }")
  quarters(t.scene, { effect = ms.load.effect("told.wgsl"), width = 20, height = 10 })
  t:step(12)
  expect({ t:pixel(4, 4) }).to_equal { 51, 20, 10, 255 }
end)

it("draws sprites with equal uniforms in one call", function(t)
  local tint = ms.load.effect("effects/tint.wgsl")
  quarters(t.scene, { effect = tint, effect_amount = 0.5 })
  local calls = t:stats().draw_calls
  for index = 1, 200 do
    quarters(t.scene, { x = index % 50, effect = tint, effect_amount = 0.5 })
  end
  expect(t:stats().draw_calls).to_be(calls)
end)

it("shows in a split screen and a repeating layer", function(t)
  quarters(t.scene:add(ms.entity { effect = swap }), {})
  t.scene.viewport, t.scene.repeat_y = { 0, 0, 0.5, 1 }, 16
  local other = t.scene:add(ms.layer { source = t.scene, viewport = { 0.5, 0, 0.5, 1 } })
  t.scene.camera.x, other.camera.x = 16, 16
  t:step()
  expect(graphics.quarters(t) .. graphics.quarters(t, 0, 16) .. graphics.quarters(t, 32)).to_be(
    ("BGRW"):rep(3)
  )
end)

it("ignores a struct Uniforms that is commented out", function(t)
  local comment = "/* /* old */\nstruct Uniforms { amount: f32 } */\n"
  t:edit("assets/effects/swap.wgsl", comment .. t:read("assets/effects/swap.wgsl"))
  expect(ms.load.effect("effects/swap.wgsl"):uniforms()).to_equal {}
end)
