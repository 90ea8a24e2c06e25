-- `ms.canvas`: its children are drawn to a render target, which is then drawn like a sprite.

local assets = require("storage/assets")
local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local properties = require("entity/properties")

local CLEAR, MAX_TRAIL = "#00000000", 5

---@param slot integer
---@param private table
local function refresh(slot, private)
  bindings.set_canvas(slot, {
    background = check.packed_color(private.background or CLEAR, "background"),
    resolution = private.resolution,
    is_nearest = private.filter == "nearest",
    trail = private.trail or 0,
  })
end

classes.define("canvas", {
  refresh = refresh,
  properties = {
    background = properties.color("background", CLEAR, refresh),
    resolution = properties.ranged("resolution", nil, 0.001, 16, refresh),
    filter = properties.choice("filter", "linear", assets.FILTERS, refresh),
    trail = properties.ranged("trail", 0, 0, MAX_TRAIL, refresh),
  },
})
