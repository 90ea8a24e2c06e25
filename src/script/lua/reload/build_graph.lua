-- The build graph: a flat view (view.lua) of each object that a build created or changed. That covers tables, closures,
-- upvalues, coroutines, classes, entities, handlers and runs.
--
-- The older objects that it changed are found by comparing the game with a snapshot, and the new ones by a walk from
-- those. Entities, handlers and runs need not be reachable, so the engine logs them in core/journal.lua as they are
-- created, each entity with the lines that created it. Outside a build, that costs one test of a flag.
--
-- Closures share upvalues, so each upvalue is an object of its own, a "cell", identified by `debug.upvalueid`. A
-- closure's view maps names to cells. A cell's view is its value, a closure that has it, and its index in that closure.

local activities = require("reload/activities")
local bindings = require("bindings")
local bulk = require("reload/bulk")
local context = require("core/context")
local entities = require("reload/entities")
local handle = require("entity/handle")
local heap = require("luajit/heap")
local journal = require("core/journal")
local objects = require("reload/objects")
local order = require("luajit/order")
local scene_stack = require("core/scene_stack")
local snapshot = require("reload/snapshot")
local store = require("entity/store")
local table_new = require("luajit/tables").new
local view = require("reload/view")

local IS_OBJECT, OF_KIND = snapshot.IS_OBJECT, view.OF_KIND

local build_graph = journal.exclude_from_snapshot {}

---@class BuildGraph
---@field views table<any, table> Of the objects that the build made, and of older ones that it changed.
---@field size integer Approximate number of views.
---@field bytes integer Approximate memory use.
---@field before table<any, table> The views of the older objects from before the build.
---@field class_info table<table, ClassInfo> By class.
---@field closures function[]
---@field bulks table[] The roots of bulk data, some of which may have been expanded since.
---@field expansions Expansion[]
---@field entities table[] In creation order.
---@field origins table<table, string> By entity: the call stack that created it.
---@field children table<table, table[]> By parent, for each parent of one of `entities`.
---@field activities table[] In creation order.
---@field footprints Footprint[]
---@field untouched? table<any, table> The views of the older objects that only its last run changed.
---@field dropped? Dropped What recent edits have removed.
---@field first_serial integer As in its log.
---@field record? SceneRecord
---@field outcome? userdata The settings and the random state after the build.

local BYTES_PER_VIEW, BYTES_PER_ENTRY = 500, 32

---@param value any
---@return Kind
local function kind_of(value)
  if type(value) == "function" then
    return (getfenv(value) ~= _G or journal.wrappers[value]) and "closure" or "foreign"
  elseif type(value) == "thread" then
    return "thread"
  end
  local meta = debug.getmetatable(value)
  return not meta and "table"
    or store.is_entity(value) and "entity"
    or store.class_info[value] and "class"
    or handle.inside(value) and "activity"
    or meta == scene_stack.RECORD and "record"
    or "table"
end

---@param holder function
---@param index integer
---@return table
local function view_cell(holder, index)
  return setmetatable({ (select(2, debug.getupvalue(holder, index))), holder, index }, OF_KIND.cell)
end

---The present view of an object that is older than the build.
---@param object any
---@param earlier? table Another view of it, which a cell needs.
---@return table
local function view_older(object, earlier)
  if type(object) == "userdata" then
    return view_cell(unpack(assert(earlier), 2, 3))
  end
  local kind = kind_of(object)
  local own = kind == "entity" and entities.view(object) or objects.view[kind](object)
  return getmetatable(own) and own or setmetatable(own, OF_KIND[kind])
end

---The older objects that may have changed, with their present views.
---@param log BuildLog
---@param changes Changed[]
---@param made table<any, true>
---@return table<any, table> views, boolean has_entities
local function view_changed(log, changes, made)
  local views, is_changed = {}, {}
  for _, changed in ipairs(changes) do
    for index = 1, changed.visible do
      is_changed[changed.objects[index]] = true
    end
  end
  is_changed[store.fields], is_changed[store.private], is_changed[store.datas] = nil, nil, nil
  local slots = log.from.state and bindings.changed_slots(log.from.state) or {}
  for slot = 1, #store.handles do
    local fields, private = store.fields[slot], store.private[slot]
    if
      (fields or private) and (is_changed[fields] or is_changed[private] or made[fields] or made[private])
    then
      is_changed[fields or false], is_changed[private or false] = nil, nil
      slots[#slots + 1] = log.from.state and slot or nil
    end
  end
  for _, slot in ipairs(slots) do
    local entity = store.handles[slot] or store.destroyed[slot]
    if entity and not log.origins[entity] then
      views[entity] = view_older(entity)
    end
  end
  local has_entities = next(views) ~= nil
  for object in pairs(is_changed) do
    for index = 1, type(object) == "function" and debug.getinfo(object, "u").nups or 0 do
      views[debug.upvalueid(object, index)] = view_cell(object, index)
    end
    views[object] = type(object) == "table" and view_older(object) or nil
  end
  return views, has_entities
end

---Adds the views of the new objects to a graph that has those of the older ones.
---@param graph BuildGraph
---@param log BuildLog
---@param made table<any, true>
local function add_new_objects(graph, log, made)
  local views, closures, queue, queued, cells, entries = graph.views, graph.closures, {}, 0, 0, 0
  local function enqueue(value, kind)
    queued = queued + 1
    views[value], queue[queued] = OF_KIND[kind], value
  end
  local function visit(value)
    if IS_OBJECT[type(value)] and not views[value] and made[value] then
      local kind = kind_of(value)
      local is_logged = kind == "entity" or kind == "activity" or (kind == "record" and value.slot)
      if not is_logged and not journal.excluded[value] then
        enqueue(value, kind)
      end
    end
  end
  local found = {}
  local function visit_contents(own)
    for index = 1, heap.find_in(own, made, views, found) do
      visit(found[index])
    end
  end
  local function view_closure(fn)
    local own = { [view.META] = getfenv(fn) }
    for index = 1, 255 do
      local name, value = debug.getupvalue(fn, index)
      if not name then
        break
      end
      local cell = debug.upvalueid(fn, index)
      own[name] = cell
      if not views[cell] and made[cell] then
        views[cell], cells = setmetatable({ value, fn, index }, OF_KIND.cell), cells + 1
        visit(value)
      end
    end
    closures[#closures + 1] = fn
    return own
  end

  for _, entity in ipairs(log.entities) do
    enqueue(entity, "entity")
  end
  for _, activity in ipairs(log.activities) do
    enqueue(activity, "activity")
  end
  if log.record then
    enqueue(log.record, "record")
  end
  for object in pairs(graph.before) do
    visit_contents(views[object])
  end
  for _, object in ipairs(queue) do
    local meta = views[object]
    local kind = meta.kind
    local own, count
    if kind == "table" then
      own, count = objects.view.table(object)
      local whole = bulk.view(object, count or 0, made, views)
      own, entries = whole or own, entries + (whole and 0 or count)
      graph.bulks[#graph.bulks + 1] = whole and object
    else
      own = kind == "closure" and view_closure(object)
        or kind == "entity" and entities.view(object)
        or kind == "activity" and activities.view(object, log.notes[object])
        or objects.view[kind](object)
      graph.class_info[object] = kind == "class" and store.class_info[object] or nil
    end
    views[object] = getmetatable(own) and own or setmetatable(own, meta)
    visit_contents(own)
  end
  graph.size = queued + cells
  graph.bytes = graph.size * BYTES_PER_VIEW + entries * BYTES_PER_ENTRY + bulk.bytes_of(graph)
end

---Starts logging a build.
---@param from Snapshot The game must be in this state.
---@param record? SceneRecord
---@param recorded_inputs? table
---@return BuildLog
function build_graph.begin(from, record, recorded_inputs)
  local log =
    { record = record, entities = {}, origins = {}, activities = {}, notes = {}, modules = {}, inputs = {} }
  log.from, log.recorded_inputs, log.frames, log.footprints = from, recorded_inputs or {}, {}, {}
  log.claims, log.first_serial, log.marker = {}, order.serial(), {}
  context.build_log = log
  return log
end

---Stops logging, and returns the build's graph.
---@param log BuildLog
---@param last? BuildGraph The graph of its last run.
---@param beyond? Changed What it changed among the objects that a partial snapshot lacks.
---@return BuildGraph
function build_graph.finish(log, last, beyond)
  context.build_log = false
  local made, changes = heap.made_since(log.marker), { snapshot.changed(log.from), beyond }
  local graph = { views = table_new(0, last and last.size or 0), before = {}, untouched = {} }
  graph.class_info, graph.closures, graph.bulks, graph.expansions = {}, {}, {}, {}
  local after, has_entities = view_changed(log, changes, made)
  snapshot.look_back(changes, has_entities and log.from.state or nil, function()
    for object, own in pairs(after) do
      local before = view_older(object, own)
      if view.differences(before, own) then
        graph.views[object], graph.before[object] = own, before
      end
    end
  end)
  for object, before in pairs(last and last.before or {}) do
    graph.untouched[object] = not graph.before[object] and view_older(object, before) or nil
  end
  for _, older in ipairs { graph.before, graph.untouched } do
    for object in pairs(older) do
      graph.class_info[object] = store.class_info[object]
    end
  end
  add_new_objects(graph, log, made)
  graph.entities, graph.origins, graph.activities, graph.record =
    log.entities, log.origins, log.activities, log.record
  graph.children, graph.outcome = entities.children_by_parent(log.entities), bindings.save_outcome()
  graph.first_serial, graph.footprints = log.first_serial, log.footprints
  return graph
end

---Adds the objects that another build created to a graph, so that they can be matched.
---@param graph BuildGraph
---@param other BuildGraph
---@param with_changes? "all"|"new keys" Also adds its entities, its activities and its changes to older objects.
function build_graph.absorb(graph, other, with_changes)
  for object, after in pairs(other.views) do
    local before, kind, own = other.before[object], view.kind(after), graph.views[object]
    if not own and (with_changes or not before and kind ~= "entity" and kind ~= "activity") then
      for _, name in ipairs { "views", "before", "class_info", "origins" } do
        graph[name][object] = other[name][object]
      end
      graph.size, graph.bulks[#graph.bulks + 1] = graph.size + 1, kind == "bulk" and object or nil
    elseif before and with_changes and view.kind(own) == kind then
      for key in pairs(view.differences(before, after) or {}) do
        if with_changes == "all" or own[key] == nil then
          own[key] = after[key]
        end
      end
    end
  end
  for _, name in ipairs(with_changes and { "closures", "entities", "activities", "footprints" } or {}) do
    table.move(other[name], 1, #other[name], #graph[name] + 1, graph[name])
  end
  for parent, children in pairs(with_changes and other.children or {}) do
    graph.children[parent] = graph.children[parent] or children
  end
  graph.bytes = graph.bytes + other.bytes
end

return build_graph
