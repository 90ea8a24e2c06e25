-- `tilemap:spawn`, which turns a map's objects into entities.

local bindings = require("bindings")
local call_stack = require("core/call_stack")
local check = require("core/check")
local copy = require("core/copy")
local errors = require("core/errors")
local map_cells = require("graphics/map_cells")
local map_layout = require("graphics/map_layout")
local maps = require("graphics/maps")
local store = require("entity/store")

local map_spawn = {}

map_spawn.KEYS = { layer = true, fields = true, anchored = true }

---The field or property of a class that takes one of an object's properties: that of the same name, or in lower case.
---@param class table
---@param name string
---@return string?
local function field_for(class, name)
  for _, key in ipairs { name, string.lower(name) } do
    local property = store.class_info[class].properties[key]
    if property and property.set or not property and class[key] ~= nil and type(class[key]) ~= "function" then
      return key
    end
  end
end

---What `class` is called with for an object. A flip uses the class's flip property if it has one, or else a negative scale.
---@param class table
---@param object table
---@param fields table<string, any>
---@return table
local function values_for(class, object, fields)
  local values = { x = object.x, y = object.y, name = object.name ~= "" and object.name or nil }
  values.rotation = object.rotation ~= 0 and (class.rotation or 0) + object.rotation or nil
  values.alpha = object.alpha ~= 1 and (class.alpha or 1) * object.alpha or nil
  for _, axis in ipairs { "x", "y" } do
    local flip, scale = "flip_" .. axis, "scale_" .. axis
    if object[flip] and store.class_info[class].properties[flip] then
      values[flip] = not class[flip]
    elseif object[flip] then
      values[scale] = -(class[scale] or class.scale or 1)
    end
  end
  for name, value in pairs(fields) do
    local key = field_for(class, name)
    if key then
      values[key] = value
    end
  end
  return values
end

---Gives its object's looks to a class that has none: to a sprite the tile, and to a rect the size.
---@param values table
---@param class table
---@param object table
---@param map table
local function add_looks(values, class, object, map)
  local kind = store.class_info[class].name
  local takes_tile = kind == "sprite" and object.tile and class.image == nil
  if takes_tile or kind == "rect" and class.width == nil and class.height == nil then
    values.image = takes_tile and map:tile(object.tile).image or values.image
    values.width, values.height = values.width or object.width, values.height or object.height
    values.anchor_x, values.anchor_y = object.anchor_x, object.anchor_y
  end
end

---A level may well lack a type, so only one that nearly matches an unspawned one is taken for a mistake.
---@param factories table
---@param objects table[]
local function warn_of_typos(factories, objects)
  local types, unspawned = {}, {}
  for _, object in ipairs(objects) do
    types[object.type], unspawned[string.lower(object.type)] =
      true, not factories[object.type] and object.type or nil
  end
  for _, name in ipairs(errors.keys_of(factories)) do
    local near = not types[name] and unspawned[string.lower(name)]
    if near then
      bindings.warn(
        string.format('%sno object has the type "%s" (did you mean "%s"?)', errors.where(), name, near)
      )
    end
  end
end

---An object's properties, apart from its references.
---@param object table
---@param references string[]
---@return table<string, any>
local function plain_properties(object, references)
  local plain = copy.deep(object.properties)
  for _, name in ipairs(references) do
    plain[name] = nil
  end
  return plain
end

---Gives an entity's fields the entities that its object refers to, or false for an object that has none.
---@param entity table
---@param object table
---@param references string[]
---@param by_id table<any, table>
local function link(entity, object, references, by_id)
  for _, name in ipairs(references) do
    local key, ids = field_for(store.identify(entity), name), object.properties[name]
    if key and ids ~= nil then
      local value = type(ids) == "table" and {} or by_id[ids] or false
      for index, id in ipairs(type(ids) == "table" and ids or {}) do
        value[index] = by_id[id] or false
      end
      entity[key] = value
    end
  end
end

---@param self table
---@param factories any
---@param options any A layer's name, or a table.
---@return table[]
function map_spawn.spawn(self, factories, options)
  local slot, layout = map_layout.of_self(self, "spawn")
  local metadata = layout --[[@as Metadata]]
  if layout.spec then
    errors.fail("a map that is made from code has no objects to spawn; add entities to it with add")
  end
  options = type(options) == "table" and check.options(options, "spawn", map_spawn.KEYS)
    or { layer = options }
  local has_fields, is_anchored =
    check.boolean(options.fields or false, "fields"), check.boolean(options.anchored or false, "anchored")
  local scale_x, shift_x = map_cells.pixel_transform(slot, "width")
  local scale_y, shift_y = map_cells.pixel_transform(slot, "height")
  local private, objects, indices = store.private_of(slot), maps.objects_of(metadata, options.layer)
  local made, entities, by_id = {}, {}, {}
  warn_of_typos(check.table(factories, "spawn's argument"), objects)
  for list_index, object in ipairs(objects) do
    local callee, index = factories[object.type], indices[list_index]
    if callee and self.alive then
      if not is_anchored then
        object.x, object.y, object.anchor_x, object.anchor_y =
          metadata.middles[index][1], metadata.middles[index][2], 0.5, 0.5
      end
      object.x, object.y, private.spawned_objects[index] =
        object.x * scale_x + shift_x, object.y * scale_y + shift_y, true
      local entity
      if not store.class_info[callee] then
        entity = call_stack.call(check.func(callee, "the maker of " .. object.type), object)
      elseif has_fields then
        local values = values_for(callee, object, plain_properties(object, metadata.references[index]))
        add_looks(values, callee, object, self.map)
        entity = callee(values)
      else
        entity = callee(values_for(callee, object, {}))
      end
      if entity then
        made[#made + 1], entities[list_index], by_id[object.id] = self:add(entity), entity, entity
      end
    end
  end
  for list_index, object in ipairs(has_fields and objects or {}) do
    if entities[list_index] and entities[list_index].alive then
      link(entities[list_index], object, metadata.references[indices[list_index]], by_id)
    end
  end
  if self.alive then
    map_layout.refresh(slot, private)
  end
  return made
end

return map_spawn
