local ms = require("moonstage")
local physics = require("physics")

local G, FLOOR = physics.G, physics.FLOOR

local floor, hero

before_each(function(t)
  floor, hero = physics.floor(t), physics.hero(t, 0, FLOOR - 1)
  t:step(10)
end)

local function walk(t, speed, ticks)
  hero.data.speed = speed
  local grounded = physics.range(t, ticks, function()
    return hero.body.on_floor and 1 or 0
  end)
  return grounded == 1
end

local function put(t, x, feet)
  hero.x, hero.y, hero.velocity_y = x, feet - 1, 0
  t:step(10)
end

---Rises to the right from x = 50, by 100 pixels, to a long level top.
local function hill(t, degrees)
  local top = 50 + 100 / math.tan(math.rad(degrees))
  local points = { { 50, FLOOR }, { top, FLOOR - 100 }, { 2000, FLOOR - 100 }, { 2000, FLOOR } }
  t.scene:add(ms.polygon { points = points, body = "fixed" })
  return top
end

describe("on level ground", function()
  it("stands still, and knows its floor", function(t)
    physics.near({ physics.range_of(t, 60, hero, "y") }, { FLOOR, FLOOR }, 0.05)
    local body = hero.body
    expect({ body.on_floor, body.floor == floor, body.on_ceiling, body.wall }).to_equal { true, true, false }
    expect(hero.velocity_y).to_be(0)
  end)

  it("walks at its velocity, with no friction", function(t)
    expect(walk(t, 150, 60)).to_be_true()
    physics.near(hero, { x = 150, y = FLOOR }, 0.05)
  end)

  it("jumps as high and as long as its speed gives", function(t)
    hero.velocity_y = -490
    expect((physics.range_of(t, 50, hero, "y"))).to_be_near(FLOOR - 490 ^ 2 / 2 / G, 4.5)
    expect({ hero.body.on_floor, hero.body.floor }).to_equal { false }
    expect(t:step_until(function()
      return hero.body.on_floor
    end)).to_be_near(10, 1)
  end)

  it("takes an impulse", function(t)
    hero.body.mass = 2
    hero.body:apply_impulse(0, -600)
    t:step(6)
    expect(hero.velocity_y).to_be_near(-300 + G / 10, 0.01)
  end)

  for _, side in ipairs { -1, 1 } do
    it("stops at a wall on side " .. side .. ", and slides down it freely", function(t)
      physics.block(t, side * 100 - 1, 0, 2, FLOOR)
      walk(t, side * 5000, 10)
      physics.near(hero, { x = side * 89, velocity_x = 0 }, 0.05)
      expect(hero.body.wall).to_be(side)
      hero.y = 100
      t:step(30)
      physics.near(hero, { x = side * 89, velocity_y = G / 2 }, 0.05)
      walk(t, -side * 60, 1)
      expect(hero.body.wall).to_be_nil()
    end)
  end

  it("stops rising at a ceiling", function(t)
    physics.block(t, -50, 400, 100, 20)
    hero.velocity_y = -600
    t:step_until(function()
      return hero.body.on_ceiling
    end, 10)
    physics.near(hero, { y = 460, velocity_y = 0 }, 0.05)
    t:step()
    expect(hero.body.on_ceiling).to_be_false()
  end)

  it("lands on a thin ledge from a great height", function(t)
    physics.block(t, -50, 300, 100, 1)
    hero.y = -20000
    t:step(420)
    expect(hero.y).to_be_near(300, 0.05)
  end)

  it("crosses the seams between separate blocks at full speed", function(t)
    for index = 0, 20 do
      physics.block(t, index * 16, 300, 16, 16)
    end
    hero.body.step_height = 0
    put(t, 10, 300)
    expect(walk(t, 120, 120)).to_be_true()
    physics.near(hero, { x = 250, y = 300 }, 0.05)
  end)

  it("walks from a start exactly on the floor", function(t)
    hero = physics.hero(t, 200, FLOOR)
    walk(t, 60, 60)
    physics.near(hero, { x = 260, y = FLOOR }, 0.05)
  end)

  it("is put out of a block that it starts in", function(t)
    hero.y = FLOOR + 10
    t:step(5)
    physics.near(hero, { x = 0, y = FLOOR }, 0.05)
  end)

  it("stays upright when its picture turns or flips", function(t)
    hero.rotation, hero.scale_x = 90, -1
    t:step(30)
    physics.near(hero, { x = 0, y = FLOOR, rotation = 90 }, 0.05)
  end)

  it("slides along a wall in a game without gravity", function(t)
    physics.weightless(t)
    physics.block(t, 50, 0, 20, FLOOR)
    hero.velocity_y = -100
    walk(t, 100, 60)
    physics.near(hero, { x = 40, y = FLOOR - 100 }, 0.05)
  end)
end)

describe("on a slope", function()
  for _, degrees in ipairs { 15, 30, 45, 50 } do
    it("walks up and down " .. degrees .. " degrees without leaving the ground", function(t)
      hill(t, degrees)
      expect(walk(t, 240, 120)).to_be_true()
      physics.near(hero, { x = 480, y = FLOOR - 100 }, 0.5)
      expect(walk(t, -240, 120)).to_be_true()
      physics.near(hero, { x = 0, y = FLOOR }, 0.5)
    end)
  end

  it("stands without creeping, and jumps straight up", function(t)
    hill(t, 45)
    walk(t, 90, 60)
    walk(t, 0, 120)
    -- Its lower right corner is on the slope.
    physics.near(hero, { x = 90, y = FLOOR - 50 }, 0.1)
    hero.velocity_y = -300
    expect(walk(t, 0, 60)).to_be_false()
    physics.near(hero, { x = 90, y = FLOOR - 50 }, 0.1)
  end)

  it("is stopped by one that is too steep, until max_slope allows it", function(t)
    hill(t, 60)
    walk(t, 120, 120)
    expect(hero.y).to_be_greater_than(FLOOR - 5)
    expect(hero.body.wall).to_be(1)
    hero.body.max_slope = 65
    walk(t, 120, 60)
    expect(hero.y).to_be_near(FLOOR - 100, 0.05)
  end)

  it("does not creep up one that is too steep at a slow walk", function(t)
    hill(t, 60)
    walk(t, 20, 400)
    expect(hero.y).to_be_greater_than(FLOOR - 5)
  end)

  it("slides off one that is too steep", function(t)
    hill(t, 60)
    hero.x, hero.y = 80, 400
    t:step(120)
    physics.near(hero, { y = FLOOR }, 0.05)
    expect(hero.x).to_be_at_most(40.05)
  end)

  it("follows a chain over a hill", function(t)
    local points = { { 50, FLOOR }, { 150, 450 }, { 200, 450 }, { 300, FLOOR } }
    t.scene:add(ms.line { points = points, body = "fixed" })
    expect(walk(t, 175, 60)).to_be_true()
    expect(hero.y).to_be_near(450, 0.05)
    expect(walk(t, 175, 60)).to_be_true()
    physics.near(hero, { x = 350, y = FLOOR }, 0.5)
  end)
end)

describe("at a step", function()
  for _, case in ipairs {
    { 4, nil, true },
    { 5, nil, false },
    { 16, 16, true },
    { 17, 16, false },
    { 1, 0, false },
  } do
    local height, limit, climbs = case[1], case[2], case[3]
    it(
      ("%s %d pixels with a step_height of %s"):format(climbs and "climbs" or "stops at", height, limit),
      function(t)
        physics.block(t, 50, FLOOR - height, 500, height)
        hero.body.step_height = limit
        walk(t, 120, 60)
        physics.near(hero, climbs and { x = 120, y = FLOOR - height } or { x = 40, y = FLOOR }, 0.1)
      end
    )
  end

  it("goes up and down stairs without leaving the ground", function(t)
    for stair = 1, 8 do
      physics.block(t, 30 + stair * 12, FLOOR - stair * 8, 500, 8)
    end
    hero.body.step_height = 8
    expect(walk(t, 180, 60)).to_be_true()
    physics.near(hero, { x = 180, y = FLOOR - 64 }, 0.3)
    expect(walk(t, -180, 60)).to_be_true()
    physics.near(hero, { x = 0, y = FLOOR }, 0.3)
  end)

  it("does not climb into a gap that is too low", function(t)
    physics.block(t, 50, FLOOR - 3, 100, 3)
    physics.block(t, 50, FLOOR - 61, 100, 20)
    walk(t, 120, 60)
    physics.near(hero, { x = 40, y = FLOOR }, 0.05)
  end)

  it("falls from a ledge, and is not snapped down", function(t)
    physics.block(t, -50, 400, 100, 10)
    put(t, 55, 400)
    hero.data.speed = 120
    t:step_until(function()
      return not hero.body.on_floor
    end, 10)
    physics.near(hero, { x = 61, y = 400 }, 1.1)
  end)
end)

describe("at a one-way platform", function()
  local ledge
  before_each(function(t)
    ledge = physics.block(t, -50, 420, 100, 10, { one_way = true })
  end)

  it("jumps up through it, and lands on it", function(t)
    hero.velocity_y = -490
    expect((physics.range_of(t, 90, hero, "y"))).to_be_near(FLOOR - 490 ^ 2 / 2 / G, 4.5)
    expect(hero.y).to_be_near(420, 0.05)
    expect(hero.body.floor).to_be(ledge)
  end)

  it("falls back from a jump that its feet do not clear", function(t)
    hero.velocity_y = -(2 * G * 78) ^ 0.5
    t:step(90)
    expect(hero.y).to_be_near(FLOOR, 0.05)
  end)

  it("walks through its side", function(t)
    physics.block(t, 50, 470, 50, 10, { one_way = true })
    walk(t, 120, 60)
    physics.near(hero, { x = 120, y = FLOOR }, 0.05)
  end)

  it("drops through one at a time, and not through solid ground", function(t)
    physics.block(t, -50, 390, 100, 10, { one_way = true })
    put(t, 0, 390)
    for _, feet in ipairs { 420, FLOOR, FLOOR } do
      hero.body:drop_through()
      t:step(45)
      expect(hero.y).to_be_near(feet, 0.05)
    end
  end)
end)

describe("on a moving platform", function()
  for _, is_one_way in ipairs { false, true } do
    for _, way in ipairs { { 90, 0 }, { 0, -120 }, { 0, 400 }, { -60, -60 } } do
      it(
        ("rides %s one at %d, %d"):format(is_one_way and "a one-way" or "a solid", way[1], way[2]),
        function(t)
          local lift = physics.block(t, -50, 0, 100, 10, { type = "kinematic", one_way = is_one_way })
          put(t, 0, 0)
          lift.velocity_x, lift.velocity_y = way[1], way[2]
          expect(walk(t, 0, 60)).to_be_true()
          physics.near(hero, { x = way[1], y = way[2] }, 0.1)
        end
      )
    end

    it("is picked up by a rising " .. (is_one_way and "one-way" or "solid") .. " one as it falls", function(t)
      local lift = physics.block(t, -50, 200, 100, 10, { type = "kinematic", one_way = is_one_way })
      hero.y, lift.velocity_y = 190, -240
      t:step(30)
      expect(hero.y).to_be_near(80, 0.1)
    end)
  end

  it("adds its own walk to that of a platform that a modifier moves", function(t)
    local lift = physics.block(t, -100, 300, 200, 10, { type = "kinematic" })
    put(t, 0, 300)
    lift:run(ms.by { x = 200, y = -50, duration = 1, ease = "quad_in_out" })
    expect(walk(t, -40, 60)).to_be_true()
    physics.near(hero, { x = 160, y = 250 }, 0.2)
  end)

  it("is scraped off by a wall", function(t)
    local lift = physics.block(t, -50, 300, 100, 10, { type = "kinematic" })
    physics.block(t, 40, 200, 20, 95)
    put(t, 0, 300)
    lift.velocity_x = 120
    t:step(120)
    physics.near(hero, { x = 30, y = FLOOR }, 0.1)
  end)

  it("is pushed by one from the side", function(t)
    physics.block(t, -60, 440, 20, 59, { type = "kinematic" }, { velocity_x = 120 })
    t:step(60)
    physics.near(hero, { x = 90, y = FLOOR }, 0.1)
  end)

  it("falls when it is destroyed", function(t)
    local lift = physics.block(t, -50, 300, 100, 10, { type = "kinematic" })
    put(t, 0, 300)
    lift:destroy()
    expect(hero.body.floor).to_be_nil()
    t:step(60)
    expect(hero.body.floor).to_be(floor)
  end)
end)

describe("among other bodies", function()
  it("pushes a crate along", function(t)
    local crate = physics.crate(t, 50, FLOOR - 16)
    walk(t, 100, 120)
    expect(crate.x).to_be_greater_than(120)
    expect(crate.x - hero.x).to_be_near(26, 3)
  end)

  it("stands on a crate", function(t)
    local crate = physics.crate(t, 100, FLOOR - 16)
    put(t, 100, FLOOR - 40)
    t:step(120)
    physics.near(hero, { x = 100, y = FLOOR - 32 }, 0.5)
    expect(hero.body.floor).to_be(crate)
  end)

  it("is stopped by another character, unless its mask leaves that out", function(t)
    physics.hero(t, 100, FLOOR - 1, { layer = "ghost" })
    walk(t, 120, 60)
    expect(hero.x).to_be_near(80, 0.1)
    hero.body.mask = "default"
    walk(t, 120, 60)
    expect(hero.x).to_be_near(200, 0.1)
  end)

  it("hears of a wall once, with its normal, and of leaving it", function(t)
    local wall, heard = physics.block(t, 50, 0, 20, FLOOR - 1), {}
    hero:on("contact", function(_, other, contact)
      heard[#heard + 1] = other == wall and contact.normal_x or nil
    end)
    hero:on("contact_end", function(_, other)
      heard[#heard + 1] = other == wall and "end" or nil
    end)
    walk(t, 120, 60)
    walk(t, -120, 10)
    expect(heard).to_equal { -1, "end" }
  end)

  it("hears of an enemy that it lands on, from above", function(t)
    local enemy, normal = physics.hero(t, 100, FLOOR - 1), nil
    hero.x, hero.y = 100, 300
    hero:on("contact", function(self, other, contact)
      if other == enemy then
        normal, self.velocity_y = contact.normal_y, -300
        other:destroy()
      end
    end)
    t:step(120)
    physics.near({ normal, hero.y }, { -1, FLOOR }, 0.05)
  end)

  it("hears of a block that its head bumps", function(t)
    physics.block(t, -50, 400, 100, 20, {}, { name = "block" })
    local log = physics.log(hero, "contact")
    hero.velocity_y = -600
    t:step(10)
    expect(log).to_contain("contact block")
  end)
end)
