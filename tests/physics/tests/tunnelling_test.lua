local ms = require("moonstage")
local physics = require("physics")

local LANES = 8

---Sends a thin mover at a thin target in each lane, from starts that differ by a part of a tick's way.
local function lanes(t, speed, mover, target)
  physics.weightless(t)
  local movers, targets = t.scene:add(ms.entity {}), t.scene:add(ms.entity {})
  for lane = 1, LANES do
    local y = lane * 200
    movers:add(ms.rect { x = -13 * lane, y = y, width = 4, height = 4, velocity_x = speed, body = mover })
    targets:add(ms.rect { name = "target", x = 400, y = y, width = 4, height = 60, body = target })
  end
  return movers, targets
end

local function logs(group, ...)
  local all = {}
  for index, child in ipairs(group:children()) do
    all[index] = physics.log(child, ...)
  end
  return all
end

local function in_each_lane(log)
  local all = {}
  for lane = 1, LANES do
    all[lane] = log
  end
  return all
end

describe("a sensor", function()
  local FIXED, GATE = { type = "fixed" }, { type = "fixed", sensor = true }
  for name, case in pairs {
    ["a dynamic body through a gate"] = { {}, GATE },
    ["a bullet through a gate"] = { { bullet = true }, GATE },
    ["a character through a gate"] = { { type = "character" }, GATE },
    ["a kinematic body through a gate"] = { { type = "kinematic" }, GATE },
    ["a probe through a wall"] = { { sensor = true }, FIXED },
    ["a probe through a gate"] = { { sensor = true }, GATE },
    ["a probe through a crate"] = { { sensor = true }, {} },
    ["a probe through a character"] = { { sensor = true }, { type = "character" } },
    ["a probe through a chain"] = {
      { sensor = true },
      { type = "fixed", shape = "chain", points = { { 0, -30 }, { 0, 30 } } },
    },
  } do
    for _, pace in ipairs { { 3000, 1 }, { 900, 5 } } do
      it(
        ("reports %s once at %d pixels a second and a scale of %d"):format(name, pace[1], pace[2]),
        function(t)
          local heard = logs(lanes(t, pace[1], case[1], case[2]), "contact", "contact_end")
          ms.time.scale = pace[2]
          t:step(16)
          expect(heard).to_equal(in_each_lane { "contact target", "contact_end target" })
        end
      )
    end
  end

  it("reports what it passes in one tick in the order of its way", function(t)
    physics.weightless(t)
    physics.block(t, 70, -20, 4, 40, nil, { name = "far" })
    physics.block(t, 30, -20, 4, 40, nil, { name = "near" })
    local log = physics.log(physics.ball(t, 0, 0, { sensor = true }, { velocity_x = 6000 }), "contact")
    t:step(3)
    expect(log).to_equal { "contact near", "contact far" }
  end)

  it("does not report a bullet that a wall stops short of it", function(t)
    physics.weightless(t)
    physics.ball(t, 0, 0, { bullet = true }, { name = "shot", velocity_x = 18000 })
    local before = physics.log(physics.block(t, 50, -50, 4, 100, GATE), "contact")
    physics.block(t, 100, -50, 4, 100)
    local behind = physics.log(physics.block(t, 130, -50, 4, 100, GATE), "contact")
    t:step(5)
    expect({ before, behind }).to_equal { { "contact shot" }, {} }
  end)

  it("does not report a body that a script puts on its other side", function(t)
    physics.weightless(t)
    local ball, hero = physics.ball(t, 0, 0, {}, { velocity_x = 100 }), physics.hero(t, 0, 100)
    local log = physics.log(physics.block(t, 300, -50, 4, 200, GATE), "contact")
    t:step(5)
    ball.x, hero.x = 600, 600
    t:step(2)
    expect(log).to_equal {}
  end)

  it("reports the shots that cross a post from any side, and no others", { seed = 5 }, function(t)
    physics.weightless(t)
    local heard, wanted = {}, {}
    for index = 1, 60 do
      local angle, speed, miss = math.random() * 2 * math.pi, math.random(2000, 15000), math.random(0, 1) * 12
      local cos, sin, y = math.cos(angle), math.sin(angle), index * 5000
      local post = physics.ball(t, 0, y, GATE, { radius = 5 })
      physics.ball(t, -300 * cos - miss * sin, y - 300 * sin + miss * cos, {}, {
        radius = 3,
        velocity_x = speed * cos,
        velocity_y = speed * sin,
      })
      heard[index], wanted[index] = 0, miss == 0 and 1 or 0
      post:on("contact", function()
        heard[index] = heard[index] + 1
      end)
    end
    t:step(11)
    expect(heard).to_equal(wanted)
  end)
end)

it("stops two bullets that meet head on", function(t)
  local movers, targets = lanes(t, 5000, { bullet = true }, { bullet = true })
  for _, target in ipairs(targets:children()) do
    target.velocity_x = -5000
  end
  local heard = logs(movers, "contact")
  t:step(10)
  expect(heard).to_equal(in_each_lane { "contact target" })
end)

describe("on_overlap", function()
  local function hits(t, movers, targets)
    local count = 0
    movers:on_overlap(targets, function(mover)
      count = count + 1
      mover:destroy()
    end)
    t:step(20)
    return count
  end

  for _, scale in ipairs { 1, 10 } do
    it("hears what a velocity carries through a target at a scale of " .. scale, function(t)
      ms.time.scale = scale
      expect(hits(t, lanes(t, 3000))).to_be(LANES)
    end)
  end

  it("hears a fast target that crosses what stands still", function(t)
    local movers, targets = lanes(t, 3000)
    expect(hits(t, targets, movers)).to_be(LANES)
  end)

  it("hears it inside turned and scaled groups", function(t)
    local movers, targets = lanes(t, 3000)
    for _, group in ipairs { movers, targets } do
      group.rotation, group.scale_x, group.scale_y = 30, 2, 2
    end
    expect(hits(t, movers, targets)).to_be(LANES)
  end)

  it("does not hear two that fly one behind the other", function(t)
    local leader = t.scene:add(ms.circle { x = 20, radius = 4, velocity_x = 6000 })
    local follower = t.scene:add(ms.circle { radius = 4, velocity_x = 6000 })
    expect(hits(t, follower, leader)).to_be(0)
  end)
end)

describe("a bat", function()
  for _, speed in ipairs { 500, 1000, 4000 } do
    for _, bullet in ipairs { false, true } do
      it(("at %d keeps a %s ahead of it"):format(speed, bullet and "bullet" or "ball"), function(t)
        physics.weightless(t)
        for lane = 1, 8 do
          local ball = physics.ball(t, 100, lane * 200, { bullet = bullet }, { radius = 4 })
          ball.data.bat = physics.block(
            t,
            -lane * 1.3,
            lane * 200 - 30,
            8,
            60,
            { type = "kinematic" },
            { velocity_x = speed }
          )
          ball:after(1, function()
            expect(ball.x).to_be_greater_than(ball.data.bat.x)
          end)
        end
        t:step(61)
      end)
    end
  end

  it("that swings hits a ball between two ticks", function(t)
    physics.weightless(t)
    local ball = physics.ball(t, 70, 70, {}, { radius = 5 })
    t.scene:add(
      ms.rect { width = 120, height = 6, anchor_x = 0, angular_velocity = 1800, body = "kinematic" }
    )
    t:step(4)
    expect(ball.velocity_x).to_be_less_than(-1000)
  end)

  it("that is a sensor hears what it swings through", function(t)
    physics.weightless(t)
    local log = physics.log(physics.ball(t, 70, 70, {}, { radius = 5 }), "contact")
    local body = { type = "kinematic", sensor = true }
    t.scene:add(
      ms.rect { name = "sword", width = 120, height = 6, anchor_x = 0, angular_velocity = 1800, body = body }
    )
    t:step(4)
    expect(log).to_equal { "contact sword" }
  end)
end)

it("a spinning plank never leaves a closed room", function(t)
  physics.block(t, -16, -16, 352, 16)
  physics.block(t, -16, 160, 352, 16)
  physics.block(t, -16, 0, 16, 160)
  physics.block(t, 320, 0, 16, 160)
  for degrees = 5, 355, 20 do
    local x, y = 8000 * math.cos(math.rad(degrees)), 8000 * math.sin(math.rad(degrees))
    local plank = physics.crate(
      t,
      154,
      84,
      { bounce = 1, friction = 0 },
      { width = 20, height = 6, velocity_x = x, velocity_y = y }
    )
    t:step(60)
    expect(math.max(math.abs(plank.x - 160) / 160, math.abs(plank.y - 80) / 80)).to_be_less_than(1)
    plank:destroy()
  end
end)

for _, kind in ipairs { "dynamic", "character" } do
  it("on_overlap hears what a " .. kind .. " body passes", function(t)
    physics.weightless(t)
    local count = 0
    local post = t.scene:add(ms.rect { x = 50, width = 4, height = 50 })
    physics.ball(t, 0, 0, { type = kind }, { radius = 2, velocity_x = 6000 }):on_overlap(post, function()
      count = count + 1
    end)
    t:step(3)
    expect(count).to_be(1)
  end)
end

it("on_overlap gives what a shot passes in the order of its way", function(t)
  local enemies, met = t.scene:add(ms.entity {}), {}
  for _, x in ipairs { 100, 30, 60 } do
    enemies:add(ms.rect { x = x, width = 10, height = 50 })
  end
  t.scene:add(ms.circle { radius = 2, velocity_x = 6000 }):on_overlap(enemies, function(_, enemy)
    met[#met + 1] = enemy.x
  end)
  t:step()
  expect(met).to_equal { 30, 60, 100 }
end)
