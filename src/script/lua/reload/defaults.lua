-- Gives the instances that play made each edited default of their class, unless they have a value of their own.

local classes = require("entity/classes")
local copy = require("core/copy")
local entity_edits = require("reload/entity_edits")
local errors = require("core/errors")
local instances = require("reload/instances")
local journal = require("core/journal")
local native = require("native")
local objects = require("reload/objects")
local store = require("entity/store")
local tree = require("entity/tree")
local undo = require("reload/undo")
local view = require("reload/view")

local defaults = journal.exclude_from_snapshot {}

local SIZE_AXES = { width = 0, height = 1 }

---A value as a graph's build left it, with its plain tables copied.
---@param graph BuildGraph
---@param value any
---@param copies table
---@return any
local function as_built(graph, value, copies)
  local own = type(value) == "table" and graph.views[value]
  if not own or view.kind(own) ~= "table" or own[view.META] then
    return value
  elseif not copies[value] then
    copies[value] = {}
    for key, item in next, own do
      copies[value][key] = as_built(graph, item, copies)
    end
  end
  return copies[value]
end

---@param a any
---@param b any
---@param compared? table<table, table>
---@return boolean
local function is_equal(a, b, compared)
  if rawequal(a, b) or not copy.is_plain_table(a) or not copy.is_plain_table(b) then
    return view.same(a, b)
  end
  compared = compared or {}
  if compared[a] == b then
    return true
  end
  compared[a] = b
  for key, value in next, a do
    if not is_equal(value, b[key], compared) then
      return false
    end
  end
  for key in next, b do
    if a[key] == nil then
      return false
    end
  end
  return true
end

---Gives an instance's own table each edited part of the default that it has not changed itself.
---@param live table
---@param old table
---@param new table
---@param merged table<table, true>
local function merge_default(live, old, new, merged)
  local is_list_changed = #live ~= #old
  merged[live] = true
  for key in pairs(view.differences(old, new) or {}) do
    local own = live[key]
    if type(key) ~= "number" or not is_list_changed then
      if copy.is_plain_table(own) and copy.is_plain_table(old[key]) and copy.is_plain_table(new[key]) then
        if not merged[own] then
          merge_default(own, old[key], new[key], merged)
        end
      elseif is_equal(own, old[key]) or is_equal(own, new[key]) then
        -- A value of its own that happens to be the new default must outlast an undo.
        live[key] = copy.deep(undo.swap_value(live, key, old[key], own, new[key]))
      end
    end
  end
end

---@param entity table
---@param key string
---@return any
local function setting_of(entity, key)
  local kept = store.private[entity[0]] and store.private[entity[0]][key]
  return type(kept) == "table" and kept or entity[key]
end

---A class's defaults that are given to each instance, as a graph has them, and the engine's class that it extends.
---@param graph BuildGraph
---@param class table
---@return table<string, any> defaults, table kind
local function defaults_in(graph, class)
  local all, found = {}, {}
  while not rawequal(classes.kinds[store.class_info[class].name], class) do
    local own = graph.views[class] or objects.view.class(class)
    for key, value in next, own do
      if type(key) == "string" and all[key] == nil then
        all[key] = value
      end
    end
    class = own[view.META]
    if not store.class_info[class] then
      return {}, classes.kinds.entity
    end
  end
  for key, value in pairs(all) do
    local is_property = store.class_info[class].properties[key] or string.find(key, "^effect_") and all.effect
    if is_property and type(value) ~= "function" or copy.is_plain_table(value) then
      found[key] = as_built(graph, value, {})
    end
  end
  return found, class
end

---An entity that shows what some defaults make of each property. Nil if they are invalid.
---@param kind table
---@param values table<string, any>
---@param info ClassInfo Of the class as it is now.
---@return table?
local function specimen_of(kind, values, info)
  local properties, is_same_kind = {}, store.class_info[kind].name == info.name
  for key, value in pairs(values) do
    if (is_same_kind and info or store.class_info[kind]).properties[key] or string.find(key, "^effect_") then
      properties[key] = value
    end
  end
  local ok, specimen = pcall(kind --[[@as function]], properties)
  classes.discard_unfinished()
  if ok and not is_same_kind then
    store.set_class(specimen[0], classes.kinds[info.name], false)
    entity_edits.follow_kind(specimen[0], store.class_info[kind].properties)
  end
  return ok and specimen or nil
end

---@param entity table
---@param key string
---@param old any
---@param new any
local function take_table(entity, key, old, new)
  local own = store.fields[entity[0]] and store.fields[entity[0]][key]
  if copy.is_plain_table(own) and (copy.is_plain_table(old) or key == "data") then
    merge_default(own --[[@as table]], copy.is_plain_table(old) and old or {}, new, {})
  elseif own == nil then
    entity[key] = copy.deep(new)
  end
end

---@param entity table
---@param key string
---@param new any Nil if the default was removed.
---@param before table Specimens of the old defaults and the new.
---@param after table
local function take_property(entity, key, new, before, after)
  local own, old, wanted = setting_of(entity, key), setting_of(before, key), setting_of(after, key)
  local value = type(own) == "table" and wanted
    or undo.swap_value(entity, "default " .. key, old, own, wanted)
  if not is_equal(own, old) or not is_equal(value, wanted) then
    return
  elseif new == nil and SIZE_AXES[key] and not native.has_own_size(after[0], SIZE_AXES[key]) then
    native.drop_own_size(entity[0], SIZE_AXES[key])
  else
    pcall(store.METATABLE.__newindex, entity, key, new == nil and after[key] or copy.deep(new))
  end
end

---@param class table
---@param made Patch
---@param patches Patch[]
local function update_class(class, made, patches)
  local info, changed, spawned = store.class_info[class], {}, {}
  local old, old_kind = defaults_in(made.base, class)
  local new, new_kind = defaults_in(made.graph, class)
  for _, key in ipairs(errors.keys_of(old, new)) do
    changed[#changed + 1] = changed[#changed] ~= key and not is_equal(old[key], new[key]) and key or nil
  end
  for slot, entity in ipairs(changed[1] and store.handles or {}) do
    spawned[#spawned + 1] = entity and rawequal(store.classes[slot], class) and entity or nil
  end
  spawned = instances.made_in_play(spawned, patches)
  local destroyed_before = native.destroyed_count()
  -- Invalid defaults are ignored here. They raise an error when the next instance is created.
  local before, after =
    spawned[1] and specimen_of(old_kind, old, info), spawned[1] and specimen_of(new_kind, new, info)
  for _, entity in ipairs(spawned) do
    for _, key in ipairs(changed) do
      if key ~= "data" and (info.properties[key] or store.dynamic_properties(entity[0])[key]) then
        if before and after then
          take_property(entity, key, new[key], before, after)
        end
      elseif copy.is_plain_table(new[key]) then
        take_table(entity, key, old[key], new[key])
      end
    end
  end
  for _, specimen in pairs { before, after } do
    tree.destroy(specimen[0], true)
  end
  entity_edits.release_destroyed(destroyed_before)
end

---Call this after the patches have been applied.
---@param made Patch
---@param patches Patch[] All those of the merge.
function defaults.update(made, patches)
  for class in pairs((made.edits.class[1] or made.edits.table[1]) and made.graph.class_info or {}) do
    if made.base.views[class] and store.class_info[class] then
      update_class(class, made, patches)
    end
  end
end

---@param value any
---@return string?
local function type_of(value)
  return (type(value) == "number" or type(value) == "string" or copy.is_plain_table(value)) and type(value)
    or nil
end

---Takes from instances the values of their own that the edited code cannot use, as a number where it now expects a table.
---Call this before the patch is applied.
---@param made Patch
---@param patches Patch[]
---@param list Loss[]
function defaults.reset_retyped(made, patches, list)
  for _, edit in ipairs(made.edits.class) do
    for key in pairs(edit.old and edit.keys or {}) do
      local old, new = type_of(edit.old[key]), type_of(edit.new[key])
      local is_retyped = type(key) == "string"
        and old
        and new
        and old ~= new
        and not edit.info.properties[key]
      for _, entity in
        ipairs(is_retyped and instances.made_in_play(instances.of(edit.object, store.handles), patches) or {})
      do
        local own = entity[key]
        if type(own) == old and not is_equal(own, edit.old[key]) then
          list[#list + 1] = {
            object = entity,
            path = entity.name or tostring(entity),
            key = key,
            live = own,
            value = edit.new[key],
          }
        end
        if type(own) == old then
          store.put_field(entity[0], key, nil)
        end
      end
    end
  end
end

return defaults
