local physics = require("physics")

local function heap(t, count, body)
  local balls = {}
  for index = 1, count do
    balls[index] = physics.ball(t, 300, 200, body)
  end
  return balls
end

for name, body in pairs {
  ["dynamic bodies"] = {},
  sensors = { sensor = true },
  characters = { type = "character" },
} do
  it("refuses hundreds of " .. name .. " on one point, and says where", function(t)
    heap(t, 400, body)
    expect(function()
      t:step()
    end).to_fail("too many bodies lie on one another around 300, 200")
  end)
end

it("allows as many on one point when their mask keeps them from meeting", function(t)
  local balls = heap(t, 400, { mask = "level" })
  t:step(6)
  physics.near(balls[400], { x = 300, velocity_y = physics.G / 10 }, 0.1)
end)

it("allows as many fixed bodies on one point", function(t)
  heap(t, 400, { type = "fixed" })
  t:step()
  expect(#t.scene:bodies_at(300, 200)).to_be(400)
end)

it("allows a thousand bodies that each touch their neighbours", function(t)
  physics.floor(t)
  local last
  for index = 0, 999 do
    last = physics.crate(t, index % 200 * 32, physics.FLOOR - 16 - math.floor(index / 200) * 32)
    last.x = last.x - 3200
  end
  t:step(5)
  expect(last.y).to_be_near(physics.FLOOR - 144, 2)
end)
