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
