-- `math.random` and `math.randomseed`. The game and each mod have a stream of their own, so that a mod's draws never
-- change the numbers that the game gets.

local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local journal = require("core/journal")
local native = require("native")

local random = journal.exclude_from_snapshot {}

local floor, next_random, next_mod_random = math.floor, native.random, native.mod_random

---@type table<string, integer> The number by which Rust knows each mod's stream.
local id_hashes = setmetatable({}, {
  __index = function(hashes, id)
    local hash = 0
    for index = 1, #id do
      hash = bit.tobit(hash * 65599 + string.byte(id, index))
    end
    hashes[id] = hash
    return hash
  end,
})
journal.exclude_from_snapshot(id_hashes)

---@param id string|false
---@param low? number
---@param high? number
---@return number
local function fraction(id, low, high)
  local fresh = id and next_mod_random(id_hashes[id]) or next_random()
  if context.is_dry_run then
    return (journal.reloader.draw(fresh, low, high, id))
  end
  return fresh
end

---@param id string|false The mod whose stream to draw from.
---@param low? number
---@param high? number
---@return number
function random.draw(id, low, high)
  if low == nil then
    return (fraction(id))
  elseif high == nil then
    low, high = 1, low
  end
  -- Bounds may be fractions. The checks are called only if they may fail, as this is often in a game's hottest loop.
  if type(low) ~= "number" or type(high) ~= "number" or low - low ~= high - high then
    check.number(low, "math.random's bound")
    check.number(high, "math.random's bound")
  end
  low, high = floor(low), floor(high)
  if low > high then
    errors.fail("math.random's interval is empty: from %d to %d", low, high)
  end
  return low + floor(fraction(id, low, high) * (high - low + 1))
end

local draw = random.draw

---A function of the game that a mod has called draws from that mod's stream.
---@param low? number
---@param high? number
---@return number
function random.for_game(low, high)
  return draw(context.mod, low, high)
end

---@param id string
---@param seed any
function random.seed_mod(id, seed)
  native.seed_mod_random(id_hashes[id], check.number(seed, "the seed"))
  journal.reloader.note_seed(seed, id)
end

---@param seed any
function random.seed_game(seed)
  native.seed_random(check.number(seed, "the seed"))
  journal.reloader.note_seed(seed)
  -- The same seed must give the same numbers to the code that set it, whoever has called that.
  if context.mod then
    random.seed_mod(context.mod --[[@as string]], seed)
  end
end

return random
