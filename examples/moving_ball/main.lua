-- A ball bounces by its velocity and an update handler, after AndEngine's moving ball example.
local ms = require "moonstage"

local WIDTH, HEIGHT = 720, 480
local SPEED = 100
local LOG_SECONDS = 5

local game = {}

---@return ms.Options
function game.engine_options()
  return { title = "Moving ball", width = WIDTH, height = HEIGHT }
end

---@param load ms.Load
---@return table<string, ms.Image>
function game.resources(load)
  return { face = load.sheet("face.png", { columns = 2 }) }
end

---@param res table<string, ms.Image>
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene { background = { 0.098, 0.627, 0.878 } }
  local ball = scene:add(ms.sprite { name = "ball", image = res.face, x = WIDTH / 2, y = HEIGHT / 2 })
  ball.velocity_x, ball.velocity_y = SPEED, SPEED
  ball:animate { fps = 4 }

  ball:on("update", function(self)
    local radius = self.width / 2
    if self.x < radius then
      self.velocity_x = SPEED
    elseif self.x > WIDTH - radius then
      self.velocity_x = -SPEED
    end
    if self.y < radius then
      self.velocity_y = SPEED
    elseif self.y > HEIGHT - radius then
      self.velocity_y = -SPEED
    end
  end)
  return scene
end

---Logs the tick rate from a handler on the game, which belongs to no scene.
function game.created()
  local ticks, seconds = 0, 0
  ms.on("update", function(dt)
    ticks, seconds = ticks + 1, seconds + dt
    -- Half a tick of slack, because a sum of sixtieths can fall just short.
    if seconds > LOG_SECONDS - dt / 2 then
      print(("%.0f s: %.1f ticks a second"):format(ms.time.seconds, ticks / seconds))
      ticks, seconds = 0, 0
    end
  end)
end

return game
