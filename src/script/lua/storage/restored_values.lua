-- Gives one entity the properties and fields of its record in a save. storage/restore.lua decides which entity that is.

local bindings = require("bindings")
local capture = require("storage/capture")
local classes = require("entity/classes")
local copy = require("core/copy")
local errors = require("core/errors")
local native = require("native")
local saved_tree = require("storage/saved_tree")
local saved_values = require("storage/saved_values")
local store = require("entity/store")
local tree = require("entity/tree")

local restored_values = {}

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

---@param job Restoration
---@param record table
---@param format string
---@param ... any
function restored_values.report(job, record, format, ...)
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
function restored_values.attempt(job, record, key, work)
  local ok, problem = pcall(work)
  if not ok then
    restored_values.report(
      job,
      record,
      "%s was left out: %s",
      tostring(key),
      (string.gsub(tostring(problem), "^[^\n]-%.lua:%d+: ", ""))
    )
  end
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
function restored_values.construct(job, record, class)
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

---Takes back the properties that play has set, and the modifiers that it has started, since the save was made.
---@param job Restoration
---@param entity table
---@param record table
local function reset_played(job, entity, record)
  local class, slot = saved_tree.class_of(entity), entity[0]
  local private, later = store.private_of(slot), {}
  for _, id in ipairs(job.last_run and bindings.modifiers_of(slot) or {}) do
    if id > job.last_run then
      native.cancel_run(id)
    end
  end
  for key in pairs(capture.properties_of(slot, class)) do
    later[key] = record.properties[key] == nil or nil
  end
  for _, key in ipairs(ordered_keys(later)) do
    restored_values.attempt(job, record, key, function()
      if capture.NATIVE[key] ~= nil or key == "frame" then
        entity[key] = key == "frame" and (class.frame or 1) or capture.default_of(class, key)
      elseif class[key] ~= nil or private[key] == nil or key == "body" then
        entity[key] = copy.deep(class[key])
      else
        local property = store.info_of(slot).properties[key]
        private[key] = nil
        classes.refresh(slot)
        if property and property.after_reset then
          property.after_reset(slot, private)
        end
      end
    end)
  end
end

---@param job Restoration
---@param entity table
---@param record table
local function reset_unsaved(job, entity, record)
  local class, is_reused = saved_tree.class_of(entity), job.is_reused[entity]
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
  for key in pairs(is_reused and record.fields.data == nil and entity.data or {}) do
    entity.data[key] = nil
  end
end

---@param job Restoration
---@param entity table
---@param record table
function restored_values.set_values(job, entity, record)
  local class, slot = saved_tree.class_of(entity), entity[0]
  reset_unsaved(job, entity, record)
  for _, key in ipairs(ordered_keys(record.properties)) do
    restored_values.attempt(job, record, key, function()
      local value = saved_values.decode(job, record.properties[key], entity[key])
      local is_kept = entity[key] ~= nil and (store.info_of(slot).properties[key] or {}).outlasts_restore
      if
        value == nil
        and type(record.properties[key]) == "table"
        and record.properties[key]["$"] == "kept"
      then
        errors.fail("it could not be saved; register it, or name the entity so that it stays")
      elseif not is_kept and not rawequal(value, entity[key]) then
        entity[key] = value
      end
    end)
  end
  for _, key in ipairs(errors.keys_of(record.fields)) do
    restored_values.attempt(job, record, key, function()
      local saved = record.fields[key]
      if class[key] == nil and key ~= "data" then
        errors.fail("the class has no such field now")
      end
      -- Scripts keep an entity's `data` in locals, so it stays the same table.
      if key == "data" and job.is_reused[entity] and type(saved) == "table" and not saved["$"] then
        job.made[saved] = entity.data
      end
      entity[key] = saved_values.decode(job, saved, entity[key])
    end)
  end
  local restore_more = store.info_of(slot).spec.restore
  if restore_more then
    restored_values.attempt(job, record, record.kind == "joint" and "its rest pose" or "its map", function()
      restore_more(slot, record.more or {})
    end)
  end
  native.set_flag(slot, bindings.flags.snapped, true)
end

return restored_values
