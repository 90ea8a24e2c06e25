local ms = require("moonstage")
local wav = require("wav")

local chunk, file = wav.chunk, wav.file
local UNKNOWN = 0xffffffff

local function load(t, call, bytes, name)
  t:edit("assets/" .. (name or "made.wav"), bytes)
  local sound = ms.load[call](name or "made.wav")
  -- Asking for the duration waits for the file, so a refusal is raised here.
  expect(sound.duration).to_be_at_least(0)
  return sound
end

local function expect_sweep(t, sound)
  sound:play()
  local left, worst = t:mix(0.7), 0
  -- A lossy codec takes a moment to settle.
  for index = 1000, #left do
    worst = math.max(worst, math.abs(left[index] - wav.sweep((index - 1) / 48000)))
  end
  expect(worst).to_be_near(0, 0.1)
end

local FORMAT = wav.format(1, 8000, 16)

local function data(size, bits)
  return chunk("data", wav.samples(6000, 8000, bits or 16), size)
end

for _, call in ipairs { "sound", "music" } do
  describe("load." .. call, function()
    local function expect_whole(t, bytes)
      local sound = load(t, call, bytes)
      expect(sound.duration).to_be_near(0.75, 1e-6)
      expect_sweep(t, sound)
    end

    -- A program that writes to a pipe cannot go back for the sizes, and each leaves its own stand-in.
    for _, sizes in ipairs {
      { UNKNOWN, UNKNOWN },
      { 0x7ffff024, 0x7ffff000 },
      { 0x80000024, 0x80000000 },
      { 36, 0 },
      { 0, 0 },
    } do
      it(("reads a WAV whose sizes were left at %x and %x"):format(sizes[1], sizes[2]), function(t)
        expect_whole(t, file(FORMAT .. data(sizes[2]), sizes[1]))
      end)
    end

    it("reads a WAV whose outer size is a little off", function(t)
      expect_whole(t, file(FORMAT .. data(), #FORMAT + #data() - 4))
    end)

    it("skips a chunk of odd size before the samples, and a tag after them", function(t)
      expect_whole(
        t,
        file(chunk("JUNK", "odd") .. FORMAT .. data() .. chunk("LIST", "INFO" .. chunk("INAM", "Up")))
      )
    end)

    for _, bits in ipairs { 8, 24, 32 } do
      it("reads piped PCM of " .. bits .. " bits", function(t)
        expect_whole(t, file(wav.format(1, 8000, bits) .. data(UNKNOWN, bits), UNKNOWN))
      end)
    end

    it("refuses a WAV that is cut short", function(t)
      expect(function()
        load(t, call, wav.pcm(6000, 8000):sub(1, 9000))
      end).to_fail("cut short")
    end)

    for _, name in ipairs { "sweep_ima.wav", "sweep_ms.wav" } do
      it("decodes the ADPCM of " .. name, function(t)
        local sound = ms.load[call]("sounds/" .. name)
        expect(sound.duration).to_be_near(1, 0.02)
        expect_sweep(t, sound)
      end)

      it("decodes " .. name .. " as written to a pipe", function(t)
        local piped = t:read("assets/sounds/" .. name):gsub("RIFF....", "RIFF\255\255\255\255", 1)
        expect_sweep(t, load(t, call, (piped:gsub("data....", "data\255\255\255\255", 1))))
      end)
    end

    for _, name in ipairs { "sweep.ogg", "sweep.mp3", "sweep.flac" } do
      it("reads " .. name .. " between two ID3 tags", function(t)
        local before, after = "ID3\3\0\0\0\0\1\0" .. ("\0"):rep(128), "TAG" .. ("\0"):rep(125)
        local sound = load(t, call, before .. t:read("assets/sounds/" .. name) .. after, name)
        expect(sound.duration).to_be_near(1, 1e-4)
        expect_sweep(t, sound)
      end)
    end

    it("names Opus as it refuses it", function(t)
      expect(function()
        load(t, call, t:read("assets/sounds/opus.ogg"), "made.ogg")
      end).to_fail("it is Opus")
    end)

    for codec, name in pairs { [0x20] = "Yamaha ADPCM", [0x31] = "GSM", [0x55] = "MP3", [0x1234] = "0x1234" } do
      it("names " .. name .. " in a WAV as it refuses it", function(t)
        expect(function()
          load(t, call, file(wav.format(codec, 8000, 16) .. data()))
        end).to_fail(name .. " in WAV")
      end)
    end

    for name, start in pairs {
      AAC = "\0\0\0\28ftypM4A ",
      AIFF = "FORM\0\0\1\0AIFFCOMM",
      WebM = "\26\69\223\163",
    } do
      it("names " .. name .. " by its contents as it refuses it", function(t)
        expect(function()
          load(t, call, start .. ("\0"):rep(256))
        end).to_fail("it is " .. name)
      end)
    end
  end)
end

it("reads a WAV whose format has bytes to spare", function(t)
  expect(load(t, "sound", file(wav.format(1, 8000, 16, "\2\0\0\0") .. data())).duration).to_be(0.75)
end)

it("ends ADPCM where the file says, and not with its last block", function(t)
  for _, name in ipairs { "sweep_ima.wav", "sweep_ms.wav" } do
    local bytes = t:read("assets/sounds/" .. name)
    local rate = bytes:byte(25) + bytes:byte(26) * 256
    local stated = bytes:gsub("fact\4%z%z%z....", function()
      return chunk("fact", wav.bytes(rate - 3, 4))
    end)
    expect(load(t, "music", stated, name).duration).to_be_near(1 - 3 / rate, 1e-9)
  end
end)

it("reads a FLAC that ends in an APE tag", function(t)
  local footer = "APETAGEX" .. wav.bytes(2000, 4) .. wav.bytes(32, 4) .. ("\0"):rep(16)
  expect(load(t, "music", t:read("assets/sounds/sweep.flac") .. footer, "tagged.flac").duration).to_be(1)
end)

it("refuses an Ogg that ends inside a page", function(t)
  local whole = t:read("assets/sounds/sweep.ogg")
  expect(function()
    load(t, "music", whole .. whole:sub(1, -20), "cut.ogg")
  end).to_fail("cut short")
end)
