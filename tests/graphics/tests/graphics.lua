-- What the tests share. Fixtures are 8x8, and "quarters" is red, green, blue and white in reading order.

local ms = require("moonstage")

local graphics = {}

function graphics.color(t, x, y)
  return string.format("%02x%02x%02x", t:pixel(x, y))
end

local NAMES = {
  ff0000 = "R",
  ["00ff00"] = "G",
  ["0000ff"] = "B",
  ffffff = "W",
  ff00ff = "M",
  ffff00 = "Y",
  ["000000"] = ".",
}

---A letter for a pure colour, a dot for the backdrop, or the digits in brackets.
function graphics.at(t, x, y)
  local color = graphics.color(t, x, y)
  return NAMES[color] or "(" .. color .. ")"
end

function graphics.quarters(t, x, y)
  x, y = x or 0, y or 0
  return graphics.at(t, x + 1, y + 1)
    .. graphics.at(t, x + 6, y + 1)
    .. graphics.at(t, x + 1, y + 6)
    .. graphics.at(t, x + 6, y + 6)
end

function graphics.sprite(t, image)
  return t.scene:add(ms.sprite { image = image, anchor_x = 0, anchor_y = 0 })
end

---The letters of `count` pixels, `step` apart.
function graphics.row(t, x, y, count, step)
  local seen = {}
  for index = 1, count do
    seen[index] = graphics.at(t, x + (index - 1) * (step or 1), y)
  end
  return table.concat(seen)
end

---The letters at each x and y that follow.
function graphics.points(t, x, y, ...)
  return x and graphics.at(t, x, y) .. graphics.points(t, ...) or ""
end

---A sample of the whole view, to compare with another.
function graphics.picture(t)
  local rows = {}
  for y = 0, 31 do
    rows[y + 1] = graphics.row(t, y % 4, y * 2, 16, 4)
  end
  return table.concat(rows, "\n")
end

---Adds an entity of a kind, anchored at its top left.
function graphics.add(parent, kind, properties)
  properties.anchor_x, properties.anchor_y = 0, 0
  return parent:add(ms[kind](properties))
end

function graphics.box(parent, color, x, y, width, height)
  return graphics.add(
    parent,
    "rect",
    { color = color, x = x, y = y, width = width, height = height or width }
  )
end

---One of the fonts that make_fonts.py describes, at 8 pixels to the em.
function graphics.font(file, ...)
  local fallback = {}
  for index, name in ipairs { ... } do
    fallback[index] = "fonts/" .. name
  end
  return ms.load.font("fonts/" .. file, { size = 8, fallback = fallback })
end

function graphics.text(parent, properties)
  properties.font, properties.line_height =
    properties.font or graphics.font("latin.ttf"), properties.line_height or 1
  return graphics.add(parent, "text", properties)
end

---How tall the glyph is in each of the first cells of 8 pixels.
function graphics.heights(t, count)
  local seen = {}
  for cell = 1, count do
    seen[cell] = 0
    for y = 0, 7 do
      seen[cell] = seen[cell] + (graphics.at(t, cell * 8 - 7, y) == "." and 0 or 1)
    end
  end
  return table.concat(seen)
end

function graphics.replace(old, new)
  return function(text)
    return (text:gsub(old, new))
  end
end

function graphics.tilemap(t, map, layer)
  return t.scene:add(ms.tilemap { map = map, layer = layer, anchor_x = 0, anchor_y = 0 })
end

function graphics.layer(csv, attributes, width, height)
  return string.format(
    '<layer name="ground" width="%d" height="%d" %s><data encoding="csv">%s</data></layer>',
    width or 2,
    height or 2,
    attributes or "",
    csv
  )
end

---A TMX map. Its tiles are green, magenta, blue then green in turn, and quarters.
function graphics.tmx(body, given)
  local attributes, list =
    { orientation = "orthogonal", width = 2, height = 2, tilewidth = 8, tileheight = 8 }, {}
  for key, value in pairs(given or {}) do
    attributes[key] = value
  end
  for key, value in pairs(attributes) do
    list[#list + 1] = string.format('%s="%s"', key, value)
  end
  return "<map "
    .. table.concat(list, " ")
    .. '><tileset firstgid="1" source="../tilesets/tiles.tsx"/>'
    .. body
    .. "</map>"
end

function graphics.map(t, body, attributes, options)
  t:edit("assets/maps/made.tmx", graphics.tmx(body, attributes))
  return ms.load.tilemap("maps/made.tmx", options)
end

return graphics
