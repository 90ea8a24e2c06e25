local wav = require("wav")
local ms = require("moonstage")

local function sine()
  return ms.load.sound("sounds/sine.wav")
end

local function level(t)
  return wav.peak((t:mix(0.05)))
end

for _, format in ipairs { "wav", "flac", "ogg", "mp3" } do
  for _, call in ipairs { "sound", "music" } do
    it("loops " .. format .. " as " .. call .. " with no gap or spike", function(t)
      local sound = ms.load[call]("sounds/sine." .. format)
      expect(sound.duration).to_be_near(0.1, 1e-4)
      sound:play { loop = true }
      local left, worst = t:mix(0.32), 0
      for index = 100, #left - 1200 do
        -- 1,200 samples are eleven periods.
        worst = math.max(worst, math.abs(left[index] - left[index + 1200]))
      end
      expect(wav.peak(left)).to_be_near(0.5, 0.08)
      expect(worst).to_be_near(0, (format == "wav" or format == "flac") and 0.002 or 0.15)
    end)
  end
end

it("lists what has played since the last asking", function(t)
  sine():play()
  sine():play()
  expect(t:sounds()).to_equal { "sounds/sine.wav", "sounds/sine.wav" }
  expect(t:sounds()).to_equal {}
end)

for pitch, ticks in pairs { [0.5] = 12, [1] = 6, [2] = 3 } do
  it("plays and finishes on game time at pitch " .. pitch, function(t)
    local finished, crossings = 0, 0
    sine():play {
      pitch = pitch,
      on_finish = function()
        finished = finished + 1
      end,
    }
    local left = t:mix(0.05)
    for index = 2, #left do
      crossings = crossings + (left[index - 1] < 0 and left[index] >= 0 and 1 or 0)
    end
    expect(crossings).to_be_near(22 * pitch, 1)
    expect(t:step_until(function()
      return finished > 0
    end)).to_be(ticks)
    t:step(20)
    expect({ finished, level(t) }).to_equal { 1, 0 }
  end)
end

it("multiplies the volumes of the voice, its bus and the master", function(t)
  local voice = sine():play { volume = 0.5, bus = "ui" }
  expect(level(t)).to_be_near(0.25, 0.005)
  ms.audio.set_volume("ui", 0.5)
  ms.audio.set_volume("master", 0.5)
  ms.audio.set_volume("music", 0)
  expect(level(t)).to_be_near(0.0625, 0.002)
  voice.volume = 0
  expect(level(t)).to_be(0)
end)

it("pans without clipping", function(t)
  sine():play { pan = 1 }
  local left, right = t:mix(0.05)
  expect(wav.peak(left)).to_be_near(0, 0.001)
  expect(wav.peak(right)).to_be_near(0.6, 0.11)
end)

it("keeps a stereo file's sides apart", function(t)
  ms.load.sound("sounds/left.wav"):play()
  local left, right = t:mix(0.02)
  expect(wav.peak(left)).to_be_near(0.5, 0.01)
  expect(wav.peak(right)).to_be(0)
end)

it("fades in and out", function(t)
  local voice = sine():play { loop = true, fade = 1 }
  t:step(30)
  expect(level(t)).to_be_near(0.25, 0.02)
  t:step(30)
  voice:stop(0.5)
  t:step(15)
  expect(level(t)).to_be_near(0.25, 0.03)
  t:step(15)
  expect(voice.done).to_be_true()
end)

it("takes the whole fade out when stopped during its fade in", function(t)
  local voice = sine():play { loop = true, fade = 1 }
  t:step(30)
  voice:stop(1)
  t:step(45)
  expect(voice.done).to_be_false()
  expect(level(t)).to_be_near(0.0625, 0.01)
end)

it("pauses and resumes", function(t)
  local voice = sine():play()
  t:step(2)
  voice:pause()
  t:step(30)
  expect(level(t)).to_be(0)
  voice:resume()
  expect(t:step_until(function()
    return voice.done
  end)).to_be(4)
end)

it("keeps music across scenes, and ends a scene's loops", function(t)
  local music, hum = ms.audio.play_music(ms.load.music("sounds/long.flac")), sine():play { loop = true }
  ms.director.replace("other")
  t:step(10)
  expect({ music.done, hum.done }).to_equal { false, true }
  expect(level(t)).to_be_near(0.5, 0.01)
  expect(ms.audio.play_music(ms.load.music("sounds/long.flac")).position).to_be_near(10 / 60)
end)

it("lets an effect ring on into the next scene, without its callback", function(t)
  local called = false
  ms.load.sound("sounds/long.flac"):play {
    on_finish = function()
      called = true
    end,
  }
  ms.director.replace("other")
  t:step(5)
  expect(level(t)).to_be_near(0.5, 0.01)
  t:step(60)
  expect(called).to_be_false()
end)

it("crossfades music", function(t)
  local old = ms.audio.play_music(ms.load.music("sounds/long.flac"))
  t:step()
  local new = ms.audio.play_music(ms.load.music("sounds/sine.flac"), { fade = 1, volume = 0 })
  t:step(30)
  expect(level(t)).to_be_near(0.25, 0.02)
  t:step(31)
  expect({ old.done, new.done }).to_equal { true, false }
end)

it("lets a finish callback play the next sound", function(t)
  local rounds = 0
  local function again()
    rounds = rounds + 1
    sine():play { on_finish = again }
  end
  again()
  t:step(30)
  expect(rounds).to_be(6)
end)

it("keeps music through a flood of effects", function()
  local music = ms.audio.play_music(ms.load.music("sounds/long.flac"), { loop = false })
  for _ = 1, 1000 do
    sine():play()
  end
  expect(music.done).to_be_false()
end)

for _, call in ipairs { "sound", "music" } do
  it("plays a FLAC with an ID3v1 tag as " .. call, function(t)
    t:edit("assets/tagged.flac", t:read("assets/sounds/long.flac") .. "TAG" .. string.rep("\0", 125))
    ms.load[call]("tagged.flac"):play()
    expect(level(t)).to_be_near(0.5, 0.01)
  end)
end

it("keeps the music when every voice is a loop", function()
  local sound, voices = ms.load.sound("sounds/sine.wav"), {}
  repeat
    voices[#voices + 1] = sound:play { loop = true }
  until voices[1].done or #voices > 1 and voices[#voices - 1].done
  local music = ms.audio.play_music(ms.load.music("sounds/long.flac"))
  sound:play()
  expect(music.done).to_be_false()
end)
