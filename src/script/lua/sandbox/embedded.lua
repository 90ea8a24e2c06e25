-- Exposes to scripts the modules that an embedding program has registered. Their results are external inputs.

local bindings = require("bindings")
local errors = require("core/errors")
local journal = require("core/journal")
local modules = require("sandbox/modules")

---@param module string
---@param name string
---@return function
local function bind(module, name)
  return function(...)
    local arguments = bindings.encode_arguments(...)
      or errors.fail("%s.%s takes only nil, booleans, numbers, strings and tables of those", module, name)
    local answer =
      journal.external_text(module .. "." .. name .. arguments, bindings.call_module, module, name, arguments)
    local result, problem = bindings.decode_result(answer)
    if problem then
      errors.fail("%s.%s: %s", module, name, problem)
    end
    return result
  end
end

for module, names in pairs(bindings.module_functions) do
  local functions = {}
  for _, name in ipairs(names) do
    functions[name] = bind(module, name)
  end
  modules.provide(module, functions)
end
