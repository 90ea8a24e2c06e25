local ms = require("moonstage")
local physics = require("physics")

local wall, ball

before_each(function(t)
  wall = physics.block(t, 300, -100, 50, 200, { layer = "wall" }, { name = "wall" })
  ball = physics.ball(t, 100, 6, { layer = "ball", gravity_scale = 0 }, { name = "ball" })
  physics.block(t, 40, -20, 10, 40, { sensor = true }, { name = "gate" })
end)

local function met(t, options)
  local hit = t.scene:cast_ray(0, 0, 1000, 0, options)
  return hit and hit.entity.name
end

for _, ticks in ipairs { 0, 5 } do
  describe("after " .. ticks .. " ticks", function()
    before_each(function(t)
      for _ = 1, ticks do
        t:step()
      end
    end)

    it("a ray gives the nearest body's point and normal", function(t)
      local hit = t.scene:cast_ray(0, 0, 1000, 0)
      expect(hit.entity).to_be(ball)
      physics.near(hit, { x = 92, y = 0, distance = 92, normal_x = -0.8, normal_y = -0.6 })
      hit = t.scene:cast_ray(380, -140, 320, -60)
      physics.near(hit, { x = 350, y = -100, distance = 50 })
    end)

    it("a ray sees what has moved, come and gone since", function(t)
      ball.y = 500
      expect(met(t)).to_be("wall")
      expect(t.scene:cast_ray(0, 500, 1000, 500).entity).to_be(ball)
      local crate = physics.crate(t, 200, 0, {}, { name = "crate" })
      expect(met(t)).to_be("crate")
      crate:destroy()
      wall.width = 100
      expect(t.scene:cast_ray(0, 0, 1000, 0).x).to_be_near(275, 1e-3)
    end)
  end)
end

it("ends a ray at its end", function(t)
  expect(t.scene:cast_ray(0, 0, 91, 0)).to_be_nil()
  expect(t.scene:cast_ray(0, 0, 0, 0)).to_be_nil()
end)

it("meets what a ray starts in at once", function(t)
  physics.near(t.scene:cast_ray(310, 5, 1000, 5), { x = 310, y = 5, distance = 0 })
end)

it("keeps to the mask, the ignored body and the choice of sensors", function(t)
  expect(met(t, { mask = "wall" })).to_be("wall")
  expect(met(t, { mask = { "wall", "ball" } })).to_be("ball")
  expect(met(t, { mask = "unused" })).to_be_nil()
  expect(met(t, { ignore = ball })).to_be("wall")
  expect(met(t, { sensors = true })).to_be("gate")
end)

it("finds a fast body where the last tick left it", function(t)
  ball.velocity_y = 3000
  t:step(10)
  expect(physics.names(t.scene:bodies_at(100, 506))).to_be("ball")
  expect(t.scene:cast_ray(0, 506, 200, 506).x).to_be_near(90, 0.1)
end)

it("finds a kinematic body that a script has just moved", function(t)
  wall.body.type = "kinematic"
  t:step(2)
  wall.x = wall.x - 60
  expect(t.scene:cast_ray(0, 50, 1000, 50).x).to_be_near(240, 1e-3)
end)

for name, case in pairs {
  circle = { { radius = 20 }, 20 },
  box = { { width = 30, height = 10 }, 15 },
  capsule = { { shape = "capsule", width = 50, height = 10 }, 25 },
  polygon = { { points = { { 0, -10 }, { 35, 0 }, { 0, 10 } } }, 35 },
  ["circle with an offset"] = { { radius = 5, x = 7 }, 12 },
} do
  it("stops a cast " .. name .. " where its front touches", function(t)
    local hit = t.scene:cast_shape(case[1], 0, -60, 1000, -60)
    expect(hit.entity).to_be(wall)
    physics.near(hit, { x = 300, distance = 300 - case[2], normal_x = -1, normal_y = 0 }, 0.05)
    expect(t.scene:cast_shape(case[1], 0, -60, 299 - case[2], -60)).to_be_nil()
  end)
end

it("meets with a shape what a ray passes", function(t)
  local hit = t.scene:cast_shape({ radius = 10 }, 0, -6, 1000, -6)
  physics.near(hit, { distance = 84, x = 92, y = 0, normal_x = -0.8, normal_y = -0.6 }, 0.05)
end)

it("lists the bodies at a point once each, the oldest first", function(t)
  local pair = { type = "fixed", shapes = { { radius = 9 }, { radius = 12 } } }
  physics.crate(t, 310, 0, pair, { name = "pair", z = -1 })
  t.scene:add(ms.rect { name = "picture", x = 310, width = 50, height = 50 })
  expect(physics.names(t.scene:bodies_at(310, 0))).to_be("wall pair")
  expect(physics.names(t.scene:bodies_at(310, 0, { ignore = wall }))).to_be("pair")
  expect({ #t.scene:bodies_at(45, 0), #t.scene:bodies_at(45, 0, { sensors = true }) }).to_equal { 0, 1 }
  expect(t.scene:bodies_at(108, 14)).to_equal {}
end)
