local ms = require("moonstage")
local wav = require("wav")

local function hum(options)
  options.loop = options.loop ~= false
  return ms.load.sound("sounds/sine.wav"):play(options)
end

local function levels(t)
  local left, right = t:mix(0.05)
  return wav.peak(left), wav.peak(right)
end

local function at(t, x)
  return t.scene:add(ms.entity { x = t.scene.camera.x + x, y = t.scene.camera.y })
end

it("is louder nearby, on the side of its entity, and follows that", function(t)
  local source = at(t, 0)
  hum { from = source, range = 400, near = 100 }
  local full = levels(t)
  source.x = source.x + 250
  t:step()
  local left, right = levels(t)
  expect(right).to_be_greater_than(2 * left)
  expect(math.sqrt((left ^ 2 + right ^ 2) / 2) / full).to_be_near(0.25, 0.01)
  t.scene.camera.rotation = 180
  t:step()
  expect((levels(t))).to_be_near(right, 0.005)
  source.x = source.x + 150
  t:step()
  expect({ levels(t) }).to_equal { 0, 0 }
  t.scene.listener = at(t, 390)
  t:step()
  expect(math.max(levels(t))).to_be_near(full, 0.02)
end)

for name, stop in pairs {
  paused = function(group)
    group.paused = true
  end,
  ["stopped in time"] = function(group)
    group.time_scale = 0
  end,
  ["under a menu"] = function(_, t)
    t:edit("scripts/menu.lua", 'return { scene = function() return require("moonstage").scene {} end }')
    ms.director.push("menu")
  end,
} do
  it("waits while its entity is " .. name, function(t)
    local group = at(t, 0)
    local growl, click = hum { from = group:add(ms.entity {}) }, hum { volume = 0 }
    stop(group, t)
    t:step(2)
    local position, other = growl.position, click.position
    t:step(2)
    expect({ growl.position, click.position ~= other, levels(t) }).to_equal { position, true, 0, 0 }
  end)
end

it("stops a loop with its entity, and lets a single sound end", function(t)
  local source = at(t, 100)
  local loop, once = hum { from = source }, hum { from = source, loop = false }
  source:destroy()
  t:step()
  local left, right = levels(t)
  expect({ loop.done, once.done, right > left }).to_equal { true, false, true }
end)

for _, call in ipairs { "sound", "music" } do
  local function sweep(options)
    return ms.load[call]("sounds/sweep.flac"):play(options)
  end

  ---Requires that the mix, from this second on, is the sweep from that one.
  local function expect_sweep(left, from, wanted)
    local errors = {}
    for lag = 0, 6 do
      errors[lag + 1] = 0
      for index = 100, 600 do
        local sample = left[math.floor(from * 48000 + 0.5) + index + lag]
        errors[lag + 1] = math.max(errors[lag + 1], math.abs(sample - wav.sweep(wanted + index / 48000)))
      end
    end
    expect(math.min(unpack(errors))).to_be_less_than(0.06)
  end

  it("seeks in " .. call, function(t)
    local voice = sweep { position = 0.25 }
    expect_sweep(t:mix(0.05), 0, 0.25)
    voice.position = 0.7
    expect_sweep(t:mix(0.05), 0, 0.7)
    t:step(19)
    expect(voice.done).to_be_true()
  end)

  it("plays the intro of " .. call .. " once, and then loops between two points", function(t)
    local voice = sweep { loop_start = 0.3, loop_end = 0.55 }
    local left = t:mix(0.9)
    expect_sweep(left, 0.1, 0.1)
    expect_sweep(left, 0.55, 0.3)
    expect_sweep(left, 0.85, 0.35)
    t:step(54)
    expect(voice.position).to_be_near(0.4)
  end)
end

it("pauses a bus, or all through the master", function(t)
  local growl, song = hum { bus = "monsters" }, hum { bus = "music", volume = 0 }
  ms.audio.bus("monsters").paused = true
  t:step(2)
  expect({ growl.position, song.position > 0, (levels(t)) }).to_equal { 0, true, 0 }
  ms.audio.bus("monsters").paused, ms.audio.bus("master").paused = nil, true
  t:step()
  expect(growl.position).to_be(0)
  ms.audio.bus("master").paused = false
  expect((levels(t))).to_be_greater_than(0.4)
end)

for _, bus in ipairs { "master", "sound", "cave" } do
  it("filters and reverberates the bus " .. bus, function(t)
    hum { bus = bus == "master" and "any" or bus, loop = false }
    local function tail()
      return wav.peak({ unpack(t:mix(0.3), 7200, 14000) })
    end
    ms.audio.bus(bus).low_pass = 60
    expect({ levels(t) < 0.1, tail() < 1e-4 }).to_equal { true, true }
    ms.audio.bus(bus).low_pass, ms.audio.bus(bus).reverb = nil, 0.5
    expect({ levels(t) > 0.3, tail() > 0.01, ms.audio.bus(bus).low_pass }).to_equal { true, true }
  end)
end

it("ducks a bus while another has a voice", function(t)
  local music = ms.audio.bus("music")
  music.duck_under, music.duck_volume, music.duck_fade = "speech", 0.2, 0.1
  hum { bus = "music" }
  local full, line = levels(t), hum { bus = "speech", volume = 0 }
  for _, step in ipairs { { 3, 0.6 }, { 10, 0.2 }, { 3, 0.6, line }, { 3, 1 } } do
    if step[3] then
      line:stop()
    end
    t:step(step[1])
    expect(levels(t) / full).to_be_near(step[2], 0.02)
  end
end)

it("explains mistakes", function()
  for message, options in pairs {
    ["range needs the option from"] = { range = 5 },
    ["from must be an entity"] = { from = { x = 1 } },
    ["loop_start must be from 0 to 0.04"] = { loop_start = 0.06, loop_end = 0.05 },
    ["position must be from 0 to 0.1"] = { position = 3 },
  } do
    expect(function()
      hum(options)
    end).to_fail(message)
  end
  expect(function()
    for index = 1, 14 do
      ms.audio.bus("bus" .. index).reverb = 0.5
    end
  end).to_fail('"bus14" would be one more')
end)

it("mixes a streamed loop with no gap, however short it is", function(t)
  for _, length in ipairs { 0.01, 0.33 } do
    local voice = ms.load.music("sounds/long.flac"):play { loop_start = 0.1, loop_end = 0.1 + length }
    local silent, longest = 0, 0
    for _, sample in ipairs((t:mix(3))) do
      silent = sample == 0 and silent + 1 or 0
      longest = math.max(longest, silent)
    end
    expect(longest).to_be_less_than(8)
    voice:stop()
  end
end)

it("drops the most distant loop at the limit of voices", function(t)
  local near, far = hum { from = at(t, 0) }, at(t, 5000)
  for _ = 1, 300 do
    hum { from = far }
  end
  expect(near.done).to_be_false()
end)

it("hears what a camera that is zoomed out shows, and the hud from nowhere", function(t)
  t.scene.camera.zoom = 0.25
  local voice = hum { from = at(t, t.scene.width * 1.5) }
  expect(select(2, levels(t))).to_be_greater_than(0.05)
  voice:stop()
  t.scene.listener = at(t, 900)
  hum { from = t.scene.hud:add(ms.entity {}) }
  local left, right = levels(t)
  expect({ left > 0.1, left }).to_equal { true, right }
end)
