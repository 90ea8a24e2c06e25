-- Button state for the keyboard and mouse (device 0) and for each gamepad. Actions are tracked like buttons.

local controls = {}

---@class Device
---@field held table<string, true>
---@field holders table<string, integer> A bit mask of what holds each control: 1 is physical, 2 is an on-screen widget.
---@field pressed table<string, true> In this tick.
---@field released table<string, true> In this tick.
---@field muted table<string, true> Pressed in the tick that changed the scene, and hidden from the new scene.

---@type table<integer, Device>
local devices = {}

---@param number integer
---@return Device
function controls.device(number)
  devices[number] = devices[number] or { held = {}, holders = {}, pressed = {}, released = {}, muted = {} }
  return devices[number]
end

---@param number integer
---@param name string
---@param is_down boolean
---@param is_on_screen? boolean
---@return boolean changed, boolean was_muted
function controls.set(number, name, is_down, is_on_screen)
  local device, own = controls.device(number), is_on_screen and 2 or 1
  local holders = bit.band(device.holders[name] or 0, 3 - own) + (is_down and own or 0)
  device.holders[name], is_down = holders > 0 and holders or nil, holders > 0
  if (device.held[name] or false) == is_down then
    return false, false
  end
  local was_muted, changes = device.muted[name] or false, is_down and device.pressed or device.released
  device.held[name], device.muted[name] = is_down or nil, nil
  changes[name] = not was_muted or nil
  return true, was_muted
end

---@param state "held"|"pressed"|"released"
---@param name string
---@param only? integer The device to test. By default, any device counts.
---@return boolean
function controls.is(state, name, only)
  for number, device in pairs(devices) do
    if device[state][name] and not device.muted[name] and (not only or number == only) then
      return true
    end
  end
  return false
end

---@param name "shift"|"ctrl"|"alt"|"super"
---@return boolean
function controls.has_modifier(name)
  return controls.is("held", "left_" .. name, 0) or controls.is("held", "right_" .. name, 0)
end

function controls.begin_tick()
  for _, device in pairs(devices) do
    if next(device.pressed) or next(device.released) then
      device.pressed, device.released = {}, {}
    end
  end
end

---Hides this tick's presses: each control that was pressed reads as up until it is released.
---@return function undo
function controls.mute_presses()
  local before = {}
  for _, device in pairs(devices) do
    local muted = {}
    for name in pairs(device.held) do
      muted[name] = device.muted[name] or device.pressed[name]
    end
    before[device] = { device.pressed, device.released, device.muted }
    device.pressed, device.released, device.muted = {}, {}, muted
  end
  return function()
    for device, sets in pairs(before) do
      device.pressed, device.released, device.muted = unpack(sets)
    end
  end
end

---@alias Interceptor fun(name: string, device: integer, is_repeat: boolean?, label: string?): boolean

---@type Interceptor?
local interceptor

---Sets the function that receives each key or gamepad button press before the game. It returns true to consume one.
---@param fn Interceptor
function controls.intercept(fn)
  interceptor = fn
end

---@param name string
---@param device integer
---@param is_repeat? boolean
---@param label? string A key's, for shortcuts.
---@return boolean consumed
function controls.try_intercept(name, device, is_repeat, label)
  return interceptor ~= nil and interceptor(name, device, is_repeat, label)
end

return controls
