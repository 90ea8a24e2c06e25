-- What a module returns, a mod can change.
local rules = { fall_seconds = 2.5 }

---@param streak integer How many coins were caught before it, with none missed.
---@return integer
function rules.points(streak)
  return 1 + math.floor(streak / 5)
end

return rules
