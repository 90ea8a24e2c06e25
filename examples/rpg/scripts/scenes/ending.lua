-- The last words, over the village and its burning beacon. The player signs the score here.
local menu = require "ui.menu"
local ms = require "moonstage"
local scores = require "scores"
local sounds = require "sounds"
local theme = require "ui.theme"

local ending = {}

---@param result { coins: integer, seconds: integer }
---@return ms.Column
local function form(result)
  local field = ms.text_field {
    name = "name",
    value = ms.save.get("name", ""),
    placeholder = ms.tr "name-placeholder",
    max_length = 12,
    grow = 1,
  }
  local function name()
    return field.value:match("[^ ].*") or tostring(ms.tr "default-name")
  end
  local function send()
    local score = { name = name(), coins = result.coins, seconds = result.seconds }
    ms.save.set("name", field.value)
    scores.keep(score)
    ms.director.replace("scenes.scores", { score = score }, menu.OVER)
  end
  field:on("submit", send)

  return ms.column {
    pin = "bottom",
    margin = 8,
    width = 380,
    panel = true,
    focused = true,
    menu.live(ms.label { name = "tally", align = "center" }, function()
      return ms.tr("ending-tally", { name = name(), coins = result.coins })
    end),
    menu.note { text = ms.tr("ending-time", { time = scores.clock(result.seconds) }), align = "center" },
    ms.row { field, menu.button("send-score", "scores", send), menu.button("to-title", "quit", menu.close) },
  }
end

---@param _ nil
---@param result { coins: integer, seconds: integer }
---@return ms.Scene
function ending.scene(_, result)
  local scene = ms.scene {}
  local heading = menu.label {
    text = ms.tr "ending-title",
    x = 240,
    y = 32,
    font_size = 26,
    outline = 2,
    color = theme.GOLD,
    alpha = 0,
  }
  scene.hud:add(heading):run(ms.to { alpha = 1, delay = 1, duration = 1.5 })
  sounds.victory:play { bus = "speech" }
  scene:after(3, function()
    scene.hud:add(form(result))
  end)
  return scene
end

return ending
