-- Rich text: spans, `ms.text_styles`, and what a string or a phrase shows.

local assets = require("storage/assets")
local bindings = require("bindings")
local check = require("core/check")
local errors = require("core/errors")
local fonts = require("graphics/fonts")
local journal = require("core/journal")
local locale = require("language/locale")
local markup = require("graphics/markup")
local ordered = require("sandbox/ordered")
local overrides = require("core/overrides")
local phrase = require("core/phrase")
local properties = require("entity/properties")

local spans = {}

---@class Span
---@field [1] string
---@field [string] any Those of `spans.KEYS`.

local IMAGE_CHARACTER = "\239\191\188"
-- How far `wave = true` and `shake = true` move a letter, in multiples of its size.
local USUAL_MOTION = { wave = 0.15, shake = 0.06 }
local MIN_SIZE, MAX_SIZE = unpack(fonts.RANGES.font_size)

---@param value any
---@param name string
---@return number|boolean
local function check_motion(value, name)
  return type(value) ~= "boolean" and check.between(value, name, 0, 2) or value
end

---@type table<string, fun(value: any, name: string): any>
local CHECKS = {
  color = check.color_text,
  font = fonts.check,
  font_size = check.ranged(MIN_SIZE, MAX_SIZE),
  scale = check.ranged(0.01, 100),
  wave = check_motion,
  shake = check_motion,
  image = function(value, name)
    return assets.inside(value, "image") and value
      or check.refuse(name, "an image from load.image or load.sheet", value)
  end,
  frame = function(value, name)
    return check.whole(value, name, 1)
  end,
}
spans.STYLE_KEYS, spans.KEYS = CHECKS, { true }
for key in pairs(CHECKS) do
  spans.KEYS[key] = true
end

---@param given any
---@param name string
---@param keys table
---@return table
local function read_style(given, name, keys)
  local style = {}
  check.options(given, name, keys)
  for _, key in ipairs(errors.keys_of(given)) do
    style[key] = CHECKS[key](given[key], name .. "." .. key)
  end
  if style.frame then
    local image = assets.inside(style.image, "image") or errors.fail("%s has a frame, but no image", name)
    check.whole(style.frame, name .. ".frame", 1, image.metadata.frames)
  end
  return style
end

---@param list any
---@param key string
---@return Span[]
function spans.read(list, key)
  local read = {}
  for index = 1, #check.table(list, key) do
    local given, name = list[index], key .. "[" .. index .. "]"
    given = assets.inside(given, "image") and { image = given } or given
    given = type(given) == "table" and not phrase.inside(given) and given or { given }
    read[index] = read_style(given, name, spans.KEYS)
    if given.image and (given[1] or "") ~= "" then
      errors.fail("%s has both a text and an image; give each its own span", name)
    elseif phrase.inside(given[1]) then
      errors.fail('%s is a phrase; set text instead, as in ms.markup("[b]{a}[/b]", { a = phrase })', name)
    end
    read[index][1] = given.image and "" or fonts.check_text(given[1], name)
  end
  return read
end

---@param list Span[]
---@return string
function spans.join(list)
  local pieces = {}
  for index, span in ipairs(list) do
    pieces[index] = span[1]
  end
  return table.concat(pieces)
end

---The tags of the markup. It is a plain table, so a reload merges it like game data.
local styles = { b = { font = "bold" }, wave = { wave = true }, shake = { shake = true } }

---The spans of each phrase, for as long as the language and the styles stay as they are.
local cache = journal.exclude_from_snapshot {}

local STYLES = overrides.entries_of(styles, function()
  cache.locale = nil
end)

spans.styles = setmetatable({}, {
  __index = function(_, name)
    return styles[name] and read_style(styles[name], name, CHECKS)
  end,
  __newindex = function(_, name, style)
    if not string.find(check.string(name, "a style's name"), "^[%w_-]+$") then
      check.refuse("a style's name", "letters, digits, _ and -", name)
    end
    style = assets.inside(style, "image") and { image = style } or style
    overrides.set(STYLES, name, style ~= nil and read_style(style, "ms.text_styles." .. name, CHECKS) or nil)
  end,
  __pairs = function()
    return ordered.pairs(styles)
  end,
})

---@param name string
---@param argument string?
---@return table?
local function style_of(name, argument)
  if not argument then
    return styles[name]
  end
  local percent = name == "size" and tonumber(string.match(argument, "^(.*)%%$"))
  local key = percent and "scale" or name == "size" and "font_size" or name
  local value = percent and percent / 100 or key ~= "color" and tonumber(argument) or argument
  return CHECKS[key] and key ~= "frame" and pcall(CHECKS[key], value, key) and { [key] = value } or nil
end

---Returns a table that stays the same for as long as every phrase looks the same.
---@return table
function spans.revision()
  if cache.locale ~= locale.get() then
    cache.locale, cache.by_phrase =
      locale.get(), journal.exclude_from_snapshot(setmetatable({}, { __mode = "k" }))
  end
  return cache.by_phrase
end

---@param value table A phrase.
---@return Span[]
function spans.of_phrase(value)
  local known = spans.revision()
  known[value] = known[value] or markup.parse(locale.marked_text(value), style_of, locale.get().is_rtl)
  return known[value]
end

---@param value string|table
---@return string
function spans.plain_text(value)
  return type(value) == "table" and spans.join(spans.of_phrase(value)) or value --[[@as string]]
end

phrase.set_formatter(spans.plain_text)

---@param span Span
---@param base_size number
---@return table
local function pack(span, base_size)
  local packed = { span[1], color = span.color and check.packed_color(span.color, "color") }
  local font = span.font and fonts.loaded(span.font, "font")
  for key, usual in pairs(USUAL_MOTION) do
    packed[key] = span[key] == true and usual or span[key] or nil
  end
  if span.image then
    local image = assert(assets.inside(span.image, "image"))
    local width, height = image.metadata.width, image.metadata.height
    local scale = (span.font_size or height) / height * (span.scale or 1)
    packed[1], packed.image =
      IMAGE_CHARACTER, { image.id, (span.frame or 1) - 1, width * scale, height * scale }
  elseif span.font or span.font_size or span.scale then
    local size = (span.font_size or font and assets.metadata(font).size or base_size) * (span.scale or 1)
    packed.size = math.min(math.max(size, MIN_SIZE), MAX_SIZE)
    packed.font = span.font and { bindings.fonts[span.font] or 0, font and font.id or 0 }
  end
  return packed
end

---What the bindings take for a string, a phrase or a list of spans.
---@param value string|table
---@param base_size number
---@return string|table[]
function spans.content(value, base_size)
  if type(value) == "string" then
    return value
  end
  local packed = {}
  for index, span in ipairs(phrase.inside(value) and spans.of_phrase(value) or value) do
    packed[index] = pack(span, base_size)
  end
  return packed
end

---@param value any
---@param name string
---@return string|table
function spans.check_text(value, name)
  return type(value) == "table" and phrase.inside(value) and value or fonts.check_text(value, name)
end

---A property that takes a string or a phrase, and reads as the string that is shown.
---@param key string
---@param apply fun(slot: integer, private: table)
---@return Property
function spans.property(key, apply)
  local stored = properties.stored(key, "", spans.check_text, apply)
  return {
    set = stored.set,
    export = stored.get,
    get = function(slot)
      return spans.plain_text(stored.get(slot))
    end,
  }
end

spans.MEASURE_KEYS =
  { font = true, font_size = true, line_height = true, letter_spacing = true, width = true }

---@param text any
---@param options any
---@return number width, number height
function spans.measure(text, options)
  text, options =
    spans.check_text(text, "the text"), check.options(options, "measure_text", spans.MEASURE_KEYS)
  local font, settings = fonts.loaded(options.font or "sans", "font"), { font = options.font }
  for key, range in pairs(fonts.RANGES) do
    settings[key] = options[key] ~= nil and check.between(options[key], key, range[1], range[2]) or nil
  end
  local width = options.width ~= nil and check.between(options.width, "width", 0, 1e6) or nil
  local content = spans.content(text, settings.font_size or fonts.size_of(font))
  return bindings.measure_text(content, fonts.style(settings, font), font and font.id or 0, width)
end

return spans
