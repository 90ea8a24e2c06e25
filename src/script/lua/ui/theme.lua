-- `ms.theme`: the appearance of all widgets. Its values are in a plain table, so a reload merges it like game data.

local check = require("core/check")
local errors = require("core/errors")
local fonts = require("graphics/fonts")
local ordered = require("sandbox/ordered")
local overrides = require("core/overrides")

local theme = {}

---@param high number
---@return fun(value: any, name: string): number
local function up_to(high)
  return function(value, name)
    return check.between(value, name, 0, high)
  end
end

local color = check.packed_color

local SETTINGS = {
  font = {
    "sans",
    function(value, name)
      fonts.loaded(value, name)
      return value
    end,
  },
  font_size = {
    18,
    function(value, name)
      return check.between(value, name, unpack(fonts.RANGES.font_size))
    end,
  },
  text = { "#f2f4fa", color },
  muted = { "#8f99b5", color },
  panel = { "#151a2cee", color },
  surface = { "#2b3452", color },
  hover = { "#3a4670", color },
  pressed = { "#1f263d", color },
  track = { "#0d1120", color },
  accent = { "#4fb3ff", color },
  focus = { "#ffd866", color },
  radius = { 8, up_to(1000) },
  padding = { 12, up_to(1000) },
  gap = { 10, up_to(1000) },
}
theme.KEYS = SETTINGS

theme.values = {}
for key, setting in pairs(SETTINGS) do
  theme.values[key] = setting[1]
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
    if value ~= nil then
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
    appearance[key] = given[key] == nil and base and base[key]
      or setting[2](given[key] or setting[1], "the theme's " .. key)
  end
  return appearance
end

local seen, current = {}, nil

---Returns the resolved global theme. It is the same table until the theme changes, so callers can compare by identity.
---@return table
function theme.current()
  local is_same = current ~= nil
  for _, pair in ipairs { { seen, theme.values }, { theme.values, seen } } do
    for key, value in pairs(pair[1]) do
      is_same = is_same and rawequal(pair[2][key], value)
    end
  end
  if not is_same then
    current, seen = theme.resolve(), {}
    for key, value in pairs(theme.values) do
      seen[key] = value
    end
  end
  return current --[[@as table]]
end

return theme
