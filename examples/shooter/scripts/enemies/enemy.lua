-- What all enemies share. A kind of enemy extends this with its numbers and a `behave` method.
local Bullet = require("world.bullet")
local Pearl = require("world.pearl")
local geometry = require("geometry")
local ms = require("moonstage")
local sounds = require("sounds")

local FLASH = ms.load.effect("flash.wgsl")
local FLINCH = ms.to { from = { effect_flash = 0.6 }, effect_flash = 0, duration = 0.08 }

---@class deeplight.Enemy: ms.Sprite, ms.Class
---@field dive deeplight.Dive
---@field health number
---@field points integer
---@field pearls integer How many it leaves.
---@field glow ms.Color Of its light and its sparks.
---@field bullet ms.Image
---@field behave fun(self: any) Its life, which runs as a task.
---@overload fun(properties: table): deeplight.Enemy
local Enemy = ms.sprite:extend {
  x = geometry.WIDTH + 50,
  dive = false,
  health = 1,
  points = 100,
  pearls = 0,
  glow = "white",
  bullet = Bullet.PINK,
}

---@param dive deeplight.Dive
function Enemy:enter(dive)
  self.dive, self.effect = dive, FLASH
  dive.lights:attach(self, self.glow, self.width * 4)
  self:task(self.behave)
end

function Enemy:update()
  if geometry.is_outside(self, self.width + 50) then
    self:destroy()
  end
end

---The direction of the submarine.
---@return number
function Enemy:aim()
  return geometry.direction(self, self.dive.submarine)
end

---Where its bullets start.
---@return number x, number y
function Enemy:muzzle()
  return self.x, self.y
end

---Fires bullets, evenly spaced around a direction. Without a `spread` between the outer two, they make a ring.
---@param volley { count: integer, speed: number, direction: number, spread: number?, image: ms.Image? }
function Enemy:fire(volley)
  local x, y = self:muzzle()
  local step = volley.spread and volley.spread / math.max(volley.count - 1, 1) or 360 / volley.count
  for index = 1, volley.count do
    local direction = volley.direction + (index - (volley.count + 1) / 2) * step
    local bullet = self.dive.bullets:add(Bullet { image = volley.image or self.bullet, x = x, y = y })
    bullet.velocity_x, bullet.velocity_y = geometry.vector(direction, volley.speed)
  end
end

---@param damage number
function Enemy:hurt(damage)
  self.health = self.health - damage
  self:run(FLINCH)
  if self.health <= 0 then
    self:die()
  end
end

function Enemy:die()
  local dive = self.dive
  dive.score = dive.score + self.points
  dive:explode(self.x, self.y, self.glow, self.width)
  dive:play(sounds.pop, { pitch = 60 / self.width })
  for _ = 1, self.pearls do
    dive.pearls:add(
      Pearl { dive = dive, x = self.x + math.random(-24, 24), y = self.y + math.random(-24, 24) }
    )
  end
  self:destroy()
end

return Enemy
