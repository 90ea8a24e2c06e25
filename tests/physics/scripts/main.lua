-- A blank stage, on which each test puts its own bodies.

local ms = require("moonstage")

---@class PhysicsGame: ms.Game
local game = {}

---@return ms.Scene
function game.scene()
  return ms.scene({ background = "#000000" })
end

return game
