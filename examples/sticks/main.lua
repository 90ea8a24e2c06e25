-- Two sticks on the screen move a ship and turn it, both at once. A real pad's sticks do the same.
local ms = require "moonstage"

local SPEED = 260
local HULL = { { 36, 0 }, { -24, 24 }, { -12, 0 }, { -24, -24 } }
local PULSE = ms.sequence { ms.to { scale = 1.8, duration = 0.25 }, ms.to { scale = 1, duration = 0.25 } }

local game = {}

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#12142e" }
  local ship = scene:add(ms.polygon { name = "ship", points = HULL, x = 400, y = 260, color = "#ffd166" })
  ship:on("update", function(self)
    self.velocity_x, self.velocity_y =
      SPEED * ms.input.axis("pad_left_x"), SPEED * ms.input.axis("pad_left_y")
    self.x, self.y = math.max(30, math.min(770, self.x)), math.max(30, math.min(570, self.y))
    local x, y = ms.input.axis("pad_right_x"), ms.input.axis("pad_right_y")
    if x ~= 0 or y ~= 0 then
      self.rotation = math.deg(math.atan2(y, x))
    end
  end)

  -- It is no child of the ship, so it asks where the nose is.
  local sight = ms.circle { name = "sight", radius = 10, filled = false, thickness = 3, color = "#ff7eb6" }
  scene:add(sight):on("late_update", function(self)
    self.x, self.y = ship:to_scene(unpack(HULL[1]))
  end)

  scene.hud:add(ms.stick { name = "left", pin = "bottom_left", margin = 32 }):on("tap", function()
    ship:run(PULSE)
  end)
  scene.hud:add(ms.stick { name = "right", side = "right", pin = "bottom_right", margin = 32 })
  local help = "Left moves  ·  Right turns  ·  A tap on the left pulses"
  scene.hud:add(ms.text { text = help, font_size = 18, pin = "top", margin = 24, color = "#aab0e8" })
  return scene
end

return game
