-- `ms.mod`: listing, switching and configuring mods. A change takes effect in a merge at the end of the tick.

local bindings = require("bindings")
local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local mod_plan = require("mods/plan")
local ownership = require("core/ownership")
local wrap = require("mods/wrap")

local mod_api = {}

---@param subject table
---@return table
local function copy(subject)
  local own = {}
  for key, value in pairs(subject) do
    own[key] = value
  end
  return own
end

---@return table[]
local function list()
  local plan, entries = mod_plan.current, {}
  for index, mod in ipairs(plan.catalogue.mods) do
    local problem = plan.problems[mod.id] or mod.problem
    entries[index] = {
      id = mod.id,
      name = mod.name or mod.id,
      version = mod.version,
      description = mod.description or "",
      enabled = plan.wanted[mod.id] or false,
      active = plan.ranks[mod.id] ~= nil,
      problem = problem,
      settings = copy(plan.settings[mod.id]),
    }
  end
  return entries
end

---@param id any
---@return Mod
local function installed(id)
  local by_id = mod_plan.current.by_id
  return by_id[check.string(id, "the mod's id")]
    or errors.fail("there is no mod %s%s", errors.show(id), errors.hint(id, by_id))
end

---@param caller string|false
---@param settings table
---@return table
function mod_api.api_for(caller, settings)
  local api = { id = caller or "game", settings = settings, list = list }

  ---Checks the caller's right to change a mod, and requests a merge. Returns false in a dry run, which changes nothing.
  local function request_change(id)
    installed(id)
    if caller and caller ~= id then
      errors.fail("a mod may switch and configure only itself")
    elseif not context.is_dry_run then
      bindings.request_merge()
    end
    return not context.is_dry_run
  end

  function api.wrap(subject, key, fn)
    wrap.add(caller, subject, key, fn)
  end

  function api.is_active(id)
    return ownership.running[check.string(id, "the mod's id")] == true
  end

  function api.enable(id)
    if request_change(id) then
      -- Enabling a failed mod retries it, unless the mod itself is the caller.
      mod_plan.choices.enabled[id], ownership.failed[id] = true, caller and ownership.failed[id] or nil
    end
  end

  function api.disable(id)
    if request_change(id) then
      mod_plan.choices.enabled[id] = false
    end
  end

  function api.configure(id, key, value)
    local defaults, chosen = installed(id).settings, mod_plan.choices.settings
    if defaults[key] == nil then
      errors.fail("the mod %s has no setting %s%s", id, errors.show(key), errors.hint(key, defaults))
    elseif value ~= nil then
      check[type(defaults[key])](value, key)
    end
    if request_change(id) then
      chosen[id] = chosen[id] or {}
      chosen[id][key] = value
    end
  end
  return api
end

return mod_api
