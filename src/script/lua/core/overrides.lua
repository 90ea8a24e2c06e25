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
---@field built? { before: any, value: any } For one that a build set: as it was there.
---@field next_writer? string|false In a dry run: who set it next. False is the game.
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
  if not ownership.has_mods or family.is_script_data and context.build_log then
    return family.write(key, value)
  end
  local id, list = ownership.caller(), context.is_dry_run and drafted or live
  local before = id and read(family, key)
  family.write(key, value)
  for _, draft in ipairs(context.is_dry_run and drafted or {}) do
    if draft.family == family and draft.key == key and draft.next_writer == nil then
      draft.next_writer = id
    end
  end
  if id then
    local override = find(list, id, family, key)
    if not override then
      override = { mod = id, family = family, key = key, before = before }
      list[#list + 1] = override
    elseif not is_same(family, before, override.value) then
      override.before = before
    end
    override.value, override.next_writer = read(family, key), nil
    override.built = context.build_log and { before = override.before, value = override.value }
      or override.built
  end
end

---Puts back what a mod has set. Where a later mod has set the same, that one will put back the older value.
---@param id string
---@param is_script_data_only? boolean
function overrides.release(id, is_script_data_only)
  for index = #live, 1, -1 do
    local override = live[index]
    local family, key = override.family, override.key
    if override.mod == id and (family.is_script_data or not is_script_data_only) then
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

---@param family Overridable
---@param key any
---@return boolean
function overrides.is_set_by_mod(family, key)
  for _, override in ipairs(live) do
    if
      override.family == family
      and override.key == key
      and is_same(family, read(family, key), override.value)
    then
      return true
    end
  end
  return false
end

function overrides.forget_dry_runs()
  drafted = {}
end

---@param stays table<string, any> The mods that are on afterwards.
function overrides.before_merge(stays)
  -- The merge then finds scripts' variables as the builds left them.
  for _, override in ipairs(table.move(live, 1, #live, 1, {})) do
    if not stays[override.mod] then
      overrides.release(override.mod, true)
    end
  end
  for _, list in ipairs { live, drafted } do
    for _, override in ipairs(list) do
      override.live = read(override.family, override.key)
    end
  end
end

---Follows an edit of the game or of a mod that was on already.
---@param override Override
---@param draft Override
local function revise(override, draft)
  local family, old, new = draft.family, override.built or {}, assert(draft.built)
  if override.built and not is_same(family, old.before, new.before) then
    override.before = new.before
  end
  if not is_same(family, old.value, new.value) then
    override.value = new.value
    if draft.next_writer == nil then
      family.write(draft.key, new.value)
    end
  end
  override.built = new
end

---Applies what some mods that have just come have set, on top of what play had.
---@param drafts Override[]
local function apply_over_live(drafts)
  for _, draft in ipairs(drafts) do
    draft.family.write(draft.key, draft.live)
  end
  for _, draft in ipairs(drafts) do
    draft.before = read(draft.family, draft.key)
    draft.family.write(draft.key, draft.value)
  end
end

---A merge knows only what builds set. Play may have set something else, before the mod came or since.
---@param stays table<string, any> The mods that are on afterwards.
function overrides.after_merge(stays)
  for _, override in ipairs(live) do
    if not stays[override.mod] then
      override.family.write(override.key, override.live)
    end
  end
  local added, in_effect, is_in_effect = {}, {}, {}
  for index = #drafted, 1, -1 do
    local draft = drafted[index]
    local override = find(live, draft.mod, draft.family, draft.key)
    if override then
      revise(override, draft)
    else
      local successor = draft.next_writer and find(drafted, draft.next_writer, draft.family, draft.key)
      is_in_effect[draft] = draft.next_writer == nil or is_in_effect[successor]
      table.insert(added, 1, draft)
    end
  end
  for _, draft in ipairs(added) do
    live[#live + 1], in_effect[#in_effect + 1] = draft, is_in_effect[draft] and draft or nil
  end
  apply_over_live(in_effect)
end

return overrides
