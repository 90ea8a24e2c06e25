-- `load.sound`, `load.music` and `ms.audio`.

local assets = require("storage/assets")
local buses = require("audio/buses")
local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local opaque = require("core/opaque")
local ownership = require("core/ownership")
local scene_stack = require("core/scene_stack")
local space = require("audio/space")
local store = require("entity/store")
local voices = require("audio/voices")

local audio = {}

local BOUNDS = { volume = { 0, 1, 1 }, pitch = { 0.05, 8, 1 }, pan = { -1, 1, 0 } }
local INSTANT_RATE = 1e9

local MIN_LOOP_SECONDS = 0.01

audio.PLAY_KEYS = {}
for key in
  string.gmatch(
    "volume pitch pan loop loop_start loop_end position bus fade on_finish from range near",
    "%S+"
  )
do
  audio.PLAY_KEYS[key] = true
end

---@param seconds any
---@return number
local function rate_of(seconds)
  return math.min(1 / check.seconds(seconds or 0, "fade"), INSTANT_RATE)
end

---@param voice Voice
---@param fade any
local function stop(voice, fade)
  local rate = rate_of(fade)
  voice.fade_rate, voice.on_finish = -rate * voice.fade, nil
  voice.done = voice.done or voices.is_held(voice) or rate == INSTANT_RATE or voice.fade == 0
end

local setters = {}
for key, bounds in pairs(BOUNDS) do
  setters[key] = function(voice, value)
    voice[key] = check.between(value, key, bounds[1], bounds[2])
  end
end

function setters.position(voice, value)
  voice.position, voice.seeks = check.between(value, "position", 0, voice.duration), (voice.seeks or 0) + 1
  voices.wrap(voice)
end

local Voice = opaque.type("voice", opaque.getters("volume", "pitch", "pan", "position", "paused", "done"), {
  stop = stop,
  pause = function(voice)
    voice.paused = true
  end,
  resume = function(voice)
    voice.paused = false
  end,
}, setters)
audio.voice_members = Voice.members

---@param voice Voice
---@param options table
local function read_loop(voice, options)
  local has_points = options.loop_start ~= nil or options.loop_end ~= nil
  voice.loop =
    check.boolean(options.loop == nil and (voice.is_music or has_points) or options.loop or false, "loop")
  -- A length that was rounded up for a script still means the end.
  local last = options.loop_end ~= nil and check.number(options.loop_end, "loop_end")
  if last and (last < MIN_LOOP_SECONDS or last > voice.duration + 0.05) then
    check.between(last, "loop_end", MIN_LOOP_SECONDS, voice.duration)
  end
  voice.loop_start, voice.loop_end = 0, last or nil
  if options.loop_start ~= nil then
    local latest = math.max(math.min(last or math.huge, voice.duration) - MIN_LOOP_SECONDS, 0)
    voice.loop_start = check.between(options.loop_start, "loop_start", 0, latest)
  end
  if options.position ~= nil then
    setters.position(voice, options.position)
  end
end

---@param voice Voice
---@param options table
local function read_source(voice, options)
  for _, key in ipairs { "range", "near" } do
    if options[key] ~= nil and options.from == nil then
      errors.fail("%s needs the option from, the entity that the sound comes from", key)
    end
    voice[key] = options[key] ~= nil and check.between(options[key], key, key == "range" and 1 or 0, 1e9)
      or nil
  end
  voice.from = options.from
  if voice.near and voice.range and voice.near > voice.range then
    errors.fail("near must be no more than range, which is %s, not %s", voice.range, voice.near)
  elseif store.is_entity(options.from) and not options.from.alive then
    errors.fail("from has been destroyed, and has no place; play the sound before destroying it")
  elseif options.from ~= nil then
    store.slot_of_argument(options.from, "from")
  end
  space.locate(voice)
end

---@param sound Asset
---@param options table
---@param is_music boolean
---@return Voice
local function make_voice(sound, options, is_music)
  local rate, duration = rate_of(options.fade), assets.loaded(sound).metadata.duration
  local voice = { sound = sound, position = 0, duration = duration, paused = false, done = false }
  for key, bounds in pairs(BOUNDS) do
    setters[key](voice, options[key] == nil and bounds[3] or options[key])
  end
  voice.bus =
    check.string(options.bus or ((is_music or sound.decoder == "music") and "music" or "sound"), "bus")
  voice.on_finish = options.on_finish ~= nil and check.func(options.on_finish, "on_finish") or nil
  voice.fade, voice.fade_rate, voice.is_music = rate == INSTANT_RATE and 1 or 0, rate, is_music
  voice.scene, voice.mod = not is_music and scene_stack.current() or nil, context.mod and ownership.caller()
  read_loop(voice, options)
  read_source(voice, options)
  return voice
end

local Sound = assets.define("sound", {
  loaders = {
    sound = function()
      return "sound", {}
    end,
    music = function()
      return "music", {}
    end,
  },
  needs_content = false,
  metadata = { "duration" },
  methods = {
    play = function(sound, options)
      local voice = make_voice(sound, check.options(options, "play", audio.PLAY_KEYS), false)
      voices.start(voice)
      return Voice.new(voice)
    end,
  },
})
audio.sound_members = Sound.members

local api = {}
audio.api = api

-- Music outlives scenes, so it has a scene record of its own to keep its asset loaded.
local music_record = scene_stack.new_record("music")

---@param voice Voice
local function start_music(voice)
  local unused = {}
  for _, sound in ipairs(music_record.assets) do
    unused[#unused + 1] = sound ~= voice.sound and sound ~= (voice.displaced or {}).sound and sound or nil
  end
  assets.release(music_record, unused)
  assets.acquire(voice.sound, music_record)
  voices.start(voice)
end

function api.stop_music(fade)
  rate_of(fade)
  for _, voice in ipairs(voices.playing) do
    if voice.is_music and voice.fade_rate >= 0 then
      stop(voice, fade)
    end
  end
end

function api.play_music(value, options)
  local sound = Sound.inside(value) or check.refuse("play_music's argument", "music from load.music", value)
  ---@cast sound Asset
  options = check.options(options, "play_music", audio.PLAY_KEYS)
  local new = make_voice(sound, options, true)
  for _, voice in ipairs(voices.playing) do
    if voice.is_music and voice.sound == sound and voice.fade_rate >= 0 and not voice.done then
      voice.volume, voice.pitch, voice.pan = new.volume, new.pitch, new.pan
      return Voice.new(voice)
    end
  end
  for _, voice in ipairs(new.mod and voices.playing or {}) do
    if voice.is_music and voice.loop and voice.fade_rate >= 0 and not voice.done then
      new.displaced = voice.mod and voice.displaced or not voice.mod and voice or nil
    end
  end
  api.stop_music(options.fade)
  start_music(new)
  return Voice.new(new)
end

---Stops a mod's voices. If its music took the place of the game's, that plays again.
---@param id string
function audio.stop_mod(id)
  local displaced
  voices.stop_all(function(voice)
    displaced = voice.mod == id and voice.fade_rate >= 0 and voice.displaced or displaced
    return voice.mod == id
  end)
  if displaced then
    local options =
      { volume = displaced.volume, pitch = displaced.pitch, pan = displaced.pan, bus = displaced.bus }
    options.loop_start, options.loop_end = displaced.loop_start, displaced.loop_end
    start_music(make_voice(displaced.sound, options, true))
  end
end

function api.set_volume(bus, volume)
  if rawequal(bus, api) then
    errors.fail("write ms.audio.set_volume, with a dot")
  end
  buses.set_volume(check.string(bus, "the bus"), volume)
end

function api.volume(bus)
  return buses.volume(check.string(bus, "the bus"))
end

function api.bus(name)
  return buses.Bus.new(check.string(name, "the bus"))
end

return audio
