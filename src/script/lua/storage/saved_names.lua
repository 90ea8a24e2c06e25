-- The names under which classes and other values appear in a saved subtree. A mod's names start with its id and a colon.

local check = require("core/check")
local errors = require("core/errors")
local store = require("entity/store")

local saved_names = {}

---@type table<string, any>
local values = {}
saved_names.values = values

---@param prefix string
---@param given any
function saved_names.register(prefix, given)
  for name, value in pairs(check.table(given, "register's argument")) do
    if type(name) ~= "string" or store.class_info[given] then
      errors.fail("register takes names and their classes, as in ms.save.register { Hero = Hero }")
    elseif type(value) ~= "table" and type(value) ~= "function" then
      check.refuse(name, "a class, a table or a function", value)
    end
  end
  for name, value in pairs(given) do
    values[prefix .. name] = value
  end
end

---The name of each value. One that has several, as after a class is renamed, is saved under the first in the alphabet.
---@return table<any, string>
function saved_names.by_value()
  local names = {}
  for _, name in ipairs(errors.keys_of(values)) do
    names[values[name]] = names[values[name]] or name
  end
  return names
end

return saved_names
