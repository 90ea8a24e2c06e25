-- A blank stage, on which each test builds its own world.

local ms = require("moonstage")

return {
  engine_options = function()
    return { width = 128, height = 128 }
  end,
  scene = function()
    return ms.scene { background = "#000000" }
  end,
}
