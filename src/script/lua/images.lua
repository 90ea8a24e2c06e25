-- `load.image` and `load.sheet`.

local assets = require("assets")
local check = require("check")
local errors = require("errors")

local images = {}

local MAX_SIDE = 8192

images.members = assets.define("image", { "width", "height", "frames" }, {
  tags = function(image)
    return errors.keys_of(assets.facts(image).tags)
  end,
}).members

images.KEYS = { image = {}, sheet = { columns = true, rows = true, frame_width = true, frame_height = true } }
for _, key in ipairs { "filter", "name", "width", "height", "color_key" } do
  images.KEYS.image[key], images.KEYS.sheet[key] = true, true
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

---@param call "image"|"sheet"
---@param path any
---@param options any
---@return table
local function request(call, path, options)
  assets.check_path(call, path)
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
  read.name = options.name ~= nil and check.string(options.name, "name") or nil
  for _, side in ipairs { "width", "height" } do
    read[side] = options[side] ~= nil and check.whole(options[side], side, 1, MAX_SIDE) or nil
  end
  if options.color_key ~= nil then
    local channels = { check.color(options.color_key, "color_key") }
    read.color_key = {}
    for index = 1, 3 do
      read.color_key[index] = math.floor(channels[index] * 255 + 0.5)
    end
  end
  return assets.request("image", "image", path, read)
end

function assets.load.image(path, options)
  return request("image", path, options)
end

local HAVE_FRAMES =
  { json = true, atlas = true, gif = true, webp = true, apng = true, ase = true, aseprite = true }

function assets.load.sheet(path, options)
  if
    options == nil
    and type(path) == "string"
    and not HAVE_FRAMES[string.lower(string.match(path, "[^.]*$"))]
  then
    errors.fail("load.sheet needs to know the frames, as in load.sheet(path, { columns = 4, rows = 2 })")
  end
  return request("sheet", path, options)
end

return images
