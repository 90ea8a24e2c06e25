-- The `require` that scripts get.

local check = require("check")
local errors = require("errors")
local host = require("host")
local journal = require("journal")
local sandbox = require("sandbox")

local fail = errors.fail
local env = sandbox.env

local modules = {}

local loaded = { _G = env }
for _, name in ipairs { "string", "table", "math", "bit", "coroutine", "utf8", "os", "debug" } do
  loaded[name] = env[name]
end
modules.loaded = loaded
env.package = { loaded = loaded }

---Where modules are looked for. Tests add their own folder.
modules.folders = { host.scripts_prefix }

---@type table<string, string> The file that each module came from.
modules.paths = {}

---@type table<string, any> By file, since "a.b", "a/b" and "a.b.init" may all name one.
local values = {}
modules.values = values
---@type string[] The files that are being loaded, outermost first.
local loading = {}

---@param path string
---@param source string
---@param globals? table
---@return function
function modules.compile(path, source, globals)
  local chunk, problem = sandbox.compile(source, "@" .. path, globals)
  if string.find(source, "^\27L") then
    error(path .. ":1: this is compiled Lua, and only text is loaded", 0)
  end
  return chunk or error(problem, 0)
end

---@param name string
---@return string path, string source
local function find(name)
  if string.find("." .. name .. ".", "[./][./]") then
    fail(
      "cannot require %s: a name starts in %s, with single dots between folders",
      errors.show(name),
      host.scripts_prefix == "" and "the game's folder" or host.scripts_prefix
    )
  end
  local stem, near = string.gsub(name, "%.", "/"), nil
  for _, folder in ipairs(modules.folders) do
    for _, path in ipairs { folder .. stem .. ".lua", folder .. stem .. "/init.lua" } do
      local source, problem, is_missing, suggestion = journal.read_script(path)
      if source then
        return path, source
      elseif not is_missing then
        fail("cannot require %s: %s", errors.show(name), problem)
      end
      near = near or suggestion
    end
  end
  local first = host.scripts_prefix .. stem
  local hint = string.match(name, "%.lua$") and " (leave out .lua)"
    or near and " (did you mean " .. near .. "?)"
    or errors.hint(name, loaded)
  error(
    string.format(
      "%sno module %s: there is neither %s.lua nor %s/init.lua%s",
      errors.where(),
      errors.show(name),
      first,
      first,
      hint
    ),
    0
  )
end

---@param path string
local function refuse_cycle(path)
  for index, outer in ipairs(loading) do
    if outer == path then
      fail(
        "these files require each other: %s -> %s; require one of them inside a function",
        table.concat(loading, " -> ", index),
        path
      )
    end
  end
end

local function run(callee, name)
  return (callee(name))
end

---@param name string
---@param path string
---@param source string
local function load_file(name, path, source)
  local chunk, depth = (journal.compile_script or modules.compile)(path, source), #loading + 1
  loading[depth] = path
  local ok, value = xpcall(run, errors.with_traceback, chunk, name)
  loading[depth] = nil
  if not ok then
    error(value, 0)
  elseif value == nil then
    value = loaded[name]
  end
  values[path] = value == nil or value
  loaded[name], modules.paths[name] = values[path], path
end

---@param name any
---@return any
function env.require(name)
  if loaded[check.string(name, "the module's name")] ~= nil then
    return loaded[name]
  end
  local path, source = find(name)
  -- A script that clears package.loaded wants the file run again.
  if values[path] == nil or modules.paths[name] then
    refuse_cycle(path)
    journal.load_module(load_file, name, path, source)
  end
  loaded[name], modules.paths[name] = values[path], path
  return values[path]
end

return modules
