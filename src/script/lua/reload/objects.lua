-- Views of tables, upvalues, coroutines, classes and scene records, and how an edit is applied to each.

local assets = require("storage/assets")
local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local context = require("core/context")
local copy = require("core/copy")
local errors = require("core/errors")
local events = require("entity/events")
local journal = require("core/journal")
local lists = require("reload/lists")
local snapshot = require("reload/snapshot")
local store = require("entity/store")
local views = require("reload/view")

local objects = journal.exclude_from_snapshot {}

local META, SHAPE, same = views.META, views.SHAPE, views.same

---@type table<Kind, fun(object: any): table>
local view = {}
objects.view = view

function view.table(subject)
  local own = { [META] = debug.getmetatable(subject) }
  for key, value in next, subject do
    own[key] = value
  end
  local mode = snapshot.weak_mode(own[META])
  return mode and setmetatable(own, { __mode = mode, kind = "table" }) or own
end

function view.class(class)
  local own, info = view.table(class), store.class_info[class]
  own[META] = own[META].__index
  info = store.class_info[info.alias_of or class]
  info.shape = info.shape
    or table.concat(info.numbers, " ")
      .. "|"
      .. table.concat(info.initial_keys or {}, " ")
      .. "|"
      .. table.concat(errors.keys_of(info.properties), " ")
  own[SHAPE] = info.shape
  return own
end

function view.thread(thread)
  local own = { body = journal.unstarted[thread] and journal.unstarted[thread].body }
  snapshot.walk_thread(thread, function(value, level, _, name)
    own[level .. " " .. (name or "")] = value
  end)
  return own
end

function view.record(record)
  local own = { module = record.module, res = record.res, scene = store.handles[record.slot or 0] or nil }
  for _, image in ipairs(record.assets) do
    own[image] = true
    if image.decoder == "blank" and (image.id or context.is_dry_run) then
      own[image.key] = bindings.painting_bytes(assets.loaded(image).id)
    end
  end
  return own
end

function view.foreign()
  return {}
end

---The part of a patch that concerns one object. `old` is nil for an object that is new to the game.
---@class Edit
---@field object any
---@field kind Kind
---@field old? table
---@field new table
---@field keys table<any, true>
---@field info ClassInfo For a class.

---@type table<Kind, fun(edit: Edit, patch: Patch)>
local write = {}
objects.write = write

---@param edit Edit
---@param listed integer
local function write_members(edit, listed)
  for key in next, edit.old and {} or edit.object do
    rawset(edit.object, key, nil)
  end
  for key in next, edit.keys do
    local is_listed = type(key) == "number" and key >= 1 and key <= listed and key % 1 == 0
    if not rawequal(key, META) and not rawequal(key, SHAPE) and not is_listed then
      rawset(edit.object, key, edit.new[key])
    end
  end
end

function write.table(edit, patch)
  write_members(edit, edit.old and lists.merge(edit.object, edit.old, edit.new, patch.replaced) or 0)
  if edit.keys[META] or not edit.old then
    debug.setmetatable(edit.object, edit.new[META])
  end
end

function write.cell(edit)
  debug.setupvalue(edit.new[2], edit.new[3], edit.new[1])
end

function write.closure(edit)
  if edit.keys[META] then
    setfenv(edit.object, edit.new[META])
  end
end

function write.thread(edit)
  local box = journal.unstarted[edit.object]
  if box and edit.new.body then
    box.body = edit.new.body
  end
  snapshot.walk_thread(edit.object, function(value, level, index, name)
    local key = index and level .. " " .. name
    if index and edit.keys[key] and (not edit.old or same(edit.old[key], value)) then
      debug.setlocal(edit.object, level, index, edit.new[key])
    end
  end)
end

function write.foreign() end

function write.class(edit)
  local class, info = edit.object, edit.info
  write_members(edit, 0)
  debug.getmetatable(class).__index = edit.new[META]
  if not edit.old then
    store.class_info[class] = info
  elseif edit.keys[SHAPE] then
    local numbers, live = {}, store.class_info[class]
    for slot, own_class in ipairs(store.classes) do
      if rawequal(own_class, class) and store.handles[slot] then
        numbers[slot] = store.copy_numbers(slot, false)
      end
    end
    live.properties, live.layout, live.numbers, live.initial_keys =
      info.properties, info.layout, info.numbers, info.initial_keys
    live.shape = info.shape
    for slot, own_numbers in pairs(numbers) do
      store.set_class(slot, class, own_numbers)
    end
  end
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

---@param entity table
---@param key string
---@param default any
---@return boolean
local function has_default(entity, key, default)
  local value = entity[key]
  local is_vector = key == "color" or (type(value) == "table" and store.dynamic_properties(entity[0])[key])
  if not is_vector or default == nil then
    return default ~= nil and rawequal(value, default)
  end
  local wanted = type(default) == "table" and key ~= "color" and default or { check.color(default, key) }
  for index, component in ipairs(key == "color" and { entity.red, entity.green, entity.blue } or value) do
    if component ~= (wanted[index] or 1) then
      return false
    end
  end
  return true
end

---Updates the instances of an edited class: starts an `update` that it has gained, and gives new defaults to entities
---spawned during play that still have the old ones.
---@param edit Edit
---@param patch Patch
function objects.update_instances(edit, patch)
  local class, copied = edit.object, {}
  for _, key in ipairs(store.class_info[class].initial_keys or {}) do
    copied[#copied + 1] = edit.keys[key] and edit.new[key] ~= nil and key or nil
  end
  local may_gain_update = edit.keys[META] or (edit.keys.update and edit.old.update == nil)
  for slot, entity in ipairs((may_gain_update or copied[1]) and store.handles or {}) do
    local own_class = store.classes[slot] --[[@as table]]
    if entity and classes.kinds.entity.is(entity, class) then
      if may_gain_update and own_class.update ~= nil and not has_class_update(slot) then
        events.listen(slot, "update", classes.updater(own_class))
      end
      for _, key in ipairs(patch.graph.origins[entity] and {} or copied) do
        local default = edit.new[key]
        local is_property = store.class_info[own_class].properties[key] or store.dynamic_properties(slot)[key]
        -- The old default may be a mistake that no instance was created with.
        local is_valid, had_default = pcall(has_default, entity, key, edit.old[key])
        local follows = is_property and is_valid and had_default or rawequal(entity[key], default)
        if follows and rawequal(own_class[key], default) then
          -- An invalid default is ignored here. It raises an error when the next instance is created.
          pcall(debug.getmetatable(entity).__newindex, entity, key, copy.deep(default))
        end
      end
    end
  end
end

function write.record(edit)
  local record, added, dropped = edit.object, {}, {}
  if not edit.old then
    record.assets, record.uses = {}, {}
  end
  record.module, record.res = edit.new.module, edit.new.res
  for key in pairs(record.is_over and {} or edit.keys) do
    if type(key) == "table" then
      table.insert(edit.new[key] and added or dropped, key)
    end
  end
  table.sort(added, function(a, b)
    return a.key < b.key
  end)
  for _, image in ipairs(added) do
    assets.acquire(image, record)
  end
  assets.finish(record.in_background and {} or added)
  assets.release(record, dropped)
  for _, image in ipairs(record.assets) do
    if edit.keys[image.key] and edit.new[image.key] then
      bindings.merge_painting(
        assets.loaded(image).id,
        edit.old and edit.old[image.key] or "",
        edit.new[image.key]
      )
    end
  end
end

return objects
