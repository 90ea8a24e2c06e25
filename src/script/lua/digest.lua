-- Lua's share of `--hash`: every living entity's name, data and class fields.

local ordered = require("ordered")
local store = require("store")

---@return string
return function()
  local pieces, numbers, queue = {}, {}, {}

  -- Tables are written by the order in which they are met, so cycles and depth need no care.
  local function write(value)
    local piece = type(value)
    if piece == "number" then
      piece = string.format("%a", value)
    elseif piece == "string" then
      piece = #value .. ":" .. value
    elseif piece == "boolean" then
      piece = tostring(value)
    elseif store.is_entity(value) then
      piece = "entity " .. store.age(value)
    elseif piece == "table" then
      if not numbers[value] then
        queue[#queue + 1] = value
        numbers[value] = #queue
      end
      piece = "table " .. numbers[value]
    end
    pieces[#pieces + 1] = piece
  end

  for slot, entity in ipairs(store.handles) do
    local own = entity and store.fields[slot]
    local copy = {}
    for key, value in pairs(own or {}) do
      copy[key] = value
    end
    for key, value in ordered.pairs(entity and store.copy_numbers(slot, copy) or copy) do
      -- Reading `data` makes an empty one, which is no change to the game.
      if key ~= "data" or next(value) ~= nil then
        write(slot)
        write(key)
        write(value)
      end
    end
  end
  for _, subject in ipairs(queue) do
    pieces[#pieces + 1] = "{"
    for key, value in ordered.next, subject do
      -- Keys of other types have no order that repeats.
      if type(key) == "number" or type(key) == "string" or type(key) == "boolean" or store.is_entity(key) then
        write(key)
        write(value)
      end
    end
  end
  return table.concat(pieces, ",")
end
