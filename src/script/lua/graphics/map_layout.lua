-- What the prelude must know of a tilemap's map, whether that was loaded or is made from code.

local assets = require("storage/assets")
local bindings = require("bindings")
local check = require("core/check")
local errors = require("core/errors")
local interned = require("core/interned")
local journal = require("core/journal")
local maps = require("graphics/maps")
local native = require("native")
local store = require("entity/store")

local map_layout = {}

local MAX_NAMES, MAX_ID = 4096, bindings.map_limits.id

map_layout.DEFAULT_LAYERS = interned.names("tiles", "layers")

---The part of a loaded map's metadata that a map from code has too.
---@class MapLayout
---@field width number
---@field height number
---@field columns integer
---@field rows integer
---@field tile_width number
---@field tile_height number
---@field orientation string
---@field layers table[]
---@field last_tile integer
---@field terrains string[]
---@field tiles table<string, table>
---@field target_levels? table<string, string> Only an LDtk level has this.
---@field misfits? table<string, string> By terrain: why its tiles are not all on the sheet.
---@field source? Metadata For a map from code: that of its sheet or tileset.
---@field spec? table For a map from code: what Rust makes it from.

---@type table<table, MapLayout> By an entity's private state.
local generated = journal.exclude_from_snapshot(setmetatable({}, { __mode = "k" }))

---The id and mask of each tile of a terrain on a sheet.
---@param terrain table From graphics/terrains.lua.
---@param sheet_columns? integer
---@return integer[][]
local function masked_tiles(terrain, sheet_columns)
  local tiles, width = {}, terrain.columns or math.huge
  local stride = sheet_columns and sheet_columns > width and sheet_columns or terrain.columns or 0
  for index, mask in ipairs(terrain.masks) do
    local id = terrain.first + math.floor((index - 1) / width) * stride + math.fmod(index - 1, width)
    tiles[#tiles + 1] = mask and { id, mask } or nil
  end
  return tiles
end

---@param terrain table
---@param tiles integer[][]
---@param sheet table
---@return string?
local function misfit(terrain, tiles, sheet)
  local last, count = tiles[1] and tiles[#tiles][1] or 0, sheet.last_tile or sheet.frames
  local columns = sheet.frames and sheet.columns
  if terrain.columns and columns and math.fmod(terrain.first - 1, columns) + terrain.columns > columns then
    return string.format(
      "needs %d columns from its first tile, and the sheet has %d in all",
      terrain.columns,
      columns
    )
  end
  return last > count and string.format("needs tiles up to %d, and the sheet has %d", last, count) or nil
end

---@param private table
---@param source? Metadata
---@param holds_costs boolean
---@return MapLayout
local function generate(private, source, holds_costs)
  local own = source or { width = 1, height = 1, frames = MAX_ID }
  local spec = {
    columns = private.columns or 1,
    rows = private.rows or 1,
    tile_width = private.tile_width or private.cell_size,
    tile_height = private.tile_height or private.cell_size,
    layers = private.layers or map_layout.DEFAULT_LAYERS,
    terrains = {},
    holds_costs = holds_costs,
  }
  local layers, terrains, misfits = {}, { unpack(own.terrains or {}) }, {}
  for index, name in ipairs(spec.layers) do
    layers[index] = { name = name, path = "/" .. name, kind = "tiles" }
  end
  for index, terrain in ipairs(private.terrains or {}) do
    spec.terrains[index] = { name = terrain.name, tiles = masked_tiles(terrain, own.frames and own.columns) }
    terrains[#terrains + 1], misfits[terrain.name] =
      terrain.name, misfit(terrain, spec.terrains[index].tiles, own)
  end
  local tile_width, tile_height = spec.tile_width or own.width, spec.tile_height or own.height
  return {
    width = spec.columns * tile_width,
    height = spec.rows * tile_height,
    columns = spec.columns,
    rows = spec.rows,
    tile_width = tile_width,
    tile_height = tile_height,
    orientation = own.orientation or "orthogonal",
    layers = layers,
    last_tile = own.last_tile or own.frames,
    terrains = terrains,
    tiles = own.tiles or {},
    misfits = misfits,
    source = source,
    spec = spec,
    given_terrains = private.terrains,
  }
end

---@param layout MapLayout|{ given_terrains: table? }
---@param private table
---@return boolean
local function is_current(layout, private)
  local spec = layout.spec --[[@as table]]
  return spec.columns == (private.columns or 1)
    and spec.rows == (private.rows or 1)
    and spec.tile_width == (private.tile_width or private.cell_size)
    and spec.tile_height == (private.tile_height or private.cell_size)
    and spec.layers == (private.layers or map_layout.DEFAULT_LAYERS)
    and layout.given_terrains == private.terrains
end

---@param slot integer A tilemap or a grid.
---@return MapLayout? # Nil if it has neither a map nor a size.
function map_layout.of(slot)
  local asset, private = assets.from_id(native.asset(slot)), store.private_of(slot)
  local source = asset and assets.metadata(asset)
  if asset and asset.kind == "tilemap" or not (asset or private.columns or private.rows) then
    return source --[[@as MapLayout?]]
  end
  local layout = generated[private]
  if not (layout and layout.source == source and is_current(layout, private)) then
    layout = generate(private, source, store.info_of(slot).name == "grid")
    generated[private] = layout
  end
  return layout
end

---@param self any
---@param method string
---@return integer slot, MapLayout layout
function map_layout.of_self(self, method)
  local slot = store.slot_of(self, method)
  local layout = store.info_of(slot).kind == bindings.kinds.tilemap and map_layout.of(slot)
  if not layout then
    errors.fail("%s needs a tilemap that has a map, or a size in columns and rows", method)
  end
  return slot, layout --[[@as MapLayout]]
end

---@param layout MapLayout
---@param names string[]
function map_layout.check_layers(layout, names)
  for _, name in ipairs(names) do
    maps.find_layer(layout.layers, name)
  end
end

---Requires a tile's id, or the name of a terrain, of a tile's class or of a value.
---@param layout MapLayout?
---@param selector any
---@param key string
---@return integer|string
function map_layout.check_selector(layout, selector, key)
  if type(selector) ~= "string" then
    return check.whole(selector, "a tile in " .. key, 0, MAX_ID)
  elseif not layout then
    return check.text(selector, key)
  end
  local known = {}
  for _, name in ipairs(layout.terrains) do
    known[name] = true
  end
  for _, layer in ipairs(layout.layers) do
    for name in pairs(layer.values or {}) do
      known[name] = true
    end
  end
  for _, tile in pairs(known[selector] and {} or layout.tiles) do
    known[tile.type] = true
    for tag, value in pairs(layout.target_levels and tile.properties or {}) do
      known[tag] = value == true or nil
    end
  end
  if not known[selector] then
    errors.fail(
      "%s names %s, which is no terrain, class of tile or IntGrid value of this map%s",
      key,
      errors.show(selector),
      errors.hint(selector, known)
    )
  end
  return selector
end

---One selector or a list of them, as an interned list.
---@param layout MapLayout?
---@param value any
---@param key string
---@return (integer|string)[]
function map_layout.selectors(layout, value, key)
  local given, list, fingerprints = type(value) == "table" and value or { value }, {}, {}
  if #given == 0 and next(given) ~= nil then
    check.refuse(key, 'a list of tiles, such as { 1, "rock" }', value)
  end
  for index = 1, check.whole(#given, "the length of " .. key, 0, MAX_NAMES) do
    list[index] = map_layout.check_selector(layout, given[index], key)
    fingerprints[index] = string.format("%s %q", type(list[index]), list[index])
  end
  return interned.intern("selectors", table.concat(fingerprints, ","), list)
end

---Sends Rust all that follows from a tilemap's or a grid's private state. Its cells are in Rust already.
---@param slot integer
---@param private table
function map_layout.refresh(slot, private)
  local spawned, layout = {}, map_layout.of(slot)
  for index in pairs(private.spawned_objects or {}) do
    spawned[#spawned + 1] = index
  end
  bindings.set_map_settings(slot, {
    layer = private.layer,
    hidden_objects = spawned,
    solid = private.solid,
    opaque = private.opaque,
    sorted = private.sorted,
    spec = layout and layout.spec,
  })
end

---Resends every map from code, since a reloaded sheet may have another width.
function map_layout.refresh_all()
  for slot, private in pairs(store.private) do
    if generated[private] and store.handles[slot] then
      map_layout.refresh(slot, private)
    end
  end
end

return map_layout
