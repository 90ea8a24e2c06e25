-- Calls `update` and `late_update` handlers in the order that Rust keeps.
--
-- LuaJIT specialises a loop's trace for the function that it calls, so one shared loop would be 3 to 20 times slower.
-- Handlers are therefore grouped by prototype, and Rust splits the update order into batches. A long stretch of one
-- group runs in that group's own clone of the loop. Mixed stretches use a loop that is never compiled, from which each
-- handler is compiled on its own.
--
-- A new handler is pending until the next tick begins.

local bindings = require("bindings")
local bytecode = require("luajit/bytecode")
local call_stack = require("core/call_stack")
local compiler = require("luajit/compiler")
local context = require("core/context")
local journal = require("core/journal")
local native = require("native")
local store = require("entity/store")
local prefetch = require("luajit/tables").prefetch

local update = {}

---@type fun(slot: integer, event: string, ...): boolean
local emit

---Injects `events.emit`, which this module cannot require without a cycle.
---@param fn fun(slot: integer, event: string, ...): boolean
function update.set_emit(fn)
  emit = fn
end

-- The sentinel in `sole` for an entity with more than one handler.
local SEVERAL = {}
-- The sentinels in `sole` for an implicit handler, pending and active: a class's `update` that has no listener object.
-- A listener and its list would treble the objects that the collector must visit for each entity.
local IMPLICIT_PENDING, IMPLICIT = {}, {}

---@class Phase
---@field index integer
---@field callees table<integer, function|false> By slot: what to call.
---@field sole table<integer, Listener|table|false> By slot: its one handler, which is called directly.
---@field call_all function

---@type table<string, Phase>
local phases = {}
update.phases = phases
for index, event in ipairs { "update", "late_update" } do
  phases[event] = {
    index = index - 1,
    callees = {},
    sole = {},
    call_all = function(entity, dt)
      emit(entity[0], event, dt)
    end,
  }
end

local handles, band, ACTIVE = store.handles, bit.band, bindings.flags.active

---A separate function, so that it is compiled even when the loop is not: FFI array reads are slow in the interpreter.
---@return function|false callee, table|false entity
local function handler_at(slots, index, callees)
  local slot = slots[index]
  return band(store.flags[slot], ACTIVE) == ACTIVE and callees[slot], handles[slot]
end

local datas, SOON, LATER = store.datas, 3, 7

---Like `handler_at`, for entities that each have a closure or `data`. Fetching those ahead nearly halves their time.
---@return function|false callee, table|false entity
local function prefetching_handler_at(slots, index, callees, last)
  prefetch(datas, callees, handles, slots[math.min(index + SOON, last)], slots[math.min(index + LATER, last)])
  return handler_at(slots, index, callees)
end

-- It is cloned through its bytecode, so it may have no upvalues.
local function batch_loop(get_handler, slots, first, last, callees, dt)
  for index = first, last do
    local callee, entity = get_handler(slots, index, callees, last)
    if callee then
      callee(entity, dt)
    end
  end
end

-- The same, for a game in which some entity has a time scale.
local function scaled_batch_loop(get_handler, slots, first, last, callees, dt, scales)
  for index = first, last do
    local callee, entity = get_handler(slots, index, callees, last)
    if callee then
      callee(entity, dt * scales[slots[index]])
    end
  end
end

---@param loop function
---@return function
local function new_loop(loop)
  return call_stack.dispatcher(compiler.clone(loop))
end

---@type table<integer, function> By group; group 0 is the mixed one.
local plain_loops = journal.exclude_from_snapshot { [0] = new_loop(batch_loop) }
local scaled_loops = journal.exclude_from_snapshot { [0] = new_loop(scaled_batch_loop) }
compiler.never_compile(plain_loops[0])
compiler.never_compile(scaled_loops[0])

---@type table<any, integer> Group numbers, by prototype, and for the updaters of classes by function too.
local groups = journal.exclude_from_snapshot(setmetatable({ count = 0 }, { __mode = "k" }))

---@param fn function
---@return integer
local function group_of(fn)
  local code = bytecode.prototype_of(fn) or fn
  if not groups[code] then
    groups.count = groups.count + 1
    groups[code] = groups.count
  end
  return groups[code]
end

---Drops the cloned loops, whose handlers a reload may have replaced.
function update.discard_loops()
  for _, loops in ipairs { plain_loops, scaled_loops } do
    for group in pairs(loops) do
      loops[group] = group == 0 and loops[0] or nil
    end
  end
end

---@type Listener[]
local pending = {}

---@param listener Listener
function update.add_pending(listener)
  pending[#pending + 1] = listener
end

local early, late = phases.update, phases.late_update

---@type integer[] The slots with a pending implicit handler, as inclusive ranges: first, last, first, last, ...
local pending_implicit = {}

---Gives a new entity an implicit `update` handler. It must be the first, and cannot be paused or cancelled.
---@param slot integer
---@param fn function
function update.add_implicit(slot, fn)
  early.sole[slot], early.callees[slot] = IMPLICIT_PENDING, fn
  local last = #pending_implicit
  if pending_implicit[last] == slot - 1 then
    pending_implicit[last] = slot
  else
    pending_implicit[last + 1], pending_implicit[last + 2] = slot, slot
  end
end

---Converts a slot's implicit handler, if it has one, into a listener.
---@param slot integer
---@return Listener?
function update.materialise_implicit(slot)
  local sole = early.sole[slot]
  if sole ~= IMPLICIT and sole ~= IMPLICIT_PENDING then
    return nil
  end
  local listener = { slot = slot, event = "update", fn = early.callees[slot], state = "on" }
  early.sole[slot] = sole == IMPLICIT and listener
  if sole == IMPLICIT_PENDING then
    listener.state = "new"
    update.add_pending(listener)
  end
  return listener
end

---Updates the dispatch tables for a listener that was paused, resumed or cancelled.
---@param listener Listener
function update.changed(listener)
  local phase, slot = phases[listener.event], listener.slot
  if phase and phase.sole[slot] == listener then
    phase.callees[slot] = listener.state == "on" and (listener.owner and phase.call_all or listener.fn)
    if listener.state == "done" then
      phase.sole[slot] = false
      native.set_update_group(slot, phase.index, 0)
    end
  end
end

---@param slot integer
function update.forget(slot)
  if early.sole[slot] then
    early.sole[slot], early.callees[slot] = false, false
  end
  if late.sole[slot] then
    late.sole[slot], late.callees[slot] = false, false
  end
end

---Activates the pending handlers: those added since the last tick began.
function update.activate_pending()
  for index = 1, #pending_implicit, 2 do
    for slot = pending_implicit[index], pending_implicit[index + 1] do
      if early.sole[slot] == IMPLICIT_PENDING then
        local updater = early.callees[slot] --[[@as function]]
        early.sole[slot], groups[updater] = IMPLICIT, groups[updater] or group_of(updater)
        native.set_update_group(slot, early.index, groups[updater])
      end
    end
    pending_implicit[index], pending_implicit[index + 1] = nil, nil
  end
  for index = 1, #pending do
    local listener = pending[index]
    local phase, slot = phases[listener.event], listener.slot
    pending[index] = nil
    if listener.state == "new" or listener.state == "new and paused" then
      listener.state = listener.state == "new" and "on" or "paused"
      if slot ~= 0 then
        native.set_update_group(slot, phase.index, group_of(listener.fn))
        phase.sole[slot] = phase.sole[slot] and SEVERAL or listener
        phase.callees[slot] = phase.call_all
        update.changed(listener)
      end
    end
  end
end

---@param event "update"|"late_update"
---@param dt number
function update.run(event, dt)
  local phase = phases[event]
  context.entity = 0
  emit(0, event, dt)
  local slots, batches, first = native.update_slots(phase.index), native.update_batches(phase.index), 0
  local scales = native.has_time_scales() and native.time_scales()
  local loops = scales and scaled_loops or plain_loops
  for index = 0, native.update_batch_count(phase.index) - 1 do
    local stop, group = batches[index * 2], batches[index * 2 + 1]
    context.entity = slots[first]
    loops[group] = loops[group] or new_loop(scales and scaled_batch_loop or batch_loop)
    local is_scattered = datas[slots[first]] or phase.callees[slots[first]] ~= phase.callees[slots[stop - 1]]
    loops[group](
      is_scattered and prefetching_handler_at or handler_at,
      slots,
      first,
      stop - 1,
      phase.callees,
      dt,
      scales
    )
    first = stop
  end
end
compiler.never_compile(update.run)

return update
