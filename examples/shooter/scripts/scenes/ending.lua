-- How a dive ended, over its last picture. After a win, the submarine rises into daylight.
local geometry = require("geometry")
local menu = require("ui.menu")
local ms = require("moonstage")
local profile = require("profile")
local sounds = require("sounds")

local WATER, BUBBLE = ms.load.image("images/water.svg"), ms.load.image("images/bubble.svg")
local SUBMARINE = ms.load.image("images/submarine.svg")
local STORIES = {
  won = { "DAYLIGHT", "The angler's lamp is out, and the way home is open." },
  lost = { "LOST AT SEA", "The trench keeps one more light." },
}

local ending = {}

---@param scene ms.Scene
local function add_ascent(scene)
  local water =
    scene:add(ms.sprite { image = WATER, pin = "center", width = geometry.WIDTH, height = geometry.HEIGHT })
  water:run(ms.to { from = { alpha = 0 }, alpha = 1, duration = 1.5 })
  local submarine = scene:add(ms.sprite { image = SUBMARINE, x = 90, y = 640, rotation = -35 })
  submarine:run(ms.sequence {
    ms.to { x = 190, y = 290, rotation = -12, duration = 4, ease = "sine_out" },
    ms.loop {
      ms.by { y = 14, duration = 1.6, ease = "sine_in_out" },
      ms.by { y = -14, duration = 1.6, ease = "sine_in_out" },
    },
  })
  scene:add(ms.particles {
    image = BUBBLE,
    pin = "bottom",
    margin = -40,
    shape = "box",
    area_width = geometry.WIDTH,
    rate = 24,
    lifetime = 5,
    speed = { 60, 170 },
    spread = 16,
    size_variation = 0.8,
  })
end

---@param _ table
---@param result { outcome: deeplight.Outcome, score: integer, is_best: boolean }
---@return ms.Scene
function ending.scene(_, result)
  local scene = ms.scene { background = menu.SHADE }
  if result.outcome == "won" then
    add_ascent(scene)
  end
  local heading, story = unpack(STORIES[result.outcome])
  local verdict = result.is_best and "A new best!" or ("Best  %d"):format(profile.best())
  menu.show(scene, {
    menu.heading(heading, 60),
    menu.note(story),
    menu.note(("Score  %d  ·  %s"):format(result.score, verdict), "result"),
    menu.buttons { menu.leave_button("Dive again", "scenes.play"), menu.leave_button("Title", "main") },
  })
  ms.audio.play_music(sounds.dive_music, { fade = 2 })
  return scene
end

return ending
