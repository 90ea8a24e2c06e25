-- Finds the mod that is filling the heap, and keeps the game going until its memory is free.
--
-- The heap is shared, so the allocation that fails may be anybody's. What counts is who keeps the memory alive. And in a
-- game with mods allocations fail only well past the limit, so that a hoard is usually found first, between ticks.

local bindings = require("bindings")
local errors = require("core/errors")
local failure = require("core/failure")
local gc = require("luajit/gc")
local heap = require("luajit/heap")
local journal = require("core/journal")
local locals = require("sandbox/locals")
local meter = require("mods/meter")
local mod_plan = require("mods/plan")
local modules = require("sandbox/modules")
local native = require("native")
local ownership = require("core/ownership")
local store = require("entity/store")
local table_clear = require("luajit/tables").clear

local memory = journal.exclude_from_snapshot {}

-- A mod is hoarding if it holds `HOARD` when the heap is `CROWDED`. All are fractions of the limit.
local CROWDED, HOARD, MIN_GROWTH = 0.7, 0.25, 0.002
-- From this fraction of the limit on, the heap is examined between ticks, before any script runs out.
local NEARLY_FULL, EXAMINED_AGAIN_AFTER = 0.85, 1.1

-- How far past the limit an allocation may go, and how much further after one has failed.
local LEEWAY = 0.5

-- The meter slows calls of mods, so it stops if the heap has not grown for this long.
local MAX_METERED_TICKS = 36000

local examined_kb, metered_ticks, has_run_out = 0, 0, false
---What mods that have gone have left in the game's tables, which does not count against the game.
local left_behind = 0

local function impose_limits()
  bindings.set_spare_memory(math.floor(left_behind + gc.limit_kb * 1024 * LEEWAY * (has_run_out and 2 or 1)))
  bindings.impose_limits()
end

---How much of their limit scripts are using, if the heap has a size.
---@param kb number
---@return number
local function fullness(kb)
  return (kb * 1024 - left_behind - bindings.retained_bytes()) / (gc.limit_kb * 1024)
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

---@return table<string, number> by_mod, number total Each is a fraction of the limit.
local function holdings()
  local owners, ids = owned_tables()
  local by_mod, total = {}, 0
  for number, bytes in ipairs(heap.weigh(package.loaded, owners, #ids, journal.excluded)) do
    by_mod[ids[number]] = bytes / (gc.limit_kb * 1024)
    total = total + by_mod[ids[number]]
  end
  return by_mod, total
end

---@type table<string, number>?
local last_holdings

---The mod that holds a hoard or, if several share one, whose part has grown most.
---@return string?
local function find_holder()
  local by_mod, total = holdings()
  local before, holder, best = last_holdings, nil, 0
  last_holdings = by_mod
  for _, id in ipairs(total > HOARD and errors.keys_of(by_mod) or {}) do
    local growth = before and by_mod[id] - (before[id] or 0) or 0
    local score = by_mod[id] > HOARD and 1 + by_mod[id] or growth > MIN_GROWTH and growth or 0
    if score > best then
      holder, best = id, score
    end
  end
  return holder
end

---@param id string
---@return boolean
local function has_users(id)
  for other in pairs(ownership.running) do
    if mod_plan.builds_on(other, id) then
      return true
    end
  end
  return false
end

---Lifts the limits on time and memory, for the caller to impose again.
---@param is_urgent boolean An allocation has failed.
---@return string?
local function find_hoarder(is_urgent)
  native.lift_memory_limit()
  -- This takes seconds in a heap of gigabytes, which are not the scripts' time.
  bindings.lift_limits()
  collectgarbage()
  local full, leaker = fullness(collectgarbage("count")), meter.leaker()
  if full < (is_urgent and CROWDED or NEARLY_FULL) then
    return nil
  end
  local holder = find_holder()
  -- The meter needs time to tell whether a library is being filled by one of its users, or the game by a mod.
  if holder and not has_users(holder) then
    return holder
  elseif is_urgent or full > 1 then
    return leaker and (not holder or mod_plan.builds_on(leaker, holder)) and leaker or holder
  end
end

---Called when memory has run out. Raises the limit until `memory.settle`, and returns the mod that is hoarding, if any.
---@return string?
function memory.make_room()
  local hoarder = find_hoarder(true)
  has_run_out = true
  impose_limits()
  return hoarder
end

---@param id string?
---@param fn? function Its function that was running, if any.
---@return Failure
function memory.failure_of(id, fn)
  local failed, info = failure.new("not enough memory"), fn and debug.getinfo(fn, "S")
  failed.owner = id
  if info then
    failed.frames[1] =
      { file = info.short_src, line = math.max(info.linedefined, 1), what = "in this function" }
  elseif modules.mods[id] then
    failed.frames[1] = { file = modules.mods[id].folder .. "main.lua", line = 1, what = "in this mod" }
  end
  return failed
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

---Called after the start, and once the mods that were switched off are gone.
function memory.settle()
  if has_run_out then
    bindings.lift_limits()
    collectgarbage()
    local excess = fullness(collectgarbage("count")) - select(2, holdings()) - 0.5
    left_behind = math.max(left_behind + excess * gc.limit_kb * 1024, 0)
    has_run_out, examined_kb = false, 0
    meter.stop()
    native.release_memory()
  end
  impose_limits()
end

---Switches off a mod whose hoard is about to make some other script run out.
function memory.end_tick()
  local kb = gc.kb_after_cycle()
  metered_ticks = metered_ticks + 1
  if kb > NEARLY_FULL * gc.limit_kb and kb > examined_kb and fullness(kb) > NEARLY_FULL then
    local hoarder = find_hoarder(false)
    examined_kb, metered_ticks = gc.kb_after_cycle() * EXAMINED_AGAIN_AFTER, 0
    has_run_out = has_run_out or hoarder ~= nil
    meter.start(gc.kb_after_cycle())
    impose_limits()
    if hoarder then
      ownership.fail(hoarder, memory.failure_of(hoarder))
    end
  elseif metered_ticks == MAX_METERED_TICKS then
    meter.stop()
  end
end

return memory
