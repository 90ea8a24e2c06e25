-- Tilt a phone to roll a marble into the ring. The arrow keys lean the table where there is no sensor.
local ms = require "moonstage"

local GRAVITY, KEY_LEAN, RADIUS, BOUNCE = 1800, 0.4, 14, 0.5
-- A slower bump is not felt.
local FELT_SPEED = 120

local game = {}

---@param marble ms.Entity
---@param axis "x"|"y"
---@param length number
local function bounce(marble, axis, length)
  local inside, velocity = math.max(RADIUS, math.min(marble[axis], length - RADIUS)), "velocity_" .. axis
  if inside ~= marble[axis] then
    if math.abs(marble[velocity]) > FELT_SPEED then
      ms.input.vibrate(0.02)
    end
    marble[axis], marble[velocity] = inside, -BOUNCE * marble[velocity]
  end
end

---@return ms.Scene
function game.scene()
  local scene, score = ms.scene { background = "#1d3a35" }, 0
  local ring = ms.circle {
    name = "ring",
    x = 180,
    y = 160,
    radius = 26,
    filled = false,
    thickness = 5,
    color = "#ffd166",
  }
  local marble = ms.circle { name = "marble", x = 180, y = 420, radius = RADIUS, color = "#e8f4ff" }
  scene:add(ring)
  scene:add(marble)

  -- The table goes on under a notch, and the text keeps clear of it.
  scene.hud.safe_area = true
  local label =
    scene.hud:add(ms.text { name = "score", text = score, font_size = 36, pin = "top", margin = 8 })
  scene.hud:add(ms.text { text = "Tilt, or use the arrow keys", font_size = 16, pin = "bottom", margin = 8 })

  marble:on("update", function(self)
    local x, y = ms.input.tilt()
    self.acceleration_x = GRAVITY * (x + KEY_LEAN * ms.input.axis("lean_x"))
    self.acceleration_y = GRAVITY * (y + KEY_LEAN * ms.input.axis("lean_y"))
  end)
  marble:on("late_update", function(self)
    bounce(self, "x", scene.width)
    bounce(self, "y", scene.height)
    if (self.x - ring.x) ^ 2 + (self.y - ring.y) ^ 2 < ring.radius ^ 2 then
      score = score + 1
      label.text = score
      ms.input.vibrate(0.1)
      ring.x, ring.y = 50 + math.random() * (scene.width - 100), 100 + math.random() * (scene.height - 200)
    end
  end)
  return scene
end

return game
