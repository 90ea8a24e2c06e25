-- A slime squats, and then hops: at the hero if it has seen him, and otherwise anywhere.
local Monster = require "monsters.monster"
local art = require "art"
local ms = require "moonstage"
local sounds = require "sounds"

local HOP_SECONDS = 0.4

---@class emberfall.Slime: emberfall.Monster
local Slime = Monster:extend {
  sheet = art.slime,
  feet = 22 / 24,
  girth = 6,
  hit_box = { y = -5, radius = 8 },
  speed = 95,
  health = 3,
  coins = 2,
  drops = { jelly = 0.5, potion = 0.15 },
}
ms.save.register { Slime = Slime }

function Slime:init()
  Monster.init(self)
  self:add(ms.light { y = -4, radius = 26, color = "#40e0b0", intensity = 0.5, shadows = false })
end

function Slime:behave()
  while true do
    self:halt()
    self.sprite:animate { first = 1, last = 4, fps = 6 }
    ms.wait(0.2 + math.random() * 0.4)
    if self.is_hunting or math.random() < 0.2 then
      self:hop()
    end
  end
end

function Slime:hop()
  ms.wait(self.sprite:animate { frames = { 5 }, fps = 5, count = 1 })
  if self.is_hunting then
    self:follow_scent()
  else
    self.heading_x, self.heading_y = (math.random() - 0.5) * 0.6, (math.random() - 0.5) * 0.6
  end
  sounds.squish:play { from = self, range = 200, pitch = 0.9 + math.random() * 0.3 }
  self.sprite:animate { first = 6, last = 8, fps = 3 / HOP_SECONDS, count = 1 }
  ms.wait(self.sprite:run(ms.jump { height = 7, duration = HOP_SECONDS }))
end

return Slime
