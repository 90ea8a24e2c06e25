local ms = require "moonstage"

it("turns the sky red, for as long as it is on", function(t)
  local red, _, blue = t:pixel(400, 340)
  expect(red).to_be_greater_than(blue)
  ms.mod.disable("dusk")
  t:step()
  red, _, blue = t:pixel(400, 340)
  expect(red).to_be_less_than(blue)
end)
