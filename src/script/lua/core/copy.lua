-- Copies of plain tables, so that the engine and a script never share one.

local copy = {}

---@param value any
---@return boolean
function copy.is_plain_table(value)
  return type(value) == "table" and debug.getmetatable(value) == nil
end

---@param value any
---@param copies? table
---@return any
function copy.deep(value, copies)
  if not copy.is_plain_table(value) then
    return value
  end
  copies = copies or {}
  if not copies[value] then
    copies[value] = {}
    for key, item in pairs(value) do
      copies[value][key] = copy.deep(item, copies)
    end
  end
  return copies[value]
end

---Whether two values are the same, or plain tables with equal contents. It looks only a few tables deep.
---@param a any
---@param b any
---@param depth? integer
---@return boolean
function copy.is_equal(a, b, depth)
  if not copy.is_plain_table(a) or not copy.is_plain_table(b) or depth == 4 then
    return rawequal(a, b)
  end
  for key, value in pairs(a) do
    if not copy.is_equal(value, b[key], (depth or 0) + 1) then
      return false
    end
  end
  for key in pairs(b) do
    if a[key] == nil then
      return false
    end
  end
  return true
end

return copy
