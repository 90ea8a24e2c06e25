-- The upvalues of closures by name, and those that a closure had until an edit stopped using them. An edit that uses one
-- again gets it back with its value.

local code = require("reload/code")
local journal = require("core/journal")

local upvalues = journal.exclude_from_snapshot {}

local NONE = {}

---@type table<function, table<string, { holder: function, index: integer }>>
local former = setmetatable({}, { __mode = "k" })

---@param fn function
---@return table<string, integer> # Their indices.
function upvalues.of(fn)
  local indices = {}
  for index = 1, 255 do
    local name = debug.getupvalue(fn, index)
    if not name then
      break
    end
    indices[name] = index
  end
  return indices
end

---@param fn? function
---@return table<string, { holder: function, index: integer }>
function upvalues.former(fn)
  return former[fn] or NONE
end

---@param old function
---@param new function
local function pass_on(old, new)
  local indices, is_held, lost = upvalues.of(new), {}, {}
  for _, index in pairs(indices) do
    is_held[debug.upvalueid(new, index)] = true
  end
  for name, place in pairs(upvalues.former(old)) do
    lost[name] = not indices[name] and place or nil
  end
  for name, index in pairs(upvalues.of(old)) do
    lost[name] = not indices[name]
        and not is_held[debug.upvalueid(old, index)]
        and { holder = old, index = index }
      or nil
  end
  former[new] = next(lost) and lost or nil
end

---@param old function
---@param new function
---@return boolean
local function may_have_lost_any(old, new)
  return not code.is_same(old, new) or debug.getinfo(old, "u").nups ~= debug.getinfo(new, "u").nups
end

---@param replaced table<any, any> From old closure to new.
function upvalues.remember(replaced)
  for old, new in pairs(replaced) do
    if type(old) == "function" and (former[old] or may_have_lost_any(old, new)) then
      pass_on(old, new)
    end
  end
end

return upvalues
