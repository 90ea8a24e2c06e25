-- Overlays: what a widget draws over all the others, such as an open drop-down. Each is a plain entity that covers the
-- view of the widget's layer, at the widget's scale.

local Pen = require("ui/pen")
local bindings = require("bindings")
local classes = require("entity/classes")
local native = require("native")
local store = require("entity/store")
local tree = require("entity/tree")
local widget = require("ui/widget")

local overlay = {}

---@class Overlay
---@field entity? table
---@field handlers? table<string, function>

---@param own Overlay
function overlay.hide(own)
  local slot = own.entity and store.living_slot(own.entity)
  own.entity = nil
  if slot then
    tree.destroy(slot)
  end
end

---Clears an overlay, for a widget to draw on. The pen is not mirrored.
---@param own Overlay
---@param slot integer The widget's.
---@return WidgetPen pen, { x: number, y: number, width: number, height: number } box Where the widget is on it.
function overlay.show(own, slot)
  local layer = store.handles[native.layer_of(slot)] --[[@as table]]
  if not (own.entity and own.entity.alive and own.entity.parent == layer) then
    overlay.hide(own)
    own.entity =
      layer:add(classes.kinds.entity { z = math.huge, anchor_x = 0, anchor_y = 0, transient = true })
    for event, handler in pairs(own.handlers or {}) do
      own.entity:on(event, handler)
    end
  end
  local entity = own.entity --[[@as table]]
  local camera, corner = layer.camera, widget.pen(slot, widget.current_appearance(slot))
  local x, y = native.to_scene(slot, corner.left, corner.top), native.result_y()
  local next_x, next_y = native.to_scene(slot, corner.left + 1, corner.top), native.result_y()
  local scale = math.max(math.sqrt((next_x - x) ^ 2 + (next_y - y) ^ 2), 1e-3)
  local width, height = layer.width / camera.zoom, layer.height / camera.zoom
  entity.x, entity.y, entity.scale = camera.x - width / 2, camera.y - height / 2, scale
  entity.width, entity.height = width / scale, height / scale
  native.clear_drawing(entity[0])
  native.set_render_flag(entity[0], bindings.render_flags.draws, true)
  local pen = Pen.new(entity[0], corner.appearance)
  pen.is_mirrored = false
  return pen,
    { x = (x - entity.x) / scale, y = (y - entity.y) / scale, width = corner.width, height = corner.height }
end

---A pen for a box that is moved as little as will bring it into view. It is mirrored if the widget is.
---@param pen WidgetPen
---@param x number
---@param y number
---@param width number
---@param height number
---@return WidgetPen
function overlay.box_in_view(pen, x, y, width, height)
  local part = pen:within(
    math.max(math.min(x, pen.width - width), 0),
    math.max(math.min(y, pen.height - height), 0),
    width,
    height
  )
  part.is_mirrored = pen.appearance.is_rtl
  return part
end

---Draws the background of a drop-down's list or of a tooltip.
---@param pen WidgetPen
function overlay.paint_popup(pen)
  local color, picture = pen:choose("popup")
  if picture or pen.appearance.popup then
    return pen:fill("popup")
  end
  -- A panel's colour may let the widgets beneath show through.
  pen:fill(color % 2 ^ 24 + 255 * 2 ^ 24)
  pen:box("muted", 0.5, 0.5, pen.width - 1, pen.height - 1, pen.appearance.radius, 1)
end

return overlay
