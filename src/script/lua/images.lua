-- The `load` that `resources` is given, and the images that it returns.

local check = require("check")
local errors = require("errors")
local host = require("host")
local opaque = require("opaque")

local images = {}

---@class Image
---@field request integer
---@field where string The line that asked for it.
---@field id? integer
---@field width? integer
---@field height? integer
---@field frames? integer
---@field problem? string

---@type Image[] As asked for.
local pending = {}

---@type table<integer, table> The objects that scripts hold, by the world's number for them.
images.by_id = {}

---@type table<string, table> The same file with the same options is loaded once.
local cache = {}

---@type table<Image, table>
local objects = {}

---Waits for an image, unless it is here already.
---@param image Image
---@return Image
local function loaded(image)
  if not image.id and not image.problem then
    image.problem, image.id, image.width, image.height, image.frames = host.finish_image(image.request)
  end
  if image.problem then
    error(image.where .. image.problem, 0)
  end
  images.by_id[image.id] = objects[image]
  return image
end

---@param key string
---@return fun(image: Image): integer
local function once_loaded(key)
  return function(image)
    return loaded(image)[key]
  end
end

local Image = opaque.type(
  "image",
  { width = once_loaded("width"), height = once_loaded("height"), frames = once_loaded("frames") },
  {}
)
images.members = Image.members

---@param value any
---@return Image?
function images.inside(value)
  local image = Image.inside(value)
  return image and loaded(image)
end

---Waits for all that has been asked for. The order is fixed, so the atlas is the same in every run.
function images.finish_all()
  local waiting = pending
  pending = {}
  for _, image in ipairs(waiting) do
    loaded(image)
  end
end

images.KEYS = {
  image = { filter = true },
  sheet = { filter = true, columns = true, rows = true, frame_width = true, frame_height = true },
}
images.FILTERS = { linear = false, nearest = true }

---One axis of a sheet: a count of frames, or the negated size of one.
---@param options table
---@param count string
---@param size string
---@return integer
local function slicing(options, count, size)
  if options[size] == nil then
    return check.whole(options[count] or 1, count, 1, 8192)
  elseif options[count] ~= nil then
    errors.fail("give either %s or %s, not both", count, size)
  end
  return -check.whole(options[size], size, 1, 8192)
end

---@param kind "image"|"sheet"
---@param path any
---@param options any
---@return table
local function request(kind, path, options)
  if type(path) ~= "string" then
    check.refuse(
      "the path",
      "a string",
      path,
      type(path) == "table" and " (write load." .. kind .. ", with a dot)" or ""
    )
  end
  options = check.options(options, "load." .. kind, images.KEYS[kind])
  local nearest = check.choice(options.filter or "linear", "filter", images.FILTERS)
  local across, down = slicing(options, "columns", "frame_width"), slicing(options, "rows", "frame_height")
  local key = string.format("%s %d %d %s", nearest, across, down, path)
  if not cache[key] then
    local image = { request = host.request_image(path, nearest, across, down), where = errors.where() }
    pending[#pending + 1] = image
    cache[key] = Image.new(image)
    objects[image] = cache[key]
  end
  return cache[key]
end

images.load = {}

function images.load.image(path, options)
  return request("image", path, options)
end

function images.load.sheet(path, options)
  if options == nil then
    errors.fail("load.sheet needs to know the frames, as in load.sheet(path, { columns = 4, rows = 2 })")
  end
  return request("sheet", path, options)
end

return images
