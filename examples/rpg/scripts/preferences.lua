-- The player's choices in the settings, apart from the keys. Each is saved as it is made.
local ms = require "moonstage"

local WIDTH, HEIGHT = 480, 270
local DEFAULTS = { fullscreen = false, zoom = 3, rumble = true, master = 1, music = 1, effects = 1 }

local preferences = {}

---@param name string
---@return any
function preferences.get(name)
  return ms.save.get(name, DEFAULTS[name])
end

---@param zoom integer
---@return integer width, integer height
function preferences.window_size(zoom)
  return WIDTH * zoom, HEIGHT * zoom
end

---What the window opens with.
---@return ms.Options
function preferences.window()
  local width, height = preferences.window_size(preferences.get("zoom"))
  return {
    window_width = width,
    window_height = height,
    fullscreen = preferences.get("fullscreen"),
    monitor = preferences.get("monitor"),
  }
end

---Applies all but the window's.
function preferences.apply()
  ms.language.current = preferences.get("language")
  for bus, name in pairs { master = "master", music = "music", sound = "effects", speech = "effects" } do
    ms.audio.set_volume(bus, preferences.get(name))
  end
end

---@param name string
---@param value any
function preferences.set(name, value)
  ms.save.set(name, value)
  if name == "zoom" then
    ms.window:resize(preferences.window_size(value))
  elseif name == "fullscreen" or name == "monitor" then
    ms.window[name] = value
  else
    preferences.apply()
  end
end

---@param strength number
function preferences.rumble(strength)
  if preferences.get("rumble") then
    ms.input.rumble { strength = strength, duration = 0.25 }
  end
end

return preferences
