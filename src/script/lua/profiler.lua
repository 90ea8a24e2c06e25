-- `--profile`: which of the scripts' functions are running when LuaJIT takes a sample, and what it fails to compile.

local errors = require("errors")
local jit_profile = require("jit.profile")
local jit_util = require("jit.util")
local journal = require("journal")
local ownership = require("ownership")

local profiler = journal.fix {}

-- The language server does not know it.
local attach = rawget(jit, "attach")

local ROWS, DEEPEST = 12, 30
-- LuaJIT often needs a few tries at code that it compiles in the end.
local FEWEST_FAILURES = 8

---@type table<"functions"|"owners"|"failures", table<string, integer>>
local counts = journal.fix { functions = {}, owners = {}, failures = {} }

---@param tally table<string, integer>
---@param name string
---@param amount integer
local function add(tally, name, amount)
  tally[name] = (tally[name] or 0) + amount
end

-- Opcodes are read from a sample because they change between versions.
local REASONS = {}
local sample = assert(loadstring("local kept; return function() return kept end"))
REASONS[errors.opcode(sample, 2)] = "it makes a closure"
REASONS[errors.opcode(sample, 3)] = "a closure keeps one of its variables"

---Time in the engine counts for the script that called it.
---@param thread thread
---@param samples integer
local function note_sample(thread, samples)
  for level = 0, DEEPEST do
    local info = debug.getinfo(thread, level, "Sf")
    if info and errors.is_script(info.source) then
      add(counts.functions, info.short_src .. ":" .. info.linedefined, samples)
      return add(counts.owners, ownership.of(info.func) or "the game", samples)
    end
  end
end

---@type string? The last line of a script that the compiler has met in the trace that it is recording.
local last_line

---@param fn function
---@param pc integer
local function note_step(_, fn, pc)
  local info = jit_util.funcinfo(fn, math.max(pc, 0))
  if info.source and errors.is_script(info.source) then
    last_line = debug.getinfo(fn, "S").short_src .. ":" .. info.currentline
  end
end

---@param what string
---@param fn function
---@param pc integer
local function note_trace(what, _, fn, pc)
  if what == "abort" and last_line then
    local reason = jit_util.funcinfo(fn).source and REASONS[errors.opcode(fn, pc)]
    add(counts.failures, last_line .. (reason and ": " .. reason or ""), 1)
  end
  last_line = nil
end

function profiler.start()
  jit.flush()
  attach(note_trace, "trace")
  attach(note_step, "record")
  jit_profile.start("fi1", note_sample)
end

---@param lines string[]
---@param title string
---@param tally table<string, integer>
---@param least? integer With it, counts are shown in place of shares.
local function add_table(lines, title, tally, least)
  local names, total = {}, 0
  for name, count in pairs(tally) do
    names[#names + 1], total = count >= (least or 0) and name or nil, total + count
  end
  table.sort(names, function(a, b)
    return tally[a] > tally[b] or tally[a] == tally[b] and a < b
  end)
  lines[#lines + 1] =
    string.format("%-52s%10s", least and title or string.format(title, total), least and "tries" or "share")
  for index = 1, math.min(#names, ROWS) do
    local count = tally[names[index]]
    local figure = least and tostring(count) or string.format("%.1f%%", 100 * count / total)
    lines[#lines + 1] = string.format("  %-50s%10s", names[index], figure)
  end
  lines[#lines + 1] = #names == 0 and "  none" or nil
end

---@return string[]
function profiler.report()
  jit_profile.stop()
  local lines = {}
  add_table(lines, "Lua functions (samples: %d)", counts.functions)
  if ownership.has_mods then
    add_table(lines, "The game and its mods", counts.owners)
  end
  add_table(lines, "Where the JIT gave up", counts.failures, FEWEST_FAILURES)
  return lines
end

return profiler
