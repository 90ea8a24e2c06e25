-- A balance patch. The game keeps its numbers in locals, which `ms.mod.locals` reaches.
local ms = require "moonstage"

local JUMP_FACTORS = { usual = 1, high = 1.1, huge = 1.25 }

local settings = ms.mod.settings
local tuning = ms.mod.locals("game:hero")

-- Factors, and not new values, so that they add to what another mod has changed.
tuning.RUN_SPEED = tuning.RUN_SPEED * settings.speed / 100
tuning.JUMP_SPEED = tuning.JUMP_SPEED * JUMP_FACTORS[settings.jump]

-- MAX_HEARTS is read only while its file loads, so each hero gets its hearts as it is spawned.
ms.mod.wrap(ms.mod.locals("game:level"), "spawn_objects", function(original, land, ...)
  original(land, ...)
  ---@type platformer.Hero
  local hero = land:find("hero")
  hero.hearts, hero.max_hearts = settings.hearts, settings.hearts
end)
