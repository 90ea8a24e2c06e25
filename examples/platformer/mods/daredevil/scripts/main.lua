-- Two badges for bold play, from the library `badges`.
local badges = require "badges:main"
local ms = require "moonstage"

local unhurt = badges.add("level", "Finish a level unhurt")
local close_call = badges.add("close_call", "Finish on one heart")

ms.on("scene_built", function(scene, name)
  if name ~= "level" then
    return
  end
  ---@type platformer.Hero
  local hero = scene:find("hero")
  local was_hurt = false
  hero:on("hurt", function()
    was_hurt = true
  end)
  -- Not on `arrived`, which comes as the level ends and would leave no time to read the notice.
  hero:task(function()
    ms.wait(function()
      return hero.state == "arrived"
    end)
    if not was_hurt then
      badges.award(unhurt)
    end
    if hero.hearts == 1 then
      badges.award(close_call)
    end
  end)
end)
