-- The end of a game, won or lost.
local assets = require "assets"
local menu = require "menu"

local ending = { resources = assets.load }

---@param res platformer.Assets
---@param outcome { has_won: boolean, score: integer, best: integer } `best` is from before this game.
---@return ms.Scene
function ending.scene(res, outcome)
  local record = outcome.score > outcome.best and "A new best score!" or "Best score " .. outcome.best
  return menu.dialog(res, {
    menu.heading(res, outcome.has_won and "Home at last!" or "Out of hearts"),
    menu.label(res, { name = "score", text = "Score " .. outcome.score }),
    menu.label(res, { name = "record", text = record, color = "#7ff0ff" }),
    menu.closer("Play again", "again"),
    menu.closer("Back to the title", "title"),
  })
end

return ending
