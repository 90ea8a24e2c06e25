-- A blank stage. Each test replaces it with a small game of its own.

local ms = require("moonstage")

---@class ReloadGame: ms.Game
local game = {}

---@return ms.Scene
function game.scene()
  return ms.scene({})
end

return game
