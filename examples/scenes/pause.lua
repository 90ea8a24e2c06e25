local ms = require "moonstage"

local RESULTS = { escape = "resume", q = "leave" }

local pause = {}

---@return ms.Scene
function pause.scene()
  local scene = ms.scene { background = "#00000090" }
  local panel = scene:add(ms.rect { x = 400, y = 280, width = 440, height = 180, color = "#1f2450" })
  panel:add(ms.text { text = "Paused", font = "bold", font_size = 44, y = -28 })
  panel:add(ms.text { text = "Escape resumes  ·  Q leaves", font_size = 20, y = 40, color = "#aab0e8" })

  scene:on("key_down", function(_, e)
    if RESULTS[e.key] then
      ms.director.pop(RESULTS[e.key], { transition = "cross_fade", duration = 0.2 })
    end
  end)
  return scene
end

return pause
