-- The fields that data breakpoints watch. They are compared with their last values whenever a script or the engine may
-- have changed them.

local bindings = require("bindings")
local frames = require("tools/frames")
local journal = require("core/journal")
local locals = require("sandbox/locals")
local sandbox = require("sandbox/globals")
local store = require("entity/store")
local values = require("tools/values")

local watches = {}

---@class Watched A `Watch` of src/script/probe.rs, and what has been seen of it.
---@field description string
---@field entity? integer
---@field table? integer
---@field keys any[] From the entity. For a `table`: its key, and then any route to it.
---@field holder? table|function|false False if the entity is gone.
---@field is_known? boolean
---@field value any
---@field runs? string[]

---@type { list: Watched[], holders: table<integer, table|function>, entities: table<integer, table> }
local state = journal.timeless("watches", { list = {}, holders = {}, entities = {} })

local IS_PLAIN = { string = true, number = true, boolean = true }
local MAX_SEARCHED_TABLES = 100000

-- Going far back starts another VM, which has none of these holders. It finds them by a *route*: a script's path and one
-- of its top-level locals, or "" and a global, and then the names of fields.

---@param wanted table
---@return string[] # Empty if there is none.
local function route_to_table(wanted)
  local queue, seen = { { value = sandbox.env, name = "" } }, { [sandbox.env] = true }
  local function add(value, name, parent)
    if type(value) == "table" and not seen[value] and values.is_name(name) then
      queue[#queue + 1], seen[value] = { value = value, name = name, parent = parent }, true
    end
  end
  for path in pairs(locals.holders) do
    for name, box in pairs(locals.of(path)) do
      add(box[1], name, { name = path })
    end
  end
  for index = 1, MAX_SEARCHED_TABLES do
    local node, route = queue[index], {}
    if not node or rawequal(node.value, wanted) then
      while node do
        table.insert(route, 1, node.name)
        node = node.parent
      end
      return route
    end
    for name, value in next, node.value do
      add(value, name, node)
    end
  end
  return {}
end

---@param fn function
---@param index integer
---@return string[] # Empty unless it is a top-level local.
local function route_to_upvalue(fn, index)
  local name = debug.getupvalue(fn, index)
  for path in pairs(locals.holders) do
    local holder, its_index = locals.find(path, name)
    if holder and debug.upvalueid(holder, its_index) == debug.upvalueid(fn, index) then
      return { path }
    end
  end
  return {}
end

---@param keys any[] A key, and a route.
---@return table|function|nil
local function follow_route(keys)
  local path = keys[2]
  ---@type any, integer
  local value, first = sandbox.env, 3
  if path ~= "" then
    local holder, index = locals.find(path, keys[3] or keys[1])
    if not holder or not keys[3] then
      return holder
    end
    value, first = select(2, debug.getupvalue(holder, index)), 4
  end
  for index = first, #keys do
    value = type(value) == "table" and rawget(value, keys[index])
  end
  return type(value) == "table" and value or nil
end

---@param place Place
---@return table # A `Watch`.
function watches.describe(place)
  local keys, parent, above = {}, place.parent, place
  while above.parent and IS_PLAIN[type(above.key)] and not values.is_alive(above ~= place and above.value) do
    table.insert(keys, 1, above.key)
    above = above.parent
  end
  if keys[1] ~= nil and values.is_alive(above.value) then
    local age, names = store.age(above.value), {}
    for index, key in ipairs(keys) do
      names[index] = tostring(key)
    end
    state.entities[age] = above.value
    local description = table.concat(names, ".") .. " of " .. values.describe(above.value)
    return { description = bindings.valid_text(description), entity = age, keys = keys }
  end
  local holder, key = parent and parent.value, place.key
  if parent and parent.frame and parent.name == "upvalues" or type(holder) == "function" then
    holder, key = frames.find_upvalue(holder or parent and parent.frame.fn, key)
  end
  if not holder or not IS_PLAIN[type(key)] then
    error("only a field of an entity or of a table, or an upvalue, can be watched", 0)
  end
  -- A count would be the same for other holders in another VM.
  local number = bindings.address_of(holder) % 2 ^ 32
  state.holders[number] = holder
  local route = type(holder) == "function" and route_to_upvalue(holder, key)
    or route_to_table(holder --[[@as table]])
  return { description = place.expression or place.name, table = number, keys = { place.key, unpack(route) } }
end

---@param watched Watched
---@return table|function|false|nil
local function holder_of(watched)
  local age = watched.entity
  if not age then
    return state.holders[watched.table] or follow_route(watched.keys)
  elseif watched.holder == nil and age <= store.spawn_count() then
    -- A reload may have given it another age, and after a rewind it may have another handle.
    watched.holder = values.is_alive(state.entities[age]) and state.entities[age]
      or store.entity_of_age(age)
      or false
  end
  return values.is_alive(watched.holder) and watched.holder
end

---@param watched Watched
---@return boolean is_known, any value
local function read(watched)
  local value = holder_of(watched)
  if type(value) == "function" then
    return true, (select(2, debug.getupvalue(value, select(2, frames.find_upvalue(value, watched.keys[1])))))
  elseif not value then
    return false, nil
  end
  for index = 1, watched.entity and #watched.keys or 1 do
    local key = watched.keys[index]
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
