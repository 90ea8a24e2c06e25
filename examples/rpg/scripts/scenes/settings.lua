-- The settings, and the credits.
local bindings = require "ui.bindings"
local menu = require "ui.menu"
local ms = require "moonstage"
local preferences = require "preferences"

local FONT_LICENCE = "https://openfontlicense.org"
-- From assets/fonts/LICENSES.txt. They are not for translating.
local FONT_NOTICES = [[
M PLUS 2 SemiBold
Copyright 2021 The M+ FONTS Project Authors

Noto Sans Arabic Bold
Copyright 2015-2020 Google LLC. All Rights Reserved.]]

local settings = {}

---A widget for the preference that it is named after.
---@param kind any
---@param properties table
---@return ms.Widget
local function choice(kind, properties)
  if properties.value == nil then
    properties.value = preferences.get(properties.name)
  end
  function properties.on_change(self, value)
    preferences.set(self.name, value)
  end
  return kind(properties)
end

---@return ms.Column
local function general()
  local sizes, monitors = {}, {}
  for zoom = 2, 5 do
    table.insert(sizes, { value = zoom, text = ("%dx%d"):format(preferences.window_size(zoom)) })
  end
  for number in ipairs(ms.window.monitors) do
    monitors[number] = { value = number, text = ms.tr("monitor-number", { number = number }) }
  end
  return ms.column {
    justify = "start",
    choice(ms.drop_down, {
      name = "language",
      text = ms.tr "setting-language",
      options = ms.language.available,
      value = ms.language.current,
    }),
    choice(
      ms.toggle,
      { name = "fullscreen", text = ms.tr "setting-full-screen", value = ms.window.fullscreen }
    ),
    choice(ms.drop_down, {
      name = "zoom",
      text = ms.tr "setting-window-size",
      tooltip = ms.tr "tip-window-size",
      options = sizes,
    }),
    choice(ms.drop_down, {
      name = "monitor",
      text = ms.tr "setting-monitor",
      options = monitors,
      value = ms.window.monitor,
    }),
    choice(ms.toggle, { name = "rumble", text = ms.tr "setting-rumble", tooltip = ms.tr "tip-rumble" }),
  }
end

---@return ms.Column
local function sound()
  local page = ms.column { justify = "start" }
  for _, name in ipairs { "master", "music", "effects" } do
    page:add(choice(ms.slider, { name = name, text = ms.tr("volume-" .. name), step = 0.1 }))
  end
  return page
end

---@return ms.Column
local function credits()
  return ms.column {
    ms.list {
      name = "credits",
      height = 134,
      gap = 8,
      padding = 4,
      ms.label { text = ms.tr "credits-text" },
      ms.label { text = ms.tr "credits-fonts" },
      menu.note { text = FONT_NOTICES },
      ms.label { text = ms.tr "credits-thanks", align = "center" },
    },
    ms.button {
      name = "font-licence",
      text = ms.tr "font-licence",
      tooltip = FONT_LICENCE,
      on_click = function()
        ms.open_link(FONT_LICENCE)
      end,
    },
  }
end

---@return ms.Scene
function settings.scene()
  return menu.dialog {
    width = 330,
    menu.heading("settings"),
    ms.tabs {
      name = "tabs",
      titles = { ms.tr "tab-general", ms.tr "tab-sound", ms.tr "tab-controls", ms.tr "credits" },
      general(),
      sound(),
      bindings.page(),
      credits(),
    },
    menu.button("back", nil, menu.close),
  }
end

return settings
