-- What the hero can carry. The bag's widgets read the icons, tooltips, kinds and stacks from here.
local art = require "art"
local ms = require "moonstage"

local items = { BAG_SIZE = 12 }

---@type table<string, table>
items.CATALOG = {
  sword = { frame = 1 },
  potion = { frame = 2, stack = 5, heals = 4 },
  ember = { frame = 3 },
  jelly = { frame = 4, stack = 20 },
  wing = { frame = 5, stack = 20 },
  charm = { frame = 6, kind = "jewel", wards = true },
  ring = { frame = 7, kind = "jewel", pace = 1.25 },
}
for id, item in pairs(items.CATALOG) do
  item.icon, item.name = { image = art.items, frame = item.frame }, ms.tr("item-" .. id)
  local about = ms.tr("item-" .. id .. "-description")
  item.tooltip = ms.markup("[gold]{name}[/gold]\n{about}", { name = item.name, about = about })
end

---Adds one to a stack, or else to the first empty slot.
---@param bag table
---@param id string
---@return boolean has_fitted
function items.add(bag, id)
  local empty
  for key = 1, items.BAG_SIZE do
    local item = bag[key]
    if item and item.id == id and item.count < (items.CATALOG[id].stack or 1) then
      item.count = item.count + 1
      return true
    end
    empty = empty or not item and key
  end
  if empty then
    bag[empty] = { id = id, count = 1 }
  end
  return empty ~= false
end

return items
