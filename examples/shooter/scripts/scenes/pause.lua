local menu = require("ui.menu")
local ms = require("moonstage")

local pause = {}

---@return ms.Scene
function pause.scene()
  local scene = ms.scene { background = menu.SHADE }
  menu.show(scene, {
    menu.heading("PAUSED"),
    menu.buttons {
      menu.button("Resume", function()
        ms.director.pop()
      end),
      menu.settings_button(),
      menu.leave_button("Start again", "scenes.play"),
      menu.leave_button("Title", "main"),
    },
  })
  menu.close_on_back(scene)
  return scene
end

return pause
