-- Adds a wave of the new enemy, after the game's second.
local Nautilus = require("nautilus")
local ms = require("moonstage")
local waves = require("game:waves")

table.insert(waves, 3, {
  title = "The Old Shells",
  ---@param dive deeplight.Dive
  run = function(dive)
    for index = 1, ms.mod.settings.count do
      dive:spawn(Nautilus { y = 270 + 160 * math.sin(index * 2.4) })
      ms.wait(1.3)
    end
  end,
})
