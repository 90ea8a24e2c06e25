-- A falling star. Its velocity moves it; it only has to look the part.
local ms = require "moonstage"

local GROUND = 500

---@class showcase.Star: ms.Entity
---@field res table<string, ms.Image>
---@field tint ms.Color
---@overload fun(properties?: table): showcase.Star
local Star = ms.entity:extend { res = false, tint = "white" }

---Dresses it in a trail, a glow and a spinning body.
function Star:init()
  local res, tint = self.res, self.tint
  self.rotation = math.deg(math.atan2(-self.velocity_x, self.velocity_y))
  self:add(ms.sprite { image = res.trail, anchor_y = 1, color = tint, blend = "add" })
  self:add(ms.sprite { image = res.glow, scale = 0.75, color = tint, alpha = 0.6, blend = "add" })
  self:add(ms.sprite { image = res.star, scale = 0.85, color = tint, angular_velocity = 140 })
end

---Fizzles out in the grass.
function Star:update()
  if self.y > GROUND then
    self:burst(5, 30)
  end
end

---Ends it in a ring of sparks.
---@param sparks integer
---@param radius number
function Star:burst(sparks, radius)
  -- It goes beside the group of stars, where the spirit cannot catch it.
  local burst = self.parent.parent:add(ms.entity { name = "burst", x = self.x, y = self.y })
  burst:run(ms.to { alpha = 0, duration = 0.9, ease = "quad_in", on_finish = burst.destroy })

  local ring = burst:add(ms.sprite { image = self.res.ring, scale = 0, color = self.tint, blend = "add" })
  ring:run(ms.to { scale = radius / 70, alpha = 0, duration = 0.8, ease = "quad_out" })
  for index = 1, sparks do
    local angle, reach = 2 * math.pi * index / sparks, radius * (0.6 + 0.6 * math.random())
    local x, y = math.cos(angle) * reach, math.sin(angle) * reach
    local spark = burst:add(ms.sprite { image = self.res.sparkle, color = self.tint, blend = "add" })
    spark:run(ms.to { x = x, y = y, scale = 0.4, rotation = 90, duration = 0.9, ease = "cubic_out" })
  end
  self:destroy()
end

return Star
