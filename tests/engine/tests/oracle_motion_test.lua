local game = require "main"
local ms = require "moonstage"
local oracle = require "support.oracle"

local function noting(events, event)
  return function()
    table.insert(events, { ms.time.tick, event })
  end
end

local kinds = {}

function kinds.physics(t, case)
  local body = t.scene:add(ms.entity(case.start))
  body.velocity_x, body.velocity_y = unpack(case.velocity)
  body.acceleration_x, body.acceleration_y = unpack(case.acceleration)
  body.angular_velocity = case.angular_velocity
  oracle.follow(t, case, body, { "x", "y", "rotation", "velocity_x", "velocity_y" })
end

function kinds.timer(t, case)
  local fired, calls = {}, 0
  local function fire(owner)
    calls = calls + 1
    if case.reset_in_callback then
      owner:after(case.interval, fire)
    end
  end
  t.scene[case.auto_reset and "every" or "after"](t.scene, case.interval, fire)
  oracle.play(t, case, function(index)
    fired[index], calls = calls, 0
  end)
  expect(fired).to_equal(case.expect.fired)
end

function kinds.animation(t, case)
  local sheet, events, tiles = game.images.twelve_frames, {}, {}
  expect(sheet.frames).to_be(case.tile_count)
  local options = {
    durations = {},
    count = case.plays >= 0 and case.plays or nil,
    on_start = noting(events, "started"),
    on_loop = noting(events, "loop_finished"),
    on_finish = noting(events, "finished"),
  }
  for index, milliseconds in ipairs(case.durations_ms) do
    options.durations[index] = milliseconds / 1000
  end
  if case.tiles then
    options.frames = {}
    for index, tile in ipairs(case.tiles) do
      options.frames[index] = tile + 1
    end
  else
    options.first, options.last = case.first_tile + 1, case.last_tile + 1
  end

  local sprite = t.scene:add(ms.sprite { image = sheet })
  sprite:animate(options)
  oracle.play(t, case, function(index)
    tiles[index] = sprite.frame - 1
  end)
  expect(tiles).to_equal(case.expect.tile)
  expect(events).to_equal(case.expect.events)
end

function kinds.moving_ball(t, case)
  local events = {}
  local ball = t.scene:add(ms.rect {
    x = case.start.x,
    y = case.start.y,
    anchor_x = 0,
    anchor_y = 0,
    velocity_x = case.speed,
    velocity_y = case.speed,
  })
  ball:on("update", function(self)
    for index, axis in ipairs { "x", "y" } do
      local velocity = self[axis] < 0 and case.speed
        or self[axis] + case.size[index] > case.area[index] and -case.speed
      if velocity and velocity ~= self["velocity_" .. axis] then
        self["velocity_" .. axis] = velocity
        table.insert(events, { ms.time.tick, "bounce_" .. axis })
      end
    end
  end)
  oracle.follow(t, case, ball, { "x", "y" })
  expect(events).to_equal(case.expect.events)
end

local function check(t, case)
  kinds[case.kind](t, case)
end

describe("recorded motion", function()
  oracle.define(fixture("oracle/motion.json").cases, check, {
    -- Once for each multiple of 0.5 that a step of 0.31 passes.
    timer_one_shot_rearmed = oracle.corrected(
      check,
      { fired = { 0, 1, 0, 1, 1, 0, 1, 0, 1, 1, 0, 1, 1, 0 } }
    ),
    animation_exact_round_edge = oracle.corrected(check, {
      tile = { 0, 1, 1, 0, 0, 1, 1, 1, 1, 1 },
      events = { { 1, "started" }, { 4, "loop_finished" }, { 8, "finished" } },
    }),
    animation_jump_past_end = oracle.corrected(check, {
      tile = { 1, 4, 4 },
      events = { { 1, "started" }, { 2, "finished" } },
    }),
  })
end)
