local menu = require("ui.menu")
local ms = require("moonstage")
local profile = require("profile")

local settings = {}

---@param Widget ms.SliderClass|ms.ToggleClass
---@param key deeplight.Setting
---@param label string
---@return ms.Widget
local function control(Widget, key, label)
  return Widget {
    name = key,
    text = label,
    value = profile.setting(key),
    on_change = function(_, value)
      profile.change_setting(key, value)
    end,
  }
end

---@param mod ms.ModInfo
---@return ms.Toggle
local function mod_switch(mod)
  return ms.toggle {
    name = mod.id,
    text = "Mod: " .. mod.name,
    value = mod.enabled,
    on_change = function(_, is_on)
      local switch = is_on and ms.mod.enable or ms.mod.disable
      switch(mod.id)
    end,
  }
end

---@return ms.Scene
function settings.scene()
  local scene = ms.scene { background = menu.SHADE }
  local panel = menu.buttons({
    control(ms.slider, "music", "Music"),
    control(ms.slider, "sound", "Sound"),
    control(ms.toggle, "fullscreen", "Full screen"),
    control(ms.toggle, "shake", "Screen shake"),
  }, 420)
  for _, mod in ipairs(ms.mod.list()) do
    panel:add(mod_switch(mod))
  end
  panel:add(menu.button("Back", function()
    ms.director.pop()
  end))
  menu.show(scene, { menu.heading("SETTINGS"), panel })
  menu.close_on_back(scene)
  return scene
end

return settings
