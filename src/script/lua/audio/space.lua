-- Sound in space: the gain and pan of a voice that comes from an entity.

local bindings = require("bindings")
local clock = require("core/clock")
local native = require("native")
local store = require("entity/store")

local space = {}

local slot_of = store.living_slot
-- A sound that is heard in one ear alone is tiring on headphones.
local WIDEST_PAN = 0.8

---Where a layer's entities are heard from, in its own coordinates.
---@param layer integer
---@return number x, number y
local function listener_of(layer)
  local listener = slot_of(store.private_of(native.scene_of(layer)).listener)
  local own_layer = listener and native.layer_of(listener)
  if not listener or own_layer == 0 then
    return native.convert(layer, store.get(layer, "width") / 2, store.get(layer, "height") / 2, false, true),
      native.result_y()
  end
  local x, y = native.to_scene(listener, 0, 0), native.result_y()
  if own_layer ~= layer then
    x, y = native.convert(own_layer, x, y, false, false), native.result_y()
    x, y = native.convert(layer, x, y, false, true), native.result_y()
  end
  return x, y
end

---@param layer integer
---@return number
local function visible_width(layer)
  local left_x, left_y = native.convert(layer, 0, 0, false, true), native.result_y()
  local right_x, right_y = native.convert(layer, store.get(layer, "width"), 0, false, true), native.result_y()
  return math.max(math.sqrt((right_x - left_x) ^ 2 + (right_y - left_y) ^ 2), 1)
end

---Updates a voice's `nearness` and `side`. They stay as they were once its entity is gone.
---@param voice Voice
function space.locate(voice)
  local slot = slot_of(voice.from)
  local layer = slot and native.layer_of(slot) or 0
  if layer == 0 or store.handles[layer] == store.private_of(native.scene_of(layer)).hud then
    return
  end
  local x, y = native.to_scene(slot, 0, 0), native.result_y()
  local ear_x, ear_y = listener_of(layer)
  local range = voice.range or visible_width(layer)
  local near, distance =
    math.min(voice.near or range / 8, range), math.sqrt((x - ear_x) ^ 2 + (y - ear_y) ^ 2)
  -- Squared, since loudness is not heard linearly.
  voice.nearness = distance <= near and 1
    or distance >= range and 0
    or ((range - distance) / (range - near)) ^ 2
  -- The camera may be turned, and left is the screen's left.
  local across, down = native.convert(layer, x, y, false, false), native.result_y()
  across, down = across - native.convert(layer, ear_x, ear_y, false, false), down - native.result_y()
  local on_screen = math.sqrt(across * across + down * down)
  voice.side = on_screen > 0 and WIDEST_PAN * across / on_screen * math.min(3 * distance / range, 1) or 0
end

---Whether time stands still for the entity that a voice comes from.
---@param voice Voice
---@return boolean
function space.is_frozen(voice)
  local slot = slot_of(voice.from)
  if not slot then
    return false
  end
  return bit.band(store.flags[slot], bindings.flags.running) == 0
    or clock.scale * native.time_scale(slot) == 0
end

---@param voice Voice
---@return boolean
function space.has_lost_source(voice)
  return voice.from ~= nil and not slot_of(voice.from)
end

return space
