-- `ms.mod.locals` and `ms.mod.globals`: tables that stand for the variables of a module, or the globals of the game.
--
-- A proxy knows its variables only by name, since a merge keeps or drops it without looking inside.

local bindings = require("bindings")
local bytecode = require("luajit/bytecode")
local check = require("core/check")
local compiler = require("luajit/compiler")
local context = require("core/context")
local errors = require("core/errors")
local files = require("sandbox/files")
local footprints = require("mods/footprints")
local heap = require("luajit/heap")
local journal = require("core/journal")
local locals = require("sandbox/locals")
local modules = require("sandbox/modules")
local ordered = require("sandbox/ordered")
local overrides = require("core/overrides")
local ownership = require("core/ownership")
local sandbox = require("sandbox/globals")
local wrap = require("mods/wrap")

local variables = journal.exclude_from_snapshot {}

local PRIVATE_GLOBALS = "package require load loadstring loadfile dofile getfenv setfenv getmetatable"

---Whether a value would let a mod act as the game or as another mod, for example to read its saves.
---@param value any
---@param search_path SearchPath
---@return boolean
function variables.is_private(value, search_path)
  if type(value) ~= "table" and (type(value) ~= "function" or getfenv(value) ~= _G) then
    return false
  end
  local env, loaded = search_path.env, search_path.package.loaded
  for _, private in ipairs { loaded.moonstage.save, loaded.moonstage.mod, loaded.io } do
    for _, member in pairs(private) do
      if rawequal(value, private) or rawequal(value, member) then
        return true
      end
    end
  end
  for name in string.gmatch(PRIVATE_GLOBALS, "%S+") do
    if rawequal(value, rawget(env, name)) then
      return true
    end
  end
  for name in pairs(modules.IS_BUILT_IN) do
    if rawequal(value, loaded[name]) then
      return true
    end
  end
  return false
end

---Some variables.
---@class Scope
---@field search_path fun(): SearchPath
---@field get fun(name: any): any Raises an error for a name that it does not have.
---@field set fun(name: string, value: any)
---@field list fun(): table<string, any>
---@field footprint fun(name: string): table

---@type table<string, Overridable> By the scope's description, so that it is the same for each proxy.
local families = journal.exclude_from_snapshot {}

---@param description string
---@param scope Scope
---@return table
local function make_proxy(description, scope)
  families[description] = families[description]
    or { read = scope.get, write = scope.set, is_script_data = true }
  local meta = { __metatable = description }

  function meta.__index(_, name)
    local value = scope.get(name)
    if variables.is_private(value, scope.search_path()) then
      errors.fail("%s is part of the engine, and each mod has its own; %s leaves it out", name, description)
    end
    return value
  end

  function meta.__newindex(proxy, name, value)
    local old, id = proxy[name], ownership.caller()
    if type(old) == "function" and type(value) == "function" then
      return scope.set(name, wrap.guarded(old, value, name, proxy))
    elseif id and context.build_log then
      local footprint = scope.footprint(name)
      footprint.mod, footprint.key = id, name
      footprints.add(footprint)
    end
    overrides.set(families[description], name, value)
  end

  function meta.__pairs()
    local shown = {}
    for name, value in pairs(scope.list()) do
      if not variables.is_private(value, scope.search_path()) then
        shown[name] = value
      end
    end
    return ordered.pairs(shown)
  end

  function meta.__tostring()
    return description
  end
  return setmetatable({}, meta)
end

---@param subject table
---@return string? # The call that returned it, if it is a proxy.
function variables.describe(subject)
  local description = getmetatable(subject) --[[@as string?]]
  return families[description] and description
end

---@type table<string, table<string, true>> By source: the locals that its functions use.
local captured_names = journal.exclude_from_snapshot {}

---@param path string
---@return table<string, true>
function variables.used_by_functions(path)
  local source = journal.reloader.read_script(path) or ""
  if not captured_names[source] then
    local names, chunk = {}, sandbox.compile(source)
    for _, proto in ipairs(chunk and bytecode.list_prototypes(bytecode.prototype_of(chunk), {}) or {}) do
      for _, name in ipairs(bytecode.upvalue_names(proto)) do
        names[name] = true
      end
    end
    captured_names[source] = names
  end
  return captured_names[source]
end

---@type table<string, true> The locals that a mod has set, each as a path, a space and a name.
local ever_set = journal.exclude_from_snapshot {}

---@param path string
---@param name string
local function warn_if_unused(path, name)
  local is_first = not ever_set[path .. " " .. name]
  ever_set[path .. " " .. name] = true
  if is_first and not variables.used_by_functions(path)[name] then
    local problem =
      "%s%s uses %s only while it loads, so changing it has no effect; change what is made from it"
    variables.warnings[#variables.warnings + 1] = string.format(problem, errors.where(), path, name)
    if not bindings.mod_options.is_quiet then
      bindings.warn(variables.warnings[#variables.warnings])
    end
  end
end

---@type string[]
variables.warnings = {}

---@param module string Qualified. It must have been loaded.
---@return table
function variables.locals_of(module)
  local id = string.match(module, "^([^:]+):")
  local shown = errors.show(id and module or "game:" .. module)
  if not locals.holders[modules.paths[module]] then
    local reason = (locals.is_closed or not journal.is_enabled) and "they are kept only if a mod is installed"
      or "it has none, or returns before its last statement"
    errors.fail("the locals of %s cannot be reached: %s", shown, reason)
  end

  local function find(name)
    local holder, index = locals.find(modules.paths[module], name)
    if not holder then
      local hint = errors.hint(name, locals.of(modules.paths[module]))
      errors.fail("%s has no top-level local %s%s", shown, errors.show(name), hint)
    end
    return holder, index
  end

  return make_proxy("ms.mod.locals(" .. shown .. ")", {
    search_path = function()
      return modules.mods[id] or modules.game
    end,
    get = function(name)
      return (select(2, debug.getupvalue(find(name))))
    end,
    set = function(name, value)
      local holder, index = find(name)
      debug.setupvalue(holder, index, value)
      if heap.make_variable(holder, index) then
        compiler.flush()
      end
      warn_if_unused(modules.paths[module], name)
    end,
    list = function()
      local values = locals.of(modules.paths[module])
      for name, box in pairs(values) do
        values[name] = box[1]
      end
      return values
    end,
    footprint = function()
      return { path = modules.paths[module] }
    end,
  })
end

---@type table<string, true> Each is a script folder, a space and a word that one of its files has.
local mentioned = journal.exclude_from_snapshot {}

---Whether a global that is nil now may be one all the same.
---@param search_path SearchPath
---@param name string
---@return boolean
local function is_mentioned(search_path, name)
  local key = search_path.folder .. " " .. name
  for _, path in ipairs(mentioned[key] and {} or files.scripts_under(search_path.folder)) do
    mentioned[key] = mentioned[key]
      or string.find(bindings.read_text(path) or "", "%f[%w_]" .. name .. "%f[^%w_]") and true
  end
  return mentioned[key] or false
end

---@param owner any "game" or a mod's id.
---@return table
function variables.globals_of(owner)
  local function search_path()
    local found = owner == "game" and modules.game or modules.mods[owner]
    if not found then
      local hint = errors.hint(owner, modules.mods, { game = true })
      errors.fail("no mod %s is on%s", errors.show(owner), hint)
    end
    return found
  end
  check.string(owner, "the owner of the globals")
  search_path()

  local function own_globals()
    local own = {}
    for name, value in pairs(search_path().env) do
      if not variables.is_standard[name] then
        own[name] = value
      end
    end
    return own
  end

  local function check_name(name)
    local is_word = type(name) == "string" and string.find(name, "^[%a_][%w_]*$")
    if rawget(search_path().env, name) == nil and not (is_word and is_mentioned(search_path(), name)) then
      local whose = owner == "game" and "the game" or owner
      errors.fail("%s has no global %s%s", whose, errors.show(name), errors.hint(name, own_globals()))
    end
  end

  return make_proxy("ms.mod.globals(" .. errors.show(owner) .. ")", {
    search_path = search_path,
    get = function(name)
      local value = rawget(search_path().env, name)
      -- A mod may be asking whether there is such a global, but hardly one that is so like another.
      if value == nil and errors.hint(name, own_globals()) ~= "" then
        check_name(name)
      end
      return value
    end,
    set = function(name, value)
      check_name(name)
      rawset(search_path().env, name, value)
    end,
    list = own_globals,
    footprint = function()
      return { subject = search_path().env }
    end,
  })
end

---@type table<string, true> The globals that every script starts with.
variables.is_standard = {}
for name in pairs(sandbox.env) do
  variables.is_standard[name] = true
end

return variables
