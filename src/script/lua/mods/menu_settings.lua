-- The controls for a mod's settings in the mod menu.

local choices = require("mods/choices")
local classes = require("entity/classes")
local mod_plan = require("mods/plan")
local style = require("mods/menu_style")

local ms, THEME = classes.kinds, style.THEME

local menu_settings = {}

-- A range with more steps than this gets a field to type in.
local MAX_SLIDER_STEPS = 200
-- Of a row's width.
local LABEL_SHARE = 0.47
local SWITCH_WIDTH, BUTTON_WIDTH, NUMBER_WIDTH = 72, 44, 110

---One setting in the menu.
---@class Field
---@field setting ModSetting
---@field name string
---@field label string
---@field width number
---@field set fun(value: any)

---@param value any
---@return string
local function show(value)
  return type(value) == "number" and string.format("%.10g", value) or tostring(value)
end

---@param setting ModSetting
---@return number
local function step_of(setting)
  local range = setting.min and setting.max and setting.max - setting.min
  local is_whole = setting.is_whole and (setting.min or 0) % 1 == 0 and range ~= 1
  return setting.step
    or is_whole and 1
    or range and 10 ^ math.ceil(math.log10(math.max(range, 1e-6) / 100))
    or 0.1
end

---Each makes the widget for a kind of setting, and returns it with a function that makes it show a value.
---@type table<string, fun(field: Field): table, fun(value: any)>
local CONTROLS = {}

function CONTROLS.boolean(field)
  local toggle = ms.toggle { name = field.name, text = style.fit(field.label, field.width - SWITCH_WIDTH) }
  toggle:on("change", function(_, value)
    field.set(value)
  end)
  return toggle, function(value)
    toggle.value = value
  end
end

function CONTROLS.choice(field)
  local button, list, index = ms.button { name = field.name }, assert(field.setting.choices), 1
  local label = style.fit(field.label, field.width * LABEL_SHARE)
  button:on("click", function()
    index = index % #list + 1
    field.set(list[index])
  end)
  return button,
    function(value)
      index = mod_plan.index_of_choice(field.setting, value) or 1
      button.text =
        string.format("%s: %s  ›", label, style.fit(show(value), field.width * (0.85 - LABEL_SHARE)))
    end
end

function CONTROLS.range(field)
  local setting, label = field.setting, style.fit(field.label, field.width * LABEL_SHARE)
  local slider =
    ms.slider { name = field.name, min = setting.min, max = setting.max, step = step_of(setting) }
  slider:on("change", function(_, value)
    field.set(value)
  end)
  return slider, function(value)
    slider.value, slider.text = value, label .. ": " .. show(value)
  end
end

---@param field Field
---@param ... table
---@return table
local function labelled(field, ...)
  local width = field.width - THEME.padding
  for _, widget in ipairs { ... } do
    width = width - widget.width - THEME.gap
  end
  local label = ms.text { text = style.fit(field.label, width), font_size = THEME.font_size, width = width }
  return ms.row { label, ... }
end

function CONTROLS.string(field)
  local box = ms.text_field { name = field.name, width = field.width / 2, max_length = 1000 }
  box:on("change", function(_, value)
    field.set(value)
  end)
  return labelled(field, box),
    function(value)
      if not box.focused then
        box.value = value
      end
    end
end

function CONTROLS.number(field)
  local setting, current = field.setting, field.setting.default
  local box = ms.text_field { name = field.name, width = NUMBER_WIDTH, max_length = 20 }
  local function set(value)
    current = mod_plan.clamp(setting, value)
    field.set(current)
  end
  box:on("change", function(_, text)
    local value = tonumber((string.gsub(text, ",", ".")))
    if value and value - value == 0 then
      set(value)
    end
  end)
  -- A pad cannot type.
  local function stepper(sign, text)
    local button = ms.button { name = field.name .. text, text = text, width = BUTTON_WIDTH }
    button:on("click", function()
      set(tonumber(string.format("%.12g", current + sign * step_of(setting))))
    end)
    return button
  end
  return labelled(field, stepper(-1, "-"), stepper(1, "+"), box),
    function(value)
      current = value
      if not box.focused then
        box.value = show(value)
      end
    end
end

---@param setting ModSetting
---@return string
local function kind_of(setting)
  local steps = setting.min and setting.max and (setting.max - setting.min) / step_of(setting)
  return setting.choices and "choice"
    or steps and steps <= MAX_SLIDER_STEPS and "range"
    or type(setting.default)
end

---@param mod Mod
---@param width number
---@return table column, fun(values: table) show_values
function menu_settings.new(mod, width)
  local column, showers = ms.column { width = width }, {}
  for index, setting in ipairs(mod.settings) do
    local label = setting.label ~= "" and setting.label or setting.key
    local control, shower = CONTROLS[kind_of(setting)] {
      setting = setting,
      name = mod.id .. "." .. setting.key,
      label = label,
      width = width,
      set = function(value)
        choices.configure(mod, setting.key, value)
      end,
    }
    showers[index] = shower
    column:add(control)
    -- A label that may have been cut short is repeated in full.
    local lines = { style.fit(label, width * LABEL_SHARE) ~= label and label or nil }
    lines[#lines + 1] = setting.description
    column:add(style.note(width, table.concat(lines, "\n")))
  end
  local reset = column:add(ms.button { name = mod.id .. " defaults", text = "Restore the defaults" })
  reset:on("click", function()
    for _, setting in ipairs(mod.settings) do
      choices.configure(mod, setting.key, nil)
    end
  end)
  return column,
    function(values)
      local is_changed = false
      for index, setting in ipairs(mod.settings) do
        showers[index](values[setting.key])
        is_changed = is_changed or values[setting.key] ~= setting.default
      end
      -- Hiding it while it has the focus would send that to the top.
      reset.visible = is_changed or reset.focused
    end
end

return menu_settings
