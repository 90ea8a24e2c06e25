-- Two viewports and a minimap show one world, each through a camera of its own.
local ms = require "moonstage"

local SIZE, SPEED = 1200, 300

local game = {}

---@param scene ms.Scene
---@param name string
---@param x number
---@param color ms.Color
---@param keys ms.Key[] Left, right, up and down.
---@return ms.Entity
local function add_player(scene, name, x, color, keys)
  ms.input.bind_axis(name .. "_x", { negative = keys[1], positive = keys[2] })
  ms.input.bind_axis(name .. "_y", { negative = keys[3], positive = keys[4] })
  local player = scene:add(ms.circle { name = name, x = x, y = 600, radius = 28, color = color })
  player:on("update", function(self, dt)
    self.x = math.max(0, math.min(SIZE, self.x + ms.input.axis(name .. "_x") * SPEED * dt))
    self.y = math.max(0, math.min(SIZE, self.y + ms.input.axis(name .. "_y") * SPEED * dt))
  end)
  return player
end

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#12142e", viewport = { 0, 0, 0.5, 1 } }
  for x = 50, SIZE, 100 do
    for y = 50, SIZE, 100 do
      scene:add(ms.rect { x = x, y = y, width = 92, height = 92, color = { x / 3000, 0.2, 0.3 + y / 4000 } })
    end
  end
  local one = add_player(scene, "one", 520, "#ffd166", { "a", "d", "w", "s" })
  local two = add_player(scene, "two", 680, "#8cf0b4", { "left", "right", "up", "down" })
  scene.camera:follow(one, { smoothing = 0.1 })

  local right =
    ms.layer { name = "right", source = scene, viewport = { 0.5, 0, 0.5, 1 }, background = "#12142e" }
  scene:add(right).camera:follow(two, { smoothing = 0.1 })

  -- Above the hud, which draws the dividing line and the map's frame.
  local map = scene:add(ms.layer { source = scene, viewport = { 0.41, 0.72, 0.18, 0.24 }, z = 1001 })
  map.camera.x, map.camera.y, map.camera.zoom = SIZE / 2, SIZE / 2, map.width / SIZE

  scene.hud:add(ms.rect { x = 400, y = 300, width = 6, height = 600, color = "black" })
  scene.hud:add(ms.rect { x = 400, y = 504, width = 156, height = 156, color = "black" })
  scene.hud:add(ms.text { text = "W A S D", font = "bold", font_size = 22, x = 200, y = 36 })
  scene.hud:add(ms.text { text = "Arrow keys", font = "bold", font_size = 22, x = 600, y = 36 })
  return scene
end

return game
