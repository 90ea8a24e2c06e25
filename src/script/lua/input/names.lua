-- `ms.input.name_of` and `ms.input.prompt`: the names of keys and buttons, as a player knows them.

local actions = require("input/actions")
local check = require("core/check")
local locale = require("language/locale")
local pads = require("input/pads")
local phrase = require("core/phrase")
local utf8 = require("core/utf8")

local names = {}

names.DEVICES = { keyboard = true, pad = true }

---@param text string Pairs such as `key=Name`, with commas between.
---@return table<string, string>
local function listed(text)
  local by_control = {}
  for control, name in string.gmatch(text, "([%w_]+)=([^,]+)") do
    by_control[control] = name
  end
  return by_control
end

-- Any other is its own name in capitals, as "Page Up" is for page_up.
local NAMES = listed(
  [[escape=Esc, minus=-, equal==, left_bracket=[, right_bracket=], backslash=\, semicolon=;, quote=',
  backquote=`, period=., slash=/, intl_backslash=<, intl_ro=Ro, intl_yen=¥, numpad_add=Numpad +, numpad_subtract=Numpad -,
  numpad_multiply=Numpad *, numpad_divide=Numpad /, numpad_decimal=Numpad ., numpad_equal=Numpad =,
  mouse_left=Left Click, mouse_right=Right Click, mouse_middle=Middle Click,
  pad_up=D-pad Up, pad_down=D-pad Down, pad_left=D-pad Left, pad_right=D-pad Right,
  pad_south=A, pad_east=B, pad_west=X, pad_north=Y, pad_left_shoulder=LB, pad_right_shoulder=RB, pad_left_trigger=LT,
  pad_right_trigger=RT, pad_left_stick=LS, pad_right_stick=RS, pad_select=View, pad_start=Menu, pad_home=Guide,]]
)
NAMES.comma = ","

-- A gamepad whose name has none of the words is taken for an Xbox's.
local MAKES = {
  {
    words = { "playstation", "dualshock", "dualsense", "sony", "ps3", "ps4", "ps5" },
    names = listed(
      [[pad_south=Cross, pad_east=Circle, pad_west=Square, pad_north=Triangle, pad_left_shoulder=L1,
      pad_right_shoulder=R1, pad_left_trigger=L2, pad_right_trigger=R2, pad_left_stick=L3, pad_right_stick=R3,
      pad_select=Share, pad_start=Options, pad_home=PS,]]
    ),
  },
  {
    words = { "nintendo", "switch", "joy-con" },
    names = listed(
      [[pad_south=B, pad_east=A, pad_west=Y, pad_north=X, pad_left_shoulder=L, pad_right_shoulder=R,
      pad_left_trigger=ZL, pad_right_trigger=ZR, pad_select=-, pad_start=+, pad_home=Home,]]
    ),
  },
}

---@type table<string, string> What is printed on each key that has been pressed. No system tells it any earlier.
local printed = {}
local times_learned = 0

---@param key string
---@param label string
function names.learn(key, label)
  local learned = label ~= key and not string.find(key, "^numpad_") and label or nil
  printed[key], times_learned = learned, times_learned + (learned ~= printed[key] and 1 or 0)
end

---Covers the Latin-1, Greek and Cyrillic letters that keys have.
---@param label string
---@return string
local function in_capitals(label)
  local code = utf8.len(label) == 1 and utf8.codepoint(label) or 0
  local is_small = code >= 0xe0 and code <= 0xfe and code ~= 0xf7
    or code >= 0x3b1 and code <= 0x3c9 and code ~= 0x3c2
    or code >= 0x430 and code <= 0x44f
  return is_small and utf8.char(code - 0x20) or string.upper(label)
end

---@param control string
---@param pad integer
---@return string?
local function name_on_make(control, pad)
  local model = string.lower(pads.name_of(pad) or "")
  for _, make in ipairs(MAKES) do
    for _, word in ipairs(make.words) do
      if string.find(model, word, 1, true) then
        return make.names[control]
      end
    end
  end
end

---@param control string
---@param pad integer
---@return string
local function name_of_control(control, pad)
  local label = string.match(control, "^label:(.+)") or printed[control]
  local words = string.gsub(string.gsub(control, "^pad_", ""), "_", " ")
  return label and in_capitals(label)
    or locale.find("control-" .. control)
    or name_on_make(control, pad)
    or NAMES[control]
    or (string.gsub(words, "%f[%w]%a", string.upper))
end

---@param name any An action or a control.
---@param device any
---@return string?
function names.name_of(name, device)
  actions.resolve(name)
  local last = pads.last_device
  local wants_pad = device == "pad" or device == nil and last > 0
  check.choice(device or "pad", "the device", names.DEVICES)
  if not actions.bound[name] then
    return name_of_control(name, math.max(last, 1))
  end
  for _, control in ipairs(actions.bound[name]) do
    if (string.find(control, "^pad_") ~= nil) == wants_pad then
      return name_of_control(control, math.max(last, 1))
    end
  end
  local other = device == nil and actions.bound[name][1]
  return other and name_of_control(other, math.max(last, 1)) or nil
end

---@param name any
---@param device any
---@return table phrase
function names.prompt(name, device)
  names.name_of(name, device)
  return (phrase.new(locale.CONTROL, nil, { name = name, device = device }))
end

locale.set_control_names(function(name, device)
  -- An edit may have removed the action since.
  local is_known, text = pcall(names.name_of, name, device)
  return is_known and text or locale.find("control-none") or "-"
end, function()
  local pad = math.max(pads.last_device, 1)
  return table.concat({ actions.times_rebound(), times_learned, pads.last_device, pads.name_of(pad) }, " ")
end)

return names
