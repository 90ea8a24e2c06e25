-- Each sprite loops rotate, fade and shrink, eased quad_out, at its own pace.
local ms = require "moonstage"

local COUNT = 100000
local W, H = 800, 600
local random = math.random

local game = {}

---@param load ms.Load
function game.resources(load)
  return { disc = load.image("disc.png") }
end

---@param res { disc: ms.Image }
function game.scene(res)
  local scene = ms.scene {}
  for _ = 1, COUNT do
    local sprite = scene:add(ms.sprite { image = res.disc, x = random() * W, y = random() * H })
    local duration = 0.25 + random() * 0.5
    sprite:run(ms.loop {
      ms.to { rotation = 360, from = { rotation = 0 }, duration = duration, ease = "quad_out" },
      ms.to { alpha = 0.2, from = { alpha = 1 }, duration = duration, ease = "quad_out" },
      ms.to { scale = 0.5, from = { scale = 1 }, duration = duration, ease = "quad_out" },
    })
  end
  return scene
end

return game
