-- `ms.rect`, `ms.circle`, `ms.line` and `ms.polygon`.

local check = require("check")
local classes = require("classes")
local errors = require("errors")
local host = require("host")
local properties = require("properties")
local store = require("store")

local MAX_THICKNESS = 10000
-- Filling costs the square of this when the edges cross at random.
local MAX_CORNERS = 1000

classes.define("rect", {})
classes.define("circle", { properties = { radius = properties.pair("width", "height", 2) } })

---@param slot integer
---@param own table
local function reshape(slot, own)
  local problem = host.set_outline(slot, own.points or {}, own.thickness or 1)
  if problem then
    errors.fail("%s", problem)
  end
end

---@param fewest integer
---@param most? integer
---@return Property
local function points(fewest, most)
  local property = properties.kept("points", nil, function(value, key)
    return check.points(value, key, fewest, most)
  end, reshape)
  function property.get(slot)
    local flat, copy = store.fields_of(slot).points or {}, {}
    for index = 1, #flat / 2 do
      copy[index] = { flat[index * 2 - 1], flat[index * 2] }
    end
    return copy
  end
  return property
end

local thickness = properties.kept("thickness", 1, function(value, key)
  return check.between(value, key, 0, MAX_THICKNESS)
end, reshape)
function thickness.nearest(_, value)
  return math.min(math.max(value, 0), MAX_THICKNESS)
end

classes.define("line", { properties = { points = points(2), thickness = thickness }, refresh = reshape })
classes.define("polygon", { properties = { points = points(3, MAX_CORNERS) }, refresh = reshape })
