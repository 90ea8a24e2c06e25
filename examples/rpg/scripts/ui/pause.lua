-- The pause menu. It lives in the hud, which a scene's time scale does not reach.
local menu = require "ui.menu"
local ms = require "moonstage"
local words = require "words"

local SLIDE_IN = ms.to { from = { y = -60 }, y = 135, duration = 0.35, ease = "back_out" }

local pause = {}

---@param scene ms.Scene
---@param hero emberfall.Hero
function pause.add(scene, hero)
  local music = ms.audio.bus("music")
  ---@type ms.Entity?
  local veil

  local function resume()
    if veil then
      veil:destroy()
    end
    veil, hero.is_busy, scene.time_scale, music.low_pass = nil, false, 1, nil
  end

  local function stop()
    if hero.is_busy then
      return
    end
    hero.is_busy, scene.time_scale, music.low_pass = true, 0, 500
    veil = scene.hud:add(ms.entity {})
    veil:add(ms.rect { x = 240, y = 135, width = 480, height = 270, color = menu.INK .. "90" })
    veil:add(menu.label { text = words.controls, x = 240, y = 258 })
    local panel = menu.column {
      name = "pause",
      x = 240,
      y = -60,
      width = 150,
      panel = true,
      menu.label { text = words.paused, font_size = 20, color = menu.GOLD },
      menu.button(words.resume, resume),
      menu.button(words.to_title, function()
        ms.director.replace("main", nil, menu.FADE)
      end),
    }
    veil:add(panel):run(SLIDE_IN)
  end

  scene:on("blur", stop)
  scene:on("action_down", function(_, e)
    if e.action == "pause" and veil then
      resume()
    elseif e.action == "pause" then
      stop()
    end
  end)
end

return pause
