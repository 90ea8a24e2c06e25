local ms = require("moonstage")
local physics = require("physics")

local G, ORIGIN = physics.G, { x = 0, y = 0 }

local function join(t, properties)
  return t.scene:add(ms.joint(properties))
end

local function distances(t, ticks, a, b)
  return physics.range(t, ticks, function()
    return physics.distance(a, b)
  end)
end

---The seconds that a whole swing takes, from the times that `key` rises through `middle`.
local function period(t, entity, key, middle)
  local times = {}
  for tick = 1, 400 do
    local before = entity[key] - middle
    t:step()
    local after = entity[key] - middle
    times[#times + 1] = before < 0 and after >= 0 and tick - after / (after - before) or nil
  end
  return (times[2] - times[1]) / 60
end

describe("a revolute joint", function()
  it("swings a pendulum at its period, and keeps its length", function(t)
    local bob = physics.ball(t, 200 * math.sin(0.1), 200 * math.cos(0.1))
    join(t, { a = bob })
    expect(period(t, bob, "x", 0)).to_be_near(2 * math.pi * (200 / G) ^ 0.5, 0.02)
    physics.near({ distances(t, 200, bob, ORIGIN) }, { 200, 200 }, 0.2)
  end)

  it("turns at its motor's speed, which may change or end", function(t)
    local wheel = physics.ball(t, 50, 50)
    local joint = join(t, { a = wheel, x = 50, y = 50, motor_speed = 90 })
    t:step(60)
    physics.near(wheel, { x = 50, y = 50, rotation = 90, angular_velocity = 90 }, 1)
    joint.motor_speed = -180
    t:step(60)
    physics.near(wheel, { rotation = -90, angular_velocity = -180 }, 1.5)
    joint.motor_speed, wheel.angular_velocity = nil, 30
    t:step(60)
    expect(wheel.angular_velocity).to_be_near(30, 0.1)
  end)

  it("speeds up no faster than its motor's torque allows", function(t)
    local wheel = physics.ball(t, 0, 0, { mass = 2 })
    -- A disc's moment of inertia is half its mass times its radius squared, so 100.
    join(t, { a = wheel, motor_speed = 1000, motor_force = 100 })
    t:step(60)
    expect(wheel.angular_velocity).to_be_near(math.deg(1), 1)
  end)

  it("holds an arm level with a motor at rest", function(t)
    local arm = physics.crate(t, 50, 0, {}, { width = 100, height = 10 })
    join(t, { a = arm, motor_speed = 0 })
    t:step(120)
    expect(arm.rotation).to_be_near(0, 1)
  end)

  it("stops at each limit, counted from how it was made", function(t)
    local arm = physics.crate(t, 0, 0, {}, { rotation = 100 })
    local joint = join(t, { a = arm, lower = -20, upper = 45, motor_speed = 90, motor_force = 1e4 })
    t:step(90)
    expect(arm.rotation).to_be_near(145, 1)
    joint.motor_speed = -90
    t:step(90)
    expect(arm.rotation).to_be_near(80, 1)
  end)

  it("stops at a limit with a motor of no stated force", function(t)
    local arm = physics.crate(t, 50, 0, {}, { width = 100, height = 10 })
    join(t, { a = arm, lower = -30, upper = 30, motor_speed = -600 })
    t:step(60)
    physics.near(arm, { rotation = -30, x = 50 * 0.75 ^ 0.5, y = -25, angular_velocity = 0 }, 1)
  end)

  it("drives a car at the speed of its wheels' rims", function(t)
    physics.floor(t, { friction = 1 })
    local car = physics.crate(t, 0, 480, {}, { width = 80, height = 10 })
    for _, x in ipairs { -30, 30 } do
      join(t, { a = physics.ball(t, x, 490, { friction = 1 }), b = car, x = x, y = 490, motor_speed = 720 })
    end
    t:step(120)
    physics.near(car, { velocity_x = 4 * math.pi * 10, y = 480, rotation = 0 }, 2)
  end)

  it("holds a bridge of twelve planks together under a load", function(t)
    local planks = {}
    for index = 1, 12 do
      planks[index] = physics.crate(t, index * 30 - 15, 0, {}, { width = 30, height = 8 })
      join(t, { a = planks[index], b = planks[index - 1], x = index * 30 - 30 })
    end
    join(t, { a = planks[12], x = 360 })
    local crate = physics.crate(t, 180, -40)
    t:step(240)
    expect(crate.y).to_be_less_than(20)
    for index = 2, 12 do
      expect(physics.distance(planks[index], planks[index - 1])).to_be_near(30, 1)
    end
  end)
end)

describe("a prismatic joint", function()
  it("slides down its axis as on a smooth slope", function(t)
    local crate = physics.crate(t, 0, 0)
    join(t, { type = "prismatic", a = crate, rotation = 30 })
    t:step(60)
    physics.near(crate, { velocity_x = G / 2 * 0.75 ^ 0.5, velocity_y = G / 4, rotation = 0 }, 0.5)
  end)

  it("runs at its motor's speed between its limits", function(t)
    local crate = physics.crate(t, 100, 100)
    local joint = join(t, { type = "prismatic", a = crate, x = 100, y = 100, lower = -30, upper = 90 })
    joint.motor_speed, joint.motor_force = 60, 1e5
    t:step(60)
    physics.near(crate, { x = 160, y = 100 }, 1)
    t:step(60)
    expect(crate.x).to_be_near(190, 0.5)
    joint.motor_speed = -120
    t:step(120)
    expect(crate.x).to_be_near(70, 0.5)
  end)

  it("sinks when its motor has half the force of the weight", function(t)
    local crate = physics.crate(t, 0, 0)
    join(t, { type = "prismatic", a = crate, rotation = 90, motor_speed = -50, motor_force = G / 2 })
    t:step(60)
    expect(crate.velocity_y).to_be_near(G / 2, 2)
  end)
end)

it("moves two welded bodies as one", function(t)
  physics.weightless(t)
  local a, b = physics.crate(t, -50, 0), physics.crate(t, 50, 0, {}, { rotation = 20 })
  join(t, { type = "weld", a = a, b = b })
  a.body:apply_impulse(0, 100)
  t:step(60)
  local turn = -math.deg(100 * 50 / (2 * (32 ^ 2 / 6 + 50 ^ 2)))
  physics.near(
    { (a.y + b.y) / 2, physics.distance(a, b), a.rotation, b.rotation },
    { 50, 100, turn, turn + 20 },
    0.5
  )
end)

describe("a distance joint", function()
  it("keeps its first length through a wide swing", function(t)
    local bob = physics.ball(t, 120, -50)
    join(t, { type = "distance", a = bob })
    physics.near({ distances(t, 180, bob, ORIGIN) }, { 130, 130 }, 1)
  end)

  it("pushes as well as pulls", function(t)
    local bob = physics.ball(t, 0, -100, { mass = 50 })
    join(t, { type = "distance", a = bob })
    t:step(60)
    expect(bob.y).to_be_near(-100, 0.5)
  end)

  it("takes a new length about the centre of mass", function(t)
    physics.weightless(t)
    local a, b = physics.ball(t, 0, 0, { mass = 3 }), physics.ball(t, 100, 0, { mass = 1 })
    local joint = join(t, { type = "distance", a = a, b = b })
    t:step()
    joint.length = 140
    t:step(60)
    physics.near({ a.x, b.x }, { -10, 130 }, 1)
  end)

  it("ends at a point of its body", function(t)
    local crate = physics.crate(t, 0, 100, { angular_damping = 5, damping = 5 })
    join(t, { type = "distance", a = crate, a_x = 16, length = 80 })
    t:step(400)
    physics.near({ crate.x, crate.y, crate.rotation % 360 }, { 0, 96, 270 }, 1)
  end)

  it("reads its first length, so that a script can wind it in", function(t)
    local joint = join(t, { type = "distance", a = physics.ball(t, 30, 40) })
    t:step()
    expect(joint.length).to_be_near(50, 0.01)
  end)
end)

it("lets a body on a rope fall freely until the rope is taut", function(t)
  local bob = physics.ball(t, 0, 20)
  join(t, { type = "rope", a = bob, length = 200 })
  t:step(30)
  expect(bob.velocity_y).to_be_near(G / 2, 0.1)
  t:step(90)
  physics.near(bob, { y = 200, velocity_y = 0 }, 0.5)
end)

describe("a spring", function()
  for _, mass in ipairs { 1, 20 } do
    it("swings a mass of " .. mass .. " at its frequency", function(t)
      physics.weightless(t)
      local bob = physics.ball(t, 130, 0, { mass = mass })
      join(t, { type = "spring", a = bob, length = 100, frequency = 2, damping = 0 })
      expect(period(t, bob, "x", 100)).to_be_near(0.5, 0.01)
    end)
  end

  it("swings on with a damping of 0", function(t)
    physics.weightless(t)
    local bob = physics.ball(t, 130, 0)
    join(t, { type = "spring", a = bob, length = 100, frequency = 1, damping = 0 })
    t:step(120)
    physics.near({ physics.range_of(t, 60, bob, "x") }, { 70, 130 }, 8)
  end)

  it("sags by its load, and does not overshoot with a damping of 1", function(t)
    local bob, sag = physics.ball(t, 0, 100), G / (2 * math.pi) ^ 2
    join(t, { type = "spring", a = bob, frequency = 1, damping = 1 })
    expect(select(2, physics.range_of(t, 180, bob, "y"))).to_be_near(100 + sag, 0.5)
    expect(bob.y).to_be_near(100 + sag, 0.5)
  end)
end)

describe("a mouse joint", function()
  before_each(physics.weightless)

  it("brings the point that it took hold of to where it is moved", function(t)
    local crate = physics.crate(t, 100, 100, { fixed_rotation = true })
    local joint = join(t, { type = "mouse", a = crate, x = 110, y = 90 })
    t:step(300)
    joint.x, joint.y = 300, 200
    t:step(90)
    physics.near(crate, { x = 290, y = 210 }, 0.5)
  end)

  it("takes hold where it was made, though it is moved in the same tick", function(t)
    local crate = physics.crate(t, 100, 100)
    t:step()
    join(t, { type = "mouse", a = crate, x = 100, y = 100 }).x = 300
    t:step(90)
    expect(crate.x).to_be_near(300, 0.5)
  end)

  it("pulls with no more than its force", function(t)
    local crate = physics.crate(t, 0, 0)
    local joint = join(t, { type = "mouse", a = crate, motor_force = 100 })
    t:step()
    joint.x = 5000
    t:step(60)
    expect(crate.velocity_x).to_be_near(100, 2)
  end)

  it("drags a body with the pointer, and lets it go", function(t)
    local crate, joint = physics.crate(t, 100, 100), nil
    crate:on("pointer_down", function(self, event)
      joint = self.parent:add(ms.joint { type = "mouse", a = self, x = event.x, y = event.y })
    end)
    crate:on("drag", function(_, event)
      joint.x, joint.y = event.x, event.y
    end)
    crate:on("pointer_up", function()
      joint:destroy()
    end)
    t:pointer_down(100, 100)
    t:step()
    t:pointer_move(400, 300)
    t:step(90)
    t:pointer_up(400, 300)
    t.scene.gravity_y = G
    t:step(30)
    physics.near(crate, { x = 400, velocity_y = G / 2 }, 1)
  end)
end)

describe("any joint", function()
  local hook, bob, joint
  before_each(function(t)
    hook, bob = physics.crate(t, 0, 0, "fixed"), physics.ball(t, 0, 100)
    joint = join(t, { a = bob, b = hook })
    t:step(300)
  end)

  local function lets_go(name, change, survives)
    it("lets go when " .. name, function(t)
      expect(bob.y).to_be_near(100, 0.1)
      change()
      t:step(30)
      expect(bob.velocity_y).to_be_near(G / 2, G / 60 + 0.1)
      expect(joint.alive).to_be(survives)
    end)
  end
  lets_go("it is destroyed", function()
    joint:destroy()
  end, false)
  lets_go("a body is destroyed", function()
    hook:destroy()
  end, false)
  lets_go("it is detached", function()
    joint:detach()
  end, true)
  lets_go("a body is taken from its entity", function()
    hook.body = nil
  end, true)

  it("does not take hold of a new body in place of a destroyed one", function(t)
    bob:destroy()
    t:step()
    local newcomer = physics.ball(t, 0, 100)
    t:step(30)
    expect(newcomer.velocity_y).to_be_near(G / 2, 0.1)
  end)

  it("holds on when a body's settings change", function(t)
    bob.body.density, bob.radius, hook.body = 5, 20, { type = "fixed", friction = 0 }
    t:step(60)
    expect(bob.y).to_be_near(100, 0.2)
  end)

  it("keeps its bodies apart only with collide", function(t)
    joint:destroy()
    bob.y = -60
    joint = join(t, { type = "rope", a = bob, b = hook, length = 100, collide = true })
    t:step(90)
    expect(bob.y).to_be_near(-26, 0.3)
    joint.collide = false
    t:step(90)
    expect(bob.y).to_be_near(100, 0.5)
  end)
end)

describe("a chain", function()
  local function holds(type, links, mass)
    it(("of %d %s joints swings a mass of %d without stretching"):format(links, type, mass), function(t)
      local last
      for index = 1, links do
        local body = { mask = {}, mass = index == links and mass or nil }
        local link = physics.crate(t, index * 16 - 8, 0, body, { width = 16, height = 4 })
        join(t, { type = type, a = link, b = last, x = index * 16 - 16 })
        last = link
      end
      local _, longest = distances(t, 100, last, ORIGIN)
      expect(longest / (links * 16 - 8)).to_be_near(1, 0.05)
    end)
  end
  holds("revolute", 5, 10)
  holds("revolute", 30, 10)
  holds("revolute", 15, 100)
  holds("distance", 15, 10)
  holds("weld", 15, 10)

  it("holds when its end is made heavy in play", function(t)
    local last
    for index = 1, 10 do
      local link = physics.crate(t, 0, index * 16 - 8, {}, { width = 4, height = 16 })
      join(t, { a = link, b = last, y = index * 16 - 16 })
      last = link
    end
    t:step(10)
    last.body.mass = 20
    physics.near({ physics.range_of(t, 60, last, "y") }, { 152, 152 }, 5)
  end)
end)

it("light ropes in a row hold a heavy weight, and still go slack", function(t)
  local last
  for index = 1, 5 do
    local link = physics.ball(
      t,
      0,
      index * 16,
      { mass = index == 5 and 10 or nil, mask = {} },
      { radius = 4 }
    )
    t.scene:add(ms.joint { type = "rope", a = link, b = last })
    last = link
  end
  t:step(200)
  expect(last.y).to_be_near(80, 4)
  last.velocity_y = -300
  t:step(15)
  expect(last.y).to_be_near(36, 5)
end)
