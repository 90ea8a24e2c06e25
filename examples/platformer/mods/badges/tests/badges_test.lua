local badges = require "main"
local ms = require "moonstage"

local USERS = { mods = { "collector", "daredevil" } }

it("lists the badges of all its users by title", USERS, function(t)
  local rows = {}
  for _, child in ipairs(t.scene.hud:children()) do
    if child:find("medal") then
      table.insert(rows, child:find("words").text)
    end
  end
  expect(rows).to_equal {
    "Finish a level unhurt",
    "Finish on one heart",
    "Gather 100 gems",
    "Leave no gem behind",
  }
end)

it("saves nothing of its own for a user's badge", { scene = "level", mods = USERS.mods }, function(t)
  local hero, flag = t.scene:find("hero"), t.scene:find("flag")
  hero.x, hero.y = flag.x, flag.y
  t:step(3)
  expect(t.scene:find("badge notice 1")).never.to_be_nil()
  expect(ms.save.keys()).to_equal {}
end)

it("tells of a badge for a moment, and only the first time", function(t)
  local badge = badges.add("first", "First steps")
  badges.award(badge)
  local notice = t.scene:find("badge notice 1")
  expect(notice:find("words").text).to_be("New badge: First steps")
  t:step(210)
  expect(notice.alive).to_be_false()
  badges.award(badge)
  expect(t.scene:find("badge notice 1")).to_be_nil()
end)

it("takes its users along when it is switched off", USERS, function(t)
  ms.mod.disable("badges")
  t:step()
  expect(t.scene:find("medal")).to_be_nil()
  expect({ ms.mod.is_active("collector"), ms.mod.is_active("daredevil") }).to_equal { false, false }
end)
