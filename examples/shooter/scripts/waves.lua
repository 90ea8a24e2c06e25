-- The waves, in order. Each runs as a task, and the next begins when it has returned and the water is clear.
-- A mod adds an enemy by adding a wave to this list.
local Dart = require("enemies.dart")
local Jelly = require("enemies.jelly")
local Squid = require("enemies.squid")
local Urchin = require("enemies.urchin")
local ms = require("moonstage")

---@class deeplight.Wave
---@field title string No two waves may have the same.
---@field run fun(dive: deeplight.Dive)

---Sends darts in single file, along one path.
---@param dive deeplight.Dive
---@param y number
---@param swerve number
local function school(dive, y, swerve)
  for _ = 1, 6 do
    dive:spawn(Dart { y = y, swerve = swerve })
    ms.wait(0.22)
  end
end

---@type deeplight.Wave[]
local waves = {
  {
    title = "The Shelf",
    run = function(dive)
      school(dive, 150, 140)
      school(dive, 390, -140)
      for _ = 1, 6 do
        dive:spawn(Jelly { y = math.random(110, 430) })
        ms.wait(0.9)
      end
      school(dive, 270, 170)
    end,
  },
  {
    title = "Urchin Garden",
    run = function(dive)
      dive:spawn(Urchin { y = 140 })
      dive:spawn(Urchin { y = 400, twist = -13 })
      ms.wait(4)
      school(dive, 270, -170)
      school(dive, 270, 170)
      dive:spawn(Urchin { y = 270 })
      for _ = 1, 4 do
        ms.wait(1)
        dive:spawn(Jelly { y = math.random(110, 430) })
      end
    end,
  },
  {
    title = "The Hunting Ground",
    run = function(dive)
      for round = 1, 3 do
        dive:spawn(Squid { y = 120 })
        dive:spawn(Squid { y = 420 })
        ms.wait(2)
        school(dive, 110 * round, 150)
      end
    end,
  },
  {
    title = "The Bloom",
    run = function(dive)
      for count = 1, 16 do
        dive:spawn(Jelly { y = 270 + 180 * math.sin(count * 1.9) })
        if count % 4 == 0 then
          dive:spawn(Urchin { y = count % 8 == 0 and 130 or 410 })
        end
        ms.wait(0.6)
      end
    end,
  },
}

return waves
