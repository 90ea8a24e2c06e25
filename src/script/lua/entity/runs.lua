-- Starts runs (modifiers, timers and tasks), and handles the callbacks of Rust's scheduler.
--
-- A modifier's node tree is flattened into a buffer of doubles for Rust. Its functions and field names stay in Lua, in
-- the run's list of references, and the buffer holds their negated indices. A task is a coroutine that Rust schedules.

local acting = require("core/acting")
local bindings = require("bindings")
local buffer = require("luajit/buffer")
local call_stack = require("core/call_stack")
local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local failure = require("core/failure")
local handle = require("entity/handle")
local journal = require("core/journal")
local modifiers = require("entity/modifiers")
local native = require("native")
local ownership = require("core/ownership")
local store = require("entity/store")

local fail = errors.fail
local handles, QUEUE = store.handles, bindings.queues

local runs = {}

---@type table<number, table> By run id: its functions and field names, or its task.
local held = {}
runs.held = held

---@type { entity: table, task: table }[] The tasks that have just failed. A reload restarts them.
local failed = {}

---@return { entity: table, task: table }[]
function runs.take_failed_tasks()
  local taken = failed
  failed = taken[1] and {} or taken
  return taken
end

---@type table<table, string> By a run's references: where it was started, if it drives a field that a script declared.
local started_at = setmetatable({}, { __mode = "k" })

local capacity, length = 256, 0
local scratch = buffer.new(capacity)

local function grow_buffer()
  scratch, capacity = buffer.grow(scratch, capacity), capacity * 2
end

---Appends a node to the buffer. Returns the references (functions and field names), or nil if there are none.
---@param node Node
---@param references table?
---@param entity table
---@return table?
local function flatten(node, references, entity)
  for index = 1, #node do
    local item = node[index]
    if type(item) == "table" then
      references = flatten(item, references, entity)
    else
      if type(item) == "string" and type(entity[item]) ~= "number" then
        if entity[item] == nil and store.info_of(entity[0]).properties[item] then
          fail("%s is not set, so a modifier has no number to start from", item)
        elseif entity[item] == nil then
          store.fail_unknown(entity, item)
        end
        fail("a modifier drives numbers, and %s is %s", item, errors.show(entity[item]))
      elseif type(item) == "string" then
        -- A trial write, so that a read-only property raises its error here, at the script's line.
        entity[item] = entity[item]
      end
      if type(item) ~= "number" then
        references = references or {}
        references[#references + 1] = item
        if type(item) == "string" and store.info_of(entity[0]).layout[item] then
          started_at[references] = started_at[references] or errors.where()
        end
        item = -#references
      end
      if length >= capacity then
        grow_buffer()
      end
      scratch[length] = item
      length = length + 1
    end
  end
  return references
end

---@param id number
---@param references table?
---@return number id
local function register_run(id, references)
  if id == 0 then
    fail("the limit of %d modifiers, timers and tasks at once is reached", bindings.run_limit)
  end
  -- Even storing nil would add a node to the table.
  if references or held[id] then
    held[id] = references
  end
  return id
end

---What a reload needs to start a run again: its references in the array part, and these fields.
---@class RunView: any[]
---@field owner table
---@field queue integer
---@field numbers? string A modifier's flattened buffer, as bytes.
---@field restart? boolean

---@param id number
---@param slot integer
---@param queue integer
---@return table handle
local function handle_of(id, slot, queue)
  local made = handle.new(id)
  if context.mod then
    ownership.claim(ownership.caller(), "runs", made)
  end
  if context.build_log then
    local references = held[id] or {}
    local view = table.move(references, 1, #references, 1, { owner = handles[slot], queue = queue })
    view.numbers, view.restart =
      queue ~= QUEUE.tasks and buffer.to_string(scratch, length) or nil, references.restart
    journal.record_activity(made, view)
  end
  return made
end

---Starts a run from its view. Given an `id`, updates that run to match the view instead.
---@param view RunView
---@param id? number
---@return number id
function runs.start_from(view, id)
  local slot, references = view.owner[0], table.move(view, 1, #view, 1, { restart = view.restart })
  if not view.numbers then
    references.thread = id and held[id].thread
    return register_run(id or native.start_task(slot), references)
  end
  length = buffer.length_of(view.numbers)
  while capacity < length do
    grow_buffer()
  end
  buffer.fill(scratch, view.numbers)
  if id then
    native.revise_run(id, scratch, length, #view > 0)
  end
  return register_run(
    id or native.start_modifier(slot, view.queue, scratch, length, #view > 0),
    #view > 0 and references or nil
  )
end

---@param id number A run that a reload has put back.
---@param references table?
function runs.restore_references(id, references)
  held[id] = references
    and table.move(
      references,
      1,
      #references,
      1,
      { thread = references.thread, restart = references.restart }
    )
end

---Makes a task begin again in the next tick.
---@param id number
function runs.restart_task(id)
  held[id].thread = nil
  native.restart_task(id)
end

---Takes columns and other properties away from the modifiers that an entity is playing.
---@param slot integer
---@param targets table<integer|string, true>
local function overwrite(slot, targets)
  for _, id in ipairs(bindings.modifiers_of(slot)) do
    for target in pairs(targets) do
      if type(target) == "number" then
        bindings.take_property(id, target)
      end
    end
    for index, reference in ipairs(held[id] or {}) do
      if targets[reference] then
        bindings.take_property(id, -index)
      end
    end
  end
end

---@param slot integer
---@param queue integer
---@param node Node
---@return table handle
function runs.start(slot, queue, node)
  length = 0
  local references = flatten(node, nil, handles[slot] --[[@as table]])
  if node.overwrites then
    overwrite(slot, node.overwrites)
  end
  return handle_of(
    register_run(native.start_modifier(slot, queue, scratch, length, references ~= nil), references),
    slot,
    queue
  )
end

---Drops the references of finished runs.
function runs.release()
  local id = native.pop_released_run()
  while id ~= 0 do
    held[id] = nil
    id = native.pop_released_run()
  end
end

local methods = {}
runs.methods = methods

function methods:run(modifier)
  local slot = store.slot_of(self, "run")
  return runs.start(
    slot,
    QUEUE.modifiers,
    modifiers.node_of(modifier)
      or check.refuse("run's argument", "a modifier, such as ms.to { ... }", modifier)
  )
end

function methods:after(seconds, fn)
  local slot = store.slot_of(self, "after")
  check.seconds(seconds, "after's delay")
  local references = { ownership.on_behalf(check.func(fn, "after's callback")) }
  -- What `flatten` would make of `modifiers.wait`. Games start timers by the thousand.
  scratch[0], scratch[1], scratch[2], scratch[3] = bindings.node_kinds.to, 0, 0, -1
  scratch[4], scratch[5], scratch[6], length = seconds, 0, 0, 7
  local id = register_run(native.start_modifier(slot, QUEUE.timers, scratch, length, true), references)
  return handle_of(id, slot, QUEUE.timers)
end

function methods:every(seconds, fn)
  local slot = store.slot_of(self, "every")
  if check.seconds(seconds, "every's interval") < 1e-6 then
    fail('every(%s) would never stop firing; for every tick use on("update", ...)', seconds)
  end
  return runs.start(
    slot,
    QUEUE.timers,
    modifiers.loop(
      { on_loop = ownership.on_behalf(check.func(fn, "every's callback")) },
      modifiers.wait(seconds)
    )
  )
end

runs.TASK_KEYS = { restart = true }

function methods:task(fn, options)
  local slot, task = store.slot_of(self, "task"), { ownership.on_behalf(check.func(fn, "task's argument")) }
  if options ~= nil then
    task.restart = check.boolean(check.options(options, "task", runs.TASK_KEYS).restart or false, "restart")
  end
  return handle_of(register_run(native.start_task(slot), task), slot, QUEUE.tasks)
end

function methods:cancel_all(kind)
  local slot = store.slot_of(self, "cancel_all")
  for _, queue in pairs(kind == nil and QUEUE or { check.choice(kind, "cancel_all's argument", QUEUE) }) do
    native.cancel_queue(slot, queue)
  end
end

-- A sentinel that distinguishes a yield of `ms.wait` from a plain `coroutine.yield`.
local WAIT_SENTINEL = {}
---@type thread?
local running_task

---@type OpaqueType[] Their payloads have `is_done`, and then a `result`.
local awaitables = {}

---@param awaitable OpaqueType
function runs.add_awaitable(awaitable)
  awaitables[#awaitables + 1] = awaitable
end

---@param call string
function runs.check_in_task(call)
  if running_task == nil or running_task ~= coroutine.running() then
    fail("%s works only inside a task, as in entity:task(function(self) ms.wait(1) end)", call)
  end
end

---@param what? number|table|function
---@return any
function runs.wait(what)
  runs.check_in_task("ms.wait")
  local inside = handle.inside(what)
  for index = 1, type(what) == "table" and not inside and #awaitables or 0 do
    if awaitables[index].inside(what) then
      while not awaitables[index].inside(what).is_done do
        acting.yield()
      end
      return awaitables[index].inside(what).result
    end
  end
  if what == nil or what == 0 then
    acting.yield()
  elseif type(what) == "number" then
    acting.yield(WAIT_SENTINEL, check.seconds(what, "ms.wait's argument"))
  elseif type(what) == "function" then
    while not what() do
      acting.yield()
    end
  elseif inside then
    while not what.done do
      acting.yield(WAIT_SENTINEL, nil, type(inside) == "number" and inside or nil)
    end
  else
    local hint = modifiers.node_of(what) and " (wait for self:run(modifier))" or ""
    check.refuse("ms.wait's argument", "seconds, a handle or a function", what, hint)
  end
end

-- The Lua side of the `Callbacks` trait in world/runs/schedule/player.rs.
local callbacks = {}
runs.callbacks = callbacks

function callbacks.call(id, slot, index, argument)
  context.entity = slot
  ownership.call_any(held[id][index], handles[slot], argument)
end

function callbacks.ease(id, index, t)
  return modifiers.apply_ease(held[id][index], t)
end

---Whether `name` is a uniform that no longer exists. An effect can be removed or edited while a modifier drives one.
local function is_removed_uniform(entity, name)
  return string.sub(name, 1, 7) == "effect_"
    and store.classes[entity[0]][name] == nil
    and not store.dynamic_properties(entity[0])[name]
end

function callbacks.read(id, slot, index)
  local name = held[id][index]
  local value = is_removed_uniform(handles[slot], name) and 0 or handles[slot][name]
  if started_at[held[id]] and math.abs(value) == math.huge then
    error(string.format("%sthis modifier cannot drive %s, which is %s", started_at[held[id]], name, value), 0)
  end
  return check.number(value, name)
end

function callbacks.write(id, slot, index, value)
  local entity, name = handles[slot], held[id][index]
  local property = store.info_of(slot).properties[name]
  if property or not is_removed_uniform(entity, name) then
    entity[name] = property and property.nearest and property.nearest(slot, value) or value
  end
end

local run_task = call_stack.dispatcher(function(entity, body)
  body(entity)
end)

---@param owner string|false
---@param thread thread
---@param ... any
---@return boolean ok, any result, number? seconds, number? awaited
local function resume_among_mods(owner, thread, ...)
  context.mod = owner
  local is_in_time, ok, result, seconds, awaited = ownership.protect(acting.resume, thread, ...)
  if not is_in_time then
    ok, result = false, ownership.failure_of(ok)
  elseif not ok then
    result = failure.capture(result, thread)
  elseif owner then
    ownership.observer.returned(owner)
  end
  context.mod, context.library, context.call = false, false, false
  return ok, result, seconds, awaited
end

---@return boolean ended, number? seconds, number? run_id
function callbacks.resume(id, slot)
  local task = held[id]
  local is_new, thread = not task.thread, task.thread or coroutine.create(run_task)
  task.thread = thread
  local owner = ownership.of(task[1])
  if owner and not ownership.running[owner] then
    return true
  end
  running_task, context.entity = thread, slot
  local ok, result, seconds, awaited
  if ownership.has_mods then
    ok, result, seconds, awaited = resume_among_mods(owner, thread, handles[slot], is_new and task[1] or nil)
  else
    ok, result, seconds, awaited = coroutine.resume(thread, handles[slot], is_new and task[1] or nil)
  end
  running_task = nil
  if not ok then
    local problem = failure.capture(result, thread)
    -- A task that another mod's code has ended begins again once that mod is gone.
    if not owner or problem.owner and problem.owner ~= owner then
      failed[#failed + 1] = { entity = handles[slot], task = task }
    end
    if not owner and not problem.owner then
      error(problem)
    end
    ownership.fail(owner --[[@as string]], problem, task[1])
    return true
  elseif result == WAIT_SENTINEL then
    return false, seconds, awaited
  end
  return coroutine.status(thread) == "dead"
end

function callbacks.overrun(id, slot, limit)
  local fn = held[id] and held[id][1]
  local where = type(fn) == "function" and errors.at_function(fn) or ""
  return string.format(
    "%sa modifier, timer or task of %s took more than %d steps in one tick; is a duration too short?",
    where,
    tostring(handles[slot]),
    limit
  )
end

return runs
