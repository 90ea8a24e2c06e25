-- 1,000 boxes and 1,000 balls in a bin, with a paddle that keeps them awake. love/main.lua is its twin.

local ms = require "moonstage"

local game = {}

function game.scene()
  local scene = ms.scene {}
  for _, wall in ipairs { { 400, 620, 880, 40 }, { -20, 0, 40, 1280 }, { 820, 0, 40, 1280 } } do
    scene:add(ms.rect { x = wall[1], y = wall[2], width = wall[3], height = wall[4], body = "fixed" })
  end
  scene:add(ms.rect { x = 400, y = 500, width = 160, height = 10, angular_velocity = 30, body = "kinematic" })
  for index = 0, 1999 do
    local row, column = math.floor(index / 50), index % 50
    local kind = index % 2 == 0 and ms.rect or ms.circle
    scene:add(
      kind { x = 25 + column * 15 + row % 2 * 5, y = 480 - row * 14, width = 12, height = 12, body = {} }
    )
  end
  return scene
end

return game
