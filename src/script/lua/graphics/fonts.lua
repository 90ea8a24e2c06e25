-- `load.font`, and the validation and styling shared by everything that draws text.

local assets = require("storage/assets")
local bindings = require("bindings")
local check = require("core/check")
local errors = require("core/errors")

local fonts = {}

local MAX_BYTES, MAX_FALLBACKS, DEFAULT_SIZE = 100000, 8, 16

fonts.KEYS = { size = true, filter = true, fallback = true }
fonts.RANGES = { font_size = { 1, 2000 }, line_height = { 0.1, 100 }, letter_spacing = { -1000, 1000 } }

local function load_font(_, options)
  options = check.options(options, "load.font", fonts.KEYS)
  local read, fallback = {}, options.fallback
  read.is_nearest = check.choice(options.filter or "linear", "filter", assets.FILTERS)
  read.size = options.size ~= nil and check.between(options.size, "size", unpack(fonts.RANGES.font_size))
    or nil
  fallback = type(fallback) == "table" and fallback or { fallback }
  if #fallback > MAX_FALLBACKS then
    errors.fail("a font may have %d fallbacks, not %d", MAX_FALLBACKS, #fallback)
  end
  for index, name in ipairs(fallback) do
    read.fallback = read.fallback or {}
    read.fallback[index] = check.string(name, "a fallback's path")
  end
  return "font", read
end

fonts.members = assets.define("font", { loaders = { font = load_font }, needs_content = true }).members

---@param value any
---@param name string
---@return string
function fonts.check_text(value, name)
  value = type(value) == "number" and value == value and tostring(value) or check.string(value, name)
  if #value > MAX_BYTES then
    errors.fail("text may have %d bytes at most, and this has %d", MAX_BYTES, #value)
  end
  return value
end

---Validates a font argument. Returns its asset, or nil for the name of a built-in font.
---@param value any
---@param name string
---@return Asset?
function fonts.loaded(value, name)
  local font = assets.inside(value, "font")
  if not font and not bindings.fonts[value] then
    local hint = type(value) == "string" and string.find(value, "%.") and " (load it in resources)"
      or errors.hint(value, bindings.fonts)
    check.refuse(name, '"sans", "bold", "mono" or a font from load.font', value, hint)
  end
  return font
end

---@param value any
---@param name string
---@return any value
function fonts.check(value, name)
  fonts.loaded(value, name)
  return value
end

---@param font Asset?
---@return number
function fonts.size_of(font)
  return font and assets.metadata(font).size or DEFAULT_SIZE
end

local style = {}

---Packs text settings into the list that Rust reads. The next call overwrites the same list.
---@param settings table
---@param font Asset?
---@return number[]
function fonts.style(settings, font)
  style[1], style[2] = bindings.fonts[settings.font] or 0, settings.font_size or fonts.size_of(font)
  style[3], style[4], style[5] =
    bindings.aligns[settings.align or "left"], settings.line_height or 0, settings.letter_spacing or 0
  return style
end

return fonts
