-- Remembers what a mod has set among the things that it shares with the game, such as the time scale, to put them back
-- when it goes. A value that the game or the player has changed since is left alone.

local context = require("core/context")
local copy = require("core/copy")
local journal = require("core/journal")
local ownership = require("core/ownership")

local overrides = journal.exclude_from_snapshot {}

---A family of values, such as the volumes of the buses.
---@class Overridable
---@field read fun(key: any): any
---@field write fun(key: any, value: any)
---@field is_script_data? boolean Its values are compared by identity, and what a build sets is left to the merge.

---@class Override
---@field mod string
---@field family Overridable
---@field key any
---@field before any
---@field value any
---@field built_over? any[] For one that a build set: a list of the value that it replaced there.
---@field live? any During a merge: the value just before that was applied.

---@type Override[] Oldest first.
local live = {}
---@type Override[] What the dry runs of the merge in progress have set.
local drafted = {}

---@param family Overridable
---@param key any
---@return any
local function read(family, key)
  local value = family.read(key)
  return family.is_script_data and value or copy.deep(value)
end

---@param family Overridable
---@param a any
---@param b any
---@return boolean
local function is_same(family, a, b)
  return rawequal(a, b) or not family.is_script_data and copy.is_equal(a, b)
end

---@param list Override[]
---@param id string
---@param family Overridable
---@param key any
---@return Override?
local function find(list, id, family, key)
  for _, override in ipairs(list) do
    if override.mod == id and override.family == family and override.key == key then
      return override
    end
  end
end

---The family whose values are a table's entries.
---@param values table
---@param on_change? fun()
---@return Overridable
function overrides.entries_of(values, on_change)
  return {
    read = function(key)
      return values[key]
    end,
    write = function(key, value)
      values[key] = copy.deep(value)
      if on_change then
        on_change()
      end
    end,
  }
end

---Writes a value for the script that is calling the engine.
---@param family Overridable
---@param key any
---@param value any
function overrides.set(family, key, value)
  local id = ownership.has_mods and not (family.is_script_data and context.build_log) and ownership.caller()
  local before = id and read(family, key)
  family.write(key, value)
  if id then
    local list = context.is_dry_run and drafted or live
    local override = find(list, id, family, key)
    if not override then
      override = { mod = id, family = family, key = key, before = before }
      override.built_over, list[#list + 1] = context.build_log and { before } or nil, override
    elseif not is_same(family, before, override.value) then
      override.before = before
    end
    override.value = read(family, key)
  end
end

---Puts back what a mod has set. Where a later mod has set the same, that one will put back the older value.
---@param id string
function overrides.release(id)
  for index = #live, 1, -1 do
    local override = live[index]
    local family, key = override.family, override.key
    if override.mod == id then
      table.remove(live, index)
      local heir
      for _, other in ipairs(live) do
        heir = other.family == family
            and other.key == key
            and is_same(family, other.before, override.value)
            and other
          or heir
      end
      if heir then
        heir.before = override.before
      elseif is_same(family, read(family, key), override.value) then
        family.write(key, override.before)
      end
    end
  end
end

function overrides.forget_dry_runs()
  drafted = {}
end

function overrides.before_merge()
  for _, list in ipairs { live, drafted } do
    for _, override in ipairs(list) do
      override.live = read(override.family, override.key)
    end
  end
end

---@param draft Override
local function adopt(draft)
  local family, override = draft.family, find(live, draft.mod, draft.family, draft.key)
  local is_applied = not is_same(family, draft.live, draft.value)
    and is_same(family, read(family, draft.key), draft.value)
  if not override then
    override, live[#live + 1] = draft, draft
    if is_applied then
      override.before = draft.live
    end
  elseif override.built_over and not is_same(family, override.built_over, draft.built_over) then
    override.before, override.built_over = draft.before, draft.built_over
  end
  if is_applied then
    override.value = draft.value
  end
end

---A merge knows only what builds set. Play may have set something else, before the mod came or since.
---@param stays table<string, any> The mods that are on afterwards.
function overrides.after_merge(stays)
  for _, override in ipairs(live) do
    if not stays[override.mod] and not override.family.is_script_data then
      override.family.write(override.key, override.live)
    end
  end
  for _, draft in ipairs(drafted) do
    adopt(draft)
  end
end

return overrides
