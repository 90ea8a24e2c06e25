-- The plan: which of the installed mods are active, why the others are not, and which mod provides each asset.

local addresses = require("network/addresses")
local bindings = require("bindings")
local catalogue_of_languages = require("language/catalogue")
local journal = require("core/journal")
local ownership = require("core/ownership")

local mod_plan = journal.exclude_from_snapshot {}

---A `Found` of src/files/mods.
---@class Mod
---@field id string
---@field version string
---@field name? string
---@field description? string
---@field prefix string
---@field place? string
---@field problem? string
---@field lacks_dependency boolean
---@field depends string[]
---@field optional string[]
---@field conflicts string[]
---@field assets string[]
---@field has_main boolean
---@field settings ModSetting[]
---@field window table<string, any>
---@field hosts string[] Those that it asks the player for.

---A `Setting` of src/files/mods.
---@class ModSetting
---@field key string
---@field default any
---@field label? string
---@field description? string
---@field min? number
---@field max? number
---@field step? number
---@field choices? any[]
---@field is_whole? boolean

---@class Catalogue
---@field mods Mod[]
---@field warnings string[]
---@field searched string[]

---@class Plan
---@field catalogue Catalogue
---@field by_id table<string, Mod>
---@field active Mod[] In load order.
---@field ranks table<string, integer> By id: the mod's index in `active`.
---@field wanted table<string, boolean>
---@field problems table<string, string> By id: why an enabled mod is left out.
---@field providers table<string, Mod[]> By asset: the mods that have it. The last wins.
---@field settings table<string, table<string, any>>
---@field online table<string, boolean> By id: whether the player has allowed the mod its hosts.

---The player's choices, which are saved. `hosts` has the list that each mod was allowed, with spaces between.
---@type { enabled: table<string, boolean>, settings: table<string, table>, hosts: table<string, string>? }
mod_plan.choices = { enabled = {}, settings = {} }

---@param choices table
function mod_plan.set_choices(choices)
  mod_plan.choices = choices
end

---@param id string
---@param hosts string?
function mod_plan.choose_hosts(id, hosts)
  mod_plan.choices.hosts = mod_plan.choices.hosts or {}
  mod_plan.choices.hosts[id] = hosts
end

---@param catalogue Catalogue
---@return table<string, boolean>
local function wanted_of(catalogue)
  local wanted, only, mods = {}, bindings.mod_options.only, catalogue.mods
  for _, name in ipairs(only or bindings.setting("mods_disabled")) do
    wanted[name] = only ~= nil
  end
  -- In reverse load order, so that a mod is visited before its dependencies.
  for index = #mods, 1, -1 do
    local mod = mods[index]
    wanted[mod.id] = wanted[mod.id] or wanted[mod.prefix] or (not only and wanted[mod.id] == nil)
    for _, id in ipairs(only and wanted[mod.id] and mod.depends or {}) do
      wanted[id] = true
    end
  end
  for id, is_enabled in pairs(mod_plan.choices.enabled) do
    wanted[id] = is_enabled
  end
  return wanted
end

---@param plan Plan
---@param mod Mod
---@param undecided table<string, true> The mods yet to be decided that will load unless they have a conflict.
---@return string?
local function problem_of(plan, mod, undecided)
  if mod.problem or ownership.failed[mod.id] then
    return mod.problem or ownership.failed[mod.id].message
  end
  for _, id in ipairs(mod.depends) do
    if not plan.ranks[id] then
      return string.format("it depends on %s, which is %s", id, plan.wanted[id] and "left out" or "disabled")
    end
  end
  for _, id in ipairs(mod.conflicts) do
    local other = plan.by_id[id]
    -- If two mods each declare a conflict with the other, the earlier one loads.
    local will_load = undecided[id]
    for _, conflict in ipairs(other.conflicts) do
      will_load = will_load and conflict ~= mod.id
    end
    if plan.ranks[id] or will_load then
      return "it conflicts with " .. id
    end
  end
end

---@param setting ModSetting
---@param value any
---@return integer? # Its place among the choices.
function mod_plan.index_of_choice(setting, value)
  for index, choice in ipairs(setting.choices or {}) do
    if choice == value then
      return index
    end
  end
end

---@param setting ModSetting
---@param value number
---@return number
function mod_plan.clamp(setting, value)
  return math.min(math.max(value, setting.min or value), setting.max or math.huge)
end

---The player may have chosen for another version of the mod, which allowed other values.
---@param setting ModSetting
---@param chosen any
---@return any
local function value_of(setting, chosen)
  if
    type(chosen) ~= type(setting.default)
    or setting.choices and not mod_plan.index_of_choice(setting, chosen)
  then
    return setting.default
  elseif type(chosen) == "number" then
    return mod_plan.clamp(setting, chosen)
  end
  return chosen
end

---The player's leave holds for the hosts that were asked for then, so an update that adds one must ask again.
---@param mod Mod
---@return boolean
local function is_online(mod)
  local allowed = " " .. ((mod_plan.choices.hosts or {})[mod.id] or "") .. " "
  for _, host in ipairs(mod.hosts) do
    if not string.find(allowed, " " .. host .. " ", 1, true) then
      return false
    end
  end
  return mod.hosts[1] ~= nil
end

---@param catalogue Catalogue
---@return Plan
function mod_plan.make(catalogue)
  local plan = {
    catalogue = catalogue,
    by_id = {},
    active = {},
    ranks = {},
    problems = {},
    providers = {},
    settings = {},
    online = {},
  }
  local undecided = {}
  plan.wanted = wanted_of(catalogue)
  for _, mod in ipairs(catalogue.mods) do
    local may_load = plan.wanted[mod.id] and not mod.problem and not ownership.failed[mod.id]
    for _, id in ipairs(mod.depends) do
      may_load = may_load and undecided[id]
    end
    plan.by_id[mod.id], undecided[mod.id], plan.settings[mod.id] = mod, may_load or nil, {}
    plan.online[mod.id] = is_online(mod)
    local chosen = mod_plan.choices.settings[mod.id] or {}
    for _, setting in ipairs(mod.settings) do
      plan.settings[mod.id][setting.key] = value_of(setting, chosen[setting.key])
    end
  end
  for _, mod in ipairs(catalogue.mods) do
    undecided[mod.id] = nil
    plan.problems[mod.id] = plan.wanted[mod.id] and problem_of(plan, mod, undecided) or nil
    if plan.wanted[mod.id] and not plan.problems[mod.id] then
      plan.active[#plan.active + 1], plan.ranks[mod.id] = mod, #plan.active + 1
      for _, name in ipairs(mod.assets) do
        plan.providers[name] = plan.providers[name] or {}
        table.insert(plan.providers[name], mod)
      end
    end
  end
  return plan
end

---Makes a plan current: sets its asset overrides and the running mods.
---@param plan Plan
---@param stopped? table<string, any> Those of its mods that are not to run. By default, those that have failed.
function mod_plan.use(plan, stopped)
  mod_plan.current = plan
  local files, folders = {}, { game = bindings.assets_prefix }
  for name, providers in pairs(plan.providers) do
    files[name] = providers[#providers].prefix .. "assets/" .. name
  end
  for id, mod in pairs(plan.by_id) do
    folders[id] = mod.prefix .. "assets/"
  end
  bindings.set_overrides(files, folders)
  local running = {}
  for id in pairs(plan.ranks) do
    running[id] = not (stopped or ownership.failed)[id] or nil
  end
  ownership.set_running(running, plan.active[1] ~= nil)
end

---@type Plan
mod_plan.current = mod_plan.make { mods = {}, warnings = {}, searched = {} }
mod_plan.use(mod_plan.current)

addresses.set_mod_hosts(function(id)
  local mod = mod_plan.current.by_id[id]
  return mod_plan.current.online[id] and mod.hosts or {}, mod and mod.hosts or {}
end)

catalogue_of_languages.set_mod_lister(function()
  return mod_plan.current.active
end)

---Whether a mod lists another under [depends] or [optional].
---@param mod Mod?
---@param other string
---@return boolean
function mod_plan.lists(mod, other)
  for _, list in ipairs(mod and { mod.depends, mod.optional } or {}) do
    for _, listed in ipairs(list) do
      if listed == other then
        return true
      end
    end
  end
  return false
end

---@param id string
---@param other string
---@return boolean
function mod_plan.builds_on(id, other)
  return mod_plan.lists(mod_plan.current.by_id[id], other)
end

---@param id string|false
---@return integer
function mod_plan.rank_of(id)
  return mod_plan.current.ranks[id] or 0
end

return mod_plan
