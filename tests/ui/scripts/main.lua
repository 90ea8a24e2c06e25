-- A blank scene, in which each test puts its own widgets.

local ms = require("moonstage")

return {
  scene = function()
    return ms.scene { background = "#000000" }
  end,
}
