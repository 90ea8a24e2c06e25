-- The modules that a program which embeds the runtime has added.

local errors = require("errors")
local host = require("host")
local journal = require("journal")
local modules = require("modules")

---@param module string
---@param name string
---@return function
local function bind(module, name)
  return function(...)
    local arguments = host.encode_arguments(...)
      or errors.fail("%s.%s takes only nil, booleans, numbers, strings and tables of those", module, name)
    local answer =
      journal.ask_outside(module .. "." .. name .. arguments, host.call_module, module, name, arguments)
    local result, problem = host.decode_result(answer)
    if problem then
      errors.fail("%s.%s: %s", module, name, problem)
    end
    return result
  end
end

for module, names in pairs(host.module_functions) do
  local functions = {}
  for _, name in ipairs(names) do
    functions[name] = bind(module, name)
  end
  modules.loaded[module] = modules.loaded[module] or functions
end
