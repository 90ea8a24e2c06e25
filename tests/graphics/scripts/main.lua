-- A blank stage, on which each test shows its own assets.

local ms = require("moonstage")

---@class GraphicsGame: ms.Game
local game = {}

---@return ms.EngineOptions
function game.engine_options()
  return { width = 64, height = 64 }
end

---@return ms.Scene
function game.scene()
  return ms.scene({ background = "#000000" })
end

return game
