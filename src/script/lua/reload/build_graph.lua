-- The build graph: a flat view (view.lua) of each object that a build created or changed. That covers tables, closures,
-- upvalues, coroutines, classes, entities, handlers and runs.
--
-- The script-visible heap is walked before and after the build. The graph keeps the new objects, and the older ones
-- whose views differ. Entities, handlers and runs need not be reachable, so the engine logs them in core/journal.lua as
-- they are created, each entity with the lines that created it. Outside a build, that costs one test of a flag.
--
-- Closures share upvalues, so each upvalue is an object of its own, a "cell", identified by `debug.upvalueid`. A
-- closure's view maps names to cells. A cell's view is its value, a closure that has it, and its index in that closure.

local actions = require("input/actions")
local activities = require("reload/activities")
local api = require("game/api")
local bindings = require("bindings")
local context = require("core/context")
local director = require("scene/director")
local entities = require("reload/entities")
local handle = require("entity/handle")
local journal = require("core/journal")
local modules = require("sandbox/modules")
local objects = require("reload/objects")
local order = require("luajit/order")
local preload = require("scene/preload")
local sandbox = require("sandbox/globals")
local save = require("storage/save")
local scene_stack = require("core/scene_stack")
local snapshot = require("reload/snapshot")
local store = require("entity/store")
local table_new = require("luajit/tables").new
local view = require("reload/view")
local voices = require("audio/voices")

local IS_OBJECT, OF_KIND = snapshot.IS_OBJECT, view.OF_KIND

local build_graph = journal.exclude_from_snapshot {}

---@class BuildGraph
---@field views table<any, table> Of the objects that the build made, and of older ones that it changed.
---@field size integer Approximate number of views.
---@field entries integer Approximate number of keys in all the views.
---@field before table<any, table> The views of the older objects from before the build.
---@field class_info table<table, ClassInfo> By class.
---@field closures function[]
---@field entities table[] In creation order.
---@field origins table<table, string> By entity: the call stack that created it.
---@field children table<table, table[]> By parent, for each parent of one of `entities`.
---@field activities table[] In creation order.
---@field untouched? table<any, table> The views of older objects that the build did not change. Dropped by `trim`.
---@field first_serial integer As in its log.
---@field record? SceneRecord
---@field outcome? userdata The settings and the random state after the build.

local ROOTS = {
  sandbox.env,
  modules.values,
  modules.paths,
  modules.mods,
  api.ms,
  actions.bound,
  actions.axes,
  director.pending,
  preload.held,
  save.migrations,
  voices.playing,
  voices.bus_volumes,
}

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

---@param log BuildLog
---@param is_wanted fun(value: any, kind: Kind): boolean
---@return BuildGraph
local function walk(log, is_wanted)
  local views, class_info, closures = table_new(0, log.before and log.expected_size or 0), {}, {}
  local queue, queued, unwanted, cells, entries = {}, 0, {}, 0, 0
  local function enqueue(value, kind)
    queued = queued + 1
    views[value], queue[queued] = OF_KIND[kind], value
  end
  local function visit(value)
    if IS_OBJECT[type(value)] and not unwanted[value] and not views[value] then
      local kind = kind_of(value)
      if not journal.excluded[value] and is_wanted(value, kind) then
        enqueue(value, kind)
      else
        unwanted[value] = true
      end
    end
  end
  for kind, list in pairs { entity = log.entities, activity = log.activities } do
    for _, made in ipairs(list) do
      enqueue(made, kind)
    end
  end
  for _, list in ipairs { ROOTS, log.roots } do
    for _, root in ipairs(list) do
      visit(root)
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
      if not views[cell] then
        views[cell], cells = setmetatable({ value, fn, index }, OF_KIND.cell), cells + 1
        visit(value)
      end
    end
    closures[#closures + 1] = fn
    return own
  end

  for _, object in ipairs(queue) do
    local meta = views[object]
    local kind = meta.kind
    local own = kind == "closure" and view_closure(object)
      or kind == "entity" and entities.view(object)
      or kind == "activity" and activities.view(object, log.notes[object])
      or objects.view[kind](object)
    local is_weak = getmetatable(own) ~= nil
    views[object] = is_weak and own or setmetatable(own, meta)
    if kind == "class" then
      class_info[object] = store.class_info[object]
    end
    -- The walk before a build does not follow weak tables, so that it does not keep their contents alive.
    if log.before or not is_weak then
      -- Following an entity's parent would pull in the whole tree.
      local skipped = kind == "entity" and entities.PARENT
      for key, value in next, own do
        entries = entries + 1
        visit(key)
        if key ~= skipped or not skipped then
          visit(value)
        end
      end
    end
  end
  return {
    views = views,
    class_info = class_info,
    closures = closures,
    size = queued + cells,
    entries = entries,
  }
end

---Starts logging a build, and takes the views of the objects that already exist.
---@param seen table The objects that are known to exist already.
---@param record? SceneRecord
---@param change? Change
---@param recorded_inputs? table
---@return BuildLog
function build_graph.begin(seen, record, change, recorded_inputs)
  local log =
    { record = record, entities = {}, origins = {}, activities = {}, notes = {}, modules = {}, inputs = {} }
  log.seen, log.recorded_inputs, log.roots = seen, recorded_inputs or {}, { change }
  log.claims, log.first_serial = {}, order.serial()
  log.before = walk(log, function(_, kind)
    return kind ~= "record"
  end)
  context.build_log = log
  return log
end

---Stops logging, and returns the build's graph.
---@param log BuildLog
---@param expected_size? integer
---@return BuildGraph
function build_graph.finish(log, expected_size)
  context.build_log, log.expected_size = false, expected_size
  local earlier = log.before.views
  log.roots[#log.roots + 1] = log.record
  local graph = walk(log, function(value, kind)
    if earlier[value] or rawequal(value, log.record) then
      return true
    elseif kind == "entity" or kind == "activity" then
      return (log.origins[value] or log.notes[value]) ~= nil
    end
    return not log.seen[value] and not (kind == "record" and value.slot)
  end)
  graph.before, graph.untouched, graph.first_serial = {}, {}, log.first_serial
  for object, before in pairs(earlier) do
    local after = graph.views[object]
    if after and view.differences(before, after) then
      graph.before[object] = before
    elseif after then
      graph.views[object], graph.untouched[object] = nil, after
    end
  end
  graph.entities, graph.origins, graph.activities, graph.record =
    log.entities, log.origins, log.activities, log.record
  graph.children, graph.outcome = entities.children_by_parent(log.entities), bindings.save_outcome()
  return graph
end

---Releases the data that only a diff needs.
---@param graph BuildGraph
function build_graph.trim(graph)
  local closures = {}
  for _, fn in ipairs(graph.closures) do
    closures[#closures + 1] = not graph.untouched[fn] and fn or nil
  end
  for class in pairs(graph.class_info) do
    graph.class_info[class] = graph.views[class] and graph.class_info[class] or nil
  end
  graph.untouched, graph.closures = nil, closures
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
      graph.size = graph.size + 1
    elseif before and with_changes then
      for key in pairs(view.differences(before, after) or {}) do
        if with_changes == "all" or own[key] == nil then
          own[key] = after[key]
        end
      end
    end
  end
  for _, name in ipairs(with_changes and { "closures", "entities", "activities" } or {}) do
    table.move(other[name], 1, #other[name], #graph[name] + 1, graph[name])
  end
  for parent, children in pairs(with_changes and other.children or {}) do
    graph.children[parent] = graph.children[parent] or children
  end
end

return build_graph
