-- Decides which of a parent's children of one class and name is which of the saved ones, so that each keeps its handlers.
--
-- The same scripts give an entity the same birth (`saved_tree.birth_of`). Edited ones may not, which shows when entities
-- that look alike and stand in one place have different births.

local pairing = {}

---@class Likeness
---@field birth integer
---@field look string Its size, colour and picture.
---@field place string Its look and its position.

---@param birth integer
---@param properties table<string, any> As they are saved.
---@param asset_path? string
---@return Likeness
function pairing.likeness(birth, properties, asset_path)
  local look = { asset_path or "" }
  for index, key in ipairs { "width", "height", "red", "green", "blue" } do
    look[index + 1] = tostring(tonumber(properties[key]))
  end
  local text = table.concat(look, " ")
  local place = string.format("%s %s %s", text, tonumber(properties.x), tonumber(properties.y))
  return { birth = birth, look = text, place = place }
end

---@param present Likeness[]
---@param key string
---@param is_taken table<integer, any>
---@return table<any, integer[]> # The indices that have each value, last first.
local function index_by(present, key, is_taken)
  local by_value = {}
  for index = #present, 1, -1 do
    if not is_taken[index] then
      local value = present[index][key] or ""
      by_value[value] = by_value[value] or {}
      table.insert(by_value[value], index)
    end
  end
  return by_value
end

---@param saved Likeness[]
---@param present Likeness[]
---@return boolean
local function have_same_births(saved, present)
  local by_place, by_look, votes = index_by(present, "place", {}), index_by(present, "look", {}), 0
  for _, one in ipairs(saved) do
    local twins = by_place[one.place] or by_look[one.look]
    if twins and #twins == 1 then
      votes = votes + (present[twins[1]].birth == one.birth and 1 or -1)
    end
  end
  return votes >= 0
end

---@param saved Likeness[]
---@param present Likeness[]
---@param last_birth integer? A saved entity that was born later is from play. Nil if these very entities were saved.
---@return table<integer, integer> # For each of `saved` that has a partner, its index in `present`.
function pairing.match(saved, present, last_birth)
  local partners, is_taken = {}, {}
  local keys = not have_same_births(saved, present) and { "place", "look", "order" }
    or last_birth and { "birth", "place", "look", "order" }
    or { "birth" }
  for _, key in ipairs(keys) do
    local by_value = index_by(present, key, is_taken)
    for index, one in ipairs(saved) do
      local is_sought = not partners[index] and (key ~= "order" or one.birth <= (last_birth or math.huge))
      local partner = is_sought and table.remove(by_value[one[key] or ""] or {})
      if partner then
        partners[index], is_taken[partner] = partner, true
      end
    end
  end
  return partners
end

return pairing
