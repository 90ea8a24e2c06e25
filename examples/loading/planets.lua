local ms = require "moonstage"

local planets = {}

---@param load ms.Load
---@return ms.Image[]
function planets.resources(load)
  return { load.image("amber.png"), load.image("azure.png"), load.image("rose.png") }
end

---@param res ms.Image[]
---@return ms.Scene
function planets.scene(res)
  local scene = ms.scene { background = "#12142e" }
  for index, image in ipairs(res) do
    scene:add(ms.sprite { image = image, x = index * 230 - 60, y = 280, angular_velocity = 8 * index })
  end
  scene:add(ms.text { text = "Escape goes back", font_size = 18, x = 400, y = 564, color = "#aab0e8" })
  scene:on("key_down", function(_, e)
    if e.key == "escape" then
      ms.director.pop()
    end
  end)
  return scene
end

return planets
