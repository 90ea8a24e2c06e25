-- `ms.tilemap`, which shows a loaded map, or one that is made from a sheet or a tileset and a size.

local assets = require("storage/assets")
local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local copy = require("core/copy")
local errors = require("core/errors")
local interned = require("core/interned")
local map_cells = require("graphics/map_cells")
local map_layout = require("graphics/map_layout")
local map_spawn = require("graphics/map_spawn")
local maps = require("graphics/maps")
local native = require("native")
local store = require("entity/store")
local terrains = require("graphics/terrains")

local tilemap = {}

local MAX_SIDE, MAX_LAYERS, LIMITS = 1000000, 64, bindings.map_limits
local refresh = map_layout.refresh

---@param slot integer
local function setup(slot)
  store.private_of(slot).spawned_objects = {}
  refresh(slot, store.private_of(slot))
end

---@param slot integer
---@param kinds table<string, true>
---@return table? # The entity's asset, if it is of one of these kinds.
local function asset_among(slot, kinds)
  local asset = assets.from_id(native.asset(slot))
  return asset and kinds[asset.kind] and asset.object or nil
end

---@param slot integer
local function check_layer(slot)
  local layout, layer = map_layout.of(slot), store.private_of(slot).layer
  if layout and layer then
    maps.find_layer(layout.layers, layer)
  end
end

---A map has cells of its own, so the changes made to another are dropped. A new sheet or tileset keeps them.
---@param kinds table<string, true>
---@param wanted string
---@return Property
local function asset_property(kinds, wanted)
  return {
    get = function(slot)
      return asset_among(slot, kinds)
    end,
    set = function(slot, value, key)
      local asset = assets.inside(value)
      if value ~= nil and not (asset and kinds[asset.kind]) then
        check.refuse(key, wanted, value, type(value) == "string" and " (load it in resources)" or "")
      elseif value ~= asset_among(slot, kinds) then
        local keeps_cells = not kinds.tilemap and not asset_among(slot, { tilemap = true })
        native.set_asset(slot, asset and asset.id or 0)
        setup(slot)
        if not keeps_cells then
          bindings.restore_cells(slot, nil)
          check_layer(slot)
        end
      end
    end,
  }
end

---A property of a map from code, which a loaded map has from its file.
---@param key string
---@param convert fun(value: any, key: string): any
---@param get? fun(layout: MapLayout, private: table): any
---@return Property
local function map_property(key, convert, get)
  return {
    get = function(slot)
      local layout = map_layout.of(slot)
      if layout and get then
        return get(layout, store.private_of(slot))
      end
      return layout and layout[key]
    end,
    set = function(slot, value)
      local private, changed = store.private_of(slot), { [key] = value ~= nil and convert(value, key) or nil }
      local columns, rows = changed.columns or private.columns or 1, changed.rows or private.rows or 1
      if asset_among(slot, { tilemap = true }) then
        errors.fail("%s is read-only on a tilemap that has a loaded map", key)
      elseif columns * rows > LIMITS.layer_cells then
        errors.fail(
          "a map from code may have %d cells in a layer, not %d by %d",
          LIMITS.layer_cells,
          columns,
          rows
        )
      end
      private[key] = changed[key]
      refresh(slot, private)
    end,
  }
end

---@param key "columns"|"rows"
---@return Property
function tilemap.side(key)
  return map_property(key, function(value)
    if type(value) == "table" or type(value) == "string" then
      check.refuse(key, "a number", value, "; give the rows themselves as cells")
    end
    return check.whole(value, key, 1, MAX_SIDE)
  end)
end

---A stored list that is checked against the map.
---@param key string
---@param read fun(layout: MapLayout?, value: any, key: string): table
---@return Property
local function list_property(key, read)
  return {
    get = function(slot)
      return copy.deep(store.private_of(slot)[key])
    end,
    set = function(slot, value)
      store.private_of(slot)[key] = value ~= nil and read(map_layout.of(slot), value, key) or nil
      refresh(slot, store.private_of(slot))
    end,
  }
end

---@param value any
---@param key string
---@return string[]
local function read_layers(value, key)
  local names, is_taken = interned.names(value, key), {}
  check.whole(#names, "the number of layers", 1, MAX_LAYERS)
  for _, name in ipairs(names) do
    is_taken[name] = not is_taken[name] or errors.fail("two layers are named %s", errors.show(name))
  end
  return names
end

---@type table<string, Property>
local properties = {
  map = asset_property({ tilemap = true }, "a map from load.tilemap"),
  tiles = asset_property(
    { image = true, tileset = true },
    "a sheet from load.sheet or a tileset from load.tileset"
  ),
  columns = tilemap.side("columns"),
  rows = tilemap.side("rows"),
  tile_width = map_property("tile_width", check.ranged(1, 4000)),
  tile_height = map_property("tile_height", check.ranged(1, 4000)),
  layers = map_property("layers", read_layers, function(layout)
    local names = {}
    for index, layer in ipairs(layout.layers) do
      names[index] = layer.name
    end
    return names
  end),
  terrains = map_property("terrains", terrains.read, function(_, private)
    return private.terrains and terrains.describe(private.terrains)
  end),
  solid = list_property("solid", map_layout.selectors),
  opaque = list_property("opaque", map_layout.selectors),
  sorted = list_property("sorted", function(layout, value, key)
    local names = interned.names(value, key)
    if layout then
      map_layout.check_layers(layout, names)
    end
    return names
  end),
  layer = {
    get = function(slot)
      return store.private_of(slot).layer
    end,
    set = function(slot, value, key)
      local private, layout = store.private_of(slot), map_layout.of(slot)
      if value ~= nil and check.text(value, key) and layout then
        maps.find_layer(layout.layers, value)
      end
      private.layer = value
      refresh(slot, private)
    end,
  },
}

-- These name layers and terrains, so the constructor sets them once those exist.
local LATE_KEYS = { layer = true, solid = true, opaque = true, sorted = true }

-- What describes a map from code.
local SHAPE_KEYS = { "tiles", "columns", "rows", "tile_width", "tile_height", "layers", "terrains" }

---Whether a class describes a map from code. Any other may use these names for fields of its own.
---@param class table
---@return boolean
local function is_from_code(class)
  return class.map == nil
    and (assets.inside(class.tiles) ~= nil or class.columns ~= nil and class.rows ~= nil)
end

---@param class table
---@return table<string, true>
local function defaultable(class)
  return is_from_code(class) and properties --[[@as table<string, true>]] or {}
end

---The constructor's `cells` for each layer, as rows or as one tile to fill it with.
---@param values table
---@return table<string, CellRows|any>
local function cells_by_layer(values)
  local cells, by_layer = values.cells, {}
  if type(cells) ~= "table" or cells[0] ~= nil or cells[1] ~= nil then
    cells = { [interned.names(values.layers or map_layout.DEFAULT_LAYERS, "layers")[1] or ""] = cells }
  end
  for name, given in pairs(cells) do
    local is_rows = type(given) == "table"
      or type(given) == "string"
        and (string.find(given, "\n") or given == values.cells and not (values.terrains or {})[given])
    by_layer[name] = is_rows and map_cells.read_rows(given, values.legend, "cells") or given
  end
  return by_layer
end

---@param values table
---@param class table
local function refuse_hidden_shape(values, class)
  local own = store.class_info[class].properties
  for _, key in ipairs((values.tiles and own.tiles or values.columns and own.columns) and SHAPE_KEYS or {}) do
    if not own[key] then
      errors.fail(
        "%s is only a field of this class; for a default, declare tiles, or columns and rows, with it",
        key
      )
    end
  end
end

---@param values table
---@param class table
---@return table values, table for_finish
local function prepare(values, class)
  refuse_hidden_shape(values, class)
  local own = store.class_info[class].properties
  local given =
    setmetatable({ map = class.map, layer = class.layer }, is_from_code(class) and { __index = class } or nil)
  local early, late = {}, { cells = {} }
  for key, value in pairs(values) do
    early[key], given[key] = value, value
  end
  for key in pairs(LATE_KEYS) do
    if own[key] then
      late[key], early[key] = given[key], nil
    end
  end
  if class.cells == nil or is_from_code(class) then
    late.cells, early.cells, early.legend =
      cells_by_layer(given), nil, class.legend ~= nil and values.legend or nil
  end
  for _, rows in pairs(given.map == nil and late.cells or {}) do
    if type(rows) == "table" then
      early.columns = given.columns or math.max(early.columns or 1, rows.width)
      early.rows = given.rows or math.max(early.rows or 1, #rows)
    end
  end
  return early, late
end

---@param slot integer
---@param late table
local function finish(slot, late)
  local entity = store.handles[slot] --[[@as table]]
  for _, key in ipairs(errors.keys_of(LATE_KEYS)) do
    if late[key] ~= nil then
      entity[key] = late[key]
    end
  end
  for name, given in pairs(late.cells or {}) do
    if type(given) == "table" then
      map_cells.write_tiles(slot, select(2, map_layout.of_self(entity, "cells")), name, given, {})
    else
      map_cells.tile_methods.fill(entity, name, given)
    end
  end
end

---What a save holds besides the properties. Objects go by their ids, which survive edits of the map.
---@param slot integer
---@return table?
function tilemap.capture(slot)
  local saved, layout = { cells = bindings.changed_cells(slot, true) }, map_layout.of(slot)
  for index, object in
    ipairs(layout and (layout --[[@as Metadata]]).objects or {})
  do
    if store.private_of(slot).spawned_objects[index] then
      saved.spawned = saved.spawned or {}
      table.insert(saved.spawned, object.id)
    end
  end
  return next(saved) and saved or nil
end

---@param slot integer
---@param saved table
function tilemap.restore(slot, saved)
  local private, layout, was_spawned = store.private_of(slot), map_layout.of(slot), {}
  for _, id in ipairs(saved.spawned or {}) do
    was_spawned[id] = true
  end
  for index, object in
    ipairs(layout and (layout --[[@as Metadata]]).objects or {})
  do
    private.spawned_objects[index] = private.spawned_objects[index] or was_spawned[object.id]
  end
  refresh(slot, private)
  if not bindings.restore_cells(slot, saved.cells and check.string(saved.cells, "cells")) then
    errors.fail("its cells are damaged")
  end
end

classes.define("tilemap", {
  properties = properties,
  methods = { spawn = map_spawn.spawn },
  setup = setup,
  prepare = prepare,
  finish = finish,
  defaultable = defaultable,
  set_by_finish = LATE_KEYS,
  refresh = refresh,
  refresh_on_resize = true,
  capture = tilemap.capture,
  restore = tilemap.restore,
})
classes.add_methods("tilemap", map_cells.tile_methods)
classes.add_methods("tilemap", map_cells.coordinate_methods)

return tilemap
