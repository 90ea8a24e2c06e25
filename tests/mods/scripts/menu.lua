local ms = require("moonstage")

local menu = {}

---@return ms.Scene
function menu.scene()
  return ms.scene({ name = "game menu" })
end

return menu
