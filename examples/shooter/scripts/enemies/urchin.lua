-- An urchin that rolls in, sprays a spiral and rolls on.
local Bullet = require("world.bullet")
local Enemy = require("enemies.enemy")
local ms = require("moonstage")

---@class deeplight.Urchin: deeplight.Enemy
---@field twist number Degrees between one volley and the next.
---@overload fun(properties: table): deeplight.Urchin
local Urchin = Enemy:extend {
  name = "urchin",
  image = ms.load.image("images/urchin.svg"),
  width = 76,
  height = 76,
  hit_box = { radius = 27 },
  angular_velocity = -70,
  health = 36,
  points = 400,
  pearls = 3,
  glow = "#ff9a5a",
  bullet = Bullet.AMBER,
  twist = 13,
}

function Urchin:behave()
  ms.wait(self:run(ms.to { x = math.random(680, 780), duration = 1.2, ease = "quad_out" }))
  for volley = 1, 40 do
    self:fire { count = 5, speed = 115, direction = volley * self.twist }
    ms.wait(0.18)
  end
  self.acceleration_x = -160
end

return Urchin
