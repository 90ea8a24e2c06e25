-- `ms.director`: changes to the scene stack, which are queued and then applied at the end of the tick.

local bindings = require("bindings")
local camera = require("scene/camera")
local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local events = require("entity/events")
local input = require("input/api")
local journal = require("core/journal")
local lifecycle = require("scene/lifecycle")
local modules = require("sandbox/modules")
local ownership = require("core/ownership")
local pin = require("ui/pin")
local preload = require("scene/preload")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")
local table_clear = require("luajit/tables").clear
local transition = require("scene/transition")

local records = scene_stack.records

local director = {}

local MAX_DEPTH = 100
-- The limit per tick. It catches scenes whose `show` handlers replace them in an endless loop.
local MAX_CHANGES = 1000

director.KEYS = { draw_below = true, update_below = true, on_error = true }
for key in pairs(transition.KEYS) do
  director.KEYS[key] = true
end

---@class Change
---@field verb "push"|"replace"|"pop"
---@field name? string
---@field value any The params, or the result of `pop`.
---@field transition? Transition
---@field draw_below? boolean
---@field update_below? boolean
---@field on_error? function
---@field where string
---@field mod? string|false The mod that asked for it.
---@field input_number? integer How many inputs had been counted when it was asked for.

---@type Change[]
local pending = {}
director.pending = pending

---@type Change? The change that has just failed with an error. The reload that follows a fix retries it.
local failed

function director.forget_failed_change()
  failed = nil
end

function director.retry_failed_change()
  if failed then
    table.insert(pending, 1, failed)
  end
  failed = nil
end

---Gives the queued changes an `on_error`, unless they have one.
---@param on_error fun(name: string, message: string)
function director.forgive_pending(on_error)
  for _, change in ipairs(pending) do
    change.on_error = change.on_error or function(message)
      on_error(change.name, message)
    end
  end
end

---@type SceneRecord[] Scenes that have left the stack but are not yet disposed of, as a transition may draw them.
local leaving = {}

local DEPTH_CHANGE = { push = 1, replace = 0, pop = -1 }

---@param depth integer The stack's depth after the change.
---@param where string
local function check_depth(depth, where)
  if depth < 1 then
    error(where .. "cannot pop the last scene; end the game with ms.quit(), or use ms.director.replace", 0)
  elseif depth > MAX_DEPTH then
    error(
      string.format(
        "%sthe stack may hold %d scenes at most; use replace for one that is not returned to",
        where,
        MAX_DEPTH
      ),
      0
    )
  end
end

local inputs = journal.exclude_from_snapshot { count = 0 }

---Called before each input event, and after a tick's last.
function director.count_input()
  inputs.count = inputs.count + 1
end

---@param change Change
local function request(change)
  local depth = math.max(#records, 1) + DEPTH_CHANGE[change.verb]
  for _, earlier in ipairs(pending) do
    depth = depth + DEPTH_CHANGE[earlier.verb]
  end
  check_depth(depth, change.where)
  if #pending >= MAX_CHANGES then
    errors.fail("more than %d scene changes in one tick", MAX_CHANGES)
  end
  pending[#pending + 1], change.input_number = change, inputs.count
end

---Whether another input than the latest has made the top scene leave in this tick. A click on Back and a press of Escape
---may come together, and both are meant for that scene.
---@return boolean
local function is_leaving_already()
  local depth = 0
  for _, earlier in ipairs(pending) do
    if depth == 0 and earlier.verb ~= "push" then
      return earlier.input_number ~= inputs.count
    end
    depth = depth + DEPTH_CHANGE[earlier.verb]
  end
  return false
end

director.api = { preload = preload.start }

for _, verb in ipairs { "push", "replace" } do
  director.api[verb] = function(name, params, options)
    if type(name) ~= "string" then
      check.refuse("the scene", "the name of its module, as in ms.director." .. verb .. '("level")', name)
    end
    name, options = modules.qualify(name), check.options(options, verb, director.KEYS)
    local change = { verb = verb, name = name, value = params, where = errors.where() }
    change.mod = ownership.has_mods and ownership.caller()
    change.transition = transition.read(options, "left")
    change.on_error = options.on_error ~= nil and check.func(options.on_error, "on_error") or nil
    for _, key in ipairs { "draw_below", "update_below" } do
      if options[key] ~= nil then
        change[key] = check.boolean(options[key], key)
      end
    end
    -- Require the module at once, so that a wrong name fails at the script's line.
    lifecycle.require(name)
    request(change)
  end
end

function director.api.pop(result, options)
  local effect = transition.read(check.options(options, "pop", transition.KEYS), "right")
  if not is_leaving_already() then
    request { verb = "pop", value = result, transition = effect, where = errors.where() }
  end
end

function director.api.stack()
  local names = {}
  for index, record in ipairs(records) do
    names[index] = record.name
  end
  return names
end

function director.api.scene()
  local top = scene_stack.top_of_game()
  return top and store.handles[top.slot] or nil
end

director.api.in_transition = transition.is_running

---Tells Rust which scenes to update and which to draw.
local function set_scene_stack()
  bindings.set_scene_stack(
    scene_stack.reachable_slots("update_below"),
    scene_stack.reachable_slots("draw_below")
  )
end

---Puts the first scene on the stack.
---@param record SceneRecord
function director.open_with(record)
  records[1] = record
  set_scene_stack()
end

---@param result any
function director.show_top(result)
  local slot = scene_stack.top_slot()
  events.emit(slot, "show", result)
  lifecycle.announce_size(slot)
end

---@param record SceneRecord
local function dispose(record)
  events.emit(record.slot, "dispose")
  preload.drop_all_of(record)
  lifecycle.discard(record)
end

local function dispose_of_hidden()
  for _, record in ipairs(#leaving > 0 and table.move(leaving, 1, #leaving, 1, {}) or leaving) do
    if not transition.shows(record.slot) then
      for index = #leaving, 1, -1 do
        if leaving[index] == record then
          table.remove(leaving, index)
        end
      end
      dispose(record)
    end
  end
end

---@param record SceneRecord
---@param params any
local function build(record, params)
  if not record.module then
    record.module = lifecycle.require(record.name)
    lifecycle.request_resources(record)
  elseif record.is_stale or context.is_dry_run then
    -- A preloaded scene's `resources` has already drawn its random numbers. Rerun it from the saved random state, and
    -- leave the game's random stream unchanged.
    local now = bindings.save_outcome()
    bindings.restore_random(record.outcome)
    record.module = lifecycle.require(record.name)
    lifecycle.request_resources(record)
    bindings.restore_random(now)
  end
  lifecycle.construct(record, params)
  lifecycle.populate(record)
end

---Builds a scene, and returns whether that succeeded. On failure it calls `on_error`, or else raises the error.
---@param record SceneRecord
---@param change Change
---@param restore_presses function
---@return boolean
local function try_build(record, change, restore_presses)
  local problem = lifecycle.attempt(record, build, change.value)
  if not problem then
    return true
  end
  preload.drop_all_of(record)
  restore_presses()
  -- The changes queued after this one assumed that it would succeed.
  table_clear(pending)
  if context.is_dry_run or not change.on_error then
    -- A mod answers for the params that it gives to a scene of the game.
    local is_mods = change.mod and change.value ~= nil and not problem.owner and not context.is_dry_run
    problem.owner, failed = problem.owner or is_mods and change.mod or nil, not is_mods and change or nil
    error(problem, 0)
  end
  ownership.call_any(change.on_error, problem.message)
  return false
end

---@param new SceneRecord?
---@param change Change
local function switch_to(new, change)
  local old, from, restore_presses =
    records[#records], scene_stack.reachable_slots("draw_below"), input.forget_presses()
  if new then
    if not try_build(new, change, restore_presses) then
      return
    end
    for _, key in ipairs { "draw_below", "update_below" } do
      -- A replacing scene inherits these options from the one that it replaces, unless the change sets them.
      new[key] = change[key] or (change[key] == nil and change.verb == "replace" and old[key])
    end
  end

  -- Update the stack before any handler runs, so that an error in one cannot leave it half changed.
  if change.verb ~= "push" then
    leaving[#leaving + 1] = table.remove(records)
  end
  records[#records + 1] = new
  set_scene_stack()
  transition.start(change.transition, from, scene_stack.reachable_slots("draw_below"))
  input.leave_scene()
  events.emit(old.slot, "hide")
  if new then
    director.show_top()
    camera.snap_to_targets(new.slot)
  else
    director.show_top(change.value)
  end
end

---@param change Change
local function apply_change(change)
  check_depth(#records + DEPTH_CHANGE[change.verb], change.where)
  if change.verb == "pop" then
    switch_to(nil, change)
  else
    journal.reloader.build_scene(
      preload.take(change.name) or scene_stack.new_record(change.name),
      switch_to,
      change
    )
  end
  dispose_of_hidden()
end

---@param dt number
function director.finish_tick(dt)
  transition.advance(dt)
  dispose_of_hidden()
  for count = 1, scene_stack.has_modal() and 0 or math.huge do
    local change = table.remove(pending, 1)
    if not change then
      break
    elseif count > MAX_CHANGES then
      table_clear(pending)
      error(
        string.format(
          "%smore than %d scene changes in one tick; does a scene change itself as it is shown?",
          change.where,
          MAX_CHANGES
        ),
        0
      )
    end
    apply_change(change)
  end
end

---Takes a scene off the stack, and all above it. If that would leave it empty, the main scene replaces them.
---@param index integer
function director.leave_from(index)
  table_clear(pending)
  if #records > index then
    events.emit(scene_stack.top_slot(), "hide")
  end
  while #records > index do
    leaving[#leaving + 1] = table.remove(records)
    set_scene_stack()
  end
  apply_change { verb = index > 1 and "pop" or "replace", name = "main", where = "" }
end

---@param prefix string
---@return boolean # Whether a scene whose name begins so is on the stack, or on its way there.
function director.has_scene_of(prefix)
  for _, list in ipairs { records, pending } do
    for _, item in ipairs(list) do
      if string.sub(item.name or "", 1, #prefix) == prefix then
        return true
      end
    end
  end
  return false
end

---Removes a disabled mod's scenes from the stack. The others stay, unless they stand on one of the mod's alone.
---@param prefix string The prefix of the mod's module names.
function director.evict(prefix)
  local function belongs_to_mod(name)
    return string.sub(name or "", 1, #prefix) == prefix
  end
  for index = #pending, 1, -1 do
    if belongs_to_mod(pending[index].name) then
      table.remove(pending, index)
    end
  end
  if belongs_to_mod(records[1].name) then
    director.leave_from(1)
  end
  for index = #records - 1, 2, -1 do
    if belongs_to_mod(records[index].name) then
      leaving[#leaving + 1] = table.remove(records, index)
      set_scene_stack()
    end
  end
  if belongs_to_mod(records[#records].name) then
    apply_change { verb = "pop", where = "" }
  end
  dispose_of_hidden()
end

---Puts a scene of the engine's on the stack at once. The game's scenes are not told, and its changes wait.
---@param name string
---@param make fun(): table Returns the scene.
function director.open_modal(name, make)
  local record = scene_stack.new_record(name)
  record.module, record.is_modal, record.draw_below = { scene = make }, true, true
  local problem = lifecycle.attempt(record, lifecycle.construct)
  if problem then
    error(problem, 0)
  end
  input.forget_presses()
  records[#records + 1] = record
  set_scene_stack()
  input.leave_scene()
  lifecycle.announce_size(record.slot)
end

function director.close_modal()
  local record = table.remove(records)
  input.forget_presses()
  set_scene_stack()
  input.leave_scene()
  lifecycle.discard(record)
end

function director.announce_size()
  for _, slot in ipairs(scene_stack.reachable_slots("draw_below")) do
    lifecycle.announce_size(slot)
  end
  pin.apply_all()
end

function director.shut_down()
  events.emit(scene_stack.top_slot(), "hide")
  for _, record in ipairs(leaving) do
    events.emit(record.slot, "dispose")
  end
  for index = #records, 1, -1 do
    events.emit(records[index].slot, "dispose")
  end
end

return director
