-- What the tests share. The tiles of tiles.svg are red, green, blue, and one whose left half is white.

local ms = require("moonstage")

local worlds = {}

local LETTERS =
  { ff0000 = "R", ["00ff00"] = "G", ["0000ff"] = "B", ffffff = "W", ffff00 = "Y", ["000000"] = "." }

---A letter for the colour at each x and y that follow.
function worlds.at(t, x, y, ...)
  local color = x and string.format("%02x%02x%02x", t:pixel(x, y))
  return x and (LETTERS[color] or "(" .. color .. ")") .. worlds.at(t, ...) or ""
end

function worlds.sheet(name)
  return ms.load.sheet(name or "tiles.svg", { frame_width = 8, frame_height = 8, filter = "nearest" })
end

---A tilemap whose top left is the scene's.
function worlds.tilemap(t, properties)
  properties.anchor_x, properties.anchor_y = 0, 0
  return t.scene:add(ms.tilemap(properties))
end

---A layer's ids, as one string for each row.
function worlds.ids(map, layer)
  local rows = {}
  for row = 0, map.rows - 1 do
    local ids = {}
    for column = 0, map.columns - 1 do
      ids[column + 1] = map:get_tile(layer or "tiles", column, row)
    end
    rows[row + 1] = table.concat(ids, " ")
  end
  return rows
end

---Rows in which about this share of the cells is "#", and the rest ".".
function worlds.noise(columns, rows, share)
  local lines = {}
  for row = 1, rows do
    lines[row] = string.rep(".", columns):gsub(".", function()
      return math.random() < share and "#" or "."
    end)
  end
  return lines
end

return worlds
