-- LuaJIT's extensions to the table library.

local tables = {}

---@type fun(list_size: integer, hash_size: integer): table A table with room for that many entries.
tables.new = require("table.new")
---@type fun(subject: table) Empties a table and keeps its memory.
tables.clear = require("table.clear")

return tables
