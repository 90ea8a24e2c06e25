-- A small fish that crosses the view in an S, and spits once on the way.
local Enemy = require("enemies.enemy")
local ms = require("moonstage")

---@class deeplight.Dart: deeplight.Enemy
---@field swerve number How far down it swings.
---@overload fun(properties: table): deeplight.Dart
local Dart = Enemy:extend {
  name = "dart",
  image = ms.load.image("images/dart.svg"),
  width = 60,
  height = 32,
  hit_box = { shape = "capsule", width = 48, height = 20 },
  velocity_x = -230,
  health = 2,
  points = 50,
  glow = "#4fe8c0",
  swerve = 0,
}

function Dart:behave()
  self:run(ms.loop {
    ms.by { y = self.swerve, duration = 1.4, ease = "sine_in_out" },
    ms.by { y = -self.swerve, duration = 1.4, ease = "sine_in_out" },
  })
  ms.wait(1.2)
  self:fire { count = 1, speed = 190, direction = self:aim() }
end

return Dart
