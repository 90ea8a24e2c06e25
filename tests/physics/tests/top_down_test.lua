local ms = require("moonstage")
local physics = require("physics")

local SHAPES = {
  box = { width = 10, height = 10 },
  circle = { radius = 5 },
  capsule = { shape = "capsule", width = 8, height = 14 },
}

local function walker(t, x, y, velocity_x, velocity_y, shape)
  local body = { type = "character", top_down = true }
  for key, value in pairs(SHAPES[shape or "circle"]) do
    body[key] = value
  end
  local hero = t.scene:add(ms.entity { x = x, y = y, body = body })
  hero:on("update", function(self)
    self.velocity_x, self.velocity_y = velocity_x, velocity_y
  end)
  return hero
end

for shape in pairs(SHAPES) do
  it("slides a " .. shape .. " alike along any diagonal wall", function(t)
    for _, case in ipairs {
      { 1, 0, -45 },
      { 1, 0, 45 },
      { -1, 0, 45 },
      { 0, 1, 45 },
      { 0, -1, 45 },
      { 0, -1, -45 },
    } do
      local wall = t.scene:add(
        ms.rect { x = 400, y = 300, width = 600, height = 10, rotation = case[3], body = "fixed" }
      )
      local hero = walker(t, 400 - case[1] * 30, 300 - case[2] * 30, case[1] * 80, case[2] * 80, shape)
      t:step(30)
      local start = { x = hero.x, y = hero.y }
      t:step(60)
      expect(physics.distance(hero, start)).to_be_near(80 / math.sqrt(2), 0.1)
      expect(hero.body.on_floor).to_be_false()
      hero:destroy()
      wall:destroy()
    end
  end)

  it("does not catch a " .. shape .. " on the seams of a wall, and rests it in a corner", function(t)
    for index = 0, 19 do
      physics.block(t, index * 10, 100, 10, 10)
    end
    physics.block(t, 150, 0, 10, 100)
    local hero = walker(t, 20, 90, 60, 60, shape)
    t:step(60)
    expect(hero.x).to_be_near(80, 0.05)
    t:step(90)
    local x, y = hero.x, hero.y
    t:step(7)
    expect({ hero.x, hero.y, hero.velocity_x, hero.velocity_y, hero.body.wall }).to_equal { x, y, 0, 0, 1 }
  end)
end

it("has no gravity, and is not carried by what it walks into", function(t)
  t.scene:add(ms.rect { x = 100, y = 110, width = 80, height = 10, body = "kinematic", velocity_x = 30 })
  local hero, idle =
    walker(t, 100, 99, 0, 20, "box"),
    t.scene:add(ms.circle { radius = 5, body = { type = "character", top_down = true } })
  t:step(60)
  physics.near({ hero.x, hero.y, idle.y }, { 100, 100, 0 }, 0.05)
end)

it("glides around a corner if it is round, and stops there if it is a box", function(t)
  physics.block(t, 100, 100, 20, 20)
  local round, square = walker(t, 80, 97, 60, 0), walker(t, 80, 123, 60, 0, "box")
  t:step(60)
  expect(round.x).to_be_greater_than(130)
  expect(square.x).to_be_near(95, 0.05)
end)

it("fits a gap of just its width, and does not tunnel", function(t)
  physics.block(t, 100, 85, 50, 10)
  physics.block(t, 100, 105, 50, 10)
  physics.block(t, 300, 0, 1, 200)
  local hero = walker(t, 50, 100, 15000, 0)
  t:step(5)
  physics.near({ hero.x, hero.y }, { 295, 100 }, 0.05)
end)

it("is pushed by a kinematic body, pushes a dynamic one, and reports its contacts", function(t)
  physics.weightless(t)
  t.scene:add(ms.rect { x = 80, y = 0, width = 10, height = 40, body = "kinematic", velocity_x = 60 })
  local pushed, pusher = walker(t, 100, 0, 0, 0), walker(t, 0, 100, 60, 0)
  local crate, wall, met =
    t.scene:add(ms.rect { x = 20, y = 100, width = 8, height = 8, body = "dynamic" }),
    physics.block(t, 30, 190, 10, 20),
    {}
  for _, hero in ipairs { pusher, walker(t, 0, 200, 60, 0) } do
    hero:on("contact", function(_, other)
      met[other] = true
    end)
  end
  t:step(60)
  expect(pushed.x).to_be_near(150, 0.1)
  expect({ crate.x > 60, met[crate], met[wall] }).to_equal { true, true, true }
end)

it("keeps a crowd apart, and out of the walls", function(t)
  physics.block(t, 100, -200, 2, 400)
  local crowd = {}
  for index = 1, 20 do
    crowd[index] = walker(t, index % 4 * 12, math.floor(index / 4) * 12, 90, (10 - index) * 2)
  end
  t:step(120)
  for index, one in ipairs(crowd) do
    expect(one.x).to_be_at_most(95.01)
    for other = 1, index - 1 do
      expect(physics.distance(one, crowd[other])).to_be_greater_than(9.9)
    end
  end
end)

it("is only for characters", function()
  expect(function()
    ms.circle { radius = 5, body = { top_down = true } }
  end).to_fail('top_down is for a body of type "character", not "dynamic"')
end)
