-- A jump that falls short. Run with the right arrow, and jump with space. Then:
--
--   1. Press F12, and drag the timeline back to before the jump. Click the hopper.
--   2. Press "Mark loop", drag to after the fall, and press "Loop to here".
--   3. Raise JUMP_SPEED and save, until the arc clears the gap. "Play on" gives you the keys again.
local ms = require "moonstage"

local RUN_SPEED = 220
local JUMP_SPEED = 380
local GRAVITY = 1100

local GROUND, START_X, GOAL_X = 300, 60, 560

ms.input.bind("jump", "space")
ms.input.bind_axis("run", { negative = "left", positive = "right" })

local game = {}

---@return ms.Options
function game.engine_options()
  return { title = "Timeline", width = 640, height = 400 }
end

---@param scene ms.Scene
local function add_sky(scene)
  for index = 1, 40 do
    local x, y = math.random(640), math.random(240)
    scene:add(ms.circle { x = x, y = y, radius = 1 + index % 2, alpha = 0.2 + index % 4 / 8 })
  end
  scene:add(ms.circle { x = 540, y = 70, radius = 34, color = "#fff3c4" })
  scene:add(ms.circle { x = 526, y = 62, radius = 30, color = "#1b1f4b" })
  for index, x in ipairs { 40, 250, 470, 650 } do
    scene:add(ms.circle { x = x, y = 470, radius = 210 + index % 2 * 30, color = "#262c66" })
  end
end

---@param scene ms.Scene
---@param left number
---@param width number
local function add_cliff(scene, left, width)
  local place = { x = left, y = GROUND, width = width, height = 100, anchor_x = 0, anchor_y = 0 }
  local cliff = scene:add(ms.rect(place))
  cliff.color, cliff.body = "#3d3470", { type = "fixed" }
  cliff:add(ms.rect { width = width, height = 10, anchor_x = 0, anchor_y = 0, color = "#5fd4a0" })
end

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#1b1f4b" }
  add_sky(scene)
  add_cliff(scene, 0, 230)
  add_cliff(scene, 440, 200)
  local star = scene:add(ms.circle { name = "star", x = GOAL_X, y = GROUND - 20, radius = 11 })
  star.color = "#ffd166"
  local label = scene.hud:add(ms.text { name = "label", text = "Jump the gap", x = 320, y = 36 })
  label.font_size = 28

  local hopper = scene:add(ms.rect { name = "hopper", x = START_X, y = GROUND - 16, width = 28, height = 32 })
  hopper.color, hopper.corner_radius, hopper.body = "#ff7eb6", 8, { type = "character", gravity_scale = 0 }
  hopper:on("update", function(self, dt)
    local jumps = self.body.on_floor and ms.input.pressed("jump")
    self.velocity_x = ms.input.axis("run") * RUN_SPEED
    self.velocity_y = jumps and -JUMP_SPEED or self.velocity_y + GRAVITY * dt
    if self.y > 440 then
      label.text, self.x, self.y, self.velocity_y = "Too short", START_X, GROUND - 16, 0
    elseif star.alive and self:collides_with(star) then
      label.text = "Made it!"
      star:destroy()
    end
  end)
  return scene
end

return game
