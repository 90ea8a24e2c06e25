-- Paces the garbage collector.
--
-- By default LuaJIT frees a whole cycle's garbage within a tick or two, which is a frame time spike. So in a game that
-- allocates steadily, each tick ends with incremental GC steps, one for each KB that an average tick allocates. A cycle
-- begins when the heap is a multiple of the estimated live size. LuaJIT's own pacing takes over when these steps fall
-- behind, when a single tick allocates a lot, and near the memory limit.

local bindings = require("bindings")

local gc = {}

-- Stepping begins at `BEGIN_AT` times the live size, and stops at `GIVE_UP_AT` times the size after the last cycle.
local BEGIN_AT, GIVE_UP_AT = 1.8, 3
-- A small heap is collected sooner, or its string count would vary enough to resize the string table in every cycle.
local SMALL_KB, BEGIN_SMALL_AT = 8192, 1.5
-- A tick stops stepping once it has freed this multiple of its average allocation.
local MOST_FREED = 3
-- During a cycle, LuaJIT also steps within a tick that grows the heap by this fraction.
local LEEWAY = 0.1

local heap = {
  left_kb = 0,
  last_kb = 0,
  tick_kb = 0,
  live_kb = 0,
  made_in_cycle_kb = 0,
  is_near_limit = false,
}

-- LuaJIT has no emergency collection, so the nearer the heap is to the limit, the less garbage may pile up.
-- This runs once per cycle, as a finalizer that creates its own successor.
local function begin_cycle()
  heap.left_kb = collectgarbage("count")
  -- About half of the garbage that is allocated during a cycle survives it.
  heap.live_kb, heap.made_in_cycle_kb =
    math.max(heap.left_kb - heap.made_in_cycle_kb / 2, heap.left_kb / 2), 0
  local headroom = 0.6 * bindings.memory_limit_kb / heap.left_kb
  collectgarbage("setpause", math.min(math.max(100 * headroom, 110), 200))
  collectgarbage("setstepmul", headroom < 2 and 1000 or 200)
  heap.is_near_limit = headroom < GIVE_UP_AT
  getmetatable(newproxy(true)).__gc = begin_cycle
end

---Suspends automatic collection until the heap has grown by `factor`.
---@param factor number
function gc.hold_off(factor)
  local pause = collectgarbage("setpause", 100 * factor)
  -- With -1, the collector waits until the heap has grown by the pause.
  collectgarbage("restart", -1)
  collectgarbage("setpause", pause)
end

---Called once the prelude has loaded, when there is next to no garbage.
function gc.start()
  begin_cycle()
  gc.hold_off(4)
end

---@param now_kb number
local function do_share(now_kb)
  -- One step is LuaJIT's unit of work per KB allocated. The finalizer records the end of the cycle.
  for _ = 1, heap.tick_kb do
    if collectgarbage("step", 0) then
      -- Without the delay, LuaJIT would begin the next cycle before `end_tick` does.
      return heap.is_near_limit or gc.hold_off(2)
    elseif collectgarbage("count") < now_kb - MOST_FREED * heap.tick_kb then
      break
    end
  end
  heap.made_in_cycle_kb = heap.made_in_cycle_kb + heap.tick_kb
  gc.hold_off(1 + LEEWAY)
end
jit.off(do_share)

function gc.end_tick()
  local now_kb = collectgarbage("count")
  local made_kb = math.max(now_kb - heap.last_kb, 0)
  -- A clamped moving average, so that one large allocation, such as a table that doubles, does not raise the pace.
  heap.tick_kb = heap.tick_kb + (math.min(made_kb, 2 * heap.tick_kb + 8) - heap.tick_kb) / 4
  local due_kb = heap.live_kb * (heap.live_kb < SMALL_KB and BEGIN_SMALL_AT or BEGIN_AT)
  local is_due = heap.made_in_cycle_kb > 0 or now_kb > due_kb
  local keeps_up = now_kb < GIVE_UP_AT * heap.left_kb and heap.tick_kb < LEEWAY * now_kb
  if is_due and keeps_up and heap.tick_kb >= 1 and not heap.is_near_limit then
    do_share(now_kb)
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
