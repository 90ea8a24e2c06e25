-- A scene with an image that no other has.

local ms = require "moonstage"

local gallery = {}

---@param load ms.Load
---@return { picture: ms.Image }
function gallery.resources(load)
  return { picture = load.image("quadrants.png", { filter = "nearest" }) }
end

---@param res { picture: ms.Image }
---@return ms.Scene
function gallery.scene(res)
  local scene = ms.scene {}
  scene:add(ms.sprite { image = res.picture, x = 50, y = 50, scale = 50 })
  return scene
end

return gallery
