-- What is drawn over the world: hearts, coins, the goal, news, and what the hero could use.
local art = require "art"
local menu = require "ui.menu"
local ms = require "moonstage"
local theme = require "ui.theme"

local FULL_HEART, EMPTY_HEART, COIN, MOST_HEARTS = 17, 19, 9, 5
-- It overwrites, so that earlier news cannot fade out the latest.
local SHOW_NEWS = ms.sequence {
  ms.to { from = { alpha = 0, y = 62 }, alpha = 1, y = 56, duration = 0.3, overwrite = true },
  ms.to { alpha = 0, delay = 1.8, duration = 0.5 },
}

local hud = {}

---@param hero emberfall.Hero
---@return ms.Row
function hud.hearts(hero)
  local hearts = ms.row { gap = 0 }
  for place = 1, MOST_HEARTS do
    local heart = hearts:add(ms.sprite { image = art.things })
    local function refresh()
      heart.visible = place * 2 <= hero.max_health
      heart.frame = math.min(FULL_HEART + math.max(place * 2 - hero.health, 0), EMPTY_HEART)
    end
    refresh()
    heart:on("late_update", refresh)
  end
  return hearts
end

---@param hero emberfall.Hero
---@return ms.Column
local function status(hero)
  local coins = menu.live(menu.label { name = "coins" }, function()
    return hero.coins
  end)
  return ms.column {
    name = "status",
    pin = "top_start",
    margin = 4,
    gap = 0,
    align = "start",
    hud.hearts(hero),
    ms.row { gap = 1, ms.sprite { image = art.things, frame = COIN }, coins },
  }
end

---@param scene ms.Scene
---@param hero emberfall.Hero
local function add_markers(scene, hero)
  local markers = scene:add(ms.layer { parallax = 1, z = 2 })
  local prompt = markers:add(menu.label { name = "prompt", visible = false, color = theme.GOLD })
  local breath =
    markers:add(ms.rect { width = 14, height = 1, anchor_x = 0, color = "#9fe8ff", visible = false })
  markers:on("late_update", function()
    local thing = not hero.is_busy and hero:within_reach()
    prompt.visible = thing and true or false
    if thing then
      prompt.text, prompt.x, prompt.y =
        ms.tr("prompt", { key = ms.input.prompt "use", verb = ms.tr("verb-" .. thing.verb) }),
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
    color = theme.INK,
    stroke = "#8a78a8",
    visible = false,
  })
  local bar =
    box:add(ms.rect { x = -80, width = 160, height = 4, anchor_x = 0, scale_x = 0, color = "#ff6a38" })
  box:add(menu.label { text = ms.tr "guardian-name", y = -10 })
  hero:on("duel", function(_, share)
    box.visible = share > 0
    bar:run(ms.to { scale_x = share, duration = 0.3, ease = "quad_out", overwrite = true })
  end)
end

---@param scene ms.Scene
---@param hero emberfall.Hero
function hud.add(scene, hero)
  scene.hud:add(status(hero))
  scene.hud:add(menu.live(menu.label { name = "goal", pin = "top", margin = 7, color = "#e0d4f0" }, function()
    return hero.goal == "done" and "" or ms.tr("goal-" .. hero.goal)
  end))

  local news =
    scene.hud:add(menu.label { name = "news", x = 240, font_size = 14, color = theme.GOLD, alpha = 0 })
  hero:on("news", function(_, text)
    news.text = text
    news:run(SHOW_NEWS)
  end)
  add_markers(scene, hero)
  add_foe_bar(scene, hero)
end

---The buttons for the pointer. They never take the focus, so the keys stay with the hero.
---@param scene ms.Scene
---@param open fun(name: string)
function hud.add_buttons(scene, open)
  local row = scene.hud:add(ms.row { pin = "bottom_end", margin = 5, focusable = false })
  for _, name in ipairs { "bag", "pause" } do
    row:add(ms.button {
      name = name,
      icon = theme.icons[name],
      tooltip = ms.tr("action-" .. name),
      on_click = function()
        open(name)
      end,
    })
  end
end

return hud
