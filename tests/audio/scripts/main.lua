-- A blank scene, in which each test plays its own sounds.

local ms = require("moonstage")

return {
  scene = function()
    return ms.scene { background = "#000000" }
  end,
}
