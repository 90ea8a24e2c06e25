-- Runs the wraps of wrap.lua. If one fails, or its mod goes while it waits, its caller gets the result of the function
-- that it wraps.

local acting = require("core/acting")
local bytecode = require("luajit/bytecode")
local call_stack = require("core/call_stack")
local context = require("core/context")
local failure = require("core/failure")
local journal = require("core/journal")
local outside = require("core/outside")
local ownership = require("core/ownership")

local wrap_call = journal.exclude_from_snapshot {}

---@class Call: any[] One call of a wrap. The array part holds its arguments.
---@field n integer
---@field link Link
---@field outer string|false The value of `context.mod` in the caller.
---@field parent Call|false
---@field is_in_inner? boolean The wrapped function is running.
---@field is_forwarding? boolean That got the arguments unchanged, so its errors are not the wrap's fault.
---@field results? table What it returned the first time.
---@field has_true_results? boolean It got the arguments unchanged that time.
---@field is_cancelled? boolean

---@type table<Link, true> The wraps that have returned nothing where the wrapped function returned a value.
wrap_call.forgetful = setmetatable({}, { __mode = "k" })

local CANCELLED = "the mod has been switched off"

---@param call Call
---@return Failure
local function cancellation_of(call)
  local cancellation = failure.new(CANCELLED)
  cancellation.target = call
  return cancellation
end

---@param call Call
---@return boolean
local function has_same_arguments(call, ...)
  local a, b, c = ...
  -- Few functions have more, and a loop would keep the caller from being compiled.
  for index = 4, math.max(call.n, select("#", ...)) do
    if not rawequal(call[index], (select(index, ...))) then
      return false
    end
  end
  return rawequal(call[1], a) and rawequal(call[2], b) and rawequal(call[3], c)
end

local function return_from_inner(call, acting_mod, ...)
  context.mod, call.is_in_inner = acting_mod, false
  if not call.results then
    call.results, call.has_true_results = { n = select("#", ...), ... }, call.is_forwarding
  end
  if call.is_cancelled or call.link.owner and not ownership.running[call.link.owner] then
    error(cancellation_of(call))
  end
  return ...
end

local function return_as(acting_mod, ...)
  context.mod = acting_mod
  return ...
end

---@param link Link
---@param ... any
---@return any ...
function wrap_call.call_inner(link, ...)
  local call, acting_mod = context.call, context.mod
  while call and (call.link ~= link or call.is_in_inner) do
    call = call.parent
  end
  if not call then
    -- The mod has kept `original` for later.
    context.mod = false
    return return_as(acting_mod, link.inner(...))
  end
  context.mod, call.is_in_inner, call.is_forwarding = call.outer, true, has_same_arguments(call, ...)
  if ownership.meter then
    return return_from_inner(call, acting_mod, ownership.meter(call.outer, link.inner, ...))
  end
  return return_from_inner(call, acting_mod, link.inner(...))
end

---The outermost call of a wrap that has called, directly or not, the function that it wraps.
---@param call Call|false The innermost.
---@param owner? string Only that mod's wraps count.
---@return Call?
function wrap_call.root_of_recursion(call, owner)
  local seen, root = {}, nil
  while call do
    local link = call.link
    root = seen[link] and not call.is_in_inner and link.owner == (owner or link.owner) and call or root
    seen[link], call = true, call.parent
  end
  return root
end

---What the caller would have got without the wrap. The wrapped function is not run twice, unless that is harmless.
---@param call Call
---@return any ...
local function result_without(call)
  local inner, results = call.link.inner, call.results
  if results and (call.has_true_results or not bytecode.is_pure(inner)) then
    return unpack(results, 1, results.n)
  end
  return inner(unpack(call, 1, call.n))
end

---@param call Call
---@param problem any
---@return any ...
local function recover(call, problem)
  local link, failed = call.link, ownership.failure_of(problem)
  local is_inners = call.is_in_inner and (call.is_forwarding or failed.owner ~= link.owner)
  -- Each level of a recursion would otherwise call the wrapped function once.
  failed.target = failed.target or failed.owner and wrap_call.root_of_recursion(call, failed.owner)
  context.mod, context.call = call.outer, call.parent
  if failed.target ~= call and (failed.target or is_inners or not link.owner) then
    error(failed)
  elseif failed.value ~= CANCELLED then
    ownership.fail(link.owner --[[@as string]], failed, link.fn or nil)
  end
  return result_without(call)
end

local function finish_call(call, ok, ...)
  if not ok then
    return recover(call, (...))
  end
  context.mod, context.call = call.outer, call.parent
  if select("#", ...) == 0 and call.results and call.results[1] ~= nil then
    wrap_call.forgetful[call.link] = true
  end
  if call.link.owner and not call.outer then
    ownership.observer.returned(call.link.owner, true)
  end
  return ...
end

---@param link Link
---@param ... any
---@return any ...
function wrap_call.dispatch(link, ...)
  local callee = link.fn
  if not callee or (link.owner and not ownership.running[link.owner]) then
    return link.inner(...)
  end
  local call = { n = select("#", ...), link = link, outer = context.mod, parent = context.call, ... }
  context.mod, context.call = link.owner, call
  if link.is_replacement then
    return finish_call(call, ownership.protect(callee, ...))
  end
  return finish_call(call, ownership.protect(callee, link.original, ...))
end
call_stack.dispatcher(wrap_call.dispatch)
outside.set_wrap_callers(wrap_call.call_inner, wrap_call.dispatch)

---Ends a mod's wraps in a suspended coroutine. One that waits itself ends as soon as the coroutine is resumed, and one
---that waits for the wrapped function when that returns.
---@param thread thread
---@param id string
---@return boolean # Whether the coroutine need wait no longer.
function wrap_call.cancel_in(thread, id)
  local parked = acting.parked[thread]
  local call, waiting = parked.call, nil
  while call and call ~= parked.first_call do
    if call.link.owner == id then
      call.is_cancelled, waiting = true, not call.is_in_inner and call or waiting
    end
    call = call.parent
  end
  parked.interruption = waiting and cancellation_of(waiting) or parked.interruption
  return waiting ~= nil
end

return wrap_call
