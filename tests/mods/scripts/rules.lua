-- What the mods under test wrap and change.

local ms = require("moonstage")

local BONUS = 1
local MAX_LIVES = 3

local rules = { lives = MAX_LIVES, hooks = {}, levels = { { title = "one" } } }

---@return number
local function bonus()
  return BONUS
end

---@return number
function rules.total()
  return rules.points() + bonus()
end

---A global, as less tidy games have.
---@return number
function _G.tally()
  return 1
end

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
