-- What a build made and changed, as scripts see it.
--
-- A closure's view holds its variables, which are objects of their own since closures share them: "cells",
-- known by `debug.upvalueid`. A cell's view is its value, a closure that has it, and its index there.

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
local save = require("save")
local stack = require("stack")
local store = require("store")
local table_new = require("table.new")
local view = require("reload/view")
local voices = require("voices")

local IS_OBJECT, OF_KIND = moment.IS_OBJECT, view.OF_KIND

local survey = journal.fix {}

---@class Product
---@field views table<any, table> Of the objects that the build made, and of older ones that it changed.
---@field size integer Roughly how many views there are,
---@field entries integer and how many keys in them.
---@field before table<any, table> For the older ones: their views when it began.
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
    or store.natures[value] and "class"
    or handle.inside(value) and "activity"
    or meta == stack.RECORD and "record"
    or "table"
end

---@param log Log
---@param is_wanted fun(value: any, kind: Kind): boolean
---@return Product
local function walk(log, is_wanted)
  local views, natures, closures = table_new(0, log.before and log.expected_size or 0), {}, {}
  local queue, queued, unwanted, cells, entries = {}, 0, {}, 0, 0
  local function enqueue(value, kind)
    queued = queued + 1
    views[value], queue[queued] = OF_KIND[kind], value
  end
  local function visit(value)
    if IS_OBJECT[type(value)] and not unwanted[value] and not views[value] then
      local kind = kind_of(value)
      if not journal.fixed[value] and is_wanted(value, kind) then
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
      natures[object] = store.natures[object]
    end
    -- What was there before and is only held weakly must be free to go.
    if log.before or not is_weak then
      -- Any one entity's parent would lead to the whole tree.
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
  return { views = views, natures = natures, closures = closures, size = queued + cells, entries = entries }
end

---Opens a log.
---@param seen table What exists, as far as that is known.
---@param record? Record
---@param change? Change
---@param earlier_tape? table
---@return Log
function survey.begin(seen, record, change, earlier_tape)
  local log =
    { record = record, entities = {}, origins = {}, activities = {}, notes = {}, modules = {}, tape = {} }
  log.seen, log.earlier_tape, log.roots = seen, earlier_tape or {}, { change }
  log.claims = {}
  log.before = walk(log, function(_, kind)
    return kind ~= "record"
  end)
  journal.log = log
  return log
end

---Closes a log.
---@param log Log
---@param expected_size? integer
---@return Product
function survey.finish(log, expected_size)
  journal.log, log.expected_size = false, expected_size
  local earlier = log.before.views
  log.roots[#log.roots + 1] = log.record
  local product = walk(log, function(value, kind)
    if earlier[value] or rawequal(value, log.record) then
      return true
    elseif kind == "entity" or kind == "activity" then
      return (log.origins[value] or log.notes[value]) ~= nil
    end
    return not log.seen[value] and not (kind == "record" and value.slot)
  end)
  product.before, product.untouched = {}, {}
  for object, before in pairs(earlier) do
    local after = product.views[object]
    if after and view.differences(before, after) then
      product.before[object] = before
    elseif after then
      product.views[object], product.untouched[object] = nil, after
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
  local closures = {}
  for _, fn in ipairs(product.closures) do
    closures[#closures + 1] = not product.untouched[fn] and fn or nil
  end
  for class in pairs(product.natures) do
    product.natures[class] = product.views[class] and product.natures[class] or nil
  end
  product.untouched, product.closures = nil, closures
end

---Adds what another build made to a product, where it serves only to recognise those objects again.
---@param product Product
---@param other Product
---@param with_changes? "all"|"new keys" Also what the other did to older objects, and its entities.
function survey.absorb(product, other, with_changes)
  for object, after in pairs(other.views) do
    local before, kind, own = other.before[object], view.kind(after), product.views[object]
    if not own and (with_changes or not before and kind ~= "entity" and kind ~= "activity") then
      for _, name in ipairs { "views", "before", "natures", "origins" } do
        product[name][object] = other[name][object]
      end
      product.size = product.size + 1
    elseif before and with_changes then
      for key in pairs(view.differences(before, after) or {}) do
        if with_changes == "all" or own[key] == nil then
          own[key] = after[key]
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
