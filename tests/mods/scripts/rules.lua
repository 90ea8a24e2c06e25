-- What the mods under test wrap and change.

local ms = require("moonstage")

local rules = { lives = 3 }

---@return number
function rules.points()
  return 10
end

---@return string
function rules.word()
  return "game"
end

---@param ... any
---@return any ...
function rules.echo(...)
  return ...
end

rules.Enemy = ms.rect:extend({ hp = 4 })

---@param damage number
---@return number
function rules.Enemy:hit(damage)
  self.hp = self.hp - damage
  return self.hp
end

return rules
