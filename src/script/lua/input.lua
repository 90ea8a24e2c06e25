-- Keys and the pointer: delivering their events, and `ms.input`.

local errors = require("errors")
local events = require("events")
local host = require("host")
local native = require("native")
local scene = require("scene")
local store = require("store")

local ACTIVE = host.flags.active

local input = {}

---@type table<string, true>, table<string, true>, table<string, true>
local down, pressed, released = {}, {}, {}
-- In the surface's pixels.
local pointer_x, pointer_y = 0, 0

---Everything that can be held: keys, and the pointer's buttons as "mouse_left" and so on.
local holdable = {}
for name in pairs(host.keys) do
  holdable[name] = true
end
for name in pairs(host.buttons) do
  holdable["mouse_" .. name] = true
end
input.HOLDABLE = holdable

---@param name any
---@param known table<string, any>
---@return string
function input.check_key(name, known)
  if not known[name] then
    local hint = name == "return" and ' (did you mean "enter"?)' or errors.hint(name, known)
    errors.fail("there is no key named %s%s", errors.show(name), hint)
  end
  return name
end

---@param name string
---@param is_down boolean
---@return boolean changed
local function hold(name, is_down)
  if (down[name] or false) == is_down then
    return false
  end
  down[name] = is_down or nil
  local changes = is_down and pressed or released
  changes[name] = true
  return true
end

function input.begin_tick()
  if next(pressed) or next(released) then
    pressed, released = {}, {}
  end
end

---@param key string
---@param is_down boolean
function input.key(key, is_down)
  if not hold(key, is_down) then
    return
  end
  local name, event = is_down and "key_down" or "key_up", { key = key }
  if events.emit(events.GAME, name, event) then
    return
  end
  for _, slot in ipairs(host.in_tree_order(events.audience(name))) do
    -- A paused scene still hears keys, or nothing could unpause it.
    local hears = slot == scene.playing or bit.band(store.flags[slot], ACTIVE) == ACTIVE
    if hears and events.emit(slot, name, event) then
      return
    end
  end
end

---@param slot integer
---@return number x, number y
local function pointer_in_layer_of(slot)
  return native.surface_to_layer(slot, pointer_x, pointer_y), native.result_y()
end

---@param name "pointer_down"|"pointer_move"|"pointer_up"
---@param x number
---@param y number
---@param button string?
function input.pointer(name, x, y, button)
  pointer_x, pointer_y = x, y
  if button and not hold("mouse_" .. button, name == "pointer_down") then
    return
  end
  local function event_for(slot)
    local layer_x, layer_y = pointer_in_layer_of(slot)
    return { x = layer_x, y = layer_y, button = button }
  end
  if events.emit(events.GAME, name, event_for(scene.playing)) then
    return
  end
  -- The way up is fixed first, since handlers may move or destroy what is on it.
  local route = {}
  local hud = store.slot_of(store.fields_of(scene.playing).hud, "pointer")
  local slot = host.pick(events.audience(name), x, y) or hud
  while slot ~= 0 do
    route[#route + 1] = { slot = slot, event = event_for(slot) }
    slot = native.parent(slot)
  end
  for _, stop in ipairs(route) do
    if events.emit(stop.slot, name, stop.event) then
      return
    end
  end
end

---The window has lost the keyboard, and will not be told when these go up.
function input.release_all()
  for _, name in ipairs(errors.keys_of(down)) do
    local button = string.match(name, "^mouse_(.+)")
    if button then
      input.pointer("pointer_up", pointer_x, pointer_y, button)
    else
      input.key(name, false)
    end
  end
end

input.api = {}

function input.api.down(name)
  return down[input.check_key(name, holdable)] == true
end

function input.api.pressed(name)
  return pressed[input.check_key(name, holdable)] == true
end

function input.api.released(name)
  return released[input.check_key(name, holdable)] == true
end

function input.api.pointer()
  return pointer_in_layer_of(scene.playing)
end

return input
