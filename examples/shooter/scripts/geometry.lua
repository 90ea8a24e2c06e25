-- The size of the view, and directions in degrees clockwise from the right.
local geometry = { WIDTH = 960, HEIGHT = 540 }

---@param value number
---@param low number
---@param high number
---@return number
function geometry.clamp(value, low, high)
  return math.min(math.max(value, low), high)
end

---@param direction number
---@param length number
---@return number x, number y
function geometry.vector(direction, length)
  return math.cos(math.rad(direction)) * length, math.sin(math.rad(direction)) * length
end

---@param from ms.Entity
---@param to ms.Entity
---@return number
function geometry.direction(from, to)
  return math.deg(math.atan2(to.y - from.y, to.x - from.x))
end

---@param x number
---@param y number
---@return number
function geometry.length(x, y)
  return math.sqrt(x * x + y * y)
end

---Whether an entity is further than `margin` beyond an edge of the view.
---@param entity ms.Entity
---@param margin number
---@return boolean
function geometry.is_outside(entity, margin)
  local x, y = entity.x, entity.y
  return x < -margin or x > geometry.WIDTH + margin or y < -margin or y > geometry.HEIGHT + margin
end

return geometry
