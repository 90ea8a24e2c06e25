-- Works out which mod's code has failed.
--
-- That is the innermost mod on the stack, so a library is not blamed for a callback that it was given. There are two
-- exceptions. A message that points into a mod's file, as `error(message, 2)` makes it do, names the culprit itself. And
-- a library that trips over an argument, or fails in work that it does on a caller's behalf, was called wrongly.

local acting = require("core/acting")
local bytecode = require("luajit/bytecode")
local context = require("core/context")
local errors = require("core/errors")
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
local TIMEOUT = "the script ran for too long"

-- What lies beyond these on the stack did not call the failing code. It only let the engine do so.
local IS_BOUNDARY = { [ownership.protect] = true, [wrap_call.call_inner] = true }

---@param path string?
---@param plan Plan
---@return string? # The mod that has a file, other than a test.
local function mod_with(path, plan)
  local prefix, folder = string.match(path or "", "^(mods/[^/]+/)([^/]*)")
  for _, mod in ipairs(prefix and folder ~= "tests" and plan.catalogue.mods or {}) do
    if mod.prefix == prefix then
      return mod.id
    end
  end
end

---The mod that a message points into. An error that was caught and raised again has its first place last.
---@param message string
---@return string?
local function mod_named_in(message)
  local last
  for path in string.gmatch(string.match(string.sub(message, 1, 2000), "[^\n]*"), "(mods/[^:]+):%d+: ") do
    last = path
  end
  return mod_with(last, mod_plan.current)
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
  local inner, callee = level > 0 and debug.getinfo(thread, level - 1, "n") or {}, nil
  local kind = inner.namewhat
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

---The mods that have code on the stack, innermost first, each with the levels of its frames in a row.
---@param thread thread
---@return { id: string, level: integer?, first_level: integer?, tail_caller: function? }[]
local function mods_on_stack(thread)
  local found = {}
  local function add(fn, level)
    local id = ownership.of(fn)
    if id and found[1] and found[#found].id == id then
      found[#found].level = level or found[#found].level
    elseif id then
      found[#found + 1] =
        { id = id, level = level, first_level = level, tail_caller = not level and fn or nil }
    end
  end
  for level = 0, SEARCHED_LEVELS do
    local info = debug.getinfo(thread, level, "f")
    if not info or IS_BOUNDARY[info.func] then
      break
    elseif getfenv(info.func) ~= _G then
      add(callee_of(thread, level, info.func))
      add(info.func, level)
    end
  end
  return found
end

---Whether an error says that the function at `level` was given a bad argument. Either it is about a parameter or its
---field, or `error`, `assert` or the engine has refused something where the code uses a parameter.
---@param message string
---@param thread thread
---@param level integer
---@return boolean
local function is_about_argument(message, thread, level)
  local info, inner = debug.getinfo(thread, level, "Slu"), level > 0 and debug.getinfo(thread, level - 1, "f")
  local lines, line = suspects.lines_of(info.short_src), info.currentline
  local kind, culprit = string.match(message, "attempt to [%a ]+ (%a+) '([%w_]+)'")
  local text, ending = lines[line] or "", ""
  if kind == "local" then
    text = culprit
  elseif kind == "field" then
    ending = "[%w_.]*%." .. culprit
  elseif inner and inner.func == error then
    -- Its condition is on that line or the one before.
    text = (line - 1 > info.linedefined and lines[line - 1] or "") .. " " .. text
  elseif kind or message == TIMEOUT then
    return false
  end
  text = line == info.linedefined and string.gsub(text, "function[%s%w_.:]*%b()", "") or text
  for index = 1, info.nparams do
    local name = debug.getlocal(thread, level, index)
    if name and name ~= "self" and string.find(text, "%f[%w_]" .. name .. "%f[^%w_]" .. ending) then
      return true
    end
  end
  return false
end

---Notes the function at a level, if another's script has called it.
---@param failed Failure
---@param thread thread
---@param level integer
local function note_callback(failed, thread, level)
  local fn, caller = debug.getinfo(thread, level, "f").func, debug.getinfo(thread, level + 1, "fl")
  if caller and getfenv(caller.func) ~= _G then
    failed.callback = fn
    failed.needs_result = not bytecode.returns_nothing(fn)
      or bytecode.needs_result_on(caller.func, caller.currentline)
  end
end

---@param failed Failure
---@param thread thread
---@param root Call The outermost call of the wrap that has come back to itself.
---@return string
local function culprit_of_recursion(failed, thread, root)
  local link = root.link
  local advice = link.is_replacement and "call the old function, from a variable"
    or "call the wrap's first argument"
  failed.target = root
  for level = 0, SEARCHED_LEVELS do
    local info, caller = debug.getinfo(thread, level, "f"), debug.getinfo(thread, level + 1, "f")
    local id = caller and ownership.of(caller.func) == link.owner and ownership.of(info.func)
    -- A library's wrap has called back a mod, and that has called the wrapped function.
    if
      id and mod_plan.builds_on(id, link.owner --[[@as string]])
    then
      return id
    end
  end
  failed.message = string.format("%s: %s calls itself; %s", failed.message, tostring(link.key), advice)
  return link.owner --[[@as string]]
end

---@param failed Failure
---@param thread thread
---@return string?
local function culprit_at(failed, thread)
  local state = coroutine.status(thread) == "dead" and acting.parked[thread] or context --[[@as Acting]]
  local recursion = string.find(failed.message, "stack overflow", 1, true)
    and wrap_call.root_of_recursion(state.call)
  local mods, named = mods_on_stack(thread), mod_named_in(failed.message)
  local innermost, acting_mod = mods[1], responsible_in(state)
  if recursion and recursion.link.owner then
    return culprit_of_recursion(failed, thread, recursion)
  elseif innermost and not innermost.level then
    local fn = innermost.tail_caller --[[@as function]]
    local place = errors.at_function(fn, bytecode.line_of_tail_call(fn))
    failed.message = place .. string.gsub(failed.message, "^[^:\n]+:%d+: ", "")
    return innermost.id
  elseif not innermost or named and named ~= innermost.id then
    return named or acting_mod
  end
  note_callback(failed, thread, innermost.level)
  local caller = mods[2] and mods[2].id or acting_mod
  local is_misused = caller
    and mod_plan.builds_on(caller, innermost.id)
    and (
      innermost.id == state.library and caller == state.mod
      or is_about_argument(failed.message, thread, assert(innermost.first_level or innermost.level))
    )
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
  if mod_plan.current.catalogue.mods[1] and not failed.is_out_of_memory then
    failed.owner = culprit_at(failed, thread)
    failed.notes = suspects.describe(failed, thread)
    last_failure = failed
  end
end

---@return Failure?
local function out_of_memory()
  if not ownership.has_mods then
    return nil
  end
  local hoarder, running = memory.make_room(), nil
  for _, fn in ipairs(heap.take_stack_at_exhaustion()) do
    if IS_BOUNDARY[fn] then
      break
    end
    running = running or ownership.of(fn) and fn
  end
  local id = hoarder or ownership.of(running) or responsible_in(context --[[@as Acting]])
  last_failure = memory.failure_of(id, ownership.of(running) == id and running or nil)
  return last_failure
end

failure.set_examiner { examine = examine, out_of_memory = out_of_memory }

---Called by the watchdog, from inside the script that it is stopping.
---@return Failure failed, boolean has_several_mods
function blame.describe_stack()
  local failed = failure.capture(TIMEOUT)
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
  return fault.owner or mod_with(string.match(string.match(fault.message, "[^\n]*"), "mods/.*"), plan)
end

return blame
