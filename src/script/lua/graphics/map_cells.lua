-- Reading and writing the cells of tilemaps and grids. Columns and rows count from 0, as Tiled shows them.
--
-- A *paint* is the number that Rust takes for one cell: a tile with its flips, a terrain, a cost, or "leave it".

local bindings = require("bindings")
local buffer = require("luajit/buffer")
local check = require("core/check")
local errors = require("core/errors")
local map_layout = require("graphics/map_layout")
local maps = require("graphics/maps")
local native = require("native")
local store = require("entity/store")

local map_cells = {}

local MAX_COORDINATE, TILE_IDS = 2000000, 2 ^ 28
local PAINT, LIMITS = bindings.paints, bindings.map_limits
local FLIPS = { flip_x = 2 ^ 31, flip_y = 2 ^ 30, flip_diagonal = 2 ^ 29 }

map_cells.FLIP_KEYS = FLIPS
map_cells.ROWS_KEYS = { column = true, row = true, legend = true }

---@param column any
---@param row any
---@return integer column, integer row
function map_cells.check_cell(column, row)
  return check.whole(column, "the column", -MAX_COORDINATE, MAX_COORDINATE),
    check.whole(row, "the row", -MAX_COORDINATE, MAX_COORDINATE)
end

---@param has_room boolean
local function check_room(has_room)
  if not has_room then
    errors.fail(
      "one call may write %d cells at most, and a map may have %d changed cells",
      LIMITS.layer_cells,
      LIMITS.cells
    )
  end
end

---@param slot integer
---@param layout MapLayout
---@param layer integer
---@param column any
---@param row any
---@param paint number
function map_cells.set(slot, layout, layer, column, row, paint)
  column, row = map_cells.check_cell(column, row)
  if layout.spec and (column < 0 or row < 0 or column >= layout.columns or row >= layout.rows) then
    errors.fail(
      "the cell %d, %d is outside the map, whose columns are 0 to %d and rows 0 to %d",
      column,
      row,
      layout.columns - 1,
      layout.rows - 1
    )
  end
  check_room(native.fill_cells(slot, layer, column, row, 1, 1, paint))
end

---Fills the whole layer if no area is given.
---@param slot integer
---@param layout MapLayout
---@param layer integer
---@param paint number
---@param column? any
---@param row? any
---@param width? any
---@param height? any
function map_cells.fill(slot, layout, layer, paint, column, row, width, height)
  if column == nil and row == nil and width == nil and height == nil then
    local own = layout.layers[layer + 1]
    column, row, width, height = 0, 0, own.columns or layout.columns, own.rows or layout.rows
  end
  column, row = map_cells.check_cell(column, row)
  width, height =
    check.whole(width, "the width", 0, MAX_COORDINATE), check.whole(height, "the height", 0, MAX_COORDINATE)
  check_room(native.fill_cells(slot, layer, column, row, width, height, paint))
end

---The lines of a block of text, without the blank lines at its ends. Its indentation goes too, unless a space is a tile.
---@param text string
---@param legend table
---@return string[]
local function lines_of(text, legend)
  local lines, indent = {}, math.huge
  for line in string.gmatch(text .. "\n", "([^\n]*)\n") do
    lines[#lines + 1] = string.match(line, legend[" "] == nil and "^.*%S" or "^.*[^\r]") or ""
  end
  while lines[1] and not string.find(lines[#lines], "%S") do
    lines[#lines] = nil
  end
  local first = lines[1] and not string.find(lines[1], "%S") and 2 or 1
  for index = first, legend[" "] == nil and #lines or 0 do
    indent = math.min(indent, (string.find(lines[index], "%S") or math.huge) - 1)
  end
  local rows = {}
  for index = first, #lines do
    rows[#rows + 1] = indent < math.huge and string.sub(lines[index], indent + 1) or lines[index]
  end
  return rows
end

---Rows of cells, checked and measured.
---@class CellRows
---@field [integer] string|table A string has one byte for each cell.
---@field starts integer[] The index of each row's first cell.
---@field width integer
---@field legend table

---@param value any A block of text, or a list of strings or of lists. A list may start at 0.
---@param legend any
---@param key string
---@return CellRows
function map_cells.read_rows(value, legend, key)
  local rows = { starts = {}, width = 0, legend = legend ~= nil and check.table(legend, "legend") or {} }
  local given = type(value) == "string" and lines_of(value, rows.legend) or value
  if type(given) ~= "table" or #given == 0 and given[0] == nil and next(given) ~= nil then
    check.refuse(key, "text, or a list of rows", value)
  end
  for index = given[0] ~= nil and 0 or 1, #given do
    local row = given[index] --[[@as any]]
    if type(row) == "string" and string.find(row, "[\128-\255]") then
      local letters = {}
      for letter in string.gmatch(check.text(row, key), "[%z\1-\127\194-\244][\128-\191]*") do
        letters[#letters + 1] = letter
      end
      row = letters
    elseif type(row) ~= "string" and type(row) ~= "table" then
      check.refuse(key .. "[" .. index .. "]", "a row: a string, or a list", row)
    end
    local start = type(row) == "table" and row[0] ~= nil and 0 or 1
    rows[#rows + 1], rows.starts[#rows + 1], rows.width = row, start, math.max(rows.width, #row - start + 1)
  end
  check_room(rows.width * #rows <= LIMITS.layer_cells)
  return rows
end

local LETTERS = {}
for byte = 0, 255 do
  LETTERS[byte] = string.char(byte)
end

---@param slot integer
---@param layer integer
---@param rows CellRows
---@param place { column: any, row: any }
---@param paint_of fun(value: any, name: string): number
function map_cells.write_rows(slot, layer, rows, place, paint_of)
  local column, row = map_cells.check_cell(place.column or 0, place.row or 0)
  local width, legend, known = rows.width, rows.legend, {}
  local paints = buffer.new(width * #rows + 1)

  local function learn(symbol, x, y)
    local value, name = legend[symbol], string.format("the cell %d, %d", column + x, row + y)
    if
      value == nil
      and type(symbol) == "string"
      and (type(rows[y + 1]) == "string" or not string.find(symbol, "^[%w_].."))
    then
      value = string.find(symbol, "^%d$") and tonumber(symbol) or nil
      if not value and symbol ~= " " then
        errors.fail(
          "%s is %s, which is not in the legend; add [%q] = a tile",
          name,
          errors.show(symbol),
          symbol
        )
      end
    elseif value == nil then
      value = symbol
    end
    local paint = value == nil and PAINT.keep or paint_of(value, name)
    known[symbol] = paint
    return paint
  end

  for y = 0, #rows - 1 do
    local cells, start, first = rows[y + 1], rows.starts[y + 1], y * width
    if type(cells) == "string" then
      for x = 0, width - 1 do
        local symbol = LETTERS[string.byte(cells, x + 1) or -1]
        paints[first + x] = symbol == nil and PAINT.keep or known[symbol] or learn(symbol, x, y)
      end
    else
      for x = 0, width - 1 do
        local symbol = cells[x + start]
        paints[first + x] = symbol == nil and PAINT.keep or known[symbol] or learn(symbol, x, y)
      end
    end
  end
  check_room(native.write_cells(slot, layer, column, row, width, #rows, paints))
end

---@param layout MapLayout
---@param layer integer
---@param value any A tile's id or a terrain's name, or on a layer of values a value or its name. False erases.
---@param name string
---@return number paint
function map_cells.paint_of_tile(layout, layer, value, name)
  local values = layout.layers[layer + 1].values
  if type(value) ~= "string" then
    return value == false and (values and 0 or PAINT.erase)
      or check.whole(value, name, 0, values and LIMITS.id or layout.last_tile)
  end
  local known = {}
  for index, terrain in ipairs(layout.terrains) do
    known[terrain] = known[terrain] or PAINT.terrain + index - 1
  end
  known = values or known
  if not known[value] then
    errors.fail(
      "the map has no %s named %s%s",
      values and "value" or "terrain",
      errors.show(value),
      errors.hint(value, known)
    )
  elseif layout.misfits and layout.misfits[value] then
    errors.fail("the terrain %s %s", errors.show(value), layout.misfits[value])
  elseif layout.orientation == "staggered" or layout.orientation == "hexagonal" then
    errors.fail("a terrain cannot be painted on a %s map; give a tile's id", layout.orientation)
  end
  return known[value]
end

---The transform from map pixels to the entity's local space along one axis: pixel * scale + shift.
---@param slot integer
---@param side "width"|"height"
---@return number scale, number shift
function map_cells.pixel_transform(slot, side)
  local size = store.get(slot, side)
  return size / native.natural_size(slot, side == "width" and 0 or 1),
    -size * store.get(slot, side == "width" and "anchor_x" or "anchor_y")
end

---What tilemaps and grids have in common.
map_cells.coordinate_methods = {}

function map_cells.coordinate_methods:to_cell(x, y, layer)
  local slot, layout = map_layout.of_self(self, "to_cell")
  local scale_x, shift_x = map_cells.pixel_transform(slot, "width")
  local scale_y, shift_y = map_cells.pixel_transform(slot, "height")
  layer = layer ~= nil and maps.find_layer(layout.layers, layer) or nil
  x, y = native.to_local(slot, check.number(x, "x"), check.number(y, "y")), native.result_y()
  return bindings.cell_at(slot, (x - shift_x) / scale_x, (y - shift_y) / scale_y, layer)
end

function map_cells.coordinate_methods:from_cell(column, row, layer)
  local slot, layout = map_layout.of_self(self, "from_cell")
  local scale_x, shift_x = map_cells.pixel_transform(slot, "width")
  local scale_y, shift_y = map_cells.pixel_transform(slot, "height")
  column, row = map_cells.check_cell(column, row)
  local x, y =
    bindings.cell_centre(slot, column, row, layer ~= nil and maps.find_layer(layout.layers, layer) or nil)
  return native.to_scene(slot, x * scale_x + shift_x, y * scale_y + shift_y), native.result_y()
end

local methods = {}
map_cells.tile_methods = methods

function methods:get_tile(layer, column, row)
  local slot, layout = map_layout.of_self(self, "get_tile")
  local cell =
    native.cell(slot, maps.find_layer(layout.layers, layer, "cells"), map_cells.check_cell(column, row))
  return cell % TILE_IDS,
    cell >= FLIPS.flip_x,
    cell % FLIPS.flip_x >= FLIPS.flip_y,
    cell % FLIPS.flip_y >= FLIPS.flip_diagonal
end

function methods:get_terrain(layer, column, row)
  local slot, layout = map_layout.of_self(self, "get_terrain")
  return (
    bindings.terrain_at(
      slot,
      maps.find_layer(layout.layers, layer, "cells"),
      map_cells.check_cell(column, row)
    )
  )
end

function methods:set_tile(layer, column, row, id, flips)
  local slot, layout = map_layout.of_self(self, "set_tile")
  local index = maps.find_layer(layout.layers, layer, "cells")
  local paint = map_cells.paint_of_tile(layout, index, id, "the tile's id")
  if flips ~= nil then
    check.whole(id, "the id of a tile that is flipped", 0)
    for flip, value in pairs(check.options(flips, "set_tile", FLIPS)) do
      paint = paint + (check.boolean(value, flip) and FLIPS[flip] or 0)
    end
  end
  map_cells.set(slot, layout, index, column, row, paint)
end

function methods:fill(layer, id, column, row, width, height)
  local slot, layout = map_layout.of_self(self, "fill")
  local index = maps.find_layer(layout.layers, layer, "cells")
  map_cells.fill(
    slot,
    layout,
    index,
    map_cells.paint_of_tile(layout, index, id, "the tile's id"),
    column,
    row,
    width,
    height
  )
end

---@param slot integer
---@param layout MapLayout
---@param layer any
---@param rows CellRows
---@param place table
function map_cells.write_tiles(slot, layout, layer, rows, place)
  local index = maps.find_layer(layout.layers, layer, "cells")
  map_cells.write_rows(slot, index, rows, place, function(value, name)
    return map_cells.paint_of_tile(layout, index, value, name)
  end)
end

function methods:set_tiles(layer, rows, options)
  local slot, layout = map_layout.of_self(self, "set_tiles")
  options = check.options(options, "set_tiles", map_cells.ROWS_KEYS)
  map_cells.write_tiles(slot, layout, layer, map_cells.read_rows(rows, options.legend, "the rows"), options)
end

return map_cells
