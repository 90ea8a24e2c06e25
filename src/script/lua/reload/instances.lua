-- What an edit of a class does to its instances. Those that a build makes are merged like any entity. Those that play
-- made take the new defaults, and cannot take a new `init`, so they are counted and given to `on_reload`.

local classes = require("entity/classes")
local code = require("reload/code")
local copy = require("core/copy")
local entities = require("reload/entities")
local events = require("entity/events")
local heap = require("luajit/heap")
local journal = require("core/journal")
local native = require("native")
local ownership = require("core/ownership")
local store = require("entity/store")
local tree = require("entity/tree")
local view = require("reload/view")

local instances = journal.exclude_from_snapshot {}

-- What the usual class libraries call a constructor.
local CONSTRUCTORS = { "init", "initialize", "new" }
local MAX_ANCESTORS = 20

---@param class table
---@param among table[]
---@return table[]
function instances.of(class, among)
  local found = {}
  for _, entity in ipairs(among) do
    found[#found + 1] = entity and entity[0] ~= 0 and classes.kinds.entity.is(entity, class) and entity or nil
  end
  return found
end

---@param list table[]
---@param patches Patch[]
---@return table[]
local function made_in_play(list, patches)
  local found = {}
  for _, object in ipairs(list) do
    local is_built = false
    for _, made in ipairs(patches) do
      is_built = is_built or made.graph.views[object] and not made.graph.before[object]
    end
    found[#found + 1] = not is_built and object or nil
  end
  return found
end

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
      elseif is_equal(own, old[key]) then
        live[key] = copy.deep(new[key])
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

---A class's defaults as a graph has them, with those that it inherits.
---@param graph BuildGraph
---@param class table
---@param keys string[]
---@return table
local function defaults_in(graph, class, keys)
  local defaults = {}
  for _, key in ipairs(keys) do
    local holder = class
    while graph.views[holder] and graph.views[holder][key] == nil and graph.views[holder][view.META] do
      holder = graph.views[holder][view.META]
    end
    defaults[key] = as_built(graph, (graph.views[holder] or holder)[key], {})
  end
  return defaults
end

---An entity that shows what a class's old defaults made of each property. Nil if they are invalid.
---@param info ClassInfo
---@param defaults table
---@return table?
local function specimen_of(info, defaults)
  local values = {}
  for key, value in pairs(defaults) do
    if info.properties[key] or string.find(key, "^effect_") then
      values[key] = value
    end
  end
  local ok, specimen = pcall(classes.kinds[info.name] --[[@as function]], values)
  classes.discard_unfinished()
  return ok and specimen or nil
end

---@param entity table
---@param key string
---@param old any
---@param new any
---@param specimen table?
local function take_default(entity, key, old, new, specimen)
  local slot = entity[0]
  local own = store.fields[slot] and store.fields[slot][key]
  if
    copy.is_plain_table(own)
    and copy.is_plain_table(new)
    and (copy.is_plain_table(old) or key == "data")
  then
    return merge_default(own --[[@as table]], copy.is_plain_table(old) and old or {}, new, {})
  end
  local follows = own == nil or is_equal(own, old)
  if key ~= "data" and (store.info_of(slot).properties[key] or store.dynamic_properties(slot)[key]) then
    follows = specimen ~= nil and is_equal(setting_of(entity, key), setting_of(specimen, key))
  end
  if follows then
    -- An invalid default is ignored here. It raises an error when the next instance is created.
    pcall(store.METATABLE.__newindex, entity, key, copy.deep(new))
  end
end

---@param class table
---@param made Patch
---@param patches Patch[]
local function update_defaults(class, made, patches)
  local info, changed = store.class_info[class], {}
  local keys = info.initial_keys or {}
  local old, new = defaults_in(made.base, class, keys), defaults_in(made.graph, class, keys)
  for _, key in ipairs(keys) do
    changed[#changed + 1] = new[key] ~= nil and not is_equal(old[key], new[key]) and key or nil
  end
  local spawned = {}
  for slot, entity in ipairs(changed[1] and store.handles or {}) do
    spawned[#spawned + 1] = entity and rawequal(store.classes[slot], class) and entity or nil
  end
  spawned = made_in_play(spawned, patches)
  local destroyed_before, specimen = native.destroyed_count(), spawned[1] and specimen_of(info, old)
  for _, entity in ipairs(spawned) do
    for _, key in ipairs(changed) do
      take_default(entity, key, old[key], new[key], specimen)
    end
  end
  if specimen then
    tree.destroy(specimen[0], true)
  end
  entities.release_destroyed(destroyed_before)
end

---@param slot integer
---@return boolean
local function has_class_update(slot)
  events.materialise_implicit(slot)
  for _, listener in ipairs(events.listeners[slot] or {}) do
    if events.is_class_updater(listener) then
      return true
    end
  end
  return false
end

---Starts an `update` that a class has gained, and gives its instances the edited defaults that they had not changed.
---@param made Patch
---@param patches Patch[] All those of the merge.
function instances.update(made, patches)
  for _, edit in ipairs(made.edits.class) do
    local may_gain_update = edit.old and (edit.keys[view.META] or edit.keys.update and edit.old.update == nil)
    for _, entity in ipairs(may_gain_update and instances.of(edit.object, store.handles) or {}) do
      local class = store.classes[entity[0]] --[[@as table]]
      if class.update ~= nil and not has_class_update(entity[0]) then
        events.listen(entity[0], "update", classes.updater(class))
      end
    end
  end
  local is_edited = made.edits.class[1] or made.edits.table[1]
  for class in pairs(is_edited and made.graph.class_info or {}) do
    if made.base.views[class] and store.class_info[class] then
      update_defaults(class, made, patches)
    end
  end
end

---@param made Patch
---@param class table
---@param key string
---@return function? # The new function, or the old one if it is gone, when the edit has changed it.
local function edited_method(made, class, key)
  local old, new = made.base.views[class][key], made.graph.views[class][key]
  old, new = type(old) == "function" and old or nil, type(new) == "function" and new or nil
  local is_script_code = (new or old) and getfenv(new or old) ~= _G
  local is_same = old
    and new
    and (
      code.is_same(old, new)
      or code.identity_of(old) == code.identity_of(new) and not code.has_new_statements(new)
    )
  return is_script_code and not is_same and (new or old) or nil
end

---The metatables through which a table inherits from a class.
---@param class table
---@param patches Patch[]
---@return table<table, true>
local function metatables_of(class, patches)
  local found = {}
  for _, made in ipairs(patches) do
    for meta, own in pairs(made.graph.views) do
      local ancestor = own.__index ~= nil and view.kind(own) == "table" and meta
      for _ = 1, MAX_ANCESTORS do
        if type(ancestor) ~= "table" or rawequal(ancestor, class) then
          break
        end
        local index = rawget(ancestor, "__index")
        ancestor = type(index) == "table" and not rawequal(index, ancestor) and index
          or debug.getmetatable(ancestor)
      end
      found[meta] = rawequal(ancestor, class) or nil
    end
  end
  return found
end

---@param class table
---@param patches Patch[]
---@param listing Listing
---@return table[]
local function spawned_instances(class, patches, listing)
  if store.class_info[class] then
    return made_in_play(instances.of(class, store.handles), patches)
  end
  local metatables = metatables_of(class, patches)
  return made_in_play(heap.select(listing.objects, listing.of_scripts, "has metatable", metatables), patches)
end

---@param instance table
---@return boolean
local function has_on_reload(instance)
  -- A strict class raises an error for a key that it lacks.
  local _, found = pcall(function()
    return instance.on_reload
  end)
  return type(found) == "function"
end

---The classes of a graph, and its tables that may be classes.
---@param graph BuildGraph
---@return table[]
local function classes_in(graph)
  local found = {}
  for object, own in pairs(graph.views) do
    local kind = view.kind(own)
    if kind == "class" or kind == "table" and (own.init or own.initialize or own.new or own.on_reload) then
      found[#found + 1] = object
    end
  end
  return found
end

---Finds the living instances that play made with an `init` which the edit has changed, or that a new `on_reload` is for.
---@param patches Patch[]
---@param listing Listing
---@param notes table<string, true>
---@return table[] # Those that have an `on_reload`.
function instances.find_outdated(patches, listing, notes)
  local outdated, is_listed, counted = {}, {}, {}
  for _, made in ipairs(code.is_edited() and patches or {}) do
    for _, class in ipairs(classes_in(made.graph)) do
      local name, fn = nil, nil
      for _, key in ipairs(made.base.views[class] and CONSTRUCTORS or {}) do
        fn = fn or edited_method(made, class, key)
        name = name or fn and key
      end
      fn = fn or made.base.views[class] and edited_method(made, class, "on_reload")
      counted[fn or false] = fn and (counted[fn] or { name = name, all = 0, handled = 0, seen = {} })
      for _, instance in ipairs(fn and spawned_instances(class, patches, listing) or {}) do
        local count, has_handler = counted[fn], has_on_reload(instance)
        if not count.seen[instance] then
          count.seen[instance], count.all, count.handled =
            true, count.all + 1, count.handled + (has_handler and 1 or 0)
          outdated[#outdated + 1], is_listed[instance] =
            has_handler and not is_listed[instance] and instance or nil, true
        end
      end
    end
  end
  for fn, count in pairs(counted) do
    if count and count.name and count.all > 0 then
      local text = "%s%s has changed, and %d living %s made by the old one; %s"
      local advice = count.handled > 0 and "on_reload was called"
        or "an on_reload method can bring them up to date"
      local noun = count.all == 1 and "instance was" or "instances were"
      notes[string.format(text, code.note_prefix(fn), count.name, count.all, noun, advice)] = true
    end
  end
  return outdated
end

---Whether a patch's build defines an `on_reload`, which may fail.
---@param made Patch
---@return boolean
function instances.may_call(made)
  for _, class in ipairs(classes_in(made.graph)) do
    if made.graph.views[class].on_reload then
      return true
    end
  end
  return false
end

---@param outdated table[]
function instances.call_on_reload(outdated)
  local of_entities, others = {}, {}
  for _, instance in ipairs(outdated) do
    table.insert(store.is_entity(instance) and of_entities or others, instance)
  end
  for _, instance in ipairs(table.move(others, 1, #others, #of_entities + 1, store.sort_by_age(of_entities))) do
    if not store.is_entity(instance) or instance.alive then
      ownership.call_any(instance.on_reload, instance)
    end
  end
end

return instances
