-- Drag and drop between widgets, by the pointer or by keys. One thing is carried at a time.

local bindings = require("bindings")
local focus = require("ui/focus")
local native = require("native")
local overlay = require("ui/overlay")
local ownership = require("core/ownership")
local pointers = require("input/pointer")
local scrolling = require("ui/scrolling")
local sizes = require("ui/sizes")
local store = require("entity/store")
local widget = require("ui/widget")

local drag = {}

local CARRIED_ALPHA = 0.85
-- A list scrolls by this many of its steps in a second while something is held at its edge.
local EDGE_SPEED = 6
local PICK_UP = { space = true, pad_west = true }

---@class Carried
---@field source table
---@field payload any
---@field pointer? Pointer Without one, it follows the focus.
---@field target? table

---@type { carried: Carried? }
local state = {}
---@type Overlay
local shown = {}

---@param slot integer
---@return any
local function payload_of(slot)
  local kind = assert(widget.kind_of(slot))
  return kind.payload and kind.payload(slot, store.private_of(slot))
end

---Applies a widget's `accepts`.
---@param accepts any
---@param entity table
---@param payload any
---@param payload_kind any
---@return boolean
function drag.passes(accepts, entity, payload, payload_kind)
  if type(accepts) == "function" then
    local mod = ownership.of(accepts)
    return (mod and ownership.call(mod, accepts, entity, payload) or not mod and accepts(entity, payload))
        and true
      or false
  end
  for _, name in ipairs(type(accepts) == "table" and accepts or { accepts }) do
    if name == payload_kind then
      return true
    end
  end
  return accepts == nil
end

---Whether it has a say in a drop. A slot has none in what comes from a button.
---@param slot integer
---@param source table
---@return boolean
local function takes_drops(slot, source)
  local kind = widget.kind_of(slot)
  return kind ~= nil
    and (kind.accepts ~= nil and widget.all[source].accepts ~= nil or widget.has_handler(slot, "drop"))
end

---Whether nothing can be dropped through it.
---@param slot integer
---@return any
local function is_solid(slot)
  local kind = assert(widget.kind_of(slot))
  return kind.handlers and not kind.flow or store.private_of(slot).panel or widget.has_handler(slot, "drop")
end

---@param slot integer
---@param carried Carried
---@return boolean
local function accepts(slot, carried)
  local kind, source = assert(widget.kind_of(slot)), carried.source[0]
  if slot == source or not widget.is_in_play(store.handles[slot]) then
    return false
  elseif kind.accepts and kind.accepts(slot, carried.payload, source) then
    return true
  end
  local source_kind = assert(widget.kind_of(source))
  local payload_kind = source_kind.payload_kind and source_kind.payload_kind(source)
    or type(carried.payload) == "table" and carried.payload.kind
    or carried.payload
  return widget.has_handler(slot, "drop")
    and not (kind.accepts and source_kind.accepts)
    and drag.passes(
      store.private_of(slot).accepts,
      store.handles[slot] --[[@as table]],
      carried.payload,
      payload_kind
    )
end

---@param slot integer
---@param pointer Pointer
---@return { x: number, y: number }
local function point_in_layer(slot, pointer)
  return { x = native.convert(native.layer_of(slot), pointer.x, pointer.y, true, true), y = native.result_y() }
end

---Whether the pointer is over a part of a widget that no list has clipped off.
---@param slot integer
---@param pointer Pointer
---@return boolean
local function is_under(slot, pointer)
  local point, above = point_in_layer(slot, pointer), slot
  while above ~= 0 do
    local clips = above == slot or native.has_render_flag(above, bindings.render_flags.clip)
    if clips and not native.contains(above, point.x, point.y) then
      return false
    end
    above = native.parent(above)
  end
  return true
end

---@param pointer Pointer
---@param is_wanted fun(slot: integer): any
---@return integer?
local function topmost_under(pointer, is_wanted)
  local found = {}
  for entity in pairs(widget.all) do
    local slot = store.living_slot(entity)
    found[#found + 1] = slot
        and is_wanted(slot)
        and widget.is_shown_on_top(slot)
        and is_under(slot, pointer)
        and slot
      or nil
  end
  found = bindings.in_tree_order(found)
  return found[#found]
end

---@param carried Carried
---@return table?
local function target_of(carried)
  local slot = carried.pointer and topmost_under(carried.pointer, is_solid)
    or not carried.pointer and focus.holder()
    or 0
  while slot ~= 0 and not takes_drops(slot, carried.source) do
    slot = native.parent(slot)
  end
  return slot ~= 0 and accepts(slot, carried) and store.handles[slot] or nil
end

---@param carried Carried
---@param target table?
local function aim_at(carried, target)
  if carried.target and carried.target ~= target and carried.target.alive then
    widget.set(carried.target[0], "is_target", nil)
  end
  carried.target = target
  if target then
    widget.set(target[0], "is_target", true)
  end
end

local function put_back()
  local carried = assert(state.carried)
  state.carried = nil
  aim_at(carried, nil)
  if carried.source.alive then
    widget.set(carried.source[0], "is_carried", nil)
  end
end

---@param carried Carried
---@return boolean
local function is_intact(carried)
  return widget.is_in_play(carried.source) and rawequal(payload_of(carried.source[0]), carried.payload)
end

local function drop()
  local carried = assert(state.carried)
  local target = is_intact(carried) and target_of(carried)
  put_back()
  local kind = target and widget.all[target]
  if
    target
    and kind
    and kind.receive
    and assert(kind.accepts)(target[0], carried.payload, carried.source[0])
  then
    kind.receive(target[0], carried.source[0])
  end
  if target and target.alive and widget.has_handler(target[0], "drop") then
    widget.emit_event(target[0], "drop", carried.payload, carried.source)
  end
end

---@param entity table
---@param pointer? Pointer
---@return boolean has_begun
local function pick_up(entity, pointer)
  local payload = not state.carried and payload_of(entity[0])
  if payload then
    state.carried = { source = entity, payload = payload, pointer = pointer }
    widget.set(entity[0], "is_carried", true)
  end
  return payload and true or false
end

---@param entity table
---@return boolean has_begun
function drag.begin(entity)
  if state.carried and not state.carried.pointer then
    put_back()
  end
  return pick_up(entity, pointers.latest())
end

---Makes a widget's handlers drop what it has begun to drag.
---@param handlers table<string, function>
---@return table<string, function>
function drag.add_handlers(handlers)
  function handlers.drag_end(entity, event)
    if state.carried and state.carried.source == entity and state.carried.pointer then
      (event.cancelled and put_back or drop)()
    end
  end
  return handlers
end

---For a click or the accept key, on a widget that would not use that.
---@param slot integer
---@return boolean has_begun
function drag.pick_up_by_key(slot)
  return pick_up(store.handles[slot] --[[@as table]])
end

focus.intercept(function(command, control)
  local carried, holder = state.carried, focus.holder()
  if carried and command == "back" then
    put_back()
  elseif carried and not carried.pointer and (command == "accept" or PICK_UP[control]) then
    drop()
  else
    return PICK_UP[control]
        and holder ~= nil
        and widget.is_in_play(store.handles[holder])
        and drag.pick_up_by_key(holder)
      or false
  end
  return true
end)

---@param pointer Pointer
---@param dt number
local function scroll_at_edge(pointer, dt)
  local list = topmost_under(pointer, function(slot)
    return assert(widget.kind_of(slot)).scroll_axis
      and scrolling.overflow_of(slot) > 0
      and widget.allows(slot, "enabled")
  end)
  if list then
    local axis, step =
      assert(widget.kind_of(list)).scroll_axis(store.private_of(list)), scrolling.step_of(list)
    local along =
      select(axis, widget.flow_point(store.handles[list] --[[@as table]], point_in_layer(list, pointer)))
    local sign = along < step / 3 and -1 or along > sizes.actual(list, axis) - step / 3 and 1 or 0
    scrolling.scroll_by(list, sign * step * EDGE_SPEED * dt)
  end
end

---@param carried Carried
local function paint(carried)
  local source, holder = carried.source[0], focus.holder()
  local pen, box = overlay.show(shown, not carried.pointer and holder or source)
  local width, height, entity = sizes.actual(source, 1), sizes.actual(source, 2), assert(shown.entity)
  local x, y = box.x + box.width / 2 + height / 4, box.y + box.height / 2 - height / 4
  if carried.pointer then
    x, y = widget.local_point(entity, point_in_layer(source, carried.pointer))
  end
  local kind, part = assert(widget.kind_of(source)), pen:within(x - width / 2, y - height / 2, width, height)
  part.appearance = widget.current_appearance(source)
  part.is_mirrored, entity.alpha = part.appearance.is_rtl, CARRIED_ALPHA
  assert(kind.paint_carried)(source, part)
end

---@param dt number
---@return boolean is_carrying
function drag.update(dt)
  local carried = state.carried
  if carried and not (is_intact(carried) and (carried.pointer or focus.holder())) then
    put_back()
  elseif carried then
    aim_at(carried, target_of(carried))
    if carried.pointer then
      scroll_at_edge(carried.pointer, dt)
    end
    paint(carried)
    return true
  end
  overlay.hide(shown)
  return false
end

return drag
