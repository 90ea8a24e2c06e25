-- Park and Miller's generator, since `math.random` is the game's.
local MODULUS = 2147483647

local Random = {}
Random.__index = Random

function Random.new(seed)
  local state = seed
  -- Without mixing, neighbouring seeds would make related choices.
  for _ = 1, 4 do
    state = bit.bxor(state, bit.rshift(state, 11), 0x2545f491) % MODULUS * 48271 % MODULUS
  end
  return setmetatable({ state = math.max(state, 1) }, Random)
end

function Random:fraction()
  self.state = self.state * 48271 % MODULUS
  return self.state / MODULUS
end

function Random:integer(low, high)
  return low + math.floor(self:fraction() * (high - low + 1))
end

function Random:chance(share)
  return self:fraction() < share
end

function Random:pick(list)
  return list[self:integer(1, #list)]
end

-- Tries the candidates in a random order, and returns the first result.
function Random:first(candidates, try)
  local left = table.move(candidates, 1, #candidates, 1, {})
  while #left > 0 do
    local result = try(table.remove(left, self:integer(1, #left)))
    if result then
      return result
    end
  end
end

return Random
