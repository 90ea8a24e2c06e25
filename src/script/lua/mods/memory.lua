-- Finds the mod that is filling the heap, and keeps the game going until its memory is free.
--
-- The heap is shared, so the allocation that fails may be anybody's. What counts is who keeps the memory alive.

local bindings = require("bindings")
local failure = require("core/failure")
local gc = require("luajit/gc")
local heap = require("luajit/heap")
local journal = require("core/journal")
local locals = require("sandbox/locals")
local modules = require("sandbox/modules")
local native = require("native")
local ownership = require("core/ownership")
local store = require("entity/store")
local table_clear = require("luajit/tables").clear

local memory = journal.exclude_from_snapshot {}

-- A mod is hoarding if it holds `HOARD` when the heap is `CROWDED`. Both are fractions of the limit.
local CROWDED, HOARD = 0.7, 0.25
-- From this fraction of the limit on, the heap is examined between ticks, before any script runs out.
local NEARLY_FULL, EXAMINED_AGAIN_AFTER = 0.85, 1.03

local spare_bytes, examined_kb = 0, 0

---@return number
local function usual_limit()
  return bindings.memory_limit() - spare_bytes
end

---@param bytes number
local function set_spare(bytes)
  spare_bytes = math.floor(bytes)
  bindings.set_spare_memory(spare_bytes)
end

---@return table<table, integer> owners, string[] ids
local function owned_tables()
  local owners, ids, numbers = {}, {}, {}
  local function add(value, id)
    if type(value) == "table" and ownership.running[id] then
      numbers[id] = numbers[id] or #ids + 1
      ids[numbers[id]], owners[value] = id, numbers[id]
    end
  end
  for env, id in pairs(ownership.envs) do
    add(env, id)
  end
  for name, value in pairs(modules.loaded) do
    add(value, string.match(name, "^([^:]+):") or "")
  end
  for id, claims in pairs(ownership.claims) do
    for _, entity in ipairs(claims.entities or {}) do
      if store.handles[entity[0]] == entity then
        add(store.fields[entity[0]], id)
        add(store.datas[entity[0]], id)
      end
    end
  end
  return owners, ids
end

---Lifts the limits on time and memory, for the caller to impose again.
---@return string?
local function find_hoarder()
  native.lift_memory_limit()
  -- This takes seconds in a heap of gigabytes, which are not the scripts' time.
  bindings.lift_limits()
  collectgarbage()
  local live, hoarder = collectgarbage("count") * 1024, nil
  if live > CROWDED * bindings.memory_limit() then
    local owners, ids = owned_tables()
    local most = HOARD * gc.limit_kb * 1024
    for number, bytes in ipairs(heap.weigh(package.loaded, owners, #ids, journal.excluded)) do
      if bytes > most then
        hoarder, most = ids[number], bytes
      end
    end
  end
  return hoarder
end

local function add_room()
  set_spare(spare_bytes + (memory.has_run_out and 0 or gc.limit_kb * 1024 / 2))
  memory.has_run_out = true
end

---Called when memory has run out. Raises the limit until `memory.settle`, and returns the mod that is hoarding, if any.
---@return string?
function memory.make_room()
  local hoarder = find_hoarder()
  add_room()
  bindings.impose_limits()
  return hoarder
end

---Empties the globals and the top-level locals of a mod that has filled the heap, so that a merge need not copy them.
---@param id string
function memory.free(id)
  local search_path = modules.mods[id]
  for path, holders in pairs(search_path and locals.holders or {}) do
    for _, holder in ipairs(string.sub(path, 1, #search_path.prefix) == search_path.prefix and holders or {}) do
      for index = 1, debug.getinfo(holder, "u").nups do
        debug.setupvalue(holder, index, nil)
      end
    end
  end
  table_clear(search_path and search_path.env or {})
  collectgarbage()
end

---Called once the mods that failed are gone. What one has left in the game's tables does not count against the game.
function memory.settle()
  if memory.has_run_out then
    collectgarbage()
    memory.has_run_out, examined_kb = false, 0
    set_spare(math.max(collectgarbage("count") * 1024 - usual_limit() / 2, 0))
    native.release_memory()
  end
end

---Switches off a mod whose hoard is about to make some other script run out.
function memory.end_tick()
  local kb = gc.kb_after_cycle()
  if
    kb > NEARLY_FULL * gc.limit_kb
    and kb > examined_kb
    and kb * 1024 > NEARLY_FULL * bindings.memory_limit()
  then
    local hoarder = find_hoarder()
    examined_kb = collectgarbage("count") * EXAMINED_AGAIN_AFTER
    hoarder = collectgarbage("count") * 1024 > NEARLY_FULL * bindings.memory_limit() and hoarder or nil
    if hoarder then
      add_room()
    end
    bindings.impose_limits()
    if hoarder then
      ownership.fail(hoarder, failure.new("not enough memory"))
    end
  end
end

return memory
