-- `ms.save.restore`: makes a subtree what a capture says, with the classes that the scripts have now.
--
-- 1. From the root down, each saved entity is paired with one that is there, or else is made by calling its class.
-- 2. Once all exist, the saved values are set again, over what `init` did, and now with the references.
--
-- Whatever no longer fits the scripts is left out and reported, so that an old save always loads.

local bindings = require("bindings")
local capture = require("storage/capture")
local check = require("core/check")
local classes = require("entity/classes")
local context = require("core/context")
local copy = require("core/copy")
local errors = require("core/errors")
local events = require("entity/events")
local native = require("native")
local saved_names = require("storage/saved_names")
local saved_values = require("storage/saved_values")
local store = require("entity/store")
local tree = require("entity/tree")

local restore = {}

-- Where a save has no value, a new entity gets the default for these. The rest may be what a newer `init` has set.
local MOTION = {}
for key in
  string.gmatch(
    "x y rotation velocity_x velocity_y acceleration_x acceleration_y angular_velocity visible paused",
    "%S+"
  )
do
  MOTION[#MOTION + 1] = key
end
-- The others may need these to be set first.
local FIRST = { "image", "font", "map", "tiles", "layers", "terrains", "points", "vertices", "effect" }

---@class Restoration: ValueDecoder
---@field data table
---@field names table<any, string>
---@field known table<any, true> The classes that were registered when the data was captured.
---@field problems string[]
---@field is_reported table<string, true>
---@field is_reused table<table, true>
---@field last_played integer The age of the youngest entity that play may have changed.

---@param job Restoration
---@param record table
---@param format string
---@param ... any
local function report(job, record, format, ...)
  local problem = tostring(record.class or record.kind) .. ": " .. string.format(format, ...)
  if not job.is_reported[problem] then
    job.is_reported[problem], job.problems[#job.problems + 1] = true, problem
  end
end

---Calls `work`, and reports its failure as a problem with one key.
---@param job Restoration
---@param record table
---@param key any
---@param work function
---@return boolean succeeded
local function attempt(job, record, key, work)
  local ok, problem = pcall(work)
  if not ok then
    report(
      job,
      record,
      "%s was left out: %s",
      tostring(key),
      (string.gsub(tostring(problem), "^[^\n]-%.lua:%d+: ", ""))
    )
  end
  return ok
end

---The saved keys, in an order in which they can be set.
---@param values table<string, any>
---@return string[]
local function ordered_keys(values)
  local keys, is_placed = {}, { body = true, hit_box = true }
  for _, key in ipairs(FIRST) do
    keys[#keys + 1], is_placed[key] = values[key] ~= nil and key or nil, true
  end
  for _, key in ipairs(errors.keys_of(values)) do
    keys[#keys + 1] = not is_placed[key] and key or nil
  end
  keys[#keys + 1] = values.body ~= nil and "body" or nil
  keys[#keys + 1] = values.hit_box ~= nil and "hit_box" or nil
  return keys
end

---Whether a class still has a field that can take a value.
---@param class table
---@param key any
---@param value any
---@return boolean
local function takes(class, key, value)
  local default = class[key]
  return key == "data"
    or default ~= nil
      and not store.engine_methods[default]
      and (type(default) ~= "number" or type(value) == "number")
end

---Drops the properties that the class's kind refuses, by trying them on an entity that is thrown away.
---@param class table
---@param values table
---@param saved table<string, any>
local function drop_refused(class, values, saved)
  local kind, accepted = classes.kinds[store.class_info[class].name], {}
  for _, key in ipairs(ordered_keys(saved)) do
    accepted[key] = values[key]
    local ok, probe = pcall(kind --[[@as function]], accepted)
    if ok then
      tree.destroy(probe[0], true)
    else
      accepted[key], values[key] = nil, nil
    end
  end
end

---Calls a class with what can be known before the other entities exist. The second step reports any problem.
---@param job Restoration
---@param record table
---@param class table
---@return table
local function construct(job, record, class)
  local values = { name = record.name }
  for _, part in ipairs { "properties", "fields" } do
    for key, saved in pairs(record[part]) do
      local ok, value = pcall(saved_values.decode, job, saved)
      local is_unlinked = value == false and saved ~= false
      if ok and not is_unlinked and (part == "properties" or takes(class, key, value)) then
        values[key] = value
      end
    end
  end
  local ok, entity = pcall(class --[[@as function]], values)
  if ok then
    return entity
  end
  drop_refused(class, values, record.properties)
  return (class(values))
end

---@param job Restoration
---@param record table
---@return table? class
local function class_for(job, record)
  local class = record.class and saved_names.values[record.class]
    or not record.class and classes.kinds[record.kind]
  if not store.class_info[class] or store.class_info[class].spec.is_hidden then
    report(job, record, "no class has this name now, so its entities were left out")
    return nil
  end
  return class
end

---The children that a save decides about, in lists by class and name.
---@param job Restoration
---@param parent table
---@param holds_parts boolean
---@return table<table, table<string, table[]>>
local function candidates_of(job, parent, holds_parts)
  local by_class, children = {}, capture.children_of(parent)
  for index = #children, 1, -1 do
    local child, class = children[index], capture.class_of(children[index])
    local is_newer = not capture.is_built_in(class) and not job.known[class]
    if not is_newer and not capture.is_left_out(child, job.names, holds_parts) then
      by_class[class] = by_class[class] or {}
      by_class[class][child.name or ""] = by_class[class][child.name or ""] or {}
      table.insert(by_class[class][child.name or ""], child)
    end
  end
  return by_class
end

---Pairs or makes the children of one entity, and destroys those that the save does not have.
---@param job Restoration
---@param parent table
---@param indices integer[] Of its saved children.
---@param holds_parts boolean
---@param joints integer[] Collects the joints to make, which need their bodies first.
local function restore_children(job, parent, indices, holds_parts, joints)
  local candidates, wanted = candidates_of(job, parent, holds_parts), {}
  for _, index in ipairs(indices) do
    local record = job.data.entities[index]
    local class = class_for(job, record)
    -- One of many alike is made anew, so that `init` sees its own fields.
    local can_pair = class and (record.name or holds_parts or capture.is_built_in(class))
    local entity = can_pair and table.remove((candidates[class] or {})[record.name or ""] or {})
    job.entities[index], wanted[index] = entity or nil, class
    if entity then
      job.is_reused[entity] = true
    end
  end
  for _, by_name in pairs(candidates) do
    for _, unpaired in pairs(by_name) do
      for _, entity in ipairs(unpaired) do
        tree.destroy(entity[0], true)
      end
    end
  end
  local has_new = false
  for _, index in ipairs(indices) do
    local class = wanted[index]
    if job.entities[index] and has_new then
      parent:add(job.entities[index])
    elseif not job.entities[index] and class and store.class_info[class].kind == bindings.kinds.joint then
      joints[#joints + 1] = index
    elseif not job.entities[index] and class then
      job.entities[index], has_new = parent:add(construct(job, job.data.entities[index], class)), true
    end
  end
end

---Takes back the properties that play has set since the save was made.
---@param job Restoration
---@param entity table
---@param record table
local function reset_played(job, entity, record)
  local class, slot = capture.class_of(entity), entity[0]
  local private, later = store.private_of(slot), {}
  for key in pairs(capture.properties_of(slot, class)) do
    later[key] = record.properties[key] == nil or nil
  end
  for _, key in ipairs(ordered_keys(later)) do
    attempt(job, record, key, function()
      if capture.NATIVE[key] ~= nil or key == "frame" then
        entity[key] = key == "frame" and (class.frame or 1) or capture.default_of(class, key)
      elseif class[key] ~= nil or private[key] == nil or key == "body" then
        entity[key] = copy.deep(class[key])
      else
        private[key] = nil
        classes.refresh(slot)
      end
    end)
  end
end

---@param job Restoration
---@param entity table
---@param record table
local function reset_unsaved(job, entity, record)
  local class, is_reused = capture.class_of(entity), job.is_reused[entity]
  local info = store.class_info[class]
  if store.age(entity) <= job.last_played then
    reset_played(job, entity, record)
  end
  for _, key in ipairs(MOTION) do
    if record.properties[key] == nil then
      entity[key] = capture.default_of(class, key)
    end
  end
  for _, key in ipairs(job.data.classes[record.class] or {}) do
    if record.fields[key] == nil and type(class[key]) ~= "table" and not info.properties[key] then
      store.put_field(entity[0], key, nil)
    end
  end
  if is_reused and record.fields.data == nil and next(entity.data) ~= nil then
    entity.data = {}
  end
end

---@param job Restoration
---@param entity table
---@param record table
local function set_values(job, entity, record)
  local class, slot = capture.class_of(entity), entity[0]
  reset_unsaved(job, entity, record)
  for _, key in ipairs(ordered_keys(record.properties)) do
    attempt(job, record, key, function()
      local value = saved_values.decode(job, record.properties[key], entity[key])
      if not rawequal(value, entity[key]) then
        entity[key] = value
      end
    end)
  end
  for _, key in ipairs(errors.keys_of(record.fields)) do
    attempt(job, record, key, function()
      local saved = record.fields[key]
      if class[key] == nil and key ~= "data" then
        errors.fail("the class has no such field now")
      end
      entity[key] = saved_values.decode(job, saved, entity[key])
    end)
  end
  local restore_more = store.info_of(slot).spec.restore
  if restore_more then
    attempt(job, record, "its map", function()
      restore_more(slot, record.more or {})
    end)
  end
  native.set_flag(slot, bindings.flags.snapped, true)
end

---Checks the outline of the data before anything is changed, and returns the indices of each record's children.
---@param data any
---@return integer[][]
local function read_tree(data)
  if type(data) ~= "table" or type(data.format) ~= "number" then
    check.refuse("restore's data", "what ms.save.capture returned", data)
  elseif data.format > capture.FORMAT then
    errors.fail(
      "this data has format %s, and this version of Moonstage reads up to %d",
      data.format,
      capture.FORMAT
    )
  end
  local children = {}
  check.table(data.classes, "the data's classes")
  for index = 1, math.max(#check.table(data.entities, "the data's entities"), 1) do
    local name = "the data's entities[" .. index .. "]"
    local record = check.table(data.entities[index], name)
    check.table(record.properties, name .. ".properties")
    check.table(record.fields, name .. ".fields")
    check.string(record.name or "", name .. ".name")
    children[index] = {}
    if index > 1 then
      table.insert(children[check.whole(record.parent, name .. ".parent", 1, index - 1)], index)
    end
  end
  return children
end

---@param root any
---@param data any
---@return string[] problems
function restore.restore(root, data)
  local root_slot, children = store.slot_of_argument(root, "restore's first argument"), read_tree(data)
  local job = {
    data = data,
    shared = data.shared or {},
    root = store.handles[native.scene_of(root_slot)],
    entities = { root },
    names = saved_names.by_value(),
    known = {},
    made = {},
    filled = {},
    problems = {},
    is_reported = {},
    is_reused = { [root] = true },
    last_played = context.building_scene and 0 or store.spawn_count(),
  }
  for name in pairs(data.classes) do
    job.known[saved_names.values[name] or name] = true
  end
  local joints, holds_parts = {}, {}
  for index, record in ipairs(data.entities) do
    local entity = job.entities[index]
    if entity and entity.alive then
      local class = capture.class_of(entity)
      holds_parts[index] = class.init ~= nil
        or holds_parts[record.parent] and capture.is_built_in(class)
        or false
      restore_children(job, entity, children[index], holds_parts[index], joints)
    end
  end
  for _, index in ipairs(joints) do
    local record = data.entities[index]
    attempt(job, record, "a joint", function()
      job.entities[index] =
        job.entities[record.parent]:add(construct(job, record, assert(class_for(job, record))))
    end)
  end
  job.filled = {}
  for index, record in ipairs(data.entities) do
    if job.entities[index] and job.entities[index].alive then
      set_values(job, job.entities[index], record)
    end
  end
  for index = 1, #data.entities do
    if job.entities[index] and job.entities[index].alive then
      events.emit(job.entities[index][0], "restored")
    end
  end
  return job.problems
end

return restore
