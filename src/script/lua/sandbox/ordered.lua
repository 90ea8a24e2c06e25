-- The `pairs` and `next` that scripts get, whose order is the same in every run.

local errors = require("core/errors")
local order = require("luajit/order")

local walk, type, rawget, getmetatable = order.walk, type, rawget, debug.getmetatable

local ordered = { next = order.next }

---@param subject any
---@return function iterator, any subject, any first
function ordered.pairs(subject)
  local meta = getmetatable(subject)
  local custom = meta and rawget(meta, "__pairs")
  if custom then
    return custom(subject)
  elseif type(subject) ~= "table" then
    errors.fail("bad argument #1 to 'pairs' (table expected, got %s)", type(subject))
  end
  return walk(subject), subject, nil
end

return ordered
