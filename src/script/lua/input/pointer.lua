-- The mouse and fingers: presses, capture, enter and leave, and the wheel.

local actions = require("input/actions")
local bindings = require("bindings")
local capture = require("input/capture")
local controls = require("input/controls")
local errors = require("core/errors")
local events = require("entity/events")
local gestures = require("input/gestures")
local pads = require("input/pads")
local routing = require("input/routing")

local pointers = {}

---@class Pointer
---@field id integer 0 for the mouse, and from 1 for fingers.
---@field touch? integer The OS's id for the finger.
---@field x number In the surface's pixels.
---@field y number
---@field buttons table<string, true>
---@field is_present boolean False once the mouse has left the window, or the finger has lifted.
---@field capture? RouteNode[] The route that took the press, and gets all events until release. Empty after a scene change.
---@field press_route? RouteNode[] The route of the press, whether or not an entity captured it.
---@field consumer? "game"|"entity" What consumed the press.
---@field hover? RouteNode
---@field gesture? Gesture

---@type Pointer
local mouse = { id = 0, x = 0, y = 0, buttons = {}, is_present = false }
---@type Pointer[] The mouse, then the fingers that are down.
local all = { mouse }
-- The pointer that moved last.
local latest = mouse

---@param touch integer?
---@param may_add boolean
---@return Pointer?
local function find(touch, may_add)
  local used = {}
  for _, pointer in ipairs(all) do
    if pointer.touch == touch then
      return pointer
    end
    used[pointer.id] = true
  end
  local id = 1
  while used[id] do
    id = id + 1
  end
  all[#all + 1] = may_add and { id = id, touch = touch, x = 0, y = 0, buttons = {}, is_present = true } or nil
  return may_add and all[#all] or nil
end

---@param pointer Pointer
---@param button? string
---@return table
local function event_of(pointer, button)
  return { x = pointer.x, y = pointer.y, id = pointer.id, button = button }
end

---@param pointer Pointer
---@param ... string The events that an entity must listen for.
---@return RouteNode[] route, boolean found
local function route_under(pointer, ...)
  if pointer == mouse and bindings.is_pointer_locked() then
    return routing.route_to_scene(), false
  end
  return routing.route_at(pointer.x, pointer.y, ...)
end

---@param pointer Pointer
---@param name string
---@return RouteNode[]
local function route_for(pointer, name)
  local route = pointer.capture
  return route and (not route[1] or route[1].entity.alive) and route or (route_under(pointer, name))
end

---@param pointer Pointer
local function update_hover(pointer)
  local old, new = pointer.hover, nil
  if
    pointer.is_present
    and (events.has_subscribers("pointer_enter") or events.has_subscribers("pointer_leave"))
  then
    local route, found = route_under(pointer, "pointer_enter", "pointer_leave")
    new = found and route[1] or nil
  end
  pointer.hover = new
  if (old and old.entity) ~= (new and new.entity) then
    if old then
      routing.send_to(old, "pointer_leave", event_of(pointer))
    end
    if new then
      routing.send_to(new, "pointer_enter", event_of(pointer))
    end
  end
end

---@param pointer Pointer
---@param button string
---@param is_down boolean
---@return table[] action_changes
local function hold(pointer, button, is_down)
  pointer.buttons[button] = is_down or nil
  if pointer ~= mouse then
    return {}
  end
  controls.set(0, "mouse_" .. button, is_down)
  return actions.update_device(0, is_down)
end

---@param pointer Pointer
---@param button string
local function press(pointer, button)
  pads.note_other_device()
  if pointer == mouse and capture.offer("mouse_" .. button, 0) then
    return
  end
  local is_first, changes = next(pointer.buttons) == nil, hold(pointer, button, true)
  local route, found = route_under(pointer, "pointer_down")
  if is_first then
    pointer.capture, pointer.press_route = found and route or nil, route
  end
  local consumer = routing.send(pointer.capture or route, "pointer_down", event_of(pointer, button))
  if is_first then
    pointer.consumer = consumer
  end
  if is_first and consumer ~= "game" then
    gestures.begin(pointer, button, consumer and route)
    if pointer ~= mouse and #all == 3 and all[2].consumer ~= "game" then
      gestures.begin_pinch(all[2], all[3])
    end
  end
  actions.emit_changes(0, changes, consumer ~= nil)
end

---@param pointer Pointer
---@param button string
---@param cancelled boolean
local function release(pointer, button, cancelled)
  local changes, route, event =
    hold(pointer, button, false), route_for(pointer, "pointer_up"), event_of(pointer, button)
  event.cancelled = cancelled
  pointer.capture = next(pointer.buttons) and pointer.capture or nil
  routing.send(route, "pointer_up", event)
  if not pointer.gesture or pointer.gesture.button == button then
    gestures.finish(pointer, cancelled)
  end
  actions.emit_changes(0, changes, false)
end

---@param pointer Pointer
local function remove_pointer(pointer)
  pointer.is_present = false
  for index = #all, 2, -1 do
    if all[index] == pointer then
      table.remove(all, index)
    end
  end
  update_hover(pointer)
end

---@param event { touch: integer?, phase: string, x: number, y: number, button: string? }
function pointers.change(event)
  local phase, button = event.phase, event.button or "left"
  local pointer = find(event.touch, phase == "down")
  if not pointer then
    return
  elseif phase == "gone" then
    if pointer ~= mouse then
      release(pointer, button, true)
    end
    return remove_pointer(pointer)
  end
  local has_moved = pointer.x ~= event.x or pointer.y ~= event.y
  pointer.x, pointer.y, pointer.is_present, latest = event.x, event.y, true, pointer
  update_hover(pointer)
  if phase == "move" then
    routing.send(route_for(pointer, "pointer_move"), "pointer_move", event_of(pointer))
  end
  if has_moved then
    gestures.move(pointer)
  end
  if phase == "down" and not pointer.buttons[button] then
    press(pointer, button)
  elseif phase == "up" and pointer.buttons[button] then
    release(pointer, button, false)
    if pointer ~= mouse then
      remove_pointer(pointer)
    end
  end
end

---@param event { dx: number, dy: number }
function pointers.wheel(event)
  routing.send(
    route_under(mouse, "wheel"),
    "wheel",
    { x = mouse.x, y = mouse.y, dx = event.dx, dy = event.dy }
  )
end

---Updates hovering and long presses every tick, since entities can also move under a stationary pointer.
---@param dt number
function pointers.finish_input(dt)
  for _, pointer in ipairs(all) do
    update_hover(pointer)
    gestures.age(pointer, dt)
  end
end

function pointers.release_all()
  for _, pointer in ipairs(table.move(all, 1, #all, 1, {})) do
    for _, button in ipairs(errors.keys_of(pointer.buttons)) do
      release(pointer, button, true)
    end
    if pointer ~= mouse then
      remove_pointer(pointer)
    end
  end
end

---Cancels the presses in the outgoing scene. The next scene receives no events from presses that began before it.
function pointers.leave_scene()
  for _, pointer in ipairs(all) do
    local route, hover = pointer.capture or pointer.press_route, pointer.hover
    pointer.capture, pointer.hover = next(pointer.buttons) and {} or nil, nil
    for _, button in ipairs(errors.keys_of(pointer.buttons)) do
      local event = event_of(pointer, button)
      event.cancelled = true
      routing.bubble(route or {}, "pointer_up", event)
    end
    gestures.finish(pointer, true)
    if hover then
      routing.send_to(hover, "pointer_leave", event_of(pointer))
    end
  end
end

---@param pointer Pointer
---@return number x, number y
local function in_scene(pointer)
  return routing.convert(routing.world_view(pointer.x, pointer.y), pointer.x, pointer.y)
end

---@return number x, number y
function pointers.position()
  return in_scene(latest)
end

---The pointer that moved last.
---@return Pointer
function pointers.latest()
  return latest
end

---@return { id: integer, x: number, y: number }[]
function pointers.touches()
  local touches = {}
  for index = 2, #all do
    local x, y = in_scene(all[index])
    touches[index - 1] = { id = all[index].id, x = x, y = y }
  end
  return touches
end

return pointers
