-- The pause menu.
local menu = require "ui.menu"
local ms = require "moonstage"

local pause = {}

---@return ms.Scene
function pause.scene()
  local scene = menu.dialog({
    width = 150,
    menu.heading("paused"),
    menu.button("resume", "play", menu.close),
    menu.link("settings"),
    menu.button("to-title", "quit", function()
      ms.director.pop("title")
    end),
  }, "pause")
  scene.hud:add(menu.hints())
  return scene
end

return pause
