-- Recognises taps, long presses, drags and pinches from pointer events.

local bindings = require("bindings")
local routing = require("input/routing")

local gestures = {}

-- Touch slop: how far a pointer may move, in logical pixels, before a press becomes a drag.
local SLOP = 8
local LONG_PRESS_SECONDS = 0.5

---@class Gesture
---@field button string
---@field x number The pointer's position at the press, or at the latest `drag` event.
---@field y number
---@field age number
---@field state "held"|"long"|"dragging"
---@field routes table<string, RouteNode[]>

---@type { first: Pointer, second: Pointer, route: RouteNode[], span: number, angle: number }?
local pinch

---@param pointer Pointer
---@param gesture Gesture
---@return table
local function event_of(pointer, gesture)
  return { x = pointer.x, y = pointer.y, id = pointer.id, button = gesture.button }
end

---@param pointer Pointer
---@param button string
---@param consumed_route? RouteNode[] The route of the press, if it was consumed. No entity beneath may then receive the gesture.
function gestures.begin(pointer, button, consumed_route)
  local x, y = pointer.x, pointer.y
  local routes = {
    tap = consumed_route or routing.route_at(x, y, "tap"),
    long_press = consumed_route or routing.route_at(x, y, "long_press"),
    drag = consumed_route or routing.route_at(x, y, "drag_start", "drag", "drag_end"),
  }
  pointer.gesture = { button = button, x = x, y = y, age = 0, state = "held", routes = routes }
end

---@param pointer Pointer
---@param cancelled boolean
function gestures.finish(pointer, cancelled)
  local gesture = pointer.gesture
  pointer.gesture = nil
  if pinch and (pinch.first == pointer or pinch.second == pointer) then
    pinch = nil
  end
  if gesture and gesture.state == "dragging" then
    local event = event_of(pointer, gesture)
    event.cancelled = cancelled
    routing.send(gesture.routes.drag, "drag_end", event)
  elseif gesture and gesture.state == "held" and not cancelled then
    routing.send(gesture.routes.tap, "tap", event_of(pointer, gesture))
  end
end

---@param first Pointer
---@param second Pointer
---@return number span, number angle, number x, number y
local function measure(first, second)
  local dx, dy = second.x - first.x, second.y - first.y
  return math.max(math.sqrt(dx * dx + dy * dy), 1),
    math.deg(math.atan2(dy, dx)),
    first.x + dx / 2,
    first.y + dy / 2
end

---Starts a pinch only if something listens for it. Otherwise each finger keeps its own gestures.
---@param first Pointer
---@param second Pointer
function gestures.begin_pinch(first, second)
  local span, angle, x, y = measure(first, second)
  local route = (first.consumer and first.press_route)
    or (second.consumer and second.press_route)
    or routing.route_at(x, y, "pinch")
  if not pinch and routing.has_listener(route, "pinch") then
    gestures.finish(first, true)
    gestures.finish(second, true)
    pinch = { first = first, second = second, route = route, span = span, angle = angle }
  end
end

---@param pointer Pointer
function gestures.move(pointer)
  if pinch and (pinch.first == pointer or pinch.second == pointer) then
    local span, angle, x, y = measure(pinch.first, pinch.second)
    local event =
      { x = x, y = y, scale = span / pinch.span, rotation = (angle - pinch.angle + 180) % 360 - 180 }
    pinch.span, pinch.angle = span, angle
    routing.send(pinch.route, "pinch", event)
  end
  local gesture = pointer.gesture
  if not gesture then
    return
  end
  local from_x, from_y = gesture.x, gesture.y
  if gesture.state ~= "dragging" then
    if
      math.sqrt((pointer.x - from_x) ^ 2 + (pointer.y - from_y) ^ 2) <= SLOP * bindings.setting("density")
    then
      return
    end
    gesture.state = "dragging"
    routing.send(
      gesture.routes.drag,
      "drag_start",
      { x = from_x, y = from_y, id = pointer.id, button = gesture.button }
    )
  end
  local event = event_of(pointer, gesture)
  event.from_x, event.from_y, gesture.x, gesture.y = from_x, from_y, pointer.x, pointer.y
  routing.send(gesture.routes.drag, "drag", event)
end

---@param pointer Pointer
---@param dt number
function gestures.age(pointer, dt)
  local gesture = pointer.gesture
  if gesture and gesture.state == "held" then
    gesture.age = gesture.age + dt
    -- If nothing listens for a long press, a slow click is still a tap.
    if
      gesture.age >= LONG_PRESS_SECONDS - 1e-6
      and routing.has_listener(gesture.routes.long_press, "long_press")
    then
      gesture.state = "long"
      routing.send(gesture.routes.long_press, "long_press", event_of(pointer, gesture))
    end
  end
end

return gestures
