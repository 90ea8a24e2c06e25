-- Starfall: a lantern spirit catches falling stars. Change a value below and save while it runs.
local FALL_SPEED = 170
local STARS_PER_WAVE = 14
local STAR_COLORS = { "#ffd95e", "#7fe3ff", "#ff9ad5" }
local MOON_SIZE = 1
local SPIRIT_SPEED = 620

local ms = require "moonstage"
local night = require "night"
local Spirit = require "spirit"
local Star = require "star"

local game = {}

---@param load ms.Load
---@return table<string, ms.Image>
function game.resources(load)
  return {
    sky = load.image("sky.png"),
    moon = load.image("moon.png"),
    cloud = load.image("cloud.png"),
    mountains = load.image("mountains.png"),
    forest = load.image("forest.png"),
    meadow = load.image("meadow.png"),
    pine = load.image("pine.png"),
    glow = load.image("glow.png"),
    ring = load.image("ring.png"),
    sparkle = load.image("sparkle.png"),
    star = load.image("star.png"),
    trail = load.image("trail.png"),
    spirit = load.sheet("spirit.png", { columns = 8, rows = 2 }),
  }
end

---@param res table<string, ms.Image>
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene {}
  scene:add(night(res, MOON_SIZE))
  local stars = scene:add(ms.entity { name = "stars" })
  local spirit =
    scene:add(Spirit { name = "spirit", res = res, stars = stars, speed = SPIRIT_SPEED, x = 400, y = 440 })

  local hud = scene.hud
  hud:add(ms.sprite { image = res.star, x = 42, y = 40, color = "#ffd95e" })
  local score =
    hud:add(ms.text { name = "score", text = 0, font = "bold", font_size = 34, x = 70, y = 40, anchor_x = 0 })
  local banner = hud:add(ms.text { name = "banner", font_size = 20, x = 480, y = 38, color = "#ffeec2" })
  hud:add(ms.text {
    text = "Steer with the arrow keys or the pointer  ·  Edit scripts/main.lua and save to change the night",
    x = 480,
    y = 522,
    font_size = 14,
    color = "#aab0e8",
  })

  spirit:on("catch", function()
    score.text = spirit.caught
    score:run(ms.to { scale = 1, from = { scale = 1.5 }, duration = 0.4, ease = "back_out" })
  end)
  scene:on("pointer_move", function(_, e)
    spirit:steer(e.x)
  end)
  scene:on("pointer_down", function(_, e)
    spirit:steer(e.x)
  end)

  scene:task(function()
    for wave = 1, math.huge do
      banner.text = "Starfall  ·  wave " .. wave
      banner:run(ms.to { y = 38, alpha = 1, from = { y = 10, alpha = 0 }, duration = 1, ease = "cubic_out" })
      for _ = 1, STARS_PER_WAVE do
        stars:add(Star {
          res = res,
          tint = STAR_COLORS[math.random(#STAR_COLORS)],
          x = math.random(160, 920),
          y = -20,
          velocity_x = math.random(-50, -25),
          velocity_y = FALL_SPEED * (1 + wave / 10),
        })
        ms.wait(0.2 + 0.25 / wave)
      end
      ms.wait(function()
        return stars.child_count == 0
      end)
      ms.wait(0.5)
    end
  end)

  return scene
end

return game
