-- All that flies.
local class = require "class"
local ms = require "moonstage"

local SHIP_SPEED = 180
local SHOT_SPEED = 520

local function clamp(value, low, high)
  return math.max(low, math.min(high, value))
end

local Actor = class("Actor")

function Actor:initialize(world, x, y, size, tint)
  self.world, self.size = world, size
  self.age, self.is_gone = 0, false
  self.look = world.stage:add(ms.circle { x = x, y = y, radius = size, color = tint })
  table.insert(world.actors, self)
end

function Actor:act(dt)
  self.age = self.age + dt
end

function Actor:is_touching(other)
  return math.abs(self.look.x - other.look.x) + math.abs(self.look.y - other.look.y) < self.size + other.size
end

function Actor:vanish()
  self.is_gone = true
  self.look:destroy()
end

local Rock = class("Rock", Actor)
Rock.bounty = 10

function Rock:initialize(world, x, y, armour)
  Actor.initialize(self, world, x, y, 26, "gray")
  self.armour = armour
  self.drift = math.random(-12, 12)
end

function Rock:act(dt)
  Actor.act(self, dt)
  self.look.x = self.look.x + self.drift * dt
end

function Rock:damage()
  self.armour = self.armour - 1
  self.look.alpha = 0.6
  if self.armour <= 0 then
    self.world:award(self.bounty)
    self:vanish()
  end
end

local Raider = class("Raider", Rock)
Raider.bounty = 35

function Raider:initialize(world, x)
  Rock.initialize(self, world, x, 120, 1)
  self.look.color = "red"
end

function Raider:act(dt)
  Rock.act(self, dt)
  self.look.y = 120 + self.age * 130
  if self.look.y > 540 then
    self.world.ship.hull = self.world.ship.hull - 1
    self:vanish()
  end
end

local Shot = class("Shot", Actor)

function Shot:act(dt)
  Actor.act(self, dt)
  self.look.y = self.look.y - SHOT_SPEED * dt
  for _, other in ipairs(self.world.actors) do
    if other.damage and not other.is_gone and self:is_touching(other) then
      other:damage()
      return self:vanish()
    end
  end
  if self.age > 1 then
    self:vanish()
  end
end

local Ship = class("Ship", Actor)

function Ship:initialize(world)
  Actor.initialize(self, world, 100, 540, 16, "white")
  self.hull = 5
  self.ammunition = 60
end

function Ship:act(dt)
  local steer = (ms.input.down("right") and 1 or 0) - (ms.input.down("left") and 1 or 0)
  self.look.x = clamp(self.look.x + steer * SHIP_SPEED * dt, 20, 780)
  if ms.input.pressed("space") and self.ammunition > 0 then
    self.ammunition = self.ammunition - 1
    Shot(self.world, self.look.x, self.look.y, 6, "yellow")
  end
end

return { Raider = Raider, Rock = Rock, Ship = Ship, Shot = Shot }
