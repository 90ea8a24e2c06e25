-- What a beaten enemy leaves. It drifts past, unless the submarine comes near enough to draw it in.
local geometry = require("geometry")
local ms = require("moonstage")

local DRIFT, REACH, PULL = 130, 170, 460

local Pearl = ms.sprite:extend {
  image = ms.load.image("images/pearl.svg"),
  width = 24,
  height = 24,
  hit_box = { radius = 26 },
  angular_velocity = 120,
  dive = false,
}

function Pearl:update()
  local submarine = self.dive.submarine
  if self.x < -self.width then
    self:destroy()
  elseif submarine.hull > 0 and geometry.length(submarine.x - self.x, submarine.y - self.y) < REACH then
    self.velocity_x, self.velocity_y = geometry.vector(geometry.direction(self, submarine), PULL)
  else
    self.velocity_x, self.velocity_y = -DRIFT, 0
  end
end

return Pearl
