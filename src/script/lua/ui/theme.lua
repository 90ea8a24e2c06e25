-- `ms.theme`: the appearance of all widgets. Its values are in a plain table, so a reload merges it like game data.

local check = require("core/check")
local errors = require("core/errors")
local fonts = require("graphics/fonts")
local locale = require("language/locale")
local looks = require("ui/looks")
local ordered = require("sandbox/ordered")
local overrides = require("core/overrides")
local spans = require("graphics/spans")

local theme = {}

theme.DIRECTIONS = { auto = true, ltr = true, rtl = true }

local color, look, icon, length = looks.read_color, looks.read, looks.read_icon, check.ranged(0, 1000)

-- Each with its default and its check. One that is false is not drawn, or has a stand-in in ui/pen.lua.
local SETTINGS = {
  font = { "sans", fonts.check },
  font_size = { 18, check.ranged(unpack(fonts.RANGES.font_size)) },
  text = { "#f2f4fa", color },
  muted = { "#8f99b5", color },
  selection = { "#4fb3ff66", color },
  panel = { "#151a2cee", look },
  surface = { "#2b3452", look },
  hover = { "#3a4670", look },
  pressed = { "#1f263d", look },
  disabled = { false, look },
  selected = { false, look },
  track = { "#0d1120", look },
  field = { false, look },
  accent = { "#4fb3ff", look },
  focus = { "#ffd866", look },
  popup = { false, look },
  scroll_bar = { false, look },
  knob = { false, look },
  check_on = { false, icon },
  check_off = { false, icon },
  arrow = { false, icon },
  art_scale = { 1, check.ranged(0.01, 100) },
  radius = { 8, length },
  padding = { 12, length },
  gap = { 10, length },
  direction = {
    "auto",
    function(value, name)
      return check.choice(value, name, theme.DIRECTIONS) and value
    end,
  },
}
theme.KEYS = SETTINGS

theme.values = {}
for key, setting in pairs(SETTINGS) do
  theme.values[key] = setting[1] or nil
end

---@param key any
local function check_key(key)
  if not SETTINGS[key] then
    errors.fail("the theme has no %s%s", errors.show(key), errors.hint(key, SETTINGS))
  end
end

local VALUES = overrides.entries_of(theme.values)

---The table that scripts see. It is an empty proxy, so that every value is validated at the line that assigns it.
theme.facade = setmetatable({}, {
  __index = theme.values,
  __newindex = function(_, key, value)
    check_key(key)
    if value ~= nil and (value or SETTINGS[key][1]) then
      SETTINGS[key][2](value, "the theme's " .. key)
    end
    overrides.set(VALUES, key, value)
  end,
  __pairs = function()
    return ordered.pairs(theme.values)
  end,
})

---Returns a complete, validated theme with packed colours. A missing key is taken from `base`, or else is the default.
---@param own? table
---@param base? table
---@return table
function theme.resolve(own, base)
  local given, appearance = own or theme.values, {}
  for key in pairs(given) do
    check_key(key)
  end
  for key, setting in pairs(SETTINGS) do
    local value = given[key] or setting[1]
    if given[key] == nil and base then
      appearance[key] = base[key]
    else
      appearance[key] = value and setting[2](value, "the theme's " .. key)
    end
  end
  appearance.is_rtl = appearance.direction == "rtl" or appearance.direction == "auto" and locale.get().is_rtl
  return appearance
end

local seen, current, revision = {}, nil, nil

---Returns the resolved global theme. It is the same table until the theme, the language or any file changes, so
---callers can compare by identity.
---@return table
function theme.current()
  local is_same = revision == spans.revision()
  for _, pair in ipairs { { seen, theme.values }, { theme.values, seen } } do
    for key, value in pairs(pair[1]) do
      is_same = is_same and rawequal(pair[2][key], value)
    end
  end
  if not is_same then
    current, seen, revision = theme.resolve(), {}, spans.revision()
    for key, value in pairs(theme.values) do
      seen[key] = value
    end
  end
  return current --[[@as table]]
end

return theme
