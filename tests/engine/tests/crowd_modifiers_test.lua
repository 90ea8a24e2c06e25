-- Thousands of modifiers that call no script are played on several threads. A callback keeps a run in line, so a
-- copy that has one shows what the result must be.
local ms = require "moonstage"

local COUNT = 12000

local function dance(seed, on_start)
  local duration = 0.02 + seed % 17 / 100
  return ms.loop {
    ms.to { rotation = seed, duration = duration, ease = "quad_out" },
    ms.parallel {
      ms.by { x = seed % 5, duration = duration },
      ms.to { alpha = 0.5, scale = 2, from = { scale = 1 }, duration = duration / 2 },
    },
    ms.jump { y = seed % 9, height = 3, duration = duration },
    count = 1 + seed % 3,
    on_start = on_start,
  }
end

local function state(entity)
  return { entity.x, entity.y, entity.rotation, entity.alpha, entity.scale_y }
end

for name, pick in pairs {
  ["in the order of their entities"] = function(index)
    return index
  end,
  ["on entities in any order"] = function()
    return math.random(COUNT)
  end,
  ["several to an entity"] = function(index)
    return math.ceil(index / 3)
  end,
} do
  it("a crowd of modifiers plays as each does alone, " .. name, function(t)
    local crowds, runs, owners = { {}, {} }, { {}, {} }, {}
    for index = 1, COUNT do
      owners[index] = pick(index)
    end
    for side, on_start in ipairs { false, type } do
      for index = 1, COUNT do
        crowds[side][index] = t.scene:add(ms.entity {})
      end
      for index, owner in ipairs(owners) do
        runs[side][index] = crowds[side][owner]:run(dance(index, on_start or nil))
      end
    end
    for _ = 1, 4 do
      for _ = 1, 30 do
        local index, verb = math.random(COUNT), ({ "pause", "resume", "cancel" })[math.random(3)]
        runs[1][index][verb](runs[1][index])
        runs[2][index][verb](runs[2][index])
      end
      t:step(6)
      for index = 1, COUNT, 7 do
        expect(state(crowds[1][index])).to_equal(state(crowds[2][index]))
        expect(runs[1][index].done).to_be(runs[2][index].done)
      end
    end
  end)
end

it("a callback in a crowd sees the runs before it played, and those after it not", function(t)
  local crowd, seen = {}, nil
  for index = 1, 2 * COUNT do
    crowd[index] = t.scene:add(ms.entity {})
    crowd[index]:run(index ~= COUNT and ms.to { x = 60, duration = 1 } or ms.call(function()
      seen = { crowd[1].x, crowd[COUNT - 1].x, crowd[COUNT + 1].x, crowd[2 * COUNT].x }
    end))
  end
  t:step(1, 0.5)
  expect(seen).to_equal { 30, 30, 0, 0 }
end)

it("a modifier in a crowd that takes too many steps is an error", function(t)
  for index = 1, COUNT do
    t.scene:add(ms.entity {}):run(ms.loop { ms.by { x = 1, duration = index == 9000 and 1e-5 or 1 } })
  end
  expect(function()
    t:step(1, 20)
  end).to_fail("steps")
end)
