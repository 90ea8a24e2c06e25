-- Gamepads: player numbers, dead zones, and sticks and triggers as buttons.

local actions = require("input/actions")
local bindings = require("bindings")
local capture = require("input/capture")
local check = require("core/check")
local controls = require("input/controls")
local errors = require("core/errors")
local events = require("entity/events")
local outside = require("core/outside")

local pads = {}

-- Hysteresis for an axis used as a button, so that a stick near the threshold does not toggle it rapidly.
local PRESS_THRESHOLD, RELEASE_THRESHOLD = 0.5, 0.4

local OTHER_AXIS = {
  pad_left_x = "pad_left_y",
  pad_left_y = "pad_left_x",
  pad_right_x = "pad_right_y",
  pad_right_y = "pad_right_x",
}
-- For each axis, the buttons that it presses below and above zero.
local AS_BUTTONS = {
  pad_left_x = { "pad_stick_left", "pad_stick_right" },
  pad_left_y = { "pad_stick_up", "pad_stick_down" },
  pad_left_trigger = { false, "pad_left_trigger" },
  pad_right_trigger = { false, "pad_right_trigger" },
}

---@type table<integer, { device: integer, name: string, axes: table<string, number>, captured: table<string, true> }|false> By number, from 1.
local connected = {}

pads.dead_zone = 0

---@type integer The number of the gamepad on which something was pressed last, or 0 for the keyboard and the mouse.
pads.last_device = 0

function pads.note_other_device()
  pads.last_device = 0
end

function pads.apply_settings()
  pads.dead_zone = bindings.setting("dead_zone")
end

---@param device integer
---@return integer?
local function number_of(device)
  for number, pad in ipairs(connected) do
    if pad and pad.device == device then
      return number
    end
  end
end

---@param number integer
---@param button string
---@param is_down boolean
local function set_button(number, button, is_down)
  local pad = connected[number] --[[@as table]]
  pads.last_device = is_down and number or pads.last_device
  -- A stick that is held keeps reporting, so a captured press is ignored until its release.
  if pad.captured[button] or is_down and capture.offer(button, number) then
    pad.captured[button] = is_down or nil
    return
  end
  local changed, was_muted = controls.set(number, button, is_down)
  if changed then
    local changes = actions.update_device(number, is_down)
    local event = { button = button, pad = number }
    local was_consumed = is_down and controls.try_intercept(button, number)
      or events.broadcast(is_down and "pad_down" or "pad_up", event, was_muted)
    actions.emit_changes(number, changes, was_consumed)
  end
end

---@type table<string, number> The axis values of on-screen sticks.
pads.on_screen = {}

---@param axes table<string, number>
function pads.set_on_screen(axes)
  pads.on_screen = axes
end

---Presses or releases a control for an on-screen widget, which counts as device 0, like the keyboard.
---@param control string
---@param is_down boolean
function pads.hold_on_screen(control, is_down)
  if controls.set(0, control, is_down, true) then
    actions.emit_changes(0, actions.update_device(0, is_down), false)
  end
end

---@param number integer
local function release(number)
  local pad = connected[number]
  if pad then
    pad.axes, pad.captured = {}, {}
    for _, button in ipairs(errors.keys_of(controls.device(number).held)) do
      if actions.HOLDABLE[button] then
        set_button(number, button, false)
      end
    end
  end
end

function pads.release_all()
  for number in ipairs(connected) do
    release(number)
  end
end

---A gamepad takes the lowest free number, so one that is reconnected is the same player.
---@param event { device: integer, name: string }
function pads.connect(event)
  if not number_of(event.device) then
    local number = 1
    while connected[number] do
      number = number + 1
    end
    connected[number] = { device = event.device, name = event.name, axes = {}, captured = {} }
    events.broadcast("pad_connected", { pad = number, name = event.name })
  end
end

---@param event { device: integer }
function pads.disconnect(event)
  local number = number_of(event.device)
  local pad = connected[number]
  if number and pad then
    release(number)
    connected[number] = false
    events.broadcast("pad_disconnected", { pad = number, name = pad.name })
  end
end

---@param event { device: integer, control: string, value: number }
function pads.change(event)
  pads.connect { device = event.device, name = "Gamepad" }
  local number, control, value = number_of(event.device) or 0, event.control, event.value
  local pad = connected[number]
  if not (pad and bindings.pad_axes[control]) then
    return set_button(number, control, value > 0)
  end
  pad.axes[control] = value
  -- Release the direction that the stick has left first, so that opposite buttons are never down together.
  for _, side in ipairs(value < 0 and { 2, 1 } or { 1, 2 }) do
    local button = AS_BUTTONS[control] and AS_BUTTONS[control][side]
    if button then
      local threshold = (controls.device(number).held[button] or pad.captured[button]) and RELEASE_THRESHOLD
        or PRESS_THRESHOLD
      set_button(number, button, (side == 1 and -value or value) >= threshold)
    end
  end
end

---An axis's value, from -1 to 1. The dead zone is radial, so it does not pull a stick's direction towards the axes.
---@param control string
---@param only? integer The gamepad to read. By default, whichever is pushed furthest.
---@return number
function pads.axis(control, only)
  local furthest = (only or 0) == 0 and pads.on_screen[control] or 0
  for number, pad in ipairs(connected) do
    if pad and (not only or number == only) then
      local along, across = pad.axes[control] or 0, pad.axes[OTHER_AXIS[control] or ""] or 0
      local length = math.sqrt(along * along + across * across)
      local value = length > pads.dead_zone
          and along / length * math.min((length - pads.dead_zone) / (1 - pads.dead_zone), 1)
        or 0
      furthest = math.abs(value) > math.abs(furthest) and value or furthest
    end
  end
  return furthest
end

---@return { pad: integer, name: string }[]
function pads.list()
  local list = {}
  for number, pad in ipairs(connected) do
    list[#list + 1] = pad and { pad = number, name = pad.name } or nil
  end
  return list
end

---@param number integer
---@return string?
function pads.name_of(number)
  return connected[number] and connected[number].name or nil
end

pads.RUMBLE_KEYS = { strength = true, heavy = true, light = true, duration = true, pad = true }

---@param options any
function pads.rumble(options)
  options = check.options(options, "rumble", pads.RUMBLE_KEYS)
  local strength =
    check.between(options.strength or (options.heavy or options.light) and 0 or 1, "strength", 0, 1)
  local heavy, light =
    check.between(options.heavy or strength, "heavy", 0, 1),
    check.between(options.light or strength, "light", 0, 1)
  local seconds = check.between(options.duration or 0.2, "duration", 0, 10)
  local only = options.pad ~= nil and check.whole(options.pad, "pad", 1)
  for number, pad in ipairs(connected) do
    if pad and (not only or number == only) then
      outside.request {
        kind = "rumble",
        device = pad.device,
        pad = number,
        heavy = heavy,
        light = light,
        seconds = seconds,
      }
    end
  end
end

return pads
