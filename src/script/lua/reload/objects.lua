-- Views of tables, upvalues, coroutines, classes and scene records, and how an edit is applied to each.

local assets = require("storage/assets")
local bindings = require("bindings")
local context = require("core/context")
local entity_edits = require("reload/entity_edits")
local errors = require("core/errors")
local journal = require("core/journal")
local lists = require("reload/lists")
local snapshot = require("reload/snapshot")
local store = require("entity/store")
local views = require("reload/view")

local objects = journal.exclude_from_snapshot {}

local META, SHAPE, same = views.META, views.SHAPE, views.same

---@type table<Kind, fun(object: any): table, integer?>
local view = {}
objects.view = view

-- Also returns the number of entries.
function view.table(subject)
  local meta, count = debug.getmetatable(subject), 0
  local own = { [META] = meta }
  for key, value in next, subject do
    own[key], count = value, count + 1
  end
  local mode = meta and rawget(meta, "__mode")
  return type(mode) == "string" and setmetatable(own, { __mode = mode, kind = "table" }) or own, count
end

function view.class(class)
  local own, info = view.table(class), store.class_info[class]
  own[META] = own[META].__index
  info = store.class_info[info.alias_of or class]
  info.shape = info.shape
    or info.name
      .. "|"
      .. table.concat(info.numbers, " ")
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
---@field info? ClassInfo For a class.
---@field moves? Moves Its renamed keys. `old` has their new names.
---@field items? any[] With `listed`, the merged list that takes the place of that many leading indices.
---@field listed? integer

---@type table<Kind, fun(edit: Edit)>
local write = {}
objects.write = write

---@param edit Edit
local function write_members(edit)
  for key in next, edit.old and {} or edit.object do
    rawset(edit.object, key, nil)
  end
  for index = 1, edit.items and edit.listed or 0 do
    rawset(edit.object, index, edit.items[index])
  end
  for key in next, edit.keys do
    if not rawequal(key, META) and not rawequal(key, SHAPE) and not lists.is_index(key, edit.listed or 0) then
      rawset(edit.object, key, edit.new[key])
    end
  end
end

function write.table(edit)
  write_members(edit)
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
    -- A local that the new code lacks has been renamed or moved, and the old code still needs it.
    if index and edit.keys[key] and edit.new[key] ~= nil and (not edit.old or same(edit.old[key], value)) then
      debug.setlocal(edit.object, level, index, edit.new[key])
    end
  end)
end

function write.class(edit)
  local class, info = edit.object, assert(edit.info)
  write_members(edit)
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
    local old_properties = live.properties
    live.name, live.kind, live.spec, live.declares_uniforms =
      info.name, info.kind, info.spec, info.declares_uniforms
    live.properties, live.layout, live.numbers, live.initial_keys =
      info.properties, info.layout, info.numbers, info.initial_keys
    live.shape = info.shape
    for slot, own_numbers in pairs(numbers) do
      store.set_class(slot, class, own_numbers)
      entity_edits.follow_kind(slot, old_properties)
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
