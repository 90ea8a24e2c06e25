-- Records the order in which callbacks run.

local ms = require "moonstage"

---@class Journal
---@field entries string[]
local Journal = {}
Journal.__index = Journal

---A callback that writes `label` and returns `result`.
---@param label string
---@param result? boolean
---@return fun(): boolean?
function Journal:note(label, result)
  return function()
    table.insert(self.entries, label)
    return result
  end
end

---A callback that writes `label@tick`.
---@param label string
---@return fun()
function Journal:stamp(label)
  return function()
    table.insert(self.entries, label .. "@" .. ms.time.tick)
  end
end

---What was written since the last call, joined by spaces.
---@return string
function Journal:take()
  local text = table.concat(self.entries, " ")
  self.entries = {}
  return text
end

---@return Journal
return function()
  return setmetatable({ entries = {} }, Journal)
end
