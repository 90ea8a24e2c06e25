-- Builds PNG and Aseprite files. A picture is rows of letters with slashes between, such as "RG/B.".

local graphics = require("graphics")

local build = {}

build.COLORS = {
  R = "\255\0\0\255",
  G = "\0\255\0\255",
  B = "\0\0\255\255",
  W = "\255\255\255\255",
  M = "\255\0\255\255",
  Y = "\255\255\0\255",
  ["."] = "\0\0\0\0",
}

local function little(size, value, ...)
  if not value then
    return ""
  end
  local bytes = {}
  for index = 1, size do
    bytes[index] = math.floor(value / 256 ^ (index - 1)) % 256
  end
  return string.char(unpack(bytes)) .. little(size, ...)
end

local function big(size, value, ...)
  return value and little(size, value):reverse() .. big(size, ...) or ""
end

local function zeros(count)
  return string.rep("\0", count)
end

---A zlib stream of one stored block.
local function zlib(data)
  local low, high = 1, 0
  for index = 1, #data do
    low = (low + data:byte(index)) % 65521
    high = (high + low) % 65521
  end
  return "\120\1\1" .. little(2, #data, 65535 - #data) .. data .. big(2, high, low)
end

local function size_of(picture)
  return #picture:match("[^/]+"), select(2, picture:gsub("[^/]+", ""))
end

---The width, height and bytes of a picture. A digit is an index into a palette.
local function pixels(picture, colors, before_row)
  local rows = {}
  for row in picture:gmatch("[^/]+") do
    rows[#rows + 1] = (before_row or "")
      .. row:gsub(".", function(letter)
        return colors and colors[letter] or build.COLORS[letter] or string.char(tonumber(letter))
      end)
  end
  local width, height = size_of(picture)
  return width, height, table.concat(rows)
end

---The top left of the view, as a picture.
function build.seen(t, width, height)
  local rows = {}
  for y = 1, height do
    rows[y] = graphics.row(t, 0, y - 1, width)
  end
  return table.concat(rows, "/")
end

---Each frame of an image as a picture, with spaces between.
function build.frames(t, image)
  local sprite, seen = graphics.sprite(t, image), {}
  for frame = 1, image.frames do
    sprite.frame = frame
    seen[frame] = build.seen(t, image.width, image.height)
  end
  sprite:destroy()
  return table.concat(seen, " ")
end

local function png_chunk(kind, data)
  local body, crc = kind .. data, -1
  for index = 1, #body do
    crc = bit.bxor(crc, body:byte(index))
    for _ = 1, 8 do
      crc = bit.bxor(bit.rshift(crc, 1), bit.band(0xedb88320, -bit.band(crc, 1)))
    end
  end
  return big(4, #data) .. body .. big(4, bit.bnot(crc))
end

local function png_file(picture, chunks)
  local width, height = size_of(picture)
  return "\137PNG\r\n\26\n"
    .. png_chunk("IHDR", big(4, width, height) .. "\8\6\0\0\0")
    .. chunks
    .. png_chunk("IEND", "")
end

function build.png(picture, colors)
  local _, _, data = pixels(picture, colors, "\0")
  return png_file(picture, png_chunk("IDAT", zlib(data)))
end

---Each frame is a picture, with `x`, `y`, `milliseconds`, `dispose` and `blend`. `poster` is not a frame.
function build.apng(frames, poster)
  local chunks, sequence = { png_chunk("acTL", big(4, #frames, 0)) }, 0
  if poster then
    chunks[2] = png_chunk("IDAT", zlib(select(3, pixels(poster, nil, "\0"))))
  end
  for index, frame in ipairs(frames) do
    local width, height, data = pixels(frame[1], nil, "\0")
    chunks[#chunks + 1] = png_chunk(
      "fcTL",
      big(4, sequence, width, height, frame.x or 0, frame.y or 0)
        .. big(2, frame.milliseconds or 100, 1000)
        .. big(1, frame.dispose or 0, frame.blend or 0)
    )
    sequence = sequence + 1
    if index == 1 and not poster then
      chunks[#chunks + 1] = png_chunk("IDAT", zlib(data))
    else
      chunks[#chunks + 1] = png_chunk("fdAT", big(4, sequence) .. zlib(data))
      sequence = sequence + 1
    end
  end
  return png_file(poster or frames[1][1], table.concat(chunks))
end

local function chunk(kind, ...)
  local data = table.concat { ... }
  return little(4, #data + 6) .. little(2, kind) .. data
end

local function text(value)
  return little(2, #value) .. value
end

---`flags` defaults to visible. `kind` is 1 for a group. With `tileset` it is a tilemap.
function build.layer(layer)
  return chunk(
    0x2004,
    little(
      2,
      layer.flags or 1,
      layer.tileset and 2 or layer.kind or 0,
      layer.level or 0,
      0,
      0,
      layer.mode or 0
    ),
    little(4, layer.opacity or 255),
    text("layer"),
    little(4, layer.tileset),
    layer.uuid or ""
  )
end

local function cel_chunk(layer, kind, cel, ...)
  return chunk(
    0x2005,
    little(2, layer, cel.x or 0, cel.y or 0),
    little(1, cel.opacity or 255),
    little(2, kind, cel.z or 0),
    zeros(5),
    ...
  )
end

---Layers count from 0.
function build.cel(layer, picture, cel)
  local width, height, data = pixels(picture, cel and cel.colors)
  return cel_chunk(layer, 0, cel or {}, little(2, width, height), data)
end

function build.link(layer, frame, cel)
  return cel_chunk(layer, 1, cel or {}, little(2, frame))
end

build.FLIP_X, build.FLIP_Y, build.FLIP_DIAGONAL = 0x80000000, 0x40000000, 0x20000000

function build.tiles(layer, columns, tiles, cel)
  return cel_chunk(
    layer,
    3,
    cel or {},
    little(2, columns, #tiles / columns, 32),
    little(4, 0x1fffffff, build.FLIP_X, build.FLIP_Y, build.FLIP_DIAGONAL),
    zeros(10),
    zlib(little(4, unpack(tiles)))
  )
end

---The picture has the tiles one below another. Without one, they are in another file.
function build.tileset(id, count, picture, flags)
  local width, height, data = pixels(picture or string.rep("./", count))
  data = zlib(data)
  return chunk(
    0x2023,
    little(4, id, flags or (picture and 6 or 5), count),
    little(2, width, height / count, 1),
    zeros(14),
    text("tiles"),
    picture and little(4, #data) .. data or little(4, 1, 0)
  )
end

---Sets the entries from `first` on, one for each letter.
function build.palette(letters, first, size)
  first = first or 0
  local entries = letters:gsub(".", function(letter)
    return "\0\0" .. build.COLORS[letter]
  end)
  return chunk(0x2019, little(4, size or first + #letters, first, first + #letters - 1, 0, 0), entries)
end

---Each tag is a name, with `from`, `to`, `direction` and `times`. Frames count from 0.
function build.tags(tags)
  local parts = {}
  for index, tag in ipairs(tags) do
    parts[index] = little(2, tag.from, tag.to)
      .. little(1, tag.direction or 0)
      .. little(2, tag.times or 0)
      .. zeros(10)
      .. text(tag[1])
  end
  return chunk(0x2018, little(2, #tags), zeros(8), table.concat(parts))
end

---Each frame is a list of chunks.
function build.aseprite(file)
  local frames = {}
  for index, chunks in ipairs(file) do
    local data = table.concat(chunks)
    frames[index] = little(4, #data + 16)
      .. little(2, 0xf1fa, #chunks, chunks.milliseconds or 100, 0)
      .. little(4, #chunks)
      .. data
  end
  local body, ratio = table.concat(frames), file.ratio or { 1, 1 }
  return little(4, #body + 128)
    .. little(2, 0xa5e0, #file, file.width, file.height or 1, file.depth or 32)
    .. little(4, file.flags or 1)
    .. little(2, file.speed or 100)
    .. little(4, 0, 0, file.transparent or 0)
    .. little(2, 0)
    .. little(1, ratio[1], ratio[2])
    .. zeros(92)
    .. body
end

return build
