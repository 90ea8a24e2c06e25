local ms = require "moonstage"

local function reach_flag(t)
  local hero, flag = t.scene:find("hero"), t.scene:find("flag")
  hero.x, hero.y = flag.x, flag.y
  t:step(3)
end

local function sink(t)
  local hero = t.scene:find("hero")
  hero.y = hero.parent.height + 1
  t:step(2)
end

it("awards a level without a scratch", { scene = "level" }, function(t)
  t:step(5)
  expect(ms.save.keys()).to_equal {}
  reach_flag(t)
  expect(ms.save.keys()).to_equal { "level" }
  expect(t.scene:find("badge notice 1"):find("words").text).to_be("New badge: Finish a level unhurt")
end)

it("awards nothing after one fall", { scene = "level" }, function(t)
  sink(t)
  reach_flag(t)
  expect(ms.save.keys()).to_equal {}
end)

it("awards a finish on the last heart", { scene = "level" }, function(t)
  sink(t)
  sink(t)
  reach_flag(t)
  expect(ms.save.keys()).to_equal { "close_call" }
end)
