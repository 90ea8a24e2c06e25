-- A camera follows the player with a dead zone, stays in the world, zooms and shakes.
local ms = require "moonstage"

local WIDTH, HEIGHT, SPEED = 2000, 1400, 360

local game = {}

---@param value number
---@param low number
---@param high number
---@return number
local function clamp(value, low, high)
  return math.max(low, math.min(high, value))
end

---@return ms.Scene
function game.scene()
  ms.input.bind_axis("x", { negative = "left", positive = "right" })
  ms.input.bind_axis("y", { negative = "up", positive = "down" })

  local scene = ms.scene { background = "#12142e" }
  for x = 50, WIDTH, 100 do
    for y = 50, HEIGHT, 100 do
      scene:add(ms.rect { x = x, y = y, width = 92, height = 92, color = { x / 8000, 0.16, 0.3 + y / 7000 } })
    end
  end
  local goal = scene:add(ms.circle { x = 1750, y = 350, radius = 30, color = "#8cf0b4" })
  local player = scene:add(ms.circle { name = "player", x = 1000, y = 700, radius = 18, color = "#ffd166" })
  player:on("update", function(self, dt)
    self.x = clamp(self.x + ms.input.axis("x") * SPEED * dt, 18, WIDTH - 18)
    self.y = clamp(self.y + ms.input.axis("y") * SPEED * dt, 18, HEIGHT - 18)
  end)

  local camera = scene.camera
  camera.bounds = { 0, 0, WIDTH, HEIGHT }
  camera:follow(player, { smoothing = 0.15, dead_zone_width = 200, dead_zone_height = 140 })
  scene:on("key_down", function(_, e)
    if e.key == "z" then
      camera:aim { zoom = camera.zoom < 1.5 and 2 or 1 }
    elseif e.key == "space" then
      camera:shake(14, 0.5)
    end
  end)

  -- The dead zone is measured in the scene, so on the screen it grows with the zoom.
  local zone = scene.hud:add(ms.rect { x = 400, y = 300, width = 200, height = 140, alpha = 0.08 })
  local marker =
    scene.hud:add(ms.text { name = "marker", text = "◆ goal", font_size = 20, color = "#8cf0b4" })
  marker:on("late_update", function(self)
    local x, y = camera:scene_to_view(goal.x, goal.y - 50)
    self.x, self.y, zone.scale = clamp(x, 50, 750), clamp(y, 24, 530), camera.zoom
  end)
  local bar = scene.hud:add(ms.rect { x = 400, y = 578, width = 800, height = 44, color = "#12142ed0" })
  bar:add(
    ms.text { text = "Arrow keys move  ·  Z zooms  ·  Space shakes", font_size = 18, color = "#aab0e8" }
  )
  return scene
end

return game
