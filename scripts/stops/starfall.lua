-- A small game: a lantern spirit catches falling stars. Change these lines and save while it runs.
local STARS_AT_ONCE = 1
local FALL_SPEED = 170
local DROPS_PER_WAVE = 14
local STAR_COLORS = { "#ffd95e", "#7fe3ff", "#ff9ad5" }

local ms = require "moonstage"
local guide = require "guide"
local night = require "night"
local Spirit = require "spirit"
local Star = require "star"

local starfall = { resources = require "resources" }

---@param res table
---@return ms.Scene
function starfall.scene(res)
  local scene = ms.scene {}
  scene:add(night(res, 1))
  local stars = scene:add(ms.entity { name = "stars" })
  local spirit = scene:add(Spirit { name = "spirit", res = res, stars = stars, x = 400, y = 440 })
  spirit:obey(scene)

  local hud = scene.hud
  hud:add(ms.sprite { image = res.star, x = 36, y = 86, color = "#ffd95e" })
  local score =
    hud:add(ms.text { name = "score", text = 0, font = "bold", font_size = 34, x = 64, y = 86, anchor_x = 0 })
  local banner = hud:add(ms.text { name = "banner", font_size = 18, x = 480, y = 64, color = "#ffeec2" })
  spirit:on("catch", function()
    score.text = spirit.caught
    score:run(ms.to { scale = 1, from = { scale = 1.5 }, duration = 0.4, ease = "back_out" })
  end)

  ---@param wave integer
  local function drop(wave)
    for _ = 1, STARS_AT_ONCE do
      stars:add(Star {
        res = res,
        tint = STAR_COLORS[math.random(#STAR_COLORS)],
        x = math.random(160, 920),
        y = -20,
        velocity_x = FALL_SPEED * math.random(-30, -15) / 100,
        velocity_y = FALL_SPEED * (1 + wave / 10),
      })
    end
  end

  scene:task(function()
    for wave = 1, math.huge do
      banner.text = "Wave " .. wave
      banner:run(ms.to { y = 64, alpha = 1, from = { y = 44, alpha = 0 }, duration = 1, ease = "cubic_out" })
      for _ = 1, DROPS_PER_WAVE do
        drop(wave)
        ms.wait(0.2 + 0.25 / wave)
      end
      ms.wait(function()
        return stars.child_count < 3
      end)
    end
  end)

  guide.add(scene, "stops.starfall", { STARS_AT_ONCE = STARS_AT_ONCE, FALL_SPEED = FALL_SPEED })
  return scene
end

return starfall
