-- Views of activities (the handlers, modifiers, timers and tasks that a build starts), and how a patch is applied to
-- them. An activity is identified by its handle.

local bindings = require("bindings")
local classes = require("entity/classes")
local entities = require("reload/entities")
local events = require("entity/events")
local handle = require("entity/handle")
local journal = require("core/journal")
local native = require("native")
local runs = require("entity/runs")
local sequence = require("reload/sequence")
local store = require("entity/store")
local update = require("entity/update")

local activities = journal.exclude_from_snapshot {}

-- The run id that stands for a finished run.
local FINISHED_RUN = 0

---@param subject table
---@param note table? The arguments that it was created with, if this build created it.
---@return table
function activities.view(subject, note)
  local inside = handle.inside(subject)
  local state
  if type(inside) == "number" then
    state = native.is_run_over(inside) and "done" or native.is_run_paused(inside) and "paused"
  elseif inside.state ~= "on" and inside.state ~= "new" then
    state = inside.state == "done" and "done" or "paused"
  end
  if note and state then
    note.state = state
  end
  return note or {}
end

---The handles of some builds' activities, including dropped ones. Scripts may not hold them, but each state of the game
---binds them to handlers and runs of its own, so its snapshot must have them.
---@param holders { graph: BuildGraph }[]
---@return table[]
function activities.handles_of(holders)
  local handles = {}
  for _, holder in ipairs(holders) do
    for _, list in ipairs {
      holder.graph.activities,
      holder.graph.dropped and holder.graph.dropped.lists.activity,
    } do
      table.move(list, 1, #list, #handles + 1, handles)
    end
  end
  return handles
end

---@param view table
---@return integer|false
local function slot_of(view)
  return not view.owner and events.GAME or entities.slot_of(view.owner) or false
end

---@param view table
---@return function
local function handler_of(view)
  return view[1] or classes.updater(store.classes[view.owner[0]] --[[@as table]])
end

---@param subject table
---@param view table
local function start(subject, view)
  local slot = view.state ~= "done" and slot_of(view)
  if slot and view.queue == bindings.queues.animations then
    native.cancel_queue(slot, view.queue)
  end
  handle.rebind(
    subject,
    slot and (view.event and events.listen(slot, view.event, handler_of(view)) or runs.start_from(view))
      or FINISHED_RUN
  )
end

---@param edit Edit
local function write(edit)
  local subject, view = edit.object, edit.new
  if not edit.old or edit.old.state == "done" then
    start(subject, view)
  elseif subject.done then
    return
  elseif view.event then
    local listener = handle.inside(subject)
    listener.fn = handler_of(view)
    listener.owner = events.owner_of(listener.slot, listener.fn)
    update.changed(listener)
  else
    runs.start_from(view, handle.inside(subject))
  end
  if edit.keys.state then
    subject[({ done = "cancel", paused = "pause" })[view.state] or "resume"](subject)
  end
end

---The listeners and run ids behind a graph's handles, grouped by the engine list that holds them.
---@param graph BuildGraph
---@return table<integer, any[]> listeners_by_slot, table<integer, any[]> ids_by_queue
local function lists_of(graph)
  local listeners, ids = {}, {}
  for _, subject in ipairs(graph.activities) do
    local inside = handle.inside(subject)
    local lists, key = ids, graph.views[subject].queue
    if type(inside) == "table" then
      lists, key = listeners, inside.slot
    end
    if key then
      lists[key] = lists[key] or {}
      table.insert(lists[key], inside)
    end
  end
  return listeners, ids
end

---@param patch Patch
local function reorder(patch)
  local base_listeners, base_ids = lists_of(patch.base)
  local new_listeners, new_ids = lists_of(patch.graph)
  for slot, new in pairs(new_listeners) do
    local live, base = events.listeners[slot], base_listeners[slot] or {}
    if live and not sequence.equal(base, new) then
      table.move(sequence.merge(live, base, new), 1, #live, 1, live)
    end
  end
  local order = bindings.run_ids()
  for queue, new in pairs(new_ids) do
    order = sequence.merge(order, base_ids[queue] or {}, new)
  end
  bindings.order_runs(order)
end

---@param patch Patch
function activities.apply(patch)
  for _, subject in ipairs(patch.removed.activity) do
    local inside = handle.inside(subject)
    subject:cancel()
    if type(inside) == "table" then
      -- Drop the handler, or it would be reported as old code that is still in use.
      inside.fn = type
    end
  end
  for _, edit in ipairs(patch.edits.activity) do
    write(edit)
  end
  if not sequence.equal(patch.base.activities, patch.graph.activities) then
    reorder(patch)
  end
end

return activities
