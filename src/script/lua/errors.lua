-- Errors that name the script's own line, however deep in the engine they are found.

local host = require("host")
local jit_util = require("jit.util")

local errors = {}

---@type table<function, true> Those of the engine's classes.
errors.engine_methods = {}
---@type table<function, string> Where each was last given as a callback, since it has no line of its own.
errors.given_at = {}

---@param source string
---@return boolean
local function is_script(source)
  return source ~= "=[C]"
    and string.sub(source, 1, 9) ~= "[builtin:"
    and string.sub(source, 1, 11) ~= "=moonstage:"
end

---@param fn function
---@param pc integer
---@return integer
local function opcode(fn, pc)
  return bit.band(jit_util.funcbc(fn, pc) or 0, 0xff)
end

-- The opcodes of `return f(x)` and `return f(...)`, read from samples because they change between versions.
local tail_calls = {}
for _, sample in ipairs { "return f(x)", "return f(...)" } do
  local compiled = assert(loadstring(sample))
  tail_calls[opcode(compiled, jit_util.funcinfo(compiled).bytecodes - 1)] = true
end

errors.is_script, errors.opcode = is_script, opcode

---`return ms.scene { ... }` leaves no frame behind, so its line has to be found in the function's code.
---@param fn function
---@return integer
local function line_of_tail_call(fn)
  local info, lines = jit_util.funcinfo(fn), {}
  for pc = 1, info.bytecodes - 1 do
    if tail_calls[opcode(fn, pc)] then
      lines[#lines + 1] = jit_util.funcinfo(fn, pc).currentline
    end
  end
  return #lines == 1 and lines[1] or info.linedefined
end

---The script function that an engine frame is calling. By convention it is in a local named `callee`.
---@param level integer
---@return function?
local function callee_at(level)
  for index = 1, 250 do
    local name, value = debug.getlocal(level + 1, index)
    if
      name == "callee"
      and type(value) == "function"
      and (errors.given_at[value] or is_script(debug.getinfo(value, "S").source))
    then
      return value
    elseif not name then
      return nil
    end
  end
end

---Where `fn` is defined, as the start of a message.
---@param fn function
---@param line? integer
---@return string
function errors.at_function(fn, line)
  local info = debug.getinfo(fn, "S")
  return string.format("%s:%d: ", info.short_src, math.max(line or info.linedefined, 1))
end

---The script line that is running, as the start of a message.
---@return string
function errors.where()
  for level = 2, 40 do
    local info = debug.getinfo(level, "Sl")
    if not info then
      break
    elseif is_script(info.source) then
      return string.format("%s:%d: ", info.short_src, info.currentline)
    end
    local fn = callee_at(level)
    if fn then
      return errors.given_at[fn] or errors.at_function(fn, line_of_tail_call(fn))
    end
  end
  return ""
end

---@param format string
---@param ... any
function errors.fail(format, ...)
  error(errors.where() .. string.format(format, ...), 0)
end

---An `xpcall` handler. What has failed inside the engine is told at the line of the script that called it.
---@param problem any
---@return any
function errors.blame_script(problem)
  if type(problem) == "userdata" then
    local message = errors.without_traceback(problem)
    return string.find(message, "^[^\n]-%.lua:%d+: ") and message or errors.where() .. message
  end
  local message = type(problem) == "string" and string.match(problem, "^moonstage:[%w_/]+:%d+: (.*)")
  return message and errors.where() .. message or problem
end

---An `xpcall` handler, for errors that are raised again later.
---@param problem any
---@return string
function errors.with_traceback(problem)
  local message = tostring(problem)
  return string.find(message, "\nstack traceback:", 1, true) and message or debug.traceback(message, 2)
end

---@param problem any
---@return string
function errors.without_traceback(problem)
  return (string.gsub(tostring(problem), "\nstack traceback:.*", ""))
end

---A value as a message should show it.
---@param value any
---@return string
function errors.show(value)
  if type(value) == "string" then
    local shown = #value > 60 and string.sub(value, 1, 57) .. "..." or value
    return (string.gsub(string.format("%q", shown), "\\\n", "\\n"))
  elseif value ~= value then
    return "NaN"
  elseif type(value) == "table" then
    local meta = debug.getmetatable(value)
    return meta and rawget(meta, "__metatable") and rawget(meta, "__tostring") and tostring(value)
      or "a table"
  elseif type(value) == "function" or type(value) == "thread" then
    return "a " .. type(value)
  end
  return tostring(value)
end

---The string keys of some tables, sorted.
---@param ... table
---@return string[]
function errors.keys_of(...)
  local names = {}
  for _, set in ipairs { ... } do
    for name in pairs(set) do
      names[#names + 1] = type(name) == "string" and name or nil
    end
  end
  table.sort(names)
  return names
end

---` (did you mean "x"?)` for the key of the given tables that is nearest to `name`, or nothing.
---@param name any
---@param ... table
---@return string
function errors.hint(name, ...)
  return type(name) == "string" and host.did_you_mean(name, errors.keys_of(...)) or ""
end

return errors
