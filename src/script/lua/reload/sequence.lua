-- Three-way merge of the order of a list: children, handlers, runs, or a script's own list.

local journal = require("core/journal")

local sequence = journal.exclude_from_snapshot {}

local FRONT = {}

---@param list any[]
---@return table<any, integer>
function sequence.indices(list)
  local indices = {}
  for index, item in ipairs(list) do
    indices[item] = index
  end
  return indices
end

---@param a any[]
---@param b any[]
---@return boolean
function sequence.equal(a, b)
  for index = 1, math.max(#a, #b) do
    if not rawequal(a[index], b[index]) then
      return false
    end
  end
  return true
end

---@param list any[]
---@param set table
---@return any[]
function sequence.within(list, set)
  local kept = {}
  for _, item in ipairs(list) do
    if set[item] then
      kept[#kept + 1] = item
    end
  end
  return kept
end

---Returns `live` reordered. An item that only `new` has goes after its predecessor there. Items that both builds have
---take the new order if the builds disagree, and otherwise stay as play left them.
---@param live any[]
---@param base any[]
---@param new any[]
---@return any[]
function sequence.merge(live, base, new)
  local in_live, in_base, in_new = sequence.indices(live), sequence.indices(base), sequence.indices(new)
  local followers, anchor, survivors = { [FRONT] = {} }, FRONT, {}
  for _, item in ipairs(sequence.within(new, in_live)) do
    if in_base[item] then
      anchor, followers[item], survivors[#survivors + 1] = item, {}, item
    else
      table.insert(followers[anchor], item)
    end
  end
  local is_shuffled = not sequence.equal(sequence.within(base, in_new), sequence.within(new, in_base))
  local merged, placed = followers[FRONT], 0
  for index, item in ipairs(live) do
    if not in_new[item] or in_live[item] ~= index then
      merged[#merged + 1] = item
    elseif in_base[item] then
      placed = placed + 1
      item = is_shuffled and survivors[placed] or item
      merged[#merged + 1] = item
      table.move(followers[item], 1, #followers[item], #merged + 1, merged)
    end
  end
  return merged
end

return sequence
