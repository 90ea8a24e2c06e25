-- `ms.save.capture`: a subtree of entities as plain data, which storage/restore.lua reads.

local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local copy = require("core/copy")
local errors = require("core/errors")
local native = require("native")
local properties = require("entity/properties")
local saved_names = require("storage/saved_names")
local saved_values = require("storage/saved_values")
local store = require("entity/store")

local capture = {}

capture.FORMAT = 1

classes.add_common {
  properties = { transient = properties.stored("transient", false, check.boolean, function() end) },
}

---@type table<string, any> The properties that live in Rust, with the values that a new entity has.
local NATIVE =
  { visible = true, children_visible = true, paused = false, children_paused = false, blend = "alpha" }
for name, column in pairs(bindings.fields) do
  NATIVE[name] = name ~= "frame" and name ~= "width" and name ~= "height" and bindings.field_defaults[column]
    or nil
end
capture.NATIVE = NATIVE

local ASSET_KEYS = { "image", "font", "map", "tiles" }
local SHORTHANDS =
  { scale_x = "scale", scale_y = "scale", red = "color", green = "color", blue = "color", alpha = "color" }
local CHANNELS = { red = 1, green = 2, blue = 3, alpha = 4 }

---The value that a class gives one of the `NATIVE` properties.
---@param class table
---@param key string
---@return any
function capture.default_of(class, key)
  local value = class[key]
  if value == nil and SHORTHANDS[key] and class[SHORTHANDS[key]] ~= nil then
    value = CHANNELS[key] and select(CHANNELS[key], check.color(class.color, "color"))
      or not CHANNELS[key] and class.scale
      or nil
  end
  if value == nil then
    return NATIVE[key]
  end
  return value
end

---@param entity table
---@return table class Never a mod's alias of one.
function capture.class_of(entity)
  local class = store.identify(entity)
  return store.class_info[class].alias_of or class
end

---@param class table
---@return boolean
function capture.is_built_in(class)
  return classes.kinds[store.class_info[class].name] == class
end

---An entity's children. A scene's include its layers, but not its hud or its camera.
---@param entity table
---@return table[]
function capture.children_of(entity)
  local children, slot = {}, native.first_child(entity[0])
  while slot ~= 0 do
    local is_fixture = native.kind(slot) == bindings.kinds.camera
      or bit.band(store.flags[slot], bindings.flags.staged) ~= 0
    children[#children + 1] = not is_fixture and store.handles[slot] or nil
    slot = native.next_sibling(slot)
  end
  return children
end

---Whether an entity is left to the scripts: it is transient, or a plain part that its parent's `init` is taken to make.
---@param entity table
---@param names table<any, string>
---@param is_inside_init boolean
---@return boolean
function capture.is_left_out(entity, names, is_inside_init)
  local class = capture.class_of(entity)
  local is_unnamed = not names[class] and (is_inside_init or store.class_info[class].owner ~= nil)
  if entity.transient == true or not is_unnamed then
    return entity.transient == true
  end
  -- A plain group still counts if it holds something that is saved.
  local slot = native.after(entity[0], entity[0])
  while slot ~= 0 and capture.is_built_in(class) do
    if
      names[
        capture.class_of(store.handles[slot] --[[@as table]])
      ]
    then
      return false
    end
    slot = native.after(slot, entity[0])
  end
  return true
end

---The properties in which an entity differs from its class.
---@param slot integer
---@param class table
---@return table<string, any>
function capture.properties_of(slot, class)
  local info, own = store.info_of(slot), {}
  local entity = store.handles[slot] --[[@as table]]
  for key in pairs(NATIVE) do
    if entity[key] ~= capture.default_of(class, key) then
      own[key] = entity[key]
    end
  end
  for axis, key in pairs { [0] = "width", "height" } do
    own[key] = native.has_own_size(slot, axis)
        and entity[key] ~= class[key]
        and entity[key] ~= (class.radius or -1) * 2
        and entity[key]
      or nil
  end
  for _, key in ipairs(native.asset(slot) ~= 0 and ASSET_KEYS or {}) do
    own[key] = info.properties[key] and entity[key] ~= class[key] and entity[key] or nil
  end
  own.frame = info.properties.frame and entity.frame ~= (class.frame or 1) and entity.frame or nil
  for key in pairs(store.private[slot] or {}) do
    local property = info.properties[key] or store.dynamic_properties(slot)[key]
    if property and property.set then
      local value = (property.export or property.get)(slot)
      if not (property.equals and property.equals(slot, class[key]) or copy.is_equal(value, class[key])) then
        own[key] = value
      end
    end
  end
  own.text = not own.spans and own.text or nil
  return own
end

---@param encoder ValueEncoder
---@param entity table
---@param record table
local function describe(encoder, entity, record)
  local slot, class, path = entity[0], capture.class_of(entity), encoder.path
  local function encode(key, value)
    path[1], path[2] = entity, key
    return saved_values.encode(encoder, value)
  end
  record.name, record.properties, record.fields = entity.name, {}, {}
  for key, value in pairs(capture.properties_of(slot, class)) do
    record.properties[key] = encode(key, value)
  end
  if
    entity.body == nil
    and native.has_render_flag(slot, bindings.render_flags.physics)
    and not store.info_of(slot).spec.has_no_body
  then
    record.properties.body = encode("body", nil)
  end
  record.fields = store.copy_numbers(slot, record.fields)
  for key, value in pairs(store.fields[slot] or {}) do
    if key ~= "name" and (key ~= "data" or next(value) ~= nil) then
      record.fields[key] = encode(key, store.member(slot, key))
    end
  end
  local capture_more = store.info_of(slot).spec.capture
  record.more = capture_more and capture_more(slot)
end

---The fields that a class and its ancestors declare.
---@param class table
---@return string[]
local function declared_fields(class)
  local own_properties, found = store.class_info[class].properties, {}
  while not capture.is_built_in(class) do
    for key, value in pairs(class) do
      found[key] = type(value) ~= "function" and not own_properties[key] or nil
    end
    class = debug.getmetatable(class).__index
  end
  return errors.keys_of(found)
end

---@param root any
---@return table
function capture.capture(root)
  store.slot_of_argument(root, "capture's argument")
  local encoder = { indices = {}, names = saved_names.by_value(), shared = {}, seen = {}, path = {} }
  local data = { format = capture.FORMAT, classes = {}, entities = {}, shared = encoder.shared }
  for value, name in pairs(encoder.names) do
    data.classes[name] = store.class_info[value] and declared_fields(value) or nil
  end
  local entities, is_inside_init = { root }, { false }
  for index, entity in ipairs(entities) do
    local class = capture.class_of(entity)
    if index > 1 and not encoder.names[class] and not capture.is_built_in(class) then
      errors.fail(
        "cannot save %s: its class has no name; give it one with ms.save.register, or set transient = true",
        tostring(entity)
      )
    end
    encoder.indices[entity] = index
    data.entities[index] = {
      class = encoder.names[class],
      kind = store.class_info[class].name,
      parent = index > 1 and encoder.indices[entity.parent] or nil,
    }
    local holds_parts = class.init ~= nil or is_inside_init[index] and capture.is_built_in(class)
    for _, child in ipairs(capture.children_of(entity)) do
      if not capture.is_left_out(child, encoder.names, holds_parts) then
        entities[#entities + 1], is_inside_init[#entities + 1] = child, holds_parts
      end
    end
  end
  for index, entity in ipairs(entities) do
    describe(encoder, entity, data.entities[index])
  end
  return data
end

return capture
