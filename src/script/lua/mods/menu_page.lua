-- What the mod menu shows: a switch for each mod, with its settings, its conflicts and why it is not running.

local choices = require("mods/choices")
local classes = require("entity/classes")
local conflicts = require("mods/conflicts")
local focus = require("ui/focus")
local mod_plan = require("mods/plan")
local ownership = require("core/ownership")
local store = require("entity/store")
local theme = require("ui/theme")

local ms = classes.kinds

local menu_page = {}

-- The page is laid out for a view of at least this size, and scaled to the game's.
local LEAST_WIDTH, LEAST_HEIGHT, MAX_WIDTH = 480, 540, 720
local MARGIN, PADDING, INDENT, NOTE_SIZE, FRAME_HEIGHT = 16, 16, 24, 14, 128
local PROBLEM_COLOR, CONFLICT_COLOR = "#ff8a7a", "#ffd866"
local MAX_NOTE_BYTES = 600

-- Complete, since the game's theme may be made for another scale, and a mod may have broken it.
local THEME = {}
for key, setting in pairs(theme.KEYS) do
  THEME[key] = setting[1]
end
THEME.panel, THEME.padding, THEME.gap = "#151a2c", 10, 6

---@class MenuPage
---@field scene table
---@field refresh fun() Shows the mods as they are now.
---@field focused fun(): string? The name of the widget that has the focus.

---@alias Refresher fun(plan: Plan)

---@param text string
---@return string
local function one_line(text)
  return (string.gsub(string.sub(text, 1, 60), "%c", " "))
end

---@param width number
---@param text string
---@param color? string
---@return table
local function note(width, text, color)
  text = string.sub(text, 1, MAX_NOTE_BYTES)
  return ms.text {
    text = text,
    width = width,
    font_size = NOTE_SIZE,
    color = color or THEME.muted,
    visible = text ~= "",
  }
end

---@param value any
---@return string
local function show(value)
  return type(value) == "number" and string.format("%.6g", value) or tostring(value)
end

---@class Field One setting in the menu.
---@field setting ModSetting
---@field name string
---@field label string
---@field width number
---@field set fun(value: any)

---Each makes the widget for a kind of setting, and returns it with a function that makes it show a value.
---@type table<string, fun(field: Field): table, fun(value: any)>
local CONTROLS = {}

function CONTROLS.boolean(field)
  local toggle = ms.toggle { name = field.name, text = field.label }
  toggle:on("change", function(_, value)
    field.set(value)
  end)
  return toggle, function(value)
    toggle.value = value
  end
end

function CONTROLS.choice(field)
  local button, list, index = ms.button { name = field.name }, assert(field.setting.choices), 1
  button:on("click", function()
    index = index % #list + 1
    field.set(list[index])
  end)
  return button,
    function(value)
      index = mod_plan.index_of_choice(field.setting, value) or 1
      button.text = string.format("%s:  ‹ %s ›", field.label, one_line(show(value)))
    end
end

---@param setting ModSetting
---@return number
local function step_of(setting)
  local is_whole = setting.default % 1 == 0 and (setting.min or 0) % 1 == 0 and (setting.max or 0) % 1 == 0
  local range = setting.min and setting.max and setting.max - setting.min
  -- A slider should take some tens of presses from end to end.
  local step = range and 10 ^ math.ceil(math.log10(math.max(range, 1e-6) / 100)) or is_whole and 1 or 0.1
  return setting.step or is_whole and range ~= 1 and math.max(step, 1) or step
end

function CONTROLS.range(field)
  local setting = field.setting
  local slider =
    ms.slider { name = field.name, min = setting.min, max = setting.max, step = step_of(setting) }
  slider:on("change", function(_, value)
    field.set(value)
  end)
  return slider,
    function(value)
      slider.value, slider.text = value, field.label .. ": " .. show(value)
    end
end

---@param field Field
---@param widgets table[]
---@param their_width number
---@return table
local function labelled(field, widgets, their_width)
  local label = ms.text {
    text = field.label,
    font_size = THEME.font_size,
    width = field.width - their_width - THEME.padding,
  }
  return ms.row { label, unpack(widgets) }
end

function CONTROLS.string(field)
  local box = ms.text_field { name = field.name, width = field.width / 2, max_length = 1000 }
  box:on("change", function(_, value)
    field.set(value)
  end)
  return labelled(field, { box }, box.width + THEME.gap),
    function(value)
      if box.value ~= value and not box.focused then
        box.value = value
      end
    end
end

function CONTROLS.number(field)
  local setting, current = field.setting, field.setting.default
  local box = ms.text_field { name = field.name, width = 110, max_length = 20 }
  local function set(value)
    current = math.min(math.max(value, setting.min or value), setting.max or math.huge)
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
    local button = ms.button { name = field.name .. text, text = text, width = 44 }
    button:on("click", function()
      set(tonumber(string.format("%.12g", current + sign * step_of(setting))))
    end)
    return button
  end
  return labelled(field, { stepper(-1, "-"), stepper(1, "+"), box }, box.width + 88 + 3 * THEME.gap),
    function(value)
      current = value
      if not box.focused or box.value == "" and value == setting.default then
        box.value = show(value)
      end
    end
end

---@param mod Mod
---@param width number
---@param refreshers Refresher[]
---@return table
local function settings_of(mod, width, refreshers)
  local column = ms.column { width = width }
  for _, setting in ipairs(mod.settings) do
    local kind = setting.choices and "choice"
      or setting.min and setting.max and "range"
      or type(setting.default)
    local control, show_value = CONTROLS[kind] {
      setting = setting,
      name = mod.id .. "." .. setting.key,
      label = one_line(setting.label or setting.key),
      width = width,
      set = function(value)
        choices.configure(mod, setting.key, value)
      end,
    }
    column:add(control)
    column:add(note(width, setting.description or ""))
    refreshers[#refreshers + 1] = function(plan)
      show_value(plan.settings[mod.id][setting.key])
    end
  end
  return column
end

---@param mod Mod
---@param width number
---@param refreshers Refresher[]
---@return table
local function entry_of(mod, width, refreshers)
  local inner_width = width - INDENT
  local toggle =
    ms.toggle { name = mod.id, text = one_line(mod.name or mod.id) .. "  " .. mod.version, width = width }
  local problem, clashes = note(inner_width, "", PROBLEM_COLOR), note(inner_width, "", CONFLICT_COLOR)
  local retry = ms.button { name = mod.id .. " again", text = "Try again" }
  local settings = settings_of(mod, inner_width, refreshers)
  problem.name, clashes.name = mod.id .. " problem", mod.id .. " conflicts"
  toggle:on("change", function(_, is_enabled)
    choices.switch(mod.id, is_enabled, is_enabled)
  end)
  retry:on("click", function()
    toggle.focused = true
    choices.switch(mod.id, true, true)
  end)
  refreshers[#refreshers + 1] = function(plan)
    local reason = plan.problems[mod.id] or mod.problem
    toggle.value, settings.visible =
      plan.wanted[mod.id] or false, plan.wanted[mod.id] and mod.settings[1] ~= nil or false
    problem.text, problem.visible =
      string.sub("Not running: " .. (reason or ""), 1, MAX_NOTE_BYTES), reason ~= nil
    retry.visible = plan.wanted[mod.id] and ownership.failed[mod.id] ~= nil or false
    clashes.text = string.sub(table.concat(conflicts.of(plan)[mod.id] or {}, "\n"), 1, MAX_NOTE_BYTES)
    clashes.visible = clashes.text ~= ""
  end
  local details = ms.column {
    width = inner_width,
    note(inner_width, mod.description or ""),
    problem,
    clashes,
    retry,
    settings,
  }
  return ms.column { align = "end", toggle, details }
end

---@param scene table
---@param close fun()
---@param refreshers Refresher[]
---@return table root
local function build(scene, close, refreshers)
  local catalogue = mod_plan.current.catalogue
  local scale = math.min(scene.width / LEAST_WIDTH, scene.height / LEAST_HEIGHT)
  local width = math.min(scene.width / scale - 2 * MARGIN, MAX_WIDTH) - 2 * PADDING
  local list = ms.list {
    name = "mods",
    width = width,
    height = scene.height / scale - 2 * MARGIN - FRAME_HEIGHT,
    gap = 12,
    align = "start",
  }
  for _, mod in ipairs(catalogue.mods) do
    list:add(entry_of(mod, width - 14, refreshers))
  end
  local places = catalogue.searched[1]
      and "Mods are looked for in:\n" .. table.concat(catalogue.searched, "\n")
    or ""
  list:add(note(width - 14, (catalogue.mods[1] and "" or "No mod is installed. ") .. places))
  local done = ms.button { name = "close mod menu", text = "Close" }
  done:on("click", close)
  local title = ms.text { text = "Mods", font = "bold", font_size = 26 }
  local root = scene.hud:add(ms.entity { x = scene.width / 2, y = scene.height / 2, scale = scale })
  root:add(ms.column { theme = THEME, panel = true, padding = PADDING, gap = 10, title, list, done })
  return root
end

---@param close fun()
---@param first_focus? string
---@return MenuPage
function menu_page.new(close, first_focus)
  local scene = ms.scene { name = "mod menu", background = "#0b1020c0" }
  local page, refreshers, root, built_for = { scene = scene }, {}, nil, nil

  function page.focused()
    local holder = focus.holder()
    return holder and store.handles[holder].name
  end

  local function rebuild(focused)
    local catalogue = mod_plan.current.catalogue
    if root then
      root:destroy()
    end
    refreshers, built_for = {}, catalogue
    root = build(scene, close, refreshers)
    local first = focused and root:find(focused) or catalogue.mods[1] and root:find(catalogue.mods[1].id)
    local widget = first or root:find("close mod menu")
    widget.focused = true
  end

  function page.refresh()
    if built_for ~= mod_plan.current.catalogue then
      rebuild(root and page.focused() or first_focus)
    end
    for _, refresh in ipairs(refreshers) do
      refresh(mod_plan.current)
    end
  end

  scene:on("resize", function()
    built_for = nil
    page.refresh()
  end)
  scene:on("key_down", function(_, event)
    return event.key == "escape" and close()
  end)
  scene:on("pad_down", function(_, event)
    return (event.button == "pad_east" or event.button == "pad_start") and close()
  end)
  return page
end

return menu_page
