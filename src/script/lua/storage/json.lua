-- `ms.json`.

local bindings = require("bindings")
local check = require("core/check")
local errors = require("core/errors")

local json = { api = {}, ENCODE_KEYS = { indent = true } }

---@param text string
---@return any
function json.api.decode(text)
  local value, line, problem = bindings.parse_data("json", check.string(text, "ms.json.decode's argument"))
  if problem then
    errors.fail("this is not JSON: line %d: %s", line, problem)
  end
  return value
end

---@param value any
---@param options? table
---@return string
function json.api.encode(value, options)
  local indent = check.options(options, "ms.json.encode", json.ENCODE_KEYS).indent or 0
  local text, problem =
    bindings.encode_json(value, indent == true and 2 or check.whole(indent, "indent", 0, 8))
  return text or errors.fail("%s", problem)
end

return json
