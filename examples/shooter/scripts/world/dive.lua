-- One whole game, from the first wave to the angler, as one entity. It knows nothing of menus or scenes, and emits:
--   "wave" (title), "boss" (angler), "shake" (pixels) and "ended" ("won" or "lost").
local Angler = require("enemies.angler")
local Explosion = require("world.explosion")
local Sea = require("world.sea")
local Submarine = require("world.submarine")
local lights = require("world.lights")
local ms = require("moonstage")
local sounds = require("sounds")
local waves = require("waves")

local HULL_BONUS = 1000

---@alias deeplight.Outcome "won"|"lost"

---@class deeplight.Dive: ms.Entity
---@field pilot deeplight.Pilot
---@field wave integer Where it starts in the list of waves. Past the end is the angler.
---@field passed table<string, boolean> The titles of the waves that are behind it.
---@field is_silent boolean
---@field score integer
---@field outcome deeplight.Outcome|false
---@field submarine deeplight.Submarine
---@field lights deeplight.Lights
---@field wrecks ms.Entity
---@field enemies ms.Entity
---@field pearls ms.Entity
---@field shots ms.Entity
---@field bullets ms.Entity
---@overload fun(properties: table): deeplight.Dive
local Dive = ms.entity:extend {
  name = "dive",
  pilot = false,
  wave = 1,
  passed = {},
  is_silent = false,
  score = 0,
  outcome = false,
  submarine = false,
  lights = false,
  wrecks = false,
  enemies = false,
  pearls = false,
  shots = false,
  bullets = false,
}

function Dive:init()
  self:add(self.pilot)
  -- What is added before the lights is lit by them. What comes after shines by itself.
  self:add(Sea {})
  self.wrecks = self:add(ms.entity { name = "wrecks" })
  self.enemies = self:add(ms.entity { name = "enemies" })
  self.lights = self:add(lights.Canvas { name = "lights" })
  self.pearls = self:add(ms.entity { name = "pearls" })
  self.shots = self:add(ms.entity { name = "shots" })
  self.submarine = self:add(Submarine { dive = self })
  self.bullets = self:add(ms.entity { name = "bullets", z = 1 })

  self.shots:on_overlap(self.enemies, function(shot, enemy)
    shot:destroy()
    enemy:hurt(1)
  end)
  self.submarine:on_overlap(self.bullets, function(submarine, bullet)
    bullet:destroy()
    submarine:hurt()
  end)
  self.submarine:on_overlap(self.enemies, function(submarine)
    submarine:hurt()
  end)
  self.submarine:on_overlap(self.pearls, function(submarine, pearl)
    submarine:collect(pearl)
  end)

  self:task(self.descend)
end

---The whole game, from top to bottom.
function Dive:descend()
  for index, skipped in ipairs(waves) do
    if index < self.wave then
      self.passed[skipped.title] = true
    end
  end
  local wave = self:next_wave()
  while wave do
    self:run_wave(wave)
    self.passed[wave.title] = true
    wave = self:next_wave()
  end
  self:emit("boss", self:spawn(Angler {}))
  self:wait_until_clear()
  self.score = self.score + self.submarine.hull * HULL_BONUS
  self:finish("won")
end

---Waves go by title and not by place, since switching a mod shifts the list in mid-dive.
---@return deeplight.Wave?
function Dive:next_wave()
  for _, wave in ipairs(waves) do
    if not self.passed[wave.title] then
      return wave
    end
  end
end

---@param wave deeplight.Wave
function Dive:run_wave(wave)
  self:emit("wave", wave.title)
  self:play(sounds.sonar)
  ms.wait(1)
  ms.wait(self:task(wave.run))
  self:wait_until_clear()
end

function Dive:wait_until_clear()
  ms.wait(function()
    return self.enemies.child_count + self.wrecks.child_count == 0
  end)
end

---Stops the waves, and tells of the outcome once the last explosion has been seen.
---@param outcome deeplight.Outcome
function Dive:finish(outcome)
  self.outcome = outcome
  self:after(1.5, function()
    self:emit("ended", outcome)
  end)
  self:cancel_all("tasks")
end

---@param enemy deeplight.Enemy
---@return deeplight.Enemy
function Dive:spawn(enemy)
  self.enemies:add(enemy):enter(self)
  return enemy
end

function Dive:clear_bullets()
  for _, bullet in ipairs(self.bullets:children()) do
    self.wrecks:add(bullet):run(ms.to { scale = 2, alpha = 0, duration = 0.3, on_finish = bullet.destroy })
  end
end

---@param x number
---@param y number
---@param color ms.Color
---@param size number
function Dive:explode(x, y, color, size)
  self:add(Explosion { x = x, y = y, color = color, size = size })
  self.lights:flash(x, y, color, size * 8, 0.6)
end

---@param sound ms.Sound
---@param options? ms.PlayOptions
function Dive:play(sound, options)
  if not self.is_silent then
    sound:play(options)
  end
end

---@param pixels number
function Dive:shake(pixels)
  self:emit("shake", pixels)
end

return Dive
