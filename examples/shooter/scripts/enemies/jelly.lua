-- A jellyfish that drifts, and sheds a ring of bullets at each beat of its bell.
local Enemy = require("enemies.enemy")
local ms = require("moonstage")

local SINK = ms.parallel {
  ms.to { scale_x = 1.15, scale_y = 0.88, duration = 1, ease = "sine_in_out" },
  ms.by { y = 30, duration = 1, ease = "sine_in" },
}
local BEAT = ms.parallel {
  ms.to { scale_x = 0.88, scale_y = 1.1, duration = 0.5, ease = "cubic_out" },
  ms.by { y = -30, duration = 0.5, ease = "cubic_out" },
}

---@class deeplight.Jelly: deeplight.Enemy
---@overload fun(properties: table): deeplight.Jelly
local Jelly = Enemy:extend {
  name = "jelly",
  image = ms.load.image("images/jelly.svg"),
  width = 56,
  height = 76,
  hit_box = { radius = 24, y = -8 },
  velocity_x = -95,
  health = 9,
  pearls = 1,
  glow = "#e07bff",
}

function Jelly:behave()
  while true do
    ms.wait(self:run(SINK))
    self:fire { count = 14, speed = 95, direction = math.random(360) }
    ms.wait(self:run(BEAT))
  end
end

return Jelly
