-- Emberfall: fetch an ember from the cave, and light the village's beacon. This is the title, and the game's start.
local Outdoors = require "world.outdoors"
local art = require "art"
local journey = require "journey"
local menu = require "ui.menu"
local ms = require "moonstage"
local sounds = require "sounds"
local words = require "words"

local PAN = ms.loop {
  ms.by { x = 280, duration = 30, ease = "sine_in_out" },
  ms.by { x = -280, duration = 30, ease = "sine_in_out" },
}

local game = {}

---@return ms.Scene
function game.scene()
  local scene = ms.scene {}
  scene:add(Outdoors { name = "Village" }):set_mood(scene)
  scene.camera.x, scene.camera.y = 245, 200
  scene.camera:run(PAN)

  scene.hud.background = menu.INK .. "30"
  scene.hud
    :add(ms.sprite { image = art.things, x = 240, y = 42, scale = 3 })
    :animate { first = 13, last = 16 }
  scene.hud:add(menu.label {
    text = words.title,
    x = 240,
    y = 94,
    font_size = 50,
    outline = 2,
    color = menu.GOLD,
    shadow_y = 4,
  })
  scene.hud:add(menu.label { text = words.controls, pin = "bottom", margin = 8 })
  scene.hud:add(menu.column {
    x = 240,
    y = 180,
    width = 100,
    journey.is_saved() and menu.button(words.continue, journey.resume),
    menu.button(words.new_game, journey.start),
    menu.button(words.quit, function()
      ms.quit()
    end),
  })
  return scene
end

---Sets up what outlives scenes.
function game.created()
  ms.audio.bus("music").duck_under = "speech"
  ms.on("widget", function()
    sounds.talk:play { pitch = 1.5, volume = 0.6 }
  end)
end

return game
