-- A fireworks show made of a class, timers, a task and a custom event.
local ms = require "moonstage"

local COLORS = { "#ffd166", "#ff7eb6", "#62d6ff", "#8cf0b4", "#c9a0ff" }

---@class tasks.Rocket: ms.Circle
---@field fuse number Seconds until it bursts.
---@field sparks integer
---@overload fun(properties?: table): tasks.Rocket
local Rocket = ms.circle:extend { fuse = 1.2, sparks = 36, radius = 4, y = 600, acceleration_y = 260 }

---Lights the fuse. Both timers end with the rocket.
function Rocket:init()
  self:every(0.03, self.shed)
  self:after(self.fuse, self.burst)
end

---Leaves a fading ember where the rocket is.
---@return ms.Entity
function Rocket:shed()
  local ember =
    self.parent:add(ms.circle { x = self.x, y = self.y, radius = 3, color = self.color, blend = "add" })
  ember:run(ms.to { alpha = 0, scale = 0.4, duration = 1.4, ease = "quad_in", on_finish = ember.destroy })
  return ember
end

---Turns into sparks, and tells whoever is listening.
function Rocket:burst()
  for index = 1, self.sparks do
    local spark, angle, speed = self:shed(), 2 * math.pi * index / self.sparks, index % 2 == 0 and 110 or 70
    spark.velocity_x, spark.velocity_y = speed * math.cos(angle), speed * math.sin(angle)
    spark.acceleration_y = 40
  end
  self.parent:emit("burst", self.color)
  self:destroy()
end

local game = {}

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#12142e" }
  local countdown =
    scene.hud:add(ms.text { name = "countdown", font = "bold", font_size = 96, x = 400, y = 280 })
  local tally = scene.hud:add(ms.text { name = "tally", text = "Bursts: 0", font_size = 20, x = 400, y = 36 })

  local bursts = 0
  scene:on("burst", function(_, color)
    bursts = bursts + 1
    tally.text, tally.color = "Bursts: " .. bursts, color
  end)

  -- A task reads top to bottom, and waits for a handle, for seconds or for a condition.
  scene:task(function()
    while true do
      for number = 3, 1, -1 do
        countdown.text = number
        ms.wait(countdown:run(ms.to { alpha = 0, from = { alpha = 1 }, duration = 0.3, ease = "quad_in" }))
      end
      for index, color in ipairs(COLORS) do
        scene:add(Rocket { x = 40 + index * 120, velocity_y = -math.random(420, 520), color = color })
        ms.wait(0.2)
      end
      ms.wait(function()
        return scene.child_count == 0
      end)
    end
  end)

  return scene
end

return game
