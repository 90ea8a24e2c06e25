-- A second blank scene, to change to.

local ms = require("moonstage")

local other = {}

---@return ms.Scene
function other.scene()
  return ms.scene({})
end

return other
