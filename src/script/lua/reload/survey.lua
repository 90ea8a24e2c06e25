-- What a build made and changed, as scripts see it.
--
-- Each object has a view: a flat table of all that the merge compares. A closure's holds its variables, which
-- are objects of their own ("cells", known by `debug.upvalueid`), since closures share them.

local actions = require("actions")
local activities = require("reload/activities")
local api = require("api")
local director = require("director")
local entities = require("reload/entities")
local handle = require("handle")
local host = require("host")
local journal = require("journal")
local modules = require("modules")
local moment = require("reload/moment")
local objects = require("reload/objects")
local preload = require("preload")
local sandbox = require("sandbox")
local sequence = require("reload/sequence")
local stack = require("stack")
local store = require("store")

local IS_OBJECT = moment.IS_OBJECT

local survey = journal.fix {}

---@alias Kind "table"|"class"|"record"|"entity"|"activity"|"closure"|"cell"|"thread"|"foreign"

---@class Product
---@field views table<any, table> Of the objects that the build made, and of older ones that it changed.
---@field kinds table<any, Kind>
---@field before table<any, table> For the older ones: their views when it began.
---@field holders table<any, function> For each cell, a closure that has it,
---@field holder_indices table<any, integer> and where.
---@field natures table<table, Nature> By class.
---@field closures function[]
---@field entities table[] As made.
---@field origins table<table, string>
---@field children table<table, table[]> Of each parent of those.
---@field activities table[] As made.
---@field untouched? table<any, table> Until it is compared: the views of older objects that it left alone.
---@field record? Record
---@field outcome? userdata The settings and the random stream afterwards.

local ROOTS = {
  sandbox.env,
  modules.values,
  modules.paths,
  api.ms,
  actions.bound,
  actions.axes,
  director.pending,
  preload.held,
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
    or store.natures[value] and "class"
    or handle.inside(value) and "activity"
    or meta == stack.RECORD and "record"
    or "table"
end

---@param roots any[]
---@param log Log|{ notes: table }
---@param is_wanted fun(value: any, kind: Kind): boolean
---@return Product
local function walk(roots, log, is_wanted)
  local views, kinds, holders, holder_indices, natures, closures = {}, {}, {}, {}, {}, {}
  local queue, fixed = {}, journal.fixed
  local function visit(value)
    if IS_OBJECT[type(value)] and kinds[value] == nil then
      local kind = kind_of(value)
      kinds[value] = not fixed[value] and is_wanted(value, kind) and kind
      queue[#queue + 1] = kinds[value] and value or nil
    end
  end
  for _, list in ipairs { ROOTS, roots, log.entities, log.activities } do
    for _, root in ipairs(list) do
      visit(root)
    end
  end

  local function view_closure(fn)
    local view = { [objects.META] = getfenv(fn) }
    for index = 1, 255 do
      local name, value = debug.getupvalue(fn, index)
      if not name then
        break
      end
      local cell = debug.upvalueid(fn, index)
      view[name] = cell
      if not kinds[cell] then
        kinds[cell], views[cell], holders[cell], holder_indices[cell] = "cell", { value }, fn, index
        visit(value)
      end
    end
    closures[#closures + 1] = fn
    return view
  end

  for _, object in ipairs(queue) do
    local kind = kinds[object]
    local view = kind == "closure" and view_closure(object)
      or kind == "entity" and entities.view(object)
      or kind == "activity" and activities.view(object, log.notes[object])
      or objects.view[kind](object)
    views[object], natures[object] = view, store.natures[object]
    -- What was there before and is only held weakly must be free to go.
    for key, value in next, (log.before or not getmetatable(view)) and view or {} do
      visit(key)
      -- Or any one entity would lead to the whole tree.
      if key ~= entities.PARENT or kind ~= "entity" then
        visit(value)
      end
    end
  end
  return {
    views = views,
    kinds = kinds,
    holders = holders,
    holder_indices = holder_indices,
    natures = natures,
    closures = closures,
  }
end

---Opens a log.
---@param seen table<any, true> What exists, as far as that is known.
---@param record? Record
---@param change? Change
---@param earlier_tape? table
---@return Log
function survey.begin(seen, record, change, earlier_tape)
  local log =
    { record = record, entities = {}, origins = {}, activities = {}, notes = {}, modules = {}, tape = {} }
  log.seen, log.earlier_tape, log.roots = seen, earlier_tape or {}, { change }
  log.before = walk(log.roots, log, function(_, kind)
    return kind ~= "record"
  end)
  journal.log = log
  return log
end

---Closes a log.
---@param log Log|{ roots: any[] }
---@return Product
function survey.finish(log)
  journal.log = false
  local earlier = log.before.views
  log.roots[#log.roots + 1] = log.record
  local product = walk(log.roots, log, function(value, kind)
    if earlier[value] or rawequal(value, log.record) then
      return true
    elseif kind == "entity" or kind == "activity" then
      return (log.origins[value] or log.notes[value]) ~= nil
    end
    return not log.seen[value] and not (kind == "record" and value.slot)
  end)
  product.before, product.untouched = {}, {}
  for object, before in pairs(earlier) do
    local view = product.views[object]
    if view and objects.differences(before, view) then
      product.before[object] = before
    elseif view then
      product.views[object], product.untouched[object] = nil, view
    end
  end
  product.entities, product.origins, product.activities, product.record =
    log.entities, log.origins, log.activities, log.record
  product.children, product.outcome = entities.families(log.entities), host.save_outcome()
  return product
end

---Lets go of what only a comparison needs.
---@param product Product
function survey.trim(product)
  local views = product.views
  for _, name in ipairs { "kinds", "holders", "holder_indices", "natures" } do
    local kept = {}
    for object, value in pairs(product[name]) do
      kept[object] = views[object] and value or nil
    end
    product[name] = kept
  end
  product.untouched, product.closures = nil, sequence.within(product.closures, views)
end

---Adds what another build made to a product, where it serves only to recognise those objects again.
---@param product Product
---@param other Product
---@param with_changes? "all"|"new keys" Also what the other did to older objects, and its entities.
function survey.absorb(product, other, with_changes)
  for object, view in pairs(other.views) do
    local before, kind = other.before[object], other.kinds[object]
    if
      not product.views[object] and (with_changes or not before and kind ~= "entity" and kind ~= "activity")
    then
      for _, name in ipairs { "views", "before", "kinds", "holders", "holder_indices", "natures", "origins" } do
        product[name][object] = other[name][object]
      end
    elseif before and with_changes then
      local own = product.views[object]
      for key in pairs(objects.differences(before, view) or {}) do
        if with_changes == "all" or own[key] == nil then
          own[key] = view[key]
        end
      end
    end
  end
  for _, name in ipairs(with_changes and { "closures", "entities", "activities" } or {}) do
    table.move(other[name], 1, #other[name], #product[name] + 1, product[name])
  end
  for parent, children in pairs(with_changes and other.children or {}) do
    product.children[parent] = product.children[parent] or children
  end
end

return survey
