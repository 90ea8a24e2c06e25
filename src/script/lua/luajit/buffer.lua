-- Arrays of doubles, indexed from 0, that can be passed to a native call as a pointer.

local ffi = require("ffi")

local buffer = {}

local NUMBER_BYTES = 8

---@param capacity integer
---@return number[]
function buffer.new(capacity)
  return ffi.new("double[?]", capacity) --[[@as number[] ]]
end

---A buffer of twice the capacity, with the contents copied.
---@param numbers any
---@param capacity integer
---@return number[]
function buffer.grow(numbers, capacity)
  local larger = ffi.new("double[?]", capacity * 2)
  ffi.copy(larger, numbers, capacity * NUMBER_BYTES)
  return larger --[[@as number[] ]]
end

---@param numbers any
---@param length integer
---@return string
function buffer.to_string(numbers, length)
  return ffi.string(numbers, length * NUMBER_BYTES)
end

---How many numbers a result of `to_string` holds.
---@param bytes string
---@return integer
function buffer.length_of(bytes)
  return #bytes / NUMBER_BYTES
end

---Fills a buffer, which must have room, from a result of `to_string`.
---@param numbers any
---@param bytes string
function buffer.fill(numbers, bytes)
  ffi.copy(numbers, bytes, #bytes)
end

return buffer
