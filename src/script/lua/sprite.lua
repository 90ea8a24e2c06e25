-- `ms.sprite`, and its frame animation.

local assets = require("assets")
local check = require("check")
local classes = require("classes")
local errors = require("errors")
local host = require("host")
local journal = require("journal")
local modifiers = require("modifiers")
local native = require("native")
local ownership = require("ownership")
local runs = require("runs")
local store = require("store")

local kept, own_side = require("properties").kept, require("properties").own_side

local sprite = {}

local NO_FACTS = { frames = 1, tags = {} }
local CENTRE = { 0.5, 0.5 }

---@param slot integer
---@return table
local function facts_of(slot)
  local image = assets.numbered(native.image(slot))
  return image and assets.facts(image) or NO_FACTS
end

---@param slot integer
---@return integer
local function frame_count(slot)
  return facts_of(slot).frames
end

---An anchor that no script has set is the image's pivot.
---@param slot integer
---@param old_facts table
---@param new_facts table
function sprite.follow_pivot(slot, old_facts, new_facts)
  local old, new = old_facts.pivot or CENTRE, new_facts.pivot or CENTRE
  if old ~= new and store.get(slot, "anchor_x") == old[1] and store.get(slot, "anchor_y") == old[2] then
    store.set(slot, "anchor_x", new[1])
    store.set(slot, "anchor_y", new[2])
  end
end

---@type table<string, Property>
local properties = {}

properties.image = {
  get = function(slot)
    return assets.by_id[native.image(slot)]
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
    local id = image and image.id or 0
    if id ~= native.image(slot) then
      -- Its frames are numbers in the old image.
      native.cancel_queue(slot, host.queues.animations)
      local old = facts_of(slot)
      native.set_asset(slot, id)
      sprite.follow_pivot(slot, old, image and image.facts or NO_FACTS)
    end
  end,
}

sprite.image = properties.image

properties.width, properties.height = own_side("width"), own_side("height")

properties.frame = {
  get = function(slot)
    -- An animation may be older than a sheet that was saved with fewer frames.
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
---@param own table
local function refresh(slot, own)
  native.set_render_flag(slot, host.traits.flip_x, own.flip_x == true)
  native.set_render_flag(slot, host.traits.flip_y, own.flip_y == true)
  native.set_scroll(slot, own.scroll_x or 0, own.scroll_y or 0)
end

for _, axis in ipairs { "x", "y" } do
  properties["flip_" .. axis] = kept("flip_" .. axis, false, check.boolean, refresh)
  properties["scroll_" .. axis] = kept("scroll_" .. axis, 0, check.number, refresh)
end

sprite.ANIMATE_KEYS = {}
for key in
  string.gmatch("tag frames first last fps durations count delay on_start on_frame on_loop on_finish", "%S+")
do
  sprite.ANIMATE_KEYS[key] = true
end

---@param options table
---@param facts table
---@return integer[]
local function frames_of(options, facts)
  local frames, count = {}, facts.frames
  if options.tag ~= nil then
    if options.frames ~= nil or options.first ~= nil or options.last ~= nil then
      errors.fail("give either a tag or frames, not both")
    elseif not next(facts.tags) then
      errors.fail("there is no tag %s: this image has none", errors.show(options.tag))
    end
    for index, frame in ipairs(check.choice(options.tag, "tag", facts.tags)) do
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
  local frames, durations, steps = frames_of(options, facts_of(slot)), options.durations, {}
  local count = options.count
  local limited = count == nil
    and durations == nil
    and options.tag
    and facts_of(slot).limited_tags[options.tag]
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
  local own_durations = options.fps == nil and facts_of(slot).durations or {}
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
    -- An animation loops when it starts over, which it does not after its last round.
    on_loop = on_loop and journal.wrapper(function(entity, round)
      if round ~= count then
        local callee = on_loop
        callee(entity, round)
      end
    end) or nil,
  }, modifiers.group("sequence", {}, steps))

  native.cancel_queue(slot, host.queues.animations)
  if (options.delay or 0) == 0 then
    store.set(slot, "frame", frames[1] - 1)
  end
  return runs.start(slot, host.queues.animations, node)
end

classes.define("sprite", { properties = properties, methods = methods, refresh = refresh })

return sprite
