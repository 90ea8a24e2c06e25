-- Tells `moonstage explore` what a player could do with the game as it stands.

local actions = require("input/actions")
local errors = require("core/errors")
local events = require("entity/events")
local inspector = require("tools/inspector")
local native = require("native")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")
local widget = require("ui/widget")

local explorer = {}

local MAX_TARGETS = 200
local POINTER_EVENTS =
  { "pointer_down", "pointer_up", "pointer_enter", "tap", "long_press", "drag_start", "drag" }
local OTHER_EVENTS = { "key_down", "text_input", "pad_down", "wheel", "pinch", "blur", "pause" }

---@return string[]
local function bound_controls()
  local controls = {}
  local function add(list)
    for _, name in ipairs(list) do
      controls[string.match(name, "^label:(.+)") or name] = true
    end
  end
  for _, sources in pairs(actions.bound) do
    add(sources)
  end
  for _, axis in pairs(actions.axes) do
    for _, sources in pairs(axis) do
      add(sources)
    end
  end
  return errors.keys_of(controls)
end

---@return table # The `Controls` of src/script/inspection.rs.
function explorer.controls()
  local controls =
    { bound = bound_controls(), targets = {}, events = {}, has_widgets = false, takes_text = false }
  local entities, seen = {}, {}
  local function add(entity)
    local is_shown = store.handles[entity[0]] == entity
      and native.scene_of(entity[0]) == scene_stack.top_slot()
    entities[#entities + 1], seen[entity] = is_shown and not seen[entity] and entity or nil, true
    return is_shown
  end
  for entity, kind in pairs(widget.all) do
    if add(entity) then
      controls.has_widgets, controls.takes_text = true, controls.takes_text or kind.accepts_text == true
    end
  end
  for _, names in ipairs { POINTER_EVENTS, OTHER_EVENTS } do
    for _, name in ipairs(names) do
      controls.events[#controls.events + 1] = events.has_subscribers(name) and name or nil
      for _, entity in ipairs(names == POINTER_EVENTS and events.subscribers_by_age(name) or {}) do
        add(entity)
      end
    end
  end
  store.sort_by_age(entities)
  for index = 1, #entities, math.ceil(#entities / MAX_TARGETS + 0.001) do
    controls.targets[#controls.targets + 1] = inspector.on_surface(entities[index], 0.5, 0.5)
  end
  return controls
end

return explorer
