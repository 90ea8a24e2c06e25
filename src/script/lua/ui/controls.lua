-- `ms.button`, `ms.toggle`, `ms.slider` and `ms.progress_bar`.

local check = require("core/check")
local focus = require("ui/focus")
local properties = require("entity/properties")
local store = require("entity/store")
local theme = require("ui/theme")
local widget = require("ui/widget")

local MAX_VALUE, CIRCLE = 1e12, -1

---@param private table
---@param appearance table
---@param extra number Additional width, in multiples of the font size.
---@return number width, number height
local function size_with(private, appearance, extra)
  local width, height = widget.measure(private.text or "", appearance)
  return width + appearance.padding * 2 + appearance.font_size * extra, height + appearance.padding * 1.5
end

---Handlers for a control that the pointer can hover over and hold.
---@param on_move? fun(entity: table, event: table)
---@param on_release? fun(slot: integer, private: table)
---@return table<string, function>
local function pointer_handlers(on_move, on_release)
  local handlers = {}
  function handlers.pointer_enter(entity)
    widget.set(entity[0], "is_hovered", true)
  end
  function handlers.pointer_leave(entity)
    widget.set(entity[0], "is_hovered", nil)
  end
  function handlers.pointer_move(entity, event)
    local private = store.private_of(entity[0])
    if on_move and private.is_pressed and widget.allows(entity[0], "enabled") then
      on_move(entity, event)
    elseif private.is_hovered then
      -- The focus follows moves, not `pointer_enter`, which also fires when a menu opens under a stationary pointer.
      focus.follow_pointer(entity[0])
    end
  end
  function handlers.pointer_down(entity, event)
    if event.button == "left" and widget.allows(entity[0], "enabled") then
      widget.set(entity[0], "is_pressed", true)
      store.private_of(entity[0]).holds_pointer = on_move and true or nil
      focus.follow_pointer(entity[0], focus.holder() ~= nil)
      if entity.alive then
        handlers.pointer_move(entity, event)
      end
    end
    return true
  end
  function handlers.pointer_up(entity, event)
    local private = store.private_of(entity[0])
    if private.is_pressed and event.button == "left" then
      widget.set(entity[0], "is_pressed", nil)
      private.holds_pointer = nil
      if
        on_release
        and not event.cancelled
        and entity:contains(event.x, event.y)
        and widget.allows(entity[0], "enabled")
      then
        on_release(entity[0], private)
      end
      return true
    end
  end
  return handlers
end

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

widget.define("button", {
  properties = { text = widget.text },
  events = { "click" },
  handlers = pointer_handlers(nil, click),
  command = on_accept(click),
  size = function(_, private, appearance)
    return size_with(private, appearance, 1)
  end,
  paint = function(private, _, pen)
    pen:background(private)
    pen:text("text", private.text or "", pen.width / 2, 0.5)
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
  handlers = pointer_handlers(nil, toggle_value),
  command = on_accept(toggle_value),
  size = function(_, private, appearance)
    return size_with(private, appearance, private.text and 3 or 2)
  end,
  paint = function(private, appearance, pen)
    local size = appearance.font_size
    local left, top = pen.width - appearance.padding - size * 2, (pen.height - size * 1.1) / 2
    pen:background(private)
    pen:text("text", private.text or "", appearance.padding)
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
      and math.max(widget.measure(private.text, appearance) + margin + appearance.padding, width * 0.45)
    or margin
  return left, math.max(width - margin - left, 1)
end

local slider_properties = range_properties()
slider_properties.step = properties.ranged("step", nil, 1e-9, MAX_VALUE, widget.changed)

widget.define("slider", {
  properties = slider_properties,
  events = { "change" },
  handlers = pointer_handlers(function(entity, event)
    local private = store.private_of(entity[0])
    local left, length = track_of(private, widget.appearance(entity[0], theme.current()), entity.width)
    local _, min, max = range_of(private)
    slide(entity[0], private, min + (widget.local_point(entity, event) - left) / length * (max - min))
  end),
  command = function(slot, private, name)
    local direction, value, min, max = name == "left" and -1 or name == "right" and 1, range_of(private)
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
    pen:box("track", left, middle - size / 6, length, size / 3, size)
    pen:box("accent", left, middle - size / 6, filled, size / 3, size)
    pen:box("text", left + filled - size / 2, middle - size / 2, size, size, CIRCLE)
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
