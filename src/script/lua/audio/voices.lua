-- The list of playing voices, advanced by ticks. `sync` diffs it against what the speaker was last sent, and starts,
-- adjusts or ends the speaker's voices to match. The list never depends on the audio device, so it is deterministic.

local assets = require("storage/assets")
local bindings = require("bindings")
local buses = require("audio/buses")
local journal = require("core/journal")
local keyframe = require("luajit/keyframe")
local ownership = require("core/ownership")
local scene_stack = require("core/scene_stack")
local space = require("audio/space")
local table_clear = require("luajit/tables").clear

local voices = {}

---@class Voice
---@field sound Asset
---@field bus string
---@field volume number
---@field pitch number
---@field pan number
---@field loop boolean
---@field loop_start number
---@field loop_end? number Nil is the end of the sound.
---@field position number
---@field seeks? integer How often a script has set its position.
---@field from? table The entity that it comes from.
---@field range? number
---@field near? number
---@field nearness? number A gain from its distance to the listener.
---@field side? number Added to its pan.
---@field duration number
---@field fade number A gain from 0 to 1, multiplied with the volume.
---@field fade_rate number The change in `fade` per second. A voice ends when it has faded out to 0.
---@field paused boolean
---@field was_held? boolean In the last tick.
---@field done boolean
---@field is_music? boolean
---@field scene? SceneRecord The scene that owns the voice. See `stop_for_scene`.
---@field mod? string|false
---@field displaced? Voice For a mod's music: the game's, which it stopped.
---@field on_finish? function

---@type Voice[]
local playing = {}
voices.playing = playing

---Whether a voice stands still, by its own pause, its bus's or its entity's.
---@param voice Voice
---@return boolean
local function is_held(voice)
  return voice.paused or buses.is_paused(voice.bus) or space.is_frozen(voice)
end
voices.is_held = is_held

---@param voice Voice
---@return number start, number stop
local function loop_of(voice)
  local stop = math.min(voice.loop_end or math.huge, voice.duration)
  return voice.loop_start < stop and voice.loop_start or 0, stop
end

---Brings a looping voice that has passed the end of its loop back into it.
---@param voice Voice
function voices.wrap(voice)
  local start, stop = loop_of(voice)
  if voice.loop and voice.position >= stop then
    voice.position = start + (voice.position - start) % (stop - start)
  end
end

---@type string[]? The names of the sounds that have started. Nil unless a test is recording them.
local started

---Starts recording the names of the sounds that start, beginning with those that are already playing.
function voices.keep_started()
  -- A rewind leaves the list alone, but a reload's side builds must be taken out of it again.
  started = keyframe.timeless("started sounds", {})
  for index, voice in ipairs(playing) do
    started[index] = voice.sound.name
  end
end

---@return string[] names The sounds that have started since the last call.
function voices.take_started()
  local names = table.move(assert(started), 1, #started, 1, {})
  table_clear(assert(started))
  return names --[[@as string[] ]]
end

---@param voice Voice
function voices.start(voice)
  if #playing >= bindings.voice_limit then
    -- Voice stealing: drop the oldest one-shot sound, or else the most distant loop. Music goes last.
    local function rank(index)
      return playing[index].is_music and 3 or playing[index].loop and 1 + (playing[index].nearness or 1) or 0
    end
    local oldest = 1
    for index = 2, #playing do
      oldest = rank(index) < rank(oldest) and index or oldest
    end
    table.remove(playing, oldest).done = true
  end
  playing[#playing + 1] = voice
  if started and #started < 100000 then
    table.insert(started, voice.sound.name)
  end
end

---@param should_stop fun(voice: Voice): boolean
function voices.stop_all(should_stop)
  for _, voice in ipairs(playing) do
    voice.done = voice.done or should_stop(voice)
  end
end

-- Holds the assets of sounds that outlive their scene, so that they are not freed while the speaker plays them.
local lingering = scene_stack.new_record("echoes")

---Stops a scene's looping and paused voices. Its one-shot sounds play to the end, without calling `on_finish`.
---@param record SceneRecord
function voices.stop_for_scene(record)
  for _, voice in ipairs(playing) do
    if voice.scene == record then
      voice.scene, voice.on_finish, voice.done =
        nil, nil, voice.done or voice.loop or voice.paused or voice.was_held or false
    end
    if not voice.done and voice.sound.id and record.uses[voice.sound] then
      assets.acquire(voice.sound, lingering)
    end
  end
end

local function release_lingering()
  local is_playing, silent = {}, {}
  for _, voice in ipairs(playing) do
    is_playing[voice.sound] = true
  end
  for _, sound in ipairs(lingering.assets) do
    silent[#silent + 1] = not is_playing[sound] and sound or nil
  end
  if silent[1] then
    assets.release(lingering, silent)
  end
end

---@param bus string
---@return boolean
local function is_sounding(bus)
  for _, voice in ipairs(playing) do
    if voice.bus == bus and not voice.was_held and voice.nearness ~= 0 then
      return true
    end
  end
  return false
end

---@param dt number
function voices.advance(dt)
  local kept, finished = 0, nil
  for index = 1, #playing do
    local voice = playing[index]
    voice.was_held, voice.done =
      is_held(voice) or nil, voice.done or voice.loop and space.has_lost_source(voice)
    space.locate(voice)
    if not voice.done and not voice.was_held then
      voice.duration = voice.sound.metadata and voice.sound.metadata.duration or voice.duration
      voice.position, voice.fade =
        voice.position + dt * voice.pitch, math.min(voice.fade + voice.fade_rate * dt, 1)
      if voice.fade_rate < 0 and voice.fade <= 1e-6 then
        voice.done = true
      elseif voice.loop then
        voices.wrap(voice)
      elseif voice.position >= voice.duration - 1e-6 then
        finished = finished or {}
        voice.done, voice.position, finished[#finished + 1] = true, voice.duration, voice.on_finish
      end
    end
    playing[index] = nil
    if not voice.done then
      kept = kept + 1
      playing[kept] = voice
    end
  end
  buses.duck(dt, is_sounding)
  if lingering.assets[1] then
    release_lingering()
  end
  for _, on_finish in ipairs(finished or {}) do
    ownership.call_any(on_finish)
  end
end

---@param voice Voice
---@param tracks table<string, integer>
---@return table
local function mixer_voice(voice, tracks)
  local is_on, loop_start, loop_end =
    bindings.setting(voice.bus == "music" and "music" or "sound"), loop_of(voice)
  return {
    sound = voice.sound.id,
    position = voice.position,
    volume = is_on and voice.volume * voice.fade * (voice.nearness or 1) * buses.gain(voice.bus) or 0,
    pitch = voice.pitch,
    pan = math.min(math.max(voice.pan + (voice.side or 0), -1), 1),
    loops = voice.loop,
    loop_start = loop_start,
    loop_end = loop_end,
    bus = tracks[voice.bus] or 0,
  }
end

---@param seconds number
---@return number[] left, number[] right
function voices.mix(seconds)
  local audible, effects, tracks = {}, buses.effects()
  for _, voice in ipairs(playing) do
    audible[#audible + 1] = not voice.done
        and not is_held(voice)
        and voice.sound.id
        and mixer_voice(voice, tracks)
      or nil
  end
  return bindings.mix(audible, effects, seconds)
end

---Whether the speaker can go on with what it is playing, and need not start the voice again.
---@param old table
---@param new table
---@return boolean
local function can_continue(old, new)
  return old.loops == new.loops
    and old.loop_start == new.loop_start
    and old.loop_end == new.loop_end
    and old.bus == new.bus
end

---@type { count: integer, voices: table<Voice, table> } The last id given out, and each voice as the speaker has it.
local speaker = journal.exclude_from_snapshot { count = 0, voices = {} }

---@param is_audible boolean
function voices.sync(is_audible)
  if not bindings.has_speaker then
    return
  end
  local before, after = bindings.poll_audio_device() and {} or speaker.voices, {}
  local tracks
  if is_audible and playing[1] then
    local effects
    effects, tracks = buses.effects()
    bindings.set_buses(effects)
  end
  for _, voice in ipairs(is_audible and playing or {}) do
    if not voice.done and not is_held(voice) then
      local old, new, metadata = before[voice], mixer_voice(voice, tracks), voice.sound.metadata
      if
        old
        and (old.metadata == metadata or not new.sound)
        and old.seeks == voice.seeks
        and can_continue(old, new)
      then
        if new.volume ~= old.volume or new.pitch ~= old.pitch or new.pan ~= old.pan then
          bindings.adjust_voice(old.id, new)
        end
        new.id, new.metadata, before[voice] = old.id, old.metadata, nil
      elseif new.sound then
        speaker.count = speaker.count + 1
        -- Several ticks may have run since the voice started. Rewind it, so that its attack is not cut off.
        new.position = not old and not voice.seeks and new.position < 0.15 and 0 or new.position
        bindings.start_voice(speaker.count, new.sound, new)
        new.id, new.metadata = speaker.count, metadata
      end
      after[voice], new.seeks = new.id and new, voice.seeks
    end
  end
  for voice, old in pairs(before) do
    bindings.end_voice(old.id, voice.loop or voice.position < voice.duration)
  end
  speaker.voices = after
end

---@return string
function voices.checksum_text()
  local pieces = {}
  for _, voice in ipairs(playing) do
    pieces[#pieces + 1] = not voice.done and string.format("%s %a", voice.sound.key, voice.position) or nil
  end
  return table.concat(pieces, ",")
end

return voices
