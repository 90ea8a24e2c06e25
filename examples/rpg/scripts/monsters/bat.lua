-- A bat weaves along the hero's scent, hangs for a moment, and swoops.
local Monster = require "monsters.monster"
local art = require "art"
local ms = require "moonstage"
local sounds = require "sounds"

local SWOOP_RANGE, SWOOP_SPEED = 52, 2.6
local HOVER = ms.loop {
  ms.to { from = { y = -14 }, y = -10, duration = 0.4, ease = "sine_in_out" },
  ms.to { y = -14, duration = 0.4, ease = "sine_in_out" },
}

---@class emberfall.Bat: emberfall.Monster
---@overload fun(properties: table): emberfall.Bat
local Bat = Monster:extend {
  sheet = art.bat,
  feet = 13 / 24,
  girth = 4,
  hit_box = { y = -8, radius = 10 },
  speed = 62,
  sight = 130,
  health = 2,
  drops = { wing = 0.4, potion = 0.1 },
}
ms.save.register { Bat = Bat }

function Bat:init()
  Monster.init(self)
  self.sprite:animate { fps = 12 }
  self.sprite:run(HOVER)
  self:add(ms.light { y = -12, radius = 26, color = "#c080ff", intensity = 0.6, shadows = false })
  sounds.flutter:play { from = self, loop = true, range = 170, pitch = 0.85 + math.random() * 0.3 }
end

function Bat:behave()
  while true do
    self:halt()
    if self.is_hunting and self:distance_to(self.parent.hero) < SWOOP_RANGE then
      self:swoop()
    elseif self.is_hunting then
      self:follow_scent()
      self.push_x, self.push_y = self.push_x + math.random(-30, 30), self.push_y + math.random(-30, 30)
    end
    ms.wait(0.1)
  end
end

function Bat:swoop()
  local x, y = self:direction_to(self.parent.hero)
  ms.wait(self.sprite:run(ms.to { from = { scale = 1.3 }, scale = 1, duration = 0.4 }))
  self.heading_x, self.heading_y = x * SWOOP_SPEED, y * SWOOP_SPEED
  ms.wait(0.4)
  self:halt()
  ms.wait(0.4 + math.random() * 0.4)
end

return Bat
