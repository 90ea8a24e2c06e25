-- `ms.input.capture`: takes the next press of a key or a button before anything else sees it.

local check = require("core/check")
local controls = require("input/controls")
local opaque = require("core/opaque")
local ownership = require("core/ownership")
local runs = require("entity/runs")
local scene_stack = require("core/scene_stack")

local capture = {}

---@class Capture
---@field callback? function
---@field record? SceneRecord It listens while this scene is on top.
---@field is_done? boolean
---@field result? string

---@type { current: Capture? }
local state = {}

---@param taken Capture
local function cancel(taken)
  taken.is_done = true
end

local Capture = opaque.type("capture", {
  done = function(taken)
    return taken.is_done or taken.record ~= nil and taken.record.is_over == true
  end,
}, { cancel = cancel })
capture.members = Capture.members
runs.add_awaitable(Capture)

---@param callback any
---@return table
function capture.start(callback)
  callback = callback ~= nil and ownership.on_behalf(check.func(callback, "capture's argument")) or nil
  if state.current then
    cancel(state.current)
  end
  state.current = { callback = callback, record = scene_stack.current() }
  return Capture.new(state.current)
end

---Offers a press. One that is taken must have no other effect.
---@param control string
---@param device integer
---@param label? string
---@return boolean is_taken
function capture.offer(control, device, label)
  local current = state.current
  if not current or current.is_done or controls.device(device).held[control] then
    return false
  elseif (current.record and current.record.slot) ~= scene_stack.top_slot() then
    return false
  end
  local callback, details = current.callback, { label = label, pad = device > 0 and device or nil }
  local mod, result = ownership.of(callback), nil
  if mod and not ownership.running[mod] then
    return false
  end
  current.is_done = true
  if mod then
    result = ownership.call(mod, callback --[[@as function]], control, details)
  elseif callback then
    result = callback(control, details)
  end
  if result == false and state.current == current then
    current.is_done = nil
  else
    current.result = control
  end
  return true
end

return capture
