-- The `require` that scripts get.

local bindings = require("bindings")
local call_stack = require("core/call_stack")
local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local files = require("sandbox/files")
local journal = require("core/journal")
local ownership = require("core/ownership")
local packages = require("sandbox/package")
local sandbox = require("sandbox/globals")

local fail = errors.fail
local env = sandbox.env

local modules = {}

modules.LIBRARIES = { "string", "table", "math", "bit", "coroutine", "utf8", "os", "io", "debug" }
modules.IS_BUILT_IN = { _G = true, moonstage = true, package = true }

---A mod's modules are here too, with its id and a colon before their names.
local loaded = { _G = env }
for _, name in ipairs(modules.LIBRARIES) do
  loaded[name], modules.IS_BUILT_IN[name] = env[name], true
end
modules.loaded = loaded
packages.install(env, loaded, "", function(source, name, globals)
  return sandbox.compile(source, name, globals ~= nil and check.table(globals, "the environment") or nil)
end)

---Adds a module that has no file, unless there is one of that name already.
---@param name string
---@param module table
function modules.provide(name, module)
  loaded[name] = loaded[name] or module
end

---@class SearchPath The search path and the globals for the modules of the game or of one mod.
---@field env table
---@field package table
---@field prefix string The folder of the mod, or "".
---@field folder string
---@field test_folder? string
---@field strings? table A mod's own `string`.

---@type SearchPath
modules.game = { env = env, package = env.package, prefix = "", folder = bindings.scripts_prefix }

---@type table<string, SearchPath> By id, for the enabled mods.
modules.mods = {}

---Whether a table holds the globals of the game or of a mod.
---@param subject any
---@return boolean
function modules.is_globals(subject)
  return type(subject) == "table" and rawequal(rawget(subject, "_G"), subject)
end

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

---How many modules have been loaded that mods could write to: the game's, and those of mods that return a table.
modules.tables_loaded = 0

---@type table<string, any> By file, since "a.b", "a/b" and "a.b.init" may all name one.
local values = {}
modules.values = values
---@type string[] The files that are being loaded, outermost first.
local loading = {}

---The files that may hold a module: the usual ones, and then those that a script has added to `package.path`.
---@param search_path SearchPath
---@param name string
---@return string[]
local function candidates(search_path, name)
  local stem, paths, is_listed = string.gsub(name, "%.", "/"), {}, {}
  local function add(path)
    paths[#paths + 1], is_listed[path] = not is_listed[path] and path or nil, true
  end
  for _, folder in ipairs { search_path.folder, search_path.test_folder } do
    add(folder .. stem .. ".lua")
    add(folder .. stem .. "/init.lua")
  end
  local added = search_path.package.path
  for _, file in ipairs(type(added) == "string" and packages.expand(name, added) or {}) do
    for _, path in ipairs(is_listed[file] and {} or files.candidates(file, search_path.prefix)) do
      add(path)
    end
  end
  return paths
end

---@param search_path SearchPath
---@param name string
---@return string? path, string? source_or_suggestion
local function find(search_path, name)
  if string.find("." .. name .. ".", "[./][./]") then
    fail(
      "cannot require %s: a name starts in %s, with single dots between folders",
      errors.show(name),
      search_path.folder == "" and "the game's folder" or search_path.folder
    )
  end
  local near
  for _, path in ipairs(candidates(search_path, name)) do
    local source, problem, is_missing, suggestion = journal.reloader.read_script(path)
    if source then
      return path, source
    elseif not is_missing then
      fail("cannot require %s: %s", errors.show(name), problem)
    end
    near = near or suggestion
  end
  return nil, near
end

---@param qualified string
---@param near string? A file with a similar name.
---@param others string What other searchers have tried.
local function fail_missing(qualified, near, others)
  local search_path, name, id = search_path_of(qualified)
  local first = search_path.folder .. string.gsub(name, "%.", "/")
  local hint = string.match(name, "%.lua$") and " (leave out .lua)"
    or near and " (did you mean " .. near .. "?)"
    or id and string.format(' (for a module of the game, write "game:%s")', name)
    or errors.hint(name, loaded)
  fail(
    "no module %s: there is neither %s.lua nor %s/init.lua%s%s",
    errors.show(name),
    first,
    first,
    hint,
    others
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

---Runs a module's chunk or loader, and returns the module.
---@param name string
---@param place string Its file, or else its name.
---@param chunk function
---@param ... any Arguments after its name.
---@return any
local function run_module(name, place, chunk, ...)
  local _, own_name, id = search_path_of(name)
  local depth, outer = #loading + 1, context.mod
  loading[depth], context.mod = place, id or false
  local ok, value = ownership.protect(call_stack.call, chunk, own_name, ...)
  if not ok then
    value = ownership.failure_of(value)
  end
  loading[depth], context.mod = nil, outer
  if not ok then
    error(value, 0)
  elseif value == nil then
    value = loaded[name]
  end
  return value == nil or value
end

---@param name string
---@param path string
---@param source string
local function load_file(name, path, source)
  values[path] = run_module(name, path, sandbox.compile_script(path, source, search_path_of(name).env))
  loaded[name], modules.paths[name] = values[path], path
  if type(values[path]) == "table" or not string.find(name, ":", 1, true) then
    modules.tables_loaded = modules.tables_loaded + 1
  end
end

---@param name string
---@param path string
---@param source string
---@return any
local function require_file(name, path, source)
  -- A script that clears package.loaded wants the file run again.
  if values[path] == nil or modules.paths[name] then
    check_no_cycle(path)
    journal.reloader.load_module(load_file, name, path, source)
  end
  loaded[name], modules.paths[name] = values[path], path
  return values[path]
end

---@param name string Qualified.
---@return any
function modules.require(name)
  if loaded[name] ~= nil then
    return loaded[name]
  end
  local search_path, own_name = search_path_of(name)
  local near, others = nil, ""
  for _, searcher in ipairs(check.table(search_path.package.loaders, "package.loaders")) do
    if packages.is_file_searcher[searcher] then
      local path, source = find(search_path, own_name)
      if path then
        return (
          require_file(name, path, source --[[@as string]])
        )
      end
      near = source
    else
      local loader, extra = call_stack.call(check.func(searcher, "each of package.loaders"), own_name)
      if type(loader) == "function" then
        check_no_cycle(name)
        loaded[name] = run_module(name, name, loader, extra)
        return loaded[name]
      end
      others = others .. (type(loader) == "string" and loader or "")
    end
  end
  fail_missing(name, near, others)
end

sandbox.define_global("require", function(name)
  return (modules.require(modules.qualify(check.string(name, "the module's name"))))
end)

return modules
