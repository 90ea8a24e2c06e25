local ms = require("moonstage")
local rules = require("rules")

local level = {}

---@param params { number: integer }
---@return ms.Scene
function level.scene(_, params)
  return ms.scene({ name = rules.levels[params.number].title })
end

return level
