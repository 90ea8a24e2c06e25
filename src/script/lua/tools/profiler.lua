-- `--profile`: a sampling profiler for script functions, which also reports the code that the JIT fails to compile.

local call_stack = require("core/call_stack")
local journal = require("core/journal")
local ownership = require("core/ownership")
local sampler = require("luajit/sampler")

local profiler = journal.exclude_from_snapshot {}

local ROWS, MAX_STACK_DEPTH = 12, 30
-- Fewer trace aborts than this are not reported: LuaJIT often needs a few tries at code that it compiles in the end.
local MIN_FAILURES = 8

---@type table<"functions"|"owners"|"failures", table<string, integer>>
local counts = journal.exclude_from_snapshot { functions = {}, owners = {}, failures = {} }

---@param tally table<string, integer>
---@param name string
---@param amount integer
local function add(tally, name, amount)
  tally[name] = (tally[name] or 0) + amount
end

---Time in the engine is attributed to the script function that called it.
---@param thread thread
---@param samples integer
local function note_sample(thread, samples)
  for level = 0, MAX_STACK_DEPTH do
    local info = debug.getinfo(thread, level, "Sf")
    if info and call_stack.is_script(info.func) then
      add(counts.functions, info.short_src .. ":" .. info.linedefined, samples)
      return add(counts.owners, ownership.of(info.func) or "the game", samples)
    end
  end
end

function profiler.start()
  sampler.start(call_stack.is_script, note_sample, function(line)
    add(counts.failures, line, 1)
  end)
end

---@param lines string[]
---@param title string
---@param tally table<string, integer>
---@param min_count? integer The minimum count to list. If given, counts are shown instead of percentages.
local function add_table(lines, title, tally, min_count)
  local names, total = {}, 0
  for name, count in pairs(tally) do
    names[#names + 1], total = count >= (min_count or 0) and name or nil, total + count
  end
  table.sort(names, function(a, b)
    return tally[a] > tally[b] or tally[a] == tally[b] and a < b
  end)
  lines[#lines + 1] = string.format(
    "%-52s%10s",
    min_count and title or string.format(title, total),
    min_count and "tries" or "share"
  )
  for index = 1, math.min(#names, ROWS) do
    local count = tally[names[index]]
    local figure = min_count and tostring(count) or string.format("%.1f%%", 100 * count / total)
    lines[#lines + 1] = string.format("  %-50s%10s", names[index], figure)
  end
  lines[#lines + 1] = #names == 0 and "  none" or nil
end

---@return string[]
function profiler.report()
  sampler.stop()
  local lines = {}
  add_table(lines, "Lua functions (samples: %d)", counts.functions)
  if ownership.has_mods then
    add_table(lines, "The game and its mods", counts.owners)
  end
  add_table(lines, "Where the JIT gave up", counts.failures, MIN_FAILURES)
  return lines
end

return profiler
