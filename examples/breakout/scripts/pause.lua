-- The pause, over the frozen game.
local ms = require "moonstage"
local menu = require "menu"
local settings = require "settings"

local pause = {}

local function leave()
  ms.director.pop()
  ms.director.replace("main", nil, { transition = "cross_fade" })
end

---@return ms.Scene
function pause.scene()
  return menu.scene("PAUSED", {
    menu.button("Resume", ms.director.pop),
    menu.button("Settings", settings.open),
    menu.button("Title", leave),
  }, ms.director.pop)
end

return pause
