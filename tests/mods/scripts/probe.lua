-- Where mods leave what a test is to see.

---@type table<string, any>
local probe = {}

return probe
