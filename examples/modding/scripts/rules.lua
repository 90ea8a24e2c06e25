local rules = {}

---@class orchard.Fruit
---@field image string
---@field points number
---@field speed number

---@type orchard.Fruit[]
rules.fruits = {
  { image = "apple.png", points = 1, speed = 190 },
  { image = "plum.png", points = 2, speed = 260 },
}

---@return orchard.Fruit
function rules.next_fruit()
  return rules.fruits[math.random(#rules.fruits)]
end

---What a catch scores.
---@param fruit orchard.Fruit
---@return number
function rules.catch(fruit)
  return fruit.points
end

---What a miss costs.
---@param fruit orchard.Fruit
---@return number
function rules.miss(fruit)
  return math.min(fruit.points, 1)
end

return rules
