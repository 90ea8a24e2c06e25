-- Tells a debugger, or a count of coverage, of each script that is compiled.

local bindings = require("bindings")
local bytecode = require("luajit/bytecode")
local journal = require("core/journal")

local chunks = {}

---@type table<any, string> The source of each prototype. That keeps it alive, so its address stays its own.
local sources = journal.timeless("chunks", {})

---@param chunk function
---@param path string
---@param source string
function chunks.add(chunk, path, source)
  local addresses = {}
  for index, proto in ipairs(bytecode.list_prototypes(bytecode.prototype_of(chunk), {})) do
    sources[proto], addresses[index] = source, bindings.address_of(proto)
  end
  bindings.add_chunk(path, source, addresses)
end

-- How a function is introduced on its first line, and the name to make of that.
local INTRODUCTIONS = {
  { "function%s+([%w_.:]+)", "%s" },
  { "([%w_.]+)%s*=%s*function", "%s" },
  { '([%w_]+%(%s*%b"").*function', "%s)" },
  { "([%w_]+%(%s*%b'').*function", "%s)" },
  { "([%w_]+)%s*%([^()]*function", "%s callback" },
}

---Lua names a function after its caller's variable, and the caller is often the engine.
---@param fn function
---@return string
function chunks.name_of(fn)
  local info, source, start = debug.getinfo(fn, "S"), sources[bytecode.prototype_of(fn)] or "", 1
  for _ = 2, info.linedefined do
    start = (string.find(source, "\n", start, true) or #source) + 1
  end
  local line = string.match(string.sub(source, start, start + 300), "[^\n]*")
  for _, introduction in ipairs(info.what == "main" and {} or INTRODUCTIONS) do
    local name = string.match(line, introduction[1])
    if name then
      return string.format(introduction[2], name)
    end
  end
  return info.what == "main" and "main chunk" or "function"
end

return chunks
