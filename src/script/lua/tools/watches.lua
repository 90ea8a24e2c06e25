-- The fields that data breakpoints watch. They are compared with their last values whenever a script or the engine may
-- have changed them.

local bindings = require("bindings")
local frames = require("tools/frames")
local journal = require("core/journal")
local routes = require("tools/routes")
local store = require("entity/store")
local values = require("tools/values")

local watches = {}

---@class Watched A `Watch` of src/script/probe.rs, and what has been seen of it.
---@field description string
---@field entity? integer
---@field keys any[] From the entity, or else the one key or upvalue of what `route` leads to.
---@field route any[]
---@field id integer
---@field holder? table|function|false False if it is not to be found in this step.
---@field is_known? boolean
---@field value any
---@field runs? string[]

---@type { list: Watched[] }
local state = journal.timeless("watches", { list = {} })
---By id: the very object that is watched. A rewind to before it was chosen forgets it, since a replay may make another.
---@type table<integer, table|function>
local chosen = journal.exclude_from_snapshot {}

---@param place Variable
---@param id integer
---@return table # A `Watch`.
function watches.describe(place, id)
  local keys, parent, above = {}, place.parent, place
  while
    above.parent
    and routes.IS_PLAIN[type(above.key)]
    and not values.is_alive(above ~= place and above.value)
  do
    table.insert(keys, 1, above.key)
    above = above.parent
  end
  if keys[1] ~= nil and values.is_alive(above.value) then
    local age, names = store.age(above.value), {}
    for index, key in ipairs(keys) do
      names[index] = tostring(key)
    end
    chosen[id] = above.value
    local description = table.concat(names, ".") .. " of " .. values.describe(above.value)
    return { description = bindings.valid_text(description), entity = age, keys = keys, route = {}, id = id }
  end
  local holder, key = parent and parent.value, place.key
  if parent and parent.frame and parent.name == "upvalues" or type(holder) == "function" then
    holder, key = frames.find_upvalue(holder or parent and parent.frame.fn, key)
  end
  if not holder or not routes.IS_PLAIN[type(key)] then
    error("only a field of an entity or of a table, or an upvalue, can be watched", 0)
  end
  local function is_holder(object)
    if type(holder) ~= "function" or type(object) ~= "function" then
      return rawequal(object, holder)
    end
    local other, index = frames.find_upvalue(frames.is_in_file(object) and object or nil, place.key)
    return other == object and debug.upvalueid(object, index) == debug.upvalueid(holder, key)
  end
  chosen[id] = holder
  return {
    description = place.expression or place.name,
    keys = { place.key },
    route = routes.find(is_holder),
    id = id,
  }
end

---@param watched Watched
---@return table|function|false|nil
local function holder_of(watched)
  local age, holder = watched.entity, chosen[watched.id] or watched.holder
  if holder == nil and (age or 0) <= store.spawn_count() then
    holder = age and store.entity_of_age(age) or not age and routes.follow(watched.route)
    -- An entity that has gone stays gone, but what a route leads to may be made at any line.
    if holder or age then
      watched.holder = holder or false
    end
  end
  return (not age or values.is_alive(holder)) and holder
end

---@param watched Watched
---@return boolean is_known, any value
local function read(watched)
  local value = holder_of(watched)
  if type(value) == "function" then
    local holder, index = frames.find_upvalue(value, watched.keys[1])
    return holder ~= nil, holder and (select(2, debug.getupvalue(holder, index)))
  elseif type(value) ~= "table" then
    return false, nil
  end
  for _, key in ipairs(watched.keys) do
    if store.is_entity(value) then
      value = value[key]
    elseif type(value) == "table" then
      value = rawget(value, key)
    else
      value = nil
    end
  end
  return true, value
end

---@param list Watched[]
function watches.set(list)
  state.list = list
  for _, watched in ipairs(list) do
    watched.is_known, watched.value = read(watched)
  end
end

function watches.note_runs()
  for _, watched in ipairs(state.list) do
    local entity = watched.entity and holder_of(watched) --[[@as table?]]
    watched.runs = entity and bindings.describe_runs(entity[0]) or nil
  end
end

---@param watched Watched
---@param value any
---@return boolean
local function is_unchanged(watched, value)
  local old = watched.value
  -- A property such as `color` makes a new table each time.
  local is_copy = watched.entity and #watched.keys == 1 and type(value) == "table" and type(old) == "table"
  return rawequal(old, value)
    or old ~= old and value ~= value
    or is_copy and not store.is_entity(value) and values.describe(old, 2) == values.describe(value, 2)
    or false
end

---@return table[]? # `WatchedChange`s.
function watches.take_changes()
  local changes
  for index, watched in ipairs(state.list) do
    local is_known, value = read(watched)
    if is_known and watched.is_known and not is_unchanged(watched, value) then
      local before, after = values.describe(watched.value, 1), values.describe(value, 1)
      changes = changes or {}
      changes[#changes + 1] = {
        index = index - 1,
        before = bindings.valid_text(before),
        after = bindings.valid_text(after),
        runs = watched.runs or {},
      }
    end
    watched.is_known, watched.value = is_known, value
  end
  return changes
end

return watches
