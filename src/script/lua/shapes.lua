-- `ms.rect`, `ms.circle`, `ms.line` and `ms.polygon`.

local check = require("check")
local classes = require("classes")
local errors = require("errors")
local host = require("host")
local native = require("native")
local properties = require("properties")
local store = require("store")

local shapes = {}

shapes.MAX_THICKNESS = 10000
-- Filling costs the square of this when the edges cross at random.
shapes.MAX_CORNERS = 1000
shapes.CAPS = { butt = true, round = true, square = true }
shapes.JOINS = { miter = true, round = true, bevel = true }


---@param slot integer
---@param own table
local function reshape(slot, own)
  local is_line = native.kind(slot) == host.kinds.line
  local problem = host.set_shape(slot, own.points or {}, {
      filled = not is_line and own.filled ~= false,
      closed = not is_line or own.closed == true,
      stroke = own.stroke and check.packed_color(own.stroke, "stroke"),
      thickness = own.thickness or 1,
      corner_radius = own.corner_radius or 0,
      cap = own.cap or "butt",
      join = own.join or "miter",
    })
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

local STYLE = {
  thickness = properties.ranged("thickness", 1, 0, shapes.MAX_THICKNESS, reshape),
  corner_radius = properties.ranged("corner_radius", 0, 0, 1e7, reshape),
  filled = properties.kept("filled", true, check.boolean, reshape),
  closed = properties.kept("closed", false, check.boolean, reshape),
  stroke = properties.color("stroke", nil, reshape),
  cap = properties.choice("cap", "butt", shapes.CAPS, reshape),
  join = properties.choice("join", "miter", shapes.JOINS, reshape),
}

---@param kind string
---@param styles string
---@param own table<string, Property>
local function define(kind, styles, own)
  for key in string.gmatch(styles, "%S+") do
    own[key] = STYLE[key]
  end
  classes.define(kind, { properties = own, refresh = reshape })
end

define("rect", "filled stroke thickness corner_radius", {})
define("circle", "filled stroke thickness", { radius = properties.pair("width", "height", 2) })
define("line", "thickness corner_radius closed cap join", { points = points(2) })
define("polygon", "filled stroke thickness corner_radius join", { points = points(3, shapes.MAX_CORNERS) })

return shapes
