-- `ms.sprite`, and its frame animation.

local assets = require("storage/assets")
local bindings = require("bindings")
local call_stack = require("core/call_stack")
local check = require("core/check")
local classes = require("entity/classes")
local errors = require("core/errors")
local journal = require("core/journal")
local modifiers = require("entity/modifiers")
local native = require("native")
local ownership = require("core/ownership")
local runs = require("entity/runs")
local store = require("entity/store")

local stored, explicit_size = require("entity/properties").stored, require("entity/properties").explicit_size

local sprite = {}

local NO_METADATA = { frames = 1, tags = {} }
local CENTRE = { 0.5, 0.5 }

---@param slot integer
---@return table
local function metadata_of(slot)
  local image = assets.from_id(native.asset(slot))
  return image and assets.metadata(image) or NO_METADATA
end

---@param slot integer
---@return integer
local function frame_count(slot)
  return metadata_of(slot).frames
end

---Moves the anchor to the new image's pivot, unless a script has moved it away from the old image's pivot.
---@param slot integer
---@param old_metadata table
---@param new_metadata table
function sprite.follow_pivot(slot, old_metadata, new_metadata)
  local old, new = old_metadata.pivot or CENTRE, new_metadata.pivot or CENTRE
  if old ~= new and store.get(slot, "anchor_x") == old[1] and store.get(slot, "anchor_y") == old[2] then
    store.set(slot, "anchor_x", new[1])
    store.set(slot, "anchor_y", new[2])
  end
end

---@type table<string, Property>
local properties = {}

properties.image = {
  get = function(slot)
    return assets.by_id[native.asset(slot)]
  end,
  set = function(slot, value, key)
    local image = assets.inside(value, "image")
    if not image and value ~= nil then
      check.refuse(
        key,
        "an image from load.image or load.sheet",
        value,
        type(value) == "string" and " (load it in resources)" or ""
      )
    end
    local id, old_id = image and image.id or 0, native.asset(slot)
    if id ~= old_id then
      -- A running animation's frame indices refer to the old image.
      native.cancel_queue(slot, bindings.queues.animations)
      local old = old_id == 0 and NO_METADATA or metadata_of(slot)
      native.set_asset(slot, id)
      sprite.follow_pivot(slot, old, image and image.metadata or NO_METADATA)
    end
  end,
}

sprite.image = properties.image

properties.width, properties.height = explicit_size("width"), explicit_size("height")

properties.frame = {
  get = function(slot)
    -- Clamped, because a reload may have removed frames from the sheet during an animation.
    return math.min(store.get(slot, "frame") + 1, frame_count(slot))
  end,
  set = function(slot, value, key)
    store.set(slot, "frame", check.whole(value, key, 1, frame_count(slot)) - 1)
  end,
  nearest = function(slot, value)
    return math.min(math.max(math.floor(value + 0.5), 1), frame_count(slot))
  end,
}

sprite.frame = properties.frame

---@param slot integer
---@param private table
local function refresh(slot, private)
  native.set_render_flag(slot, bindings.render_flags.flip_x, private.flip_x == true)
  native.set_render_flag(slot, bindings.render_flags.flip_y, private.flip_y == true)
  native.set_scroll(slot, private.scroll_x or 0, private.scroll_y or 0)
end

for _, axis in ipairs { "x", "y" } do
  properties["flip_" .. axis] = stored("flip_" .. axis, false, check.boolean, refresh)
  properties["scroll_" .. axis] = stored("scroll_" .. axis, 0, check.number, refresh)
end

sprite.ANIMATE_KEYS = {}
for key in
  string.gmatch("tag frames first last fps durations count delay on_start on_frame on_loop on_finish", "%S+")
do
  sprite.ANIMATE_KEYS[key] = true
end

---@param options table
---@param metadata table
---@return integer[]
local function frames_of(options, metadata)
  local frames, count = {}, metadata.frames
  if options.tag ~= nil then
    if options.frames ~= nil or options.first ~= nil or options.last ~= nil then
      errors.fail("give either a tag or frames, not both")
    elseif not next(metadata.tags) then
      errors.fail("there is no tag %s: this image has none", errors.show(options.tag))
    end
    for index, frame in ipairs(check.choice(options.tag, "tag", metadata.tags)) do
      frames[index] = frame + 1
    end
  elseif options.frames == nil then
    local first, last =
      check.whole(options.first or 1, "first", 1, count), check.whole(options.last or count, "last", 1, count)
    for frame = first, last, first <= last and 1 or -1 do
      frames[#frames + 1] = frame
    end
  elseif options.first ~= nil or options.last ~= nil then
    errors.fail("give either frames, or first and last, not both")
  else
    for index = 1, math.max(#check.table(options.frames, "frames"), 1) do
      frames[index] = check.whole(options.frames[index], "frames[" .. index .. "]", 1, count)
    end
  end
  return frames
end

local methods = {}

function methods:animate(options)
  local slot = store.slot_of(self, "animate")
  options = check.options(options, "animate", sprite.ANIMATE_KEYS)
  local frames, durations, steps = frames_of(options, metadata_of(slot)), options.durations, {}
  local count = options.count
  local limited = count == nil
    and durations == nil
    and options.tag
    and metadata_of(slot).limited_tags[options.tag]
  if limited then
    frames, count = {}, limited[2]
    for index, frame in ipairs(limited[1]) do
      frames[index] = frame + 1
    end
  end
  if durations ~= nil and options.fps ~= nil then
    errors.fail("give either fps or durations, not both")
  elseif durations ~= nil and #check.table(durations, "durations") ~= #frames then
    errors.fail("there are %d frames but %d durations", #frames, #durations)
  end
  local period = 1 / check.between(options.fps or 10, "fps", 0.001, 1000)
  local own_durations = options.fps == nil and metadata_of(slot).durations or {}
  local on_frame = options.on_frame ~= nil and check.func(options.on_frame, "on_frame")
  local announce = on_frame
    and journal.wrapper(function(entity)
      ownership.call_any(on_frame, entity, entity.frame)
    end)
  for index, frame in ipairs(frames) do
    local seconds = durations and check.seconds(durations[index], "durations[" .. index .. "]")
      or own_durations[frame]
      or period
    steps[index * 2 - 1], steps[index * 2] = modifiers.frame(frame, seconds, announce or nil)
  end

  local on_loop = options.on_loop ~= nil and check.func(options.on_loop, "on_loop")
  local node = modifiers.loop({
    count = count,
    delay = options.delay,
    on_start = options.on_start,
    on_finish = options.on_finish,
    -- An animation's `on_loop` fires when it restarts, so not after the last round.
    on_loop = on_loop and journal.wrapper(function(entity, round)
      if round ~= count then
        call_stack.call(on_loop, entity, round)
      end
    end) or nil,
  }, modifiers.group("sequence", {}, steps))

  native.cancel_queue(slot, bindings.queues.animations)
  if (options.delay or 0) == 0 then
    store.set(slot, "frame", frames[1] - 1)
  end
  return runs.start(slot, bindings.queues.animations, node)
end

classes.define("sprite", { properties = properties, methods = methods, refresh = refresh })

return sprite
