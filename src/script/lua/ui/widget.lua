-- The base of all widgets. Each is one entity that draws itself, and keeps all of its data in its private state.

local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local copy = require("core/copy")
local errors = require("core/errors")
local events = require("entity/events")
local fonts = require("graphics/fonts")
local native = require("native")
local ownership = require("core/ownership")
local properties = require("entity/properties")
local store = require("entity/store")
local theme = require("ui/theme")

local widget = {}

---The behaviour of one kind of widget. `appearance` is the widget's resolved theme.
---@class WidgetKind
---@field properties table<string, Property>
---@field size fun(slot: integer, private: table, appearance: table): number, number Returns the preferred size.
---@field paint fun(private: table, appearance: table, pen: WidgetPen)
---@field arrange? fun(slot: integer, private: table, appearance: table) Positions the children of a container.
---@field clips_off? fun(slot: integer, child: integer): boolean Whether nothing of a child can be seen.
---@field handlers? table<string, function> Input handlers, by event name.
---@field command? fun(slot: integer, private: table, name: string): boolean? Handles a key. Required to take the focus.
---@field events? string[] Each has a property `on_NAME`.
---@field setup? fun(slot: integer)
---@field accepts_text? boolean

---@type table<table, WidgetKind> By entity.
widget.all = {}
---@type table<integer, table> The same widgets. One that is destroyed stays in both until the next layout.
widget.by_slot = {}
---By entity: the inputs of its last layout and paint. Removing an entry makes the widget measure and paint again.
---@type table<table, { appearance: table, preferred_size: number[]?, pen: WidgetPen? }>
widget.drawn = {}

---@param slot integer
function widget.changed(slot)
  widget.drawn[store.handles[slot]] = nil
  native.change_layout(slot)
end

---Forgets the widget that was in a slot, if it is no longer there.
---@param slot integer
function widget.forget_destroyed(slot)
  local entity = widget.by_slot[slot]
  if entity and entity ~= store.handles[slot] then
    widget.by_slot[slot], widget.all[entity], widget.drawn[entity] = nil, nil, nil
  end
end

---@param slot integer
---@param key string
---@param value any
function widget.set(slot, key, value)
  local private = store.private_of(slot)
  if private[key] ~= value then
    private[key] = value
    widget.changed(slot)
  end
end

---Calls the `on_NAME` property or method, then the event's handlers. Any of them may destroy the widget.
---@param slot integer
---@param name string
---@param ... any
function widget.emit_event(slot, name, ...)
  local entity, key = store.handles[slot], "on_" .. name
  local callee = store.private_of(slot)[key] or store.member(slot, key)
  if callee then
    ownership.call_any(callee, entity, ...)
  end
  if store.handles[slot] == entity then
    events.emit(slot, name, ...)
  end
  events.emit(events.GAME, "widget", entity, name)
end

---Whether `key` is true for the widget and for all of its ancestor widgets.
---@param slot integer
---@param key "enabled"|"focusable"
---@return boolean
function widget.allows(slot, key)
  while slot ~= 0 do
    if widget.all[store.handles[slot]] and store.private_of(slot)[key] == false then
      return false
    end
    slot = native.parent(slot)
  end
  return true
end

---@type table<table, table<table, table>> A cache of resolved themes, by the inherited one and then by the overrides.
local appearance_cache = setmetatable({}, { __mode = "k" })

---Resolves a widget's theme: `base`, with the overrides of its ancestor widgets and then its own.
---@param slot integer
---@param base table
---@return table
function widget.appearance(slot, base)
  local appearance = native.parent(slot) ~= 0 and widget.appearance(native.parent(slot), base) or base
  local overrides = widget.all[store.handles[slot]] and store.private_of(slot).theme
  if overrides then
    appearance_cache[appearance] = appearance_cache[appearance] or setmetatable({}, { __mode = "k" })
    appearance_cache[appearance][overrides] = appearance_cache[appearance][overrides]
      or theme.resolve(overrides, appearance)
  end
  return overrides and appearance_cache[appearance][overrides] or appearance
end

---@param text string
---@param appearance table
---@return number width, number height
function widget.measure(text, appearance)
  local font = fonts.loaded(appearance.font, "the theme's font")
  return bindings.measure_text(text, fonts.style(appearance, font), font and font.id or 0)
end

---Records a widget's draw commands, in coordinates relative to its top left corner.
---@class WidgetPen
---@field slot integer
---@field left number
---@field top number
---@field width number
---@field height number
---@field appearance table
---@field is_enabled boolean
local Pen = {}
Pen.__index = Pen

---@param slot integer
---@param appearance table
---@return WidgetPen
function widget.pen(slot, appearance)
  local width, height = store.get(slot, "width"), store.get(slot, "height")
  local left, top = -width * store.get(slot, "anchor_x"), -height * store.get(slot, "anchor_y")
  return setmetatable(
    { slot = slot, left = left, top = top, width = width, height = height, appearance = appearance },
    Pen
  )
end

---@param name string
---@return number
function Pen:tint(name)
  local color = self.appearance[name]
  return self.is_enabled and color or color - math.floor(color / 2 ^ 24 * 0.55) * 2 ^ 24
end

---@param color string The name of a colour in the theme.
---@param x number
---@param y number
---@param width number
---@param height number
---@param radius number
---@param line? number
function Pen:box(color, x, y, width, height, radius, line)
  if width > 0 and height > 0 then
    native.draw_primitive(
      self.slot,
      self.left + x,
      self.top + y,
      width,
      height,
      radius,
      line or 0,
      self:tint(color)
    )
  end
end

---@param color string
---@param text string
---@param x number
---@param fraction? number The fraction of the text's width that lies to the left of `x`.
function Pen:text(color, text, x, fraction)
  local font, width, height =
    fonts.loaded(self.appearance.font, "the theme's font"), widget.measure(text, self.appearance)
  x = self.left + x - width * (fraction or 0)
  bindings.draw_text(
    self.slot,
    text,
    fonts.style(self.appearance, font),
    font and font.id or 0,
    x,
    self.top + (self.height - height) / 2,
    self:tint(color)
  )
end

---Draws a control's background and its focus ring.
---@param private table
---@param color? string
function Pen:background(private, color)
  local radius = self.appearance.radius
  color = color
    or private.is_pressed and "pressed"
    or (private.is_hovered or private.focused) and "hover"
    or "surface"
  self:box(color, 0, 0, self.width, self.height, radius)
  if private.focused then
    self:box("focus", 1, 1, self.width - 2, self.height - 2, math.max(radius - 1, 0), 2)
  end
end

---Returns an event's position relative to the widget's top left corner.
---@param entity table
---@param event { x: number, y: number }
---@return number x, number y
function widget.local_point(entity, event)
  local x, y = native.to_local(entity[0], event.x, event.y), native.result_y()
  return x + entity.width * entity.anchor_x, y + entity.height * entity.anchor_y
end

local themed = properties.stored("theme", nil, function(value, key)
  theme.resolve(value ~= nil and check.table(value, key) or {})
  return copy.deep(value)
end, widget.changed)

---@type table<string, Property>
widget.shared = {
  enabled = properties.stored("enabled", true, check.boolean, widget.changed),
  focusable = properties.stored("focusable", true, check.boolean, widget.changed),
  theme = {
    set = themed.set,
    get = function(slot)
      return copy.deep(themed.get(slot))
    end,
  },
}
-- Setting the width or height turns off its automatic sizing, even if the value is the one that layout computed.
for _, name in ipairs { "width", "height" } do
  widget.shared[name] = {
    get = properties.common[name].get,
    set = function(slot, value, key)
      store.set(slot, name, check.number(value, key))
      store.private_of(slot)["fitted_" .. name] = nil
      native.change_layout(slot)
    end,
  }
end

widget.text = properties.stored("text", "", fonts.check_text, widget.changed)

---@type table[] The widgets' classes.
local defined = {}

---Adds a property to every kind of widget, including those that are already defined.
---@param name string
---@param property Property
function widget.add_shared(name, property)
  widget.shared[name] = property
  for _, class in ipairs(defined) do
    store.class_info[class].properties[name] = property
  end
end

---@param name string
---@param kind WidgetKind
function widget.define(name, kind)
  for key, property in pairs(widget.shared) do
    kind.properties[key] = property
  end
  for _, event in ipairs(kind.events or {}) do
    kind.properties["on_" .. event] = properties.stored("on_" .. event, nil, function(value, key)
      return value ~= nil and check.func(value, key) or nil
    end, widget.changed)
  end
  local function refresh(slot)
    local private = store.private_of(slot)
    widget.forget_destroyed(slot)
    widget.all[store.handles[slot]], widget.by_slot[slot], private.is_widget = kind, store.handles[slot], true
    native.watch_layout(slot)
    widget.changed(slot)
    -- A reload may have changed the overrides in place, so drop the themes that were resolved from them.
    for _, known in pairs(private.theme and appearance_cache or {}) do
      known[private.theme] = nil
    end
  end
  local order, handlers = errors.keys_of(kind.handlers or {}), {}
  for _, event in ipairs(order) do
    local handler = kind.handlers[event]
    -- A script may emit these events itself, so the payload is validated for handlers that take one.
    handlers[event] = debug.getinfo(handler, "u").nparams < 2 and handler
      or function(entity, details)
        return handler(entity, check.table(details, "the event of a widget's " .. event))
      end
  end
  defined[#defined + 1] = classes.define(name, {
    properties = kind.properties,
    refresh = refresh,
    native_kind = "entity",
    takes_children = kind.arrange ~= nil,
    setup = function(slot)
      refresh(slot)
      for _, event in ipairs(order) do
        events.on(slot, event, handlers[event])
      end
      if kind.setup then
        kind.setup(slot)
      end
    end,
    finish = function(slot, values)
      for index = 1, kind.arrange and table.maxn(values) or 0 do
        if values[index] then
          store.handles[slot]:add(values[index])
        end
      end
    end,
  })
end

return widget
