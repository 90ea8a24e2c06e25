-- `clip` and `sort`: how any entity draws its children.

local check = require("check")
local host = require("host")
local native = require("native")
local properties = require("properties")

local grouping = {}

grouping.SORTS = { z = true, y = true }

---@param slot integer
---@param own table
local function refresh(slot, own)
  native.set_render_flag(slot, host.traits.clip, own.clip == true)
  native.set_render_flag(slot, host.traits.sort, own.sort == "y")
end

properties.common.clip = properties.kept("clip", false, check.boolean, refresh)
properties.common.sort = properties.choice("sort", "z", grouping.SORTS, refresh)
table.insert(properties.refreshers, refresh)

return grouping
