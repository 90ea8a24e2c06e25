-- Wrappers for Lua's pattern functions that the watchdog can interrupt.
--
-- No hook can stop LuaJIT's matcher. So each pattern gets a worst-case bound on its backtracking, and a search that
-- could exceed `HARMLESS_STEPS` first goes through the interruptible matcher in src/script/pattern.rs.

local bindings = require("bindings")
local errors = require("core/errors")
local journal = require("core/journal")

local patterns = {}

-- About one second of matching.
local HARMLESS_STEPS = 3e8
local MAX_REMEMBERED = 2000
local FIRST, ALL, PLAIN = 0, 1, 2

local memory = journal.exclude_from_snapshot { lengths = {}, count = 0 }

---The longest text on which a pattern cannot take long, however it backtracks.
---@param pattern string
---@return number
local function harmless_length(pattern)
  local repeats, options =
    select(2, string.gsub(pattern, "[*+-]", "")), select(2, string.gsub(pattern, "%?", ""))
  local scans = select(2, string.gsub(pattern, "%%[b%d]", ""))
  if memory.count >= MAX_REMEMBERED then
    memory.lengths, memory.count = {}, 0
  end
  local length = (HARMLESS_STEPS / (#pattern + 1) / 2 ^ options) ^ (1 / (repeats + scans + 1)) - 1
  memory.lengths[pattern], memory.count = length, memory.count + 1
  return length
end

---@param text any
---@param pattern any
---@param start any
---@param search integer
local function try_first(text, pattern, start, search)
  text = type(text) == "number" and tostring(text) or text
  if type(text) ~= "string" or type(pattern) ~= "string" then
    return
  end
  local harmless = search == PLAIN and HARMLESS_STEPS * 10 / (#pattern + 1)
    or memory.lengths[pattern]
    or harmless_length(pattern)
  if #text > harmless then
    start = math.floor(tonumber(start) or 1)
    start = start ~= start and 0 or math.min(math.max(start < 0 and #text + start or start - 1, 0), #text)
    if not bindings.pattern_ends(text, pattern, start, search) then
      errors.fail(
        "the pattern %s takes too long on this text; try fewer of * + - and ?",
        errors.show(pattern)
      )
    end
  end
end

local find, match, gmatch = string.find, string.match, string.gmatch

function patterns.find(text, pattern, start, is_plain)
  try_first(text, pattern, start, is_plain and PLAIN or FIRST)
  return find(text, pattern, start, is_plain)
end

function patterns.match(text, pattern, start)
  try_first(text, pattern, start, FIRST)
  return match(text, pattern, start)
end

function patterns.gmatch(text, pattern)
  -- In `gmatch`, a leading ^ is a literal and not an anchor.
  try_first(
    text,
    type(pattern) == "string" and string.byte(pattern) == 94 and "%" .. pattern or pattern,
    1,
    ALL
  )
  return gmatch(text, pattern)
end

function patterns.try_gsub(text, pattern)
  try_first(text, pattern, 1, ALL)
end

return patterns
