-- Event handlers: `on` and `emit`, for entities and for the game.

local bindings = require("bindings")
local call_stack = require("core/call_stack")
local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local handle = require("entity/handle")
local journal = require("core/journal")
local native = require("native")
local ownership = require("core/ownership")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")
local update = require("entity/update")

local events = {}

-- The game's own handlers are stored under slot 0, which no entity has.
local GAME = 0
events.GAME = GAME

---@class Listener
---@field slot integer
---@field event string
---@field fn function
---@field owner? string The mod that owns it.
---@field state "new"|"on"|"paused"|"new and paused"|"done" A new update handler waits for the next tick.

---@type table<integer, Listener[]|{ ended: integer? }|false> By slot, in registration order.
local listeners = {}
events.listeners = listeners

---@type table<function, true>
events.updaters = journal.exclude_from_snapshot(setmetatable({}, { __mode = "k" }))

---An index for the events whose listeners the engine has to find.
---@type table<string, table<integer, integer>> By event, then slot: the count of active handlers.
local subscribers = {}
for event in
  string.gmatch(
    [[key_down key_up key_repeat text_input text_edit action_down action_up pad_down pad_up pad_connected
    pad_disconnected pointer_down pointer_move pointer_up pointer_enter pointer_leave wheel tap long_press
    drag_start drag drag_end pinch pointer_motion focus blur pause resume quit save_error mods_changed language_changed
    draw contact contact_end]],
    "%S+"
  )
do
  subscribers[event] = {}
end

local BUILT_IN = {
  update = true,
  late_update = true,
  destroy = true,
  show = "scenes only",
  hide = "scenes only",
  resize = "scenes only",
  dispose = "scenes only",
  scene_built = true,
  mods_loaded = true,
  click = true,
  change = true,
  submit = true,
  drop = true,
  focused = true,
  widget = true,
  restored = true,
}
for event in pairs(subscribers) do
  BUILT_IN[event] = true
end
events.BUILT_IN = BUILT_IN

-- What `on_overlap` listens for.
events.OVERLAPS = "on_overlap"
subscribers[events.OVERLAPS] = {}

---@type table<string, integer> Rust keeps the listeners of these too, so that it can find those under the pointer.
local POINTER_BITS = {}
events.POINTER_BITS = POINTER_BITS
for index, event in ipairs(bindings.pointer_events) do
  POINTER_BITS[event] = bit.lshift(1, index - 1)
end

---@param listener Listener
---@param state string
local function set_state(listener, state)
  local counts, slot = subscribers[listener.event], listener.slot
  if counts and slot ~= GAME then
    local count = (counts[slot] or 0) + (state == "on" and 1 or 0) - (listener.state == "on" and 1 or 0)
    if POINTER_BITS[listener.event] and (count > 0) ~= (counts[slot] ~= nil) then
      native.set_pointer_events(slot, POINTER_BITS[listener.event], count > 0)
    end
    counts[slot] = count > 0 and count or nil
  end
  listener.state = state
  update.changed(listener)
end

---The slots that listen for an event, in no order.
---@param event string
---@return integer[]
function events.subscribers_of(event)
  local slots = {}
  for slot in pairs(subscribers[event]) do
    slots[#slots + 1] = slot
  end
  return slots
end

---The entities that listen for an event, oldest first.
---@param event string
---@return table[]
function events.subscribers_by_age(event)
  local list = {}
  for slot in pairs(subscribers[event]) do
    list[#list + 1] = store.handles[slot] or nil
  end
  return store.sort_by_age(list)
end

---@param event string
---@return boolean
function events.has_subscribers(event)
  return next(subscribers[event]) ~= nil
end

---@param listener Listener
local function register(listener)
  local list = listeners[listener.slot]
  if list then
    list[#list + 1] = listener
  else
    listeners[listener.slot] = { listener }
  end
end

---Converts an implicit `update` handler into a listener. Call this before reading a slot's `update` listeners.
---@param slot integer
function events.materialise_implicit(slot)
  local listener = update.materialise_implicit(slot)
  if listener then
    register(listener)
  end
end

---@param slot integer
---@param event string
---@return boolean
function events.has_listener(slot, event)
  for _, listener in ipairs(listeners[slot] or {}) do
    if listener.event == event and listener.state == "on" then
      return true
    end
  end
  return false
end

local function call_mod(owner, callee, entity, ...)
  if entity then
    return ownership.call(owner, callee, entity, ...)
  end
  return ownership.call(owner, callee, ...)
end

-- Every handler receives these, whatever an earlier one returns.
local UNSTOPPABLE = {}
for event in
  string.gmatch(
    "update late_update draw destroy scene_built mods_loaded mods_changed language_changed",
    "%S+"
  )
do
  UNSTOPPABLE[event] = true
end

-- The game's own handlers do not get these under a modal scene. Releases pass, so that nothing stays held.
local HELD_BACK = {}
for event in
  string.gmatch(
    [[update late_update widget key_down key_repeat text_input text_edit action_down pad_down pointer_down pointer_move
    wheel tap long_press drag_start drag pinch pointer_motion]],
    "%S+"
  )
do
  HELD_BACK[event] = true
end

---Of the last event that was consumed.
events.was_consumed_by_mod = false

---Calls the handlers in registration order until one returns true. Those added meanwhile are not called.
---@param slot integer
---@param event string
---@param ... any
---@return boolean consumed
function events.emit(slot, event, ...)
  if event == "update" then
    events.materialise_implicit(slot)
  end
  local list = listeners[slot]
  if not list or slot == GAME and HELD_BACK[event] and scene_stack.has_modal() then
    return false
  end
  local entity = store.handles[slot] or store.destroyed[slot]
  for index = 1, #list do
    local listener = list[index]
    if listener.event == event and listener.state == "on" then
      local callee, outer = listener.fn, context.entity
      local result
      context.entity = slot
      if listener.owner then
        result = call_mod(listener.owner, callee, entity, ...)
      elseif slot == GAME then
        result = callee(...)
      else
        result = callee(entity, ...)
      end
      context.entity = outer
      if result == true and not UNSTOPPABLE[event] then
        events.was_consumed_by_mod = listener.owner ~= nil
        return true
      end
    end
  end
  return false
end

---Sends an event to the game, then the top scene, then its listening entities depth first.
---@param event string
---@param detail? table
---@param game_only? boolean
---@return boolean consumed
function events.broadcast(event, detail, game_only)
  if events.emit(GAME, event, detail) then
    return true
  end
  for _, slot in ipairs(game_only and {} or bindings.in_tree_order(events.subscribers_of(event))) do
    -- A paused scene still receives events, or nothing could unpause it.
    local receives = slot == scene_stack.top_slot()
      or bit.band(store.flags[slot], bindings.flags.active) == bindings.flags.active
    if receives and events.emit(slot, event, detail) then
      return true
    end
  end
  return false
end

---@param listener Listener
local function cancel(listener)
  if listener.state == "done" then
    return
  end
  set_state(listener, "done")
  local list = listeners[listener.slot] --[[@as table]]
  list.ended = (list.ended or 0) + 1
  if list.ended * 2 > #list then
    -- A new list, since an `emit` may be iterating over the old one.
    local remaining = {}
    for _, other in ipairs(list) do
      remaining[#remaining + 1] = other.state ~= "done" and other or nil
    end
    listeners[listener.slot] = remaining
  end
end

---@param changes table<string, string>
---@return fun(listener: Listener)
local function transition(changes)
  return function(listener)
    set_state(listener, changes[listener.state] or listener.state)
  end
end

events.cancel = cancel

handle.set_listener_controls {
  cancel = cancel,
  pause = transition { on = "paused", new = "new and paused" },
  resume = transition { paused = "on", ["new and paused"] = "new" },
  is_done = function(listener)
    return listener.state == "done"
  end,
}

local checked_names = {}

---Any name may be the game's own event, so a likely typo is a warning and not an error.
---@param event string
local function warn_if_typo(event)
  checked_names[event] = true
  local near = bindings.likely_typo_of(event, errors.keys_of(BUILT_IN))
  if near then
    bindings.warn(
      string.format('%sthe engine sends no event %q (did you mean "%s"?)', errors.where(), event, near)
    )
  end
end

---@param slot integer
---@param fn function
---@return string?
function events.owner_of(slot, fn)
  return events.updaters[fn] and store.info_of(slot).owner or ownership.of(fn) or nil
end

---@param slot integer
---@param event string
---@param fn function
---@return Listener
function events.listen(slot, event, fn)
  local listener = { slot = slot, event = event, fn = fn, state = "new" }
  if ownership.has_mods then
    listener.owner = events.owner_of(slot, fn)
  end
  if event == "update" then
    events.materialise_implicit(slot)
  end
  register(listener)
  if update.phases[event] then
    update.add_pending(listener)
  else
    set_state(listener, "on")
  end
  return listener
end

---Registers a cancelled listener again, so that its handle works as before.
---@param listener Listener
---@param slot integer
---@param fn function
---@param state string The one that it had.
function events.restore(listener, slot, fn, state)
  local others = {}
  events.materialise_implicit(slot)
  for _, other in ipairs(listeners[slot] or {}) do
    if other == listener and other.state ~= "done" then
      return
    end
    others[#others + 1] = other.state ~= "done" and other or nil
  end
  listeners[slot], listener.slot, listener.fn, listener.state = others, slot, fn, "done"
  register(listener)
  local is_paused = state == "paused" or state == "new and paused"
  if update.phases[listener.event] then
    listener.state = is_paused and "new and paused" or "new"
    update.add_pending(listener)
  else
    set_state(listener, is_paused and "paused" or "on")
  end
end

---Whether this is the listener that calls the `update` of its entity's class.
---@param listener Listener
---@return boolean
function events.is_class_updater(listener)
  return events.updaters[listener.fn] == true
end

---@param listener Listener
---@return table handle
function events.handle_of(listener)
  local made = handle.new(listener)
  if context.build_log then
    local owner = store.handles[listener.slot] or false
    journal.record_activity(
      made,
      { not events.is_class_updater(listener) and listener.fn, owner = owner, event = listener.event }
    )
  end
  return made
end

---Registers the handler that calls a new entity's class `update` on each tick.
---@param slot integer
---@param updater function
function events.listen_for_class(slot, updater)
  -- A reload and the clean-up after a mod find handlers through listeners, so theirs cannot be implicit.
  if context.build_log then
    events.handle_of(events.listen(slot, "update", updater))
  elseif listeners[slot] or ownership.has_mods and events.owner_of(slot, updater) then
    events.listen(slot, "update", updater)
  else
    update.add_implicit(slot, updater)
  end
end

---@param slot integer
---@param event any
---@param fn any
---@return table handle
function events.on(slot, event, fn)
  check.string(event, "the event's name")
  check.func(fn, "the handler")
  if not BUILT_IN[event] and not checked_names[event] then
    warn_if_typo(event)
  elseif slot == GAME and BUILT_IN[event] == "scenes only" and not checked_names[event] then
    checked_names[event] = true
    bindings.warn(string.format("%sthe engine sends %q only to scenes; use scene:on", errors.where(), event))
  end
  local callee = ownership.on_behalf(fn)
  local made = events.handle_of(events.listen(slot, event, callee))
  if callee ~= fn then
    ownership.claim(context.mod, "runs", made)
  end
  return made
end

---Cancels the handlers of a destroyed entity.
---@param slot integer
function events.forget(slot)
  local list = listeners[slot]
  if list then
    listeners[slot] = false
    for _, listener in ipairs(list) do
      set_state(listener, "done")
    end
  end
  update.forget(slot)
end

call_stack.dispatcher(events.emit)
update.set_emit(events.emit)

return events
