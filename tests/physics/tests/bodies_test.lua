local ms = require("moonstage")
local physics = require("physics")

local G, FLOOR = physics.G, physics.FLOOR

describe("a dynamic body", function()
  for _, rate in ipairs { 30, 60, 144 } do
    it("flies a parabola at " .. rate .. " ticks a second", function(t)
      local ball = physics.ball(t, 0, 0, "dynamic", { velocity_x = 100, velocity_y = -200 })
      t:step(rate, 1 / rate)
      physics.near(ball, { x = 100, velocity_x = 100, velocity_y = G - 200 }, 0.05)
      -- Euler's method is out by half a tick's worth of the speed gained.
      expect(ball.y).to_be_near(G / 2 - 200, G / rate / 2)
    end)
  end

  it("follows the scene's gravity, times its own share", function(t)
    t.scene.gravity_x, t.scene.gravity_y = 100, -50
    local balloon, still =
      physics.ball(t, 0, 0, { gravity_scale = -2 }), physics.ball(t, 0, 900, { gravity_scale = 0 })
    t:step(60)
    physics.near(balloon, { velocity_x = -200, velocity_y = 100 }, 0.05)
    physics.near(still, { x = 0, y = 900 })
  end)

  it("takes the entity's acceleration", function(t)
    physics.weightless(t)
    local ball = physics.ball(t, 0, 0, {}, { acceleration_x = 120 })
    t:step(60)
    physics.near(ball, { velocity_x = 120, x = 60 }, 1.1)
  end)

  it("counts its rotation on past a whole turn", function(t)
    physics.weightless(t)
    local crate = physics.crate(t, 0, 0, {}, { angular_velocity = 400, rotation = 720 })
    t:step(120)
    expect(crate.rotation).to_be_near(1520, 0.5)
  end)

  it("spins as fast as a car's wheel", function(t)
    physics.weightless(t)
    local wheel = physics.ball(t, 0, 0, {}, { angular_velocity = 2400 })
    t:step(60)
    expect(wheel.angular_velocity).to_be_near(2400, 0.1)
    expect(wheel.rotation / 2400).to_be_near(1, 0.015)
  end)

  it("drifts and turns on, however slowly", function(t)
    physics.weightless(t)
    local rock = physics.ball(t, 0, 0, {}, { velocity_x = 2, angular_velocity = 5 })
    t:step(300)
    physics.near(rock, { x = 10, rotation = 25 }, 0.05)
  end)

  it("slows by its damping", function(t)
    physics.weightless(t)
    local crate = physics.crate(t, 0, 0, { damping = 1, angular_damping = 2 })
    crate.velocity_x, crate.angular_velocity = 100, 100
    t:step(60)
    physics.near(crate, { velocity_x = 100 / math.exp(1), angular_velocity = 100 / math.exp(2) }, 0.6)
  end)

  it("stands in a stack of ten", function(t)
    physics.floor(t)
    local top
    for level = 1, 10 do
      top = physics.crate(t, 100, FLOOR + 16 - 32 * level)
    end
    t:step(300)
    physics.near(top, { x = 100, rotation = 0, velocity_y = 0 }, 0.5)
    -- Each contact gives a little under its load.
    expect(top.y).to_be_near(FLOOR + 16 - 320, 10 * 0.4)
  end)

  it("falls at half the pace in slow motion, and not at all at a scale of 0", function(t)
    local ball = physics.ball(t, 0, 0)
    ms.time.scale = 0.5
    t:step(60)
    expect(ball.velocity_y).to_be_near(G / 2, 0.05)
    ms.time.scale = 0
    local y = ball.y
    t:step(10)
    physics.near(ball, { y = y, velocity_y = G / 2 }, 0.05)
  end)

  for _, way in ipairs { "it is paused", "its scene is paused", "it is detached", "its scene is covered" } do
    it("keeps its place and speed while " .. way, function(t)
      local scene, ball = t.scene, physics.ball(t, 0, 0)
      t:step(29)
      if way == "its scene is covered" then
        ms.director.push("other")
      end
      t:step()
      ball.paused, scene.paused = way == "it is paused", way == "its scene is paused"
      if way == "it is detached" then
        ball:detach()
      end
      local y = ball.y
      t:step(30)
      if way == "its scene is covered" then
        ms.director.pop()
        t:step()
      end
      physics.near(ball, { y = y, velocity_y = G / 2 }, 0.05)
      ball.paused, scene.paused = false, false
      scene:add(ball)
      t:step(30)
      expect(ball.velocity_y).to_be_near(G, 0.05)
    end)
  end

  it("does not meet the bodies of another scene", function(t)
    local ball = physics.ball(t, 0, 400)
    ms.director.push("other", nil, { update_below = true })
    t:step()
    physics.floor(t)
    t:step(60)
    expect(ball.y).to_be_greater_than(800)
  end)

  it("lands in the scene's space from inside a turned and scaled group", function(t)
    physics.floor(t)
    local group = t.scene:add(ms.entity { x = 100, y = 100, rotation = 90, scale_x = 2, scale_y = 2 })
    local ball = group:add(ms.circle { radius = 10, body = "dynamic" })
    t:step(150)
    physics.near(ball, { x = (FLOOR - 20 - 100) / 2, y = 0 }, 0.3)
  end)
end)

describe("a body that has come to rest", function()
  local floor, crate
  before_each(function(t)
    floor, crate = physics.floor(t), physics.crate(t, 100, FLOOR - 16)
    t:step(300)
  end)

  local function falls(name, change)
    it("falls when " .. name, function(t)
      change()
      t:step(30)
      expect(crate.velocity_y).to_be_near(G / 2, G / 60 + 0.1)
    end)
  end
  falls("the floor is destroyed", function()
    floor:destroy()
  end)
  falls("the floor is detached", function()
    floor:detach()
  end)
  falls("the floor loses its body", function()
    floor.body = nil
  end)
  falls("the floor is moved away", function()
    floor.y = 5000
  end)
  falls("the floor shrinks", function()
    floor.width = 10
  end)
  falls("the floor becomes a sensor", function()
    floor.body.sensor = true
  end)
  falls("its mask drops the floor", function()
    crate.body.mask = "nothing"
  end)
  falls("it is lifted", function()
    crate.y = 0
  end)

  it("rises when gravity turns over", function(t)
    t.scene.gravity_y = -G
    t:step(30)
    expect(crate.velocity_y).to_be_near(-G / 2, G / 60 + 0.1)
  end)

  it("jumps by a velocity", function(t)
    crate.velocity_y = -490
    expect((physics.range_of(t, 60, crate, "y"))).to_be_near(FLOOR - 16 - 490 ^ 2 / 2 / G, 4.5)
  end)

  it("stands higher when it grows", function(t)
    crate.scale_x, crate.scale_y = 2, 2
    t:step(120)
    physics.near(crate, { x = 100, y = FLOOR - 32 }, 0.5)
    expect(crate.body.mass).to_be_near(4, 1e-3)
  end)
end)

describe("the other types", function()
  it("leave a fixed body where it is under a blow", function(t)
    local post = physics.crate(t, 0, 100, "fixed")
    local crate = physics.crate(t, 0, 0, { mass = 1000 })
    post.body:apply_impulse(1000, 0)
    t:step(90)
    physics.near(post, { x = 0, y = 100, rotation = 0, velocity_x = 0 })
    expect(crate.y).to_be_near(68, 0.5)
  end)

  it("move a kinematic body by its velocity alone, through walls", function(t)
    physics.block(t, 50, -100, 10, 200)
    local lift = physics.crate(t, 0, 0, "kinematic", { velocity_x = 120, angular_velocity = 90 })
    t:step(60)
    physics.near(lift, { x = 120, y = 0, rotation = 90 })
  end)

  it("lift a crate on a kinematic body that a modifier moves", function(t)
    local lift, crate = physics.block(t, 0, 400, 200, 20, { type = "kinematic" }), physics.crate(t, 100, 384)
    lift:run(ms.by { y = -100, duration = 2 })
    t:step(60)
    physics.near(crate, { x = 100, y = 334, velocity_y = -50 }, 1)
  end)

  it("bat a ball away at twice a kinematic body's speed", function(t)
    physics.weightless(t)
    physics.crate(t, 0, 0, "kinematic", { velocity_x = 200 })
    local ball = physics.ball(t, 100, 0, { bounce = 1 })
    t:step(60)
    expect(ball.velocity_x).to_be_near(400, 4)
  end)

  it("carry a child's fixed body along with its parent", function(t)
    local group = t.scene:add(ms.entity {})
    group:add(physics.block(t, 0, 100, 50, 10))
    t:step()
    group.x = 300
    local ball = physics.ball(t, 325, 0)
    t:step(90)
    expect(ball.y).to_be_near(90, 0.3)
  end)

  for _, type in ipairs { "dynamic", "character" } do
    it("leave a resting " .. type .. " where it is when its parent moves or changes", function(t)
      physics.block(t, 0, 110, 800, 20)
      local group = t.scene:add(ms.entity {})
      local crate = group:add(ms.rect { x = 100, y = 100, width = 20, height = 20, body = type })
      t:step(120)
      group.x = 200
      t:step()
      expect(crate.x).to_be_near(-100, 0.01)
      t.scene:add(ms.entity { x = 50 }):add(crate)
      t:step()
      expect(crate.x).to_be_near(50, 0.01)
    end)
  end

  it("change in play, and end with nil", function(t)
    local crate = physics.crate(t, 0, 0, "fixed")
    t:step(10)
    crate.body.type = "dynamic"
    t:step(30)
    expect(crate.velocity_y).to_be_near(G / 2, 0.05)
    local y = crate.y
    crate.body = nil
    t:step(60)
    physics.near(crate, { y = y + G / 2, velocity_y = G / 2 }, 0.1)
    expect(crate.body).to_be_nil()
  end)
end)

describe("a shape", function()
  local WEDGE = { { -30, 10 }, { 30, 10 }, { 0, -20 } }
  local CUP =
    { { -40, -30 }, { -30, -30 }, { -30, 20 }, { 30, 20 }, { 30, -30 }, { 40, -30 }, { 40, 30 }, { -40, 30 } }
  local DUMBBELL = { { radius = 12, x = -30 }, { radius = 12, x = 30 } }

  -- Each with how far it reaches below the entity's place, and its area.
  for _, case in ipairs {
    { "the entity's box", {}, 16, 1024 },
    { "a box with an offset", { width = 60, height = 10, y = 20 }, 25, 600 },
    { "a circle in the entity's box", { shape = "circle" }, 16, math.pi * 256 },
    { "a circle", { radius = 25 }, 25, math.pi * 625 },
    { "a capsule", { shape = "capsule", width = 60, height = 20 }, 10, 800 + math.pi * 100 },
    { "a triangle", { points = WEDGE }, 10, 900 },
    { "a triangle the other way round", { points = { WEDGE[3], WEDGE[2], WEDGE[1] } }, 10, 900 },
    { "a triangle that repeats a corner", { points = { WEDGE[1], WEDGE[2], WEDGE[3], WEDGE[1] } }, 10, 900 },
    { "a concave polygon", { points = CUP }, 30, 1800 },
    { "several", { shapes = DUMBBELL }, 12, math.pi * 288 },
  } do
    it("rests and weighs as " .. case[1], function(t)
      physics.floor(t)
      local body = physics.crate(t, 100, 440, case[2])
      expect(body.body.mass).to_be_near(case[4] / 1024, 1e-3)
      t:step(120)
      physics.near(body, { x = 100, y = FLOOR - case[3], rotation = 0 }, 0.4)
    end)
  end

  it("follows the anchor", function(t)
    physics.floor(t)
    local crate = physics.crate(t, 100, 400, {}, { anchor_x = 0, anchor_y = 0 })
    t:step(120)
    physics.near(crate, { x = 100, y = FLOOR - 32, rotation = 0 }, 0.3)
  end)

  it("is a polygon entity's own, and holds a ball in its hollow", function(t)
    t.scene:add(ms.polygon { x = 100, y = 300, points = CUP, body = "fixed" })
    local ball = physics.ball(t, 100, 200)
    t:step(120)
    expect(ball.y).to_be_near(310, 0.3)
  end)

  it("is a line entity's own, as a chain that a ball settles in", function(t)
    t.scene:add(ms.line { points = { { 0, 200 }, { 100, 300 }, { 200, 200 } }, body = "fixed" })
    local ball = physics.ball(t, 80, 200, { damping = 2 })
    t:step(300)
    physics.near(ball, { x = 100, y = 300 - 10 * 2 ^ 0.5 }, 0.4)
  end)

  it("is mirrored with its entity", function(t)
    t.scene:add(
      ms.polygon { x = 100, points = { { 0, 0 }, { 50, 0 }, { 50, 50 } }, scale_x = -1, body = "fixed" }
    )
    expect({ #t.scene:bodies_at(60, 10), #t.scene:bodies_at(140, 10) }).to_equal { 1, 0 }
  end)

  it("is not the hit box", function(t)
    physics.floor(t)
    local crate = physics.crate(t, 0, 400, {}, { hit_box = { radius = 2 } })
    t:step(90)
    expect(crate.y).to_be_near(FLOOR - 16, 0.3)
  end)

  it("stops a bullet that would cross it within a tick", function(t)
    physics.weightless(t)
    physics.block(t, 500, -100, 2, 200)
    local bullet = physics.ball(t, 0, 0, { bullet = true }, { radius = 2, velocity_x = 9000 })
    expect(select(2, physics.range_of(t, 20, bullet, "x"))).to_be_near(498, 1.5)
  end)
end)

describe("a material", function()
  it("weighs by density, unless it has a mass", function(t)
    local crate = physics.crate(t, 0, 0, { density = 3 })
    expect(crate.body.mass).to_be_near(3, 1e-4)
    crate.body.mass = 7
    expect(crate.body.mass).to_be_near(7, 1e-4)
    crate.body.mass = nil
    expect(crate.body.mass).to_be_near(3, 1e-4)
  end)

  for _, case in ipairs { { 0, 0 }, { 0.5, 0 }, { 0, 0.8 }, { 1, 0 } } do
    local bounce = math.max(case[1], case[2])
    it("rebounds with a bounce of " .. table.concat(case, " on "), function(t)
      physics.floor(t, { bounce = case[2] })
      local ball = physics.ball(t, 0, FLOOR - 210, { bounce = case[1] })
      t:step(40)
      local highest = physics.range_of(t, 45, ball, "y")
      expect(FLOOR - 10 - highest).to_be_near(200 * bounce ^ 2, 1 + 8 * bounce)
    end)
  end

  it("keeps a ball's speed and angle over many rebounds", function(t)
    physics.weightless(t)
    for _, wall in ipairs {
      { -50, -50, 300, 50 },
      { -50, 200, 300, 50 },
      { -50, 0, 50, 200 },
      { 200, 0, 50, 200 },
    } do
      physics.block(t, unpack(wall))
    end
    local ball = physics.ball(t, 100, 70, { bounce = 1, friction = 0 }, { velocity_x = 400, velocity_y = 30 })
    t:step(1200)
    physics.near({ math.abs(ball.velocity_x), math.abs(ball.velocity_y) }, { 400, 30 }, 2)
    physics.near(ball, { x = 100, y = 100 }, 97)
  end)

  it("shares momentum in a collision", function(t)
    physics.weightless(t)
    for row, bounce in ipairs { 0, 1 } do
      local heavy = physics.ball(t, 0, row * 100, { mass = 3, bounce = bounce }, { velocity_x = 200 })
      local light = physics.ball(t, 100, row * 100, { mass = 1 })
      t:step(60)
      physics.near({ heavy.velocity_x, light.velocity_x }, { 150 - 50 * bounce, 150 + 150 * bounce }, 3)
    end
  end)

  for _, case in ipairs { { 0.5, 0.5 }, { 0.1, 0.4 }, { 1, 0.04 } } do
    it("slides to a stop with a friction of " .. table.concat(case, " on "), function(t)
      physics.floor(t, { friction = case[2] })
      local crate = physics.crate(t, 0, FLOOR - 16, { friction = case[1] }, { velocity_x = 300 })
      t:step(180)
      physics.near(crate, { x = 300 ^ 2 / (2 * G * (case[1] * case[2]) ^ 0.5), velocity_x = 0 }, 4)
    end)
  end

  it("slides for ever on ice", function(t)
    physics.floor(t, { friction = 0 })
    local crate = physics.crate(t, 0, FLOOR - 16, { friction = 1 }, { velocity_x = 300 })
    t:step(120)
    physics.near(crate, { x = 600, velocity_x = 300 }, 0.5)
  end)

  it("turns a sliding disc's speed into rolling at two thirds of it", function(t)
    physics.floor(t)
    local ball = physics.ball(t, 0, FLOOR - 10, {}, { velocity_x = 300 })
    t:step(60)
    physics.near({ ball.velocity_x, math.rad(ball.angular_velocity) * 10 }, { 200, 200 }, 3)
  end)
end)

describe("layers", function()
  -- The ball's settings, the floor's, and whether they meet.
  for name, case in pairs {
    ["meet by default"] = { { layer = "a" }, { layer = "b" }, true },
    ["meet when each mask has the other"] = {
      { layer = "a", mask = { "c", "b" } },
      { layer = "b", mask = "a" },
      true,
    },
    ["pass when the mover's mask lacks the other"] = { { mask = "c" }, { layer = "b" }, false },
    ["pass when the other's mask lacks the mover"] = { { layer = "a" }, { mask = "default" }, false },
    ["pass with an empty mask"] = { { mask = {} }, {}, false },
  } do
    it(name, function(t)
      physics.floor(t, case[2])
      local ball = physics.ball(t, 0, 450, case[1])
      local log = physics.log(ball, "contact")
      t:step(60)
      expect({ ball.y < FLOOR, #log }).to_equal { case[3], case[3] and 1 or 0 }
    end)
  end

  it("read back, a mask as a new list", function(t)
    local body = physics.ball(t, 0, 0, { layer = "a", mask = "b" }).body
    table.insert(body.mask, "c")
    expect({ body.layer, body.mask }).to_equal { "a", { "b" } }
    body.layer, body.mask = nil, nil
    expect({ body.layer, body.mask }).to_equal { "default" }
  end)
end)

for order, name in ipairs { "before", "after" } do
  it("lets a ball up through a one-way ledge made " .. name .. " it, and holds it there", function(t)
    local ball = order == 2 and physics.ball(t, 50, 400)
    physics.block(t, 0, 300, 100, 10, { one_way = true })
    ball = ball or physics.ball(t, 50, 400)
    ball.velocity_y = -600
    t:step(150)
    expect(ball.y).to_be_near(290, 0.3)
  end)
end

describe("forces", function()
  -- A square's moment of inertia is its mass times a sixth of its side squared.
  local INERTIA = 2 * 32 ^ 2 / 6
  local crate
  before_each(function(t)
    physics.weightless(t)
    crate = physics.crate(t, 100, 100, { mass = 2 })
  end)

  it("add an impulse to the velocity at once", function(t)
    crate.velocity_x = 10
    crate.body:apply_impulse(100, -40)
    physics.near(crate, { velocity_x = 60, velocity_y = -20, angular_velocity = 0 })
    t:step(60)
    physics.near(crate, { x = 160, y = 80 }, 0.01)
  end)

  it("turn it clockwise by a push to the right at its top", function()
    crate.body:apply_impulse(100, 0, 100, 84)
    physics.near(crate, { velocity_x = 50, angular_velocity = math.deg(1600 / INERTIA) }, 0.01)
  end)

  it("measure the lever from the centre of mass, and not from the anchor", function()
    crate.anchor_y = 0
    crate.body:apply_impulse(100, 0, 100, 116)
    physics.near(crate, { velocity_x = 50, angular_velocity = 0 }, 0.01)
  end)

  it("last one tick each", function(t)
    local pushing = crate:on("update", function(self)
      self.body:apply_force(100, 0)
      self.body:apply_torque(INERTIA)
    end)
    t:step(60)
    pushing:cancel()
    t:step(60)
    physics.near(crate, { velocity_x = 50, angular_velocity = math.deg(1) }, 0.01)
  end)

  it("hold a body up against gravity", function(t)
    t.scene.gravity_y = G
    crate:on("update", function(self)
      self.body:apply_force(0, -G * self.body.mass)
    end)
    t:step(300)
    physics.near(crate, { y = 100, velocity_y = 0 }, 1)
  end)

  it("do not turn a body with fixed_rotation", function(t)
    crate.body.fixed_rotation = true
    crate.body:apply_impulse(200, 0, 100, 84)
    crate.body:apply_torque(1e6)
    physics.block(t, 150, 110, 50, 50)
    t:step(60)
    physics.near(crate, { x = 134, rotation = 0 }, 0.5)
  end)
end)

describe("a small ball", function()
  for _, radius in ipairs { 1, 3, 6 } do
    it("with a radius of " .. radius .. " rolls on at speed", function(t)
      physics.floor(t)
      local spin = math.deg(-2000 / radius)
      local ball = physics.ball(
        t,
        0,
        FLOOR - radius,
        {},
        { radius = radius, velocity_x = -2000, angular_velocity = spin }
      )
      t:step(60)
      expect(ball.velocity_x).to_be_near(-2000, 200)
    end)
  end

  it("keeps a spin of fifty turns a second in the air", function(t)
    local ball = physics.ball(t, 0, 0, {}, { radius = 3, angular_velocity = 18000 })
    t:step(60)
    physics.near(ball, { angular_velocity = 18000, rotation = 18000 }, 180)
  end)
end)

for _, far in ipairs { -3e5, 9e6 } do
  describe(("%d pixels from the origin"):format(far), function()
    it("a slow body keeps its pace, while another is at the origin", function(t)
      physics.weightless(t)
      local speeds = { velocity_x = 3, velocity_y = -1 }
      local here, there = physics.ball(t, 0, 0, {}, speeds), physics.ball(t, far, far, {}, speeds)
      t:step(60)
      physics.near(here, { x = 3, y = -1 }, 0.01)
      physics.near(there, { x = far + 3, y = far - 1 }, 0.01)
    end)

    it("a character creeps along its floor", function(t)
      physics.block(t, far - 100, far, 200, 20)
      local hero = physics.hero(t, far, far)
      hero.data.speed = 4
      t:step(60)
      physics.near(hero, { x = far + 4, y = far }, 0.05)
      expect(hero.body.on_floor).to_be(true)
    end)

    it("a pendulum swings as it does at the origin", function(t)
      local here, there = physics.ball(t, 100, 0), physics.ball(t, far + 100, far)
      t.scene:add(ms.joint { type = "distance", a = here })
      t.scene:add(ms.joint { type = "distance", a = there, x = far, y = far })
      t:step(120)
      physics.near(there, { x = far + here.x, y = far + here.y }, 0.05)
    end)
  end)
end

it("a small ball that rolls fast stays on top of its floor, with its rim at the ground's pace", function(t)
  physics.floor(t)
  local ball = physics.ball(
    t,
    -3900,
    496,
    {},
    { radius = 4, velocity_x = 900, angular_velocity = math.deg(900 / 4) }
  )
  t:step(240)
  physics.near({ ball.velocity_x, math.rad(ball.angular_velocity) * 4 }, { 900, 900 }, 30)
  expect(ball.y).to_be_near(496, 0.5)
end)
