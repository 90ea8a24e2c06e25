local ms = require("moonstage")

local function add(parent, properties)
  return parent:add(ms.entity(properties))
end

it("scales runs, motion and update for a subtree, and not for the hud", function(t)
  local group = add(t.scene, { time_scale = 0.5 })
  local slow, label, seen, fired =
    add(group, { velocity_x = 60 }), add(t.scene.hud, { velocity_x = 60 }), 0, nil
  t.scene.time_scale = 0.5
  slow:run(ms.to { y = 100, duration = 1 })
  slow:after(0.25, function()
    fired = ms.time.tick
  end)
  slow:on("update", function(_, dt)
    seen = seen + dt
  end)
  t:step(120)
  expect({ fired, math.floor(slow.x + 0.5), math.floor(slow.y + 0.5), math.floor(label.x + 0.5) }).to_equal {
    60,
    30,
    50,
    120,
  }
  expect(seen).to_be_near(0.5)
end)

it("stands still at 0, goes on from there, and follows a change of parent", function(t)
  local stopped = add(t.scene, { time_scale = 0 })
  local mover, updates = add(stopped, { velocity_x = 60 }), 0
  mover:on("update", function(_, dt)
    updates = updates + (dt == 0 and 1 or 0)
  end)
  t:step(10)
  expect({ mover.x, updates }).to_equal { 0, 10 }
  t.scene:add(mover)
  t:step(10)
  expect(mover.x).to_be_near(10)
  stopped:destroy()
  t:step()
  local heirs = { add(t.scene, { velocity_x = 60 }), add(t.scene, { velocity_x = 60 }) }
  t:step(10)
  expect(heirs[1].x + heirs[2].x).to_be_near(20)
end)

it("follows the same arc at any scale", function(t)
  local plain = add(t.scene, { velocity_y = -300, acceleration_y = 900 })
  t:step(20)
  plain.paused = true
  local slow = add(t.scene, { velocity_y = -300, acceleration_y = 900, time_scale = 0.25 })
  t:step(80)
  expect(slow.y).to_be_near(plain.y)
end)

it("converts left-over time between two clocks", function(t)
  local fast, plain = add(t.scene, { time_scale = 4 }), add(t.scene, {})
  fast:after(0.04, function()
    plain:run(ms.to { x = 1000, duration = 1 })
  end)
  t:step(6)
  expect(plain.x).to_be_near(90)
end)

it("scales many runs on several threads alike", function(t)
  local group, slide = add(t.scene, { time_scale = 0.5 }), ms.to { x = 60, duration = 1 }
  for _ = 1, 10000 do
    add(group, {}):run(slide)
  end
  t:step(20)
  expect(group:children()[9000].x).to_be_near(10)
end)

local function times(handle)
  return string.format("%.3f %.3f %.2f", handle.elapsed, handle.remaining, handle.progress)
end

it("gives the elapsed and remaining time of every kind of run", function(t)
  local box, step = add(t.scene, {}), ms.by { x = 1, duration = 0.2 }
  local handles = {
    box:after(2, print),
    box:run(ms.sequence { step, ms.parallel { step, ms.loop { step, count = 3 } }, delay = 0.2 }),
    box:every(0.3, function() end),
    box:task(function()
      ms.wait(0.1)
      ms.wait(1)
    end),
    box:run(step),
    box:run(ms.sequence { step, ms.loop { step } }),
  }
  expect(times(handles[2])).to_be("0.000 1.000 0.00")
  t:step(30)
  for index, wanted in ipairs {
    "0.500 1.500 0.25",
    "0.500 0.500 0.50",
    "0.200 0.100 0.67",
    "0.400 0.600 0.40",
    "0.000 0.000 1.00",
    "0.500 inf 0.00",
  } do
    expect(times(handles[index])).to_be(wanted)
  end
  handles[1]:pause()
  t:step(30)
  expect(times(handles[1])).to_be("0.500 1.500 0.25")
end)

it("gives those times inside the run's own callback", function(t)
  local seen, handle
  handle = t.scene:run(ms.sequence {
    ms.delay(0.105),
    ms.call(function()
      seen = times(handle)
    end),
    ms.delay(0.895),
  })
  t:step(10)
  expect(seen).to_match("^0.105 0.895")
end)

it("takes a property from older modifiers, which keep their others", function(t)
  local box = t.scene:add(ms.entity:extend { glow = 0 } {})
  local slide = box:run(ms.to { x = 600, y = 600, glow = 600, duration = 10 })
  local curve = box:run(ms.sequence { ms.delay(1), ms.jump { x = 5, y = 5, height = 0, duration = 0.5 } })
  t:step(30)
  box:run(ms.sequence { ms.to { x = -1, glow = -1, duration = 0.1, overwrite = true } })
  t:step(150)
  expect({ box.x, box.glow, slide.done, curve.done }).to_equal { -1, -1, false, true }
  expect(box.y).to_be_near(180)
end)

it("cancels a modifier that has no property left, and no other", function(t)
  local box, other, finished = add(t.scene, {}), add(t.scene, {}), 0
  local function count()
    finished = finished + 1
  end
  local pulse = ms.loop { ms.to { scale = 2, duration = 0.1 }, on_loop = count }
  local own, others, wait = box:run(pulse), other:run(pulse), box:run(ms.delay(1))
  box:run(ms.to { scale = 1, duration = 0, overwrite = true })
  t:step(6)
  expect({ own.done, others.done, wait.done, finished, box.scale }).to_equal { true, false, false, 1, 1 }
end)

it("overwrites from a callback of the older modifier", function(t)
  local box = add(t.scene, {})
  local old = box:run(ms.sequence {
    ms.call(function()
      box:run(ms.to { x = 5, duration = 0.1, overwrite = true })
    end),
    ms.to { x = 100, duration = 1 },
  })
  t:step(70)
  expect({ box.x, old.done }).to_equal { 5, true }
end)
