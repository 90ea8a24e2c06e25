-- Adds a level. Its map is the mod's only asset, and takes the game's tiles and backdrops in darker tints.
local ms = require "moonstage"

-- The level scene took its own reference to `assets.load` as it loaded, so that is the one to wrap.
ms.mod.wrap(require "game:level", "resources", function(original, load)
  ---@type platformer.Assets
  local res = original(load)
  -- The game knows a level by its number, and at the end this one shifts no other.
  table.insert(res.levels, load.tilemap("maps/lake/level.tmx", { filter = "nearest" }))
  return res
end)
