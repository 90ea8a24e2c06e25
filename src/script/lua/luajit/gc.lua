-- Paces the garbage collector.
--
-- By default LuaJIT frees a whole cycle's garbage within a tick or two, which is a frame time spike. So in a game that
-- allocates steadily, each tick ends with incremental GC steps, one for each KB that an average tick allocates. A cycle
-- begins when the heap is a multiple of the estimated live size. LuaJIT's own pacing takes over when these steps fall
-- behind, when a single tick allocates a lot, and near the memory limit.

local bindings = require("bindings")

local gc = {}

---Reads the limit on the memory of scripts, which a reload may have changed.
function gc.apply_settings()
  gc.limit_kb = bindings.setting("memory_mb") * 1024
end
gc.apply_settings()

-- Stepping begins at `BEGIN_AT` times the live size, and stops at `GIVE_UP_AT` times the size after the last cycle.
local BEGIN_AT, GIVE_UP_AT = 1.8, 3
-- A small heap is collected sooner, or its string count would vary enough to resize the string table in every cycle.
local SMALL_KB, BEGIN_SMALL_AT = 8192, 1.5
-- A tick stops stepping once it has freed this multiple of its average allocation.
local MAX_FREED_RATIO = 3
-- During a cycle, LuaJIT also steps within a tick that grows the heap by this fraction.
local LEEWAY = 0.1

local heap = {
  after_cycle_kb = 0,
  last_kb = 0,
  tick_kb = 0,
  live_kb = 0,
  allocated_in_cycle_kb = 0,
  is_near_limit = false,
}

-- LuaJIT has no emergency collection, so the nearer the heap is to the limit, the less garbage may pile up.
-- This runs once per cycle, as a finalizer that creates its own successor.
local function on_cycle_end()
  heap.after_cycle_kb = collectgarbage("count")
  -- About half of the garbage that is allocated during a cycle survives it.
  heap.live_kb, heap.allocated_in_cycle_kb =
    math.max(heap.after_cycle_kb - heap.allocated_in_cycle_kb / 2, heap.after_cycle_kb / 2), 0
  local headroom = 0.6 * gc.limit_kb / heap.after_cycle_kb
  -- Most of a small heap is the prelude, and marking that again so soon would slow a burst of garbage.
  local growth = heap.after_cycle_kb < SMALL_KB and 4 or 2
  collectgarbage("setpause", 100 * math.min(math.max(headroom, 1.1), growth))
  collectgarbage("setstepmul", headroom < 2 and 1000 or 200)
  heap.is_near_limit = headroom < GIVE_UP_AT
  getmetatable(newproxy(true)).__gc = on_cycle_end
end

---Suspends automatic collection until the heap has grown by `factor`.
---@param factor number
function gc.defer_until_growth(factor)
  local pause = collectgarbage("setpause", 100 * factor)
  -- With -1, the collector waits until the heap has grown by the pause.
  collectgarbage("restart", -1)
  collectgarbage("setpause", pause)
end

---Called once the prelude has loaded, when there is next to no garbage.
function gc.start()
  on_cycle_end()
  gc.defer_until_growth(4)
end

---@param now_kb number
local function step_incrementally(now_kb)
  -- One step is LuaJIT's unit of work per KB allocated. The finalizer records the end of the cycle.
  for _ = 1, heap.tick_kb do
    if collectgarbage("step", 0) then
      -- Without the delay, LuaJIT would begin the next cycle before `end_tick` does.
      return heap.is_near_limit or gc.defer_until_growth(2)
    elseif collectgarbage("count") < now_kb - MAX_FREED_RATIO * heap.tick_kb then
      break
    end
  end
  heap.allocated_in_cycle_kb = heap.allocated_in_cycle_kb + heap.tick_kb
  gc.defer_until_growth(1 + LEEWAY)
end
jit.off(step_incrementally)

---@return number
function gc.kb_after_cycle()
  return heap.after_cycle_kb
end

function gc.end_tick()
  local now_kb = collectgarbage("count")
  local allocated_kb = math.max(now_kb - heap.last_kb, 0)
  -- A clamped moving average, so that one large allocation, such as a table that doubles, does not raise the pace.
  heap.tick_kb = heap.tick_kb + (math.min(allocated_kb, 2 * heap.tick_kb + 8) - heap.tick_kb) / 4
  local due_kb = heap.live_kb * (heap.live_kb < SMALL_KB and BEGIN_SMALL_AT or BEGIN_AT)
  local is_due = heap.allocated_in_cycle_kb > 0 or now_kb > due_kb
  local keeps_up = now_kb < GIVE_UP_AT * heap.after_cycle_kb and heap.tick_kb < LEEWAY * now_kb
  if is_due and keeps_up and heap.tick_kb >= 1 and not heap.is_near_limit then
    step_incrementally(now_kb)
  end
  heap.last_kb = collectgarbage("count")
end

---Whether an error value is one of LuaJIT's two out-of-memory errors. It raises the second when the message handler
---runs out of memory too.
---@param value any
---@return boolean
function gc.is_out_of_memory(value)
  return rawequal(value, "not enough memory") or rawequal(value, "error in error handling")
end

return gc
