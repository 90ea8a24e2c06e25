-- `ms.text`. A loaded font is the entity's image, so that it is owned, freed and reloaded like one.

local assets = require("assets")
local check = require("check")
local classes = require("classes")
local fonts = require("fonts")
local host = require("host")
local native = require("native")
local properties = require("properties")
local store = require("store")

local text = {}

local BLACK, SHADOW = "#000000", "#00000099"

text.SPAN_KEYS = { true, color = true }

---@param slot integer
---@return Asset?
local function font_of(slot)
  local id = native.image(slot)
  return id ~= 0 and assets.numbered(id) or nil
end

---@param slot integer
---@param own table
local function lay_out(slot, own)
  host.set_text(slot, own.text or "", fonts.style(own, font_of(slot)))
end

---@param slot integer
---@param own table
local function dress(slot, own)
  local spans = {}
  for index, span in ipairs(own.spans or {}) do
    spans[index] = { span[1], span.color and check.packed_color(span.color, "color") }
  end
  host.set_dress(slot, {
    spans = spans,
    outline = own.outline or 0,
    outline_color = check.packed_color(own.outline_color or BLACK, "outline_color"),
    shadow_x = own.shadow_x or 0,
    shadow_y = own.shadow_y or 0,
    shadow_color = check.packed_color(own.shadow_color or SHADOW, "shadow_color"),
    reveal = own.reveal and math.floor(own.reveal + 1e-6),
  })
end

---@param slot integer
---@param own table
local function refresh(slot, own)
  lay_out(slot, own)
  dress(slot, own)
end

---@type table<string, Property>
local own_properties = {
  align = properties.choice("align", "left", host.aligns, lay_out),
  outline = properties.ranged("outline", 0, 0, 100, dress),
  outline_color = properties.color("outline_color", BLACK, dress),
  shadow_x = properties.ranged("shadow_x", 0, -1000, 1000, dress),
  shadow_y = properties.ranged("shadow_y", 0, -1000, 1000, dress),
  shadow_color = properties.color("shadow_color", SHADOW, dress),
  reveal = properties.ranged("reveal", nil, 0, 1e9, dress),
  length = { get = native.text_length },
}

for key, range in pairs(fonts.RANGES) do
  own_properties[key] =
    properties.ranged(key, key == "letter_spacing" and 0 or nil, range[1], range[2], lay_out)
end

function own_properties.font_size.get(slot)
  return store.fields_of(slot).font_size or fonts.size_of(font_of(slot))
end

function own_properties.reveal.get(slot)
  return store.fields_of(slot).reveal or native.text_length(slot)
end

own_properties.text = properties.kept("text", "", fonts.text_of, function(slot, own)
  if not native.set_string(slot, own.text, #own.text) then
    lay_out(slot, own)
  end
  if own.spans then
    own.spans = nil
    dress(slot, own)
  end
end)

own_properties.spans = {
  get = function(slot)
    local own, list = store.fields_of(slot), {}
    for index, span in ipairs(own.spans or { { own.text or "" } }) do
      list[index] = { span[1], color = span.color }
    end
    return list
  end,
  set = function(slot, value, key)
    local own, spans, pieces = store.fields_of(slot), {}, {}
    for index = 1, #check.table(value, key) do
      local span, name = value[index], key .. "[" .. index .. "]"
      span = type(span) == "table" and check.options(span, name, text.SPAN_KEYS) or { span }
      pieces[index] = fonts.text_of(span[1], name)
      spans[index] =
        { pieces[index], color = span.color ~= nil and check.color_text(span.color, name .. ".color") or nil }
    end
    own.text, own.spans = fonts.text_of(table.concat(pieces), key), spans
    refresh(slot, own)
  end,
}

own_properties.font = {
  get = function(slot)
    return assets.by_id[native.image(slot)] or store.fields_of(slot).font or "sans"
  end,
  set = function(slot, value, key)
    local own, font = store.fields_of(slot), fonts.loaded(value, key)
    own.font = not font and value or nil
    native.set_asset(slot, font and font.id or 0)
    lay_out(slot, own)
  end,
}

for _, name in ipairs { "width", "height" } do
  local side = properties.own_side(name)
  own_properties[name] = {
    get = side.get,
    set = function(slot, value, key)
      side.set(slot, value, key)
      lay_out(slot, store.fields_of(slot))
    end,
  }
end

classes.define("text", { properties = own_properties, refresh = refresh })

return text
