-- Changes the player's choice of mods and of their settings. A change takes effect in a merge at the end of the tick.

local bindings = require("bindings")
local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local mod_plan = require("mods/plan")
local ownership = require("core/ownership")

local choices = {}

---@param id string
---@param is_enabled boolean
---@param retries? boolean Whether a mod that has failed is to be tried again.
function choices.switch(id, is_enabled, retries)
  if not context.is_dry_run then
    mod_plan.choices.enabled[id], ownership.failed[id] =
      is_enabled, not retries and ownership.failed[id] or nil
    bindings.request_merge()
  end
end

---@param mod Mod
function choices.enable_with_dependencies(mod)
  local needed, is_listed = { mod }, {}
  for _, other in ipairs(needed) do
    choices.switch(other.id, true, true)
    for _, id in ipairs(other.depends) do
      needed[#needed + 1], is_listed[id] = not is_listed[id] and mod_plan.current.by_id[id] or nil, true
    end
  end
end

---Only the player may do this, so no script can call it.
---@param mod Mod
---@param is_allowed boolean
function choices.allow_hosts(mod, is_allowed)
  mod_plan.choose_hosts(mod.id, is_allowed and table.concat(mod.hosts, " ") or nil)
  bindings.request_merge()
end

---@param setting ModSetting
---@param value any
local function check_value(setting, value)
  local key, min, max = setting.key, setting.min, setting.max
  check[type(setting.default)](value, key)
  if setting.choices and not mod_plan.index_of_choice(setting, value) then
    local shown = {}
    for index, choice in ipairs(setting.choices) do
      shown[index] = errors.show(choice)
    end
    check.refuse(key, "one of " .. table.concat(shown, ", "), value)
  elseif min and value < min or max and value > max then
    local range = min and max and "from " .. min .. " to " .. max
      or min and "at least " .. min
      or "at most " .. max
    check.refuse(key, range, value)
  end
end

---@param mod Mod
---@param key any
---@param value any Nil for the default.
function choices.configure(mod, key, value)
  local known, chosen = {}, mod_plan.choices.settings
  for _, setting in ipairs(mod.settings) do
    known[setting.key] = setting
  end
  if not known[key] then
    errors.fail("the mod %s has no setting %s%s", mod.id, errors.show(key), errors.hint(key, known))
  elseif value ~= nil then
    check_value(known[key], value)
  end
  if not context.is_dry_run then
    chosen[mod.id] = chosen[mod.id] or {}
    chosen[mod.id][key] = value
    bindings.request_merge()
  end
end

return choices
