-- Interned immutable tables: equal values are the same table. So a reload compares and replaces one as a whole, like a
-- string, and never merges two of them key by key.

local check = require("core/check")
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

---One name or a list of them, as an interned list.
---@param value any
---@param name string
---@return string[]
function interned.names(value, name)
  local list = type(value) == "table" and value or { value }
  for index = 1, math.max(#list, value == list and 0 or 1) do
    if not string.find(check.string(list[index], name), "^[^\r\n]+$") then
      check.refuse(name, "a name on one line", list[index])
    end
    check.text(list[index], name)
  end
  return interned.intern("names", table.concat(list, "\n"), table.move(list, 1, #list, 1, {}))
end

---The string that represents an interned table in the checksum; nil for any other table.
---@param value table
---@return string?
function interned.fingerprint_of(value)
  return fingerprints[value]
end

return interned
