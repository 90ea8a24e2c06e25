-- Music is decoded as it plays, and must give the samples of the same file decoded whole.

local ms = require("moonstage")
local wav = require("wav")

local FILES = { "sweep.ogg", "sweep.mp3", "sweep_no_xing.mp3", "sweep.flac", "sweep_ima.wav", "sweep_ms.wav" }

---Starts a file as a sound and as music, and returns both voices and the duration.
local function streamed_and_whole(path, options)
  local sound, music = ms.load.sound(path), ms.load.music(path)
  expect(music.duration).to_be(sound.duration)
  return { sound:play(options), music:play(options) }, sound.duration
end

---Returns the left side, once it has proved the same for both.
local function expect_alike(t, voices, seconds)
  voices[1].volume, voices[2].volume = 1, 0
  local whole = { t:mix(seconds) }
  voices[1].volume, voices[2].volume = 0, 1
  local streamed = { t:mix(seconds) }
  for side, samples in ipairs(whole) do
    for index, sample in ipairs(samples) do
      if math.abs(streamed[side][index] - sample) > 1e-4 then
        local place = "sample %d of side %d, from %.4f s at pitch %.3f, is %f and not %f"
        error(place:format(index, side, voices[1].position, voices[1].pitch, streamed[side][index], sample))
      end
    end
  end
  expect(wav.peak(streamed[1])).to_be_at_least(0.3)
  return streamed[1]
end

local function expect_alike_at_random(t, path)
  local voices, duration = streamed_and_whole(path, { loop = true })
  for _ = 1, 5 do
    local pitch = 1 + math.random() * 3
    voices[1].pitch, voices[2].pitch = pitch, pitch
    t:step(math.random(60))
    expect_alike(t, voices, 1.1 * duration / pitch)
  end
end

for seed, name in ipairs(FILES) do
  describe(name, function()
    it("streams as it sounds from random moments, across its loop", { seed = seed }, function(t)
      expect_alike_at_random(t, "sounds/" .. name)
    end)

    it("goes on from a pause, and then ends", function(t)
      local voices = streamed_and_whole("sounds/" .. name, {})
      t:step(40)
      voices[2]:pause()
      voices[1]:pause()
      t:step(30)
      expect(wav.peak((t:mix(0.02)))).to_be(0)
      voices[2]:resume()
      voices[1]:resume()
      local left = expect_alike(t, voices, 0.5)
      expect(left[#left]).to_be(0)
      t:step(30)
      expect(voices[2].done).to_be_true()
    end)
  end)
end

for _, name in ipairs { "sweep.ogg", "sweep.mp3", "sweep.flac" } do
  it("keeps time through three rounds of " .. name, function(t)
    ms.audio.play_music(ms.load.music("sounds/" .. name), { pitch = 4 })
    local left, worst = t:mix(0.75), 0
    for index = 200, #left do
      worst = math.max(worst, math.abs(left[index] - wav.sweep((index - 1) / 12000 % 1)))
    end
    expect(worst).to_be_near(0, 0.2)
  end)
end

-- Its silent first half has small frames, so a guess from the first ones is far out.
it("counts the frames of a VBR MP3 with no Xing header", function()
  expect(ms.load.music("sounds/sweep_no_xing.mp3").duration).to_be_near(29 * 1152 / 32000, 1e-6)
end)

for _, name in ipairs { "sweep.ogg", "sweep_no_xing.mp3" } do
  it("streams two of " .. name .. " joined end to end", { seed = 7 }, function(t)
    t:edit("assets/" .. name, t:read("assets/sounds/" .. name):rep(2))
    expect(ms.load.music(name).duration).to_be_near(2 * ms.load.sound("sounds/" .. name).duration, 1e-6)
    expect_alike_at_random(t, name)
  end)
end

-- Music of under 4,096 frames is kept whole.
for _, case in ipairs { { 4095, 8000 }, { 4096, 8000 }, { 4097, 44100 }, { 9000, 384000 } } do
  it(("streams %d frames of PCM at %d Hz"):format(case[1], case[2]), { seed = 8 }, function(t)
    t:edit("assets/made.wav", wav.pcm(case[1], case[2]))
    expect_alike_at_random(t, "made.wav")
  end)
end
