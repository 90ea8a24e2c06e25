-- Finds the scripts' own frames on a call stack, so that errors never point into the engine.
--
-- A function is the engine's if its environment is the real globals, which no script can reach. A script function that
-- ends in a tail call, such as `return ms.scene { ... }`, leaves no frame. So the engine marks the functions from which
-- it calls scripts as dispatchers, and the missing function is found among the dispatcher's locals.

local bytecode = require("luajit/bytecode")
local journal = require("core/journal")

local call_stack = {}

local SEARCHED_LEVELS, INNERMOST_FRAMES, OUTERMOST_LEVELS = 60, 12, 12

local dispatchers = journal.exclude_from_snapshot(setmetatable({}, { __mode = "k" }))
---@type table<function, string> By engine method: the script line that last passed it as a callback.
local callback_sites = {}

---@param fn function
---@return boolean
local function is_script(fn)
  return getfenv(fn) ~= _G
end
call_stack.is_script = is_script

---Marks a function that calls a script's function. The callee must be the only script function among its locals.
---@generic T: function
---@param fn T
---@return T
function call_stack.dispatcher(fn)
  dispatchers[fn] = true
  return fn
end

local function pass(...)
  return ...
end

---Calls a script's function from a dispatcher.
---@type fun(fn: function, ...): ...
call_stack.call = call_stack.dispatcher(function(fn, ...)
  return pass(fn(...))
end)

---The "file:line: " message prefix for where `fn` is defined.
---@param fn function
---@param line? integer
---@return string
function call_stack.at_function(fn, line)
  local info = debug.getinfo(fn, "S")
  return string.format("%s:%d: ", info.short_src, math.max(line or info.linedefined, 1))
end

---The "file:line: " message prefix for the running script line, or "" if there is none.
---@param thread? thread
---@return string
function call_stack.where(thread)
  thread = thread or coroutine.running()
  for level = 0, SEARCHED_LEVELS do
    local fn = (debug.getinfo(thread, level, "f") or {}).func
    if not fn then
      break
    elseif is_script(fn) then
      local info = debug.getinfo(thread, level, "Sl")
      return call_stack.at_function(fn, info.currentline > 0 and info.currentline or nil)
    end
    for index = 1, dispatchers[fn] and math.huge or 0 do
      local name, value = debug.getlocal(thread, level, index)
      if not name then
        break
      elseif type(value) == "function" and (callback_sites[value] or is_script(value)) then
        return callback_sites[value] or call_stack.at_function(value, bytecode.line_of_tail_call(value))
      end
    end
  end
  return ""
end

---Records the script line that passes an engine method as a callback, so that the method's errors point there.
---@param method function
function call_stack.record_callback_site(method)
  callback_sites[method] = call_stack.where()
end

---Lua prefixes a message with the line that raised it. If that line is the engine's, replaces it with the script's.
---@param message string
---@param thread? thread Where it was raised. The stack must not have been unwound.
---@return string
function call_stack.relocate(message, thread)
  thread = thread or coroutine.running()
  local source, rest = string.match(message, "^(%S-):%d+: (.*)")
  -- The search goes past scripts' frames, since `error(message, 2)` names the caller. It ignores the line, which a frame
  -- no longer has after a stack overflow.
  for level = 0, source and SEARCHED_LEVELS or -1 do
    local info = debug.getinfo(thread, level, "Sf")
    if not info then
      break
    elseif info.short_src == source then
      return is_script(info.func) and message or call_stack.where(thread) .. rest
    end
  end
  return message
end

---One line of a traceback.
---@class StackFrame
---@field file string
---@field line integer Negative if LuaJIT has lost it, as it may after a stack overflow.
---@field what string

---@param info debuginfo
---@param caller debuginfo?
---@return string
local function describe(info, caller)
  if info.what == "main" then
    return "in main chunk"
  elseif info.namewhat == "" then
    return string.format("in function <%s:%d>", info.short_src, info.linedefined)
  end
  -- Lua names a function after the caller's variable, which means nothing to the user if the caller is the engine.
  if not caller or not is_script(caller.func) then
    return "in a callback"
  end
  return string.format("in function '%s'", info.name)
end

---The scripts' frames, innermost first. Of a deep stack, only both ends are listed.
---@param thread? thread
---@param first_level? integer
---@return StackFrame[]
function call_stack.frames(thread, first_level)
  thread = thread or coroutine.running()
  -- Finding a level takes time in proportion to its depth, so the depth is found by bisection.
  local depth = 0
  for power = 16, 0, -1 do
    depth = debug.getinfo(thread, depth + 2 ^ power, "l") and depth + 2 ^ power or depth
  end
  local frames, level = {}, first_level or 0
  while level <= depth do
    local info = debug.getinfo(thread, level, "Slnf")
    if info and is_script(info.func) then
      local what = describe(info, debug.getinfo(thread, level + 1, "f"))
      frames[#frames + 1] = { file = info.short_src, line = info.currentline, what = what }
    end
    local has_enough = #frames >= INNERMOST_FRAMES or level >= SEARCHED_LEVELS
    level = math.max(level + 1, has_enough and depth - OUTERMOST_LEVELS or 0)
  end
  return frames
end

---@param thread thread
---@param message any
---@param first_level integer
---@return any
local function format_traceback(thread, message, first_level)
  if message ~= nil and type(message) ~= "string" and type(message) ~= "number" then
    return message
  end
  local lines = { message and message .. "\nstack traceback:" or "stack traceback:" }
  for index, frame in ipairs(call_stack.frames(thread, first_level)) do
    local line = frame.line > 0 and ":" .. frame.line or ""
    lines[index + 1] = string.format("\t%s%s: %s", frame.file, line, frame.what)
  end
  return table.concat(lines, "\n")
end

---Lua's `debug.traceback`, without the engine's frames.
---@param ... any An optional thread, then an optional message and level.
---@return any
function call_stack.traceback(...)
  local thread, message, level = ...
  if type(thread) ~= "thread" then
    thread, message, level = coroutine.running(), ...
  end
  -- As an error handler it may have little stack left, so it works in a coroutine. That call is the running thread's
  -- level 0, which moves the caller of this function from level 1 to level 2.
  level = thread == coroutine.running() and (tonumber(level) or 1) + 1 or tonumber(level) or 0
  return (coroutine.wrap(format_traceback)(thread, message, math.max(level, 0)))
end

return call_stack
