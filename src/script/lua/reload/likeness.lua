-- Matches the items of two versions of a list, such as the bricks that one loop makes or the rows of a table of quests.
-- Each pass pairs only what the earlier ones left:
--
--  1. Items with the same `id`, or else the same `name`.
--  2. The cells or rows of a grid, by their index. They repeat, so their values do not identify them.
--  3. Items with equal values, leaving out the keys that the edit changed in every item. These pairs may be a
--     coincidence, so they give way to list order if the edit looks like a change of formula.
--  4. Items that are mostly alike in the keys that tell the items apart. A title counts most, and may be reworded.
--  5. Items in the same gap between pairs, unless they look unrelated. A wrong pair would give one item the other's
--     state in silence, where a new item loses that state and is reported.

local journal = require("core/journal")
local wording = require("reload/wording")

local likeness = journal.exclude_from_snapshot {}

local LABELS = { "id", "data.id", "name", "data.name" }
local IS_LABEL = { id = true, ["data.id"] = true, name = true, ["data.name"] = true }
local IS_TITLE_KEY = { id = true, name = true, title = true, label = true, text = true }
local TITLE_WEIGHT, STRING_WEIGHT = 4, 2
local MAX_COMPARISONS = 10000
-- A row of a grid has so many keys that a few changed ones do not make it another row.
local MANY_KEYS = 8

---@alias Traits table<string|number, string|number|boolean> An item's plain values, and those of the tables that it holds.

---@class Lists
---@field olds Traits[]
---@field news Traits[]
---@field old_of table<integer, integer|false> By new index. False for an item that has a match outside these lists.
---@field is_taken table<integer, true> By old index.
---@field is_in_play fun(old: integer): boolean Whether it is a living entity, which stays itself however it is edited.
---@field are_strangers fun(old: integer, new: integer): boolean Whether two items must differ, unless every item does.

---What the two lists have in common, and what tells their items apart.
---@class Survey
---@field codes table<any, table<any, integer>> By key and value: a number that stands for the two.
---@field stable table<any, true> The keys at which some old and some new item agree.
---@field weights table<any, integer> For the keys that differ between the items of a list.
---@field has_strings boolean Whether any of those has strings.
---@field is_alone boolean Each list has one item, and all its keys have weights.
---@field indices table<any, table<any, integer|false>> Of the old items, by key and value.
---@field word_counts table<any, table<string, integer>> By key.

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

---@param key any
---@param value any
---@return integer
local function weight_of(key, value)
  if type(value) ~= "string" then
    return 1
  end
  return (IS_TITLE_KEY[string.match(key, "%w*$")] or string.find(value, " ", 1, true)) and TITLE_WEIGHT
    or STRING_WEIGHT
end

---@param lists Lists
---@return Survey
local function survey_of(lists)
  local codes, stable, weights, is_alone, count = {}, {}, {}, #lists.olds + #lists.news == 2, 0
  for side, items in ipairs { lists.olds, lists.news } do
    local old_count = count
    for _, traits in ipairs(items) do
      for key, value in pairs(traits) do
        local by_value = codes[key] or {}
        codes[key], value = by_value, value ~= value and "NaN" or value
        if not by_value[value] then
          count = count + 1
          by_value[value] = count
        elseif side == 2 and by_value[value] <= old_count then
          stable[key] = true
        end
        if (value ~= items[1][key] or is_alone) and (type(value) == "string" or not weights[key]) then
          weights[key] = math.max(weights[key] or 0, weight_of(key, value))
        end
      end
      for key, value in pairs(items[1]) do
        weights[key] = weights[key] or traits[key] == nil and weight_of(key, value) or nil
      end
    end
  end
  local has_strings = false
  for _, weight in pairs(weights) do
    has_strings = has_strings or weight > 1
  end
  return {
    codes = codes,
    stable = stable,
    weights = weights,
    has_strings = has_strings,
    is_alone = is_alone,
    indices = {},
    word_counts = {},
  }
end

---What identifies an item outside its list: its `id` or `name`, or else all its values if one is a title.
---@param traits Traits
---@return string?
function likeness.label_of(traits)
  for _, key in ipairs(LABELS) do
    if traits[key] ~= nil then
      -- Each list may number its items from 1.
      return likeness.signature(traits, type(traits[key]) == "string" and IS_LABEL or nil)
    end
  end
  for key, value in pairs(traits) do
    if weight_of(key, value) == TITLE_WEIGHT then
      return likeness.signature(traits)
    end
  end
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

---Spreads small numbers over 40 bits, so that different sets of them have different sums.
---@param code integer
---@return number
local function scrambled(code)
  return math.floor(math.sqrt(code + math.pi) % 1 * 2 ^ 40)
end

---A hash of each item's values at the stable keys, and how many items share theirs with another.
---@param items Traits[]
---@param survey Survey
---@return number[] signatures, integer repeats
local function signatures_of(items, survey)
  local signatures, counts, repeats = {}, {}, 0
  for index, traits in ipairs(items) do
    local signature = 0
    for key, value in pairs(traits) do
      if survey.stable[key] then
        signature = signature + scrambled(survey.codes[key][value ~= value and "NaN" or value])
      end
    end
    signatures[index], counts[signature] = signature, (counts[signature] or 0) + 1
    repeats = repeats + (counts[signature] == 2 and 2 or counts[signature] > 2 and 1 or 0)
  end
  return signatures, repeats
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

---For each new item, an old one with its signature. Among several, that is the one at its index, counted from the start
---or else from the end.
---@param lists Lists
---@param olds number[]
---@param news number[]
---@return table<integer, integer>
local function find_equal(lists, olds, news)
  local found, is_found, waiting, growth = {}, {}, {}, #news - #olds
  local function try(old, new)
    local is_equal = olds[old] == news[new]
    if is_equal and not (lists.is_taken[old] or is_found[old] or found[new]) and lists.old_of[new] == nil then
      found[new], is_found[old] = old, true
    end
    return is_equal
  end
  for index = 1, #news do
    if not try(index, index) and growth ~= 0 then
      break
    end
  end
  for index = #news, 1, -1 do
    if not try(index - growth, index) then
      break
    end
  end
  for index = #olds, 1, -1 do
    if not (lists.is_taken[index] or is_found[index]) then
      waiting[olds[index]] = waiting[olds[index]] or {}
      table.insert(waiting[olds[index]], index)
    end
  end
  for index, signature in ipairs(news) do
    found[index] = found[index]
      or lists.old_of[index] == nil and table.remove(waiting[signature] or {})
      or nil
  end
  return found
end

---@param lists Lists
---@param survey Survey
---@return boolean is_formula_edit
local function pair_by_value(lists, survey)
  local tells_apart, count = next(survey.weights) == nil, #lists.news
  for key in pairs(survey.weights) do
    tells_apart = tells_apart or survey.stable[key] == true
  end
  local olds, old_repeats = signatures_of(lists.olds, survey)
  local news, new_repeats = signatures_of(lists.news, survey)
  local repeats, is_row = math.max(old_repeats, new_repeats), lists.news[1][1] ~= nil
  if #olds == count and tells_apart and (repeats * 2 > count or is_row and repeats > 0) then
    for index = 1, count do
      pair(lists, index, index)
    end
    return true
  end
  local found, paired = tells_apart and not survey.is_alone and find_equal(lists, olds, news) or {}, 0
  for index = 1, count do
    paired = paired + ((found[index] or lists.old_of[index]) and 1 or 0)
  end
  local is_formula_edit = #olds == count
    and paired < count
    and not survey.has_strings
    and (paired * 2 <= count or is_affine_edit(lists, survey.stable))
  for new, old in pairs(found) do
    pair(lists, (old == new or not is_formula_edit) and old or nil, new)
  end
  return is_formula_edit
end

---@param lists Lists
---@param survey Survey
---@param key any
---@return table<string, integer>
local function word_counts_at(lists, survey, key)
  if not survey.word_counts[key] then
    local texts = { {}, {} }
    for side, items in ipairs { lists.olds, lists.news } do
      for _, traits in ipairs(items) do
        texts[side][#texts[side] + 1] = type(traits[key]) == "string" and traits[key] or nil
      end
    end
    survey.word_counts[key] = wording.count_words(texts[1], texts[2])
  end
  return survey.word_counts[key]
end

---@param lists Lists
---@param survey Survey
---@param old Traits
---@param new Traits
---@return number score From 0 to 1.
---@return integer changed The weight of the keys that differ.
---@return boolean shares_a_string
local function compare(lists, survey, old, new)
  local alike, changed, all, shares_a_string = 0, 0, 0, false
  for key, weight in pairs(survey.weights) do
    local a, b = old[key], new[key]
    local share = a == b and 1 or 0
    if a ~= b and type(a) == "string" and type(b) == "string" and key ~= "id" and key ~= "data.id" then
      share = wording.likeness(a, b, word_counts_at(lists, survey, key))
      share = share >= wording.ALIKE and share or 0
    end
    if a ~= nil or b ~= nil then
      alike, all, changed = alike + share * weight, all + weight, changed + (a == b and 0 or weight)
      shares_a_string = shares_a_string or type(a) == "string" and share > 0
    end
  end
  return all > 0 and alike / all or 1, changed, shares_a_string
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
---@param survey Survey
local function pair_by_likeness(lists, survey)
  local olds, news, old_gaps, new_gaps = leftovers(lists)
  local candidates = {}
  for _, old in ipairs(#olds * #news <= MAX_COMPARISONS and olds or {}) do
    for _, new in ipairs(news) do
      local score, _, shares_a_string = compare(lists, survey, lists.olds[old], lists.news[new])
      local is_near = old_gaps[old] == new_gaps[new]
      if
        (score > 0.5 or is_near and (score == 0.5 or shares_a_string)) and not lists.are_strangers(old, new)
      then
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
---@param survey Survey
---@param key any
---@return table<any, integer|false>
local function indices_at(lists, survey, key)
  survey.indices[key] = survey.indices[key] or index_by(lists.olds, key)
  return survey.indices[key]
end

---Whether an item is unrelated to the one whose place it takes.
---@param lists Lists
---@param survey Survey
---@param old integer
---@param new integer
---@return boolean
local function is_replacement(lists, survey, old, new)
  local a, b = lists.olds[old], lists.news[new]
  local count, equal, has_new_label, has_new_phrase, heaviest = 0, 0, false, false, 0
  for key, value in pairs(a) do
    local is_changed = b[key] ~= nil and b[key] ~= value
    count, equal = count + 1, equal + (b[key] == value and 1 or 0)
    has_new_label = has_new_label or is_changed and IS_LABEL[key] == true
    has_new_phrase = has_new_phrase or is_changed and string.find(tostring(value), " ") ~= nil
    heaviest = math.max(heaviest, is_changed and survey.weights[key] or 0)
  end
  local score, changed = compare(lists, survey, a, b)
  if lists.are_strangers(old, new) then
    return true
  elseif lists.is_in_play(old) or count > MANY_KEYS and equal >= count * 0.75 and heaviest < TITLE_WEIGHT then
    return false
  elseif survey.is_alone then
    return score == 0 and has_new_label and changed > heaviest
  end
  -- With one word changed, an item is merely renamed if a value that is its alone is still there.
  for key in pairs(changed == heaviest and not has_new_phrase and survey.weights or {}) do
    if a[key] ~= nil and a[key] == b[key] and indices_at(lists, survey, key)[a[key]] then
      return false
    end
  end
  return heaviest == TITLE_WEIGHT or score == 0 and (has_new_label or changed > 1)
end

---@param lists Lists
---@param survey Survey
local function pair_in_gaps(lists, survey)
  local olds, news, old_gaps, new_gaps = leftovers(lists)
  local is_all_edited, gaps = #olds == #lists.olds and not survey.is_alone, {}
  for _, new in ipairs(news) do
    gaps[new_gaps[new]] = gaps[new_gaps[new]] or { olds = {} }
    table.insert(gaps[new_gaps[new]], new)
  end
  for _, old in ipairs(olds) do
    table.insert(gaps[old_gaps[old]] and gaps[old_gaps[old]].olds or {}, old)
  end
  for _, gap in pairs(gaps) do
    local is_even = #gap == #gap.olds
    for index = 1, (is_even or is_all_edited and not survey.has_strings) and math.min(#gap, #gap.olds) or 0 do
      if is_all_edited or not is_replacement(lists, survey, gap.olds[index], gap[index]) then
        pair(lists, gap.olds[index], gap[index])
      end
    end
  end
end

---Adds pairs to `lists.old_of`.
---@param lists Lists
function likeness.pair(lists)
  pair_by_label(lists)
  local survey = survey_of(lists)
  if not pair_by_value(lists, survey) then
    pair_by_likeness(lists, survey)
  end
  pair_in_gaps(lists, survey)
end

return likeness
