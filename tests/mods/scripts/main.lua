-- A hero, an enemy, and counters that show whether the game has missed a tick.

local ms = require("moonstage")
local rules = require("rules")
require("probe")

---@class ModdedGame: ms.Game
local game = { updates = 0, late_updates = 0, timers = 0, score = 0 }

---@param load ms.Load
---@return table
function game.resources(load)
  return { hero = load.image("hero.png") }
end

---@param res table
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene({})
  local hero =
    scene:add(ms.sprite({ name = "hero", image = res.hero, x = 50, y = 50, width = 100, height = 100 }))
  scene:add(rules.Enemy({ name = "enemy" }))
  hero:on("update", function()
    game.updates, game.score = game.updates + 1, game.score + rules.points()
  end)
  hero:on("late_update", function()
    game.late_updates = game.late_updates + 1
  end)
  hero:every(1 / 60, function()
    game.timers = game.timers + 1
  end)
  return scene
end

return game
