-- Deeplight: steer a submarine down a dark trench, through waves of sea life, to the angler at its end.
-- This file is the title screen, behind which the real game plays itself.
local Autopilot = require("pilots.autopilot")
local Dive = require("world.dive")
local menu = require("ui.menu")
local ms = require("moonstage")
local profile = require("profile")
local sounds = require("sounds")

local HELP = "Arrows or stick steer  ·  Space or A fires  ·  X lights a flare  ·  or just drag"

local title = {}

---@param scene ms.Scene
local function run_demo(scene)
  local dive = scene:add(Dive { pilot = Autopilot {}, is_silent = true })
  dive:on("ended", function()
    dive:destroy()
    run_demo(scene)
  end)
end

---@return ms.Scene
function title.scene()
  local scene = ms.scene {}
  run_demo(scene)

  menu.show(scene, {
    menu.heading("DEEPLIGHT", 76),
    menu.note(("Best score  %d"):format(profile.best()), "best"),
    menu.buttons {
      menu.button("Dive", function()
        ms.director.replace("scenes.play", nil, menu.FADE)
      end),
      menu.settings_button(true),
      menu.button("Quit", function()
        ms.quit()
      end),
    },
  })
  local help = scene.hud:add(menu.note(HELP))
  help.pin, help.margin = "bottom", 16

  ms.audio.play_music(sounds.dive_music, { fade = 1 })
  return scene
end

function title.created()
  profile.apply_settings()
  ms.on("widget", function(_, event)
    sounds.click:play { pitch = event == "focused" and 0.7 or 1 }
  end)
end

return title
