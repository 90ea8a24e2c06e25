local ms = require("moonstage")

it("emits at its rate, however low", function(t)
  local fast, slow =
    t.scene:add(ms.particles { rate = 90, lifetime = 10 }),
    t.scene:add(ms.particles { rate = 2, lifetime = 10 })
  t:step(120)
  expect(fast.count).to_be_near(180, 1)
  expect(slow.count).to_be_near(4, 1)
end)

it("bursts at once, and lets each live its lifetime", function(t)
  local emitter = t.scene:add(ms.particles { emitting = false, lifetime = 0.5 })
  emitter:burst(40)
  expect(emitter.count).to_be(40)
  t:step(29)
  expect(emitter.count).to_be(40)
  t:step(2)
  expect(emitter.count).to_be(0)
end)

it("keeps to its limit, and clears", function(t)
  local emitter = t.scene:add(ms.particles { rate = 1000, limit = 25 })
  emitter:burst(100)
  t:step(10)
  expect(emitter.count).to_be(25)
  emitter:clear()
  expect(emitter.count).to_be(0)
end)

it("stands still while paused", function(t)
  local emitter = t.scene:add(ms.particles { lifetime = 0.2 })
  t:step(6)
  local count = emitter.count
  emitter.paused = true
  t:step(60)
  expect(emitter.count).to_be(count)
end)

it("leaves the game's random stream alone", function(t)
  math.randomseed(7)
  local next_number = math.random()
  math.randomseed(7)
  t.scene:add(ms.particles { speed = { 1, 99 } }):burst(50)
  t:step(10)
  expect(math.random()).to_be(next_number)
end)

it("leaves the hash alone", function(t)
  local emitter = t.scene:add(ms.particles {})
  t:step(10)
  local before = t:hash()
  emitter:burst(50)
  expect(t:hash()).to_be(before)
end)

it("names a bad setting", function()
  expect(function()
    ms.particles { shape = "rnig" }
  end).to_fail("ring")
  expect(function()
    ms.particles { rate = 0 / 0 }
  end).to_fail("rate")
  expect(function()
    ms.particles { speed = { 1, 2, 3 } }
  end).to_fail("speed")
  expect(function()
    ms.particles { colors = { "red", "nope" } }
  end).to_fail("colors")
end)
