-- The `debug` that scripts get. It shows where code is, and gives no way into another's variables or functions.

local call_stack = require("core/call_stack")
local check = require("core/check")
local errors = require("core/errors")
local ownership = require("core/ownership")

local library = { traceback = call_stack.traceback }

local MAX_LEVEL = 1000

local FIELDS = {
  S = { "source", "short_src", "what", "linedefined", "lastlinedefined" },
  l = { "currentline" },
  n = { "name", "namewhat" },
  u = { "nups", "nparams", "isvararg" },
  L = { "activelines" },
  f = { "func" },
  t = {},
}

-- How the engine's functions look, whether they are in Lua or not.
local BUILT_IN = {
  source = "=[C]",
  short_src = "[C]",
  what = "C",
  linedefined = -1,
  lastlinedefined = -1,
  currentline = -1,
  namewhat = "",
  nups = 0,
  nparams = 0,
  isvararg = true,
}

---Neighbouring frames of the engine count as one level, since their number depends on whether the game is watched.
---@param thread thread
---@param wanted integer
---@return debuginfo?
local function frame_at(thread, wanted)
  local level, was_script = -1, true
  for depth = 0, 4 * MAX_LEVEL do
    local frame = debug.getinfo(thread, depth, "f")
    if not frame then
      return nil
    end
    local is_script = call_stack.is_script(frame.func)
    level, was_script = level + ((is_script or was_script) and 1 or 0), is_script
    if level == wanted then
      local info = debug.getinfo(thread, depth, "SlnuLf")
      local caller = debug.getinfo(thread, depth + 1, "f")
      -- A function is named after its caller's variable.
      if not (caller and call_stack.is_script(caller.func)) then
        info.name, info.namewhat = nil, ""
      end
      return info
    end
  end
end

---@param ... any An optional thread, a function or a level, and optional letters that choose the fields.
---@return table?
function library.getinfo(...)
  local thread, target, letters = ...
  if type(thread) ~= "thread" then
    thread, target, letters = coroutine.running(), ...
  end
  local is_given = type(target) == "function"
  local info
  if is_given then
    info = debug.getinfo(target, "SlnuLf")
  else
    local level = check.whole(target, "debug.getinfo's level", 0)
    info = level <= MAX_LEVEL and frame_at(thread, level) or nil
  end
  if not info then
    return nil
  end
  local is_script, func, shown = call_stack.is_script(info.func), info.func, {}
  local caller = not is_given and is_script and frame_at(coroutine.running(), 1)
  local is_own = caller and ownership.of(caller.func) == ownership.of(func)
  for letter in string.gmatch(check.string(letters or "flnSu", "debug.getinfo's letters"), ".") do
    for _, field in ipairs(FIELDS[letter] or errors.fail("debug.getinfo has no option %q", letter)) do
      shown[field] = (is_script and info or BUILT_IN)[field]
    end
    if letter == "f" then
      shown.func = (is_given or caller and is_own and call_stack.is_script(caller.func)) and func or nil
    end
  end
  return shown
end

-- Libraries switch off hooks and the methods of strings while they read data that is written in Lua. Scripts can have no
-- hook, and share the metatable of strings, so there is nothing of their own to switch off.

---@return nil
function library.gethook()
  return nil
end

---@param hook? function
function library.sethook(hook)
  if hook ~= nil then
    errors.fail("scripts cannot set a debug hook; to find slow code, use --profile")
  end
end

---@param value any
---@param meta? table
---@return any
function library.setmetatable(value, meta)
  return type(value) == "string" and value or setmetatable(value, meta)
end

return library
