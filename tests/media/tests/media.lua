-- What the tests share. Fixtures are 8x8, and "quarters" is red, green, blue and white in reading order.

local ms = require("moonstage")

local media = {}

function media.color(t, x, y)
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
function media.at(t, x, y)
  local color = media.color(t, x, y)
  return NAMES[color] or "(" .. color .. ")"
end

function media.quarters(t, x, y)
  x, y = x or 0, y or 0
  return media.at(t, x + 1, y + 1)
    .. media.at(t, x + 6, y + 1)
    .. media.at(t, x + 1, y + 6)
    .. media.at(t, x + 6, y + 6)
end

function media.sprite(t, image)
  return t.scene:add(ms.sprite { image = image, anchor_x = 0, anchor_y = 0 })
end

---The letters of `count` pixels, `step` apart.
function media.row(t, x, y, count, step)
  local seen = {}
  for index = 1, count do
    seen[index] = media.at(t, x + (index - 1) * (step or 1), y)
  end
  return table.concat(seen)
end

---The letters at each x and y that follow.
function media.points(t, x, y, ...)
  return x and media.at(t, x, y) .. media.points(t, ...) or ""
end

---A sample of the whole view, to compare with another.
function media.picture(t)
  local rows = {}
  for y = 0, 31 do
    rows[y + 1] = media.row(t, y % 4, y * 2, 16, 4)
  end
  return table.concat(rows, "\n")
end

---Adds an entity of a kind, anchored at its top left.
function media.add(parent, kind, properties)
  properties.anchor_x, properties.anchor_y = 0, 0
  return parent:add(ms[kind](properties))
end

function media.box(parent, color, x, y, width, height)
  return media.add(parent, "rect", { color = color, x = x, y = y, width = width, height = height or width })
end

---One of the fonts that make_fonts.py describes, at 8 pixels to the em.
function media.font(file, ...)
  local fallback = {}
  for index, name in ipairs { ... } do
    fallback[index] = "fonts/" .. name
  end
  return ms.load.font("fonts/" .. file, { size = 8, fallback = fallback })
end

function media.text(parent, properties)
  properties.font, properties.line_height =
    properties.font or media.font("latin.ttf"), properties.line_height or 1
  return media.add(parent, "text", properties)
end

---How tall the glyph is in each of the first cells of 8 pixels.
function media.heights(t, count)
  local seen = {}
  for cell = 1, count do
    seen[cell] = 0
    for y = 0, 7 do
      seen[cell] = seen[cell] + (media.at(t, cell * 8 - 7, y) == "." and 0 or 1)
    end
  end
  return table.concat(seen)
end

function media.replace(old, new)
  return function(text)
    return (text:gsub(old, new))
  end
end

function media.tilemap(t, map, layer)
  return t.scene:add(ms.tilemap { map = map, layer = layer, anchor_x = 0, anchor_y = 0 })
end

function media.layer(csv, attributes, width, height)
  return string.format(
    '<layer name="ground" width="%d" height="%d" %s><data encoding="csv">%s</data></layer>',
    width or 2,
    height or 2,
    attributes or "",
    csv
  )
end

---A TMX map. Its tiles are green, magenta, blue then green in turn, and quarters.
function media.tmx(body, given)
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

function media.map(t, body, attributes, options)
  t:edit("assets/maps/made.tmx", media.tmx(body, attributes))
  return ms.load.tilemap("maps/made.tmx", options)
end

function media.peak(samples)
  local most = 0
  for _, sample in ipairs(samples) do
    most = math.max(most, math.abs(sample))
  end
  return most
end

return media
