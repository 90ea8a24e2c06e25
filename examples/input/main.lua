-- Fly with the keys, drag with the pointer, and see what `collides_with` finds.
local ms = require "moonstage"

local SPEED = 260
local RESTING, TOUCHED = "#5560b8", "#ff7eb6"

local game = {}

---@return ms.Options
function game.engine_options()
  return { title = "Input", multisampling = 4 }
end

---@param negative ms.Key
---@param positive ms.Key
---@return integer direction -1, 0 or 1.
local function axis(negative, positive)
  return (ms.input.down(positive) and 1 or 0) - (ms.input.down(negative) and 1 or 0)
end

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#12142e" }
  local help = "Arrow keys fly  ·  Space spins  ·  Drag the shapes"
  scene.hud:add(ms.text { text = help, font_size = 18, x = 400, y = 564, color = "#aab0e8" })

  local shapes = {
    ms.rect { name = "box", x = 180, y = 200, width = 150, height = 100, rotation = -15 },
    ms.circle { name = "ball", x = 400, y = 160, radius = 60 },
    ms.polygon {
      name = "gem",
      x = 620,
      y = 200,
      points = { { -40, -50 }, { 40, -50 }, { 70, -15 }, { 0, 65 }, { -70, -15 } },
    },
  }
  local hull = { { 0, -28 }, { 22, 22 }, { 0, 10 }, { -22, 22 } }
  local ship =
    scene:add(ms.polygon { name = "ship", points = hull, x = 400, y = 400, z = 1, color = "#ffd166" })

  -- Poll for what is held; listen for what happens once.
  ship:on("update", function(self)
    self.velocity_x, self.velocity_y = SPEED * axis("left", "right"), SPEED * axis("up", "down")
    self.x, self.y = math.max(30, math.min(770, self.x)), math.max(30, math.min(570, self.y))
  end)
  ship:on("key_down", function(self, e)
    if e.key == "space" then
      self:run(ms.by { rotation = 360, duration = 0.6, ease = "cubic_out" })
    end
  end)

  local grip
  for _, shape in ipairs(shapes) do
    scene:add(shape)
    shape:on("pointer_down", function(self, e)
      grip = { shape = self, x = self.x - e.x, y = self.y - e.y }
      return true
    end)
    shape:on("late_update", function(self)
      self.color = self:collides_with(ship) and TOUCHED or RESTING
    end)
  end

  -- The scene follows the drag, because a quick pointer can outrun the shape.
  scene:on("pointer_move", function(_, e)
    if grip then
      grip.shape.x, grip.shape.y = e.x + grip.x, e.y + grip.y
    end
  end)
  scene:on("pointer_up", function()
    grip = nil
  end)

  return scene
end

return game
