local ms = require("moonstage")
local physics = require("physics")

local ELL = { { 0, 0 }, { 40, 0 }, { 40, 10 }, { 10, 10 }, { 10, 40 }, { 0, 40 } }

-- Points in the entity's own space, each at least a pixel from the outline.
local SHAPES = {
  {
    "box",
    { width = 40, height = 20, x = 10 },
    inside = { { 29, 9 }, { -9, -9 } },
    outside = { { 31, 0 }, { -11, 0 }, { 0, 11 } },
  },
  {
    "circle",
    { radius = 20, y = 5 },
    inside = { { 0, 24 }, { 13, 18 } },
    outside = { { 0, -16 }, { 15, 20 } },
  },
  {
    "capsule",
    { shape = "capsule", width = 60, height = 20 },
    inside = { { 29, 0 }, { -20, 9 }, { 26, 6 } },
    outside = { { 28, 8 }, { 0, 11 }, { -31, 0 } },
  },
  {
    "concave polygon",
    { points = ELL },
    inside = { { 39, 5 }, { 5, 39 } },
    outside = { { 15, 15 }, { -1, 5 } },
  },
}

-- Each with where it takes a point of the entity, from the entity's place.
local TRANSFORMS = {
  { "no transform", {}, { 1, 0, 0, 1 } },
  { "a quarter turn", { rotation = 90 }, { 0, -1, 1, 0 } },
  { "a turn of 30", { rotation = 30 }, { 0.75 ^ 0.5, -0.5, 0.5, 0.75 ^ 0.5 } },
  { "a scale", { scale_x = 2, scale_y = 2 }, { 2, 0, 0, 2 } },
  { "an uneven scale", { scale_x = 3 }, { 3, 0, 0, 1 } },
  { "a mirror", { scale_x = -1 }, { -1, 0, 0, 1 } },
  { "a scale and a turn", { scale_x = 2, rotation = 90 }, { 0, -1, 2, 0 } },
}

for _, shape in ipairs(SHAPES) do
  for _, transform in ipairs(TRANSFORMS) do
    it("follows a " .. shape[1] .. " through " .. transform[1] .. ", its own or its parent's", function(t)
      for _, is_parents in ipairs { false, true } do
        local group = t.scene:add(ms.entity { x = 300, y = 200 })
        local target = group:add(ms.rect { width = 200, height = 200, hit_box = shape[2] })
        for key, value in pairs(transform[2]) do
          (is_parents and group or target)[key] = value
        end
        local a, b, c, d = unpack(transform[3])
        for side, wanted in pairs { inside = true, outside = false } do
          for _, point in ipairs(shape[side]) do
            local x, y = 300 + a * point[1] + b * point[2], 200 + c * point[1] + d * point[2]
            local speck = t.scene:add(ms.circle { x = x, y = y, radius = 0.2 })
            expect({
              point,
              target:contains(x, y),
              #group:find_at(x, y) == 1,
              #group:find_in(x - 0.1, y - 0.1, 0.2, 0.2) == 1,
              target:collides_with(speck),
              speck:collides_with(target),
            }).to_equal { point, wanted, wanted, wanted, wanted, wanted }
          end
        end
      end
    end)
  end
end

it("is centred on the entity's box, wherever its anchor is", function(t)
  local target = t.scene:add(ms.rect { width = 100, height = 60, anchor_x = 0, anchor_y = 0 })
  target.hit_box = { radius = 5 }
  expect({ target:contains(50, 30), target:contains(1, 1) }).to_equal { true, false }
end)

it("takes the sides that it leaves out from the entity, as that changes", function(t)
  local target = t.scene:add(ms.rect { width = 100, height = 60, hit_box = { height = 10 } })
  expect({ target:contains(49, 4), target:contains(49, 6), target:contains(90, 0) }).to_equal {
    true,
    false,
    false,
  }
  target.width = 200
  expect(target:contains(90, 0)).to_be_true()
end)

it("has no inside as a chain", function(t)
  local points = { { -50, -50 }, { 50, -50 }, { 50, 50 }, { -50, 50 } }
  local fence = t.scene:add(ms.entity { hit_box = { shape = "chain", points = points } })
  local function meets(x, y)
    return fence:collides_with(t.scene:add(ms.circle { x = x, y = y, radius = 5 }))
  end
  expect({ meets(0, 0), meets(47, 0), meets(0, -54), meets(-50, 0) }).to_equal { false, true, true, false }
end)

it("meets a shape that lies wholly inside a polygon", function(t)
  local outer = t.scene:add(ms.entity { scale_x = 10, scale_y = 10, hit_box = { points = ELL } })
  local inner = t.scene:add(ms.entity { x = 20, y = 20, hit_box = { points = ELL } })
  expect({ outer:collides_with(inner), inner:collides_with(outer) }).to_equal { true, true }
  inner.x, inner.y = 150, 150
  expect({ outer:collides_with(inner), inner:collides_with(outer) }).to_equal { false, false }
end)

it("decides where the pointer hits, also outside what is drawn", function(t)
  local target =
    t.scene:add(ms.rect { x = 100, y = 100, width = 10, height = 100, hit_box = { radius = 30 } })
  local hits = {}
  target:on("pointer_down", function(_, event)
    hits[#hits + 1] = event.x
  end)
  t:click(125, 100)
  t:click(100, 145)
  t:step()
  expect(hits).to_equal { 125 }
end)

it("reads as a copy, and gives way to the drawn shape at nil", function(t)
  local target = t.scene:add(ms.rect { width = 100, height = 100, hit_box = { points = ELL, x = -0.5 } })
  expect(target.hit_box).to_equal { shape = "polygon", points = ELL, x = -0.5 }
  target.hit_box.x = 500
  expect({ target:contains(5, 5), target:contains(-40, -40) }).to_equal { true, false }
  target.hit_box = nil
  expect({ target.hit_box, target:contains(-40, -40) }).to_equal { nil, true }
end)

it("does not pass to the next entity that is made", function(t)
  t.scene:add(ms.rect { width = 100, height = 100, hit_box = { radius = 1 } }):destroy()
  t:step(2)
  expect(t.scene:add(ms.rect { width = 100, height = 100 }):contains(40, 40)).to_be_true()
end)

it("may be a class's default", function(t)
  local Ship = ms.rect:extend { width = 100, height = 100, hit_box = { radius = 4 } }
  t.scene:add(Ship { name = "small" })
  t.scene:add(Ship { name = "large", hit_box = { radius = 40 } })
  expect(physics.names(t.scene:find_at(30, 0))).to_be("large")
  expect(physics.names(t.scene:find_at(3, 0))).to_be("small large")
end)
