-- Snapshots of the whole game: the Lua heap and the Rust state, including the world.
--
-- A snapshot is shallow. It walks the heap and records the contents of every reachable table and upvalue, and restoring
-- writes those back in place, so objects keep their identity across any number of restores. Only a coroutine's
-- execution state cannot be restored.

local bindings = require("bindings")
local context = require("core/context")
local journal = require("core/journal")
local order = require("luajit/order")
local store = require("entity/store")
local table_clear = require("luajit/tables").clear
local table_new = require("luajit/tables").new

local getupvalue, setupvalue, getmetatable = debug.getupvalue, debug.setupvalue, debug.getmetatable
local type, next, rawget, rawset, rawequal = type, next, rawget, rawset, rawequal

local snapshot = journal.exclude_from_snapshot {}

-- The standard libraries, the Rust modules and the modules in luajit/ hold no game state.
for name, module in pairs(package.loaded) do
  if not string.find(name, "/") or string.find(name, "^luajit/") then
    journal.exclude_from_snapshot(module)
  end
end

local IS_OBJECT = { table = true, ["function"] = true, thread = true }
snapshot.IS_OBJECT = IS_OBJECT

---@class Snapshot
---@field seen table<any, true|"weakly"> Every object reached; "weakly" if only through weak references.
---@field weak table<table, table> A copy of each weak table, with the same weak mode.
---@field tables table[]
---@field metatables (table|false)[]
---@field ends integer[] For each table, where its keys and values end in `entries`.
---@field entries any[]
---@field functions function[]
---@field function_ends integer[] For each function, where its upvalues end in `upvalues`.
---@field upvalues any[]
---@field threads thread[]
---@field state? userdata The Rust state.
---@field building_scene? SceneRecord
---@field entity? integer With `building_scene`, the part of the context that a build starts from.
---@field bytes integer Approximate memory use.

---Calls `visit(value, level, index, name)` for each function and local in a suspended coroutine.
---@param thread thread
---@param visit fun(value: any, level: integer, index: integer?, name: string?)
function snapshot.walk_thread(thread, visit)
  for level = 0, coroutine.status(thread) == "suspended" and math.huge or -1 do
    local info = debug.getinfo(thread, level, "f")
    if not info then
      return
    end
    visit(info.func, level)
    for step = -1, 1, 2 do
      for index = step, step * 250, step do
        local name, value = debug.getlocal(thread, level, index)
        if not name or name == "(*temporary)" then
          break
        end
        visit(value, level, index, name)
      end
    end
  end
end

---@param meta any
---@return string? mode
function snapshot.weak_mode(meta)
  local mode = meta and rawget(meta, "__mode")
  return type(mode) == "string" and mode or nil
end

-- The object count of the last full walk. It presizes the next one's table, to avoid rehashing.
local last_count = 0

---Records the Lua heap that is reachable from the engine's modules and from `root`.
---@param root? table
---@param only? Snapshot Restricts the walk to the objects in this snapshot.
---@return Snapshot
function snapshot.list(root, only)
  local seen, weak, queue, queued, fixed = table_new(0, only and 0 or last_count), {}, {}, 0, journal.excluded
  local function visit(value)
    if IS_OBJECT[type(value)] and seen[value] ~= true then
      seen[value] = true
      if not fixed[value] and (not only or only.seen[value]) then
        queued = queued + 1
        queue[queued] = value
      end
    end
  end
  local function visit_weakly(value)
    if IS_OBJECT[type(value)] then
      seen[value] = seen[value] or "weakly"
    end
  end
  local function copy_weak(subject, mode)
    local copy = setmetatable({}, { __mode = mode })
    local visit_key, visit_value =
      string.find(mode, "k") and visit_weakly or visit, string.find(mode, "v") and visit_weakly or visit
    for key, value in next, subject do
      copy[key] = value
      visit_key(key)
      visit_value(value)
    end
    return copy
  end
  visit(package.loaded)
  visit(root)
  visit(context.building_scene)
  for object in pairs(only and only.seen or {}) do
    visit(object)
  end

  local tables, metatables, ends, entries, functions, function_ends, upvalues, threads =
    {}, {}, {}, {}, {}, {}, {}, {}
  local table_count, entry_count, function_count, upvalue_count = 0, 0, 0, 0
  while queued > 0 do
    local object = queue[queued]
    queued = queued - 1
    local meta = type(object) == "table" and (getmetatable(object) or false)
    if meta and snapshot.weak_mode(meta) then
      weak[object] = copy_weak(object, snapshot.weak_mode(meta))
    elseif type(object) == "table" then
      for key, value in next, object do
        entries[entry_count + 1], entries[entry_count + 2], entry_count = key, value, entry_count + 2
        if IS_OBJECT[type(key)] then
          visit(key)
        end
        if IS_OBJECT[type(value)] then
          visit(value)
        end
      end
      table_count = table_count + 1
      tables[table_count], metatables[table_count], ends[table_count] = object, meta, entry_count
      visit(meta)
    elseif type(object) == "function" then
      for index = 1, 255 do
        local name, value = getupvalue(object, index)
        if not name or name == "" then
          break
        end
        upvalue_count = upvalue_count + 1
        upvalues[upvalue_count] = value
        visit(value)
      end
      function_count = function_count + 1
      functions[function_count], function_ends[function_count] = object, upvalue_count
      visit(getfenv(object))
    else
      threads[#threads + 1] = object
      visit(journal.unstarted[object])
      snapshot.walk_thread(object, visit)
    end
  end
  last_count = only and last_count or table_count + function_count
  return {
    seen = setmetatable(seen, { __mode = "k" }),
    weak = weak,
    tables = tables,
    metatables = metatables,
    ends = ends,
    entries = entries,
    functions = functions,
    function_ends = function_ends,
    upvalues = upvalues,
    threads = threads,
    bytes = 32 * (entry_count + upvalue_count) + 200 * (table_count + function_count),
  }
end

---@param root? table
---@param only? Snapshot
---@return Snapshot
function snapshot.capture(root, only)
  local captured = snapshot.list(root, only)
  captured.state = bindings.save_state()
  captured.building_scene, captured.entity = context.building_scene, context.entity
  return captured
end

---@param captured Snapshot
function snapshot.drop(captured)
  bindings.drop_state(captured.state)
end

---@param subject table
---@param entries any[]
---@param first integer
---@param last integer
---@return boolean
local function is_unchanged(subject, entries, first, last)
  for index = first, last, 2 do
    if not rawequal(rawget(subject, entries[index]), entries[index + 1]) then
      return false
    end
  end
  for _ in next, subject do
    first = first + 2
  end
  return first == last + 1
end

---@param captured Snapshot
local function restore_all(captured)
  bindings.restore_state(captured.state)
  local entries, first = captured.entries, 1
  for index, subject in ipairs(captured.tables) do
    local last, meta = captured.ends[index], captured.metatables[index] or nil
    if not is_unchanged(subject, entries, first, last) then
      table_clear(subject)
      for at = first, last, 2 do
        rawset(subject, entries[at], entries[at + 1])
      end
    end
    if not rawequal(getmetatable(subject), meta) then
      debug.setmetatable(subject, meta)
    end
    first = last + 1
  end
  for subject, copy in pairs(captured.weak) do
    table_clear(subject)
    for key, value in next, copy do
      rawset(subject, key, value)
    end
  end
  local upvalues, before = captured.upvalues, 0
  for index, fn in ipairs(captured.functions) do
    for at = before + 1, captured.function_ends[index] do
      setupvalue(fn, at - before, upvalues[at])
    end
    before = captured.function_ends[index]
  end
end

---@param captured Snapshot
function snapshot.restore(captured)
  store.move_columns(restore_all, captured)
  order.forget()
  context.building_scene, context.entity = captured.building_scene, captured.entity
end

---Replaces every reference to a key of `replaced` with its value. `listed` must be up to date.
---@param listed Snapshot
---@param replaced table<any, any>
---@return function[] touched The closures whose upvalues it changed.
function snapshot.replace(listed, replaced)
  local entries, first, touched = listed.entries, 1, {}
  for index, subject in ipairs(listed.tables) do
    for at = first, listed.ends[index], 2 do
      local key, value = entries[at], entries[at + 1]
      key, value = IS_OBJECT[type(key)] and replaced[key], IS_OBJECT[type(value)] and replaced[value]
      if key or value then
        rawset(subject, entries[at], nil)
        rawset(subject, key or entries[at], value or entries[at + 1])
      end
    end
    first = listed.ends[index] + 1
  end
  for subject, copy in pairs(listed.weak) do
    for key, value in next, copy do
      if replaced[key] or replaced[value] then
        rawset(subject, key, nil)
        rawset(subject, replaced[key] or key, replaced[value] or value)
      end
    end
  end
  local upvalues, before = listed.upvalues, 0
  for index, fn in ipairs(listed.functions) do
    for at = before + 1, listed.function_ends[index] do
      if replaced[upvalues[at]] then
        setupvalue(fn, at - before, replaced[upvalues[at]])
        touched[#touched + 1] = fn
      end
    end
    before = listed.function_ends[index]
  end
  for _, thread in ipairs(listed.threads) do
    snapshot.walk_thread(thread, function(value, level, index)
      if index and replaced[value] then
        debug.setlocal(thread, level, index, replaced[value])
      end
    end)
  end
  return touched
end

return snapshot
