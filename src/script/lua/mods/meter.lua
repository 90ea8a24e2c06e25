-- Counts what each mod allocates, to find one that is filling a table which is not its own.

local journal = require("core/journal")
local ownership = require("core/ownership")

local meter = journal.exclude_from_snapshot {}

-- A leak allocates about what the heap has gained. Far more than that is garbage.
local MAX_RATIO = 2.5

---@type table<string|false, number> By mod, or false for the game.
local allocated_kb = {}
---@type string|boolean
local payer = false
local last_kb, first_live_kb = 0, 0

---@param next_payer string|false
---@param ... any
---@return any ...
local function hand_over(next_payer, ...)
  local kb = collectgarbage("count")
  allocated_kb[payer] = (allocated_kb[payer] or 0) + math.max(kb - last_kb, 0)
  payer, last_kb = next_payer, kb
  return ...
end

local function call_at_cost_of(id, fn, ...)
  local outer = payer
  hand_over(id)
  return hand_over(outer, fn(...))
end

---Starts counting anew.
---@param live_kb number The heap's size after a full collection.
function meter.start(live_kb)
  allocated_kb, last_kb, first_live_kb = {}, collectgarbage("count"), live_kb
  ownership.set_meter(call_at_cost_of)
end

function meter.stop()
  allocated_kb, payer = {}, false
  ownership.set_meter(nil)
end

---The mod whose allocations best explain the heap's growth, unless the game's do. Call it just after a full collection.
---@return string?
function meter.leaker()
  local growth_kb, leaker, best = collectgarbage("count") - first_live_kb, nil, MAX_RATIO
  for id, kb in pairs(growth_kb > 0 and allocated_kb or {}) do
    local ratio = math.max(kb / growth_kb, growth_kb / kb)
    if ratio < best and (not id or ownership.running[id]) then
      leaker, best = id or nil, ratio
    end
  end
  return leaker
end

return meter
