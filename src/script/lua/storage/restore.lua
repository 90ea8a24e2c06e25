-- `ms.save.restore`: makes a subtree what a capture says, with the classes that the scripts have now.
--
-- 1. From the root down, each saved entity is paired with one that is there, or else is made by calling its class.
-- 2. Once all exist, the saved values are set again, over what `init` did, and now with the references.
--
-- Whatever no longer fits the scripts is left out and reported, so that an old save always loads.

local assets = require("storage/assets")
local bindings = require("bindings")
local capture = require("storage/capture")
local check = require("core/check")
local classes = require("entity/classes")
local context = require("core/context")
local copy = require("core/copy")
local errors = require("core/errors")
local events = require("entity/events")
local native = require("native")
local pairing = require("storage/pairing")
local restored_values = require("storage/restored_values")
local saved_names = require("storage/saved_names")
local saved_tree = require("storage/saved_tree")
local store = require("entity/store")
local tree = require("entity/tree")

local restore = {}

---@class Restoration: ValueDecoder
---@field data table
---@field entities table<integer, table> Those that have been paired or made so far.
---@field names table<any, string>
---@field newer_names table<string, true> Those that the scene's build has gained since.
---@field last_run? number Set if this root has been captured in this run.
---@field known table<any, true> The classes that were registered when the data was captured.
---@field problems string[]
---@field is_reported table<string, true>
---@field is_reused table<table, true>
---@field last_played integer The age of the youngest entity that play may have changed.

---@param job Restoration
---@param record table
---@return table? class
local function class_for(job, record)
  local class = record.class and saved_names.values[record.class]
    or not record.class and classes.kinds[record.kind]
  if not store.class_info[class] or store.class_info[class].spec.is_hidden then
    restored_values.report(job, record, "no class has this name now, so its entities were left out")
    return nil
  end
  return class
end

---@param record table
---@return Likeness
local function likeness_of_saved(record)
  local image = type(record.properties.image) == "table" and record.properties.image.path
  return pairing.likeness(tonumber(record.birth) or 0, record.properties, image and tostring(image) or nil)
end

---@param entity table
---@return Likeness
local function likeness_of(entity)
  local own = capture.properties_of(entity[0], saved_tree.class_of(entity))
  local image = own.image and assets.asset_of(own.image)
  return pairing.likeness(saved_tree.birth_of(entity), own, image and image.name)
end

---@param job Restoration
---@param group { [integer]: table, indices: integer[] } The children of one class and name, and the saved ones.
---@param last_birth integer
---@return table<integer, integer> # As from `pairing.match`.
local function partners_in(job, group, last_birth)
  if group[1].name and #group == 1 and #group.indices == 1 then
    return { 1 }
  end
  local saved, present = {}, {}
  for at, index in ipairs(group.indices) do
    saved[at] = likeness_of_saved(job.data.entities[index])
  end
  for at, child in ipairs(group) do
    present[at] = likeness_of(child)
  end
  return pairing.match(saved, present, not job.last_run and last_birth or nil)
end

---Finds the children that are there already. One of many alike is made anew, so that `init` sees its own fields.
---@param job Restoration
---@param children table[]
---@param indices integer[]
local function pair_children(job, children, indices)
  local groups, last_birth = {}, 0
  for _, child in ipairs(children) do
    local class, name = saved_tree.class_of(child), child.name or ""
    groups[class] = groups[class] or {}
    groups[class][name] = groups[class][name] or { indices = {} }
    table.insert(groups[class][name], child)
    last_birth = math.max(last_birth, saved_tree.birth_of(child))
  end
  local sought = {}
  for _, index in ipairs(indices) do
    local record = job.data.entities[index]
    local group = record.birth and (groups[class_for(job, record)] or {})[record.name or ""]
    if group then
      sought[#sought + 1] = not group.indices[1] and group or nil
      table.insert(group.indices, index)
    end
  end
  for _, group in ipairs(sought) do
    for at, partner in pairs(partners_in(job, group, last_birth)) do
      job.entities[group.indices[at]], job.is_reused[group[partner]] = group[partner], true
    end
  end
end

---Whether the scripts have gained an entity since the save was made.
---@param job Restoration
---@param entity table
---@param is_reshaped boolean The `init` that made its parent's parts makes other ones now.
---@return boolean
local function is_newer(job, entity, is_reshaped)
  local class = saved_tree.class_of(entity)
  if saved_tree.is_built_in(class) then
    return job.newer_names[entity.name] or is_reshaped and saved_tree.is_part(entity)
  end
  return job.newer_names[entity.name] or not job.known[class]
end

---Pairs or makes the children of one entity, and destroys those that the save does not have.
---@param job Restoration
---@param parent table
---@param indices integer[] Of its saved children.
---@param is_reshaped boolean
---@param joints integer[] Collects the joints to make, which need their bodies first.
local function restore_children(job, parent, indices, is_reshaped, joints)
  local children, has_new = saved_tree.children_of(parent, job.names), false
  pair_children(job, children, indices)
  for _, child in ipairs(children) do
    if not job.is_reused[child] and not is_newer(job, child, is_reshaped) then
      tree.destroy(child[0], true)
    end
  end
  for _, index in ipairs(indices) do
    local record = job.data.entities[index]
    local is_obsolete = is_reshaped and record.part and not record.class
    local class = not job.entities[index] and not is_obsolete and class_for(job, record)
    if job.entities[index] and has_new then
      parent:add(job.entities[index])
    elseif class and store.class_info[class].kind == bindings.kinds.joint then
      joints[#joints + 1] = index
    elseif class then
      job.entities[index], has_new = parent:add(restored_values.construct(job, record, class)), true
    end
  end
end

---Destroys what an `init` has added to other entities, since the save has those too.
---@param job Restoration
---@param first_age integer
local function drop_side_effects(job, first_age)
  local is_saved = {}
  for _, entity in pairs(job.entities) do
    is_saved[entity] = true
  end
  for index = 1, #job.data.entities do
    local entity = job.entities[index]
    for _, child in ipairs(entity and entity.alive and saved_tree.children_of(entity, job.names) or {}) do
      local is_extra = not is_saved[child] and store.age(child) >= first_age and not saved_tree.is_part(child)
      if is_extra and not is_newer(job, child, false) then
        tree.destroy(child[0], true)
      end
    end
  end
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
    if index > 1 and record.parent ~= nil then
      table.insert(children[check.whole(record.parent, name .. ".parent", 1, index - 1)], index)
    end
  end
  return children
end

---The names that the build of `root` has and the save's had not. If it also lacks some, it is another level's build.
---@param root table
---@param data table
---@return table<string, true>
local function newer_names(root, data)
  if context.building_scene then
    saved_tree.note_built_names(root)
  end
  local newer = copy.deep(saved_tree.built_names[root] or {})
  for _, name in ipairs(data.built or {}) do
    if not newer[name] then
      return {}
    end
    newer[name] = nil
  end
  for _, record in ipairs(data.entities) do
    newer[record.name or ""] = nil
  end
  return data.built and newer or {}
end

---@param root any
---@param data any
---@return string[] problems
function restore.restore(root, data)
  local root_slot, children = store.slot_of_argument(root, "restore's first argument"), read_tree(data)
  if (data.entities[1].kind == "scene") ~= (native.kind(root_slot) == bindings.kinds.scene) then
    errors.fail(
      "this data is of the kind %s, and %s cannot take it; restore what was captured",
      errors.show(data.entities[1].kind),
      tostring(root)
    )
  end
  local job = {
    data = data,
    shared = data.shared or {},
    root = store.handles[native.scene_of(root_slot)],
    entities = { root },
    linked = {},
    outsiders = {},
    pending = {},
    names = saved_names.by_value(),
    known = {},
    newer_names = newer_names(root, data),
    made = {},
    filled = {},
    problems = {},
    is_reported = {},
    is_reused = { [root] = true },
    last_played = context.building_scene and 0 or store.spawn_count(),
    last_run = capture.last_runs[root],
  }
  for name in pairs(data.classes) do
    job.known[saved_names.values[name] or name] = true
  end
  local joints, is_reshaped, first_age = {}, {}, store.spawn_count() + 1
  for index, record in ipairs(data.entities) do
    local class = index > 1 and not record.parent and class_for(job, record)
    local entity = class and restored_values.construct(job, record, class) or job.entities[index]
    if entity and entity.alive then
      job.entities[index] = entity
      is_reshaped[index] = saved_tree.part_count(entity) ~= record.parts
        or record.part and is_reshaped[record.parent]
        or false
      restore_children(job, entity, children[index], is_reshaped[index], joints)
    end
  end
  drop_side_effects(job, first_age)
  job.linked, job.outsiders = job.entities, {}
  for _, index in ipairs(joints) do
    local record = data.entities[index]
    restored_values.attempt(job, record, "a joint", function()
      job.entities[index] = job.entities[record.parent]:add(
        restored_values.construct(job, record, assert(class_for(job, record)))
      )
    end)
  end
  job.filled = {}
  for index, record in ipairs(data.entities) do
    if job.entities[index] and job.entities[index].alive then
      restored_values.set_values(job, job.entities[index], record)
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
