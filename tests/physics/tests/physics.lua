-- What the tests share. A tick is 1/60 s, gravity is 980, and a square of 32 pixels has a mass of 1.

local ms = require("moonstage")

local physics = { G = 980, FLOOR = 500 }

local function with(properties, more)
  for key, value in pairs(more or {}) do
    properties[key] = value
  end
  return properties
end

---A square of 32 pixels, dynamic unless `body` says otherwise.
function physics.crate(t, x, y, body, more)
  return t.scene:add(ms.rect(with({ x = x, y = y, width = 32, height = 32, body = body or {} }, more)))
end

---A circle with a radius of 10.
function physics.ball(t, x, y, body, more)
  return t.scene:add(ms.circle(with({ x = x, y = y, radius = 10, body = body or {} }, more)))
end

---A box given by its top left corner, fixed unless `body` says otherwise.
function physics.block(t, left, top, width, height, body, more)
  local place = { x = left + width / 2, y = top + height / 2, width = width, height = height }
  return t.scene:add(ms.rect(with(with(place, { body = with({ type = "fixed" }, body) }), more)))
end

function physics.floor(t, body)
  return physics.block(t, -4000, physics.FLOOR, 8000, 100, body, { name = "floor" })
end

---A character 20 wide and 40 tall, given by the middle of its feet. It walks at `data.speed`.
function physics.hero(t, x, feet, body)
  local hero = t.scene:add(ms.rect {
    x = x,
    y = feet,
    width = 20,
    height = 40,
    anchor_y = 1,
    body = with({ type = "character" }, body),
  })
  hero:on("update", function(self)
    self.velocity_x = self.data.speed or 0
  end)
  return hero
end

function physics.weightless(t)
  t.scene.gravity_y = 0
end

---Checks each number of `wanted` against the same key of `actual`.
function physics.near(actual, wanted, tolerance)
  local seen = {}
  for key, value in pairs(wanted) do
    local number = actual[key]
    seen[key] = number and math.abs(number - value) <= (tolerance or 1e-3) and value or number
  end
  expect(seen).to_equal(wanted)
end

---Steps, and returns the least and the most that `measure` gave after any tick.
function physics.range(t, ticks, measure)
  local least, most = math.huge, -math.huge
  for _ = 1, ticks do
    t:step()
    local value = measure()
    least, most = math.min(least, value), math.max(most, value)
  end
  return least, most
end

---The same for a property.
function physics.range_of(t, ticks, entity, key)
  return physics.range(t, ticks, function()
    return entity[key]
  end)
end

function physics.distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
end

---A list that grows by the name of each of these events, with the value or the other entity's name.
function physics.log(entity, ...)
  local log = {}
  for _, event in ipairs { ... } do
    entity:on(event, function(_, detail)
      local kind = type(detail)
      detail = (kind == "table" or kind == "userdata") and detail.name or detail
      log[#log + 1] = detail == nil and event or event .. " " .. tostring(detail)
    end)
  end
  return log
end

function physics.names(entities)
  local names = {}
  for index, item in ipairs(entities) do
    names[index] = (item.entity or item).name
  end
  return table.concat(names, " ")
end

function physics.color(t, x, y)
  return string.format("%02x%02x%02x", t:pixel(x, y))
end

---`mistake` must fail with that text, at one of its own lines.
function physics.refuses(text, mistake)
  local ok, problem = pcall(mistake)
  expect(ok and "it was accepted" or problem).to_contain(text)
  expect(problem).to_match("^tests/[%w_]+_test%.lua:%d+: ")
end

return physics
