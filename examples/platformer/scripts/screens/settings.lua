-- The settings menu. Each change acts at once, and is saved.
local assets = require "assets"
local menu = require "menu"
local ms = require "moonstage"
local settings = require "settings"

local screen = { resources = assets.load }

---@param key string
---@param widget ms.Slider|ms.Toggle
---@return ms.Widget
local function bind(key, widget)
  widget.name, widget.value = key, settings.get(key)
  widget:on("change", function(_, value)
    settings.set(key, value)
  end)
  return widget
end

---@param res platformer.Assets
---@return ms.Scene
function screen.scene(res)
  local scene = menu.dialog(res, {
    menu.heading(res, "Settings"),
    bind("music", ms.slider { text = "Music", step = 0.1 }),
    bind("sound", ms.slider { text = "Sounds", step = 0.1 }),
    bind("fullscreen", ms.toggle { text = "Full screen" }),
    bind("shake", ms.toggle { text = "Screen shake" }),
    menu.closer("Done"),
  })
  menu.close_on_back(scene)
  return scene
end

return screen
