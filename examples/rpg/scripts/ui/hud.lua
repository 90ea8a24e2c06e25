-- What is drawn over the world: hearts, coins, the goal, news, and what the hero could use.
local art = require "art"
local menu = require "ui.menu"
local ms = require "moonstage"
local words = require "words"

local FULL_HEART, EMPTY_HEART, COIN = 17, 19, 9
-- It overwrites, so that earlier news cannot fade out the latest.
local SHOW_NEWS = ms.sequence {
  ms.to { from = { alpha = 0, y = 62 }, alpha = 1, y = 56, duration = 0.3, overwrite = true },
  ms.to { alpha = 0, delay = 1.8, duration = 0.5 },
}

local hud = {}

---@param hero emberfall.Hero
---@param brush ms.Brush
local function draw_status(hero, brush)
  for place = 1, hero.max_health / 2 do
    local frame = math.min(FULL_HEART + math.max(place * 2 - hero.health, 0), EMPTY_HEART)
    brush:image(art.things, place * 13 - 8, 4, 16, 16, frame)
  end
  brush:image(art.things, 5, 19, 16, 16, COIN)
end

---@param scene ms.Scene
---@param hero emberfall.Hero
local function add_markers(scene, hero)
  local markers = scene:add(ms.layer { parallax = 1, z = 2 })
  local prompt = markers:add(menu.label { name = "prompt", visible = false, color = menu.GOLD })
  local breath =
    markers:add(ms.rect { width = 14, height = 1, anchor_x = 0, color = "#9fe8ff", visible = false })
  markers:on("late_update", function()
    local thing = not hero.is_busy and hero:within_reach()
    prompt.visible = thing and true or false
    if thing then
      prompt.text, prompt.x, prompt.y =
        words.prompt:format(words.verbs[thing.verb]),
        thing.x,
        math.min(thing.y - thing.prompt_height, hero.y - 30)
    end
    breath.visible = not hero.winded.done
    breath.x, breath.y, breath.scale_x = hero.x - 7, hero.y + 5, hero.winded.progress
  end)
end

---@param scene ms.Scene
---@param hero emberfall.Hero
local function add_foe_bar(scene, hero)
  local box = scene.hud:add(ms.rect {
    name = "foe",
    x = 240,
    y = 244,
    width = 162,
    height = 6,
    color = menu.INK,
    stroke = "#8a78a8",
    visible = false,
  })
  local bar =
    box:add(ms.rect { x = -80, width = 160, height = 4, anchor_x = 0, scale_x = 0, color = "#ff6a38" })
  box:add(menu.label { text = words.guardian, y = -10 })
  hero:on("duel", function(_, share)
    box.visible = share > 0
    bar:run(ms.to { scale_x = share, duration = 0.3, ease = "quad_out", overwrite = true })
  end)
end

---@param scene ms.Scene
---@param hero emberfall.Hero
function hud.add(scene, hero)
  scene.hud:add(ms.entity { name = "status" }):on("draw", function(_, brush)
    draw_status(hero, brush)
  end)
  local coins = scene.hud:add(menu.label { name = "coins", x = 22, y = 28, anchor_x = 0 })
  local goal = scene.hud:add(menu.label { name = "goal", pin = "top", margin = 7, color = "#e0d4f0" })
  coins:on("late_update", function()
    coins.text, goal.text = hero.coins, words.goals[hero.goal]
  end)

  local news = scene.hud:add(menu.label { name = "news", x = 240, scale = 2, color = menu.GOLD, alpha = 0 })
  hero:on("news", function(_, text)
    news.text = text
    news:run(SHOW_NEWS)
  end)
  add_markers(scene, hero)
  add_foe_bar(scene, hero)
end

return hud
