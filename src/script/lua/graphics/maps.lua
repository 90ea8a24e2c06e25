-- `load.tilemap` and `load.tileset`.

local assets = require("storage/assets")
local check = require("core/check")
local copy = require("core/copy")
local errors = require("core/errors")

local maps = {}

maps.TILESET_KEYS = { filter = true, normal_maps = true }
maps.KEYS = { filter = true, normal_maps = true, level = true }

---@alias LayerKind "cells"|"objects" A layer of cells has tiles or values.

---@param layer table
---@param kind? LayerKind
---@return boolean
local function is_of_kind(layer, kind)
  return not kind
    or layer.kind == kind
    or kind == "cells" and (layer.kind == "tiles" or layer.kind == "values")
end

---@param layers table[]
---@param name any
---@param kind? LayerKind
---@return integer index From 0.
function maps.find_layer(layers, name, kind)
  for index = 1, #layers do
    if layers[index].name == name and is_of_kind(layers[index], kind) then
      return index - 1
    end
  end
  local known = {}
  for index, layer in ipairs(layers) do
    if layer.path == name and is_of_kind(layer, kind) then
      return index - 1
    elseif is_of_kind(layer, kind) then
      known[layer.name], known[layer.path] = true, true
    end
  end
  local what = kind == "cells" and "tile layer" or kind == "objects" and "object layer" or "layer"
  return errors.fail("the map has no %s named %s%s", what, errors.show(name), errors.hint(name, known)) or 0
end

---@param metadata Metadata
---@param name any A layer name, which selects every layer so named, or a layer's path. Nil selects all layers.
---@return table[] objects, integer[] indices
function maps.objects_of(metadata, name)
  local objects, indices = {}, {}
  if name ~= nil then
    maps.find_layer(metadata.layers, name, "objects")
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

---@param map Asset
---@param id any
---@return table
local function describe_tile(map, id)
  local metadata = assets.metadata(map)
  local tile = copy.deep(metadata.tiles[string.format("%d", check.whole(id, "the tile's id", 0))])
    or { type = "", properties = {} }
  -- Games ask for a tile's properties in every tick, so its image is not even named until it is read.
  return setmetatable(tile, {
    __index = function(_, key)
      if key == "image" and id >= 1 and id <= metadata.last_tile then
        local options = copy.deep(map.options)
        options.tile = id
        return assets.request("image", "tile", map.name, options)
      end
    end,
  })
end

local methods = { tile = describe_tile }

function methods.layers(map)
  return copy.deep(assets.metadata(map).layers)
end

function methods.objects(map, layer)
  return (maps.objects_of(assets.metadata(map), layer))
end

function methods.object(map, id)
  local metadata = assets.metadata(map)
  for _, object in ipairs(metadata.objects) do
    if object.id == id then
      return copy.deep(object)
    end
  end
  return nil, (metadata.target_levels or {})[id]
end

function methods.level_at(map, x, y)
  local metadata = assets.metadata(map)
  x, y = check.number(x, "x") + (metadata.world_x or 0), check.number(y, "y") + (metadata.world_y or 0)
  for _, level in ipairs(metadata.neighbours or {}) do
    local is_beside = level.direction ~= "above" and level.direction ~= "below"
    if
      is_beside
      and x >= level.x
      and x < level.x + level.width
      and y >= level.y
      and y < level.y + level.height
    then
      return level.name, x - level.x, y - level.y
    end
  end
  return nil
end

for _, name in ipairs { "levels", "neighbours", "terrains" } do
  methods[name] = function(map)
    return copy.deep(assets.metadata(map)[name] or {})
  end
end

---@param options table
---@return table
local function read_options(options)
  return {
    is_nearest = check.choice(options.filter or "linear", "filter", assets.FILTERS),
    level = options.level ~= nil and check.text(options.level, "level") or nil,
    normal_maps = options.normal_maps ~= nil and check.text(options.normal_maps, "normal_maps") or nil,
  }
end

maps.members = assets.define("tilemap", {
  loaders = {
    tilemap = function(_, options)
      return "tilemap", read_options(check.options(options, "load.tilemap", maps.KEYS))
    end,
  },
  needs_content = true,
  metadata = {
    "width",
    "height",
    "columns",
    "rows",
    "tile_width",
    "tile_height",
    "type",
    "background",
    "properties",
    "level",
    "world_x",
    "world_y",
  },
  methods = methods,
}).members

maps.tileset_members = assets.define("tileset", {
  loaders = {
    tileset = function(_, options)
      local read = read_options(check.options(options, "load.tileset", maps.TILESET_KEYS))
      read.is_tileset = true
      return "tilemap", read
    end,
  },
  needs_content = true,
  metadata = { "tile_width", "tile_height", "properties" },
  methods = { tile = describe_tile, terrains = methods.terrains },
}).members

return maps
