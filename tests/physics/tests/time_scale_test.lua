local ms = require("moonstage")
local physics = require("physics")

local FLOOR = physics.FLOOR

-- Each builds something and returns the entity to watch.
local TOYS = {
  ["a tower of ten crates"] = function(t)
    physics.floor(t)
    local top
    for level = 1, 10 do
      top = physics.crate(t, 0, FLOOR + 16 - 32 * level)
    end
    return top
  end,
  ["a bouncing ball"] = function(t)
    physics.floor(t)
    return physics.ball(t, 0, 0, { bounce = 0.9 })
  end,
  ["a pendulum"] = function(t)
    local bob = physics.ball(t, 100, 0)
    t.scene:add(ms.joint { type = "distance", a = bob })
    return bob
  end,
  ["a weight on a spring"] = function(t)
    local bob = physics.ball(t, 0, 100)
    t.scene:add(ms.joint { type = "spring", a = bob, frequency = 1, damping = 0 })
    return bob
  end,
  ["a damped crate"] = function(t)
    return physics.crate(t, 0, 0, { damping = 2 }, { velocity_x = 500 })
  end,
  ["a crate with a thruster"] = function(t)
    local crate = physics.crate(t, 0, 0)
    crate:on("update", function(self)
      self.body:apply_force(50, -1000)
    end)
    return crate
  end,
  ["a character in flight"] = function(t)
    local hero = physics.hero(t, 0, 0)
    hero.data.speed, hero.velocity_y = 100, -2000
    return hero
  end,
}

---Where the toy is after five seconds of the game's time.
local function outcome(t, build, scale)
  local stage = { scene = t.scene:add(ms.entity {}) }
  local watched = build(stage)
  ms.time.scale = scale
  t:step(300 / scale)
  local place = { x = watched.x, y = watched.y }
  stage.scene:destroy()
  return place
end

for name, build in pairs(TOYS) do
  it(name .. " ends in the same place at any whole time scale", function(t)
    local usual = outcome(t, build, 1)
    for _, scale in ipairs { 4, 30, 100 } do
      physics.near(outcome(t, build, scale), usual, 0.5)
    end
  end)
end

for _, scale in ipairs { 0.1, 1.5, 3 } do
  it("a character jumps to its usual height at a time scale of " .. scale, function(t)
    physics.floor(t)
    local hero = physics.hero(t, 0, FLOOR)
    t:step(2)
    ms.time.scale, hero.velocity_y = scale, -490
    local highest = physics.range_of(t, 36 / scale, hero, "y")
    -- At a scale of 1, Euler's method falls short of the parabola by half a tick at the first speed.
    expect(FLOOR - highest).to_be_near(490 ^ 2 / 2 / physics.G - 490 / 120, 0.5)
  end)
end

it("a tower stands while the time scale changes at random", { seed = 7 }, function(t)
  local top = TOYS["a tower of ten crates"](t)
  for _ = 1, 40 do
    ms.time.scale = 10 ^ (math.random() * 2.5 - 1)
    t:step()
  end
  physics.near(top, { x = 0, y = FLOOR - 304 }, 4)
end)

it("a sensor at the top of an arc hears a ball whose whole flight is one tick", function(t)
  physics.ball(t, 0, 0, {}, { name = "ball", velocity_x = 200, velocity_y = -490 })
  local above = physics.log(physics.block(t, 90, -130, 20, 20, { sensor = true }), "contact")
  local below = physics.log(physics.block(t, 90, -10, 20, 20, { sensor = true }), "contact")
  ms.time.scale = 60
  t:step()
  expect({ above, below }).to_equal { { "contact ball" }, {} }
end)

it("a character pushes a crate as far at a scale of 4", function(t)
  physics.floor(t)
  local crate = physics.crate(t, 60, 484)
  physics.hero(t, 0, 500).data.speed = 100
  ms.time.scale = 4
  t:step(75)
  expect(crate.x).to_be_near(490, 35)
end)

it("a lift that is made on the move keeps its rider at a scale of 4", function(t)
  local lift = physics.block(t, -50, 500, 100, 10, { type = "kinematic" }, { velocity_y = -400 })
  local hero = physics.hero(t, 0, 500)
  ms.time.scale = 4
  t:step(2)
  expect(hero.y - lift.y).to_be_near(-5, 1)
end)

it("a rod to a hook that is made on the move has its length at a scale of 30", function(t)
  local hook = physics.block(t, -5, -5, 10, 10, { type = "kinematic" }, { velocity_x = 200 })
  local bob = physics.ball(t, 0, 100, { damping = 1 })
  t.scene:add(ms.joint { type = "distance", a = bob, b = hook })
  ms.time.scale = 30
  t:step(10)
  expect(physics.distance(hook, bob)).to_be_near(100, 2)
end)

it("takes a subtree's bodies along the same paths at their own pace", function(t)
  local function launch(scale, x)
    local group = t.scene:add(ms.entity { time_scale = scale })
    local ball = group:add(
      ms.circle { x = x, radius = 5, velocity_x = 40, angular_velocity = 90, body = { damping = 0.5 } }
    )
    local hero =
      group:add(ms.rect { x = x + 100, width = 9, height = 9, velocity_y = -200, body = "character" })
    local wheel = group:add(ms.circle { x = x + 200, radius = 9, body = "dynamic" })
    group:add(ms.joint { x = x + 200, a = wheel, motor_speed = 120 })
    ball:on("update", function()
      ball.body:apply_force(5, 0)
    end)
    return group,
      function()
        return { ball.x - x, ball.y, ball.rotation, ball.velocity_y, hero.y, wheel.rotation }
      end
  end
  local plain, plain_state = launch(1, 0)
  local _, slow_state = launch(0.25, 1000)
  local _, stopped_state = launch(0, 2000)
  t:step(30)
  plain.time_scale = 0
  t:step(90)
  physics.near(slow_state(), plain_state(), 3)
  expect(stopped_state()).to_equal { 0, 0, 0, 0, 0, 0 }
end)

it("sends no contact again after a subtree has been stopped", function(t)
  local group = t.scene:add(ms.entity {})
  group:add(physics.floor(t))
  local crate = group:add(physics.crate(t, 400, 400))
  local log = physics.log(crate, "contact", "contact_end")
  t:step(90)
  local count = #log
  for _, scale in ipairs { 0, 1 } do
    group.time_scale = scale
    t:step(5)
  end
  expect({ count > 0, #log }).to_equal { true, count }
end)

it("keeps a pile as high in a fast subtree", function(t)
  local group, top = t.scene:add(ms.entity { time_scale = 8 }), nil
  group:add(ms.rect { x = 400, y = 510, width = 400, height = 20, body = "fixed" })
  for index = 1, 6 do
    top = group:add(ms.rect { x = 400, y = 520 - index * 40, width = 40, height = 40, body = "dynamic" })
  end
  t:step(60)
  expect(top.y).to_be_near(281, 1)
end)

it("reports no overlap in a subtree that is stopped", function(t)
  local group, count = t.scene:add(ms.entity {}), 0
  group:add(ms.rect { width = 9, height = 9 })
  group:add(ms.rect { width = 9, height = 9 })
  group:on_overlap(group, function()
    count = count + 1
  end)
  t:step(2)
  group.time_scale = 0
  t:step()
  local before = count
  t:step(5)
  expect({ before > 0, count }).to_equal { true, before }
end)
