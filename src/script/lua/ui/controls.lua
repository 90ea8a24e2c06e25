-- `ms.button`, `ms.toggle`, `ms.slider` and `ms.progress_bar`.

local check = require("check")
local focus = require("ui/focus")
local properties = require("properties")
local store = require("store")
local theme = require("ui/theme")
local widget = require("ui/widget")

local FAR, CIRCLE = 1e12, -1

---@param own table
---@param look table
---@param extra number In multiples of the font's size.
---@return number width, number height
local function size_with(own, look, extra)
  local width, height = widget.measure(own.text or "", look)
  return width + look.padding * 2 + look.font_size * extra, height + look.padding * 1.5
end

---Handlers for a control that the pointer can hover over and hold.
---@param on_move? fun(entity: table, event: table)
---@param on_release? fun(slot: integer, own: table)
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
    local own = store.fields_of(entity[0])
    if on_move and own.is_pressed and widget.allows(entity[0], "enabled") then
      on_move(entity, event)
    elseif own.is_hovered then
      -- Not on entering, which also happens when a menu opens under a pointer that keeps still.
      focus.follow_pointer(entity[0])
    end
  end
  function handlers.pointer_down(entity, event)
    if event.button == "left" and widget.allows(entity[0], "enabled") then
      widget.set(entity[0], "is_pressed", true)
      store.fields_of(entity[0]).holds_pointer = on_move and true or nil
      focus.follow_pointer(entity[0], focus.holder() ~= nil)
      if entity.alive then
        handlers.pointer_move(entity, event)
      end
    end
    return true
  end
  function handlers.pointer_up(entity, event)
    local own = store.fields_of(entity[0])
    if own.is_pressed and event.button == "left" then
      widget.set(entity[0], "is_pressed", nil)
      own.holds_pointer = nil
      if
        on_release
        and not event.cancelled
        and entity:contains(event.x, event.y)
        and widget.allows(entity[0], "enabled")
      then
        on_release(entity[0], own)
      end
      return true
    end
  end
  return handlers
end

---@param act fun(slot: integer, own: table)
---@return fun(slot: integer, own: table, name: string): boolean
local function on_accept(act)
  return function(slot, own, name)
    if name == "accept" then
      act(slot, own)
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
  size = function(_, own, look)
    return size_with(own, look, 1)
  end,
  paint = function(own, _, pen)
    pen:plate(own)
    pen:text("text", own.text or "", pen.width / 2, 0.5)
  end,
})

---@param slot integer
---@param own table
local function flip(slot, own)
  widget.set(slot, "value", not own.value)
  widget.announce(slot, "change", own.value)
end

widget.define("toggle", {
  properties = { text = widget.text, value = properties.kept("value", false, check.boolean, widget.changed) },
  events = { "change" },
  handlers = pointer_handlers(nil, flip),
  command = on_accept(flip),
  size = function(_, own, look)
    return size_with(own, look, own.text and 3 or 2)
  end,
  paint = function(own, look, pen)
    local size = look.font_size
    local left, top = pen.width - look.padding - size * 2, (pen.height - size * 1.1) / 2
    pen:plate(own)
    pen:text("text", own.text or "", look.padding)
    pen:box(own.value and "accent" or "track", left, top, size * 2, size * 1.1, size)
    pen:box(
      own.value and "text" or "muted",
      left + size * (own.value and 1.05 or 0.15),
      top + size * 0.15,
      size * 0.8,
      size * 0.8,
      CIRCLE
    )
  end,
})

---@param own table
---@return number value, number min, number max
local function range_of(own)
  local min, max = own.min or 0, own.max or 1
  return math.min(math.max(own.value or min, min), math.max(min, max)), min, max
end

---@param own table
---@return number
local function share_of(own)
  local value, min, max = range_of(own)
  return max > min and (value - min) / (max - min) or 0
end

---@return table<string, Property>
local function range_properties()
  local value = properties.ranged("value", 0, -FAR, FAR, widget.changed)
  function value.get(slot)
    return (range_of(store.fields_of(slot)))
  end
  return {
    text = widget.text,
    value = value,
    min = properties.ranged("min", 0, -FAR, FAR, widget.changed),
    max = properties.ranged("max", 1, -FAR, FAR, widget.changed),
  }
end

---@param slot integer
---@param own table
---@param wanted number
local function slide(slot, own, wanted)
  local old, min, max = range_of(own)
  wanted = own.step and min + math.floor((wanted - min) / own.step + 0.5) * own.step or wanted
  -- Or ten steps of 0.1 would not come to 1.
  wanted = tonumber(string.format("%.12g", math.max(math.min(wanted, max), min))) --[[@as number]]
  wanted = math.abs(wanted) < (max - min) * 1e-12 and 0 or wanted
  if wanted ~= old then
    widget.set(slot, "value", wanted)
    widget.announce(slot, "change", wanted)
  end
end

---With a label, the track is on the right, where those of a column line up.
---@param own table
---@param look table
---@param width number
---@return number left, number length
local function track_of(own, look, width)
  local margin = look.padding + look.font_size / 2
  local left = own.text and math.max(widget.measure(own.text, look) + margin + look.padding, width * 0.45)
    or margin
  return left, math.max(width - margin - left, 1)
end

local of_sliders = range_properties()
of_sliders.step = properties.ranged("step", nil, 1e-9, FAR, widget.changed)

widget.define("slider", {
  properties = of_sliders,
  events = { "change" },
  handlers = pointer_handlers(function(entity, event)
    local own = store.fields_of(entity[0])
    local left, length = track_of(own, widget.look(entity[0], theme.current()), entity.width)
    local _, min, max = range_of(own)
    slide(entity[0], own, min + (widget.point(entity, event) - left) / length * (max - min))
  end),
  command = function(slot, own, name)
    local way, value, min, max = name == "left" and -1 or name == "right" and 1, range_of(own)
    if way then
      slide(slot, own, value + way * (own.step or (max - min) / 20))
    end
    return way and true
  end,
  size = function(_, own, look)
    return size_with(own, look, 10)
  end,
  paint = function(own, look, pen)
    local size, left, length = look.font_size, track_of(own, look, pen.width)
    local filled, middle = length * share_of(own), pen.height / 2
    pen:plate(own)
    pen:text("text", own.text or "", look.padding)
    pen:box("track", left, middle - size / 6, length, size / 3, size)
    pen:box("accent", left, middle - size / 6, filled, size / 3, size)
    pen:box("text", left + filled - size / 2, middle - size / 2, size, size, CIRCLE)
  end,
})

widget.define("progress_bar", {
  properties = range_properties(),
  size = function(_, own, look)
    return math.max(size_with(own, look, 0), look.font_size * 10), look.font_size * (own.text and 1.5 or 0.8)
  end,
  paint = function(own, look, pen)
    pen:box("track", 0, 0, pen.width, pen.height, look.radius)
    pen:box("accent", 0, 0, pen.width * share_of(own), pen.height, look.radius)
    pen:text("text", own.text or "", pen.width / 2, 0.5)
  end,
})
