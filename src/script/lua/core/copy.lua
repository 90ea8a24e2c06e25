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

return copy
