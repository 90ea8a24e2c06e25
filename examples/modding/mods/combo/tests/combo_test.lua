local ms = require "moonstage"
local rules = require "game:rules"

local apple = rules.fruits[1]

local function catch(count)
  local points = {}
  for index = 1, count do
    points[index] = rules.catch(apple)
  end
  return points
end

it("doubles the points after three catches, and shows it", function(t)
  expect(catch(4)).to_equal { 1, 1, 1, 2 }
  t:step()
  expect(t.scene:find("combo").text).to_be("Combo ×2")
end)

it("starts over after a miss", function()
  catch(3)
  rules.miss(apple)
  expect(catch(1)).to_equal { 1 }
end)

it("follows its setting", function(t)
  ms.mod.configure("combo", "catches_per_level", 1)
  t:step()
  expect(catch(3)).to_equal { 1, 2, 3 }
end)
