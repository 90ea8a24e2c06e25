-- Entities as scripts hold them: a table with a slot number, whose fields are views of Rust's arrays.
--
-- Memory safety rests on one check, made before every use of a slot: `handles[slot] == entity`. It fails
-- for a forged, changed or destroyed handle.

local check = require("check")
local errors = require("errors")
local host = require("host")
local native = require("native")
local opaque = require("opaque")

local fail, show = errors.fail, errors.show
local type, rawget = type, rawget

local store = {}

---@class Property
---@field get fun(slot: integer): any
---@field set? fun(slot: integer, value: any, key: string)
---@field nearest? fun(slot: integer, value: number): number The allowed value for one that a modifier reached.

---@type table<integer, table|false> By slot: the living entity.
local handles = {}
---@type table<integer, table|false> By slot: an entity destroyed during this tick.
local graves = {}
---@type table<integer, table|false> By slot.
local classes = {}
---@type table<integer, table|false> By slot: the name, data and class fields that were set on it.
local fields = {}
---@type table<integer, integer> By slot: how many entities were made before it.
local ages = {}
---@type table<table, { name: string, properties: table<string, Property> }> By class: what its entities are.
local natures = setmetatable({}, { __mode = "k" })
---@type table<function, true> The engine's methods, which cannot be assigned over like a class's fields.
local engine_methods = {}

store.handles, store.graves, store.classes, store.fields = handles, graves, classes, fields
store.natures, store.engine_methods = natures, engine_methods

-- Keys under which a destroyed entity keeps what can still be read.
local CLASS, FIELDS = {}, {}
-- Stands for a class field that was set to nil.
local NIL = {}

local numbers
---@type table<string, integer> Where each number's column starts.
local offsets = {}
---@type table<string, integer> Those that need no more than a store.
local write_offsets = {}
local frame_offset = 0
local made = 0

local function map_arrays()
  local capacity = native.capacity()
  for name, column in pairs(host.fields) do
    offsets[name], write_offsets[name] = column * capacity, column * capacity
  end
  frame_offset, offsets.frame = offsets.frame, nil
  write_offsets.frame, write_offsets.width = nil, nil
  store.flags = native.flags()
  numbers = native.numbers()
end
map_arrays()

---@param slot integer
---@param name string
---@return number
function store.get(slot, name)
  return numbers[(offsets[name] or frame_offset) + slot]
end

---@param slot integer
---@param name string
---@param value number
function store.set(slot, name, value)
  local offset = offsets[name] or frame_offset
  numbers[offset + slot], numbers[offset] = value, 1
end

---@param slot integer
---@return table
function store.fields_of(slot)
  local own = fields[slot] or {}
  fields[slot] = own
  return own
end

local meta = { __metatable = "entity" }
opaque.conceal(meta)

---@param value any
---@return boolean
function store.is_entity(value)
  return debug.getmetatable(value) == meta
end

---The class of an entity, living or not, and its own fields.
---@param entity table
---@return table class, table|false|nil fields
function store.identify(entity)
  local slot = rawget(entity, 0)
  if handles[slot] == entity or graves[slot] == entity then
    return classes[slot], --[[@as table]]
      fields[slot]
  end
  return rawget(entity, CLASS) or fail("this entity has been tampered with"), rawget(entity, FIELDS)
end

---@param entity table
---@return integer
function store.age(entity)
  local slot = tonumber(rawget(entity, 0)) or 0
  return ages[slot] or -slot
end

---@param entity table
---@param use string
local function fail_destroyed(entity, use)
  fail("cannot %s: this %s has been destroyed (test .alive first)", use, tostring(entity))
end

---The slot of a living entity.
---@param entity any
---@param method string
---@return integer
function store.slot_of(entity, method)
  local slot = type(entity) == "table" and rawget(entity, 0)
  if handles[slot] ~= entity or not slot then
    if store.is_entity(entity) then
      fail_destroyed(entity, "call " .. method)
    end
    fail("call %s with a colon, as in entity:%s(...)", method, method)
  end
  return slot --[[@as integer]]
end

---The slot of a living entity that was passed as an argument.
---@param entity any
---@param name string
---@return integer
function store.slot_of_argument(entity, name)
  if not store.is_entity(entity) then
    check.refuse(
      name,
      "an entity",
      entity,
      natures[entity] and " (that is a class; call it to make one)" or ""
    )
  elseif handles[rawget(entity, 0)] ~= entity then
    fail_destroyed(entity, "use it as " .. name)
  end
  return entity[0]
end

---@param class table
---@param own table|false|nil
---@param key any
---@return any
local function class_member(class, own, key)
  local value = own and own[key]
  if value == nil or not own then
    return class[key]
  elseif value ~= NIL then
    return value
  end
end

local function read_destroyed(self, key)
  local class, own = store.identify(self)
  if key == "alive" then
    return false
  elseif key == "name" then
    return own and own.name or nil
  elseif key == "data" then
    own = graves[self[0]] == self and store.fields_of(self[0]) or own or {}
    own.data = own.data or {}
    rawset(self, FIELDS, own)
    return own.data
  end
  local property = natures[class].properties[key]
  if not property then
    return class_member(class, own, key)
  elseif graves[self[0]] == self and (offsets[key] or key == "scale") then
    return property.get(self[0])
  end
  fail_destroyed(self, "read " .. key)
end

local function read_other(self, key)
  local slot = rawget(self, 0)
  if handles[slot] ~= self then
    return read_destroyed(self, key)
  end
  local class = classes[slot] --[[@as table]]
  local property = natures[class].properties[key]
  if property then
    return property.get(slot)
  end
  return class_member(class, fields[slot], key)
end

---The error for a key that an entity does not have, with the nearest one that it has.
---@param entity table
---@param key any
function store.fail_unknown(entity, key)
  local class, known = store.identify(entity), {}
  local properties = natures[class].properties
  while class do
    for name, value in pairs(class) do
      known[name] = not engine_methods[value] or nil
    end
    class = debug.getmetatable(class).__index
  end
  local hint = errors.hint(key, properties, known)
  if hint == "" and type(key) == "string" then
    hint = "; keep your own values in .data, or declare them with :extend"
  end
  fail("%s has no property %s%s", tostring(entity), show(key), hint)
end

local function write_other(self, key, value)
  local slot = rawget(self, 0)
  if handles[slot] ~= self then
    fail_destroyed(self, "set " .. (type(key) == "string" and key or show(key)))
  end
  local class = classes[slot] --[[@as table]]
  local property = natures[class].properties[key]
  if property then
    if not property.set then
      fail("%s is read-only, so it cannot be set to %s", key, show(value))
    end
    return property.set(slot, value, key)
  end
  local default = class[key]
  if default == nil then
    store.fail_unknown(self, key)
  elseif engine_methods[default] then
    fail("%s is a method, so it cannot be set to %s; a class may override it", key, show(value))
  elseif type(default) == "number" and (type(value) ~= "number" or value ~= value) then
    check.refuse(key, "a number", value)
  end
  store.fields_of(slot)[key] = value == nil and NIL or value
end

function meta.__index(self, key)
  local offset = offsets[key]
  if offset then
    local slot = self[0]
    if handles[slot] == self then
      return numbers[offset + slot]
    end
  end
  return read_other(self, key)
end

function meta.__newindex(self, key, value)
  local offset, slot = write_offsets[key], self[0]
  -- Only a finite number less itself is zero.
  if offset and handles[slot] == self and type(value) == "number" and value - value == 0 then
    numbers[offset + slot] = value
    numbers[offset] = 1
  else
    write_other(self, key, value)
  end
end

function meta.__tostring(self)
  local class, own = store.identify(self)
  return natures[class].name .. (own and own.name and " " .. show(own.name) or "")
end

---@param class table
---@param kind integer
---@return table entity, integer slot
function store.spawn(class, kind)
  local slot = native.spawn(kind)
  if slot == 0 then
    -- Growing moves the arrays. Should an error come in between, no stale pointer may be left.
    numbers, store.flags = nil, nil
    native.grow()
    map_arrays()
    slot = native.spawn(kind)
  end
  if slot == 0 then
    fail(
      "the limit of %d entities is reached; destroy those that are done with, or raise entities under [limits] in runtime.toml",
      host.entity_limit
    )
  end
  local entity = setmetatable({ [0] = slot }, meta)
  made = made + 1
  handles[slot], graves[slot], classes[slot], fields[slot], ages[slot] = entity, false, class, false, made
  return entity, slot
end

---Parts a destroyed entity from its slot, which is about to be given out again.
---@param slot integer
function store.bury(slot)
  local entity = graves[slot] or handles[slot]
  if entity then
    rawset(entity, 0, -ages[slot])
    rawset(entity, CLASS, classes[slot])
    if fields[slot] then
      rawset(entity, FIELDS, fields[slot])
    end
  end
  handles[slot], graves[slot], classes[slot], fields[slot] = false, false, false, false
end

return store
