-- Diffs two build graphs into a patch, expressed in terms of the live game's objects.
--
-- A matched object of the new build stands for the old one, and is dropped. The exception is a closure whose code has
-- changed: it takes over the old one's upvalues (cells), and then replaces it. Unmatched objects are adopted unchanged.

local code = require("reload/code")
local dropped = require("reload/dropped")
local entities = require("reload/entities")
local identities = require("reload/identities")
local journal = require("core/journal")
local modules = require("sandbox/modules")
local renames = require("reload/renames")
local table_new = require("luajit/tables").new
local view = require("reload/view")

local diff = journal.exclude_from_snapshot {}

---@class Patch
---@field base BuildGraph
---@field graph BuildGraph The new build, with the game's objects in place of those that matched.
---@field edits table<Kind, Edit[]>
---@field removed { entity: table[], activity: table[] }
---@field revived { entity: table[], activity: table[] } Removed by an earlier edit, and put back.
---@field dropped any[] All the objects that only the old build makes.
---@field keeps_dropped boolean Whether a later edit can bring those back.
---@field keeps_values? boolean What play has changed stays as it is.
---@field adopted table<any, true>
---@field identities Identities
---@field cameras table[] Those that both builds have.
---@field replaced table<any, any> From old object (usually a closure) to its replacement, for the whole merge.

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
---@param is_rebase? boolean The new closures have not been joined to the live upvalues.
---@return any[]
local function translate(base, new, to_base, is_rebase)
  local views, changed = table_new(0, new.size), {}
  for object, own in pairs(new.views) do
    local old = to_base[object]
    local old_view = old and base.views[old]
    -- A cell takes its name from the closure in its view, so it gets an edited one if it has any.
    local has_new_holder = getmetatable(own) == view.OF_KIND.cell and not to_base[own[2]]
    if old_view and not has_new_holder and view.translates_to(old_view, own, to_base) then
      views[old] = old_view
    else
      own = view.translated(own, to_base)
      if old_view and is_rebase and view.kind(own) == "cell" then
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
  for _, list in ipairs { new.closures, new.bulks, new.entities, new.activities } do
    translate_list(list, to_base)
  end
  for index, footprint in ipairs(new.footprints) do
    new.footprints[index] = view.translated(footprint, to_base)
  end
  for _, expansion in ipairs(new.expansions) do
    translate_list(expansion.tables, to_base)
    translate_list(expansion.links, to_base)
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

---@param object any
---@param old table
---@param new table
---@return Moves?
local function moves_in(object, old, new)
  local kind = view.kind(new)
  return (kind == "table" or kind == "class" or kind == "entity")
      and renames.of_keys(code.renames(), old, new, modules.is_globals(object))
    or nil
end

---The old view of an object that predates both builds: its state before the new build, plus the old build's writes.
---That way each build counts only for the keys that it changed.
---@return table, Moves?
local function old_view_of_preexisting(object, base, new)
  local old, written = view.translated(new.before[object] or new.untouched[object], {}), base.views[object]
  local moves = written and moves_in(object, written, new.views[object] or new.untouched[object])
  for key in pairs(written and view.differences(base.before[object] or {}, written) or {}) do
    old[moves and moves[key] or key] = written[key]
  end
  return old, moves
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
    local old, moves
    if is_preexisting then
      old, moves = old_view_of_preexisting(object, base, new)
      old = view.translated(old, made.replaced)
    elseif taken[object] then
      old = view.translated(base.views[object], made.replaced)
      moves = moves_in(object, old, own)
      renames.move_keys(old, moves)
    end
    local keys, kind = view.differences(old or {}, own), view.kind(own)
    if keys or moves or not old then
      by_object[object] = {
        object = object,
        kind = kind,
        old = old,
        new = own,
        keys = keys or {},
        info = new.class_info[object],
        moves = moves,
      }
      made.adopted[object], has_table_edits = not old or nil, has_table_edits or (old and kind == "table")
    end
  end

  -- Rust has its own copy of an entity's points, viewport and the like.
  for _, handle in ipairs(has_table_edits and new.entities or {}) do
    local own = new.views[handle]
    for key, value in pairs(own) do
      if type(value) == "table" and by_object[value] and entities.private_name(key) then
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
function diff.rebase(base, new, matches)
  translate(base, new, matches.to_base, true)
  dropped.attach(new, base.dropped)
end

---@param base BuildGraph
---@param new BuildGraph
---@param matches Matches
---@param replaced table
---@param play Play
---@return Patch
function diff.between(base, new, matches, replaced, play)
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
      not (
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

  made.removed, made.revived = {}, {}
  for kind, field in pairs { entity = "entities", activity = "activities" } do
    made.removed[kind], made.revived[kind] = {}, {}
    for _, object in ipairs(base[field]) do
      made.removed[kind][#made.removed[kind] + 1] = not taken[object] and object or nil
    end
    for _, object in ipairs(base.dropped and new[field] or {}) do
      made.revived[kind][#made.revived[kind] + 1] = base.dropped.ages[object] and object or nil
    end
  end
  made.dropped, made.keeps_dropped = dropped.find(base, taken), play.keeps_dropped
  made.keeps_values = play.keeps_values
  for parent in pairs(new.children) do
    local camera = new.views[parent] and new.views[parent][entities.CAMERA]
    made.cameras[#made.cameras + 1] = camera and taken[camera] and camera or nil
  end
  if play.keeps_dropped and play.has_begun then
    dropped.remember(made, taken)
  end
  new.untouched = nil
  return made
end

return diff
