-- Validation of scripts' arguments. Each check returns the value, or raises an error that says what was expected.

local bindings = require("bindings")
local call_stack = require("core/call_stack")
local errors = require("core/errors")

local fail, show = errors.fail, errors.show

local check = {}

local MAX_WHOLE = 2 ^ 53
local MAX_POINTS = 10000
-- Beyond this, the 32-bit floats that shapes are drawn with are coarser than a pixel.
local MAX_COORDINATE = 1e7

check.COLOR_NAMES = {
  black = "#000000",
  white = "#ffffff",
  gray = "#808080",
  red = "#ff0000",
  green = "#00ff00",
  blue = "#0000ff",
  yellow = "#ffff00",
  cyan = "#00ffff",
  magenta = "#ff00ff",
  orange = "#ffa500",
}
local COLOR_NAMES = check.COLOR_NAMES

---@param name string
---@param wanted string
---@param value any
---@param hint? string
function check.refuse(name, wanted, value, hint)
  fail("%s must be %s, not %s%s", name, wanted, show(value), hint or "")
end
local refuse = check.refuse

---@param value any
---@param name string
---@return number
function check.number(value, name)
  if type(value) ~= "number" or value ~= value then
    refuse(name, "a number", value)
  elseif value - value ~= 0 then
    refuse(name, "a finite number", value)
  end
  return value
end

---@param value any
---@param name string
---@param low number
---@param high number
---@return number
function check.between(value, name, low, high)
  if check.number(value, name) < low or value > high then
    refuse(name, string.format("from %.14g to %.14g", low, high), value)
  end
  return value
end

---@param value any
---@param name string
---@param low integer
---@param high? integer
---@return integer
function check.whole(value, name, low, high)
  if type(value) ~= "number" or value % 1 ~= 0 or value < low or value > (high or MAX_WHOLE) then
    refuse(name, "a whole number from " .. low .. (high and " to " .. high or " up"), value)
  end
  return value
end

---@param value any
---@param name string
---@return number
function check.seconds(value, name)
  if type(value) ~= "number" or value - value ~= 0 or value < 0 then
    refuse(name, "a number of seconds, 0 or more", value)
  end
  return value
end

---@param kind type
---@param wanted string
---@return fun(value: any, name: string): any
local function of_type(kind, wanted)
  return function(value, name)
    if type(value) ~= kind then
      refuse(name, wanted, value)
    end
    return value
  end
end

check.boolean = of_type("boolean", "true or false")
check.string = of_type("string", "a string")
check.table = of_type("table", "a table")

---@param value any
---@param name string
---@return function
function check.func(value, name)
  if type(value) ~= "function" then
    refuse(name, "a function", value)
  elseif errors.engine_methods[value] == true then
    call_stack.record_callback_site(value)
  end
  return value
end

---Requires valid UTF-8, for a string that goes to Rust as text.
---@param value any
---@param name string
---@return string
function check.text(value, name)
  if bindings.to_valid_utf8(check.string(value, name)) ~= value then
    refuse(name, "UTF-8", value, "; save the script as UTF-8")
  end
  return value
end

---Requires a key of `choices`, and returns `choices[value]`.
---@generic T
---@param value any
---@param name string
---@param choices table<string, T>
---@return T
function check.choice(value, name, choices)
  local chosen = choices[value]
  if chosen == nil then
    local names = errors.keys_of(choices)
    local listed = '"'
      .. table.concat(names, '", "', 1, math.min(#names, 10))
      .. (#names > 10 and '", ...' or '"')
    refuse(name, "one of " .. listed, value, errors.hint(value, choices))
  end
  return chosen
end

---Rejects an options table that has a key outside `allowed`. Nil counts as an empty table.
---@param options any
---@param call string
---@param allowed table<string, any>
---@return table
function check.options(options, call, allowed)
  if options == nil then
    return {}
  elseif type(options) ~= "table" then
    fail("%s takes a table of options, not %s", call, show(options))
  end
  for key in pairs(options) do
    if not allowed[key] then
      fail("%s has no option %s%s", call, show(key), errors.hint(key, allowed))
    end
  end
  return options
end

---@param value any
---@param name string
---@return number red, number green, number blue, number? alpha
function check.color(value, name)
  if type(value) == "table" and #value >= 3 and #value <= 4 then
    local channels = {}
    for index = 1, #value do
      channels[index] = check.between(value[index], name .. "[" .. index .. "]", 0, 1)
    end
    return channels[1], channels[2], channels[3], channels[4]
  end
  local digits = type(value) == "string" and string.match(COLOR_NAMES[value] or value, "^#(%x+)$") or ""
  if #digits == 3 or #digits == 4 then
    digits = string.gsub(digits, ".", "%0%0")
  elseif #digits ~= 6 and #digits ~= 8 then
    local names = type(value) == "string"
      and "; the names are " .. table.concat(errors.keys_of(COLOR_NAMES), ", ")
    refuse(
      name,
      'like "#19a0e0", "white" or { 0.1, 0.6, 0.9 }',
      value,
      errors.hint(value, COLOR_NAMES) .. (names or "")
    )
  end
  local rgb, alpha = tonumber(string.sub(digits, 1, 6), 16), tonumber(string.sub(digits, 7), 16)
  return bit.rshift(rgb, 16) / 255,
    bit.band(bit.rshift(rgb, 8), 255) / 255,
    bit.band(rgb, 255) / 255,
    alpha and alpha / 255
end

---A colour packed as RGBA8 for Rust, with red in the lowest byte.
---@param value any
---@param name string
---@return number
function check.packed_color(value, name)
  return check.pack(check.color(value, name))
end

---@param red number
---@param green number
---@param blue number
---@param alpha? number
---@return number
function check.pack(red, green, blue, alpha)
  local floor = math.floor
  return floor(red * 255 + 0.5)
    + floor(green * 255 + 0.5) * 2 ^ 8
    + floor(blue * 255 + 0.5) * 2 ^ 16
    + floor((alpha or 1) * 255 + 0.5) * 2 ^ 24
end

---Normalises a colour so that it can be stored and compared: "#rrggbb", or "#rrggbbaa" if it is not opaque.
---@param value any
---@param name string
---@return string
function check.color_text(value, name)
  local text = "#" .. bit.tohex(bit.bswap(check.packed_color(value, name)))
  return string.sub(text, 8) == "ff" and string.sub(text, 1, 7) or text
end

---@param value any
---@param name string
---@return number
function check.coordinate(value, name)
  return check.between(value, name, -MAX_COORDINATE, MAX_COORDINATE)
end

---@param low number
---@param high number
---@return fun(value: any, key: string): number
function check.ranged(low, high)
  return function(value, key)
    return check.between(value, key, low, high)
  end
end

---@param value any
---@param name string
---@return number[] area A copy.
function check.area(value, name)
  if type(value) ~= "table" or #value ~= 4 then
    refuse(name, "a list of four numbers, { x, y, width, height }", value)
  end
  local area = {}
  for index, part in ipairs { "x", "y", "width", "height" } do
    area[index] = check.between(value[index], name .. "'s " .. part, index > 2 and 0 or -1e12, 1e12)
  end
  return area
end

---Turns `{ { x, y }, ... }` into `{ x, y, ... }`.
---@param value any
---@param name string
---@param fewest integer
---@param most? integer
---@return number[]
function check.points(value, name, fewest, most)
  most = most or MAX_POINTS
  if type(value) ~= "table" or (value[1] ~= nil and type(value[1]) ~= "table") then
    refuse(name, "a list of pairs like { { 0, 0 }, { 50, 10 } }", value)
  elseif #value < fewest or #value > most then
    fail("%s must hold from %d to %d points, not %d", name, fewest, most, #value)
  end
  local flat = {}
  for index = 1, #value do
    local point = value[index]
    for axis = 1, 2 do
      local coordinate = type(point) == "table" and point[axis] or nil
      if
        type(coordinate) ~= "number"
        or coordinate ~= coordinate
        or math.abs(coordinate) > MAX_COORDINATE
      then
        check.coordinate(coordinate, string.format("%s[%d][%d]", name, index, axis))
      end
      flat[#flat + 1] = coordinate
    end
  end
  return flat
end

return check
