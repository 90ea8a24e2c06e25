-- `clip` and `sort`: how any entity draws its children.

local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local native = require("native")
local properties = require("entity/properties")

local grouping = {}

grouping.SORTS = { z = true, y = true }

---@param slot integer
---@param private table
local function refresh(slot, private)
  native.set_render_flag(slot, bindings.render_flags.clip, private.clip == true)
  native.set_render_flag(slot, bindings.render_flags.sort, private.sort == "y")
end

classes.add_common {
  refresh = refresh,
  properties = {
    clip = properties.stored("clip", false, check.boolean, refresh),
    sort = properties.choice("sort", "z", grouping.SORTS, refresh),
  },
}

return grouping
