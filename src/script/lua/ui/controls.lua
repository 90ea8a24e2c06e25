-- `ms.label`, `ms.button`, `ms.toggle`, `ms.slider` and `ms.progress_bar`.

local Pen = require("ui/pen")
local check = require("core/check")
local drag = require("ui/drag")
local looks = require("ui/looks")
local pressing = require("ui/pressing")
local properties = require("entity/properties")
local store = require("entity/store")
local widget = require("ui/widget")

local controls = {}

local MAX_VALUE, CIRCLE = 1e12, Pen.CIRCLE

controls.LABEL_ALIGNS = { start = true, center = true, ["end"] = true }

---@param private table
---@param appearance table
---@param extra number Additional width, in multiples of the font size.
---@return number width, number height
local function size_with(private, appearance, extra)
  local width, height = Pen.measure(private.text or "", appearance)
  return width + appearance.padding * 2 + appearance.font_size * extra, height + appearance.padding * 1.5
end

widget.define("label", {
  properties = {
    text = widget.text,
    align = properties.choice("align", "start", controls.LABEL_ALIGNS, widget.changed),
    color = widget.copied_property("color", check.color),
  },
  size = function(_, private, appearance)
    return Pen.measure(private.text or "", appearance)
  end,
  height_for = function(private, appearance, width)
    return (select(2, Pen.measure(private.text or "", appearance, width)))
  end,
  paint = function(private, _, pen)
    pen:wrapped_text(
      private.color and check.packed_color(private.color, "color") or "text",
      private.text or "",
      private.align or "start"
    )
  end,
})

---@param act fun(slot: integer, private: table)
---@return fun(slot: integer, private: table, name: string): boolean
local function on_accept(act)
  return function(slot, private, name)
    if name == "accept" then
      act(slot, private)
    end
    return name == "accept"
  end
end

---@param slot integer
local function click(slot)
  widget.emit_event(slot, "click")
end

---@param private table
---@param appearance table
---@return Look? icon, number room Its width, with the gap before the text.
---@return number height
local function icon_of(private, appearance)
  local icon = private.icon and looks.read_icon(private.icon, "icon")
  local width, height = looks.size_of(icon, appearance.art_scale)
  return icon, width + (icon and (private.text or "") ~= "" and appearance.padding / 2 or 0), height
end

---@param private table
---@param appearance table
---@param pen WidgetPen
local function paint_button(private, appearance, pen)
  local text, icon, room = private.text or "", icon_of(private, appearance)
  local start = (pen.width - room - Pen.measure(text, appearance)) / 2
  pen:background(private)
  if icon then
    pen:icon(icon, start + looks.size_of(icon, appearance.art_scale) / 2, pen.height / 2)
  end
  pen:text("text", text, start + room)
end

widget.define("button", {
  properties = {
    text = widget.text,
    icon = widget.icon,
    payload = properties.stored("payload", nil, function(value)
      return value
    end, widget.changed),
  },
  events = { "click" },
  handlers = drag.add_handlers(pressing.handlers { on_drag = drag.begin, on_release = click }),
  command = on_accept(click),
  payload = function(_, private)
    return private.payload
  end,
  size = function(_, private, appearance)
    local icon, room, icon_height = icon_of(private, appearance)
    local width, height = size_with(private, appearance, 1)
    height = math.max(height, icon and icon_height + appearance.padding or 0)
    return icon and (private.text or "") == "" and math.max(room + appearance.padding, height) or width + room,
      height
  end,
  paint = paint_button,
  paint_carried = function(slot, pen)
    local private = store.private_of(slot)
    paint_button({ text = private.text, icon = private.icon }, pen.appearance, pen)
  end,
})

---@param slot integer
---@param private table
local function toggle_value(slot, private)
  widget.set(slot, "value", not private.value)
  widget.emit_event(slot, "change", private.value)
end

widget.define("toggle", {
  properties = {
    text = widget.text,
    value = properties.stored("value", false, check.boolean, widget.changed),
  },
  events = { "change" },
  handlers = pressing.handlers { on_release = toggle_value },
  command = on_accept(toggle_value),
  size = function(_, private, appearance)
    return size_with(private, appearance, private.text and 3 or 2)
  end,
  paint = function(private, appearance, pen)
    local size = appearance.font_size
    local left, top = pen.width - appearance.padding - size * 2, (pen.height - size * 1.1) / 2
    pen:background(private)
    pen:text("text", private.text or "", appearance.padding)
    if appearance.check_on or appearance.check_off then
      local mark = appearance[private.value and "check_on" or "check_off"]
      if mark then
        local width = looks.size_of(mark, appearance.art_scale)
        pen:icon(mark, pen.width - appearance.padding - width / 2, pen.height / 2)
      end
      return
    end
    pen:box(private.value and "accent" or "track", left, top, size * 2, size * 1.1, size)
    pen:box(
      private.value and "text" or "muted",
      left + size * (private.value and 1.05 or 0.15),
      top + size * 0.15,
      size * 0.8,
      size * 0.8,
      CIRCLE
    )
  end,
})

---@param private table
---@return number value, number min, number max
local function range_of(private)
  local min, max = private.min or 0, private.max or 1
  return math.min(math.max(private.value or min, min), math.max(min, max)), min, max
end

---@param private table
---@return number
local function fraction_of(private)
  local value, min, max = range_of(private)
  return max > min and (value - min) / (max - min) or 0
end

---@return table<string, Property>
local function range_properties()
  local value = properties.ranged("value", 0, -MAX_VALUE, MAX_VALUE, widget.changed)
  function value.get(slot)
    return (range_of(store.private_of(slot)))
  end
  return {
    text = widget.text,
    value = value,
    min = properties.ranged("min", 0, -MAX_VALUE, MAX_VALUE, widget.changed),
    max = properties.ranged("max", 1, -MAX_VALUE, MAX_VALUE, widget.changed),
  }
end

---@param slot integer
---@param private table
---@param wanted number
local function slide(slot, private, wanted)
  local old, min, max = range_of(private)
  wanted = private.step and min + math.floor((wanted - min) / private.step + 0.5) * private.step or wanted
  -- Round off floating-point error, so that ten steps of 0.1 add up to 1.
  wanted = tonumber(string.format("%.12g", math.max(math.min(wanted, max), min))) --[[@as number]]
  wanted = math.abs(wanted) < (max - min) * 1e-12 and 0 or wanted
  if wanted ~= old then
    widget.set(slot, "value", wanted)
    widget.emit_event(slot, "change", wanted)
  end
end

---A labelled slider has its track on the right, so that the tracks in a column line up.
---@param private table
---@param appearance table
---@param width number
---@return number left, number length
local function track_of(private, appearance, width)
  local margin = appearance.padding + appearance.font_size / 2
  local left = private.text
      and math.max(Pen.measure(private.text, appearance) + margin + appearance.padding, width * 0.45)
    or margin
  return left, math.max(width - margin - left, 1)
end

local slider_properties = range_properties()
slider_properties.step = properties.ranged("step", nil, 1e-9, MAX_VALUE, widget.changed)

widget.define("slider", {
  properties = slider_properties,
  events = { "change" },
  handlers = pressing.handlers {
    on_move = function(entity, event)
      local private = store.private_of(entity[0])
      local left, length = track_of(private, widget.current_appearance(entity[0]), entity.width)
      local _, min, max = range_of(private)
      slide(entity[0], private, min + (widget.flow_point(entity, event) - left) / length * (max - min))
    end,
  },
  command = function(slot, private, name)
    local forward = widget.current_appearance(slot).is_rtl and -1 or 1
    local direction, value, min, max =
      name == "left" and -forward or name == "right" and forward, range_of(private)
    if direction then
      slide(slot, private, value + direction * (private.step or (max - min) / 20))
    end
    return direction and true
  end,
  size = function(_, private, appearance)
    return size_with(private, appearance, 10)
  end,
  paint = function(private, appearance, pen)
    local size, left, length = appearance.font_size, track_of(private, appearance, pen.width)
    local filled, middle = length * fraction_of(private), pen.height / 2
    pen:background(private)
    pen:text("text", private.text or "", appearance.padding)
    local thickness = math.max(select(2, looks.size_of(appearance.track, appearance.art_scale)), size / 3)
    thickness = math.min(thickness, pen.height / 2)
    pen:box("track", left, middle - thickness / 2, length, thickness, size)
    pen:box("accent", left, middle - thickness / 2, filled, thickness, size)
    if select(2, pen:choose("knob")) then
      pen:icon(appearance.knob, left + filled, middle)
    else
      pen:box("knob", left + filled - size / 2, middle - size / 2, size, size, CIRCLE)
    end
  end,
})

widget.define("progress_bar", {
  properties = range_properties(),
  size = function(_, private, appearance)
    return math.max(size_with(private, appearance, 0), appearance.font_size * 10),
      appearance.font_size * (private.text and 1.5 or 0.8)
  end,
  paint = function(private, appearance, pen)
    pen:box("track", 0, 0, pen.width, pen.height, appearance.radius)
    pen:box("accent", 0, 0, pen.width * fraction_of(private), pen.height, appearance.radius)
    pen:text("text", private.text or "", pen.width / 2, 0.5)
  end,
})

return controls
