-- `ms.button`, `ms.toggle`, `ms.slider` and `ms.progress_bar`.

local check = require("core/check")
local focus = require("ui/focus")
local properties = require("entity/properties")
local store = require("entity/store")
local theme = require("ui/theme")
local widget = require("ui/widget")

local FAR, CIRCLE = 1e12, -1

---@param private table
---@param look table
---@param extra number Additional width, in multiples of the font size.
---@return number width, number height
local function size_with(private, look, extra)
  local width, height = widget.measure(private.text or "", look)
  return width + look.padding * 2 + look.font_size * extra, height + look.padding * 1.5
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
  widget.announce(slot, "click")
end

widget.define("button", {
  properties = { text = widget.text },
  events = { "click" },
  handlers = pointer_handlers(nil, click),
  command = on_accept(click),
  size = function(_, private, look)
    return size_with(private, look, 1)
  end,
  paint = function(private, _, pen)
    pen:plate(private)
    pen:text("text", private.text or "", pen.width / 2, 0.5)
  end,
})

---@param slot integer
---@param private table
local function flip(slot, private)
  widget.set(slot, "value", not private.value)
  widget.announce(slot, "change", private.value)
end

widget.define("toggle", {
  properties = { text = widget.text, value = properties.kept("value", false, check.boolean, widget.changed) },
  events = { "change" },
  handlers = pointer_handlers(nil, flip),
  command = on_accept(flip),
  size = function(_, private, look)
    return size_with(private, look, private.text and 3 or 2)
  end,
  paint = function(private, look, pen)
    local size = look.font_size
    local left, top = pen.width - look.padding - size * 2, (pen.height - size * 1.1) / 2
    pen:plate(private)
    pen:text("text", private.text or "", look.padding)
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
local function share_of(private)
  local value, min, max = range_of(private)
  return max > min and (value - min) / (max - min) or 0
end

---@return table<string, Property>
local function range_properties()
  local value = properties.ranged("value", 0, -FAR, FAR, widget.changed)
  function value.get(slot)
    return (range_of(store.private_of(slot)))
  end
  return {
    text = widget.text,
    value = value,
    min = properties.ranged("min", 0, -FAR, FAR, widget.changed),
    max = properties.ranged("max", 1, -FAR, FAR, widget.changed),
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
    widget.announce(slot, "change", wanted)
  end
end

---A labelled slider has its track on the right, so that the tracks in a column line up.
---@param private table
---@param look table
---@param width number
---@return number left, number length
local function track_of(private, look, width)
  local margin = look.padding + look.font_size / 2
  local left = private.text
      and math.max(widget.measure(private.text, look) + margin + look.padding, width * 0.45)
    or margin
  return left, math.max(width - margin - left, 1)
end

local of_sliders = range_properties()
of_sliders.step = properties.ranged("step", nil, 1e-9, FAR, widget.changed)

widget.define("slider", {
  properties = of_sliders,
  events = { "change" },
  handlers = pointer_handlers(function(entity, event)
    local private = store.private_of(entity[0])
    local left, length = track_of(private, widget.look(entity[0], theme.current()), entity.width)
    local _, min, max = range_of(private)
    slide(entity[0], private, min + (widget.point(entity, event) - left) / length * (max - min))
  end),
  command = function(slot, private, name)
    local way, value, min, max = name == "left" and -1 or name == "right" and 1, range_of(private)
    if way then
      slide(slot, private, value + way * (private.step or (max - min) / 20))
    end
    return way and true
  end,
  size = function(_, private, look)
    return size_with(private, look, 10)
  end,
  paint = function(private, look, pen)
    local size, left, length = look.font_size, track_of(private, look, pen.width)
    local filled, middle = length * share_of(private), pen.height / 2
    pen:plate(private)
    pen:text("text", private.text or "", look.padding)
    pen:box("track", left, middle - size / 6, length, size / 3, size)
    pen:box("accent", left, middle - size / 6, filled, size / 3, size)
    pen:box("text", left + filled - size / 2, middle - size / 2, size, size, CIRCLE)
  end,
})

widget.define("progress_bar", {
  properties = range_properties(),
  size = function(_, private, look)
    return math.max(size_with(private, look, 0), look.font_size * 10),
      look.font_size * (private.text and 1.5 or 0.8)
  end,
  paint = function(private, look, pen)
    pen:box("track", 0, 0, pen.width, pen.height, look.radius)
    pen:box("accent", 0, 0, pen.width * share_of(private), pen.height, look.radius)
    pen:text("text", private.text or "", pen.width / 2, 0.5)
  end,
})
