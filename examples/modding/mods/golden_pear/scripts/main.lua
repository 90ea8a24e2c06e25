-- New content, with its own picture and saved data, that builds on another mod.
local combo = require "combo:main"
local ms = require "moonstage"
local rules = require "game:rules"

local pear = { image = "golden_pear.png", points = 5, speed = 380 }
table.insert(rules.fruits, pear)

-- This mod loads after combo, so `original` is combo's wrap around the game's function.
ms.mod.wrap(rules, "catch", function(original, fruit)
  local points = original(fruit)
  if fruit == pear then
    combo.streak = combo.streak + 4
    ms.save.set("caught", ms.save.get("caught", 0) + 1)
    ms.toast("Golden pears so far: " .. ms.save.get("caught"))
  end
  return points
end)

return pear
