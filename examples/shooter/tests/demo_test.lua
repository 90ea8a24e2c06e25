local ms = require("moonstage")

it("plays itself behind the title, with music and no other sound", function(t)
  local dive = t.scene:find("dive")
  t:step(600)
  expect(dive.score).to_be_greater_than(0)
  expect(t:sounds()).to_equal { "sounds/dive.mod" }
  expect(math.max(unpack((t:mix(0.1))))).to_be_greater_than(0.01)
end)

it("starts over when it ends, leaves nothing behind and saves no score", function(t)
  local function count_at_next_start()
    local dive = t.scene:find("dive")
    t:step_until(function()
      return not dive.alive
    end, 4 * 3600)
    return t:stats().entities
  end
  local at_first = t:stats().entities
  expect(count_at_next_start()).to_be(at_first)
  expect(ms.director.stack()).to_equal { "main" }
  expect(ms.save.get("best")).to_be_nil()
end)
