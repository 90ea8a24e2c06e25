-- The player's craft. It does what its pilot says, whether that is the player or the demo's autopilot.
local Shot = require("world.shot")
local geometry = require("geometry")
local ms = require("moonstage")
local sounds = require("sounds")

local RELOAD_SECONDS, SHIELD_SECONDS = 0.11, 2
local PEARLS_PER_GUN, PEARL_POINTS = 8, 25
local FLARE_DAMAGE = 15
local EDGE = 30
local BEAM, BUBBLE = ms.load.image("images/beam.svg"), ms.load.image("images/bubble.svg")

---@class deeplight.Orders
---@field x number From -1 to 1.
---@field y number From -1 to 1.
---@field fire boolean
---@field flare boolean

---@class deeplight.Pilot: ms.Entity
---@field orders fun(self: any, submarine: deeplight.Submarine): deeplight.Orders Asked once a tick.

---@class deeplight.Submarine: ms.Sprite
---@field dive deeplight.Dive
---@field lamp ms.Sprite
---@field speed number
---@field hull integer
---@field flares integer
---@field most_guns integer
---@field pearls integer
---@field reload number Seconds until it can fire again.
---@field shield number Seconds until it can be hurt again.
---@overload fun(properties: table): deeplight.Submarine
local Submarine = ms.sprite:extend {
  name = "submarine",
  image = ms.load.image("images/submarine.svg"),
  x = 150,
  y = 270,
  width = 76,
  height = 52,
  -- Only the porthole can be hit, so that it fits between bullets.
  hit_box = { radius = 5 },
  dive = false,
  lamp = false,
  speed = 300,
  hull = 5,
  flares = 3,
  most_guns = 4,
  pearls = 0,
  reload = 0,
  shield = 0,
}

function Submarine:init()
  self.lamp = self.dive.lights:attach(self, "#ffffff", 300)
  self.lamp:add(
    ms.sprite { image = BEAM, anchor_x = 0, width = 760, height = 400, color = "#fff0c0", blend = "add" }
  )
  self:add(ms.sprite {
    image = BEAM,
    x = 20,
    z = -1,
    anchor_x = 0,
    width = 560,
    height = 280,
    alpha = 0.13,
    blend = "add",
  })
  self:add(ms.particles {
    image = BUBBLE,
    x = -38,
    z = -1,
    width = 10,
    height = 10,
    rate = 24,
    direction = 180,
    spread = 30,
    speed = { 70, 150 },
    gravity_y = -70,
    size_variation = 0.7,
  })
end

---@param dt number
function Submarine:update(dt)
  local orders = self.dive.pilot:orders(self)
  local step = self.speed * dt / math.max(geometry.length(orders.x, orders.y), 1)
  self.x = geometry.clamp(self.x + orders.x * step, EDGE, geometry.WIDTH - EDGE)
  self.y = geometry.clamp(self.y + orders.y * step, EDGE, geometry.HEIGHT - EDGE)
  self.rotation = self.rotation + (orders.y * 9 - self.rotation) * math.min(dt * 8, 1)
  self.lamp.rotation = self.rotation

  self.reload, self.shield = math.max(self.reload - dt, 0), math.max(self.shield - dt, 0)
  self.alpha = self.shield % 0.2 > 0.1 and 0.4 or 1
  if orders.fire and self.reload == 0 then
    self:fire()
  end
  if orders.flare and self.flares > 0 then
    self:light_flare()
  end
end

---@return integer
function Submarine:guns()
  return math.min(1 + math.floor(self.pearls / PEARLS_PER_GUN), self.most_guns)
end

function Submarine:fire()
  local guns = self:guns()
  for gun = 1, guns do
    local side = gun - (guns + 1) / 2
    self.dive.shots:add(Shot { x = self.x + 36, y = self.y + side * 9, rotation = side * 2.5 })
  end
  self.reload = RELOAD_SECONDS
  self.dive:play(sounds.shot)
end

---Burns away every bullet, and scorches every enemy.
function Submarine:light_flare()
  local dive = self.dive
  self.flares, self.shield = self.flares - 1, SHIELD_SECONDS
  dive:clear_bullets()
  for _, enemy in ipairs(dive.enemies:children()) do
    enemy:hurt(FLARE_DAMAGE)
  end
  dive:explode(self.x, self.y, "#fff0c0", 260)
  dive.lights:flash(self.x, self.y, "white", 5000, 1.6)
  dive:play(sounds.flare)
end

---@param pearl ms.Entity
function Submarine:collect(pearl)
  local guns = self:guns()
  pearl:destroy()
  self.pearls = self.pearls + 1
  self.dive.score = self.dive.score + PEARL_POINTS
  self.dive:play(self:guns() > guns and sounds.upgrade or sounds.pearl)
end

function Submarine:hurt()
  if self.shield > 0 then
    return
  end
  self.hull, self.shield = self.hull - 1, SHIELD_SECONDS
  self.dive:explode(self.x, self.y, "#ffb033", self.hull > 0 and 70 or 190)
  self.dive:play(self.hull > 0 and sounds.hurt or sounds.blast)
  self.dive:shake(10)
  if self.hull == 0 then
    -- It is kept, since enemies still aim at it and the hud still reads it.
    self.paused, self.visible, self.lamp.visible = true, false, false
    self.dive:finish("lost")
  end
end

return Submarine
