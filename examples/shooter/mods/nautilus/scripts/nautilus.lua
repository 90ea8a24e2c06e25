-- An enemy that shuts itself in to move, and is open to shots only while it fires its coil of bullets.
local Bullet = require("game:world.bullet")
local Enemy = require("game:enemies.enemy")
local ms = require("moonstage")

local ROLL = ms.parallel {
  ms.to { color = "#7080a0", scale = 0.85, duration = 0.2 },
  ms.by { x = -170, rotation = -360, duration = 1.2, ease = "sine_in_out" },
}
local OPEN = ms.to { color = "white", scale = 1, duration = 0.3, ease = "back_out" }

---@class deeplight.Nautilus: deeplight.Enemy
---@field is_shut boolean
---@overload fun(properties: table): deeplight.Nautilus
local Nautilus = Enemy:extend {
  name = "nautilus",
  image = ms.load.image("images/nautilus.svg"),
  width = 84,
  height = 68,
  hit_box = { radius = 30, x = 8 },
  health = 18,
  points = 500,
  pearls = 2,
  glow = "#ffd9a8",
  bullet = Bullet.AMBER,
  is_shut = true,
}

function Nautilus:behave()
  while true do
    self.is_shut = true
    ms.wait(self:run(ROLL))
    self.is_shut = false
    ms.wait(self:run(OPEN))
    for step = 1, 30 do
      self:fire { count = 1, speed = 70 + step * 3, direction = step * 24 }
      ms.wait(0.04)
    end
  end
end

---@param damage number
function Nautilus:hurt(damage)
  if not self.is_shut then
    Enemy.hurt(self, damage)
  end
end

return Nautilus
