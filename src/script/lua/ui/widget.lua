-- The base of all widgets. Each is one entity that draws itself, and keeps all of its data in its private state.

local Pen = require("ui/pen")
local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local copy = require("core/copy")
local errors = require("core/errors")
local events = require("entity/events")
local interned = require("core/interned")
local looks = require("ui/looks")
local native = require("native")
local ownership = require("core/ownership")
local properties = require("entity/properties")
local scene_stack = require("core/scene_stack")
local spans = require("graphics/spans")
local store = require("entity/store")
local theme = require("ui/theme")

local widget = {}

---The behaviour of one kind of widget. `appearance` is the widget's resolved theme.
---@class WidgetKind
---@field properties table<string, Property>
---@field size? fun(slot: integer, private: table, appearance: table): number, number A leaf's preferred size.
---@field height_for? fun(private: table, appearance: table, width: number): number For a leaf that wraps.
---@field flow? Flow How a container lays out its children.
---@field paint fun(private: table, appearance: table, pen: WidgetPen)
---@field clips_off? fun(slot: integer, child: integer): boolean Whether nothing of a child can be seen.
---@field handlers? table<string, function> Input handlers, by event name.
---Handles a key or a button. Required to take the focus.
---@field command? fun(slot: integer, private: table, name: string, control: string, label: string?): boolean?
---@field takes_focus? fun(slot: integer, private: table): boolean A further condition for that.
---@field focus_height? fun(slot: integer): number If only its top part has the focus.
---@field inner_command? fun(slot: integer, name: string, holder: integer): boolean? For a key that a widget in it has left.
---@field scrolls_first? fun(slot: integer, axis: integer, sign: integer, holder: integer, target: integer): boolean
---@field scroll_axis? fun(private: table): integer
---@field payload? fun(slot: integer, private: table): any What dragging it carries.
---@field payload_kind? fun(slot: integer): string? What `accepts` compares.
---@field accepts? fun(slot: integer, payload: any, source: integer): boolean For a kind that takes drops by itself.
---@field receive? fun(slot: integer, source: integer)
---@field paint_carried? fun(slot: integer, pen: WidgetPen) Draws what is being carried.
---@field tooltip? fun(slot: integer): any
---@field refresh? fun(slot: integer, private: table)
---@field methods? table<string, function>
---@field events? string[] Each has a property `on_NAME`.
---@field setup? fun(slot: integer)
---@field finish? fun(slot: integer, private: table) Called for a new widget, after its properties are set.
---@field advice? table<string|integer, string> For keys that people expect it to have.
---@field accepts_text? boolean

---@type table<table, WidgetKind> By entity.
widget.all = {}
---@type table<integer, table> The same widgets. One that is destroyed stays in both until the next layout.
widget.by_slot = {}

---The inputs and results of a widget's last layout and paint.
---@class Drawn
---@field appearance table
---@field preferred number[] Its width and height.
---@field wrapped_at? number
---@field children? integer[]
---@field lines? FlowLine[]
---@field content? number[] The width and height of what is in a container, with its padding.
---@field pen? WidgetPen

---@type table<table, Drawn> By entity. Removing an entry makes the widget measure and paint again.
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

---Whether `emit_event` would call anything of the widget's own.
---@param slot integer
---@param name string
---@return boolean
function widget.has_handler(slot, name)
  local key = "on_" .. name
  return (store.private_of(slot)[key] or store.member(slot, key) or events.has_listener(slot, name)) and true
    or false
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

---@param slot integer
---@return table
function widget.current_appearance(slot)
  return widget.appearance(slot, theme.current())
end

---@param slot integer
---@return WidgetKind?
function widget.kind_of(slot)
  return widget.all[store.handles[slot]]
end

---@param slot integer
---@param outer integer
---@return boolean
function widget.is_within(slot, outer)
  while slot ~= 0 and slot ~= outer do
    slot = native.parent(slot)
  end
  return slot ~= 0
end

---Whether neither it nor an ancestor is hidden.
---@param slot integer
---@return boolean
function widget.is_shown(slot)
  while slot ~= 0 and bit.band(store.flags[slot], bindings.flags.hidden) == 0 do
    slot = native.parent(slot)
  end
  return slot == 0
end

---Whether it is shown, and in the top scene.
---@param slot integer
---@return boolean
function widget.is_shown_on_top(slot)
  return native.scene_of(slot) == scene_stack.top_slot() and widget.is_shown(slot)
end

---Whether the player can operate it.
---@param entity table?
---@return boolean
function widget.is_in_play(entity)
  local slot = entity and store.living_slot(entity)
  return slot and widget.is_shown_on_top(slot) and widget.allows(slot, "enabled") or false
end

---@param slot integer
---@param appearance table
---@return WidgetPen
function widget.pen(slot, appearance)
  local pen, private = Pen.new(slot, appearance), store.private_of(slot)
  pen.state = not widget.allows(slot, "enabled") and "disabled"
    or private.is_pressed and "pressed"
    or (private.is_hovered or private.focused) and "hover"
    or "normal"
  return pen
end

---Returns an event's position relative to the widget's top left corner.
---@param entity table
---@param event { x: number, y: number }
---@return number x, number y
function widget.local_point(entity, event)
  local x, y = native.to_local(entity[0], event.x, event.y), native.result_y()
  return x + entity.width * entity.anchor_x, y + entity.height * entity.anchor_y
end

---Like `local_point`, but from the top right corner if the widget is mirrored.
---@param entity table
---@param event { x: number, y: number }
---@return number x, number y
function widget.flow_point(entity, event)
  local x, y = widget.local_point(entity, event)
  return widget.current_appearance(entity[0]).is_rtl and entity.width - x or x, y
end

---A property that holds a copy of a table, and gives out copies. Nil clears it.
---@param key string
---@param validate fun(value: any, key: string): any
---@return Property
function widget.copied_property(key, validate)
  local stored = properties.stored(key, nil, function(value)
    if value ~= nil then
      validate(value, key)
    end
    return copy.deep(value)
  end, widget.changed)
  return {
    set = stored.set,
    get = function(slot)
      return copy.deep(stored.get(slot))
    end,
  }
end

---@param key string
---@return Property
function widget.handler_property(key)
  return properties.stored(key, nil, function(value)
    return value ~= nil and check.func(value, key) or nil
  end, widget.changed)
end

---A widget with a tooltip must be found under the pointer, even if it takes no other input.
---@param slot integer
---@param private table
local function watch_hovering(slot, private)
  if private.tooltip and not events.has_listener(slot, "pointer_enter") then
    events.listen(slot, "pointer_enter", type)
  end
end

---@type table<string, Property>
widget.shared = {
  enabled = properties.stored("enabled", true, check.boolean, widget.changed),
  focusable = properties.stored("focusable", true, check.boolean, widget.changed),
  grow = properties.ranged("grow", 0, 0, 1e6, widget.changed),
  tooltip = spans.property("tooltip", watch_hovering),
  on_drop = widget.handler_property("on_drop"),
  accepts = widget.copied_property("accepts", function(value, key)
    return type(value) == "function" or interned.names(value, key)
  end),
  theme = widget.copied_property("theme", function(value, key)
    theme.resolve(check.table(value, key))
  end),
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

widget.text, widget.icon =
  spans.property("text", widget.changed), widget.copied_property("icon", looks.read_icon)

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

-- A class of one of these may have a field that is named like a newer property.
local RELEASED = {}
for name in
  string.gmatch("button toggle slider progress_bar text_field row column list stick touch_button", "%S+")
do
  RELEASED[name] = true
end

local ADVICE = {
  [1] = "name it, as in text = ...",
  label = "use text",
  font = "write theme = { font = ... }",
  font_size = "write theme = { font_size = ... }",
}

---@param name string
---@param kind WidgetKind
function widget.define(name, kind)
  for key, property in pairs(widget.shared) do
    kind.properties[key] = property
  end
  for _, event in ipairs(kind.events or {}) do
    kind.properties["on_" .. event] = widget.handler_property("on_" .. event)
  end
  local defaultable = {}
  for key, property in pairs(RELEASED[name] and {} or kind.properties) do
    defaultable[key] = property.set and not string.find(key, "^on_") or nil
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
    watch_hovering(slot, private)
    if kind.refresh then
      kind.refresh(slot, private)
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
    methods = kind.methods,
    defaultable = defaultable,
    refresh = refresh,
    native_kind = "entity",
    advice = setmetatable(kind.advice or {}, { __index = ADVICE }),
    takes_children = kind.flow ~= nil,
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
      for index = 1, kind.flow and table.maxn(values) or 0 do
        if values[index] then
          store.handles[slot]:add(values[index])
        end
      end
      if kind.refresh then
        kind.refresh(slot, store.private_of(slot))
      end
      if kind.finish then
        kind.finish(slot, store.private_of(slot))
      end
    end,
  })
end

return widget
