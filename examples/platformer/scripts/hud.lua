-- What is drawn over a level: the hearts, the score, its name and what its signs say.
local menu = require "menu"
local ms = require "moonstage"

local FADE_AWAY = ms.sequence { ms.delay(2), ms.to { alpha = 0, duration = 0.4 } }

local hud = {}

---@param scene ms.Scene
---@param res platformer.Assets
---@param hero platformer.Hero
local function add_hearts(scene, res, hero)
  for place = 1, hero.max_hearts do
    local socket = scene.hud:add(ms.sprite { image = res.things, x = place * 13, y = 13 })
    socket:animate { tag = "lost_heart" }
    local heart = socket:add(ms.sprite { name = "hud_heart_" .. place, image = res.things })
    heart:animate { tag = "heart" }:pause()
    heart:on("late_update", function()
      heart.visible = hero.hearts >= place
    end)
  end
end

---@param scene ms.Scene
---@param res platformer.Assets
---@param hero platformer.Hero
function hud.add(scene, res, hero)
  add_hearts(scene, res, hero)

  local score = scene.hud:add(menu.label(res, { name = "score", pin = "top", margin = 7 }))
  score:on("late_update", function()
    score.text = string.format("%05d", hero.score)
  end)

  local hint = scene.hud:add(menu.label(res, { name = "hint", pin = "top", margin = 24, color = "#ffd94a" }))
  hero:on("reading", function(_, text)
    hint.text, hint.alpha = text, 1
    hint:cancel_all()
    hint:run(FADE_AWAY)
  end)
end

---Shows large words for a moment.
---@param scene ms.Scene
---@param res platformer.Assets
---@param text string
function hud.announce(scene, res, text)
  scene.hud:add(menu.label(res, { name = "banner", text = text, x = 200, y = 64, scale = 2 })):run(FADE_AWAY)
end

return hud
