-- Shows scripts' values to the inspector, the error screen and the debugger. It calls none of the scripts' metamethods.

local call_stack = require("core/call_stack")
local errors = require("core/errors")
local native = require("native")
local ordered = require("sandbox/ordered")
local store = require("entity/store")

local values = {}

local MAX_ITEMS, MAX_SORTED_KEYS = 20, 1000
local LEADING_PROPERTIES =
  { "name", "x", "y", "z", "rotation", "scale_x", "scale_y", "width", "height", "color", "alpha", "visible" }

---@param value any
---@return boolean
function values.is_alive(value)
  return store.is_entity(value) and store.handles[rawget(value, 0)] == value
end

---@param key any
---@return boolean
function values.is_name(key)
  return type(key) == "string" and string.find(key, "^[%a_][%w_]*$") ~= nil
end

---@param value table
---@return string?
local function describe_opaque(value)
  local kind = rawget(debug.getmetatable(value) or {}, "__metatable")
  if not kind then
    return nil
  end
  local describe = rawget(debug.getmetatable(value), "__tostring")
  if type(describe) ~= "function" or call_stack.is_script(describe) then
    return nil
  end
  local is_described, text = pcall(describe, value)
  local is_gone = store.is_entity(value) and not values.is_alive(value)
  return (is_described and text or "an entity") .. (is_gone and " (destroyed)" or "")
end

---Sorting the keys of a huge table would take too long for a glance at it.
---@param subject table
---@return boolean
local function is_small(subject)
  local key = next(subject)
  for _ = 1, MAX_SORTED_KEYS do
    if key == nil then
      return true
    end
    key = next(subject, key)
  end
  return false
end

---@param value any
---@param depth? integer How many levels of nested tables to expand.
---@return string
function values.describe(value, depth)
  if type(value) == "function" and call_stack.is_script(value) then
    return "function at " .. errors.place_of(value)
  elseif type(value) ~= "table" then
    return errors.show(value)
  end
  local opaque = describe_opaque(value)
  if opaque or (depth or 0) == 0 then
    return opaque or "{...}"
  end
  local items = {}
  for key, item in is_small(value) and ordered.next or next, value do
    if #items == MAX_ITEMS then
      items[#items + 1] = "..."
      break
    end
    local name = key == #items + 1 and ""
      or (values.is_name(key) and key or "[" .. values.describe(key) .. "]") .. " = "
    items[#items + 1] = name .. values.describe(item, depth - 1)
  end
  return "{" .. table.concat(items, ", ") .. "}"
end

---@class Member
---@field key any
---@field value any
---@field is_read_only? boolean

---The fields of a living entity's class, and then its properties.
---@param entity table
---@return Member[]
function values.fields_of(entity)
  local class = store.identify(entity)
  local known, declared, list, seen = store.class_info[class].properties, {}, {}, {}
  local above = class
  while above do
    for key, value in pairs(above) do
      declared[key] = type(value) ~= "function" or nil
    end
    above = debug.getmetatable(above).__index
  end
  for _, keys in ipairs { errors.keys_of(declared), LEADING_PROPERTIES, errors.keys_of(known) } do
    for _, key in ipairs(keys) do
      local is_read, value = pcall(debug.getmetatable(entity).__index, entity, key)
      if is_read and value ~= nil and not seen[key] then
        list[#list + 1], seen[key] =
          { key = key, value = value, is_read_only = known[key] and not known[key].set }, true
      end
    end
  end
  return list
end

---A scene's layers and camera come last.
---@param entity table
---@return table[]
function values.children_of(entity)
  local children, slot = {}, native.first_child(entity[0])
  while slot ~= 0 do
    children[#children + 1], slot = store.handles[slot] or nil, native.next_sibling(slot)
  end
  return children
end

return values
