-- Tracks which mod owns a function, a run or an entity, and isolates the game from errors in mods.
--
-- A function belongs to the mod whose globals are its environment. Calls into a mod are protected: an error disables
-- the mod and requests a merge, which undoes what the mod built. What a mod creates is recorded, to be removed with it.

local bindings = require("bindings")
local call_stack = require("core/call_stack")
local context = require("core/context")
local errors = require("core/errors")
local failure = require("core/failure")
local journal = require("core/journal")

local ownership = journal.exclude_from_snapshot {}

---@class ModFailure
---@field message string
---@field details string What follows the message in a log, such as the traceback.
---@field is_exhaustion? boolean It ran out of time or memory.

---@type table<table, string> The id of the mod that owns each table of globals.
ownership.envs = setmetatable({}, { __mode = "k" })

---@type table<string, true?> The enabled mods. One that fails is removed at once.
ownership.running = {}

---@type table<string, ModFailure> The mods that have failed.
ownership.failed = bindings.mod_options.failed

---@type boolean|"silently" Whether a mod's error only disables the mod. If false, the error propagates.
ownership.isolates_errors = false

---@type boolean False in a game without mods, which skips the ownership checks.
ownership.has_mods = false

---@param fn any
---@return string|false
function ownership.of(fn)
  return ownership.has_mods and type(fn) == "function" and ownership.envs[getfenv(fn)] or false
end

---The mod whose code called the engine directly, or for which that code is running. False if the game's code did, even
---when a mod called that.
---@return string|false
function ownership.caller()
  for level = 3, 12 do
    local info = debug.getinfo(level, "f")
    local globals = info and getfenv(info.func)
    if globals ~= _G then
      local id = ownership.envs[globals or false] or false
      -- With no frame left, a mod's callback has ended in a tail call.
      return (not globals or id and id == context.library) and context.mod or id
    end
  end
  return context.mod
end

---@param ids table<string, true?>
---@param has_mods boolean Whether any mod has been loaded, even one that is not running.
function ownership.set_running(ids, has_mods)
  ownership.running, ownership.has_mods = ids, ownership.has_mods or has_mods
end

---@param isolates_errors boolean|"silently"
function ownership.set_error_isolation(isolates_errors)
  ownership.isolates_errors = isolates_errors
end

---What mods/ does as mods run.
---@class ModObserver
---@field returned fun(id: string, is_wrap: boolean?) A mod's code has returned to the engine or to the game.
---@field failed fun(id: string, failed: Failure) Called just before the mod is marked as failed.
---@field wrapper_of fun(fn: function): Link? The wrap that is most likely behind a function's bad result.
---@field guard_field fun(old: function, new: function, key: any): function What to store in an entity's field.

---@type ModObserver
ownership.observer = nil

---@param observer ModObserver
function ownership.set_observer(observer)
  ownership.observer = observer
end

---Raises an error in a mod's file that the game's code may be reading.
---@param message string
---@param id string
function ownership.raise_for(message, id)
  local failed = failure.capture(message)
  failed.owner, failed.notes = id, nil
  error(failed)
end

---@type Failure? The stack at which the watchdog last stopped a script.
local timeout

---@param failed Failure
function ownership.note_timeout(failed)
  timeout = (failed.owner or not timeout) and failed or timeout
end

---The failure behind what `ownership.protect` returned.
---@param problem any
---@return Failure
function ownership.failure_of(problem)
  -- The binding needs memory, so it is not called unless there has been a timeout.
  local message = timeout and bindings.take_mod_timeout()
  if message and timeout then
    timeout.value, timeout.message, timeout.is_timeout = message, message, true
    problem, timeout = timeout, nil
  end
  return failure.capture(problem)
end

---Switches off the mod whose code failed.
---@param id string The mod to blame if the failure has no owner.
---@param problem any
---@param fn? function The function that was called. It locates an error that bypassed the handler and so has no
---traceback, as some stack overflows do.
function ownership.fail(id, problem, fn)
  local failed = ownership.failure_of(problem)
  id = failed.owner or id
  failed.owner, failed.target = id, nil
  if type(failed.value) ~= "string" and type(failed.value) ~= "table" then
    failed.message = errors.show(failed.value)
  end
  if not ownership.isolates_errors then
    error(failed)
  end
  ownership.running[id] = nil
  if ownership.isolates_errors == "silently" then
    return
  end
  ownership.observer.failed(id, failed)
  if not ownership.failed[id] then
    local described = bindings.describe_failure(failed)
    local has_no_place = not failed.frames[1]
      and (failed.is_out_of_memory or failed.value == "stack overflow")
    if fn and has_no_place and ownership.of(fn) == id then
      described.message = errors.at_function(fn) .. described.message
    end
    ownership.failed[id], described.is_exhaustion = described, failed.is_out_of_memory or failed.is_timeout
  end
end

local function pass(...)
  return ...
end

---@type (fun(id: string|false, fn: function, ...): ...)? While memory is short, calls into and out of mods go through it.
ownership.meter = nil

---@param meter function?
function ownership.set_meter(meter)
  ownership.meter = meter
end

---Like `pcall`. The watchdog recognises this function: a per-mod timeout unwinds only to here, and the tick continues.
---@param callee function
---@param ... any
---@return boolean ok, any ...
function ownership.protect(callee, ...)
  if ownership.meter then
    return pass(ownership.meter(context.mod, xpcall, callee, failure.capture, ...))
  end
  return pass(xpcall(callee, failure.capture, ...))
end

local function finish_call(id, outer, call, fn, ok, ...)
  if not ok then
    -- First, since an error that bypassed the handler is examined only now.
    local failed = ownership.failure_of((...))
    context.mod, context.call = outer, call
    return failed.target and error(failed) or ownership.fail(id, failed, fn)
  end
  context.mod = outer
  if not outer then
    ownership.observer.returned(id)
  end
  return ...
end

---Calls a function that may be the game's or a mod's.
---@param callee function
---@param ... any
function ownership.call_any(callee, ...)
  local id = ownership.of(callee)
  if id then
    ownership.call(id, callee, ...)
  else
    callee(...)
  end
end

---Calls a mod's function, unless the mod is disabled. An error disables the mod.
---@param id string
---@param callee function
---@param ... any
---@return any ...
function ownership.call(id, callee, ...)
  if ownership.running[id] then
    local outer = context.mod
    context.mod = id
    return finish_call(id, outer, context.call, callee, ownership.protect(callee, ...))
  end
end

local function restore_library(library, ...)
  context.library = library
  return ...
end

---Binds a callback that a library is registering for a caller, so that it runs on that caller's behalf too.
---@param fn function
---@return function
function ownership.on_behalf(fn)
  local library, id = context.library, context.mod
  if not library or library == id or ownership.of(fn) ~= library then
    return fn
  end
  return journal.wrapper(function(...)
    local outer = context.library
    context.library = library
    return restore_library(outer, ownership.call(ownership.running[library] and id or "", fn, ...))
  end)
end

call_stack.dispatcher(ownership.protect)
call_stack.dispatcher(ownership.call)
call_stack.dispatcher(ownership.call_any)

---@class Claims: table[]
---@field next_sweep integer

---@type table<string, table<string, Claims>> By mod, then kind: what it has created. Dead entries are swept lazily.
ownership.claims = {}

local IS_FINISHED = {
  entities = function(entity)
    return not entity.alive
  end,
  runs = function(handle)
    return handle.done
  end,
  wraps = function(claim)
    return not claim.link.fn
  end,
}

---Records an object that must be removed when its mod is disabled, and enforces the per-mod limit.
---@param id string|false
---@param kind "entities"|"runs"|"wraps"
---@param made table
function ownership.claim(id, kind, made)
  if not id then
    return
  end
  -- A dry run uses separate lists, which serve only to enforce the limit.
  local all = context.is_dry_run and context.build_log and context.build_log.claims or ownership.claims
  all[id] = all[id] or {}
  local claims = all[id][kind] or { next_sweep = 0 }
  all[id][kind], claims[#claims + 1] = claims, made
  if #claims > claims.next_sweep then
    local limit, kept = bindings.setting("mod_entities"), {}
    for _, claimed in ipairs(claims) do
      kept[#kept + 1] = not IS_FINISHED[kind](claimed) and claimed or nil
    end
    -- Sweep again when the list has doubled or reaches the limit, but after at least 10% growth, to amortise the cost.
    kept.next_sweep = math.min(2 * #kept + 64, math.max(limit, 1.1 * #kept))
    all[id][kind] = kept
    if #kept > limit then
      errors.fail(
        "a mod may have %d %s at once; mod_entities under [limits] in runtime.toml sets that",
        limit,
        kind
      )
    end
  end
end

return ownership
