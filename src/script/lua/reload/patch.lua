-- Diffs two build graphs into a patch, expressed in terms of the live game's objects, and applies it.
--
-- A matched object of the new build stands for the old one, and is dropped. The exception is a closure whose code has
-- changed: it takes over the old one's upvalues (cells), and then replaces it. Unmatched objects are adopted unchanged.

local actions = require("input/actions")
local activities = require("reload/activities")
local bindings = require("bindings")
local build_graph = require("reload/build_graph")
local code = require("reload/code")
local context = require("core/context")
local entities = require("reload/entities")
local identities = require("reload/identities")
local journal = require("core/journal")
local native = require("native")
local objects = require("reload/objects")
local pads = require("input/pads")
local runs = require("entity/runs")
local snapshot = require("reload/snapshot")
local table_new = require("luajit/tables").new
local upgrade = require("reload/upgrade")
local view = require("reload/view")

local patch = journal.exclude_from_snapshot {}

---@class Patch
---@field base BuildGraph
---@field graph BuildGraph The new build, with the game's objects in place of those that matched.
---@field edits table<Kind, Edit[]>
---@field removed { entity: table[], activity: table[] }
---@field adopted table<any, true>
---@field identities Identities
---@field cameras table[] Those that both builds have.
---@field replaced table<any, any> From old object (usually a closure) to its replacement, for the whole merge.

local PLAIN_KINDS = { "table", "cell", "closure", "thread", "class" }

---Joins a new closure's upvalues to the live ones that they matched.
---@param fn function
---@param base BuildGraph
---@param to_base table
local function join_upvalues(fn, base, to_base)
  for index = 1, 255 do
    if not debug.getupvalue(fn, index) then
      break
    end
    local cell = base.views[to_base[debug.upvalueid(fn, index)] or false]
    if cell then
      debug.upvaluejoin(fn, index, cell[2], cell[3])
    end
  end
end

---@param list any[]
---@param map table
local function translate_list(list, map)
  for index, item in ipairs(list) do
    list[index] = map[item] or item
  end
end

---Rewrites a graph to refer to the live objects, and returns the objects whose views are new or have changed.
---@param base BuildGraph
---@param new BuildGraph
---@param to_base table
---@return any[]
local function translate(base, new, to_base)
  local views, changed = table_new(0, new.size), {}
  for object, own in pairs(new.views) do
    local old = to_base[object]
    local old_view = old and base.views[old]
    if old_view and view.translates_to(old_view, own, to_base) then
      views[old] = old_view
    else
      own = view.translated(own, to_base)
      if old_view and view.kind(own) == "cell" then
        own[2], own[3] = old_view[2], old_view[3]
      end
      views[old or object], changed[#changed + 1] = own, old or object
    end
  end
  new.views, new.class_info, new.origins =
    views, view.translated(new.class_info, to_base), view.translated(new.origins, to_base)
  new.children = view.translated(new.children, to_base)
  for _, children in pairs(new.children) do
    translate_list(children, to_base)
  end
  for _, list in ipairs { new.closures, new.entities, new.activities } do
    translate_list(list, to_base)
  end
  return changed
end

---If the edit no longer sets an entity's `data`, matches the old table to an empty one, so that play's keys survive.
---@param base BuildGraph
---@param new BuildGraph
---@param matches Matches
local function keep_dropped_data(base, new, matches)
  for _, handle in ipairs(new.entities) do
    local old = new.views[handle].data == nil and matches.to_base[handle]
    local data = old and base.views[old].data
    if data and base.views[data] and not base.before[data] and not matches.taken[data] then
      local empty = {}
      new.views[handle].data, new.views[empty] = empty, setmetatable({}, view.OF_KIND.table)
      matches.to_base[empty], matches.taken[data] = data, true
    end
  end
end

---The old view of an object that predates both builds: its state before the new build, plus the old build's writes.
---That way each build counts only for the keys that it changed.
---@return table
local function old_view_of_preexisting(object, base, new)
  local old, written = view.translated(new.before[object] or new.untouched[object], {}), base.views[object]
  for key in pairs(written and view.differences(base.before[object] or {}, written) or {}) do
    old[key] = written[key]
  end
  return old
end

---@param made Patch
---@param changed any[]
---@param taken table<any, true>
local function list_edits(made, changed, taken)
  local base, new, by_object, has_table_edits = made.base, made.graph, {}, false
  for object in pairs(base.before) do
    changed[#changed + 1] = new.untouched[object] and object or nil
  end
  for _, object in ipairs(changed) do
    local own, is_preexisting =
      new.views[object] or new.untouched[object], new.before[object] or new.untouched[object]
    local old = is_preexisting and old_view_of_preexisting(object, base, new)
      or taken[object] and base.views[object]
      or nil
    old = old and view.translated(old, made.replaced)
    local keys, kind = view.differences(old or {}, own), view.kind(own)
    if keys or not old then
      by_object[object] = {
        object = object,
        kind = kind,
        old = old,
        new = own,
        keys = keys or {},
        info = new.class_info[object],
      }
      made.adopted[object], has_table_edits = not old or nil, has_table_edits or (old and kind == "table")
    end
  end

  -- Rust has its own copy of an entity's points, viewport and the like.
  for _, handle in ipairs(has_table_edits and new.entities or {}) do
    local own = new.views[handle]
    for key, value in pairs(own) do
      if type(value) == "table" and by_object[value] and entities.is_private_key(key) then
        by_object[handle] = by_object[handle]
          or { object = handle, kind = "entity", old = base.views[handle], new = own, keys = {} }
        by_object[handle].keys[key] = true
      end
    end
  end
  for kind, list in pairs { entity = new.entities, activity = new.activities } do
    local edits = made.edits[kind]
    for _, object in ipairs(list) do
      if by_object[object] then
        edits[#edits + 1], by_object[object] = by_object[object], nil
      end
    end
  end
  for _, edit in pairs(by_object) do
    table.insert(made.edits[edit.kind], edit)
  end
end

---Makes `new` describe the live objects in place of `base`, without changing any of them.
---@param base BuildGraph
---@param new BuildGraph
---@param matches Matches
function patch.rebase(base, new, matches)
  translate(base, new, matches.to_base)
  build_graph.trim(new)
end

---@param base BuildGraph
---@param new BuildGraph
---@param matches Matches
---@param replaced table
---@return Patch
function patch.between(base, new, matches, replaced)
  local made = { base = base, graph = new, replaced = replaced, adopted = {}, cameras = {}, edits = {} }
  for kind in pairs(view.OF_KIND) do
    made.edits[kind] = {}
  end
  keep_dropped_data(base, new, matches)
  made.identities = identities.of_dry_run(new, matches.to_base)
  local to_base, taken = matches.to_base, matches.taken
  for _, fn in ipairs(new.closures) do
    local old, own = to_base[fn], new.views[fn]
    if
      own
      and not (
        old
        and code.proto_of(old) == code.proto_of(fn)
        and view.translates_to(base.views[old], own, to_base)
      )
    then
      join_upvalues(fn, base, to_base)
      if old then
        replaced[old], to_base[fn] = fn, nil
      end
    end
  end
  list_edits(made, translate(base, new, to_base), taken)

  made.removed = { entity = {}, activity = {} }
  for kind, list in pairs { entity = base.entities, activity = base.activities } do
    for _, object in ipairs(list) do
      if not taken[object] then
        table.insert(made.removed[kind], object)
      end
    end
  end
  for parent in pairs(new.children) do
    local camera = new.views[parent] and new.views[parent][entities.CAMERA]
    made.cameras[#made.cameras + 1] = camera and taken[camera] and camera or nil
  end
  build_graph.trim(new)
  return made
end

---@param made Patch
local function apply(made)
  local record, outer = assert(made.graph.record), context.building_scene
  context.building_scene = not record.is_over and record or nil
  local put_cameras_back = entities.pin_cameras(made)
  bindings.merge_outcome(made.base.outcome, made.graph.outcome)
  for _, kind in ipairs(PLAIN_KINDS) do
    for _, edit in ipairs(made.edits[kind]) do
      objects.write[kind](edit, made)
      if rawequal(edit.object, actions.bound) then
        actions.bindings_changed()
      end
    end
  end
  identities.apply_addresses(made.identities)
  entities.apply(made)
  activities.apply(made)
  put_cameras_back()
  for _, edit in ipairs(made.edits.record) do
    objects.write.record(edit, made)
  end
  context.building_scene = outer
end

---Whether applying a patch could fail part-way, on a limit or a missing file.
---@param made Patch
---@return boolean
function patch.may_fail(made)
  for _, kind in ipairs { "entity", "activity" } do
    for _, edit in ipairs(made.edits[kind]) do
      if not edit.old or edit.keys.state or edit.keys[entities.IMAGE] then
        return true
      end
    end
  end
  return made.edits.record[1] ~= nil
end

---Applies patches to the game in its current state, and upgrades all its closures to the new code.
---@param patches Patch[]
---@param root? table An extra root for the heap walk.
---@return table<string, true> notes Messages about what keeps its old code.
---@return boolean needs_flush Whether an upvalue has changed in a closure that may run again. The JIT treats an upvalue
---that is never assigned as a constant.
function patch.apply_all(patches, root)
  for _, made in ipairs(patches) do
    apply(made)
  end
  for _, made in ipairs(patches) do
    for _, edit in ipairs(made.edits.class) do
      if edit.old then
        objects.update_instances(edit, made)
      end
    end
  end
  pads.apply_settings()
  native.release_destroyed(native.destroyed_count())
  runs.release()

  local listed, replaced, notes = snapshot.list(root), patches[1].replaced, {}
  upgrade.closures(listed, replaced, notes)
  local touched = snapshot.replace(listed, replaced)
  identities.pass_on(replaced)
  local runs_old_code = upgrade.threads(listed, notes) or next(notes) ~= nil
  entities.reorder_ages(listed, patches)
  for _, made in ipairs(patches) do
    for _, edit in ipairs(made.edits.cell) do
      touched[#touched + 1] = edit.old and edit.new[2]
    end
  end
  for _, fn in ipairs(touched) do
    runs_old_code = runs_old_code or not code.is_being_replaced(fn)
  end
  return notes, runs_old_code
end

return patch
