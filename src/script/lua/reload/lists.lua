-- Three-way merge of a script's list that both the edit and play have changed. Once items have been inserted, removed
-- or moved, an index no longer identifies an item, so items are matched by value (objects by identity). The edit's
-- insertions and removals are applied to the live list, and sequence.lua merges the order.

local journal = require("core/journal")
local sequence = require("reload/sequence")
local snapshot = require("reload/snapshot")
local undo = require("reload/undo")
local wording = require("reload/wording")

local lists = journal.exclude_from_snapshot {}

local MAX_COMPARISONS = 10000

---@param subject table
---@param replaced table
---@return any[]
local function items_of(subject, replaced)
  local items = {}
  for index = 1, math.huge do
    local item = rawget(subject, index)
    if item == nil or item ~= item then
      break
    end
    items[index] = replaced[item] or item
  end
  return items
end

---Replaces each item with a token, to make duplicates distinct. The nth occurrence of a value gets the same token in
---every list.
---@param ... any[]
---@return { item: any }[] ...
local function tokens_of(...)
  local tokens, results = {}, {}
  for place, items in ipairs { ... } do
    local counts = {}
    results[place] = {}
    for index, item in ipairs(items) do
      counts[item], tokens[item] = (counts[item] or 0) + 1, tokens[item] or {}
      tokens[item][counts[item]] = tokens[item][counts[item]] or { item = item }
      results[place][index] = tokens[item][counts[item]]
    end
  end
  return unpack(results)
end

---@param subject table
---@param length integer
---@param built_length integer
---@return boolean
local function has_holes(subject, length, built_length)
  for index = length + 2, built_length do
    if rawget(subject, index) ~= nil then
      return true
    end
  end
  return false
end

---Whether play has moved items, as opposed to overwriting them. False if the lists contain duplicates.
---@param old any[]
---@param live any[]
---@return boolean
local function has_moved(old, live)
  local in_old, in_live, moved = sequence.indices(old), sequence.indices(live), false
  for index, item in ipairs(live) do
    if in_live[item] ~= index or in_old[old[index]] ~= index then
      return false
    end
    moved = moved or (in_old[item] or index) ~= index
  end
  return moved
end

---@param items any[]
---@param others any[]
---@return string[]
local function strings_only_in(items, others)
  local in_others, found = sequence.indices(others), {}
  for _, item in ipairs(items) do
    found[#found + 1] = type(item) == "string" and not in_others[item] and item or nil
  end
  return found
end

---Gives the strings that the edit has reworded their new text, so that one which play removed stays removed.
---@param old any[]
---@param new any[]
---@param live any[]
---@return any[] old, any[] live
local function reworded(old, new, live)
  local removed, added, becomes = strings_only_in(old, new), strings_only_in(new, old), {}
  for _, text in ipairs(#removed * #added <= MAX_COMPARISONS and removed or {}) do
    local best, best_likeness = nil, 0
    for index, other in ipairs(added) do
      local likeness = wording.likeness(text, other)
      if likeness >= wording.ALIKE and likeness > best_likeness then
        best, best_likeness = index, likeness
      end
    end
    becomes[text] = becomes[text] or best and table.remove(added, best)
  end
  return items_of(old, becomes), items_of(live, becomes)
end

---@param old any[]
---@param new any[]
---@param live any[]
---@return any[]
local function merge_items(old, new, live)
  old, live = reworded(old, new, live)
  old, new, live = tokens_of(old, new, live)
  local in_old, in_new, in_live, kept =
    sequence.indices(old), sequence.indices(new), sequence.indices(live), {}
  for _, token in ipairs(live) do
    kept[#kept + 1] = (in_new[token] or not in_old[token]) and token or nil
  end
  for _, token in ipairs(new) do
    kept[#kept + 1] = not in_old[token] and not in_live[token] and token or nil
  end
  local merged = sequence.merge(kept, old, new)
  for index, token in ipairs(merged) do
    merged[index] = token.item
  end
  return merged
end

---Whether a merge has changed the order of the items that it kept.
---@param live any[]
---@param merged any[]
---@return boolean
local function is_reordered(live, merged)
  local before, after = tokens_of(live, merged)
  return not sequence.equal(
    sequence.within(before, sequence.indices(after)),
    sequence.within(after, sequence.indices(before))
  )
end

---@param key any
---@param count integer
---@return boolean
function lists.is_index(key, count)
  return type(key) == "number" and key >= 1 and key <= count and key % 1 == 0
end

---Returns the merged items and how many leading indices they stand for, or nil and 0 if the changes should be written
---index by index. If it reorders a list that play has changed, it also returns the list as play had it.
---@param subject table
---@param old_view table
---@param new_view table
---@param replaced table
---@return any[]?, integer, any[]?
function lists.merge(subject, old_view, new_view, replaced)
  if old_view[1] == nil and new_view[1] == nil then
    return nil, 0
  end
  local old, new = items_of(old_view, replaced), items_of(new_view, replaced)
  if sequence.equal(old, new) then
    return nil, 0
  end
  local live, merged = items_of(subject, replaced), nil
  local is_grid = #live == #old and not snapshot.IS_OBJECT[type(new[1])] and not has_moved(old, live)
  local before_edit, after_edit = undo.find_list(subject, new)
  local has_only_grown = #live > #old + MAX_COMPARISONS
    and sequence.equal(old, table.move(live, 1, #old, 1, {}))
  if has_only_grown then
    -- A log or a leak, whose items are not worth matching one by one.
    merged = table.move(live, #old + 1, #live, #new + 1, table.move(new, 1, #new, 1, {}))
  elseif before_edit and after_edit then
    merged = merge_items(after_edit, before_edit, live)
  elseif not (is_grid or sequence.equal(old, live) or has_holes(subject, #live, #old)) then
    merged = merge_items(old, new, live)
  end
  undo.note_list(subject, old, merged and live, merged)
  if not merged then
    return nil, 0
  end
  return merged,
    math.max(#old, #new, #live, #merged),
    not before_edit and not has_only_grown and is_reordered(live, merged) and live or nil
end

return lists
