-- The `require` that scripts get.

local bindings = require("bindings")
local call_stack = require("core/call_stack")
local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local failure = require("core/failure")
local journal = require("core/journal")
local sandbox = require("sandbox/globals")

local fail = errors.fail
local env = sandbox.env

local modules = {}

modules.LIBRARIES = { "string", "table", "math", "bit", "coroutine", "utf8", "os", "debug" }
modules.IS_BUILT_IN = { _G = true, moonstage = true }

---A mod's modules are here too, with its id and a colon before their names.
local loaded = { _G = env }
for _, name in ipairs(modules.LIBRARIES) do
  loaded[name], modules.IS_BUILT_IN[name] = env[name], true
end
modules.loaded = loaded
sandbox.define_global("package", { loaded = loaded })

---Adds a module that has no file, unless there is one of that name already.
---@param name string
---@param module table
function modules.provide(name, module)
  loaded[name] = loaded[name] or module
end

---@class SearchPath The search path and the globals for the modules of the game or of one mod.
---@field env table
---@field folder string
---@field test_folder? string

---@type SearchPath
modules.game = { env = env, folder = bindings.scripts_prefix }

---@type table<string, SearchPath> By id, for the enabled mods.
modules.mods = {}

---Lets modules also be found among the tests.
---@param search_path SearchPath
---@param folder string
function modules.add_test_folder(search_path, folder)
  search_path.test_folder = folder
end

---Resolves `name`, as required by `caller`, to its qualified form: "id:name" for a mod's, plain for the game's.
---@param name string
---@param caller? string A mod's id.
---@return string
function modules.qualify(name, caller)
  local of_game = string.match(name, "^game:(.*)$")
  return of_game or (caller and not string.find(name, ":", 1, true) and caller .. ":" .. name) or name
end

---@param qualified string
---@return SearchPath search_path, string name, string? id
local function search_path_of(qualified)
  local id, name = string.match(qualified, "^([^:/\\]+):(.*)$")
  if id and not modules.mods[id] then
    local advice = "; a mod is there once it has loaded, and should be under [depends] in a mod that needs it"
    fail(
      "cannot require %s: no mod %s is on%s%s",
      errors.show(qualified),
      id,
      errors.hint(id, modules.mods),
      advice
    )
  end
  return modules.mods[id] or modules.game, name or qualified, id
end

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

---@param qualified string
---@return string path, string source
local function find(qualified)
  local search_path, name, id = search_path_of(qualified)
  if string.find("." .. name .. ".", "[./][./]") then
    fail(
      "cannot require %s: a name starts in %s, with single dots between folders",
      errors.show(name),
      search_path.folder == "" and "the game's folder" or search_path.folder
    )
  end
  local stem, near = string.gsub(name, "%.", "/"), nil
  for _, folder in ipairs { search_path.folder, search_path.test_folder } do
    for _, path in ipairs { folder .. stem .. ".lua", folder .. stem .. "/init.lua" } do
      local source, problem, is_missing, suggestion = journal.reloader.read_script(path)
      if source then
        return path, source
      elseif not is_missing then
        fail("cannot require %s: %s", errors.show(name), problem)
      end
      near = near or suggestion
    end
  end
  local first = search_path.folder .. stem
  local hint = string.match(name, "%.lua$") and " (leave out .lua)"
    or near and " (did you mean " .. near .. "?)"
    or id and string.format(' (for a module of the game, write "game:%s")', name)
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
local function check_no_cycle(path)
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

---@param name string
---@param path string
---@param source string
local function load_file(name, path, source)
  local search_path, own_name, id = search_path_of(name)
  local chunk, depth =
    (journal.reloader.compile_script or modules.compile)(path, source, search_path.env), #loading + 1
  local outer = context.mod
  loading[depth], context.mod = path, id or false
  local ok, value = xpcall(call_stack.call, failure.capture, chunk, own_name)
  loading[depth], context.mod = nil, outer
  if not ok then
    error(value, 0)
  elseif value == nil then
    value = loaded[name]
  end
  values[path] = value == nil or value
  loaded[name], modules.paths[name] = values[path], path
end

---@param name string Qualified.
---@return any
function modules.require(name)
  if loaded[name] ~= nil then
    return loaded[name]
  end
  local path, source = find(name)
  -- A script that clears package.loaded wants the file run again.
  if values[path] == nil or modules.paths[name] then
    check_no_cycle(path)
    journal.reloader.load_module(load_file, name, path, source)
  end
  loaded[name], modules.paths[name] = values[path], path
  return values[path]
end

sandbox.define_global("require", function(name)
  return (modules.require(modules.qualify(check.string(name, "the module's name"))))
end)

return modules
