-- What the submarine fires. It flies the way that it points.
local geometry = require("geometry")
local ms = require("moonstage")

local SPEED = 900

local Shot =
  ms.sprite:extend { image = ms.load.image("images/shot.svg"), width = 40, height = 12, blend = "add" }

function Shot:init()
  self.velocity_x, self.velocity_y = geometry.vector(self.rotation, SPEED)
end

function Shot:update()
  if geometry.is_outside(self, 0) then
    self:destroy()
  end
end

return Shot
