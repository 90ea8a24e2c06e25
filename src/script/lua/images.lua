-- The `load` that `resources` is given, and the images that it returns. An image belongs to the scenes that
-- use it, and is freed with the last of them.

local check = require("check")
local errors = require("errors")
local host = require("host")
local journal = require("journal")
local opaque = require("opaque")
local roster = require("mods/roster")
local stack = require("stack")

local images = {}

---@class Image
---@field key string The file, and how it is cut.
---@field name string
---@field path? string The file that it was last loaded from.
---@field arguments any[] For `host.request_image`, after the path.
---@field where string The line that last asked for it.
---@field object table What scripts hold.
---@field users integer How many scenes use it.
---@field request? integer While it is on its way.
---@field id? integer While it is loaded.
---@field problem? string
---@field width? integer
---@field height? integer
---@field frames? integer

---@type Image[] Asked for during play. The next tick waits for them.
local requested = {}

---@type table<integer, table> The objects that scripts hold, by the world's number for them.
images.by_id = {}

---@type table<string, Image> The same file with the same options is loaded once.
local cache = journal.fix(setmetatable({}, { __mode = "v" }))
images.cache = cache

---@type fun(image: Image): Image Stands in for an image in a build on the side. Set by reload/assets.lua.
images.sketch = nil

---@param image Image
function images.start_loading(image)
  image.path = roster.asset_path(image.name)
  image.request = host.request_image(image.path, unpack(image.arguments))
end

---Makes a scene a user of an image, and asks for the image if it is neither here nor coming.
---@param image Image
---@param record Record?
local function acquire(image, record)
  if record and not record.uses[image] then
    record.uses[image], record.images[#record.images + 1] = true, image
    image.users = image.users + (journal.is_aside and 0 or 1)
  end
  if not (image.id or image.request or image.problem or journal.is_aside) then
    images.start_loading(image)
  end
end

---Waits for an image that is on its way.
---@param image Image
---@return string? problem
local function arrive(image)
  local request = image.request
  if journal.is_aside then
    return nil
  elseif request then
    image.request = nil
    image.problem, image.width, image.height, image.frames = host.finish_image(request)
    if not image.problem then
      image.id = host.place_image(request)
      images.by_id[image.id] = image.object
    end
  end
  return image.problem and image.where .. image.problem
end

---An image for use now. One that was freed is loaded again, so a kept reference never goes bad.
---@param image Image
---@return Image
local function loaded(image)
  acquire(image, stack.current())
  if journal.is_aside then
    return images.sketch(image)
  end
  local problem = arrive(image)
  return problem and error(problem, 0) or image
end

local getters = {}
for _, key in ipairs { "width", "height", "frames" } do
  getters[key] = function(image)
    return not journal.is_aside and image[key] or loaded(image)[key]
  end
end
function getters.loaded(image)
  return image.id ~= nil or journal.is_aside
end

local Image = opaque.type("image", getters, {})
images.members, images.acquire = Image.members, acquire

---@param id integer
---@return number
function images.frames_of(id)
  return id ~= 0 and not journal.is_aside and Image.inside(images.by_id[id]).frames or math.huge
end

---@param id integer
---@return string
function images.key_of(id)
  return id ~= 0 and Image.inside(images.by_id[id]).key or ""
end

---@param value any
---@return Image?
function images.inside(value)
  local image = Image.inside(value)
  return image and loaded(image)
end

---Waits for images. The order is fixed, so the atlas is the same in every run.
---@param list Image[]
function images.finish(list)
  for _, image in ipairs(list) do
    local problem = arrive(image)
    if problem then
      error(problem, 0)
    end
  end
end

---Takes in images for as long as there is no need to wait.
---@param list Image[]
---@return integer finished, string? problem
function images.finish_ready(list)
  for index, image in ipairs(list) do
    local is_ready = not image.request or host.is_image_ready(image.request)
    local problem = is_ready and arrive(image) or nil
    if problem or not is_ready then
      return index - 1, problem
    end
  end
  return #list
end

function images.finish_requested()
  if #requested > 0 then
    local waiting = {}
    for _, image in ipairs(requested) do
      -- Of the others, the script has seen the result already.
      waiting[#waiting + 1] = image.request and image or nil
    end
    requested = {}
    images.finish(waiting)
  end
end

---Ends a scene's use of images, and frees those that no scene uses and no sprite shows.
---@param record Record
---@param list Image[]
function images.release(record, list)
  local unused, ids, kept = {}, {}, {}
  for _, image in ipairs(list) do
    if record.uses[image] then
      record.uses[image], image.users = nil, image.users - (journal.is_aside and 0 or 1)
      unused[#unused + 1] = image.users == 0 and not journal.is_aside and image or nil
    end
  end
  for _, image in ipairs(record.images) do
    kept[#kept + 1] = record.uses[image] and image or nil
  end
  record.images = kept

  for _, image in ipairs(unused) do
    if image.request then
      host.cancel_image(image.request)
    end
    image.request, image.problem, ids[#ids + 1] = nil, nil, image.id
  end
  for _, id in ipairs(#ids > 0 and host.free_images(ids) or ids) do
    Image.inside(images.by_id[id]).id, images.by_id[id] = nil, nil
  end
  for _, image in ipairs(unused) do
    if image.id then
      acquire(image, stack.records[#stack.records])
    end
  end
end

---@param from Record
---@param to Record?
function images.hand_over(from, to)
  for _, image in ipairs(from.images) do
    acquire(image, to)
  end
  images.release(from, from.images)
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
  local image, record =
    cache[key] or journal.fix { key = key, name = path, arguments = { nearest, across, down }, users = 0 },
    stack.current()
  image.object, image.where, cache[key] = image.object or journal.fix(Image.new(image)), errors.where(), image
  -- The file may have been mended since it failed.
  image.problem = journal.is_aside and image.problem or nil
  acquire(image, record)
  if record and record.in_background then
    return image.object
  elseif journal.is_aside then
    images.sketch(image)
  elseif image.request then
    requested[#requested + 1] = image
  end
  return image.object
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

function images.load.unload(value)
  local image, record =
    Image.inside(value) or check.refuse("unload's argument", "an image", value), stack.current()
  if record then
    images.release(record, { image })
  end
end

return images
