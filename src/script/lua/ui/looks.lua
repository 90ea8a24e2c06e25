-- Looks: how a part of a widget is drawn. One is a colour or an image, or a table that has one for each state.

local assets = require("storage/assets")
local check = require("core/check")
local copy = require("core/copy")
local errors = require("core/errors")

local looks = {}

---@alias Picture { image: table, frame: integer, color: number }
---@alias Look number|Picture|table<string, number|Picture> A number is a packed colour.

local WHITE = 0xffffffff

looks.PICTURE_KEYS = { image = true, frame = true, color = true }
looks.STATES = { normal = true, hover = true, pressed = true, disabled = true }

---@param value any
---@param name string
---@return Picture
local function read_picture(value, name)
  local given = copy.is_plain_table(value) and check.options(value, name, looks.PICTURE_KEYS)
    or { image = value }
  local image = assets.inside(given.image, "image")
  if not image then
    local hint = type(given.image) == "string" and " (load it in resources)" or ""
    check.refuse(name, "an image from load.image or load.sheet", given.image, hint)
  end
  return {
    image = given.image,
    frame = check.whole(given.frame or 1, name .. "'s frame", 1, assert(image).metadata.frames),
    color = given.color ~= nil and check.packed_color(given.color, name .. "'s color") or WHITE,
  }
end

---@param read_one fun(value: any, name: string): any
---@return fun(value: any, name: string): Look
local function by_state(read_one)
  return function(value, name)
    local is_by_state = false
    for state in pairs(copy.is_plain_table(value) and looks.STATES or {}) do
      is_by_state = is_by_state or value[state] ~= nil
    end
    if not is_by_state then
      return read_one(value, name)
    elseif check.options(value, name, looks.STATES).normal == nil then
      errors.fail("%s needs a look for the state normal", name)
    end
    local look = {}
    for _, state in ipairs(errors.keys_of(value)) do
      look[state] = read_one(value[state], name .. "." .. state)
    end
    return look
  end
end

looks.read_color, looks.read_icon = by_state(check.packed_color), by_state(read_picture)

looks.read = by_state(function(value, name)
  local is_color = type(value) ~= "table" and not string.find(tostring(value), "%.%a+$")
    or copy.is_plain_table(value) and value[1] ~= nil
  return is_color and check.packed_color(value, name) or read_picture(value, name)
end)

---@param look Look
---@param state string
---@return number|Picture chosen, boolean is_for_state
function looks.in_state(look, state)
  if type(look) ~= "table" or look.normal == nil then
    local only = look --[[@as number|Picture]]
    return only, false
  end
  return look[state] or state == "pressed" and look.hover or look.normal, look[state] ~= nil
end

---The natural size of a look's image. A colour has none.
---@param look Look|false|nil
---@param scale number
---@return number width, number height
function looks.size_of(look, scale)
  local picture = look and looks.in_state(look, "normal")
  if type(picture) ~= "table" then
    return 0, 0
  end
  local metadata = assert(assets.inside(picture.image, "image")).metadata
  return metadata.width * scale, metadata.height * scale
end

return looks
