-- Keeps a build's random numbers through an edit. Once play has begun, each place that calls `math.random` gets the
-- numbers that it got before, so one more call does not shift all the others.
--
-- A place is a call stack under one seed. Only dry runs attribute numbers to places, since that is slow. An old place is
-- recognised by its lines, as they have moved, or else by their text. If places are left over on both sides, a
-- refactoring may have changed their stacks, so they are paired by what they share and the build is run again.

local bindings = require("bindings")
local code = require("reload/code")
local dropped = require("reload/dropped")
local heap = require("luajit/heap")
local journal = require("core/journal")

local draws = journal.exclude_from_snapshot {}

---@class Place
---@field frames string
---@field text string The text of those lines.
---@field seed string
---@field bounds string
---@field detail string Its first bounds, the name before it, and how many earlier places on these lines have both.
---@field numbers number[] May have more than `count`, from a run that drew more.
---@field count integer
---@field age? integer For how many merges no run has reached it.
---@field is_new? boolean

---@class Draws: Place[]
---@field seed? string The last seed that the build set.
---@field generation? integer How many runs came before.

---The dry run in progress.
---@class DrawingRun
---@field earlier Draws? Nil if every number is to come from the stream.
---@field places Draws
---@field by_site table<number, Place>
---@field by_seed table<string, table<number, Place>>
---@field repeats table<string, integer>
---@field taken table<Place, true>
---@field aliases table<string, Place> By a new place's key.
---@field old_by_key? table<string, Place>
---@field old_seeds table<string, true>
---@field seeded_mods table<string, true> Their numbers follow from a seed of their own.
---@field is_baseline boolean

---@type DrawingRun?
local run

---@param frames string
---@param place Place
---@return string
local function key_of(frames, place)
  return frames .. place.seed .. " " .. place.detail
end

---@param earlier Draws? The places of the build's last run, if they are to keep their numbers.
---@param is_baseline boolean Whether the files are the same as in that run.
---@param aliases? table<string, Place> From `draws.finish`.
function draws.begin(earlier, is_baseline, aliases)
  local places = { seed = "", generation = (earlier and earlier.generation or 0) + (is_baseline and 0 or 1) }
  local by_site, old_seeds = {}, { [""] = true, [earlier and earlier.seed or ""] = true }
  for _, place in ipairs(earlier or {}) do
    old_seeds[place.seed] = true
  end
  run = {
    earlier = earlier,
    places = places,
    by_site = by_site,
    by_seed = { [""] = by_site },
    repeats = {},
    taken = {},
    aliases = aliases or {},
    old_seeds = old_seeds,
    seeded_mods = {},
    is_baseline = is_baseline,
  }
end

---@param seed number
---@param id? string
function draws.note_seed(seed, id)
  if run and id then
    run.seeded_mods[id] = true
  elseif run then
    run.places.seed = string.format("%a", seed)
    run.by_site = run.by_seed[run.places.seed] or {}
    run.by_seed[run.places.seed] = run.by_site
  end
end

---@param current DrawingRun
---@param place Place
---@return Place?
local function find_old(current, place)
  code.link()
  if not current.old_by_key then
    current.old_by_key = {}
    for _, old in ipairs(current.earlier or {}) do
      local moved = not old.age and code.moved_frames(old.frames)
      local key = key_of(moved and not string.find(moved, ":was ") and moved or old.text, old)
      current.old_by_key[key] = current.old_by_key[key] or old
    end
  end
  local key = key_of(place.frames, place)
  local old = current.aliases[key] or current.old_by_key[key] or current.old_by_key[key_of(place.text, place)]
  return not current.taken[old or false] and old or nil
end

---The name that comes before the nth `random` on a line, as in `x = math.random(9)`. It tells the calls on a line apart.
---@param text string Of the frames, the innermost first.
---@param count integer
---@return string
local function name_before_call(text, count)
  local line = string.gsub(string.match(text, "[^\n]*"), "math%.random", "random")
  for name in string.gmatch(line, "([%w_]*)[^%w_]*%f[%w_]random%f[^%w_]") do
    count = count - 1
    if count == 0 then
      return name
    end
  end
  return ""
end

---@param current DrawingRun
---@param low number?
---@param high number?
---@return Place
local function add_place(current, low, high)
  local frames, bounds = bindings.script_frames(), tostring(low) .. " " .. tostring(high)
  local seed, text = current.places.seed, code.text_of_frames(frames, true)
  local function count(key)
    current.repeats[key] = (current.repeats[key] or 0) + 1
    return current.repeats[key]
  end
  local detail = bounds .. " " .. name_before_call(text, count(frames .. seed))
  local place = { frames = frames, text = text, seed = seed, bounds = bounds, count = 0 }
  place.detail = detail .. " " .. count(frames .. seed .. detail)
  local old = find_old(current, place)
  place.numbers, place.is_new, current.taken[old or false] = old and old.numbers or {}, not old, old and true
  table.insert(current.places, place)
  return place
end

---@param fresh number The stream's next number.
---@param low number?
---@param high number?
---@param id string|false The mod whose stream that is.
---@return number
function draws.draw(fresh, low, high, id)
  local current = run
  if not current or current.seeded_mods[id] then
    return fresh
  end
  local site = heap.call_site()
  local place = current.by_site[site] or add_place(current, low, high)
  current.by_site[site], place.count = place, place.count + 1
  if not place.numbers[place.count] then
    -- Some other place may have kept this very number, so it is scrambled.
    local is_extra = current.earlier and not current.is_baseline and current.old_seeds[place.seed]
    place.numbers[place.count] = is_extra and fresh * (1048583 + 2 * current.places.generation) % 1 or fresh
  end
  return place.numbers[place.count]
end

---@param old Place
---@param new Place
---@return number
local function likeness(old, new)
  local shared = 0
  for frame in string.gmatch(code.moved_frames(old.frames), "[^\n]+\n") do
    shared = shared + (string.find("\n" .. new.frames, "\n" .. frame, 1, true) and 1 or 0)
  end
  return old.seed == new.seed
      and 2 * shared + (old.bounds == new.bounds and 1 or 0) + (old.count == new.count and 1 or 0)
    or 0
end

local MIN_LIKENESS, MAX_COMPARISONS = 2, 10000

---@param current DrawingRun
---@return boolean has_paired
local function pair_leftovers(current)
  local olds, news, candidates, has_paired = {}, {}, {}, false
  for _, old in ipairs(current.earlier or {}) do
    olds[#olds + 1] = not current.taken[old] and not old.age and old or nil
  end
  for _, new in ipairs(current.places) do
    news[#news + 1] = new.is_new and new or nil
  end
  for old_index, old in ipairs(olds) do
    local is_crowded = #olds * #news > MAX_COMPARISONS
    for index = is_crowded and old_index or 1, math.min(is_crowded and old_index or #news, #news) do
      local score = likeness(old, news[index])
      candidates[#candidates + 1] = score >= MIN_LIKENESS and { old, news[index], score, #candidates } or nil
    end
  end
  table.sort(candidates, function(a, b)
    return a[3] > b[3] or (a[3] == b[3] and a[4] < b[4])
  end)
  for _, candidate in ipairs(candidates) do
    local old, key = candidate[1], key_of(candidate[2].frames, candidate[2])
    if not current.taken[old] and not current.aliases[key] then
      current.taken[old], current.aliases[key], has_paired = true, old, true
    end
  end
  return has_paired
end

---@return Draws places
---@return boolean keeps_stream Whether the stream is to be left as the last run left it.
---@return table<string, Place>? aliases If given, the build should be run again with them.
function draws.finish()
  local current = assert(run)
  local places, earlier = current.places, current.earlier
  run = nil
  local has_paired = pair_leftovers(current)
  for _, old in ipairs(earlier or {}) do
    local age = (old.age or 0) + (current.is_baseline and 0 or 1)
    if not current.taken[old] and age <= dropped.MERGES_KEPT then
      places[#places + 1] = {
        frames = "",
        text = old.text,
        seed = old.seed,
        bounds = old.bounds,
        detail = old.detail,
        numbers = old.numbers,
        count = 0,
        age = age,
      }
    end
  end
  return places, earlier ~= nil and (earlier.seed or "") == places.seed, has_paired and current.aliases or nil
end

function draws.cancel()
  run = nil
end

return draws
