-- The guardian sleeps by the ember. Awake, it walks round the pillars to the hero, and pounds the ground.
local Bat = require "monsters.bat"
local Monster = require "monsters.monster"
local art = require "art"
local effects = require "effects"
local loot = require "things.loot"
local ms = require "moonstage"
local sounds = require "sounds"

local HEALTH = 24
local SLAM_RADIUS, ANGRY_SPEED = 52, 66

---@class emberfall.Guardian: emberfall.Monster
---@field gaze ms.Light
---@field warning ms.Circle
local Guardian = Monster:extend {
  name = "guardian",
  sheet = art.guardian,
  feet = 44 / 48,
  girth = 12,
  hit_box = { y = -12, radius = 18 },
  speed = 44,
  sight = 100,
  recoil_speed = 30,
  health = HEALTH,
  coins = 15,
  drops = { potion = 1 },
  burn_seconds = 2.2,
  gaze = false,
  warning = false,
}
ms.save.register { Guardian = Guardian }

function Guardian:init()
  Monster.init(self)
  self.sprite.frame = 3
  self.gaze = self:add(ms.light { radius = 190, cone = 44, color = "#ff3020", intensity = 0, rotation = 90 })
  self.warning =
    self:add(ms.circle { z = -1, radius = SLAM_RADIUS, color = "#ff200048", stroke = "#ffffff", scale = 0 })
  sounds.growl:play { from = self, loop = true, range = 300 }
end

---@param dt number
function Guardian:update(dt)
  Monster.update(self, dt)
  local hero = self.parent.hero
  self.gaze.rotation = math.deg(math.atan2(hero.y - self.y, hero.x - self.x))
end

function Guardian:behave()
  while true do
    self:halt()
    self.sprite:animate { frames = { 3 } }
    self.gaze:run(ms.to { intensity = 0, duration = 1, overwrite = true })
    ms.wait(function()
      return self.is_hunting
    end)
    self.parent.hero:emit("duel", self.health / HEALTH)
    self.gaze:run(ms.to { intensity = 0.9, duration = 0.8, overwrite = true })
    ms.wait(self.sprite:animate { frames = { 4, 3, 4, 1, 2 }, fps = 5, count = 1 })
    while self.is_hunting do
      self:chase()
      self:slam()
    end
    self.parent.hero:emit("duel", 0)
  end
end

function Guardian:chase()
  local hero = self.parent.hero
  self.sprite:animate { first = 5, last = 8, fps = self.speed / 7 }
  while self.is_hunting and self:distance_to(hero) > SLAM_RADIUS * 0.7 do
    self:head_for(hero)
    ms.wait(0.15)
  end
  self:halt()
end

function Guardian:slam()
  local hero = self.parent.hero
  self.sprite:animate { first = 9, last = 10, fps = 6, count = 1 }
  ms.wait(self.warning:run(ms.to { scale = 1, duration = 36 / self.speed, ease = "quart_out" }))
  self.warning.scale = 0
  self.sprite:animate { frames = { 11, 11, 12 }, fps = 4, count = 1 }
  sounds.slam:play { from = self }
  effects.sparks(self, "#ffa050", 60)
  hero:emit("impact", 5)
  if self:distance_to(hero) < SLAM_RADIUS then
    hero:hurt(2, self)
  end
  ms.wait(1)
end

---At each third of its health it drops a heart, calls for bats and grows quicker.
---@param hero emberfall.Hero
function Guardian:take_blow(hero)
  Monster.take_blow(self, hero)
  hero:emit("duel", self.health / HEALTH)
  if self.health > 0 and self.health % (HEALTH / 3) == 0 then
    self.speed = (self.speed + ANGRY_SPEED) / 2
    loot.scatter(self, loot.Heart, 1)
    for side = -1, 1, 2 do
      self.parent:add(Bat { x = self.x + side * 6, y = self.y, push_x = side * 400, is_hunting = true })
    end
  end
end

function Guardian:die()
  Monster.die(self)
  self.warning.visible = false
  self.gaze:run(ms.to { intensity = 0, duration = 1, overwrite = true })
end

return Guardian
