-- Entity handles and per-slot storage. A handle is a table with its slot at index 0.
--
-- Its metamethods read and write Rust's columns (a structure of arrays) through the FFI. A class's number fields get
-- spare columns while there are any; other values go in the per-slot `fields` table. A destroyed entity keeps its slot
-- until the tick ends. After that its handle holds its negated creation index, its class and its fields.
--
-- Memory safety rests on one check, made before every use of a slot: `handles[slot] == entity`. It fails
-- for a forged, changed or destroyed handle.

local bindings = require("bindings")
local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local journal = require("core/journal")
local native = require("native")
local opaque = require("core/opaque")
local order = require("luajit/order")
local ownership = require("core/ownership")
local table_clear = require("luajit/tables").clear
local table_new = require("luajit/tables").new

local fail, show = errors.fail, errors.show
local type, rawget, getmetatable = type, rawget, debug.getmetatable

local store = {}

---@class Property
---@field get fun(slot: integer): any
---@field set? fun(slot: integer, value: any, key: string)
---@field nearest? fun(slot: integer, value: number): number Maps a modifier's value to the nearest valid one.
---@field after_reset? fun(slot: integer, private: table) Called when a restore has cleared its stored value.
---@field outlasts_restore? boolean An entity that has a value keeps it when a save is restored.
---@field export? fun(slot: integer): any A plain value that `set` takes, where `get` returns an object.
---@field equals? fun(slot: integer, value: any): boolean Whether setting this value would change nothing.
---@field is_component? boolean Whether it is one number of a vector uniform.

---The engine's metadata for a class.
---@class ClassInfo
---@field name string
---@field kind integer
---@field properties table<string, Property>
---@field layout Layout
---@field numbers string[] The class's own fields that have a column.
---@field spec KindSpec
---@field declares_uniforms? boolean
---@field initial_keys? string[] The keys whose class defaults are assigned to each new entity.
---@field owner? string The mod that declared the class.
---@field alias_of? table For a mod's alias of a class: the original.
---@field shape? string A signature of its columns and keys, cached by reload/objects.lua.
---@field call_update? function
---@field has_own_updates? boolean Some entity was given an `update` of its own.

---@type table<integer, table|false> By slot: the living entity.
local handles = {}
---@type table<integer, table|false> By slot: an entity destroyed during this tick.
local destroyed = {}
---@type table<integer, table|false> By slot.
local classes = {}
---@type table<integer, table|false> By slot: the name, data and class fields that were set on it.
local fields = {}
---By slot: `fields[slot].data` again, if it is known. That saves an update handler two cache misses.
---@type table<integer, table|false>
local datas = {}
---@type table<integer, table?> By slot: the engine's property values and other state, hidden from scripts.
local private = {}
---@type table<integer, integer> By slot: its creation index, counted from 1. Lower is older.
local ages = {}
---@type table<table, ClassInfo> By class.
local class_info = setmetatable({}, { __mode = "k" })
---@type table<function, true|"infallible"> The engine's methods, which cannot be assigned over like a class's fields.
local engine_methods = errors.engine_methods

store.handles, store.destroyed, store.classes, store.fields = handles, destroyed, classes, fields
store.datas = datas
store.private, store.class_info, store.engine_methods = private, class_info, engine_methods

---The metadata of an entity's class. Reading it from the class's metatable is faster than hashing into `class_info`.
---@param slot integer
---@return ClassInfo
local function info_of(slot)
  return getmetatable(classes[slot]).info
end

store.info_of = info_of

-- Keys under which a destroyed entity keeps what can still be read.
local CLASS, FIELDS = {}, {}
-- The sentinel for a class field that was set to nil.
local NIL = {}

-- In a class's column, this means that the entity has the class's default.
local UNSET = 0 / 0
local COLUMN = bindings.fields

---@alias Layout table<string, integer> The column of each of a class's number fields.

---@type table<integer, Layout> By slot.
local layouts = {}
local spawn_count = 0

-- Pointers to Rust's columns: all by index, and by name those that need only a load or a store. Rust fills a column on
-- first use, and until then its named entries are false. The keys are never removed, since compiled traces expect them.
local columns, readable, writable =
  journal.exclude_from_snapshot(table_new(bindings.column_count, 0)),
  journal.exclude_from_snapshot {},
  journal.exclude_from_snapshot {}
store.columns = columns
-- Pointers to each column's dirty bits, by name and by index. Every write must mark the slot's chunk dirty.
local dirty_bits = journal.exclude_from_snapshot {}
local CHUNK_BITS, ALL_DIRTY, rshift = bindings.chunk_bits, 255, bit.rshift

local FIELD_NAMES = {}
for name, index in pairs(COLUMN) do
  FIELD_NAMES[index] = name ~= "frame" and name or nil
end

setmetatable(columns, {
  __index = function(_, index)
    local column, name = native.column(index), FIELD_NAMES[index]
    columns[index] = column
    if name then
      readable[name], writable[name] = column, name ~= "width" and name ~= "height" and column
    end
    return column
  end,
})

local function unmap_columns()
  table_clear(columns)
  for name, index in pairs(COLUMN) do
    readable[name], writable[name], dirty_bits[name], dirty_bits[index] = false, false, false, false
  end
  store.flags = nil
end

local function map_dirty_bits_and_flags()
  for name, index in pairs(COLUMN) do
    dirty_bits[name] = native.dirty_bits(index)
    dirty_bits[index] = dirty_bits[name]
  end
  store.flags = native.flags()
end

unmap_columns()
map_dirty_bits_and_flags()

---Calls a function that may reallocate the columns. The pointers are dropped first, so an error leaves none dangling.
---@param move function It must not use the columns.
---@param ... any
function store.move_columns(move, ...)
  unmap_columns()
  move(...)
  map_dirty_bits_and_flags()
end

---@param slot integer
---@param name string
---@return number
function store.get(slot, name)
  return columns[COLUMN[name]][slot]
end

---@param slot integer
---@param name string
---@param value number
function store.set(slot, name, value)
  store.set_column(slot, COLUMN[name], value)
end

---@param slot integer
---@param index integer The index of a built-in column.
---@param value number
function store.set_column(slot, index, value)
  columns[index][slot], dirty_bits[index][rshift(slot, CHUNK_BITS)] = value, ALL_DIRTY
end

---@param slot integer
---@return table
function store.fields_of(slot)
  local own = fields[slot] or {}
  fields[slot] = own
  return own
end

---@param slot integer
---@param data? table Replaces the entity's data.
---@return table
function store.data_of(slot, data)
  local own = store.fields_of(slot)
  own.data = data or own.data or {}
  -- Kept without holes, so that it stays an array.
  for filled = #datas + 1, slot - 1 do
    datas[filled] = false
  end
  datas[slot] = own.data
  return own.data
end

---@param slot integer
---@return table
function store.private_of(slot)
  local state = private[slot] or {}
  private[slot] = state
  return state
end

local meta = { __metatable = "entity" }
opaque.conceal(meta, ages)
store.METATABLE = meta

---@param value any
---@return boolean
function store.is_entity(value)
  return getmetatable(value) == meta
end

---The class of an entity, living or not, and its own fields.
---@param entity table
---@return table class, table|false|nil fields
function store.identify(entity)
  local slot = rawget(entity, 0)
  if handles[slot] == entity or destroyed[slot] == entity then
    local class = classes[slot] --[[@as table]]
    return class, fields[slot]
  end
  return rawget(entity, CLASS) or fail(
    "this entity has been tampered with, or a rewind has gone back to before it was made"
  ),
    rawget(entity, FIELDS)
end

---@param entity table|false|nil
---@return integer|false|nil # Its slot, if it is there and alive.
function store.living_slot(entity)
  return entity and handles[entity[0]] == entity and entity[0]
end

---@param entity table
---@return integer
function store.age(entity)
  local slot = tonumber(rawget(entity, 0)) or 0
  return ages[slot] or -slot
end

---How many entities have been created, which is the age of the youngest.
---@return integer
function store.spawn_count()
  return spawn_count
end

---@param age integer
---@return table? # Nil unless it is alive.
function store.entity_of_age(age)
  for slot, entity in ipairs(handles) do
    if entity and ages[slot] == age then
      return entity
    end
  end
end

---Sorts entities into creation order, which unlike slot order does not depend on reloads.
---@param entities table[]
---@return table[] entities
function store.sort_by_age(entities)
  table.sort(entities, function(a, b)
    return store.age(a) < store.age(b)
  end)
  return entities
end

---Whether an entity is alive, and is updated in this tick.
---@param entity table
---@return boolean
function store.is_active(entity)
  return handles[entity[0]] == entity
    and bit.band(store.flags[entity[0]], bindings.flags.active) == bindings.flags.active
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
      class_info[entity] and " (that is a class; call it to make one)" or ""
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

---A field or a method of a living entity's class, even if a property has the same name.
---@param slot integer
---@param key string
---@return any
function store.member(slot, key)
  return class_member(classes[slot] --[[@as table]], fields[slot], key)
end

local function read_destroyed(self, key)
  if key == "alive" then
    return false
  end
  local class, own = store.identify(self)
  if key == "name" then
    return own and own.name or nil
  elseif key == "data" then
    own = destroyed[self[0]] == self and store.fields_of(self[0]) or own or {}
    own.data = own.data or {}
    rawset(self, FIELDS, own)
    return own.data
  end
  local property = class_info[class].properties[key]
  if not property then
    return class_member(class, own, key)
  elseif destroyed[self[0]] == self and (COLUMN[key] or key == "scale" or key == "radius") then
    return property.get(self[0])
  end
  fail_destroyed(self, "read " .. key)
end

local NO_PROPERTIES = {}
---@type fun(state: table): table<string, Property>?
local find_dynamic_properties

---Sets the lookup for per-entity properties, which are the uniforms of an entity's effect.
---@param find fun(state: table): table<string, Property>?
function store.set_dynamic_properties(find)
  find_dynamic_properties = find
end

---@param slot integer
---@return table<string, Property>
function store.dynamic_properties(slot)
  local state = private[slot]
  return state and find_dynamic_properties(state) or NO_PROPERTIES
end

local function read_slow_path(self, key)
  local slot = rawget(self, 0)
  if handles[slot] ~= self then
    return read_destroyed(self, key)
  end
  local class = classes[slot] --[[@as table]]
  local info = info_of(slot)
  local property = info.properties[key]
  if property then
    return property.get(slot)
  end
  local value = class_member(class, fields[slot], key)
  local uniform = private[slot]
    and (value == nil or info.declares_uniforms)
    and store.dynamic_properties(slot)[key]
  if uniform then
    return uniform.get(slot)
  end
  return value
end

---Raises the error for an unknown key, and suggests the closest known one.
---@param entity table
---@param key any
function store.fail_unknown(entity, key)
  local class = store.identify(entity)
  local known, advice = {}, (class_info[class].spec.advice or {})[key]
  for name in pairs(store.dynamic_properties(entity[0])) do
    known[name] = true
  end
  for name, property in pairs(class_info[class].properties) do
    known[name] = property.set
  end
  while class do
    for name, value in pairs(class) do
      known[name] = not engine_methods[value] or nil
    end
    class = getmetatable(class).__index
  end
  local hint = advice and "; " .. advice or errors.hint(key, known)
  if hint == "" and type(key) == "string" then
    hint = "; keep your own values in .data, or declare them with :extend"
  end
  fail("%s has no property %s%s", tostring(entity), show(key), hint)
end

local function write_slow_path(self, key, value)
  local slot = rawget(self, 0)
  if handles[slot] ~= self then
    fail_destroyed(self, "set " .. (type(key) == "string" and key or show(key)))
  end
  local class = classes[slot] --[[@as table]]
  local property = info_of(slot).properties[key]
  if property then
    if not property.set then
      fail("%s is read-only, so it cannot be set to %s", key, show(value))
    end
    return property.set(slot, value, key)
  end
  local default, column = class[key], layouts[slot][key]
  local uniform = private[slot] and store.dynamic_properties(slot)[key]
  if uniform then
    uniform.set(slot, value, key)
  elseif default == nil then
    store.fail_unknown(self, key)
  elseif engine_methods[default] then
    fail("%s is a method, so it cannot be set to %s; a class may override it", key, show(value))
  elseif key == "update" and value and type(value) ~= "function" then
    check.refuse(key, "a function", value)
  elseif (column or type(default) == "number") and (type(value) ~= "number" or value ~= value) then
    check.refuse(key, "a number", value)
  elseif column then
    columns[column][slot] = value
  else
    if type(value) == "function" and type(default) == "function" and ownership.has_mods then
      value = ownership.observer.guard_field(self[key], value, key)
    end
    store.fields_of(slot)[key] = value == nil and NIL or value
    if key == "update" then
      class_info[class].has_own_updates = true
    end
  end
end

function meta.__index(self, key)
  local slot = self[0]
  if handles[slot] == self then
    local column = readable[key]
    if column then
      return column[slot]
    elseif key == "alive" then
      return true
    elseif key == "data" then
      return datas[slot] or read_slow_path(self, key)
    end
    local index = layouts[slot][key]
    local value = index and columns[index][slot]
    if value and value == value then
      return value
    end
  end
  return read_slow_path(self, key)
end

function meta.__newindex(self, key, value)
  local slot = self[0]
  -- `value - value` is 0 only for a finite number.
  if handles[slot] == self and type(value) == "number" and value - value == 0 then
    local column = writable[key]
    if column then
      column[slot], dirty_bits[key][rshift(slot, CHUNK_BITS)] = value, ALL_DIRTY
      return
    end
    local index = layouts[slot][key]
    if index then
      columns[index][slot] = value
      return
    end
  end
  write_slow_path(self, key, value)
end

function meta.__tostring(self)
  local class, own = store.identify(self)
  return class_info[class].name .. (own and own.name and " " .. show(own.name) or "")
end

local handle_pool = journal.exclude_from_snapshot { left = 0 }

---Handles are allocated in batches so that they are adjacent in memory, and the CPU can prefetch them in an update
---loop. Allocated one by one, they would be scattered among the garbage of building a scene.
---@return table
local function take_pooled_handle()
  if handle_pool.left == 0 then
    local count = math.min(spawn_count + 16, 512)
    for index = count, 1, -1 do
      handle_pool[index] = setmetatable({ [0] = 0 }, meta)
    end
    handle_pool.left = count
  end
  local left = handle_pool.left
  local blank = handle_pool[left]
  handle_pool[left], handle_pool.left = false, left - 1
  return blank
end

---After a rewind, a test may still hold one of these, from the entity that it became.
function store.drop_pooled_handles()
  handle_pool.left = 0
end

---@param class table
---@param handle? table An existing handle to reuse, which a dry run created.
---@return table entity, integer slot
function store.spawn(class, handle)
  local info = class_info[class]
  local slot = native.spawn(info.kind)
  if slot == 0 then
    store.move_columns(native.grow)
    slot = native.spawn(info.kind)
  end
  if slot == 0 then
    fail(
      "the limit of %d entities is reached; destroy those that are done with, or raise entities under [limits] in runtime.toml",
      bindings.setting("entities")
    )
  end
  local entity = handle or take_pooled_handle()
  rawset(entity, 0, slot)
  spawn_count = spawn_count + 1
  handles[slot], destroyed[slot], classes[slot], fields[slot], ages[slot] =
    entity, false, class, false, spawn_count
  layouts[slot] = info.layout
  for index = 1, #info.numbers do
    columns[info.layout[info.numbers[index]]][slot] = UNSET
  end
  if context.build_log then
    journal.record_entity(entity)
  end
  return entity, slot
end

---@return integer[]
function store.slots_by_age()
  local slots, is_sorted = {}, true
  for slot, entity in ipairs(handles) do
    if entity then
      is_sorted = is_sorted and (#slots == 0 or ages[slots[#slots]] < ages[slot])
      slots[#slots + 1] = slot
    end
  end
  if not is_sorted then
    table.sort(slots, function(a, b)
      return ages[a] < ages[b]
    end)
  end
  return slots
end

---Reassigns creation indices as if only these entities, living or not, had ever been created, in this order.
---@param entities table[]
function store.renumber(entities)
  for age, entity in ipairs(entities) do
    if entity[0] < 0 then
      rawset(entity, 0, -age)
    else
      ages[entity[0]] = age
    end
  end
  spawn_count = #entities
  order.forget()
end

---Sets a name, data or class field with no check. Nil resets a class field to its default.
---@param slot integer
---@param key string
---@param value any
function store.put_field(slot, key, value)
  local column = layouts[slot][key]
  if column then
    columns[column][slot] = tonumber(value) or UNSET
  else
    store.fields_of(slot)[key] = value
    if datas[slot] then
      datas[slot] = false
    end
  end
end

---Gives an entity another class, or its class's new layout. `numbers` holds the values that it had in class columns.
---@param slot integer
---@param class table
---@param numbers table|false
function store.set_class(slot, class, numbers)
  local own = store.fields_of(slot)
  classes[slot], layouts[slot] = class, class_info[class].layout
  for key, value in pairs(numbers or {}) do
    own[key] = value
  end
  for key in pairs(layouts[slot]) do
    store.put_field(slot, key, own[key])
    own[key] = nil
  end
end

---Copies the values that are set in an entity's class columns into a table, which is created if needed.
---@param slot integer
---@param into table|false
---@return table|false
function store.copy_numbers(slot, into)
  for _, key in ipairs(info_of(slot).numbers) do
    local value = columns[layouts[slot][key]][slot]
    if value == value then
      into = into or {}
      into[key] = value
    end
  end
  return into
end

---Marks an entity's handle as dead. Its columns stay readable until the slot is released.
---@param slot integer
function store.mark_destroyed(slot)
  destroyed[slot], handles[slot] = handles[slot], false
  fields[slot] = store.copy_numbers(slot, fields[slot])
end

---Unlinks a destroyed entity from its slot, which is about to be reused.
---@param slot integer
function store.release(slot)
  local entity = destroyed[slot] or handles[slot]
  if entity then
    rawset(entity, 0, -ages[slot])
    rawset(entity, CLASS, classes[slot])
    if fields[slot] then
      rawset(entity, FIELDS, fields[slot])
    end
  end
  handles[slot], destroyed[slot], classes[slot], fields[slot] = false, false, false, false
  if private[slot] then
    private[slot] = nil
  end
  if datas[slot] then
    datas[slot] = false
  end
end

return store
