-- The player's choices. They live in the save, so there is no copy to keep in step.
local ms = require "moonstage"

local DEFAULTS = { music = 0.6, sound = 0.8, fullscreen = false, shake = true }

local settings = {}

---@param key string
---@return any
function settings.get(key)
  return ms.save.get(key, DEFAULTS[key])
end

---@param key string
---@param value number|boolean
function settings.set(key, value)
  ms.save.set(key, value)
  settings.apply()
end

---Hands them to the mixer and the window.
function settings.apply()
  ms.audio.set_volume("music", settings.get("music"))
  ms.audio.set_volume("sound", settings.get("sound"))
  ms.window.fullscreen = settings.get("fullscreen")
end

return settings
