-- The last words, over the village and its burning beacon.
local menu = require "ui.menu"
local ms = require "moonstage"
local sounds = require "sounds"
local words = require "words"

local ending = {}

---@param _ nil
---@param params { coins: integer }
---@return ms.Scene
function ending.scene(_, params)
  local scene = ms.scene {}
  local heading = menu.label {
    text = words.ending,
    x = 240,
    y = 36,
    font_size = 30,
    outline = 2,
    color = menu.GOLD,
    alpha = 0,
  }
  scene.hud:add(heading):run(ms.to { alpha = 1, delay = 1, duration = 1.5 })
  sounds.victory:play { bus = "speech" }
  scene:after(3, function()
    scene.hud:add(menu.column {
      pin = "bottom",
      margin = 14,
      panel = true,
      menu.label { name = "tally", text = words.tally:format(params.coins) },
      menu.button(words.to_title, function()
        ms.director.pop("title")
      end),
    })
  end)
  return scene
end

return ending
