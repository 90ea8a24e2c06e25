-- Fernhollow: a fox runs home through three levels from Tiled. This is the title, and the game's start.
local assets = require "assets"
local landscape = require "landscape"
local menu = require "menu"
local ms = require "moonstage"
local settings = require "settings"
local touch = require "touch"

local PAN = ms.loop {
  ms.by { x = 1200, duration = 60, ease = "sine_in_out" },
  ms.by { x = -1200, duration = 60, ease = "sine_in_out" },
}

local game = { resources = assets.load }

---@param res platformer.Assets
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene {}
  local map = res.levels[1]
  landscape.add(scene, map)
  scene.camera.y = map.height - scene.height / 2
  scene.camera:run(PAN)

  local best = ms.save.get("best", 0)
  scene.hud:add(ms.sprite { image = res.logo, pin = "top", margin = 28 })
  scene.hud:add(ms.sprite { image = res.fox, x = 200, y = 97 }):animate { tag = "run" }
  scene.hud:add(menu.label(res, {
    name = "best",
    text = "Best score " .. best,
    visible = best > 0,
    pin = "top_right",
    margin = 6,
  }))
  scene.hud:add(menu.label(res, {
    text = "Arrows: run      Space: jump      Esc: pause",
    pin = "bottom",
    margin = 6,
  }))
  menu.add(scene, res, {
    y = 140,
    width = 100,
    menu.button("Play", function()
      ms.director.replace("level", nil, menu.FADE)
    end),
    menu.button("Settings", menu.open_settings),
    menu.button("Quit", function()
      ms.quit()
    end),
  })

  scene:on("show", function()
    ms.audio.play_music(res.theme, { fade = 1 })
  end)
  return scene
end

---Sets up what outlives scenes.
function game.created()
  settings.apply()
  touch.watch()
  ms.on("widget", menu.make_sound)
end

return game
