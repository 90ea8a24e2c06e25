-- Views of entities, and what their keys mean to a script.

local assets = require("storage/assets")
local bindings = require("bindings")
local journal = require("core/journal")
local native = require("native")
local properties = require("entity/properties")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")
local table_new = require("luajit/tables").new

local handles, columns = store.handles, store.columns
local FIELD, DEFAULTS, KIND, FLAG = bindings.fields, bindings.field_defaults, bindings.kinds, bindings.flags

local entities = journal.exclude_from_snapshot {}

-- A view holds the columns that differ from their defaults (by index), the entity's fields (by name), and the keys
-- below. It includes a size only if a script set it, and a camera's position only if it is off centre.
local CLASS, PARENT, OWNER, IMAGE, BLEND, IS_DEAD, CELLS = 101, 102, 103, 104, 105, 106, 107
local FLAG_NAMES =
  { [111] = "visible", [112] = "children_visible", [113] = "paused", [114] = "children_paused" }
local FLAGS = {
  [111] = FLAG.hidden,
  [112] = FLAG.children_hidden,
  [113] = FLAG.paused,
  [114] = FLAG.children_paused,
  [115] = FLAG.staged,
}
local ALL_FLAGS = FLAG.hidden + FLAG.children_hidden + FLAG.paused + FLAG.children_paused + FLAG.staged
entities.OWNER, entities.BLEND, entities.FLAGS, entities.CELLS = OWNER, BLEND, FLAGS, CELLS
entities.X, entities.Y, entities.WIDTH = FIELD.x, FIELD.y, FIELD.width
entities.CLASS, entities.PARENT, entities.IMAGE, entities.IS_DEAD = CLASS, PARENT, IMAGE, IS_DEAD

-- A view also holds the entity's private state, under keys that cannot collide with a class's fields.
local private_keys, private_names = {}, {}

---@param name string
---@return string
local function private_key(name)
  if not private_keys[name] then
    private_keys[name] = "\0" .. name
    private_names[private_keys[name]] = name
  end
  return private_keys[name]
end

---@param key any Of a view.
---@return string? # Nil unless it is of the private state.
function entities.private_name(key)
  return private_names[key]
end

local CAMERA, HUD, POINTS = private_key("camera"), private_key("hud"), private_key("points")
entities.CAMERA, entities.HUD, entities.POINTS = CAMERA, HUD, POINTS

local KEY_NAMES = setmetatable(
  { [PARENT] = "parent", [IMAGE] = "image", [BLEND] = "blend" },
  { __index = FLAG_NAMES }
)
for name, column in pairs(FIELD) do
  KEY_NAMES[column] = name
end

---@param own table An entity's view.
---@return ClassInfo?
local function info_in(own)
  return store.class_info[own[CLASS]]
end

---@param own table
---@param key any
---@return boolean
local function is_radius(own, key)
  local is_circle = info_in(own)
    and info_in(own).kind == KIND.circle
    and own[FIELD.width] == own[FIELD.height]
  return is_circle and (key == FIELD.width or key == FIELD.height) or false
end

---The property or field that a key of a view stands for. Nil for the engine's own state.
---@param own table
---@param key any
---@return string?
function entities.name_of_key(own, key)
  local name = private_names[key]
  if name then
    return info_in(own) and info_in(own).properties[name] and name or nil
  end
  return type(key) == "string" and key or is_radius(own, key) and "radius" or KEY_NAMES[key]
end

---What a script reads, when a view has this value at this key.
---@param own table
---@param key any
---@param value any
---@return any
function entities.meaning_of(own, key, value)
  if FLAG_NAMES[key] then
    return (value == true) == (string.find(FLAG_NAMES[key], "paused") ~= nil)
  elseif key == BLEND then
    return properties.BLEND_NAMES[value or 0]
  elseif value == nil and type(key) == "string" and not private_names[key] then
    return own[CLASS][key]
  elseif is_radius(own, key) then
    return (value or 0) / 2
  elseif type(key) == "number" and DEFAULTS[key] then
    return (value or DEFAULTS[key]) + (key == FIELD.frame and 1 or 0)
  end
  return value
end

---@param own table
---@return string
function entities.name_of_kind(own)
  return info_in(own) and info_in(own).name or "entity"
end

-- An entity can change from one of these kinds to another and remain itself.
local IS_INTERCHANGEABLE = {}
for name in string.gmatch("entity sprite rect circle line polygon text", "%S+") do
  IS_INTERCHANGEABLE[KIND[name]] = true
end
entities.IS_INTERCHANGEABLE = IS_INTERCHANGEABLE

local EMPTY = {}
local SIZE_AXES = { [FIELD.width] = 0, [FIELD.height] = 1 }
local SIZE_BITS = 2 ^ FIELD.width + 2 ^ FIELD.height
local CENTRED_BY = { [FIELD.x] = "width", [FIELD.y] = "height" }
entities.SIZE_AXES, entities.CENTRED_BY = SIZE_AXES, CENTRED_BY

local slot_of = store.living_slot
entities.slot_of = slot_of

---Skips nil and false, since even assigning nil would allocate a table slot.
local function put(view, key, value)
  if value then
    view[key] = value
  end
end

---@param handle table
---@return table
function entities.view(handle)
  local slot, class, own = slot_of(handle), store.identify(handle)
  local view = table_new(0, 8)
  view[CLASS] = class
  put(view, IS_DEAD, not slot)
  for key, value in next, own or EMPTY do
    view[key] = value
  end
  for name, value in next, store.private[handle[0]] or EMPTY do
    view[private_key(name)] = value
  end
  if not slot then
    return view
  end
  store.copy_numbers(slot, view)
  local parent, is_camera = native.parent(slot), store.class_info[class].kind == KIND.camera
  local changed = bit.band(native.changed_fields(slot), bit.bnot(SIZE_BITS))
  for column = 0, #DEFAULTS do
    if bit.rshift(changed, column) == 0 then
      break
    elseif bit.band(bit.rshift(changed, column), 1) ~= 0 then
      view[column] = columns[column][slot]
    end
  end
  put(view, FIELD.width, native.has_own_size(slot, 0) and columns[FIELD.width][slot])
  put(view, FIELD.height, native.has_own_size(slot, 1) and columns[FIELD.height][slot])
  for column, side in next, is_camera and CENTRED_BY or EMPTY do
    view[column] = columns[column][slot] ~= store.get(parent, side) / 2 and columns[column][slot] or nil
  end
  local blend, flags = native.blend(slot), bit.band(store.flags[slot], ALL_FLAGS)
  for key, mask in next, flags ~= 0 and FLAGS or EMPTY do
    view[key] = bit.band(flags, mask) ~= 0 or nil
  end
  put(view, PARENT, handles[parent])
  put(view, OWNER, scene_stack.owners[slot])
  put(view, IMAGE, assets.by_id[native.asset(slot)])
  put(view, BLEND, blend ~= 0 and blend)
  put(view, CELLS, store.class_info[class].kind == KIND.tilemap and bindings.changed_cells(slot, false))
  return view
end

---The kind of an entity or a class, as Rust numbers them.
---@param graph BuildGraph
---@param object table
---@return integer
function entities.kind_in(graph, object)
  local class = graph.class_info[object] and object or graph.views[object][CLASS]
  return (graph.class_info[class] or store.class_info[class]).kind
end

---Whether an entity is its parent's camera or hud, which is created and destroyed with that parent.
---@param graph BuildGraph
---@param handle table
---@param kind number
---@return boolean
function entities.is_camera_or_hud(graph, handle, kind)
  if kind ~= KIND.camera and kind ~= KIND.layer then
    return false
  end
  local parent = graph.views[graph.views[handle][PARENT] or false]
  return parent ~= nil and (parent[CAMERA] == handle or parent[HUD] == handle)
end

---Includes a scene's layers and cameras.
---@param slot integer
---@return table[]
local function children_of(slot)
  local children, child = {}, native.first_child(slot)
  while child ~= 0 do
    children[#children + 1], child = handles[child], native.next_sibling(child)
  end
  return children
end
entities.children_of = children_of

---Maps each parent of the given entities to its children.
---@param made table[]
---@return table<table, table[]>
function entities.children_by_parent(made)
  local children_by_parent = {}
  for _, handle in ipairs(made) do
    local parent = handles[native.parent(slot_of(handle) or 0)]
    if parent then
      children_by_parent[parent] = children_by_parent[parent] or children_of(parent[0])
    end
  end
  return children_by_parent
end

return entities
