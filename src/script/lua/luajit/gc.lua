-- Paces the garbage collector.
--
-- Left alone, LuaJIT frees a whole cycle's garbage in a tick or two. So in a game that makes garbage steadily, each tick
-- ends with a share of the work. LuaJIT's own pace takes over whenever that falls behind, and within a tick.

local bindings = require("bindings")

local gc = {}

-- The ticks begin a cycle at this multiple of what lives, and give it up at that of what the last one left.
local BEGIN_AT, GIVE_UP_AT = 1.8, 3
-- A small heap is collected sooner. Its count of strings would swing so far that LuaJIT resized their table in each cycle.
local SMALL_KB, BEGIN_SMALL_AT = 8192, 1.5
-- A tick stops once it has freed this many times what it makes.
local MOST_FREED = 3
-- LuaJIT joins in during a tick that grows the heap by this share.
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
-- A finalizer that makes its own successor runs once in every collection.
local function begin_cycle()
  heap.left_kb = collectgarbage("count")
  -- About half of the garbage that is made during a cycle outlasts it.
  heap.live_kb, heap.made_in_cycle_kb =
    math.max(heap.left_kb - heap.made_in_cycle_kb / 2, heap.left_kb / 2), 0
  local headroom = 0.6 * bindings.memory_limit_kb / heap.left_kb
  collectgarbage("setpause", math.min(math.max(100 * headroom, 110), 200))
  collectgarbage("setstepmul", headroom < 2 and 1000 or 200)
  heap.is_near_limit = headroom < GIVE_UP_AT
  getmetatable(newproxy(true)).__gc = begin_cycle
end

---Keeps LuaJIT from collecting until the heap has grown.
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
  -- A step is what LuaJIT does for each KB that is made. The finalizer notes the end of the cycle.
  for _ = 1, heap.tick_kb do
    if collectgarbage("step", 0) then
      -- Or LuaJIT would begin the next cycle before the ticks do.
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
  -- An average, since a table that doubles is no reason to hurry.
  heap.tick_kb = heap.tick_kb + (math.min(made_kb, 2 * heap.tick_kb + 8) - heap.tick_kb) / 4
  local due_kb = heap.live_kb * (heap.live_kb < SMALL_KB and BEGIN_SMALL_AT or BEGIN_AT)
  local is_due = heap.made_in_cycle_kb > 0 or now_kb > due_kb
  local keeps_up = now_kb < GIVE_UP_AT * heap.left_kb and heap.tick_kb < LEEWAY * now_kb
  if is_due and keeps_up and heap.tick_kb >= 1 and not heap.is_near_limit then
    do_share(now_kb)
  end
  heap.last_kb = collectgarbage("count")
end

---Whether an error value is one of the two that LuaJIT raises for lack of memory. The second is what is left when
---there is none even for the message handler.
---@param value any
---@return boolean
function gc.is_out_of_memory(value)
  return rawequal(value, "not enough memory") or rawequal(value, "error in error handling")
end

return gc
