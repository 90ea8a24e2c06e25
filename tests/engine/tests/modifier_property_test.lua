-- A modifier's outcome must not depend on how its time is cut into ticks.

local ms = require "moonstage"

local TREES_PER_SEED = 12
local EASES = { "linear", "quad_in", "sine_in_out", "bounce_out", "back_in", "elastic_out" }
local ALL_KEYS = { "x", "y", "rotation", "scale_x", "scale_y", "skew_x", "skew_y", "alpha" }

local function pick(list)
  return list[math.random(#list)]
end

---Often zero, and mostly tenths, so that ends meet each other and the ends of ticks.
local function random_seconds()
  return pick { 0, math.random(5) / 10, math.random(5) / 10, math.random(500) / 1000 }
end

local function random_points(count)
  local points = {}
  for index = 1, count do
    points[index] = { math.random(-99, 99), math.random(-99, 99) }
  end
  return points
end

local labels = 0

---Logs the callback, with the numbers that its branch owns at that instant.
local function witness(event, keys)
  labels = labels + 1
  local label = event .. " " .. labels
  return function(entity, argument)
    local entry = { label = label .. " " .. tostring(argument) }
    for _, key in ipairs(keys) do
      entry[key] = entity[key]
    end
    table.insert(entity.data, entry)
  end
end

local function random_leaf(options, keys)
  local duration = random_seconds()
  options.duration, options.ease = duration, pick(EASES)
  local owns_position = keys[1] == "x" and keys[2] == "y"
  local kind = pick(owns_position and { "to", "by", "jump", "path", "bezier", "spline" } or { "to", "by" })
  if kind == "to" or kind == "by" then
    options[pick(keys)] = math.random(-99, 99)
  elseif kind == "jump" then
    options.x, options.height, options.jumps = math.random(99), math.random(50), math.random(3)
  else
    options.points = random_points(math.random(3, 4))
    options.on_waypoint = kind == "path" and witness("waypoint", keys) or nil
  end
  return ms[kind](options), duration
end

---Parallel branches get separate numbers: who wins a shared one depends on where ticks end.
---@return ms.Modifier, number length
local function random_tree(depth, keys)
  local options = { delay = math.random() < 0.2 and random_seconds() or 0 }
  options.on_start = math.random() < 0.5 and witness("start", keys) or nil
  options.on_finish = math.random() < 0.5 and witness("finish", keys) or nil
  local kind, length = depth == 0 and "leaf" or pick { "sequence", "parallel", "loop" }, 0
  if kind == "leaf" then
    local leaf, duration = random_leaf(options, keys)
    return leaf, options.delay + duration
  elseif kind == "parallel" and #keys > 1 then
    local split = math.random(#keys - 1)
    for index, share in ipairs { { unpack(keys, 1, split) }, { unpack(keys, split + 1) } } do
      local branch, duration = random_tree(depth - 1, share)
      options[index], length = branch, math.max(length, duration)
    end
    return ms.parallel(options), options.delay + length
  end
  for index = 1, math.random(3) do
    local step, duration = random_tree(math.random(0, depth - 1), keys)
    options[index], length = step, length + duration
  end
  table.insert(options, math.random(#options + 1), ms.call(witness("call", keys)))
  if kind == "loop" then
    options.count, options.on_loop = math.random(0, 3), witness("loop", keys)
    return ms.loop(options), options.delay + length * options.count
  end
  return ms.sequence(options), options.delay + length
end

local function play(t, modifier, length, next_dt)
  local entity, remaining = t.scene:add(ms.entity { x = 3, y = 4 }), length
  local handle = entity:run(modifier)
  repeat
    local dt = math.min(next_dt(), remaining)
    remaining = remaining - dt
    t:step(1, length == 0 and 1 or dt)
    assert(not handle.done or remaining < 1e-5, "it ended early")
  until remaining < 1e-9
  assert(handle.done, "it outlasted its length")
  local log, ending = entity.data, { label = "the end" }
  for _, key in ipairs(ALL_KEYS) do
    ending[key] = entity[key]
  end
  table.insert(log, ending)
  entity:destroy()
  return log
end

local function labels_of(log)
  local sequence = {}
  for index, entry in ipairs(log) do
    sequence[index] = entry.label
  end
  return sequence
end

local function expect_same_log(log, wanted)
  expect(labels_of(log)).to_equal(labels_of(wanted))
  for index, entry in ipairs(wanted) do
    for _, key in ipairs(ALL_KEYS) do
      if entry[key] and math.abs(log[index][key] - entry[key]) > 1e-4 then
        error(string.format("at %s, %s is %g, not %g", entry.label, key, log[index][key], entry[key]))
      end
    end
  end
end

local function constant(dt)
  return function()
    return dt
  end
end

describe("random modifier trees give the same callbacks and values", function()
  for name, next_dt in pairs {
    ["at 60 ticks a second"] = constant(1 / 60),
    ["in tenths of a second"] = constant(0.1),
    ["in uneven steps"] = random_seconds,
  } do
    for seed = 1, 8 do
      it(name .. " as in one step, with seed " .. seed, { seed = seed }, function(t)
        for _ = 1, TREES_PER_SEED do
          local modifier, length = random_tree(3, ALL_KEYS)
          expect_same_log(play(t, modifier, length, next_dt), play(t, modifier, length, constant(length)))
        end
      end)
    end
  end
end)
