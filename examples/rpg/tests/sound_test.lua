local Player = require "player"
local ms = require "moonstage"

local CAVE = Player.start_in("Cave")

local function loudness(samples)
  local sum = 0
  for _, sample in ipairs(samples) do
    sum = sum + sample * sample
  end
  return math.sqrt(sum / #samples)
end

-- How much of a sound is treble: the differences between samples, for its loudness.
local function brightness(samples)
  local steps = {}
  for index = 2, #samples do
    steps[index - 1] = samples[index] - samples[index - 1]
  end
  return loudness(steps) / loudness(samples)
end

local function solo(t, bus)
  ms.audio.set_volume("music", bus == "music" and 1 or 0)
  ms.audio.set_volume("sound", bus == "sound" and 1 or 0)
  return t:mix(0.5)
end

it("the guardian growls from its side", CAVE, function(t)
  t.scene:find("ember"):destroy()
  Player.new(t):skip_to(t.scene:find("guardian"), -115, 0)
  t:step(10)
  local left, right = solo(t, "sound")
  expect(loudness(right)).to_be_greater_than(loudness(left) * 1.2)
end)

it("the pause stops the world, silences monsters and muffles the music", CAVE, function(t)
  local bat = t.scene:find("monster 3.1")
  t:step(70)
  Player.new(t):skip_to(bat, 0, 0)
  t:step(20)
  expect(loudness((solo(t, "sound")))).to_be_greater_than(0.005)
  local clear = brightness((solo(t, "music")))

  t:press("escape")
  t:step(2)
  local x, y = bat.x, bat.sprite.y
  t:step(90)
  expect({ bat.x, bat.sprite.y }).to_equal { x, y }
  expect(loudness((solo(t, "sound")))).to_be_less_than(0.0001)
  expect(brightness((solo(t, "music")))).to_be_less_than(clear * 0.8)

  t:press("enter")
  t:step(10)
  expect(bat.sprite.y).never.to_be(y)
  expect(loudness((solo(t, "sound")))).to_be_greater_than(0.005)
  expect(ms.audio.bus("music").low_pass).to_be(nil)
end)
