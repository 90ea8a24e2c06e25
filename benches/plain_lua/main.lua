-- Runs rows.lua, which prints its own times.
local ms = require "moonstage"

return {
  scene = function()
    require "rows"
    return ms.scene {}
  end,
}
