-- Matches the items of two versions of a list, such as the bricks that one loop makes or the rows of a table of quests.
-- Each pass pairs only what the earlier ones left:
--
--  1. Items with the same `id`, or else the same `name`.
--  2. Items with equal values, leaving out the keys that the edit changed in every item. These pairs may be a
--     coincidence, so they give way to list order if the edit looks like a change of formula.
--  3. Items that are mostly alike in the keys that tell the items apart. Strings count double, and may be reworded.
--  4. Items in the same gap between pairs, unless nothing suggests that they are the same. A wrong pair would give one
--     item the other's state in silence, where a new item loses that state and is reported.

local journal = require("core/journal")

local likeness = journal.exclude_from_snapshot {}

local LABELS = { "id", "data.id", "name", "data.name" }
local IS_LABEL = { id = true, ["data.id"] = true, name = true, ["data.name"] = true }
local MAX_COMPARISONS, MAX_BYTES_COMPARED = 10000, 200
-- A row of a grid has so many keys that a few changed ones do not make it another row.
local MANY_KEYS = 8

---@alias Traits table<string|number, string|number|boolean> An item's plain values, and those of the tables that it holds.

---@class Lists
---@field olds Traits[]
---@field news Traits[]
---@field old_of table<integer, integer|false> By new index. False for an item that has a match outside these lists.
---@field is_taken table<integer, true> By old index.
---@field may_differ fun(old: integer, new: integer): boolean Whether having all its numbers changed leaves an item the same.
---@field are_strangers fun(old: integer, new: integer): boolean Whether two items must differ, unless every item does.

---@param lists Lists
---@param old integer?
---@param new integer?
local function pair(lists, old, new)
  if old and new and not lists.is_taken[old] and lists.old_of[new] == nil then
    lists.old_of[new], lists.is_taken[old] = old, true
  end
end

---@param items Traits[]
---@param key string
---@return table<any, integer|false> # False for a value that several have.
local function index_by(items, key)
  local indices = {}
  for index, traits in ipairs(items) do
    local value = traits[key]
    if value ~= nil and value == value then
      indices[value] = indices[value] == nil and index
    end
  end
  return indices
end

---@param lists Lists
local function pair_by_label(lists)
  for _, key in ipairs(LABELS) do
    local olds = index_by(lists.olds, key)
    for value, new in pairs(next(olds) and index_by(lists.news, key) or {}) do
      pair(lists, olds[value] or nil, new or nil)
    end
  end
end

---@param lists Lists
---@return table<any, true> stable The keys at which some old and some new item agree.
---@return table<any, integer> weights For the keys that tell items apart.
local function survey(lists)
  local values, stable, weights = {}, {}, {}
  for side, items in ipairs { lists.olds, lists.news } do
    local counts = {}
    for _, traits in ipairs(items) do
      for key, value in pairs(traits) do
        values[key], counts[key] = values[key] or {}, (counts[key] or 0) + 1
        if value == value then
          stable[key] = stable[key] or (side == 2 and values[key][value]) or nil
          values[key][value] = values[key][value] or side == 1 or nil
        end
        if value ~= items[1][key] or #lists.olds + #lists.news == 2 then
          weights[key] = type(value) == "string" and 2 or weights[key] or 1
        end
      end
    end
    for key, count in pairs(counts) do
      weights[key] = weights[key] or count < #items and (type(items[1][key]) == "string" and 2 or 1) or nil
    end
  end
  return stable, weights
end

---@param traits Traits
---@param keys? table<any, any> By default, all.
---@return string
function likeness.signature(traits, keys)
  local pieces = {}
  for key, value in pairs(traits) do
    pieces[#pieces + 1] = (keys or traits)[key] ~= nil and key .. "=" .. tostring(value) or nil
  end
  table.sort(pieces)
  return table.concat(pieces, ",")
end

---Whether, for each key, the new numbers are one affine function of the old ones.
---@param lists Lists
---@param stable table<any, true>
---@return boolean
local function is_affine_edit(lists, stable)
  local olds, news = lists.olds, lists.news
  for key in pairs(stable) do
    local first_old, first_new, slope = tonumber(olds[1][key]) or 0, tonumber(news[1][key]) or 0, nil
    for index = 2, #news do
      local old, new = olds[index][key] or 0, news[index][key] or 0
      if type(old) == "number" and type(new) == "number" then
        slope = slope or old ~= first_old and (new - first_new) / (old - first_old) or nil
        if math.abs(new - first_new - (slope or 0) * (old - first_old)) > 1e-6 then
          return false
        end
      elseif old ~= new then
        return false
      end
    end
  end
  return true
end

---@param lists Lists
---@param stable table<any, true>
---@param weights table<any, integer>
---@return boolean is_formula_edit
local function pair_by_value(lists, stable, weights)
  local waiting, found, count, has_strings, tells_apart = {}, {}, 0, false, next(weights) == nil
  for key, weight in pairs(weights) do
    has_strings, tells_apart = has_strings or weight > 1, tells_apart or stable[key]
  end
  for index = #lists.olds, 1, -1 do
    local key = likeness.signature(lists.olds[index], stable)
    waiting[key] = waiting[key] or {}
    waiting[key][#waiting[key] + 1] = not lists.is_taken[index] and index or nil
  end
  for index, traits in ipairs(tells_apart and #lists.olds + #lists.news > 2 and lists.news or {}) do
    found[index] = lists.old_of[index] == nil
        and table.remove(waiting[likeness.signature(traits, stable)] or {})
      or nil
    count = count + ((found[index] or lists.old_of[index]) and 1 or 0)
  end
  local is_formula_edit = #lists.olds == #lists.news
    and count < #lists.news
    and not has_strings
    and (count * 2 <= #lists.news or is_affine_edit(lists, stable))
  for new, old in pairs(found) do
    pair(lists, (old == new or not is_formula_edit) and old or nil, new)
  end
  return is_formula_edit
end

---The Dice coefficient of two strings' pairs of letters.
---@param a string
---@param b string
---@return number
local function string_likeness(a, b)
  a, b =
    string.lower(string.sub(a, 1, MAX_BYTES_COMPARED)), string.lower(string.sub(b, 1, MAX_BYTES_COMPARED))
  local counts, shared = {}, 0
  for at = 2, #a do
    local letters = string.byte(a, at - 1) * 256 + string.byte(a, at)
    counts[letters] = (counts[letters] or 0) + 1
  end
  for at = 2, #b do
    local letters = string.byte(b, at - 1) * 256 + string.byte(b, at)
    if (counts[letters] or 0) > 0 then
      counts[letters], shared = counts[letters] - 1, shared + 1
    end
  end
  return 2 * shared / math.max(#a + #b - 2, 1)
end

---@param old Traits
---@param new Traits
---@param weights table<any, integer>
---@return number score From 0 to 1.
---@return integer changed The weight of the keys that differ.
local function compare(old, new, weights)
  local alike, changed, all = 0, 0, 0
  for key, weight in pairs(weights) do
    local a, b = old[key], new[key]
    if a ~= b then
      local is_text = type(a) == "string" and type(b) == "string" and key ~= "id" and key ~= "data.id"
      local share = is_text and string_likeness(a --[[@as string]], b --[[@as string]]) or 0
      alike, changed, all = alike + (share >= 0.5 and share * weight or 0), changed + weight, all + weight
    elseif a ~= nil then
      alike, all = alike + weight, all + weight
    end
  end
  return all > 0 and alike / all or 1, changed
end

---For each side, the indices of the unpaired items, and for each of those the old index of the pair before it.
---@param lists Lists
---@return integer[] olds, integer[] news, table<integer, integer> old_gaps, table<integer, integer> new_gaps
local function leftovers(lists)
  local olds, news, old_gaps, new_gaps, is_anchor, gap = {}, {}, {}, {}, {}, 0
  for index = 1, #lists.news do
    gap = lists.old_of[index] or gap
    is_anchor[gap], new_gaps[index], news[#news + 1] = true, gap, lists.old_of[index] == nil and index or nil
  end
  gap = 0
  for index = 1, #lists.olds do
    gap = is_anchor[index] and index or gap
    old_gaps[index], olds[#olds + 1] = gap, not lists.is_taken[index] and index or nil
  end
  return olds, news, old_gaps, new_gaps
end

---@param lists Lists
---@param weights table<any, integer>
local function pair_by_likeness(lists, weights)
  local olds, news, old_gaps, new_gaps = leftovers(lists)
  local candidates = {}
  for _, old in ipairs(#olds * #news <= MAX_COMPARISONS and olds or {}) do
    for _, new in ipairs(news) do
      local score, is_near =
        compare(lists.olds[old], lists.news[new], weights), old_gaps[old] == new_gaps[new]
      if (score > 0.5 or is_near and score > 0.3) and not lists.are_strangers(old, new) then
        local rank = score + (is_near and 0.01 or 0) - math.abs(old - new) * 1e-9
        candidates[#candidates + 1] = { old = old, new = new, rank = rank, order = #candidates }
      end
    end
  end
  table.sort(candidates, function(a, b)
    return a.rank > b.rank or (a.rank == b.rank and a.order < b.order)
  end)
  for _, candidate in ipairs(candidates) do
    pair(lists, candidate.old, candidate.new)
  end
end

---@param lists Lists
---@param old integer
---@param new integer
---@param weights table<any, integer>
---@param is_alone boolean Whether each list has only this item.
---@return boolean
local function is_replacement(lists, old, new, weights, is_alone)
  local a, b = lists.olds[old], lists.news[new]
  local count, equal, has_new_label, has_new_text = 0, 0, false, false
  for key, value in pairs(a) do
    local is_new_text = type(value) == "string" and type(b[key]) == "string" and b[key] ~= value
    count, equal = count + 1, equal + (b[key] == value and 1 or 0)
    has_new_label = has_new_label or IS_LABEL[key] and b[key] ~= nil and b[key] ~= value
    has_new_text = has_new_text or is_new_text and weights[key] ~= nil
  end
  local score, changed = compare(a, b, weights)
  if lists.are_strangers(old, new) then
    return true
  elseif score > 0 or (count > MANY_KEYS and equal >= count * 0.75 and not has_new_label) then
    return false
  elseif is_alone then
    return has_new_label and changed > 2
  end
  return has_new_label or has_new_text or (changed > 1 and not lists.may_differ(old, new))
end

---@param lists Lists
---@param weights table<any, integer>
local function pair_in_gaps(lists, weights)
  local olds, news, old_gaps, new_gaps = leftovers(lists)
  local is_alone = #lists.olds + #lists.news == 2
  local is_all_edited = #olds == #lists.olds and not is_alone
  local gaps = {}
  for _, new in ipairs(news) do
    gaps[new_gaps[new]] = gaps[new_gaps[new]] or { olds = {} }
    table.insert(gaps[new_gaps[new]], new)
  end
  for _, old in ipairs(olds) do
    table.insert(gaps[old_gaps[old]] and gaps[old_gaps[old]].olds or {}, old)
  end
  local has_strings = false
  for _, weight in pairs(weights) do
    has_strings = has_strings or weight > 1
  end
  for _, gap in pairs(gaps) do
    local is_even = #gap == #gap.olds
    for index = 1, (is_even or is_all_edited and not has_strings) and math.min(#gap, #gap.olds) or 0 do
      if is_all_edited or not is_replacement(lists, gap.olds[index], gap[index], weights, is_alone) then
        pair(lists, gap.olds[index], gap[index])
      end
    end
  end
end

---Adds pairs to `lists.old_of`.
---@param lists Lists
function likeness.pair(lists)
  pair_by_label(lists)
  local stable, weights = survey(lists)
  if not pair_by_value(lists, stable, weights) then
    pair_by_likeness(lists, weights)
  end
  pair_in_gaps(lists, weights)
end

return likeness
