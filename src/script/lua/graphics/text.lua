-- `ms.text`. A loaded font is stored as the entity's asset, so it is owned, freed and reloaded like a sprite's image.

local assets = require("storage/assets")
local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local fonts = require("graphics/fonts")
local native = require("native")
local properties = require("entity/properties")
local store = require("entity/store")

local text = {}

local BLACK, SHADOW = "#000000", "#00000099"

text.SPAN_KEYS = { true, color = true }

---@param slot integer
---@return Asset?
local function font_of(slot)
  local id = native.asset(slot)
  return id ~= 0 and assets.from_id(id) or nil
end

---@param slot integer
---@param private table
local function lay_out(slot, private)
  bindings.set_text(slot, private.text or "", fonts.style(private, font_of(slot)))
end

---@param slot integer
---@param private table
local function decorate(slot, private)
  local spans = {}
  for index, span in ipairs(private.spans or {}) do
    spans[index] = { span[1], span.color and check.packed_color(span.color, "color") }
  end
  bindings.set_text_decoration(slot, {
    spans = spans,
    outline = private.outline or 0,
    outline_color = check.packed_color(private.outline_color or BLACK, "outline_color"),
    shadow_x = private.shadow_x or 0,
    shadow_y = private.shadow_y or 0,
    shadow_color = check.packed_color(private.shadow_color or SHADOW, "shadow_color"),
    reveal = private.reveal and math.floor(private.reveal + 1e-6),
  })
end

---@param slot integer
---@param private table
local function refresh(slot, private)
  lay_out(slot, private)
  decorate(slot, private)
end

---@type table<string, Property>
local own_properties = {
  align = properties.choice("align", "left", bindings.aligns, lay_out),
  outline = properties.ranged("outline", 0, 0, 100, decorate),
  outline_color = properties.color("outline_color", BLACK, decorate),
  shadow_x = properties.ranged("shadow_x", 0, -1000, 1000, decorate),
  shadow_y = properties.ranged("shadow_y", 0, -1000, 1000, decorate),
  shadow_color = properties.color("shadow_color", SHADOW, decorate),
  reveal = properties.ranged("reveal", nil, 0, 1e9, decorate),
  length = { get = native.text_length },
}

for key, range in pairs(fonts.RANGES) do
  own_properties[key] =
    properties.ranged(key, key == "letter_spacing" and 0 or nil, range[1], range[2], lay_out)
end

function own_properties.font_size.get(slot)
  return store.private_of(slot).font_size or fonts.size_of(font_of(slot))
end

function own_properties.reveal.get(slot)
  return store.private_of(slot).reveal or native.text_length(slot)
end

own_properties.text = properties.stored("text", "", fonts.check_text, function(slot, private)
  if not native.set_string(slot, private.text, #private.text) then
    lay_out(slot, private)
  end
  if private.spans then
    private.spans = nil
    decorate(slot, private)
  end
end)

own_properties.spans = {
  get = function(slot)
    local private, list = store.private_of(slot), {}
    for index, span in ipairs(private.spans or { { private.text or "" } }) do
      list[index] = { span[1], color = span.color }
    end
    return list
  end,
  set = function(slot, value, key)
    local private, spans, pieces = store.private_of(slot), {}, {}
    for index = 1, #check.table(value, key) do
      local span, name = value[index], key .. "[" .. index .. "]"
      span = type(span) == "table" and check.options(span, name, text.SPAN_KEYS) or { span }
      pieces[index] = fonts.check_text(span[1], name)
      spans[index] =
        { pieces[index], color = span.color ~= nil and check.color_text(span.color, name .. ".color") or nil }
    end
    private.text, private.spans = fonts.check_text(table.concat(pieces), key), spans
    refresh(slot, private)
  end,
}

own_properties.font = {
  get = function(slot)
    return assets.by_id[native.asset(slot)] or store.private_of(slot).font or "sans"
  end,
  set = function(slot, value, key)
    local private, font = store.private_of(slot), fonts.loaded(value, key)
    private.font = not font and value or nil
    native.set_asset(slot, font and font.id or 0)
    lay_out(slot, private)
  end,
}

for _, name in ipairs { "width", "height" } do
  local side = properties.explicit_size(name)
  own_properties[name] = {
    get = side.get,
    set = function(slot, value, key)
      side.set(slot, value, key)
      lay_out(slot, store.private_of(slot))
    end,
  }
end

classes.define("text", { properties = own_properties, refresh = refresh, refresh_on_resize = true })

return text
