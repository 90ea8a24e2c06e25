-- Groups of 100 sprites spin about their parent.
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
  for _ = 1, COUNT / 100 do
    local group = scene:add(ms.entity {
      x = 50 + random() * (W - 100),
      y = 50 + random() * (H - 100),
      angular_velocity = math.deg(random() * 3),
    })
    for _ = 1, 100 do
      group:add(ms.sprite { image = res.disc, x = random() * 70 - 35, y = random() * 70 - 35 })
    end
  end
  return scene
end

return game
