-- The parts of Lua's libraries that find code: `package`, `loadfile` and `dofile`. The game and each mod have their own.

local bindings = require("bindings")
local check = require("core/check")
local errors = require("core/errors")
local files = require("sandbox/files")
local journal = require("core/journal")
local sandbox = require("sandbox/globals")

local packages = {}

---@type table<function, true> The searchers that stand for the search of modules.lua, which tracks files for reloads.
packages.is_file_searcher = journal.exclude_from_snapshot(setmetatable({}, { __mode = "k" }))

---The file names that a search path gives for a module.
---@param name string
---@param path string
---@param separator? string
---@param replacement? string
---@return string[]
function packages.expand(name, path, separator, replacement)
  if separator ~= "" then
    local pattern = string.gsub(separator or ".", "%p", "%%%0")
    name = string.gsub(name, pattern, (string.gsub(replacement or "/", "%%", "%%%%")))
  end
  local names = {}
  for template in string.gmatch(path, "[^;]+") do
    names[#names + 1] = string.gsub(template, "%?", { ["?"] = name })
  end
  return names
end

---@param env table Gets `package`, `loadfile` and `dofile`.
---@param loaded table
---@param prefix string The folder of the mod that they are for, or "".
---@param compile fun(source: string, name: string, globals: table?): function?, string?
function packages.install(env, loaded, prefix, compile)
  local folder = prefix == "" and bindings.scripts_prefix or prefix .. "scripts/"
  local package = { loaded = loaded, preload = {}, config = "/\n;\n?\n!\n-\n", cpath = "" }
  package.path = folder .. "?.lua;" .. folder .. "?/init.lua"

  ---@return string? source, string path_or_problem
  local function read_source(path)
    local bytes, found = files.find(check.string(path, "the path"), prefix)
    return bytes and bindings.script_text(bytes), bytes and found or "cannot open " .. found
  end

  local function loadfile(path, _, globals)
    local source, found = read_source(path)
    if not source then
      return nil, found
    end
    return compile(source, "@" .. found, globals)
  end

  local function searchpath(name, path, ...)
    local tried = {}
    for _, file in
      ipairs(packages.expand(check.string(name, "the name"), check.string(path, "the path"), ...))
    do
      if files.find(file, prefix) then
        return file
      end
      tried[#tried + 1] = "\n\tno file '" .. file .. "'"
    end
    return nil, table.concat(tried)
  end

  local function search_preload(name)
    return check.table(package.preload, "package.preload")[name]
  end

  local function search_files(name)
    local file, tried = searchpath(name, package.path)
    return file and assert(loadfile(file)) or tried, file
  end

  function env.dofile(path)
    local source, found = read_source(path)
    -- A reload finds the edited functions of a file that is compiled in this way.
    return sandbox.compile_script(found, source or errors.fail("%s", found), env)()
  end

  packages.is_file_searcher[search_files] = true
  package.loaders = { search_preload, search_files }
  package.searchers, package.searchpath = package.loaders, searchpath
  env.package, env.loadfile, loaded.package = package, loadfile, package
end

return packages
