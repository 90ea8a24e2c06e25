local ms = require("moonstage")
local physics = require("physics")

local BOW_TIE = { { 0, 0 }, { 40, 40 }, { 40, 0 }, { 0, 30 } }

for name, case in pairs {
  ["a width of 0"] = { "width", { width = 0, height = 10 } },
  ["a negative height"] = { "height", { width = 10, height = -1 } },
  ["a radius of 0"] = { "radius", { radius = 0 } },
  ["an infinite radius"] = { "radius", { radius = math.huge } },
  ["an offset that is NaN"] = { "x", { radius = 5, x = 0 / 0 } },
  ["a polygon that crosses itself"] = { "crosses itself", { points = BOW_TIE } },
  ["a polygon that crosses itself at a corner"] = {
    "crosses itself",
    { points = { { 0, 0 }, { 20, 20 }, { 60, 60 }, { 60, -20 }, { 0, 40 } } },
  },
  ["a polygon on one line"] = { "no area", { points = { { 0, 0 }, { 5, 5 }, { 9, 9 } } } },
  ["a polygon of two points"] = { "points", { points = { { 0, 0 }, { 5, 5 } } } },
  ["a corner at infinity"] = { "points", { points = { { 0, 0 }, { 5, 0 }, { 0, math.huge } } } },
  ["a chain of no length"] = { "length", { shape = "chain", points = { { 5, 5 }, { 5, 5 } } } },
  ["a misspelt shape"] = { "circle", { shape = "cirlce", radius = 4 } },
  ["a misspelt key"] = { "radius", { raduis = 4 } },
} do
  it("refuses " .. name .. " wherever a shape goes, and keeps the old one", function(t)
    local text, shape = case[1], case[2]
    local crate = physics.crate(t, 0, 0, "fixed", { hit_box = { radius = 3 } })
    physics.refuses(text, function()
      crate.body = shape
    end)
    physics.refuses(text, function()
      crate.body = { shapes = { { radius = 5 }, shape } }
    end)
    physics.refuses(text, function()
      crate.hit_box = shape
    end)
    physics.refuses(text, function()
      t.scene:cast_shape(shape, 0, 0, 10, 10)
    end)
    t:step()
    expect({ #t.scene:bodies_at(15, 15), crate:contains(2, 0), crate:contains(4, 0) }).to_equal {
      1,
      true,
      false,
    }
  end)
end

it("names the very line of a shape with no size, and leaves no entity behind", function(t)
  t:edit("scripts/maker.lua", 'local ms = require "moonstage"\n\nlocal _ = ms.entity { body = "dynamic" }')
  local before = t:stats().entities
  expect(function()
    require("maker")
  end).to_fail("scripts/maker.lua:3: the body has a width of 0")
  t:step()
  expect(t:stats().entities).to_be(before)
end)

it("refuses a body for a polygon entity that crosses itself", function()
  physics.refuses("crosses itself", function()
    ms.polygon { points = BOW_TIE, body = "dynamic" }
  end)
end)

for key, value in pairs {
  type = "static",
  density = 0,
  mass = -1,
  friction = -0.1,
  bounce = 2,
  sensor = "yes",
  layer = "",
  mask = 3,
  gravity_scale = math.huge,
  damping = 0 / 0,
  max_slope = 90,
} do
  it("refuses a " .. key .. " of " .. tostring(value), function(t)
    local crate = physics.crate(t, 0, 0)
    physics.refuses(key, function()
      crate.body = { [key] = value }
    end)
    physics.refuses(key, function()
      crate.body[key] = value
    end)
  end)
end

it("refuses a 33rd layer", function(t)
  local body = physics.crate(t, 0, 0).body
  physics.refuses("32 layers", function()
    for index = 1, 33 do
      body.layer = "layer" .. index
    end
  end)
end)

for _, bad in ipairs { math.huge, -math.huge, 0 / 0, "hard" } do
  it("refuses a force, gravity or cast of " .. tostring(bad), function(t)
    local crate = physics.crate(t, 0, 0)
    for _, call in ipairs {
      { "force", crate.body, "apply_force", bad, 0 },
      { "impulse", crate.body, "apply_impulse", 0, bad },
      { "point", crate.body, "apply_impulse", 1, 1, bad, 0 },
      { "torque", crate.body, "apply_torque", bad },
      { "end's x", t.scene, "cast_ray", 0, 0, bad, 0 },
      { "y", t.scene, "bodies_at", 0, bad },
      { "width", t.scene, "find_in", 0, 0, bad, 1 },
    } do
      physics.refuses(call[1], function()
        call[2][call[3]](call[2], unpack(call, 4))
      end)
    end
    physics.refuses("gravity_y", function()
      t.scene.gravity_y = bad
    end)
    t:step(60)
    physics.near(crate, { velocity_x = 0, velocity_y = physics.G, rotation = 0 }, 0.05)
  end)
end

describe("a joint", function()
  it("is refused for a destroyed body at either end", function(t)
    local gone, crate = physics.crate(t, 0, 0), physics.crate(t, 50, 0)
    local joint = t.scene:add(ms.joint { a = crate })
    gone:destroy()
    for _ = 1, 2 do
      physics.refuses("destroyed", function()
        ms.joint { a = gone, b = crate }
      end)
      physics.refuses("destroyed", function()
        joint.b = gone
      end)
      t:step()
    end
  end)

  it("is refused without a body, for one body twice, and for a wrong type", function(t)
    local crate = physics.crate(t, 0, 0)
    for text, properties in pairs {
      ["needs a body"] = { b = crate },
      ["has none"] = { a = ms.rect {} },
      itself = { a = crate, b = crate },
      revolute = { a = crate, type = "revolut" },
      motor_force = { a = crate, motor_force = math.huge },
    } do
      physics.refuses(text, function()
        ms.joint(properties)
      end)
    end
  end)
end)

it("refuses a kept body after its entity has lost it or is destroyed", function(t)
  local crate = physics.crate(t, 0, 0)
  local body = crate.body
  crate.body = nil
  physics.refuses("no longer has a body", function()
    body:apply_impulse(1, 1)
  end)
  crate:destroy()
  physics.refuses("destroyed", function()
    body:apply_impulse(1, 1)
  end)
end)

describe("what is extreme but allowed leaves the other bodies alone:", function()
  local function harmless(name, abuse)
    it(name, function(t)
      physics.floor(t)
      local witness = physics.crate(t, -3000, 400)
      for _, kind in ipairs { "dynamic", "kinematic", "character", "fixed" } do
        local crate, other = physics.crate(t, 0, 484, kind), physics.ball(t, 0, 458)
        t:step(2)
        abuse(crate, other, t)
        t:step(20)
        expect(math.abs(crate.x + crate.y + other.x + other.y)).to_be_less_than(1e300)
        crate:destroy()
        other:destroy()
      end
      physics.near(witness, { x = -3000, y = 484 }, 0.3)
    end)
  end
  harmless("the greatest impulse on the least mass", function(crate)
    crate.body.mass = 0.001
    crate.body:apply_impulse(1e15, -1e15, 1e6, 1e6)
  end)
  harmless("a place far away", function(crate)
    crate.x, crate.y = 1e12, -1e12
  end)
  harmless("a scale of 0", function(crate)
    crate.scale_x = 0
  end)
  harmless("a width that shrinks to 0", function(crate)
    crate:run(ms.to { width = 0, duration = 0.1 })
  end)
  harmless("a parent with a scale of 0", function(crate, _, t)
    t.scene:add(ms.entity { scale_x = 0, scale_y = 0 }):add(crate)
  end)
  harmless("two bodies in one place", function(crate, other)
    other.x, other.y = crate.x, crate.y
  end)
  harmless("a chain with no mass", function(crate)
    crate.body = { type = crate.body.type, shape = "chain", points = { { -20, 0 }, { 20, 0 } } }
  end)
  harmless("joints that cannot all hold", function(crate, other, t)
    t.scene:add(ms.joint { type = "weld", a = crate, b = other })
    t.scene:add(ms.joint { type = "distance", a = crate, b = other, length = 500 })
    t.scene:add(ms.joint { type = "spring", a = other, b = crate, length = 0, frequency = 1000 })
    t.scene:add(ms.joint { a = other, b = crate, motor_speed = 1e6, lower = 10, upper = -10 })
  end)
end)
