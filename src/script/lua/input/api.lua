-- `ms.input`, and the dispatch of each input event from the host to its handler.

local actions = require("input/actions")
local bindings = require("bindings")
local capture = require("input/capture")
local check = require("core/check")
local connections = require("network/connections")
local controls = require("input/controls")
local errors = require("core/errors")
local events = require("entity/events")
local names = require("input/names")
local pads = require("input/pads")
local phone = require("input/phone")
local pointers = require("input/pointer")

local input = { has_focus = true }

---@type table<string, string> Each held key's label when it was pressed, since the keyboard layout can change.
local labels = {}

---@type string? A key that was captured, and is still down. What it types is dropped.
local captured_key
-- How far a locked pointer has moved in this tick.
local motion = { 0, 0 }

local receivers = {
  pointer = pointers.change,
  wheel = pointers.wheel,
  pad_connected = pads.connect,
  pad_disconnected = pads.disconnect,
  tilt = phone.set_tilt,
}

---On a non-Latin layout, a letter key also matches its Latin letter, as shortcuts do in other programs.
---@param key string
---@param label string
---@return string
local function latin_label(key, label)
  -- Greek is the first non-Latin script in Unicode, and 0xcd is the UTF-8 lead byte at the start of its block.
  return string.find(key, "^%a$") and (string.byte(label) or 0) >= 0xcd and key or label
end

---A label is held while any key that has it is held. Two keys may share a label, as the digits do.
---@param label string
local function update_label(label)
  local is_held = false
  for key, held in pairs(labels) do
    is_held = is_held or held == label or latin_label(key, held) == label
  end
  controls.set(0, "label:" .. label, is_held)
end

---@type fun(is_shortcut: boolean)?
local request_mod_menu

---@param request fun(is_shortcut: boolean) Called when the player asks for the mod menu.
function input.on_mod_menu(request)
  request_mod_menu = request
end

function receivers.mod_menu()
  assert(request_mod_menu)(false)
end

---Shift+F10, unless the game has an action on F10.
---@param key string
---@return boolean
local function is_mod_menu_shortcut(key)
  return key == "f10" and controls.has_modifier("shift") and not actions.is_bound_by_game(key)
end

function receivers.key(event)
  local key, is_down = event.key, event.down
  local label = labels[key] or event.label
  if event.repeats then
    if controls.is("held", key, 0) and not controls.try_intercept(key, 0, true, latin_label(key, label)) then
      events.broadcast("key_repeat", { key = key, label = label })
    end
    return
  end
  captured_key = not is_down and captured_key ~= key and captured_key or nil
  if is_down then
    pads.note_other_device()
    names.learn(key, label)
    if capture.offer(key, 0, label) then
      captured_key = key
      return
    end
  end
  local changed, was_muted = controls.set(0, key, is_down)
  if changed then
    labels[key] = is_down and label or nil
    update_label(label)
    update_label(latin_label(key, label))
    local changes = actions.update_device(0, is_down)
    local is_consumed = is_down and controls.try_intercept(key, 0, false, latin_label(key, label))
      or events.broadcast(is_down and "key_down" or "key_up", { key = key, label = label }, was_muted)
    local is_free = not is_consumed or events.was_consumed_by_mod
    actions.emit_changes(0, changes, is_consumed)
    if is_down and is_free and request_mod_menu and is_mod_menu_shortcut(key) then
      request_mod_menu(true)
    end
  end
end

function receivers.save_error(event)
  events.broadcast("save_error", { message = event.message })
end

function receivers.fullscreen(event)
  bindings.set_setting("fullscreen", event.is_on)
end

function receivers.network(event)
  connections.deliver(event.id, event.event)
end

function receivers.motion(event)
  motion[1], motion[2] = motion[1] + event.dx, motion[2] + event.dy
  events.broadcast("pointer_motion", { dx = event.dx, dy = event.dy })
end

function receivers.text(event)
  if not captured_key then
    events.broadcast("text_input", { text = event.text })
  end
end

function receivers.composition(event)
  events.broadcast("text_edit", { text = event.text })
end

-- The OS sends gamepad events to every program, whether or not it has the focus.
function receivers.pad_changed(event)
  if input.has_focus then
    pads.change(event)
  end
end

function receivers.focus(event)
  if event.focused == input.has_focus then
    return
  end
  input.has_focus, captured_key = event.focused, nil
  if not event.focused then
    -- An unfocused window receives no release events, so release everything that is held.
    for _, key in ipairs(errors.keys_of(labels)) do
      receivers.key { key = key, down = false }
    end
    pointers.release_all()
    pads.release_all()
  end
  events.broadcast(event.focused and "focus" or "blur")
end

---@param event table An `InputEvent` of src/script/input.rs.
function input.deliver(event)
  receivers[event.kind](event)
end

---@param dt number
function input.finish(dt)
  if actions.take_rebound() then
    actions.emit_changes(0, actions.update_device(0, false), false)
    for _, listed in ipairs(pads.list()) do
      actions.emit_changes(listed.pad, actions.update_device(listed.pad, false), false)
    end
  end
  pointers.finish_input(dt)
end

function input.begin_tick()
  controls.begin_tick()
  motion[1], motion[2] = 0, 0
end

input.forget_presses, input.leave_scene = controls.mute_presses, pointers.leave_scene

input.bind_from_settings, input.apply_settings = actions.bind_from_settings, pads.apply_settings

local api = {
  bind = actions.bind,
  bind_axis = actions.bind_axis,
  bindings = actions.bindings,
  pointer = pointers.position,
  touches = pointers.touches,
  pads = pads.list,
  rumble = pads.rumble,
  tilt = phone.tilt,
  vibrate = phone.vibrate,
  capture = capture.start,
  name_of = names.name_of,
  prompt = names.prompt,
}
input.api = api

function api.motion()
  return motion[1], motion[2]
end

function api.last_device()
  return pads.last_device > 0 and "pad" or "keyboard"
end

---@param pad any
---@return integer?
local function device(pad)
  return pad ~= nil and check.whole(pad, "the pad's number", 0) or nil
end

for name, state in pairs { down = "held", pressed = "pressed", released = "released" } do
  api[name] = function(control, pad)
    return controls.is(state, actions.resolve(control), device(pad))
  end
end

---@param sources string[]
---@param pad integer?
---@return integer
local function any_held(sources, pad)
  for _, source in ipairs(sources) do
    if controls.is("held", source, pad) then
      return 1
    end
  end
  return 0
end

function api.axis(name, pad)
  local axis = actions.axes[name]
  pad = device(pad)
  if not axis then
    return pads.axis(actions.check_name(name, bindings.pad_axes, "axis", actions.axes), pad)
  end
  local value = any_held(axis.positive, pad) - any_held(axis.negative, pad)
  for _, control in ipairs(axis.analog) do
    value = value + pads.axis(control, pad)
  end
  return math.min(math.max(value, -1), 1)
end

function api.start_text(area)
  bindings.set_text_input(check.area(area or { 0, 0, 0, 0 }, "the text's area"))
end

function api.stop_text()
  bindings.set_text_input(nil)
end

return input
