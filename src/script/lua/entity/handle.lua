-- What `run`, `animate`, `after`, `every`, `task` and `on` return. It holds a run's id or a listener.

local native = require("native")
local opaque = require("core/opaque")

local handle = {}

---@class Controls
---@field cancel fun(inside: any)
---@field pause fun(inside: any)
---@field resume fun(inside: any)
---@field is_done fun(inside: any): boolean

---@type Controls
local runs = {
  cancel = native.cancel_run,
  is_done = native.is_run_over,
  pause = function(id)
    native.pause_run(id, true)
  end,
  resume = function(id)
    native.pause_run(id, false)
  end,
}

---@type Controls
local listeners

---@param controls Controls
function handle.set_listener_controls(controls)
  listeners = controls
end

---@param action string
---@return fun(inside: any): any
local function control(action)
  return function(inside)
    return (type(inside) == "number" and runs or listeners)[action](inside)
  end
end

---@param inside any
---@return number elapsed, number length
local function times_of(inside)
  if type(inside) ~= "number" then
    return 0, 0
  end
  local elapsed, length = native.run_times(inside), native.result_y()
  return math.max(math.min(elapsed, length), 0), length
end

local getters = { done = control("is_done") }

function getters.elapsed(inside)
  return (times_of(inside))
end

function getters.remaining(inside)
  local elapsed, length = times_of(inside)
  return length - elapsed
end

function getters.progress(inside)
  local elapsed, length = times_of(inside)
  return length > 0 and elapsed / length or getters.done(inside) and 1 or 0
end

local Handle = opaque.type(
  "handle",
  getters,
  { cancel = control("cancel"), pause = control("pause"), resume = control("resume") }
)

handle.new, handle.inside, handle.rebind, handle.members =
  Handle.new, Handle.inside, Handle.rebind, Handle.members

return handle
