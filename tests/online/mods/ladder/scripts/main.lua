-- Runs the code that a test sends it, as the mod.

local ms = require("moonstage")

ms.on("run", function(code, result)
  result[1], result[2] = pcall(assert(load("local ms, game = ... " .. code)), ms, require("game:main"))
end)
