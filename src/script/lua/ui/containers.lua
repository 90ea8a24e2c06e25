-- `ms.row`, `ms.column` and `ms.list`: containers that lay out their children, which may be any entities.

local bindings = require("bindings")
local check = require("core/check")
local focus = require("ui/focus")
local layout = require("ui/layout")
local native = require("native")
local pin = require("ui/pin")
local properties = require("entity/properties")
local store = require("entity/store")
local theme = require("ui/theme")
local widget = require("ui/widget")

local AXES, get = pin.AXES, store.get

local containers = {}

local DEFAULT_ALIGNS = { "center", "stretch" }
local SCROLL_BAR_WIDTH, LINES_PER_NOTCH, DEFAULT_LINES = 4, 3, 12

-- The fraction of the free cross-axis space that goes before a child. A child that cannot stretch is centred.
containers.ALIGNS = { start = 0, center = 0.5, ["end"] = 1, stretch = 0.5 }

---@param private table
---@param appearance table
---@return number gap, number padding
local function spacing(private, appearance)
  return private.gap or appearance.gap, private.padding or private.panel and appearance.padding * 1.5 or 0
end

---@param slot integer
---@param private table
---@param appearance table
---@param axis integer
---@return number along, number across
local function content_size(slot, private, appearance, axis)
  local children, along, across, gap, padding =
    layout.shown_children(slot), 0, 0, spacing(private, appearance)
  for _, child in ipairs(children) do
    along, across = along + get(child, AXES[axis][2]), math.max(across, get(child, AXES[3 - axis][2]))
  end
  return along + gap * math.max(#children - 1, 0) + padding * 2, across + padding * 2
end

---@param slot integer
---@param axis integer
---@param corner number The offset of the child's top left corner from the parent's, along `axis`.
local function set_offset(slot, axis, corner)
  local names, parent = AXES[axis], native.parent(slot)
  local start = -get(parent, names[2]) * get(parent, names[3])
  store.set(slot, names[1], start + corner + get(slot, names[2]) * get(slot, names[3]))
end

---@param slot integer
---@param private table
---@param appearance table
---@param axis integer
---@param start number
---@param reserved number Space reserved for a scroll bar, at the far end of the cross axis.
local function arrange_children(slot, private, appearance, axis, start, reserved)
  local align, gap, padding = private.align or DEFAULT_ALIGNS[axis], spacing(private, appearance)
  local room, at = get(slot, AXES[3 - axis][2]) - padding * 2 - reserved, start + padding
  for _, child in ipairs(layout.shown_children(slot)) do
    if align == "stretch" then
      layout.fit(child, 3 - axis, room)
    end
    set_offset(child, axis, at)
    set_offset(child, 3 - axis, padding + (room - get(child, AXES[3 - axis][2])) * containers.ALIGNS[align])
    at = at + get(child, AXES[axis][2]) + gap
  end
end

---@param axis integer
---@return table<string, Property>
local function common_properties(axis)
  return {
    gap = properties.ranged("gap", nil, -1e6, 1e6, widget.changed),
    padding = properties.ranged("padding", nil, 0, 1e6, widget.changed),
    align = properties.choice("align", DEFAULT_ALIGNS[axis], containers.ALIGNS, widget.changed),
    panel = properties.stored("panel", false, check.boolean, widget.changed),
  }
end

---@param private table
---@param appearance table
---@param pen WidgetPen
local function paint_panel(private, appearance, pen)
  if private.panel then
    pen:box("panel", 0, 0, pen.width, pen.height, appearance.radius * 1.5)
  end
end

for axis, name in ipairs { "row", "column" } do
  widget.define(name, {
    properties = common_properties(axis),
    paint = paint_panel,
    size = function(slot, private, appearance)
      local size = { content_size(slot, private, appearance, axis) }
      return size[axis], size[3 - axis]
    end,
    arrange = function(slot, private, appearance)
      arrange_children(
        slot,
        private,
        appearance,
        axis,
        (get(slot, AXES[axis][2]) - content_size(slot, private, appearance, axis)) / 2,
        0
      )
    end,
  })
end

---@param slot integer
---@param visit fun(slot: integer, private: table)
local function each_widget_in(slot, visit)
  local inner = native.after(slot, slot)
  while inner ~= 0 do
    if widget.all[store.handles[inner]] then
      visit(inner, store.private_of(inner))
    end
    inner = native.after(inner, slot)
  end
end

---Scrolls by the smallest distance that brings a newly focused widget into view, with the rest of its item if that fits.
---@param slot integer
---@param private table
---@param margin number
local function scroll_to_focus(slot, private, margin)
  local holder = focus.holder()
  local top, item, above = 0, 0, holder and store.private_of(holder).wants_showing and holder or 0
  while above ~= 0 and above ~= slot do
    top, item, above = top + get(above, "y"), above, native.parent(above)
  end
  if holder and above == slot then
    local room, shown = get(slot, "height"), holder
    if get(item, "height") + 2 * margin <= room and get(item, "height") > get(holder, "height") then
      shown, top = item, get(item, "y")
    end
    local height = get(shown, "height")
    top = top - height * get(shown, "anchor_y") + room * get(slot, "anchor_y")
    private.scroll = (private.scroll or 0) + math.min(top - margin, math.max(top + height + margin - room, 0))
    store.private_of(holder).wants_showing = nil
  end
end

local list_properties = common_properties(2)
list_properties.scroll = properties.ranged("scroll", 0, 0, 1e9, widget.changed)

---@param entity table
---@param distance number
---@return boolean consumed
local function scroll_by(entity, distance)
  if not widget.allows(entity[0], "enabled") then
    return false
  end
  local private = store.private_of(entity[0])
  private.scroll = math.max(math.min((private.scroll or 0) + distance, private.overflow or 0), 0)
  widget.changed(entity[0])
  return (private.overflow or 0) > 0
end

widget.define("list", {
  properties = list_properties,
  setup = function(slot)
    store.handles[slot].clip = true
  end,
  handlers = {
    wheel = function(entity, event)
      return scroll_by(
        entity,
        event.dy * LINES_PER_NOTCH * widget.appearance(entity[0], theme.current()).font_size
      )
    end,
    drag = function(entity, event)
      local is_taken = (store.private_of(entity[0]).overflow or 0) == 0
      each_widget_in(entity[0], function(inner, private)
        is_taken = is_taken or private.holds_pointer
        -- Scrolling by drag cancels the press, so that the release does not click.
        widget.set(inner, "is_pressed", (is_taken and private.is_pressed) or nil)
      end)
      local _, y = widget.local_point(entity, event)
      local _, last_y = widget.local_point(entity, { x = event.x - event.dx, y = event.y - event.dy })
      return not is_taken and scroll_by(entity, last_y - y)
    end,
  },
  clips_off = function(slot, child)
    local scale = math.max(math.abs(get(child, "scale_x")), math.abs(get(child, "scale_y")))
    -- With room for any anchor and rotation, and for the frames that are interpolated while it scrolls.
    local reach = 2 * get(slot, "height") + 2 * scale * (get(child, "width") + get(child, "height"))
    return native.has_render_flag(slot, bindings.render_flags.clip) and math.abs(get(child, "y")) > reach
  end,
  size = function(slot, private, appearance)
    local height, width = content_size(slot, private, appearance, 2)
    return width + SCROLL_BAR_WIDTH * 3, math.min(height, appearance.font_size * DEFAULT_LINES)
  end,
  arrange = function(slot, private, appearance)
    private.overflow = math.max(content_size(slot, private, appearance, 2) - get(slot, "height"), 0)
    for pass = 1, 2 do
      local old = math.max(math.min(private.scroll or 0, private.overflow), 0)
      private.scroll = old > 0 and old or nil
      arrange_children(slot, private, appearance, 2, -old, private.overflow > 0 and SCROLL_BAR_WIDTH * 3 or 0)
      if pass == 1 then
        scroll_to_focus(slot, private, (select(2, spacing(private, appearance))))
      end
      if (private.scroll or 0) == old then
        break
      end
    end
  end,
  paint = function(private, appearance, pen)
    paint_panel(private, appearance, pen)
    if private.overflow > 0 then
      local margin = select(2, spacing(private, appearance))
      local room = pen.height - margin * 2
      local length = math.max(room * pen.height / (pen.height + private.overflow), SCROLL_BAR_WIDTH * 4)
      pen:box(
        "muted",
        pen.width - margin - SCROLL_BAR_WIDTH,
        margin + (room - length) * (private.scroll or 0) / private.overflow,
        SCROLL_BAR_WIDTH,
        length,
        SCROLL_BAR_WIDTH
      )
    end
  end,
})

return containers
