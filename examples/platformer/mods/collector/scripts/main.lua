-- Two badges for gems, from the library `badges`.
local badges = require "badges:main"
local ms = require "moonstage"
local props = require "game:props"

local HOARD = 100

local hoard = badges.add("total", "Gather " .. HOARD .. " gems")
local sweep = badges.add("level", "Leave no gem behind")

ms.mod.wrap(props.Gem, "meet", function(original, gem, hero)
  original(gem, hero)
  local count = ms.save.get("gems", 0) + 1
  ms.save.set("gems", count)
  if count >= HOARD then
    badges.award(hoard)
  end
  for _, thing in ipairs(hero.parent:children()) do
    if thing:is(props.Gem) then
      return
    end
  end
  badges.award(sweep)
end)
