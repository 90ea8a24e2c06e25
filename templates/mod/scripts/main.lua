-- Runs before the game's first scene is built. A file in this mod's assets/ replaces the game's of the same name.
local ms = require "moonstage"

ms.on("scene_built", function(scene)
  local text = ms.mod.settings.greeting
  scene.hud:add(ms.text { name = "greeting", text = text, pin = "top_right", margin = 12 })
end)

-- To change one of the game's functions, wrap it. In the game that `moonstage new` makes, this doubles the points:
--
-- ms.mod.wrap(require "game:rules", "points", function(original, streak)
--   return original(streak) * 2
-- end)
