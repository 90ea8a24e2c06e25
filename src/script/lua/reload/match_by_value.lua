-- Matches objects that have the same origin, such as the bricks created by one loop, by their values.
--
-- Each object gets a signature of its primitive values, leaving out the keys that the edit changed in every object, and
-- equal signatures are paired. If the lists are equally long and only some objects pair up, those pairs may be a
-- coincidence. They are discarded, in favour of list order, if they cover at most half of the objects or if the edit
-- is an affine change of the values.

local journal = require("core/journal")
local snapshot = require("reload/snapshot")

local IS_OBJECT = snapshot.IS_OBJECT

local match_by_value = journal.exclude_from_snapshot {}

---@param value any
---@return string
local function text_of(value)
  return (type(value) == "userdata" or IS_OBJECT[type(value)]) and "" or tostring(value)
end

---The keys at which some old and some new object agree. The edit has changed the other keys in every object.
---@param olds table[]
---@param news table[]
---@return table<any, true>
local function stable_keys(olds, news)
  local values, stable = {}, {}
  for _, view in ipairs(olds) do
    for key, value in next, view do
      if not IS_OBJECT[type(key)] then
        values[key] = values[key] or {}
        values[key][text_of(value)] = true
      end
    end
  end
  for _, view in ipairs(news) do
    for key, value in next, view do
      if values[key] and values[key][text_of(value)] then
        stable[key] = true
      end
    end
  end
  return stable
end

---@param view table
---@param stable table<any, true>
---@return string
local function signature(view, stable)
  local pieces = {}
  for key, value in next, view do
    pieces[#pieces + 1] = stable[key] and tostring(key) .. "=" .. text_of(value) or nil
  end
  table.sort(pieces)
  return table.concat(pieces, ",")
end

---Whether, for each key, the new numbers are one affine function of the old ones, as when a formula is edited.
---@param olds table[]
---@param news table[]
---@param stable table<any, true>
---@return boolean
local function is_affine_edit(olds, news, stable)
  for key in pairs(stable) do
    local first_old, first_new, slope = tonumber(olds[1][key]) or 0, tonumber(news[1][key]) or 0, nil
    for index = 2, #news do
      local old, new = olds[index][key] or 0, news[index][key] or 0
      if type(old) == "number" and type(new) == "number" then
        slope = slope or old ~= first_old and (new - first_new) / (old - first_old) or nil
        if math.abs(new - first_new - (slope or 0) * (old - first_old)) > 1e-6 then
          return false
        end
      elseif text_of(old) ~= text_of(new) then
        return false
      end
    end
  end
  return true
end

---Maps the index of each new view to that of an old view with the same values. Empty if order is the better guide.
---@param olds table[]
---@param news table[]
---@return table<integer, integer>
function match_by_value.find(olds, news)
  local stable, waiting, found, count = stable_keys(olds, news), {}, {}, 0
  for index = #olds, 1, -1 do
    local key = signature(olds[index], stable)
    waiting[key] = waiting[key] or {}
    table.insert(waiting[key], index)
  end
  for index, view in ipairs(news) do
    found[index] = table.remove(waiting[signature(view, stable)] or {})
    count = count + (found[index] and 1 or 0)
  end
  local is_in_order = #olds == #news
    and count < #news
    and (count * 2 <= #news or is_affine_edit(olds, news, stable))
  return is_in_order and {} or found
end

return match_by_value
