-- Routes pointer events by bubbling. An event goes to the game, then to the topmost listening entity under the pointer,
-- then to each of its ancestors up to the scene, until a handler consumes it. If no entity is hit, it goes to the
-- layers under the pointer and then to the scene.

local bindings = require("bindings")
local events = require("entity/events")
local native = require("native")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")

local handles = store.handles

local routing = {}

---One recipient on an event's route.
---@class RouteNode
---@field entity table
---@field view table The layer whose camera converts the pointer's position for this entity.

---The layer that shows the top scene's world at a pixel. A split screen has several such layers.
---@param x number
---@param y number
---@return table|false
function routing.world_view(x, y)
  local scene = handles[scene_stack.top_slot()]
  for _, layer in ipairs(scene and bindings.layers_under(x, y) or {}) do
    if handles[layer] == scene or store.private_of(layer).source == scene then
      return handles[layer]
    end
  end
  return scene or false
end

---@param view table|false
---@param x number
---@param y number
---@return number x, number y
function routing.convert(view, x, y)
  if not view or handles[view[0]] ~= view then
    return x, y
  end
  return native.convert(view[0], x, y, true, true), native.result_y()
end

---The route of a locked pointer, which is over nothing.
---@return RouteNode[]
function routing.route_to_scene()
  local scene = handles[scene_stack.top_slot()]
  return { { entity = scene, view = scene } }
end

---Builds the route for an event at a pixel. It is computed in advance, since handlers may move or destroy its entities.
---@param x number
---@param y number
---@param ... string Event names. Only an entity that listens for at least one of them can be hit.
---@return RouteNode[] route, boolean found
function routing.route_at(x, y, ...)
  local wanted, route, scene = 0, {}, scene_stack.top_slot()
  for _, event in ipairs { ... } do
    wanted = wanted + (events.has_subscribers(event) and events.POINTER_BITS[event] or 0)
  end
  local slot, view = bindings.pick(wanted, x, y)
  for _, layer in ipairs(slot and {} or bindings.layers_under(x, y)) do
    route[#route + 1] = layer ~= scene and { entity = handles[layer], view = handles[layer] } or nil
  end
  local found = slot ~= nil
  while slot and slot ~= scene do
    route[#route + 1] = { entity = handles[slot], view = handles[view] }
    slot = native.parent(slot)
  end
  route[#route + 1] = { entity = handles[scene], view = routing.world_view(x, y) }
  return route, found
end

---Copies an event for one listener, with its positions converted to that listener's coordinates.
---@param event table `x` and `y` are pixels; `from_x` and `from_y`, if present, become `dx` and `dy`.
---@param view table|false
---@return table
local function localise(event, view)
  local copy = {}
  for key, value in pairs(event) do
    copy[key] = value
  end
  copy.x, copy.y = routing.convert(view, event.x, event.y)
  if event.from_x then
    local from_x, from_y = routing.convert(view, event.from_x, event.from_y)
    copy.dx, copy.dy, copy.from_x, copy.from_y = copy.x - from_x, copy.y - from_y, nil, nil
  end
  return copy
end

---@param node RouteNode
---@param name string
---@param event table
---@return boolean consumed
function routing.send_to(node, name, event)
  local slot = node.entity[0]
  return handles[slot] == node.entity and events.emit(slot, name, localise(event, node.view))
end

---@param route RouteNode[]
---@param name string
---@param event table
---@return boolean consumed
function routing.bubble(route, name, event)
  for _, node in ipairs(route) do
    if routing.send_to(node, name, event) then
      return true
    end
  end
  return false
end

---@param route RouteNode[]
---@param name string
---@param event table
---@return "game"|"entity"|nil consumer
function routing.send(route, name, event)
  if events.emit(events.GAME, name, localise(event, routing.world_view(event.x, event.y))) then
    return "game"
  end
  return routing.bubble(route, name, event) and "entity" or nil
end

---@param route RouteNode[]
---@param name string
---@return boolean
function routing.has_listener(route, name)
  local found = events.has_listener(events.GAME, name)
  for _, node in ipairs(route) do
    found = found or (handles[node.entity[0]] == node.entity and events.has_listener(node.entity[0], name))
  end
  return found
end

return routing
