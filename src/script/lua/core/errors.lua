-- Raising errors at the script's own line, and helpers for formatting their messages.

local bindings = require("bindings")
local call_stack = require("core/call_stack")

local errors = {}

errors.where, errors.at_function = call_stack.where, call_stack.at_function

---Where a function is defined, as "file:line".
---@param fn function
---@return string
function errors.place_of(fn)
  return string.sub(call_stack.at_function(fn), 1, -3)
end

---@type table<function, true|"infallible"> The methods of the engine's classes.
errors.engine_methods = {}

---@param format string
---@param ... any
---@return any # It never returns, so it can stand for any value.
function errors.fail(format, ...)
  error(errors.where() .. string.format(format, ...), 0)
end

---Formats a value for an error message.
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
    if meta and rawget(meta, "__metatable") == "phrase" then
      return "the phrase " .. errors.show(tostring(value))
    end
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

---` (did you mean "x"?)` for the key of the given tables that is nearest to `name`, or "".
---@param name any
---@param ... table
---@return string
function errors.hint(name, ...)
  return type(name) == "string" and bindings.did_you_mean(name, errors.keys_of(...)) or ""
end

return errors
