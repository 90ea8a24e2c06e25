-- Emberfall: fetch an ember from the cave, and light the village's beacon. This is the title, and the game's start.
local Outdoors = require "world.outdoors"
local art = require "art"
local controls = require "controls"
local journey = require "journey"
local menu = require "ui.menu"
local ms = require "moonstage"
local preferences = require "preferences"
local sounds = require "sounds"
local theme = require "ui.theme"

local PAN = ms.loop {
  ms.by { x = 280, duration = 30, ease = "sine_in_out" },
  ms.by { x = -280, duration = 30, ease = "sine_in_out" },
}

local game = { engine_options = preferences.window }

---Where the save was made.
---@return ms.Column|false
local function postcard()
  local card = journey.postcard()
  if not card or not card.picture then
    return false
  end
  return ms.column {
    name = "postcard",
    panel = true,
    ms.sprite { image = ms.load.thumbnail(card.picture), width = 112, height = 63 },
    ms.label { text = ms.tr("place-" .. card.place:lower()), align = "center" },
  }
end

---@return ms.Scene
function game.scene()
  local scene = ms.scene {}
  scene:add(Outdoors { name = "Village" }):set_mood(scene)
  scene.camera.x, scene.camera.y = 245, 200
  scene.camera:run(PAN)

  scene.hud.background = theme.INK .. "30"
  scene.hud
    :add(ms.sprite { image = art.things, x = 240, y = 28, scale = 2 })
    :animate { first = 13, last = 16 }
  scene.hud:add(menu.label {
    text = ms.tr "title",
    x = 240,
    y = 68,
    font_size = 44,
    outline = 2,
    color = theme.GOLD,
    shadow_y = 4,
  })
  scene.hud:add(ms.row {
    x = 240,
    y = 170,
    gap = 8,
    ms.column {
      width = 112,
      focused = true,
      journey.is_saved() and menu.button("continue", "play", journey.resume),
      menu.button("new-game", "sword", journey.start),
      menu.link("settings"),
      menu.link("scores"),
      menu.button("quit", "quit", function()
        ms.quit()
      end),
    },
    postcard(),
  })
  scene.hud:add(menu.hints())
  menu.hide_when_covered(scene)
  return scene
end

---Sets up what outlives scenes.
function game.created()
  preferences.apply()
  controls.apply()
  ms.audio.bus("music").duck_under = "speech"
  ms.on("widget", function()
    sounds.talk:play { pitch = 1.5, volume = 0.6 }
  end)
end

return game
