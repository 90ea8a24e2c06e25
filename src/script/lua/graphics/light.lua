-- `ms.light`. A layer's `ambient` is in scene/layers.lua.

local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local properties = require("entity/properties")
local store = require("entity/store")

---@type table<string, { [1]: number, [2]: number, [3]: number }> The default, the lowest and the highest.
local NUMBERS = {
  radius = { 200, 0, 1e6 },
  intensity = { 1, 0, 100 },
  falloff = { 2, 0, 100 },
  cone = { 360, 0, 360 },
  elevation = { 32, 0.01, 1e6 },
  softness = { 4, 0, 1e6 },
}

---@param slot integer
---@param private table
local function refresh(slot, private)
  ---@type table<string, number|boolean>
  local light = { shadows = private.shadows ~= false }
  for key, range in pairs(NUMBERS) do
    light[key] = private[key] or range[1]
  end
  bindings.set_light(slot, light)
end

---@type table<string, Property>
local own_properties = { shadows = properties.stored("shadows", true, check.boolean, refresh) }
for key, range in pairs(NUMBERS) do
  own_properties[key] = properties.ranged(key, range[1], range[2], range[3], refresh)
end

classes.define("light", {
  properties = own_properties,
  defaultable = own_properties --[[@as table<string, true>]],
  refresh = refresh,
  setup = function(slot)
    refresh(slot, store.private_of(slot))
  end,
})
