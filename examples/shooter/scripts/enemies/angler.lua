-- The boss. It fires from its lure, and changes its attack with each third of its health.
local Bullet = require("world.bullet")
local Enemy = require("enemies.enemy")
local lights = require("world.lights")
local ms = require("moonstage")
local sounds = require("sounds")

local FULL_HEALTH = 900
local LURE_X, LURE_Y, LURE_COLOR = -152, -92, "#9dffd0"
local SWAY = ms.loop {
  ms.to { y = 370, rotation = -4, duration = 3, ease = "sine_in_out" },
  ms.to { y = 210, rotation = 4, duration = 3, ease = "sine_in_out" },
}

---@class deeplight.Angler: deeplight.Enemy
---@field lure ms.Sprite
---@overload fun(properties: table): deeplight.Angler
local Angler = Enemy:extend {
  name = "angler",
  image = ms.load.image("images/angler.svg"),
  x = 1180,
  y = 290,
  width = 360,
  height = 300,
  hit_box = { shape = "capsule", width = 250, height = 200, y = 12 },
  health = FULL_HEALTH,
  points = 10000,
  glow = "#a088d8",
  lure = false,
}

---@param dive deeplight.Dive
function Angler:enter(dive)
  Enemy.enter(self, dive)
  self.lure = self:add(lights.Glow { x = LURE_X, y = LURE_Y, color = LURE_COLOR })
  self.lure:run(ms.loop { ms.to { from = { scale = 1.1 }, scale = 0.6, duration = 0.8 } })
  dive.lights:attach(self.lure, LURE_COLOR, 460)
end

---@return number x, number y
function Angler:muzzle()
  return self:to_scene(LURE_X, LURE_Y)
end

---From 1 down to 0.
---@return number
function Angler:share_of_health()
  return self.health / FULL_HEALTH
end

function Angler:ripples()
  for ring = 1, 5 do
    self:fire { count = 36, speed = 120, direction = ring * 5 }
    ms.wait(0.55)
  end
  for volley = 1, 4 do
    self:fire {
      count = 3,
      spread = 24,
      speed = 180 + volley * 20,
      direction = self:aim(),
      image = Bullet.VIOLET,
    }
    ms.wait(0.12)
  end
end

function Angler:whirlpool()
  for volley = 1, 16 do
    self:fire { count = 8, speed = 125, direction = volley * 11.25, image = Bullet.AMBER }
    self:fire { count = 6, speed = 90, direction = volley * -7.5, image = Bullet.VIOLET }
    ms.wait(0.2)
  end
end

function Angler:blossom()
  local direction = math.random(360)
  for layer, image in ipairs { Bullet.PINK, Bullet.AMBER, Bullet.VIOLET } do
    for petal = -1, 1 do
      self:fire {
        count = 11,
        speed = 125 - layer * 14 - petal * petal * 6,
        direction = direction + layer * 11 + petal * 4,
        image = image,
      }
    end
    ms.wait(0.4)
  end
end

function Angler:behave()
  ms.wait(self:run(ms.to { x = 790, duration = 2.5, ease = "sine_out" }))
  self:run(SWAY)
  for index, attack in ipairs { "ripples", "whirlpool", "blossom" } do
    self.dive:shake(8)
    while self:share_of_health() > 1 - index / 3 do
      self[attack](self)
    end
  end
end

---Stops fighting, and sinks in a string of explosions.
function Angler:die()
  local dive = self.dive
  self:cancel_all()
  self.lure:destroy()
  dive:clear_bullets()
  -- Among the wrecks it can neither hit nor be hit.
  dive.wrecks:add(self)
  self:run(ms.by { y = 70, rotation = -25, duration = 2.4, ease = "quad_in" })
  self:task(function()
    for _ = 1, 12 do
      dive:explode(self.x + math.random(-110, 110), self.y + math.random(-90, 90), "#ffb45e", 90)
      dive:play(sounds.pop, { pitch = 0.5 + math.random() / 2 })
      dive:shake(5)
      ms.wait(0.2)
    end
    dive:play(sounds.blast)
    dive:shake(16)
    Enemy.die(self)
  end)
end

return Angler
