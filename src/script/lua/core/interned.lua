-- Interned immutable tables: equal values are the same table. So a reload compares and replaces one as a whole, like a
-- string, and never merges two of them key by key.

local journal = require("core/journal")

local interned = journal.exclude_from_snapshot {}

---@type table<string, table>
local by_key = setmetatable({}, { __mode = "v" })
---@type table<table, string>
local fingerprints = setmetatable({}, { __mode = "k" })

---Returns the canonical table that equals `value`. Neither may be changed afterwards.
---@param sort string A namespace, so that fingerprints of different types cannot collide.
---@param fingerprint string The same for equal values only.
---@param value table
---@return table
function interned.intern(sort, fingerprint, value)
  local key = sort .. " " .. fingerprint
  local known = by_key[key] or journal.exclude_from_snapshot(value)
  by_key[key], fingerprints[known] = known, fingerprint
  return known
end

---The string that represents an interned table in the checksum; nil for any other table.
---@param value table
---@return string?
function interned.fingerprint_of(value)
  return fingerprints[value]
end

return interned
