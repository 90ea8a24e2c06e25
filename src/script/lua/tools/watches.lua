-- The fields that data breakpoints watch. They are compared with their last values whenever a script or the engine may
-- have changed them.

local bindings = require("bindings")
local frames = require("tools/frames")
local journal = require("core/journal")
local store = require("entity/store")
local values = require("tools/values")

local watches = {}

---@class Watched A `Watch` of src/script/probe.rs, and what has been seen of it.
---@field description string
---@field entity? integer
---@field table? integer
---@field keys any[]
---@field holder? table|function|false False if the entity is gone.
---@field is_known? boolean
---@field value any
---@field runs? string[]

---@type { list: Watched[], holders: (table|function)[], entities: table<integer, table> }
local state = journal.timeless("watches", { list = {}, holders = {}, entities = {} })

local IS_PLAIN = { string = true, number = true, boolean = true }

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
  state.holders[#state.holders + 1] = holder
  return { description = place.expression or place.name, table = #state.holders, keys = { key } }
end

---@param watched Watched
---@return table|function|false|nil
local function holder_of(watched)
  local age = watched.entity
  if not age then
    return state.holders[watched.table]
  elseif watched.holder == nil and age <= store.spawn_count() then
    -- A reload may have given it another age, and after a rewind it may have another handle.
    watched.holder = values.is_alive(state.entities[age]) and state.entities[age] or store.entity_of_age(age) or false
  end
  return values.is_alive(watched.holder) and watched.holder
end

---@param watched Watched
---@return boolean is_known, any value
local function read(watched)
  local value = holder_of(watched)
  if type(value) == "function" then
    return true, (select(2, debug.getupvalue(value, watched.keys[1])))
  elseif not value then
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
