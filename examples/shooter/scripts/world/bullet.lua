-- An enemy's bullet. Only its bright core hurts.
local geometry = require("geometry")
local ms = require("moonstage")

local Bullet = ms.sprite:extend { width = 28, height = 28, hit_box = { radius = 4 } }

Bullet.AMBER = ms.load.image("images/bullet_amber.svg")
Bullet.PINK = ms.load.image("images/bullet_pink.svg")
Bullet.VIOLET = ms.load.image("images/bullet_violet.svg")

function Bullet:update()
  if geometry.is_outside(self, 20) then
    self:destroy()
  end
end

return Bullet
