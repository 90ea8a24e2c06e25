-- `ms.save.capture`: a subtree of entities as plain data, which storage/restore.lua reads.

local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local context = require("core/context")
local copy = require("core/copy")
local errors = require("core/errors")
local journal = require("core/journal")
local native = require("native")
local properties = require("entity/properties")
local saved_names = require("storage/saved_names")
local saved_tree = require("storage/saved_tree")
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
---@param memo table
local function describe(encoder, entity, record, memo)
  local slot, class = entity[0], saved_tree.class_of(entity)
  local function encode(key, value)
    return saved_values.encode_field(encoder, entity, key, value)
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
  record.more = capture_more and capture_more(slot, memo)
end

---The fields that a class and its ancestors declare.
---@param class table
---@return string[]
local function declared_fields(class)
  local own_properties, found = store.class_info[class].properties, {}
  while not saved_tree.is_built_in(class) do
    for key, value in pairs(class) do
      found[key] = type(value) ~= "function" and not own_properties[key] or nil
    end
    class = debug.getmetatable(class).__index
  end
  return errors.keys_of(found)
end

---@param entity table
---@param root table
---@return string
local function path_to(entity, root)
  local path = tostring(entity)
  while entity ~= root and entity.parent do
    entity = entity.parent
    path = path .. " in " .. tostring(entity)
  end
  return path
end

---Lists `top` and its descendants, parents first.
---@param data table
---@param encoder ValueEncoder
---@param top table
local function list_subtree(data, encoder, top)
  local entities, names, index = encoder.entities, encoder.names, #encoder.entities + 1
  entities[index] = top
  while entities[index] do
    local entity = entities[index]
    local class, parent = saved_tree.class_of(entity), entity ~= top and entity.parent or nil
    if index > 1 and not names[class] and not saved_tree.is_built_in(class) then
      errors.fail(
        "cannot save %s: its class has no name; give it one with ms.save.register, or set transient = true",
        path_to(entity, entities[1])
      )
    end
    local is_part = parent and saved_tree.is_part(entity) or nil
    local can_be_paired = parent and (is_part or entity.name or not names[class])
    encoder.indices[entity] = index
    data.entities[index] = {
      class = names[class],
      kind = store.class_info[class].name,
      parent = parent and encoder.indices[parent],
      birth = can_be_paired and saved_tree.birth_of(entity) or nil,
      part = is_part,
      parts = saved_tree.part_count(entity),
    }
    for _, child in ipairs(saved_tree.children_of(entity, names)) do
      entities[#entities + 1] = child
    end
    index = index + 1
  end
end

---@type table<table, number> By root: the id of the last run that had started when it was last captured.
capture.last_runs = journal.exclude_from_snapshot(setmetatable({}, { __mode = "k" }))

---@param root any
---@return table
function capture.capture(root)
  store.slot_of_argument(root, "capture's argument")
  local names, built = saved_names.by_value(), saved_tree.built_names[root]
  local encoder = saved_values.encoder(names)
  local data = { format = capture.FORMAT, classes = {}, entities = {}, shared = encoder.shared }
  data.built = built and errors.keys_of(built)
  for value, name in pairs(names) do
    data.classes[name] = store.class_info[value] and declared_fields(value) or nil
  end
  -- A detached entity, such as an item in a bag, is saved with what refers to it.
  function encoder.include(entity)
    local top = store.handles[native.scene_of(entity[0])] --[[@as table]]
    local is_loose = native.kind(top[0]) ~= bindings.kinds.scene and top[0] ~= native.scene_of(root[0])
    if is_loose and not encoder.indices[top] and not saved_tree.is_left_out(top, names) then
      list_subtree(data, encoder, top)
    end
  end
  list_subtree(data, encoder, root)
  local memo = {}
  for index, entity in ipairs(encoder.entities) do
    describe(encoder, entity, data.entities[index], memo)
  end
  capture.last_runs[root] = not context.is_dry_run and bindings.last_run_id() or capture.last_runs[root]
  return data
end

return capture
