local ms = require("moonstage")
local support = require("support")

it("is won by keys alone, from the title through every wave and the angler", { mods = {} }, function(t)
  support.press(t, "enter")
  local dive, titles, most_bullets = t.scene:find("dive"), {}, 0
  dive:on("wave", function(_, title)
    table.insert(titles, title)
  end)
  support.play_well(t, function()
    most_bullets = math.max(most_bullets, dive.bullets.child_count)
  end)
  expect(titles).to_equal { "The Shelf", "Urchin Garden", "The Hunting Ground", "The Bloom" }
  expect(most_bullets).to_be_greater_than(300)
  expect(t:sounds()).to_contain("sounds/angler.mod")
  expect(t.scene:find("heading").text).to_be("DAYLIGHT")
  expect(t.scene:find("result").text).to_be(("Score  %d  ·  A new best!"):format(dive.score))
  expect(ms.save.get("best")).to_be_greater_than(10000)

  support.press(t, "down", "enter")
  expect(ms.director.stack()).to_equal { "main" }
  expect(t.scene:find("best").text).to_be("Best score  " .. ms.save.get("best"))
end)

it("is lost by steering into trouble, and keeps a better score", { save = { best = 9000 } }, function(t)
  support.press(t, "enter")
  local submarine = t.scene:find("submarine")
  t:key_down("right")
  t:step(90)
  t:key_up("right")
  t:step_until(function()
    return support.top() == "scenes.ending"
  end)
  expect(submarine.hull).to_be(0)
  expect(t.scene:find("heading").text).to_be("LOST AT SEA")
  expect(t.scene:find("result").text).to_be("Score  0  ·  Best  9000")
  expect(ms.save.get("best")).to_be(9000)

  support.press(t, "enter")
  expect(ms.director.stack()).to_equal { "scenes.play" }
  expect(t.scene:find("submarine").hull).to_be(5)
end)
