local ms = require("moonstage")

ms.mod.wrap(require("game:rules"), "points", function(original)
  return original() * 5
end)
