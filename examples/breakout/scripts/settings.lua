-- The volumes and the full screen. Each change is saved as it is made.
local ms = require "moonstage"
local effects = require "effects"
local menu = require "menu"

local VOLUMES = { music = 0.6, sound = 0.8 }

local settings = { resources = require "resources" }

---Applies what is saved.
function settings.restore()
  for bus, default in pairs(VOLUMES) do
    ms.audio.set_volume(bus, ms.save.get(bus, default))
  end
  ms.window.fullscreen = ms.save.get("fullscreen", ms.window.fullscreen)
end

---Shows them in place of the present scene, until the player goes back.
function settings.open()
  ms.director.push("settings")
end

---@param res table
---@return ms.Scene
function settings.scene(res)
  ---@param widget ms.Widget Its name is its key in the save.
  ---@param value number|boolean
  local function change(widget, value)
    ms.save.set(widget.name, value)
    settings.restore()
    res.bounce:play()
  end
  local scene = menu.scene("SETTINGS", {
    ms.slider {
      name = "music",
      text = "Music",
      value = ms.audio.volume("music"),
      step = 0.1,
      on_change = change,
    },
    ms.slider {
      name = "sound",
      text = "Sound",
      value = ms.audio.volume("sound"),
      step = 0.1,
      on_change = change,
    },
    ms.toggle { name = "fullscreen", text = "Full screen", value = ms.window.fullscreen, on_change = change },
    menu.button("Back", ms.director.pop),
  }, ms.director.pop)
  effects.sky(scene, res)
  return scene
end

return settings
