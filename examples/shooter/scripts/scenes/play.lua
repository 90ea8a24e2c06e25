-- A dive with the player at the controls.
local Dive = require("world.dive")
local Player = require("pilots.player")
local hud = require("ui.hud")
local ms = require("moonstage")
local profile = require("profile")
local sounds = require("sounds")

local play = {}

---@param _ table
---@param params { wave: integer? } Tests start further down.
---@return ms.Scene
function play.scene(_, params)
  local scene = ms.scene {}
  local dive = scene:add(Dive { pilot = Player {}, wave = params.wave })
  local best_before = profile.best()
  hud.attach(scene.hud, dive)
  ms.audio.play_music(sounds.dive_music, { fade = 1 })

  dive:on("boss", function()
    ms.audio.play_music(sounds.angler_music, { fade = 2 })
  end)
  dive:on("shake", function(_, pixels)
    if profile.setting("shake") then
      scene.camera:shake(pixels)
    end
  end)
  dive:on("ended", function(_, outcome)
    local result = { outcome = outcome, score = dive.score, is_best = dive.score > best_before }
    scene.hud.visible = false
    ms.director.push("scenes.ending", result, { draw_below = true, transition = "cross_fade" })
  end)
  -- The ending, the pause menu and closing the window all pass through here.
  scene:on("hide", function()
    profile.record(dive.score)
  end)

  local function pause()
    if not dive.outcome then
      ms.director.push("scenes.pause", nil, { draw_below = true })
    end
  end
  scene:on("blur", pause)
  scene:on("action_down", function(_, e)
    if e.action == "pause" then
      pause()
    end
  end)
  return scene
end

return play
