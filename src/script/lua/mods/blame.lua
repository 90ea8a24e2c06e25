-- Works out which mod's code has failed.
--
-- That is the innermost mod on the stack, so a library is not blamed for a callback that it was given. There are two
-- exceptions. A message that points into a mod's file, as `error(message, 2)` makes it do, names the culprit itself. And
-- a function that trips over its own argument, or over an `assert`, was called wrongly.

local acting = require("core/acting")
local bytecode = require("luajit/bytecode")
local context = require("core/context")
local failure = require("core/failure")
local heap = require("luajit/heap")
local journal = require("core/journal")
local memory = require("mods/memory")
local mod_plan = require("mods/plan")
local ownership = require("core/ownership")
local suspects = require("mods/suspects")
local wrap_call = require("mods/wrap_call")

local blame = journal.exclude_from_snapshot {}

local SEARCHED_LEVELS = 100

-- What lies beyond these on the stack did not call the failing code. It only let the engine do so.
local IS_BOUNDARY = { [ownership.protect] = true, [wrap_call.call_inner] = true }

---The mod that has the file with which a text begins or, with `is_anywhere`, the first file that it mentions.
---@param text string
---@param plan Plan
---@param is_anywhere? boolean
---@return string?
local function mod_named_in(text, plan, is_anywhere)
  local prefix, folder = string.match(text, (is_anywhere and "" or "^") .. "(mods/[^/\n]+/)([^/]*)")
  for _, mod in ipairs(prefix and folder ~= "tests" and plan.catalogue.mods or {}) do
    if mod.prefix == prefix then
      return mod.id
    end
  end
end

---The mod that is responsible for the running code, where none of its own is on the stack.
---@param state Acting
---@return string?
local function responsible_in(state)
  local call = state.call
  while call and call.is_in_inner and call.outer == state.mod do
    if not call.is_forwarding and call.link.owner then
      return call.link.owner --[[@as string]]
    end
    call = call.parent
  end
  return state.mod or nil
end

---The function in the variable through which a frame has called the one inside it. After a tail call, that is gone from
---the stack.
---@param thread thread
---@param level integer
---@param fn function
---@return any
local function callee_of(thread, level, fn)
  local inner, callee = level > 0 and debug.getinfo(thread, level - 1, "n"), nil
  local kind = inner and inner.namewhat
  for index = 1, (kind == "local" or kind == "upvalue") and 255 or 0 do
    local name, value
    if kind == "local" then
      name, value = debug.getlocal(thread, level, index)
    else
      name, value = debug.getupvalue(fn, index)
    end
    if not name then
      break
    end
    callee = name == inner.name and value or callee
  end
  return callee
end

---The mods that have code on the stack, innermost first, each with the level of its outermost frame in a row.
---@param thread thread
---@return { id: string, level: integer? }[]
local function mods_on_stack(thread)
  local found = {}
  local function add(id, level)
    if id and found[1] and found[#found].id == id then
      found[#found].level = level
    elseif id then
      found[#found + 1] = { id = id, level = level }
    end
  end
  for level = 0, SEARCHED_LEVELS do
    local info = debug.getinfo(thread, level, "f")
    if not info or IS_BOUNDARY[info.func] then
      break
    elseif getfenv(info.func) ~= _G then
      add(ownership.of(callee_of(thread, level, info.func)))
      add(ownership.of(info.func), level)
    end
  end
  return found
end

---Whether an error says that the function at `level` was given a bad argument.
---@param message string
---@param thread thread
---@param level integer
---@return boolean
local function is_about_argument(message, thread, level)
  local name = string.match(message, "attempt to [%a ]+ local '([%w_]+)'")
  for index = 1, name and debug.getinfo(thread, level, "u").nparams or 0 do
    if debug.getlocal(thread, level, index) == name then
      return true
    end
  end
  local inner = level > 0 and debug.getinfo(thread, level - 1, "f")
  return inner and inner.func == assert
end

---The function at a level, if another's script has called it and needs nothing from it.
---@param thread thread
---@param level integer
---@return function?
local function dispensable_callback(thread, level)
  local fn, caller = debug.getinfo(thread, level, "f").func, debug.getinfo(thread, level + 1, "fl")
  local is_dispensable = caller
    and getfenv(caller.func) ~= _G
    and bytecode.returns_nothing(fn)
    and not bytecode.needs_result_on(caller.func, caller.currentline)
  return is_dispensable and fn or nil
end

---@param failed Failure
---@param thread thread
---@return string?
local function culprit_at(failed, thread)
  local state = coroutine.status(thread) == "dead" and acting.parked[thread] or context --[[@as Acting]]
  local recursion = string.find(failed.message, "stack overflow", 1, true)
    and wrap_call.root_of_recursion(state.call)
  local mods, named = mods_on_stack(thread), mod_named_in(failed.message, mod_plan.current)
  local innermost, acting_mod = mods[1], responsible_in(state)
  if recursion and recursion.link.owner then
    failed.message = string.format(
      "%s: the wrap of %s calls %s, and so itself; call its first argument instead",
      failed.message,
      tostring(recursion.link.key),
      tostring(recursion.link.key)
    )
    return recursion.link.owner --[[@as string]]
  elseif not innermost or named and named ~= innermost.id then
    return named or acting_mod
  end
  failed.callback = innermost.level and dispensable_callback(thread, innermost.level)
  local caller = mods[2] and mods[2].id or acting_mod
  local is_misused = caller
    and innermost.level
    and mod_plan.builds_on(caller, innermost.id)
    and is_about_argument(failed.message, thread, innermost.level)
  return is_misused and caller or innermost.id
end

---@type Failure?
local last_failure

---@param id string
---@return Failure? # The failure behind the fault that Rust is reporting.
function blame.last_failure_of(id)
  return last_failure and last_failure.owner == id and last_failure or nil
end

---@param failed Failure
---@param thread thread
local function examine(failed, thread)
  if ownership.has_mods and not failed.is_out_of_memory then
    failed.owner = culprit_at(failed, thread)
    failed.notes = not failed.owner and suspects.describe(failed, thread) or nil
    last_failure = failed
  end
end

---@return Failure?
local function out_of_memory()
  if not ownership.has_mods then
    return nil
  end
  local hoarder = memory.make_room()
  local failed, running = failure.new("not enough memory"), nil
  for _, fn in ipairs(heap.take_stack_at_exhaustion()) do
    if IS_BOUNDARY[fn] then
      break
    end
    running = running or ownership.of(fn) and fn
  end
  failed.owner = hoarder or ownership.of(running) or responsible_in(context --[[@as Acting]])
  if running and ownership.of(running) == failed.owner then
    local info = debug.getinfo(running, "S")
    failed.frames[1] =
      { file = info.short_src, line = math.max(info.linedefined, 1), what = "in this function" }
  end
  last_failure = failed
  return failed
end

failure.set_examiner { examine = examine, out_of_memory = out_of_memory }

---Called by the watchdog, from inside the script that it is stopping.
---@return Failure failed, boolean has_several_mods
function blame.describe_stack()
  local failed = failure.capture("the script ran for too long")
  local mods = ownership.has_mods and mods_on_stack(coroutine.running()) or {}
  ownership.note_timeout(failed)
  return failed, mods[2] ~= nil or mods[1] ~= nil and context.mod and context.mod ~= mods[1].id or false
end

---A `Fault` of src/report.
---@class Fault: ModFailure
---@field owner? string
---@field has_location boolean
---@field is_out_of_memory boolean

---The mod to blame for what Rust reports. One with no owner may name a mod's file, such as an image that is damaged.
---@param fault Fault
---@param plan Plan
---@return string?
function blame.culprit_of(fault, plan)
  return fault.owner or mod_named_in(string.match(fault.message, "[^\n]*"), plan, true)
end

return blame
