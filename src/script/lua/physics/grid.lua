-- `ms.grid`: a cost for each cell, to find paths over. To Rust it is a tilemap of one layer that is never drawn.

local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local map_cells = require("graphics/map_cells")
local map_layout = require("graphics/map_layout")
local native = require("native")
local paths = require("physics/paths")
local properties = require("entity/properties")
local store = require("entity/store")
local tilemap = require("graphics/tilemap")

local BLOCKED = bindings.blocked_cell

---@param cost any
---@param name string
---@return number paint
local function paint_of(cost, name)
  local read = paths.read_cost(cost, name)
  return read == 0 and BLOCKED or read
end

local methods = {}

function methods:get_cost(column, row)
  local slot, layout = map_layout.of_self(self, "get_cost")
  local cell = native.cell(slot, 0, map_cells.check_cell(column, row))
  local is_inside = column >= 0 and row >= 0 and column < layout.columns and row < layout.rows
  return is_inside and cell ~= BLOCKED and (cell == 0 and 1 or cell / bindings.cost_unit)
end

function methods:set_cost(column, row, cost)
  local slot, layout = map_layout.of_self(self, "set_cost")
  map_cells.set(slot, layout, 0, column, row, paint_of(cost, "the cost"))
end

function methods:fill(cost, column, row, width, height)
  local slot, layout = map_layout.of_self(self, "fill")
  map_cells.fill(slot, layout, 0, paint_of(cost, "the cost"), column, row, width, height)
end

function methods:set_costs(rows, options)
  local slot = map_layout.of_self(self, "set_costs")
  options = check.options(options, "set_costs", map_cells.ROWS_KEYS)
  map_cells.write_rows(slot, 0, map_cells.read_rows(rows, options.legend, "the rows"), options, paint_of)
end

local Grid = classes.define("grid", {
  native_kind = "tilemap",
  has_no_body = true,
  methods = methods,
  properties = {
    columns = tilemap.side("columns"),
    rows = tilemap.side("rows"),
    cell_size = properties.ranged("cell_size", 1, 0.001, 1e6, map_layout.refresh),
  },
  defaultable = { columns = true, rows = true, cell_size = true },
  refresh = map_layout.refresh,
  capture = tilemap.capture,
  restore = tilemap.restore,
  setup = function(slot)
    store.set(slot, "anchor_x", 0)
    store.set(slot, "anchor_y", 0)
  end,
  prepare = function(values)
    local early, rows = {}, values.cells ~= nil and map_cells.read_rows(values.cells, values.legend, "cells")
    for key, value in pairs(values) do
      early[key] = value
    end
    early.cells, early.legend = nil, nil
    if rows then
      early.columns, early.rows = values.columns or math.max(rows.width, 1), values.rows or math.max(#rows, 1)
    end
    return early, { rows = rows }
  end,
  finish = function(slot, late)
    if late.rows then
      map_cells.write_rows(slot, 0, late.rows, {}, paint_of)
    end
  end,
})
Grid.anchor_x, Grid.anchor_y = 0, 0
classes.add_methods("grid", paths.methods)
classes.add_methods("grid", map_cells.coordinate_methods)
