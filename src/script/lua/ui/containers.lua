-- `ms.row` and `ms.column`, and what every container that has lines shares. Their children may be any entities.

local check = require("core/check")
local flow = require("ui/flow")
local properties = require("entity/properties")
local widget = require("ui/widget")

local containers = {}

local MAX_COLUMNS = 1000
local ORIGIN = { 0, 0 }

---@param private table
---@param appearance table
---@return number
function containers.padding_of(private, appearance)
  return private.padding or private.panel and appearance.padding * 1.5 or 0
end

---@param box Box
---@param is_row boolean
---@param justify string Unless the container has its own.
---@return FlowRules
function containers.rules_of(box, is_row, justify)
  local private = box.private
  local wraps = private.wrap and not private.columns and not private.horizontal
  is_row = not private.columns and (is_row or wraps or false)
  return {
    is_row = is_row,
    wraps = wraps,
    columns = private.columns,
    gap = private.gap or box.appearance.gap,
    padding = containers.padding_of(private, box.appearance),
    align = private.align or is_row and "center" or "stretch",
    justify = private.justify or wraps and "start" or justify,
    reserved = ORIGIN,
  }
end

---@return table<string, Property>
function containers.box_properties()
  return {
    gap = properties.ranged("gap", nil, -1e6, 1e6, widget.changed),
    padding = properties.ranged("padding", nil, 0, 1e6, widget.changed),
    panel = properties.stored("panel", false, check.boolean, widget.changed),
  }
end

---@param align string
---@param justify string
---@return table<string, Property>
function containers.properties(align, justify)
  local own = containers.box_properties()
  own.align = properties.choice("align", align, flow.ALIGNS, widget.changed)
  own.justify = properties.choice("justify", justify, flow.JUSTIFIES, widget.changed)
  own.wrap = properties.stored("wrap", false, check.boolean, widget.changed)
  own.columns = properties.stored("columns", nil, function(value, key)
    return value ~= nil and check.whole(value, key, 1, MAX_COLUMNS) or nil
  end, widget.changed)
  return own
end

---@param private table
---@param appearance table
---@param pen WidgetPen
function containers.paint_panel(private, appearance, pen)
  if private.panel then
    pen:fill("panel", appearance.radius * 1.5)
  end
end

---@param rules_of fun(box: Box): FlowRules
---@return Flow
function containers.flow_by(rules_of)
  return {
    width = function(box)
      return flow.width(box, rules_of(box))
    end,
    spread = function(box, settle)
      return flow.spread(box, rules_of(box), settle)
    end,
    place = function(box)
      flow.place(box, rules_of(box), ORIGIN)
    end,
  }
end

for name, align in pairs { row = "center", column = "stretch" } do
  widget.define(name, {
    properties = containers.properties(align, "center"),
    paint = containers.paint_panel,
    flow = containers.flow_by(function(box)
      return containers.rules_of(box, name == "row", "center")
    end),
  })
end

return containers
