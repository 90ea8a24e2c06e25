-- The score, the level and the lives over the game, and the ways to pause it.
local ms = require "moonstage"

local Label = ms.text:extend { y = 31, font = "bold", font_size = 22 }

local function pause()
  ms.director.push("pause", nil, { draw_below = true })
end

---@param scene ms.Scene
---@param run { level: integer, score: integer, lives: integer, served: boolean? }
return function(scene, run)
  local hud = scene.hud
  local score = hud:add(Label { name = "score", x = 40, anchor_x = 0, color = "#ffd84f" })
  local lives = hud:add(Label { name = "lives", x = 700, anchor_x = 1, color = "#ff4f9a" })
  local prompt =
    hud:add(ms.text { text = "Press Space, press A on a pad, or tap to serve", x = 400, y = 315 })
  hud:add(Label { name = "level", text = "LEVEL " .. run.level, x = 400, letter_spacing = 4 })
  hud:add(ms.button {
    name = "pause",
    text = "II",
    x = 738,
    y = 31,
    width = 44,
    height = 36,
    focusable = false,
    on_click = pause,
  })

  local function refresh()
    score.text, lives.text, prompt.visible = run.score, ("♥"):rep(run.lives), not run.served
  end
  refresh()
  scene:on("late_update", refresh)
  scene:on("blur", pause)
  scene:on("action_down", function(_, e)
    if e.action == "pause" then
      pause()
    end
  end)
end
