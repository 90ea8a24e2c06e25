-- `ms.text`. A loaded font is stored as the entity's asset, so it is owned, freed and reloaded like a sprite's image.

local assets = require("storage/assets")
local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local copy = require("core/copy")
local default_font = require("graphics/default_font")
local fonts = require("graphics/fonts")
local journal = require("core/journal")
local language = require("language/api")
local native = require("native")
local properties = require("entity/properties")
local spans = require("graphics/spans")
local store = require("entity/store")

local text = {}

local BLACK, SHADOW = "#000000", "#00000099"

---@type table<table, true> The texts that have shown a phrase.
local with_phrases = journal.exclude_from_snapshot(setmetatable({}, { __mode = "k" }))

---@param slot integer
---@return Asset?
local function font_of(slot)
  local id = native.asset(slot)
  return id ~= 0 and assets.from_id(id) or nil
end

---@param slot integer
---@param private table
local function lay_out(slot, private)
  local font, settings = font_of(slot), private
  if type(private.text) == "table" then
    with_phrases[store.handles[slot]] = true
    settings = setmetatable({ align = private.align or "start" }, { __index = private })
  end
  local content = spans.content(private.spans or private.text or "", private.font_size or fonts.size_of(font))
  bindings.set_text(slot, content, fonts.style(settings, font))
end

---@param slot integer
---@param private table
local function decorate(slot, private)
  bindings.set_text_decoration(slot, {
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

own_properties.text = spans.property("text", function(slot, private)
  local shown = private.text
  private.spans = nil
  if
    type(shown) == "table"
    or with_phrases[store.handles[slot]]
    or not native.set_string(slot, shown, #shown)
  then
    lay_out(slot, private)
  end
end)

own_properties.spans = {
  get = function(slot)
    local private = store.private_of(slot)
    return copy.deep(
      private.spans
        or type(private.text) == "table" and spans.of_phrase(private.text)
        or { { private.text or "" } }
    )
  end,
  set = function(slot, value, key)
    local private, list = store.private_of(slot), spans.read(value, key)
    private.text, private.spans = fonts.check_text(spans.join(list), key), list
    lay_out(slot, private)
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

---What the texts were last laid out for. Nothing, until the game's first scene is about to be built.
local applied = journal.exclude_from_snapshot {}

---Brings the default font and the texts that show phrases up to date with the language and the text styles.
function text.follow_language()
  local revision = spans.revision()
  if applied.revision ~= revision then
    default_font.apply()
    applied.revision = revision
    for entity in pairs(with_phrases) do
      local slot = store.living_slot(entity)
      if slot and native.kind(slot) == bindings.kinds.text then
        lay_out(slot, store.private_of(slot))
      end
    end
  end
end

language.set_listener(function()
  if applied.revision then
    text.follow_language()
  end
end)

return text
