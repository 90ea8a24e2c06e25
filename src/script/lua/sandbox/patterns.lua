-- Wrappers for Lua's pattern functions that the watchdog can interrupt.
--
-- No hook can stop LuaJIT's matcher. So each pattern gets a worst-case bound on its backtracking, and a search that
-- could exceed `SAFE_STEPS` first goes through the interruptible matcher in src/script/pattern.rs.

local bindings = require("bindings")
local errors = require("core/errors")
local journal = require("core/journal")

local patterns = {}

-- About one second of matching.
local SAFE_STEPS = 3e8
local MAX_CACHED = 2000
local FIRST, ALL, PLAIN = 0, 1, 2

local length_cache = journal.exclude_from_snapshot { lengths = {}, count = 0 }

---The longest text on which a pattern cannot take long, however it backtracks.
---@param pattern string
---@return number
local function max_safe_length(pattern)
  local repeats, options =
    select(2, string.gsub(pattern, "[*+-]", "")), select(2, string.gsub(pattern, "%?", ""))
  local scans = select(2, string.gsub(pattern, "%%[b%d]", ""))
  if length_cache.count >= MAX_CACHED then
    length_cache.lengths, length_cache.count = {}, 0
  end
  local length = (SAFE_STEPS / (#pattern + 1) / 2 ^ options) ^ (1 / (repeats + scans + 1)) - 1
  length_cache.lengths[pattern], length_cache.count = length, length_cache.count + 1
  return length
end

---@param text any
---@param pattern any
---@param start any
---@param search integer
local function check_terminates(text, pattern, start, search)
  text = type(text) == "number" and tostring(text) or text
  if type(text) ~= "string" or type(pattern) ~= "string" then
    return
  end
  local safe_length = search == PLAIN and SAFE_STEPS * 10 / (#pattern + 1)
    or length_cache.lengths[pattern]
    or max_safe_length(pattern)
  if #text > safe_length then
    start = math.floor(tonumber(start) or 1)
    start = start ~= start and 0 or math.min(math.max(start < 0 and #text + start or start - 1, 0), #text)
    if not bindings.pattern_finishes_in_time(text, pattern, start, search) then
      errors.fail(
        "the pattern %s takes too long on this text; try fewer of * + - and ?",
        errors.show(pattern)
      )
    end
  end
end

local find, match, gmatch = string.find, string.match, string.gmatch

function patterns.find(text, pattern, start, is_plain)
  check_terminates(text, pattern, start, is_plain and PLAIN or FIRST)
  return find(text, pattern, start, is_plain)
end

function patterns.match(text, pattern, start)
  check_terminates(text, pattern, start, FIRST)
  return match(text, pattern, start)
end

function patterns.gmatch(text, pattern)
  -- In `gmatch`, a leading ^ is a literal and not an anchor.
  check_terminates(
    text,
    type(pattern) == "string" and string.byte(pattern) == 94 and "%" .. pattern or pattern,
    1,
    ALL
  )
  return gmatch(text, pattern)
end

function patterns.check_gsub(text, pattern)
  check_terminates(text, pattern, 1, ALL)
end

return patterns
