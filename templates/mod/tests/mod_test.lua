local ms = require "moonstage"

it("greets the player", function(t)
  t:step()
  expect(t.scene:find("greeting").text).to_be(ms.mod.settings.greeting)
end)
