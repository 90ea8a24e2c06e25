local ms = require("moonstage")
local play = require("play")

local LANES = 8

---Sends a thin mover at a thin target in each lane, from starts that differ by a part of a tick's way.
local function lanes(t, speed, mover, target)
  play.weightless(t)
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
    all[index] = play.log(child, ...)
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
    play.weightless(t)
    play.block(t, 70, -20, 4, 40, nil, { name = "far" })
    play.block(t, 30, -20, 4, 40, nil, { name = "near" })
    local log = play.log(play.ball(t, 0, 0, { sensor = true }, { velocity_x = 6000 }), "contact")
    t:step(3)
    expect(log).to_equal { "contact near", "contact far" }
  end)

  it("does not report a bullet that a wall stops short of it", function(t)
    play.weightless(t)
    play.ball(t, 0, 0, { bullet = true }, { name = "shot", velocity_x = 18000 })
    local before = play.log(play.block(t, 50, -50, 4, 100, GATE), "contact")
    play.block(t, 100, -50, 4, 100)
    local behind = play.log(play.block(t, 130, -50, 4, 100, GATE), "contact")
    t:step(5)
    expect({ before, behind }).to_equal { { "contact shot" }, {} }
  end)

  it("does not report a body that a script puts on its other side", function(t)
    play.weightless(t)
    local ball, hero = play.ball(t, 0, 0, {}, { velocity_x = 100 }), play.hero(t, 0, 100)
    local log = play.log(play.block(t, 300, -50, 4, 200, GATE), "contact")
    t:step(5)
    ball.x, hero.x = 600, 600
    t:step(2)
    expect(log).to_equal {}
  end)

  it("reports the shots that cross a post from any side, and no others", { seed = 5 }, function(t)
    play.weightless(t)
    local heard, wanted = {}, {}
    for index = 1, 60 do
      local angle, speed, miss = math.random() * 2 * math.pi, math.random(2000, 15000), math.random(0, 1) * 12
      local cos, sin, y = math.cos(angle), math.sin(angle), index * 5000
      local post = play.ball(t, 0, y, GATE, { radius = 5 })
      play.ball(t, -300 * cos - miss * sin, y - 300 * sin + miss * cos, {}, {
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
