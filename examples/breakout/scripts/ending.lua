-- The end of a run, won or lost. It keeps the best score.
local ms = require "moonstage"
local effects = require "effects"
local menu = require "menu"

local ending = { resources = require "resources" }

---@param res table
---@param run { score: integer, won: boolean? }
---@return ms.Scene
function ending.scene(res, run)
  local best = math.max(run.score, ms.save.get("best", 0))
  ms.save.set("best", best)

  local scene = menu.scene(run.won and "YOU WIN" or "GAME OVER", {
    menu.link("Play again", "play"),
    menu.link("Title", "main"),
  })
  effects.sky(scene, res)
  scene:add(ms.text {
    name = "result",
    spans = { "Score  " .. run.score, { "     Best  " .. best, color = "#ffd84f" } },
    x = 400,
    y = 255,
    font = "bold",
    font_size = 24,
  })
  if run.won then
    scene:add(ms.particles {
      image = res.shard,
      x = 400,
      z = -1,
      shape = "box",
      area_width = 800,
      lifetime = 5,
      gravity_y = 40,
      spin = { -300, 300 },
      colors = { "#ffd84f", "#ff4f9a", "#45d4ff", "#45d4ff00" },
    })
  end
  return scene
end

return ending
