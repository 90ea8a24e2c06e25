local ms = require "moonstage"
local oracle = require "support.oracle"

local PROPERTIES = { "x", "y", "rotation", "scale_x", "scale_y", "skew_x", "skew_y" }
table.move({ "alpha", "red", "green", "blue" }, 1, 4, #PROPERTIES + 1, PROPERTIES)

local DRIVEN_BY = {
  move = { "x", "y" },
  move_x = { "x" },
  move_y = { "y" },
  move_by = { "x", "y" },
  scale = { "scale_x", "scale_y" },
  skew = { "skew_x", "skew_y" },
  skew_x = { "skew_x" },
  skew_y = { "skew_y" },
  rotation = { "rotation" },
  rotation_by = { "rotation" },
  alpha = { "alpha" },
  color = { "red", "green", "blue" },
}

local function spread(keys, values, into)
  for index, key in ipairs(keys) do
    into[key] = type(values) == "table" and values[index] or values
  end
  return into
end

local build

-- Each takes the recorded node, the options so far, a function that notes the node's events, and the log.
local builders = {}

for kind, keys in pairs(DRIVEN_BY) do
  builders[kind] = function(node, options)
    if node.by then
      return ms.by(spread(keys, node.by, options))
    end
    options.from = spread(keys, node.from, {})
    return ms.to(spread(keys, node.to, options))
  end
end

for kind, alpha in pairs { fade_in = 1, fade_out = 0 } do
  builders[kind] = function(_, options)
    options.alpha, options.from = alpha, { alpha = 1 - alpha }
    return ms.to(options)
  end
end

for kind, constructor in pairs {
  quadratic_bezier = ms.bezier,
  cubic_bezier = ms.bezier,
  cardinal_spline = ms.spline,
} do
  builders[kind] = function(node, options)
    options.points, options.tension = node.points, node.tension
    return constructor(options)
  end
end

for _, kind in ipairs { "sequence", "parallel" } do
  builders[kind] = function(node, options, _, log)
    for index, child in ipairs(node.children) do
      options[index] = build(child, child.id, log)
    end
    return ms[kind](options)
  end
end

function builders.delay(node, options)
  return ms.sequence { ms.delay(node.duration), on_start = options.on_start, on_finish = options.on_finish }
end

function builders.jump(node, options)
  options.from, options.height, options.jumps = spread(DRIVEN_BY.move, node.from, {}), node.height, node.jumps
  return ms.jump(spread(DRIVEN_BY.move, node.to, options))
end

function builders.path(node, options, note)
  options.points = node.points
  function options.on_waypoint(_, point)
    if point > 1 then
      note("waypoint_finished", point - 2)
    end
    if point < #node.points then
      note("waypoint_started", point - 1)
    end
  end
  return ms.path(options)
end

function builders.loop(node, options, note, log)
  local round = 0
  options.count = node.count >= 0 and node.count or nil
  options[1] = ms.sequence {
    build(node.child, node.child.id, log),
    on_start = function()
      note("loop_started", options.count and round)
    end,
  }
  function options.on_loop(_, rounds)
    note("loop_finished", options.count and rounds - 1)
    round = rounds % (options.count or math.huge)
  end
  return ms.loop(options)
end

local function add_event(log, id, step, event, index)
  log[id] = log[id] or {}
  table.insert(log[id], table.concat({ step, event, index }, " "))
end

function build(node, id, log, after_finish)
  local function note(event, index)
    if id then
      add_event(log, id, ms.time.tick, event, index)
    end
  end
  local options = { duration = node.duration, ease = node.ease }
  -- Nodes with no id get no callbacks, so that both ways of playing are covered.
  if id then
    function options.on_start()
      note("started")
    end
    function options.on_finish(entity)
      note("finished")
      if after_finish then
        entity:run(after_finish)
      end
    end
  end
  return builders[node.type](node, options, note, log)
end

local function start(t, case, log)
  local entity = t.scene:add(ms.entity(case.start))
  entity:run(build(case.modifier, "root", log, case.then_register and build(case.then_register, "next", log)))
  return entity
end

local function check(t, case)
  local log, wanted = {}, {}
  oracle.follow(t, case, start(t, case, log), PROPERTIES)
  for _, event in ipairs(case.expect.events) do
    add_event(wanted, event[2], event[1], event[3], event[4])
  end
  expect(log).to_equal(wanted)
end

---The corrected tracks of a case whose root starts on step 1 and finishes on `last_step`.
local function answer(last_step, tracks)
  tracks.events = tracks.events or {}
  table.insert(tracks.events, 1, { 1, "root", "started" })
  table.insert(tracks.events, { last_step, "root", "finished" })
  return oracle.corrected(check, tracks)
end

local answers = {
  zero_duration_move = answer(1, { x = { 100, 100 }, y = { 50, 50 } }),
  zero_duration_rotation_by = answer(1, { rotation = { 90, 90 } }),
  zero_duration_inside_sequence = answer(
    4,
    { x = { 30, 50, 50, 50 }, y = { 0, 10, 40, 50 }, alpha = { 1, 0, 0, 0 } }
  ),
  zero_delay_last_on_boundary = answer(2, { x = { 25, 50, 50, 50 } }),
  -- A timed step starts once there is time for it, like the successor of one that ends with a tick.
  zero_dt_first = oracle.corrected(
    check,
    { x = { 0, 0, 55, 100 }, events = { { 3, "root", "started" }, { 4, "root", "finished" } } }
  ),
  loop_count_zero = answer(1, { x = { 0, 0, 0 } }),
  path_repeated_last_point = answer(4, {
    x = { 30, 60, 90, 100, 100 },
    events = {
      { 1, "root", "waypoint_started", 0 },
      { 4, "root", "waypoint_finished", 0 },
      { 4, "root", "waypoint_started", 1 },
      { 4, "root", "waypoint_finished", 1 },
    },
  }),
  -- 1000 * 2 ^ (10 * (t - 1))
  move_exponential_in = answer(4, { x = { 5.524272, 31.25, 176.7767, 1000, 1000 } }),
  -- The last branch wins while it runs, on its last step too; then the second does.
  parallel_same_property = answer(4, { x = { 925, 950, 575, 600 } }),
  chained_from_listener = answer(2, {
    x = { 30, 50, 50, 50, 50 },
    y = { 0, 10, 40, 50, 50 },
    events = { { 2, "next", "started" }, { 4, "next", "finished" } },
  }),
}

function answers.loop_endless_zero_duration(t, case)
  expect(function()
    start(t, case, {})
  end).to_fail("an endless loop must take some time")
end

function answers.jump_with_undershooting_ease(t, case)
  local entity, ground = start(t, case, {}), 300
  oracle.play(t, case, function(index)
    oracle.near(entity.x, case.expect.x[index], oracle.PIXELS, "x")
    if case.expect.x[index] < 0 then
      expect(entity.y).to_be_at_most(ground)
      expect(entity.y).to_be_at_least(ground - case.modifier.height)
    else
      oracle.near(entity.y, case.expect.y[index], oracle.PIXELS, "y")
    end
  end)
end

function answers.spline_with_undershooting_ease(t, case)
  local entity, undershoots = start(t, case, {}), 0
  oracle.play(t, case, function(index)
    if ms.ease.elastic_in(index / 16) < -1e-6 then
      -- The spline sets off to the right, so before its start it must not be on that side.
      undershoots = undershoots + 1
      expect(entity.x).to_be_at_most(0)
    else
      oracle.near(entity.x, case.expect.x[index], oracle.PIXELS, "x")
      oracle.near(entity.y, case.expect.y[index], oracle.PIXELS, "y")
    end
  end)
  expect(undershoots).to_be_greater_than(0)
end

describe("recorded modifiers", function()
  oracle.define(fixture("oracle/modifiers.json").cases, check, answers)
end)
