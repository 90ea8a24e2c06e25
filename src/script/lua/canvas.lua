-- `ms.canvas`: its children are drawn off screen, and the result like a sprite.

local assets = require("assets")
local check = require("check")
local classes = require("classes")
local host = require("host")
local properties = require("properties")

local CLEAR, LONGEST_TRAIL = "#00000000", 5

---@param slot integer
---@param own table
local function refresh(slot, own)
  host.set_canvas(slot, {
    background = check.packed_color(own.background or CLEAR, "background"),
    resolution = own.resolution,
    is_nearest = own.filter == "nearest",
    trail = own.trail or 0,
  })
end

classes.define("canvas", {
  refresh = refresh,
  properties = {
    background = properties.color("background", CLEAR, refresh),
    resolution = properties.ranged("resolution", nil, 0.001, 16, refresh),
    filter = properties.choice("filter", "linear", assets.FILTERS, refresh),
    trail = properties.ranged("trail", 0, 0, LONGEST_TRAIL, refresh),
  },
})
