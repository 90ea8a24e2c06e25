-- `time_scale`: how fast an entity and its descendants live.

local classes = require("entity/classes")
local native = require("native")
local properties = require("entity/properties")

---@param slot integer
---@param private table
local function refresh(slot, private)
  native.set_time_scale(slot, private.time_scale or 1)
end

classes.add_common {
  refresh = refresh,
  properties = { time_scale = properties.ranged("time_scale", 1, 0, 100, refresh) },
}
