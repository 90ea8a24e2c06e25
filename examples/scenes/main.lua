-- A title, levels and a pause overlay follow one another with a fade, a slide and a cross-fade.
local ms = require "moonstage"

local title = {}

---@return ms.Scene
function title.scene()
  local scene = ms.scene { background = "#12142e" }
  scene:add(ms.circle { x = 400, y = 200, radius = 80, color = "#ffd166" })
  scene:add(ms.circle { x = 435, y = 180, radius = 66, color = "#12142e" })
  scene:add(ms.text { text = "Night Hop", font = "bold", font_size = 64, x = 400, y = 360 })
  scene:add(ms.text { text = "Enter starts", font_size = 22, x = 400, y = 440, color = "#aab0e8" })

  scene:on("key_down", function(_, e)
    if e.key == "enter" then
      ms.director.replace("level", { number = 1 }, { transition = "fade", duration = 0.6 })
    end
  end)
  return scene
end

return title
