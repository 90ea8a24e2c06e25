-- Bullets and enemies that fly about and wrap around. With a larger factor, the area grows as their numbers do.

local ms = require "moonstage"

local FACTOR = 1
local WIDTH, HEIGHT = 800 * math.sqrt(FACTOR), 600 * math.sqrt(FACTOR)

---@param self ms.Entity
local function wrap(self)
  self.x, self.y = self.x % WIDTH, self.y % HEIGHT
end

---@param entity ms.Entity
---@param speed number
---@return ms.Entity
local function launch(entity, speed)
  local angle = math.random() * 2 * math.pi
  entity.x, entity.y = math.random() * WIDTH, math.random() * HEIGHT
  entity.velocity_x, entity.velocity_y = math.cos(angle) * speed, math.sin(angle) * speed
  entity:on("update", wrap)
  return entity
end

local game = {}

function game.scene()
  local scene = ms.scene {}
  local bullets, enemies = scene:add(ms.entity {}), scene:add(ms.entity {})
  for _ = 1, 500 * FACTOR do
    bullets:add(launch(ms.circle { radius = 3 }, 300))
  end
  for _ = 1, 200 * FACTOR do
    enemies:add(launch(ms.rect { width = 20, height = 20 }, 60))
  end
  bullets:on_overlap(enemies, function(bullet)
    bullet.y = bullet.y + HEIGHT / 2
  end)
  return scene
end

return game
