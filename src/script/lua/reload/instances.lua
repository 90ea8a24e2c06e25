-- What an edit of a class does to its instances. Those that a build makes are merged like any entity. Those that play
-- made cannot take a new `init`, so they are counted and given to `on_reload`. defaults.lua gives them new defaults.

local bulk = require("reload/bulk")
local classes = require("entity/classes")
local code = require("reload/code")
local events = require("entity/events")
local heap = require("luajit/heap")
local journal = require("core/journal")
local ownership = require("core/ownership")
local renames = require("reload/renames")
local store = require("entity/store")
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
function instances.made_in_play(list, patches)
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

---Starts an `update` that a class has gained.
---@param made Patch
function instances.start_updates(made)
  for _, edit in ipairs(made.edits.class) do
    local may_gain_update = edit.old and (edit.keys[view.META] or edit.keys.update and edit.old.update == nil)
    for _, entity in ipairs(may_gain_update and instances.of(edit.object, store.handles) or {}) do
      local class = store.classes[entity[0]] --[[@as table]]
      if class.update ~= nil and not has_class_update(entity[0]) then
        events.listen(entity[0], "update", classes.updater(class))
      end
    end
  end
end

---@param made Patch
---@param class table
---@param key string
---@return function? # The new function, or the old one if it is gone, when the edit has changed it.
local function edited_method(made, class, key)
  local old_view, new_view = made.base.views[class], made.graph.views[class]
  local old = renames.with_new_keys(old_view, renames.of_keys(code.renames(), old_view, new_view) or {})[key]
  local new = new_view[key]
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
    return instances.made_in_play(instances.of(class, store.handles), patches)
  end
  local metatables = metatables_of(class, patches)
  local found, in_bulk = {}, bulk.select(patches, "has metatable", metatables)
  for _, instance in ipairs(heap.select(listing.objects, listing.of_scripts, "has metatable", metatables)) do
    found[#found + 1] = not in_bulk[instance] and instance or nil
  end
  return instances.made_in_play(found, patches)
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
        or "an on_reload method can bring " .. (count.all == 1 and "it" or "them") .. " up to date"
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
