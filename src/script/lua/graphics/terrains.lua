-- A tilemap's `terrains`: where the tiles of a terrain are on a sheet. A tile's mask has a bit for each neighbour that is
-- of the same terrain, clockwise from north.

local check = require("core/check")
local errors = require("core/errors")
local interned = require("core/interned")
local serialize = require("sandbox/serialize")

local terrains = {}

local MAX_TERRAINS, MAX_TILES, MAX_FIRST = 256, 1024, 65536

terrains.KEYS = { first = true, layout = true }

local ascending = {}
for mask = 0, 255 do
  local turned = bit.band(bit.bor(mask * 2, bit.rshift(mask, 7)), bit.bor(bit.rshift(mask, 1), mask * 128))
  ascending[#ascending + 1] = bit.band(mask, bit.bor(0x55, turned)) == mask and mask or nil
end

terrains.LAYOUTS = {
  ascending = { masks = ascending },
  -- stylua: ignore
  godot = {
    columns = 12,
    masks = {
      16, 20, 84, 80, 213, 92, 116, 87, 28, 125, 124, 112,
      17, 21, 85, 81, 29, 127, 253, 113, 31, 119, false, 245,
      1, 5, 69, 65, 23, 223, 247, 209, 95, 255, 221, 241,
      0, 4, 68, 64, 117, 71, 197, 93, 7, 199, 215, 193,
    },
  },
}

---@param layout any
---@return { masks: (integer|false)[], columns: integer? }
local function read_layout(layout)
  if type(layout) ~= "table" then
    return check.choice(layout or "godot", "a terrain's layout", terrains.LAYOUTS)
  end
  local masks = {}
  for index = 1, check.whole(#layout, "the length of a terrain's layout", 1, MAX_TILES) do
    masks[index] = layout[index] and check.whole(layout[index], "layout[" .. index .. "]", 0, 255)
  end
  return { masks = masks }
end

---@param value any
---@param key string
---@return table[] # Interned, and sorted by name.
function terrains.read(value, key)
  local list = {}
  for name in pairs(check.table(value, key)) do
    check.text(name, "a terrain's name")
  end
  for index, name in ipairs(errors.keys_of(value)) do
    check.whole(index, "the number of terrains", 1, MAX_TERRAINS)
    local given = type(value[name]) == "table"
        and check.options(value[name], "the terrain " .. name, terrains.KEYS)
      or { first = value[name] }
    local layout = read_layout(given.layout)
    list[index] = {
      name = name,
      first = check.whole(given.first or 1, "the first tile of " .. name, 1, MAX_FIRST),
      masks = layout.masks,
      columns = layout.columns,
      layout = type(given.layout) == "string" and given.layout or given.layout and layout.masks or nil,
    }
  end
  return interned.intern("terrains", serialize.encode(list, key), list)
end

---The table that `read` would turn into this list.
---@param list table[]
---@return table
function terrains.describe(list)
  local described = {}
  for _, terrain in ipairs(list) do
    local layout = type(terrain.layout) == "table" and { unpack(terrain.layout) } or terrain.layout
    described[terrain.name] = { first = terrain.first, layout = layout }
  end
  return described
end

return terrains
