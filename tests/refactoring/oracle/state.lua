-- Snapshots of a game's state, and what an edit has done to the part of it that play had changed.
--
-- A snapshot has the `values` of each object by key, and the `path` and `name` by which it was reached. An object is
-- a table, an entity, or the getter of a probed local.
local edits = require "edits.init"
local tree = require "source.tree"

local PROPERTIES =
  [[x y z rotation scale_x scale_y radius red green blue alpha text frame flip_x flip_y visible paused
  velocity_x velocity_y angular_velocity data]]
-- These follow from other values.
local DERIVED = { width = true, height = true, color = true, scale = true, child_count = true, parent = true }

local state = {}

local function is_entity(value)
  return getmetatable(value) == "entity"
end

-- What to look at: the game's modules and globals, and the keys to try on entities, which `pairs` does not list.
function state.outline(sources)
  local outline, files = { modules = {}, globals = {}, keys = {} }, edits.parse(sources)
  for path in pairs(sources) do
    outline.modules[path:match("^scripts/(.*)%.lua$"):gsub("/", ".")] = true
  end
  for name in PROPERTIES:gmatch("%S+") do
    outline.keys[name] = true
  end
  for _, node in ipairs(tree.everywhere(files, "name field")) do
    if node.type == "field" and node.parent.type == "item" then
      outline.keys[node.name] = not DERIVED[node.name] or nil
    elseif node.type == "name" and node.is_written and not node.variable then
      outline.globals[node.name] = true
    end
  end
  return outline
end

local function values_of(object, outline)
  local values = {}
  if is_entity(object) then
    for key in pairs(object.alive and outline.keys or {}) do
      local value = object[key]
      -- The engine's own tables, such as a line's points, may be new at each reading.
      if type(value) ~= "function" and rawequal(value, object[key]) then
        values[key] = value
      end
    end
  elseif type(getmetatable(object)) ~= "string" and object ~= require "moonstage" then
    for key, value in next, object do
      values[key] = value
    end
  end
  return values
end

function state.snapshot(scenes, outline)
  local snapshot, queue = {}, {}
  local function reach(object, path, name, values)
    if (values or type(object) == "table") and not snapshot[object] then
      local is_named = is_entity(object) and object.name
      snapshot[object] = {
        path = is_entity(object) and tostring(object) or path,
        name = is_named or tostring(name),
        values = values or values_of(object, outline),
      }
      table.insert(queue, object)
    end
  end

  local globals, modules = {}, {}
  for name in pairs(outline.globals) do
    globals[name] = _G[name]
  end
  for name in pairs(outline.modules) do
    modules[name] = package.loaded[name]
  end
  reach(outline.globals, "_G", "_G", globals)
  reach(outline.modules, "module", "module", modules)
  for site, getters in pairs(require("probed").getters) do
    for _, getter in ipairs(getters) do
      reach(getter, "local", "local", { [site:match("%S+$")] = getter() })
    end
  end
  for _, scene in ipairs(scenes) do
    reach(scene)
    reach(scene.hud)
  end
  for _, object in ipairs(queue) do
    local entry = snapshot[object]
    for key, value in pairs(entry.values) do
      reach(value, entry.path .. (type(key) == "string" and ".%s" or "[%s]"):format(key), key)
    end
    for _, child in ipairs(is_entity(object) and object.alive and object:children() or {}) do
      reach(child)
    end
  end
  return snapshot
end

local function is_same(a, b)
  return rawequal(a, b) or a ~= a and b ~= b
end

local function was_changed(built, object, key, value)
  return not built[object] or not is_same(built[object].values[key], value)
end

-- For each table that the edit has replaced, the one that is now in its place.
local function successors(before, after)
  local found = {}
  local function follow(old, new)
    found[old] = new
    for key, value in pairs(before[old].values) do
      local now = after[new].values[key]
      if before[value] and not after[value] and not found[value] and after[now] and not before[now] then
        follow(value, now)
      end
    end
  end
  for object in pairs(before) do
    if after[object] then
      follow(object, object)
    end
  end
  return found
end

-- The names on the way to an object that is gone.
local function holders_of(entry)
  local holders = { [entry.name] = true }
  for name in entry.path:gmatch("[%w_]+") do
    holders[name] = true
  end
  return holders
end

-- The values that play had changed, and that are different or gone after the edit.
function state.changes(built, before, after)
  local changes, now = {}, successors(before, after)
  for object, entry in pairs(before) do
    local values = now[object] and after[now[object]].values or {}
    local holders = next(values) and {} or holders_of(entry)
    local keys = {}
    for _, known in ipairs { entry.values, built[object] and built[object].values or {} } do
      for key in pairs(known) do
        keys[key] = true
      end
    end
    for key in pairs(keys) do
      local old, new = entry.values[key], values[key]
      local is_kept = is_same(old, new) or old ~= nil and new ~= nil and rawequal(now[old], new)
      -- A record may move in its list. What is in a function or in a table that is gone is judged by itself.
      local is_judged = type(old) ~= "function"
        and not (before[old] and (type(key) ~= "string" or not now[old]))
      if
        is_judged
        and not is_kept
        and was_changed(built, object, key, old)
        and (old ~= nil or next(values))
      then
        local text = ("%s.%s: %s -> %s"):format(entry.path, key, old, new)
        table.insert(changes, { key = key, old = old, holders = holders, text = text })
      end
    end
  end
  return changes
end

local function looks(entry)
  local parts = { entry.path }
  for key, value in pairs(entry.values) do
    if type(value) ~= "table" then
      table.insert(parts, ("%s=%s"):format(key, value))
    end
  end
  return table.concat(parts, " ")
end

-- The entities that the edit has made, and that are just like one that a build made and play destroyed.
function state.revived(built, before, after)
  local destroyed, revived = {}, {}
  for object, entry in pairs(built) do
    if is_entity(object) and not object.alive and not (before[object] and next(before[object].values)) then
      destroyed[looks(entry)] = true
    end
  end
  for object, entry in pairs(after) do
    if is_entity(object) and not before[object] and destroyed[looks(entry)] then
      table.insert(revived, looks(entry))
    end
  end
  return revived
end

-- The records of a list by their identities.
local function records_in(snapshot, list, key)
  local records = {}
  for _, record in ipairs(snapshot[list] and snapshot[list].values or {}) do
    local identity = snapshot[record] and snapshot[record].values[key]
    if identity then
      records[identity] = record
    end
  end
  return records
end

local function check_list(list, old, new, built, before, after)
  for _, identity in ipairs(list.old) do
    local record = old[identity]
    if (record == nil) ~= (new[identity] == nil) then
      return ("the record %s is %s"):format(identity, record and "gone" or "back")
    end
    for key, value in pairs(record and before[record].values or {}) do
      local is_edited = list.edited and list.edited.identity == identity and list.edited.key == key
      local now = after[new[identity]].values[key]
      local is_own = not is_edited and type(value) ~= "table" and type(value) ~= "function"
      if is_own and now ~= value and (was_changed(built, record, key, value) or list.new[key] ~= nil) then
        return ("the record %s has %s = %s, and had %s"):format(identity, key, now, value)
      end
    end
  end
  local record = new[list.new[list.key]]
  if not record then
    return "the new record is not in the list"
  end
  for key, value in pairs(list.new) do
    if after[record].values[key] ~= value then
      return ("the new record has %s = %s, not %s"):format(key, after[record].values[key], value)
    end
  end
end

-- What is wrong with the list that a record was inserted in, if the game still holds that list.
function state.list_problem(list, built, before, after)
  local now = successors(before, after)
  for object, entry in pairs(built) do
    local records = records_in(built, object, list.key)
    local is_the_list = #entry.values == #list.old
      and tree.all(list.old, function(identity)
        return records[identity]
      end)
    if is_the_list and before[object] then
      local old, new = records_in(before, object, list.key), records_in(after, now[object], list.key)
      return check_list(list, old, new, built, before, after)
    end
  end
end

return state
