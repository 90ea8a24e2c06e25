-- `ms.rect`, `ms.circle`, `ms.line` and `ms.polygon`.

local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local errors = require("core/errors")
local native = require("native")
local properties = require("entity/properties")
local store = require("entity/store")

local shapes = {}

shapes.MAX_THICKNESS = 10000
-- The cost of filling a polygon is quadratic in its vertex count when its edges cross at random.
shapes.MAX_POLYGON_POINTS = 1000
shapes.CAPS = { butt = true, round = true, square = true }
shapes.JOINS = { miter = true, round = true, bevel = true }

---@param slot integer
---@param private table
local function reshape(slot, private)
  local is_line = native.kind(slot) == bindings.kinds.line
  local problem = bindings.set_shape(slot, private.points or {}, {
    filled = not is_line and private.filled ~= false,
    closed = not is_line or private.closed == true,
    stroke = private.stroke and check.packed_color(private.stroke, "stroke"),
    thickness = private.thickness or 1,
    corner_radius = private.corner_radius or 0,
    cap = private.cap or "butt",
    join = private.join or "miter",
  })
  if problem then
    errors.fail("%s", problem)
  end
end

---@param min_count integer
---@param max_count? integer
---@return Property
local function points(min_count, max_count)
  local property = properties.stored("points", nil, function(value, key)
    return check.points(value, key, min_count, max_count)
  end, reshape)
  function property.get(slot)
    local flat, copy = store.private_of(slot).points or {}, {}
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
  filled = properties.stored("filled", true, check.boolean, reshape),
  closed = properties.stored("closed", false, check.boolean, reshape),
  stroke = properties.color("stroke", nil, reshape),
  cap = properties.choice("cap", "butt", shapes.CAPS, reshape),
  join = properties.choice("join", "miter", shapes.JOINS, reshape),
}

---@param kind string
---@param styles string
---@param own_properties table<string, Property>
local function define(kind, styles, own_properties)
  for key in string.gmatch(styles, "%S+") do
    own_properties[key] = STYLE[key]
  end
  classes.define(kind, { properties = own_properties, refresh = reshape })
end

define("rect", "filled stroke thickness corner_radius", {})
define("circle", "filled stroke thickness", { radius = properties.pair("width", "height", 2) })
define("line", "thickness corner_radius closed cap join", { points = points(2) })
define(
  "polygon",
  "filled stroke thickness corner_radius join",
  { points = points(3, shapes.MAX_POLYGON_POINTS) }
)

return shapes
