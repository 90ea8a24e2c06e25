-- LuaJIT's extensions to the table library.

local tables = {}

---@type fun(list_size: integer, hash_size: integer): table A table with room for that many entries.
tables.new = require("table.new")
---@type fun(subject: table) Empties a table and keeps its memory.
tables.clear = require("table.clear")
---Asks the CPU to fetch the items of three lists at `later`, and the contents of the first list's table at `soon`.
---@type fun(first: table, second: table, third: table, soon: integer, later: integer)
tables.prefetch = require("jit.util").prefetch

return tables
