-- `load.image`, `load.sheet`, `load.thumbnail`, and `load.blank` for images that a script paints.

local assets = require("storage/assets")
local brush = require("graphics/brush")
local check = require("core/check")
local errors = require("core/errors")
local native = require("native")

local images = {}

local MAX_SIDE, MAX_COLORS = 8192, 256

---@param image Asset
---@param method string
---@return integer id
local function paintable(image, method)
  if image.decoder ~= "blank" then
    errors.fail("%s works only on an image from load.blank, and %s is from a file", method, image.name)
  end
  return assets.loaded(image).id
end

local methods = {
  tags = function(image)
    return errors.keys_of(assets.metadata(image).tags)
  end,
  pixel = function(image, x, y)
    local color = native.pixel(paintable(image, "pixel"), check.number(x, "x"), check.number(y, "y"))
    local band, rshift = bit.band, bit.rshift
    return band(color, 255) / 255,
      band(rshift(color, 8), 255) / 255,
      band(rshift(color, 16), 255) / 255,
      rshift(color, 24) / 255
  end,
  set_pixel = function(image, x, y, red, green, blue, alpha)
    local between = check.between
    local color = type(red) ~= "number" and check.packed_color(red, "the colour")
      or check.pack(
        between(red, "red", 0, 1),
        between(green, "green", 0, 1),
        between(blue, "blue", 0, 1),
        between(alpha or 1, "alpha", 0, 1)
      )
    native.set_pixel(paintable(image, "set_pixel"), check.number(x, "x"), check.number(y, "y"), color)
  end,
  clear = function(image, color)
    native.clear_painting(paintable(image, "clear"), check.packed_color(color or "#0000", "the colour"))
  end,
  brush = function(image)
    paintable(image, "brush")
    return brush.for_image(image)
  end,
}

images.WRAPS = { clamp = false, ["repeat"] = true }
images.KEYS = {
  image = {},
  sheet = { columns = true, rows = true, frame_width = true, frame_height = true },
  blank = { width = true, height = true, filter = true, wrap = true, borders = true },
}
for _, key in ipairs {
  "filter",
  "wrap",
  "borders",
  "mipmaps",
  "name",
  "width",
  "height",
  "color_key",
  "colors",
  "normal_map",
} do
  images.KEYS.image[key], images.KEYS.sheet[key] = true, true
end

---@param color any
---@param name string
---@return integer[]
local function bytes_of(color, name)
  local packed = check.packed_color(color, name)
  return { packed % 256, math.floor(packed / 2 ^ 8) % 256, math.floor(packed / 2 ^ 16) % 256 }
end

---@param borders any
---@return integer[]
local function borders_of(borders)
  if type(borders) ~= "number" and (type(borders) ~= "table" or #borders ~= 4) then
    check.refuse("borders", "a number or { left, top, right, bottom }", borders)
  end
  local list = {}
  for index = 1, 4 do
    list[index] = check.whole(type(borders) == "number" and borders or borders[index], "borders", 0, MAX_SIDE)
  end
  return list
end

---@param options table
---@param count string
---@param size string
---@return table
local function slicing(options, count, size)
  if options[size] == nil then
    return { count = check.whole(options[count] or 1, count, 1, MAX_SIDE) }
  elseif options[count] ~= nil then
    errors.fail("give either %s or %s, not both", count, size)
  end
  return { pixels = check.whole(options[size], size, 1, MAX_SIDE) }
end

---@param call "image"|"sheet"|"blank"
---@param options any
---@param needs_frames? true
---@return string decoder, table options
local function read_options(call, options, needs_frames)
  options = check.options(options, "load." .. call, images.KEYS[call])
  local read = { is_nearest = check.choice(options.filter or "linear", "filter", assets.FILTERS) }
  if
    options.columns ~= nil
    or options.rows ~= nil
    or options.frame_width ~= nil
    or options.frame_height ~= nil
  then
    local across, down = slicing(options, "columns", "frame_width"), slicing(options, "rows", "frame_height")
    read.slicing = (across.count ~= 1 or down.count ~= 1) and { across, down } or nil
  end
  read.normal_map = options.normal_map ~= nil and check.text(options.normal_map, "normal_map") or nil
  read.needs_frames = needs_frames
  read.name = options.name ~= nil and check.string(options.name, "name") or nil
  for _, side in ipairs { "width", "height" } do
    read[side] = options[side] ~= nil and check.whole(options[side], side, 1, MAX_SIDE) or nil
  end
  read.color_key = options.color_key ~= nil and bytes_of(options.color_key, "color_key") or nil
  for index, old in ipairs(errors.keys_of(check.table(options.colors or {}, "colors"))) do
    read.colors = read.colors or {}
    check.whole(index, "the number of colors", 1, MAX_COLORS)
    read.colors[index] =
      { bytes_of(old, "a key of colors"), bytes_of(options.colors[old], "a value of colors") }
  end
  read.repeats = check.choice(options.wrap or "clamp", "wrap", images.WRAPS) or nil
  read.mipmaps = options.mipmaps ~= nil and check.boolean(options.mipmaps, "mipmaps") or nil
  read.borders = options.borders ~= nil and borders_of(options.borders) or nil
  if read.borders and (read.repeats or read.mipmaps) then
    errors.fail("an image with borders can neither repeat nor have mipmaps")
  elseif call == "blank" and not (read.width and read.height) then
    errors.fail('load.blank needs a size, as in load.blank("map", { width = 64, height = 64 })')
  end
  return call == "blank" and call or "image", read
end

-- Formats that define their own frames. `load.sheet` accepts these without options, even if they have only one frame.
local SHEET_FORMATS = {}
for extension in string.gmatch("json atlas pack plist xml gif webp apng ase aseprite", "%S+") do
  SHEET_FORMATS[extension] = true
end

local loaders = {}

function loaders.image(_, options)
  return read_options("image", options)
end

function loaders.blank(_, options)
  return read_options("blank", options)
end

function loaders.sheet(path, options)
  local extension = string.lower(string.match(path, "[^.]*$"))
  return read_options("sheet", options, options == nil and not SHEET_FORMATS[extension] or nil)
end

images.members = assets.define("image", {
  loaders = loaders,
  without_file = { blank = true },
  needs_content = false,
  metadata = { "width", "height", "frames" },
  methods = methods,
}).members

images.THUMBNAIL_KEYS = { filter = true }

assets.add_loader("thumbnail", function(data, options)
  local filter = check.options(options, "load.thumbnail", images.THUMBNAIL_KEYS).filter
  local read = {
    data = check.text(data, "the thumbnail"),
    is_nearest = check.choice(filter or "linear", "filter", assets.FILTERS),
  }
  return (assets.request("image", "thumbnail", "thumbnail", read))
end)

return images
