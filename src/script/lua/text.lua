-- `ms.text`.

local check = require("check")
local classes = require("classes")
local errors = require("errors")
local host = require("host")
local properties = require("properties")
local store = require("store")

local MAX_BYTES = 100000
local SMALLEST, LARGEST = 1, 2000
local DEFAULT = { text = "", font = "sans", font_size = 16, align = "left" }

---@param slot integer
---@param own table
local function lay_out(slot, own)
  local font, align = host.fonts[own.font or DEFAULT.font], host.aligns[own.align or DEFAULT.align]
  host.set_text(slot, own.text or DEFAULT.text, font, own.font_size or DEFAULT.font_size, align)
end

---@type table<string, Property>
local own_properties = {}

own_properties.text = properties.kept("text", DEFAULT.text, function(value, key)
  value = type(value) == "number" and value == value and tostring(value) or check.string(value, key)
  if #value > MAX_BYTES then
    errors.fail("text may have %d bytes at most, and this has %d", MAX_BYTES, #value)
  end
  return value
end, lay_out)

own_properties.font_size = properties.kept("font_size", DEFAULT.font_size, function(value, key)
  return check.between(value, key, SMALLEST, LARGEST)
end, lay_out)
function own_properties.font_size.nearest(_, value)
  return math.min(math.max(value, SMALLEST), LARGEST)
end

for name, choices in pairs { font = host.fonts, align = host.aligns } do
  own_properties[name] = properties.kept(name, DEFAULT[name], function(value, key)
    return check.choice(value, key, choices) and value
  end, lay_out)
end

own_properties.width = {
  get = properties.common.width.get,
  set = function(slot, value, key)
    store.set(slot, "width", check.number(value, key))
    lay_out(slot, store.fields_of(slot))
  end,
}

classes.define("text", { properties = own_properties, refresh = lay_out })
