-- A route names a table or a function in a way that holds in a replay, which makes new objects. It is a list: a kind of
-- root and its name, and then keys of tables and names of upvalues.

local events = require("entity/events")
local frames = require("tools/frames")
local locals = require("sandbox/locals")
local ordered = require("sandbox/ordered")
local runs = require("entity/runs")
local sandbox = require("sandbox/globals")
local store = require("entity/store")

local routes = {}

local MAX_SEARCHED_OBJECTS = 200000
local IS_PLAIN = { string = true, number = true, boolean = true }
routes.IS_PLAIN = IS_PLAIN

---@param slot integer
---@return table
local function belongings_of(slot)
  local handlers = {}
  for index, listener in ipairs(events.listeners[slot] or {}) do
    handlers[index] = listener.fn
  end
  return { fields = store.fields[slot], handlers = handlers }
end

---@type table<string, fun(name: any): any>
local ROOTS = {
  game = function()
    return { globals = sandbox.env, own = belongings_of(events.GAME) }
  end,
  file = function(path)
    return locals.holders[path]
  end,
  entity = function(age)
    local entity = age <= store.spawn_count() and store.entity_of_age(age)
    return entity and belongings_of(entity[0])
  end,
  run = function(id)
    return runs.held[id]
  end,
}

---@param object any
---@return fun(): any, any # Its keys or the names of its upvalues, with their values.
local function edges_of(object)
  local upvalues, key =
    type(object) == "function" and frames.is_in_file(object) and frames.upvalues_of(object), nil
  return function()
    local value
    key, value = ordered.next(upvalues or type(object) == "table" and object or {}, key)
    if upvalues and value then
      return value.key, value.value
    end
    return key, value
  end
end

---One of the shortest routes to an object that passes a test.
---@param is_wanted fun(object: table|function): boolean
---@return any[] # Empty if there is none.
function routes.find(is_wanted)
  local queue, seen = {}, {}
  local function add(object, key, parent)
    if
      (type(object) == "table" or type(object) == "function")
      and not seen[object]
      and IS_PLAIN[type(key)]
    then
      queue[#queue + 1], seen[object] = { object = object, key = key, parent = parent }, true
    end
  end
  for _, slot in ipairs(store.slots_by_age()) do
    add(belongings_of(slot), store.age(store.handles[slot] --[[@as table]]), { key = "entity" })
  end
  for path, holders in pairs(locals.holders) do
    add(holders, path, { key = "file" })
  end
  add(ROOTS.game(), "", { key = "game" })
  for id, references in pairs(runs.held) do
    add(references, id, { key = "run" })
  end
  for index = 1, MAX_SEARCHED_OBJECTS do
    local node, route = queue[index], {}
    if not node or is_wanted(node.object) then
      while node do
        table.insert(route, 1, node.key)
        node = node.parent
      end
      return route
    end
    for key, value in edges_of(node.object) do
      add(value, key, node)
    end
  end
  return {}
end

---@param route any[]
---@return any
function routes.follow(route)
  local object = route[1] and ROOTS[route[1]](route[2])
  for index = 3, #route do
    if type(object) == "function" then
      local holder, place = frames.find_upvalue(object, route[index])
      object = holder and select(2, debug.getupvalue(holder, place))
    else
      object = type(object) == "table" and rawget(object, route[index])
    end
  end
  return object
end

return routes
