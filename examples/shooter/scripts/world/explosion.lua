-- A flash, a shock ring and a burst of sparks, which clear themselves away.
local lights = require("world.lights")
local ms = require("moonstage")

local SECONDS = 0.9

local Explosion = ms.entity:extend { size = 60 }

function Explosion:init()
  local size, color = self.size, self.color
  local flash = self:add(lights.Glow { color = color, width = size * 2.4, height = size * 2.4 })
  flash:run(ms.to { alpha = 0, duration = 0.3 })
  local ring = self:add(ms.circle { radius = size / 4, color = color, filled = false, thickness = 3 })
  ring:run(ms.to { width = size * 2.2, height = size * 2.2, alpha = 0, duration = 0.45, ease = "cubic_out" })
  local sparks = self:add(ms.particles {
    emitting = false,
    lifetime = { 0.3, SECONDS },
    speed = { size, size * 6 },
    drag = 3.5,
    gravity_y = -60,
    sizes = { 0.9, 0.1 },
    colors = { "white", color, color },
    blend = "add",
  })
  sparks:burst(math.ceil(size * 0.7))
  self:after(SECONDS, self.destroy)
end

return Explosion
