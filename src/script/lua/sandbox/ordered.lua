-- `pairs` and `next` with a deterministic order: numbers, strings, booleans, then entities in creation order.
--
-- LuaJIT's own order changes from run to run. Sorting for every iteration would cost 25 to 150 times as much as the
-- iteration, so a table's sorted keys are cached, and validated against its current keys before each use.
--
-- Small tables with string or number keys are handled like hidden classes. Their keys, in LuaJIT's order, are a path
-- in a trie of shapes, and each shape has one stateless iterator. So `pairs` on a known shape allocates nothing.

local errors = require("core/errors")
local journal = require("core/journal")
local opaque = require("core/opaque")
local store = require("entity/store")

local native_next, type, rawget, rawequal = next, type, rawget, rawequal

local ordered = {}

local RANK = { number = 1, string = 2, boolean = 3 }
local ENTITY, OTHER = 4, 5

-- Other keys sort last, in the order first seen. That is stable within a run, but not between runs.
local serials, serial_count = setmetatable({}, { __mode = "k" }), 0

---@param key any
---@return integer rank, number|string value
local function sort_key(key)
  local rank = RANK[type(key)]
  if rank then
    return rank, key == true and 1 or key or 0
  elseif store.is_entity(key) then
    return ENTITY, store.age(key)
  elseif not serials[key] then
    serial_count = serial_count + 1
    serials[key] = serial_count
  end
  return OTHER, serials[key]
end

---@return boolean
local function precedes(a, b)
  local kind = type(a)
  if kind == type(b) and (kind == "string" or kind == "number") then
    return a < b
  end
  local a_rank, a_value = sort_key(a)
  local b_rank, b_value = sort_key(b)
  if a_rank ~= b_rank then
    return a_rank < b_rank
  end
  return a_value < b_value
end

---@class Order
---@field subject table
---@field keys any[] Sorted.
---@field seen any[] In LuaJIT's order, which is quick to check against.
---@field cursor integer The index of the key last returned.

---@type table<table, Order> Emptied by every collection.
local orders = journal.exclude_from_snapshot(setmetatable({}, { __mode = "kv" }))

---@param subject table
---@param seen any[]
---@return boolean
local function keys_unchanged(subject, seen)
  local count = 0
  for key in native_next, subject do
    count = count + 1
    if not rawequal(seen[count], key) then
      return false
    end
  end
  return seen[count + 1] == nil
end

---@param subject table
---@return Order
local function order_of(subject)
  local order = orders[subject]
  if order and keys_unchanged(subject, order.seen) then
    return order
  end
  local seen, count, only_type, is_list = {}, 0, nil, true
  if not opaque.is_concealed(subject) then
    for key in native_next, subject do
      count = count + 1
      seen[count] = key
      is_list = is_list and key == count
      only_type = (count == 1 or only_type == type(key)) and type(key)
    end
  end
  local keys = seen
  if not is_list and count > 1 then
    keys = table.move(seen, 1, count, 1, {})
    table.sort(keys, only_type ~= "string" and only_type ~= "number" and precedes or nil)
  end
  order = { subject = subject, keys = keys, seen = seen, cursor = 0 }
  orders[subject] = order
  return order
end

---Binary search: how many of `keys` sort at or before `key`, which may have been removed from the table.
---@param keys any[]
---@param key any
---@return integer
local function upper_bound(keys, key)
  local low, high = 0, #keys
  while low < high do
    local middle = math.ceil((low + high) / 2)
    if precedes(key, keys[middle]) then
      high = middle - 1
    else
      low = middle
    end
  end
  return low
end

---@param order Order
---@param previous any
---@return any key, any value
local function step(order, previous)
  local keys, index = order.keys, order.cursor
  if previous == nil then
    index = 0
  elseif not rawequal(keys[index], previous) then
    index = upper_bound(keys, previous)
  end
  while true do
    index = index + 1
    local key = keys[index]
    if key == nil then
      return nil
    end
    local value = rawget(order.subject, key)
    if value ~= nil then
      order.cursor = index
      return key, value
    end
  end
end

---@param name string
---@param subject any
local function expect_table(name, subject)
  if type(subject) ~= "table" then
    errors.fail("bad argument #1 to '%s' (table expected, got %s)", name, type(subject))
  end
end

local MAX_SHAPE_KEYS, MAX_SHAPES = 24, 20000
local STEP, FIRST = {}, {}

-- The trie of shapes. A node maps each next key to a child node, and `STEP` to its iterator.
local shapes = journal.exclude_from_snapshot { root = {}, count = 0 }

---@param keys any[]
---@return fun(subject: table, previous: any): any, any
local function iterator_over(keys)
  local following = {}
  for index, key in ipairs(keys) do
    following[keys[index - 1] or FIRST] = key
  end
  return journal.exclude_from_snapshot(function(subject, previous)
    local key = following[previous or FIRST]
    local value = key and rawget(subject, key)
    while key and value == nil do
      key = following[key]
      value = key and rawget(subject, key)
    end
    return key, value
  end)
end

---The iterator for a table's shape. Nil if it has too many keys, or one that is neither a string nor a number.
---@param subject table
---@return function?
local function shared_iterator(subject)
  if shapes.count > MAX_SHAPES then
    shapes.root, shapes.count = {}, 0
  end
  local shape, count = shapes.root, 0
  for key in native_next, subject do
    local longer = shape[key]
    count = count + 1
    if not longer then
      if count > MAX_SHAPE_KEYS or type(key) ~= "string" and type(key) ~= "number" then
        return nil
      end
      longer = {}
      shape[key], shapes.count = longer, shapes.count + 1
    end
    shape = longer
  end
  shape[STEP] = shape[STEP] or iterator_over(order_of(subject).keys)
  return shape[STEP]
end

function ordered.pairs(subject)
  local meta = debug.getmetatable(subject)
  if meta and rawget(meta, "__pairs") then
    return rawget(meta, "__pairs")(subject)
  end
  expect_table("pairs", subject)
  local shared = not (meta and opaque.is_concealed(subject)) and shared_iterator(subject)
  if shared then
    return shared, subject, nil
  end
  return step, order_of(subject), nil
end

---@type table<table, { keys: any[], cursor: integer, subject: table? }> The `next` traversals in progress.
local walks = setmetatable({}, { __mode = "k" })

function ordered.next(subject, previous)
  expect_table("next", subject)
  if previous == nil then
    walks[subject] = nil
    local first
    for key in native_next, not opaque.is_concealed(subject) and subject or {} do
      if first == nil or precedes(key, first) then
        first = key
      end
    end
    if first == nil then
      return nil
    end
    return first, rawget(subject, first)
  end
  local walk = walks[subject]
  if not walk or not rawequal(walk.keys[walk.cursor], previous) then
    walk = { keys = order_of(subject).keys, cursor = 0 }
  end
  -- Set only during the step: a value that refers to its weak key would keep the table from being collected.
  walk.subject = subject
  local key, value = step(walk, previous)
  walk.subject = nil
  walks[subject] = key ~= nil and walk or nil
  if key == nil then
    return nil
  end
  return key, value
end

return ordered
