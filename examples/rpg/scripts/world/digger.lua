-- Digs the cave: ragged chambers with pillars, and winding tunnels between them. The map joins up the tiles.
local TUNNEL_RADIUS = 1.7
local PLAIN_FLOOR, LAST_PLAIN_FLOOR, LAST_FLOOR = 49, 52, 70

local digger = {}

---@param map ms.Tilemap
---@param column number
---@param row number
---@param radius number
local function dig_disc(map, column, row, radius)
  for y = math.max(math.ceil(row - radius), 2), math.min(row + radius, map.rows - 3) do
    for x = math.max(math.ceil(column - radius), 2), math.min(column + radius, map.columns - 3) do
      if (x - column) ^ 2 + (y - row) ^ 2 <= radius ^ 2 then
        map:set_tile("walls", x, y, false)
      end
    end
  end
end

---@param map ms.Tilemap
---@param chamber emberfall.Chamber
local function dig_chamber(map, chamber)
  local column, row, radius = chamber.column, chamber.row, chamber.radius
  dig_disc(map, column, row, radius - 0.5)
  for _ = 1, 7 do
    local angle = math.random() * 2 * math.pi
    dig_disc(
      map,
      column + math.cos(angle) * radius * 0.8,
      row + math.sin(angle) * radius * 0.45,
      radius * 0.55
    )
  end
  for _, pillar in ipairs(chamber.pillars or {}) do
    map:fill("walls", "rock", column + pillar[1], row + pillar[2], math.random(2), 2)
  end
end

---@param map ms.Tilemap
---@param from emberfall.Chamber
---@param to emberfall.Chamber
local function dig_tunnel(map, from, to)
  local bend_x, bend_y = math.random(-2, 2), math.random(-2, 2)
  for step = 0, 40 do
    local share = step / 40
    local sway = math.sin(share * 2 * math.pi)
    local column = from.column + (to.column - from.column) * share + sway * bend_x
    local row = from.row + (to.row - from.row) * share + sway * bend_y
    dig_disc(map, column, row, TUNNEL_RADIUS)
  end
end

---Tunnels come last, so that no pillar blocks one.
---@param map ms.Tilemap
---@param chambers emberfall.Chamber[]
function digger.dig(map, chambers)
  map:fill("walls", "rock")
  for row = 0, map.rows - 1 do
    for column = 0, map.columns - 1 do
      local last = math.random() < 0.13 and LAST_FLOOR or LAST_PLAIN_FLOOR
      map:set_tile("floor", column, row, math.random(PLAIN_FLOOR, last))
    end
  end
  for _, chamber in ipairs(chambers) do
    dig_chamber(map, chamber)
  end
  for _, chamber in ipairs(chambers) do
    if chamber.from then
      dig_tunnel(map, chambers[chamber.from], chamber)
    end
  end
end

return digger
