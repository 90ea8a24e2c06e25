-- Gives each coroutine its own record of which mod is acting, since one may yield from inside a wrap.

local context = require("core/context")
local journal = require("core/journal")

local acting = journal.exclude_from_snapshot {}

---The part of the context that a suspended or failed coroutine had.
---@class Acting
---@field mod string|false
---@field library string|false
---@field call Call|false
---@field first_mod? string|false With `first_call`, what it inherited from its resumer.
---@field first_call? Call|false
---@field interruption? Failure To be raised where it is waiting.

---@type table<thread, Acting> Only those that are not as their resumer was.
local parked = setmetatable({}, { __mode = "k" })
acting.parked = parked

---@type Failure?
local interruption

local function leave(thread, mod, library, call, ...)
  local first_mod, first_call, own = mod, call, parked[thread]
  if own then
    first_mod, first_call = own.first_mod, own.first_call
  end
  if context.mod ~= first_mod or context.call ~= first_call then
    own = own or { first_mod = mod, first_call = call }
    own.mod, own.library, own.call, parked[thread] = context.mod, context.library, context.call, own
  elseif own then
    parked[thread] = nil
  end
  context.mod, context.library, context.call, interruption = mod, library, call, nil
  return ...
end

---Like `coroutine.resume`.
---@param thread thread
---@param ... any
---@return boolean ok, any ...
function acting.resume(thread, ...)
  local mod, library, call, own = context.mod, context.library, context.call, parked[thread]
  if own then
    context.mod, context.library, context.call = own.mod, own.library, own.call
    interruption, own.interruption = own.interruption, nil
  end
  return leave(thread, mod, library, call, coroutine.resume(thread, ...))
end

local function resumed(...)
  local raised = interruption
  if raised then
    interruption = nil
    error(raised)
  end
  return ...
end

---Like `coroutine.yield`, but raises the error with which the coroutine has been interrupted meanwhile.
---@param ... any
---@return any ...
function acting.yield(...)
  return resumed(coroutine.yield(...))
end

return acting
