-- Repeating layers that move at their own share of the camera's speed make an endless landscape.
local ms = require "moonstage"

local PERIOD = 1200

local game = {}

---@return ms.Options
function game.engine_options()
  return { title = "Parallax", multisampling = 4 }
end

---A ridge whose two ends are equally high, so that its copies join.
---@param top number
---@param waves integer
---@param color ms.Color
---@return ms.Polygon
local function ridge(top, waves, color)
  local points = { { PERIOD, 600 }, { 0, 600 } }
  for x = 0, PERIOD, 20 do
    local angle = 2 * math.pi * x / PERIOD
    table.insert(points, { x, top + 32 * math.sin(waves * angle) + 14 * math.sin((2 * waves + 3) * angle) })
  end
  return ms.polygon { points = points, color = color }
end

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#1b1f4b" }
  scene.camera.velocity_x = 180

  local sky = scene:add(ms.layer { z = -5 })
  sky:add(ms.circle { x = 620, y = 130, radius = 48, color = "#ffe9b0" })
  local stars = scene:add(ms.layer { z = -4, parallax_x = 0.03, repeat_x = PERIOD })
  for _ = 1, 120 do
    stars:add(ms.circle { x = math.random(PERIOD), y = math.random(320), radius = 0.5 + math.random() })
  end
  scene
    :add(ms.layer { name = "far", z = -3, parallax_x = 0.2, repeat_x = PERIOD })
    :add(ridge(320, 4, "#5560b8"))
  scene:add(ms.layer { z = -2, parallax_x = 0.5, repeat_x = PERIOD }):add(ridge(410, 3, "#363d85"))
  scene
    :add(ms.layer { name = "near", z = -1, parallax_x = 1, repeat_x = PERIOD })
    :add(ridge(510, 2, "#12142e"))
  return scene
end

return game
