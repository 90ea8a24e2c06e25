-- The difference between two builds, said in terms of the game's own objects, and its application.
--
-- A matched object of the new build stands for the old one, and is dropped. A closure is the exception if its
-- code changed: it takes over the old one's variables, and then its place. The rest are adopted as they are.

local actions = require("actions")
local activities = require("reload/activities")
local code = require("reload/code")
local entities = require("reload/entities")
local host = require("host")
local journal = require("journal")
local moment = require("reload/moment")
local native = require("native")
local objects = require("reload/objects")
local pads = require("pads")
local runs = require("runs")
local stack = require("stack")
local survey = require("reload/survey")
local upgrade = require("reload/upgrade")

local patch = journal.fix {}

---@class Patch
---@field base Product
---@field product Product The new build, with the game's objects in place of those that matched.
---@field edits table<Kind, Edit[]>
---@field removed { entity: table[], activity: table[] }
---@field adopted table<any, true>
---@field cameras table[] Those that both builds have.
---@field replaced table<any, any> For the whole merge: what takes the place of which closure.

local PLAIN_KINDS = { "table", "cell", "closure", "thread", "class" }

---@param view table
---@param map table
---@return table
local function translated(view, map)
  local moved
  for key, value in next, view do
    if map[value] then
      view[key] = map[value]
    end
    if map[key] then
      moved = moved or {}
      moved[key] = view[key]
    end
  end
  for key, value in next, moved or {} do
    view[key], view[map[key]] = nil, value
  end
  return view
end

---Joins a new closure to the variables that the game has, and says whether the old one can stay.
---@return boolean
local function join(fn, view, base, to_base)
  local old = to_base[fn]
  local can_stay = old ~= nil and code.proto_of(old) == code.proto_of(fn)
  for index = 1, 255 do
    local name = debug.getupvalue(fn, index)
    if not name then
      break
    end
    local cell = to_base[view[name]]
    if cell then
      debug.upvaluejoin(fn, index, base.holders[cell], base.holder_indices[cell])
    end
    can_stay = can_stay and base.views[old][name] == (cell or view[name])
  end
  return can_stay
end

---Makes a product speak of the game's objects.
---@param product Product
---@param map table
local function translate(product, map)
  for _, name in ipairs { "views", "kinds", "holders", "holder_indices", "natures", "origins", "children" } do
    local own = {}
    for object, value in pairs(product[name]) do
      if name == "views" or name == "children" then
        value = translated(value, map)
      end
      own[map[object] or object] = name == "holders" and map[value] or value
    end
    product[name] = own
  end
  for _, name in ipairs { "closures", "entities", "activities" } do
    translated(product[name], map)
  end
end

---An entity's `data` that the edit no longer sets still has what play put there.
---@param base Product
---@param new Product
---@param to_base table
---@param is_matched table<any, true>
local function keep_dropped_data(base, new, to_base, is_matched)
  for _, handle in ipairs(new.entities) do
    local data = to_base[handle] and base.views[to_base[handle]].data
    if
      data
      and base.views[data]
      and not base.before[data]
      and not is_matched[data]
      and new.views[handle].data == nil
    then
      local empty = {}
      new.views[handle].data, new.views[empty], new.kinds[empty] = empty, {}, "table"
      to_base[empty], is_matched[data] = data, true
    end
  end
end

---The old view of an object that both builds found in place. Each counts only for what it changed.
---@return table
local function old_view_of_older(object, base, new)
  local view = {}
  for key, value in next, new.before[object] or new.untouched[object] do
    view[key] = value
  end
  for key in
    pairs(base.views[object] and objects.differences(base.before[object] or {}, base.views[object]) or {})
  do
    view[key] = base.views[object][key]
  end
  return view
end

---@param made Patch
---@param is_matched table<any, true>
local function list_edits(made, is_matched)
  local base, new, by_object = made.base, made.product, {}
  local function compare(object, view)
    local old = is_matched[object] and base.views[object] or nil
    if new.before[object] or new.untouched[object] then
      old = old_view_of_older(object, base, new)
    end
    local keys = objects.differences(old and translated(old, made.replaced) or {}, view)
    made.adopted[object] = not old or nil
    if keys or not old then
      local edit = { object = object, kind = new.kinds[object], old = old, new = view, keys = keys or {} }
      edit.holder, edit.index, edit.nature =
        new.holders[object], new.holder_indices[object], new.natures[object]
      by_object[object] = edit
    end
  end
  for object, view in pairs(new.views) do
    compare(object, view)
  end
  for object in pairs(base.before) do
    if new.untouched[object] then
      compare(object, new.untouched[object])
    end
  end

  -- Rust has its own copy of an entity's points, viewport and the like.
  for _, handle in ipairs(new.entities) do
    local view = new.views[handle]
    for key, value in pairs(view) do
      if
        by_object[value]
        and new.kinds[value] == "table"
        and entities.is_engine_field(new, view[entities.CLASS], key)
      then
        by_object[handle] = by_object[handle]
          or { object = handle, kind = "entity", old = base.views[handle], new = view, keys = {} }
        by_object[handle].keys[key] = true
      end
    end
  end
  for _, list in ipairs { new.entities, new.activities } do
    for _, object in ipairs(list) do
      local edits = made.edits[new.kinds[object]]
      edits[#edits + 1], by_object[object] = by_object[object], nil
    end
  end
  for _, edit in pairs(by_object) do
    table.insert(made.edits[edit.kind], edit)
  end
end

---Makes `new` the record of the game's objects in place of `base`, and changes none of them.
---@param base Product
---@param new Product
---@param to_base table
function patch.rebase(base, new, to_base)
  for _, fn in ipairs(new.closures) do
    join(fn, new.views[fn] or new.untouched[fn], base, to_base)
  end
  translate(new, to_base)
  for cell, holder in pairs(base.holders) do
    if new.holders[cell] then
      new.holders[cell], new.holder_indices[cell] = holder, base.holder_indices[cell]
    end
  end
  survey.trim(new)
end

---@param base Product
---@param new Product
---@param to_base table
---@param replaced table
---@return Patch
function patch.between(base, new, to_base, replaced)
  local made = { base = base, product = new, replaced = replaced, adopted = {}, cameras = {}, edits = {} }
  for _, kind in ipairs { "entity", "activity", "record", "foreign", unpack(PLAIN_KINDS) } do
    made.edits[kind] = {}
  end
  local is_matched = {}
  for _, old in pairs(to_base) do
    is_matched[old] = true
  end
  keep_dropped_data(base, new, to_base, is_matched)
  local successors = {}
  for _, fn in ipairs(new.closures) do
    if new.views[fn] and not join(fn, new.views[fn], base, to_base) and to_base[fn] then
      successors[fn] = to_base[fn]
    end
  end
  for fn, old in pairs(successors) do
    replaced[old], to_base[fn] = fn, nil
  end
  translate(new, to_base)
  list_edits(made, is_matched)

  made.removed = { entity = {}, activity = {} }
  for _, list in ipairs { base.entities, base.activities } do
    for _, object in ipairs(list) do
      if not is_matched[object] then
        table.insert(made.removed[base.kinds[object]], object)
      elseif new.views[object].camera and is_matched[new.views[object].camera] then
        table.insert(made.cameras, new.views[object].camera)
      end
    end
  end
  survey.trim(new)
  return made
end

---@param made Patch
local function apply(made)
  local record, outer =
    made.product.record, --[[@as Record]]
    stack.building
  stack.building = not record.is_over and record or nil
  local put_cameras_back = entities.pin_cameras(made)
  host.merge_outcome(made.base.outcome, made.product.outcome)
  for _, kind in ipairs(PLAIN_KINDS) do
    for _, edit in ipairs(made.edits[kind]) do
      objects.write[kind](edit, made)
      if rawequal(edit.object, actions.bound) then
        actions.follow_bindings()
      end
    end
  end
  entities.apply(made)
  activities.apply(made)
  put_cameras_back()
  for _, edit in ipairs(made.edits.record) do
    objects.write.record(edit, made)
  end
  stack.building = outer
end

---Applies patches to the game as it stands, and gives all its closures the new code.
---@param patches Patch[]
---@param root? table What else to look through.
---@return table<string, true> notes On what keeps its old code.
function patch.apply_all(patches, root)
  for _, made in ipairs(patches) do
    apply(made)
  end
  for _, made in ipairs(patches) do
    for _, edit in ipairs(made.edits.class) do
      if edit.old then
        objects.follow_class(edit, made)
      end
    end
  end
  pads.dead_zone = host.setting("dead_zone")
  native.release_destroyed(native.destroyed_count())
  runs.release()

  local listed, replaced, notes = moment.list(root), patches[1].replaced, {}
  upgrade.closures(listed, replaced, notes)
  moment.replace(listed, replaced)
  upgrade.threads(listed, notes)
  entities.reorder_ages(listed, patches)
  jit.flush()
  return notes
end

return patch
