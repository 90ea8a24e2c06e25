-- What is saved: the settings and the best score.
local ms = require("moonstage")

local DEFAULTS = { music = 0.6, sound = 0.8, fullscreen = false, shake = true }

local profile = {}

---@alias deeplight.Setting "music"|"sound"|"fullscreen"|"shake"

---@param key deeplight.Setting
---@return any
function profile.setting(key)
  return ms.save.get(key, DEFAULTS[key])
end

function profile.apply_settings()
  ms.audio.set_volume("music", profile.setting("music"))
  ms.audio.set_volume("sound", profile.setting("sound"))
  ms.window.fullscreen = profile.setting("fullscreen")
end

---@param key deeplight.Setting
---@param value number|boolean
function profile.change_setting(key, value)
  ms.save.set(key, value)
  profile.apply_settings()
end

---@return integer
function profile.best()
  return ms.save.get("best", 0)
end

---Keeps a score if it is the best so far.
---@param score integer
function profile.record(score)
  if score > profile.best() then
    ms.save.set("best", score)
  end
end

return profile
