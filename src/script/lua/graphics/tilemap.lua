-- `load.tilemap` and `ms.tilemap`. Columns and rows count from 0, as Tiled shows them.

local assets = require("storage/assets")
local bindings = require("bindings")
local call_stack = require("core/call_stack")
local check = require("core/check")
local classes = require("entity/classes")
local copy = require("core/copy")
local errors = require("core/errors")
local native = require("native")
local store = require("entity/store")

local tilemap = {}

local MAX_CELL_COORDINATE, TILE_IDS = 2000000, 2 ^ 28
local FLIPS = { flip_x = 2 ^ 31, flip_y = 2 ^ 30, flip_diagonal = 2 ^ 29 }
tilemap.FLIP_KEYS, tilemap.KEYS = FLIPS, { filter = true }

---@param metadata Metadata
---@param name any
---@param kind? string
---@return integer index From 0.
local function find_layer(metadata, name, kind)
  local known = {}
  for _, field in ipairs { "name", "path" } do
    for index, layer in ipairs(metadata.layers) do
      if layer[field] == name and (layer.kind == kind or not kind) then
        return index - 1
      end
      known[layer[field]] = layer.kind == kind or not kind or nil
    end
  end
  local what = kind == "tiles" and "tile layer" or kind == "objects" and "object layer" or "layer"
  return errors.fail("the map has no %s named %s%s", what, errors.show(name), errors.hint(name, known)) or 0
end

---@param metadata Metadata
---@param name any A layer name, which selects every layer so named, or a layer's path. Nil selects all layers.
---@return table[] objects, integer[] indices
local function objects_of(metadata, name)
  local objects, indices = {}, {}
  if name ~= nil then
    find_layer(metadata, name, "objects")
  end
  for list_index, layer in ipairs(metadata.layers) do
    if name == nil or layer.name == name or layer.path == name then
      for index = metadata.layer_links[list_index].first_object, metadata.layer_links[list_index].last_object do
        objects[#objects + 1], indices[#indices + 1] = copy.deep(metadata.objects[index]), index
      end
    end
  end
  return objects, indices
end

local METADATA =
  { "width", "height", "columns", "rows", "tile_width", "tile_height", "type", "background", "properties" }
local map_methods = {
  layers = function(map)
    return copy.deep(assets.metadata(map).layers)
  end,
  objects = function(map, layer)
    return (objects_of(assets.metadata(map), layer))
  end,
  tile = function(map, id)
    local metadata = assets.metadata(map).tiles[string.format("%d", check.whole(id, "the tile's id", 0))]
    return copy.deep(metadata) or { type = "", properties = {} }
  end,
}

local function load_map(_, options)
  local filter = check.options(options, "load.tilemap", tilemap.KEYS).filter or "linear"
  return "tilemap", { is_nearest = check.choice(filter, "filter", assets.FILTERS) }
end

tilemap.members = assets.define("tilemap", {
  loaders = { tilemap = load_map },
  needs_content = true,
  metadata = METADATA,
  methods = map_methods,
}).members

---Resends a script's edits of the map to Rust. They are kept in private state, so reloads and checksums include them.
---@param slot integer
---@param private table
local function refresh(slot, private)
  local spawned = {}
  for index in pairs(private.spawned_objects) do
    spawned[#spawned + 1] = index
  end
  bindings.reset_map_view(slot, private.layer, spawned)
  for key, cell in pairs(private.changed_cells) do
    local column, row, layer = string.match(key, "^(%S+) (%S+) (.*)$")
    bindings.change_cell(slot, layer, tonumber(column), tonumber(row), cell)
  end
end

---@param slot integer
local function setup(slot)
  local private = store.private_of(slot)
  private.changed_cells, private.spawned_objects = {}, {}
  refresh(slot, private)
end

---@param slot integer
local function check_layer(slot)
  local map, layer = assets.from_id(native.asset(slot)), store.private_of(slot).layer
  if map and layer then
    find_layer(assets.metadata(map), layer)
  end
end

---@type table<string, Property>
local properties = {}

properties.map = {
  get = function(slot)
    return assets.by_id[native.asset(slot)]
  end,
  set = function(slot, value, key)
    local map = assets.inside(value, "tilemap")
    if not map and value ~= nil then
      check.refuse(
        key,
        "a map from load.tilemap",
        value,
        type(value) == "string" and " (load it in resources)" or ""
      )
    elseif native.asset(slot) ~= (map and map.id or 0) then
      native.set_asset(slot, map and map.id or 0)
      setup(slot)
      check_layer(slot)
    end
  end,
}

properties.layer = {
  get = function(slot)
    return store.private_of(slot).layer
  end,
  set = function(slot, value, key)
    local private, map = store.private_of(slot), assets.from_id(native.asset(slot))
    if value ~= nil and check.text(value, key) and map then
      find_layer(assets.metadata(map), value)
    end
    private.layer = value
    refresh(slot, private)
  end,
}

---@param self any
---@param method string
---@return integer slot, Metadata metadata
local function slot_and_metadata(self, method)
  local slot = store.slot_of(self, method)
  local map = native.kind(slot) == bindings.kinds.tilemap and assets.from_id(native.asset(slot))
  if not map then
    errors.fail("%s needs a tilemap that has a map", method)
  end
  return slot, assets.metadata(map --[[@as Asset]])
end

---The transform from map pixels to the entity's local space along one axis: pixel * scale + shift.
---@param slot integer
---@param metadata Metadata
---@param side "width"|"height"
---@return number scale, number shift
local function pixel_transform(slot, metadata, side)
  local size = store.get(slot, side)
  return size / metadata[side], -size * store.get(slot, side == "width" and "anchor_x" or "anchor_y")
end

local function check_cell(column, row)
  return check.whole(column, "the column", -MAX_CELL_COORDINATE, MAX_CELL_COORDINATE),
    check.whole(row, "the row", -MAX_CELL_COORDINATE, MAX_CELL_COORDINATE)
end

local methods = {}

function methods:get_tile(layer, column, row)
  local slot, metadata = slot_and_metadata(self, "get_tile")
  local cell = native.cell(slot, find_layer(metadata, layer, "tiles"), check_cell(column, row))
  return cell % TILE_IDS,
    cell >= FLIPS.flip_x,
    cell % FLIPS.flip_x >= FLIPS.flip_y,
    cell % FLIPS.flip_y >= FLIPS.flip_diagonal
end

function methods:set_tile(layer, column, row, id, flips)
  local slot, metadata = slot_and_metadata(self, "set_tile")
  local key = metadata.layer_links[find_layer(metadata, layer, "tiles") + 1].key
  column, row = check_cell(column, row)
  local cell = check.whole(id, "the tile's id", 0, metadata.last_tile)
  for flip, value in pairs(check.options(flips, "set_tile", FLIPS)) do
    cell = cell + (check.boolean(value, flip) and FLIPS[flip] or 0)
  end
  store.private_of(slot).changed_cells[string.format("%d %d %s", column, row, key)] = cell
  bindings.change_cell(slot, key, column, row, cell)
end

function methods:to_cell(x, y)
  local slot, metadata = slot_and_metadata(self, "to_cell")
  local scale_x, shift_x = pixel_transform(slot, metadata, "width")
  local scale_y, shift_y = pixel_transform(slot, metadata, "height")
  x, y = native.to_local(slot, check.number(x, "x"), check.number(y, "y")), native.result_y()
  return bindings.cell_at(slot, (x - shift_x) / scale_x, (y - shift_y) / scale_y)
end

function methods:from_cell(column, row)
  local slot, metadata = slot_and_metadata(self, "from_cell")
  local scale_x, shift_x = pixel_transform(slot, metadata, "width")
  local scale_y, shift_y = pixel_transform(slot, metadata, "height")
  local x, y = bindings.cell_centre(slot, check_cell(column, row))
  return native.to_scene(slot, x * scale_x + shift_x, y * scale_y + shift_y), native.result_y()
end

---Spawns `class` for a map object. A flip uses the class's flip property if it has one, or else a negative scale.
---@param class table
---@param object table
---@return table entity
local function spawn_from_class(class, object)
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
  return (class(values))
end

function methods:spawn(factories, layer)
  local slot, metadata = slot_and_metadata(self, "spawn")
  local scale_x, shift_x = pixel_transform(slot, metadata, "width")
  local scale_y, shift_y = pixel_transform(slot, metadata, "height")
  local private, made, objects, indices = store.private_of(slot), {}, objects_of(metadata, layer)
  check.table(factories, "spawn's argument")
  for list_index, object in ipairs(objects) do
    local callee = factories[object.type]
    if callee and self.alive then
      local centre = metadata.middles[indices[list_index]]
      object.x, object.y = centre[1] * scale_x + shift_x, centre[2] * scale_y + shift_y
      object.anchor_x, object.anchor_y, private.spawned_objects[indices[list_index]] = 0.5, 0.5, true
      local entity = store.class_info[callee] and spawn_from_class(callee, object)
        or call_stack.call(check.func(callee, "the maker of " .. object.type), object)
      made[#made + 1] = entity and self:add(entity) or nil
    end
  end
  if self.alive then
    refresh(slot, private)
  end
  return made
end

classes.define("tilemap", { properties = properties, methods = methods, setup = setup, refresh = refresh })

return tilemap
