-- What recent merges took from the state of play, so that an edit which returns to the earlier text can give it back:
-- overwritten values, the contents of lists, and removed entities, handlers and runs.
--
-- The list of merges is game state, so each build's snapshot has the merges that were applied to that snapshot.

local bindings = require("bindings")
local code = require("reload/code")
local dropped = require("reload/dropped")
local events = require("entity/events")
local handle = require("entity/handle")
local journal = require("core/journal")
local renames = require("reload/renames")
local runs = require("entity/runs")
local sequence = require("reload/sequence")
local store = require("entity/store")
local view = require("reload/view")

local undo = {}

---What one merge took. It does not change once that has ended.
---@class Taken
---@field renamed Moves The fields that it renamed.
---@field values table<any, table<any, { built: any, live: any }>> By object and key.
---@field lists table<table, { built: any[], live: any[]?, merged: any[]? }>
---@field entities table<table, TakenEntity|false> False for one that play had destroyed.
---@field activities table<any, TakenActivity|false> By listener or run id. False for one that had ended.

---@class TakenEntity
---@field view table
---@field children table[]
---@field activities any[]

---@class TakenActivity
---@field owner table|false
---@field fn? function With `state`, for a listener.
---@field state? string
---@field copy? userdata With `references`, for a run.
---@field references? table

---@type Taken[] The newest first. The first is the merge in progress.
local merges = {}

---@param keeps boolean Otherwise all is forgotten, and nothing is kept of this merge.
function undo.begin(keeps)
  merges = table.move(merges, 1, keeps and dropped.MERGES_KEPT or 0, 2, {
    journal.exclude_from_snapshot {
      renamed = renames.total(code.renames(), "field"),
      values = {},
      lists = {},
      entities = {},
      activities = {},
    },
  })
end

---@param keeps boolean
function undo.finish(keeps)
  merges = keeps and merges or {}
end

---Like `view.same`, but an upgraded closure is the same as the one that it replaced.
---@param a any
---@param b any
---@return boolean
function undo.is_same(a, b)
  if type(a) == "function" and type(b) == "function" and getfenv(a) ~= _G and getfenv(b) ~= _G then
    return code.identity_of(a) == code.identity_of(b)
  end
  return view.same(a, b)
end

---Notes a value that the merge is about to overwrite. Returns the value to write in its place.
---@param object any
---@param key any
---@param old any As the old files built it.
---@param live any
---@param new any
---@return any
function undo.swap_value(object, key, old, live, new)
  local values = merges[1].values
  values[object] = values[object] or {}
  values[object][key] = values[object][key] or { built = old, live = live }
  for index = 2, #merges do
    for from, to in pairs(merges[index - 1].renamed) do
      if to == key then
        key = from
        break
      end
    end
    local taken = merges[index].values[object] and merges[index].values[object][key]
    if taken and view.same(taken.built, new) then
      return taken.live
    end
  end
  return new
end

---@param subject table
---@param built any[]
---@param live? any[] With `merged`, if the list was merged as a whole.
---@param merged? any[]
function undo.note_list(subject, built, live, merged)
  merges[1].lists[subject] = merges[1].lists[subject] or { built = built, live = live, merged = merged }
end

---What play had made of a list when it was last built like this, and what that edit left of it.
---@param subject table
---@param built any[]
---@return any[]? live, any[]? merged
function undo.find_list(subject, built)
  for index = 2, #merges do
    local taken = merges[index].lists[subject]
    if taken and sequence.equal(taken.built, built) then
      return taken.live, taken.merged
    end
  end
end

---@param listener Listener
local function take_listener(listener)
  merges[1].activities[listener] = listener.state ~= "done"
    and { owner = store.handles[listener.slot] or false, fn = listener.fn, state = listener.state }
end

---Call this before the entities and the activities are ended.
---@param views table<table, table|false> By entity: its present view, or false if it is destroyed.
---@param children table<table, table[]>
---@param handles table[] Of activities.
function undo.take(views, children, handles)
  local taken, slots, ids = merges[1], {}, {}
  for _, subject in ipairs(handles) do
    local inside = handle.inside(subject)
    if type(inside) == "table" then
      take_listener(inside)
    else
      ids[#ids + 1], taken.activities[inside] = inside, false
    end
  end
  for entity, own in pairs(views) do
    taken.entities[entity] = own and { view = own, children = children[entity], activities = {} }
    if own then
      slots[#slots + 1] = entity[0]
      events.materialise_implicit(entity[0])
      for _, listener in ipairs(events.listeners[entity[0]] or {}) do
        take_listener(listener)
        table.insert(taken.entities[entity].activities, listener)
      end
    end
  end
  for _, run in ipairs((slots[1] or ids[1]) and bindings.copy_runs(slots, ids) or {}) do
    local owner = store.handles[run.slot]
    taken.activities[run.id] = { owner = owner, copy = run.copy, references = runs.held[run.id] }
    table.insert(taken.entities[owner] and taken.entities[owner].activities or {}, run.id)
  end
end

---@param field "entities"|"activities"
---@param key any
---@return any taken, integer? merge
local function find(field, key)
  for index = 2, #merges do
    if merges[index][field][key] ~= nil then
      return merges[index][field][key], index
    end
  end
end

---@param entity table
---@return TakenEntity? # Nil if play had destroyed it.
function undo.find_entity(entity)
  local taken, index = find("entities", entity)
  local own = taken and taken.view
  for later = taken and index - 1 or 0, 1, -1 do
    own = renames.with_new_keys(own, merges[later].renamed)
  end
  return taken and { view = own, children = taken.children, activities = taken.activities } or nil
end

---Starts a handler or a run again where it was, if its owner lives.
---@param inside Listener|integer
function undo.resume_activity(inside)
  local taken = find("activities", inside) --[[@as TakenActivity?]]
  local owner = taken and taken.owner
  if not taken or owner and store.handles[owner[0]] ~= owner then
    return
  elseif type(inside) == "number" then
    bindings.restore_run(taken.copy, owner and owner[0])
    runs.restore_references(inside, taken.references)
  else
    events.restore(inside --[[@as Listener]], owner and owner[0] or events.GAME, taken.fn, taken.state)
  end
end

return undo
