-- `ms.mod`, of which the game and each mod have their own.

local check = require("core/check")
local choices = require("mods/choices")
local context = require("core/context")
local copy = require("core/copy")
local errors = require("core/errors")
local failure = require("core/failure")
local footprints = require("mods/footprints")
local menu = require("mods/menu")
local mod_plan = require("mods/plan")
local modules = require("sandbox/modules")
local ownership = require("core/ownership")
local save = require("storage/save")
local variables = require("mods/variables")
local wrap = require("mods/wrap")

local mod_api = {}

local MAX_CALLER_LEVEL = 40

---@return table[]
local function list()
  local plan, entries = mod_plan.current, {}
  for index, mod in ipairs(plan.catalogue.mods) do
    local options = copy.deep(mod.settings)
    for _, option in ipairs(options) do
      option.label, option.description = option.label or option.key, option.description or ""
      option.is_whole = nil
    end
    entries[index] = {
      id = mod.id,
      name = mod.name or mod.id,
      version = mod.version,
      description = mod.description or "",
      enabled = plan.wanted[mod.id] or false,
      active = plan.ranks[mod.id] ~= nil,
      problem = plan.problems[mod.id] or mod.problem,
      settings = copy.deep(plan.settings[mod.id]),
      options = options,
      hosts = copy.deep(mod.hosts),
      online = plan.online[mod.id],
    }
  end
  return entries
end

---Requires a module for a mod. What another's module does as it loads is not put down to that mod.
---@param name string Qualified.
---@param id string|false
---@return any
function mod_api.require(name, id)
  if not id or modules.loaded[name] ~= nil or string.sub(name, 1, #id + 1) == id .. ":" then
    return (modules.require(name))
  end
  footprints.record(id)
  local module = modules.require(name)
  footprints.take_stock()
  return module
end

---The nearest mod on the stack that builds on a library, or else the library itself.
---@param library string
---@return string
local function user_of(library)
  for level = 3, MAX_CALLER_LEVEL do
    local info = debug.getinfo(level, "f")
    if not info or info.func == ownership.protect then
      break
    elseif ownership.of(info.func) and ownership.of(info.func) ~= library then
      return mod_plan.builds_on(ownership.of(info.func) --[[@as string]], library) and ownership.of(info.func)
        or library
    end
  end
  -- The caller's own frame is gone after a tail call, and in a callback that runs on its behalf.
  return context.mod and mod_plan.builds_on(context.mod --[[@as string]], library) and context.mod or library --[[@as string]]
end

local function finish_run(mod, library, ok, ...)
  context.mod, context.library = mod, library
  if not ok then
    error((...), 0)
  end
  return ...
end

---@param library string
---@return table
local function caller_of(library)
  local id = user_of(library)
  return {
    id = id,
    save = save.api_for(id),
    run = function(fn, ...)
      local mod, outer = context.mod, context.library
      check.func(fn, "run's argument")
      if ownership.running[id] then
        context.mod, context.library = id, library
        return finish_run(mod, outer, xpcall(fn, failure.capture, ...))
      end
    end,
  }
end

---@param owner string|false
---@param settings table
---@return table
function mod_api.api_for(owner, settings)
  local api = { id = owner or "game", settings = settings, list = list, open_menu = menu.request }
  api.globals = variables.globals_of

  ---@param id any
  ---@return Mod
  local function changeable(id)
    local by_id = mod_plan.current.by_id
    local mod = by_id[check.string(id, "the mod's id")]
      or errors.fail("there is no mod %s%s", errors.show(id), errors.hint(id, by_id))
    return (not owner or owner == id) and mod or errors.fail("a mod may switch and configure only itself")
  end

  function api.wrap(subject, key, fn)
    wrap.add(owner and context.library == owner and context.mod or owner, subject, key, fn)
  end

  function api.locals(name)
    name = modules.qualify(check.string(name, "the module's name"), owner or nil)
    mod_api.require(name, owner)
    return (variables.locals_of(name))
  end

  function api.caller()
    return (caller_of(owner or errors.fail("ms.mod.caller is for a mod that other mods call")))
  end

  function api.is_active(id)
    return ownership.running[check.string(id, "the mod's id")] == true
  end

  function api.enable(id)
    -- Enabling a failed mod retries it, unless the mod itself is the caller.
    choices.switch(changeable(id).id, true, not owner)
  end

  function api.disable(id)
    choices.switch(changeable(id).id, false)
  end

  function api.configure(id, key, value)
    choices.configure(changeable(id), key, value)
  end
  return api
end

return mod_api
