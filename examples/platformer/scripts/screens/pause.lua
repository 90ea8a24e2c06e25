-- The pause menu, over a frozen level.
local assets = require "assets"
local menu = require "menu"

local pause = { resources = assets.load }

---@param res platformer.Assets
---@return ms.Scene
function pause.scene(res)
  local scene = menu.dialog(res, {
    menu.heading(res, "Paused"),
    menu.closer("Resume"),
    menu.button("Settings", menu.open_settings),
    menu.closer("Back to the title", "title"),
  })
  menu.close_on_back(scene)
  return scene
end

return pause
