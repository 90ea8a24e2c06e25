-- A squid that jets from place to place, and fires fans at the submarine from each.
local Bullet = require("world.bullet")
local Enemy = require("enemies.enemy")
local ms = require("moonstage")

---@class deeplight.Squid: deeplight.Enemy
---@overload fun(properties: table): deeplight.Squid
local Squid = Enemy:extend {
  name = "squid",
  image = ms.load.image("images/squid.svg"),
  width = 92,
  height = 48,
  hit_box = { shape = "capsule", width = 64, height = 30, x = 8 },
  health = 22,
  points = 300,
  pearls = 2,
  glow = "#8fa4ff",
  bullet = Bullet.VIOLET,
}

function Squid:behave()
  for _ = 1, 4 do
    local x, y = math.random(620, 880), math.random(80, 460)
    self:run(ms.to { from = { scale_x = 1.3, scale_y = 0.7 }, scale = 1, duration = 0.6 })
    ms.wait(self:run(ms.to { x = x, y = y, duration = 1, ease = "cubic_out" }))
    local direction = self:aim()
    for volley = 1, 3 do
      self:fire { count = 5, spread = 56, speed = 140 + volley * 22, direction = direction }
      ms.wait(0.12)
    end
    ms.wait(0.6)
  end
  self.acceleration_x = 500
end

return Squid
