-- Which mod a function, a handler or an entity belongs to, and calls into mods that the game survives.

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

---@type table<table, string> By a table of globals: the id of its mod.
ownership.envs = setmetatable({}, { __mode = "k" })

---@type table<string, true?> The mods that are on. One that fails leaves at once.
ownership.running = {}

---@type table<string, ModFailure> The mods that have failed.
ownership.failed = bindings.mod_options.failed

---@type boolean|"silently" Whether play goes on past a mod's error. If not, the engine above hears of it.
ownership.contains = false

---@type boolean In a game without mods, nothing else here is ever called.
ownership.has_mods = false

---@param fn any
---@return string|false
function ownership.of(fn)
  return ownership.has_mods and type(fn) == "function" and ownership.envs[getfenv(fn)] or false
end

---The mod whose own line has called the engine, as against a line of the game's that it called.
---@return string|false
function ownership.caller()
  for level = 3, 12 do
    local info = debug.getinfo(level, "f")
    local globals = info and getfenv(info.func)
    if globals ~= _G then
      -- With no frame left, a mod's callback has ended in a tail call.
      return not globals and context.mod or ownership.envs[globals] or false
    end
  end
  return context.mod
end

---@param ids table<string, true?>
---@param has_mods boolean Whether any mod has been loaded, even one that is not running.
function ownership.set_running(ids, has_mods)
  ownership.running, ownership.has_mods = ids, ownership.has_mods or has_mods
end

---@param contains boolean|"silently"
function ownership.set_containment(contains)
  ownership.contains = contains
end

---@type fun(id: string)
local free_memory_of

---Sets what makes a mod let go of its memory.
---@param fn fun(id: string)
function ownership.on_out_of_memory(fn)
  free_memory_of = fn
end

---Raises an error again, and notes whose it is unless that is known already.
---@param problem any
---@param id string|false
function ownership.pass_on(problem, id)
  local failed = failure.capture(problem)
  failed.owner = failed.owner or id or "game"
  error(failed)
end

---@param id string
---@param problem any
---@param fn? function The mod's function that was called. An error for lack of memory has no line of its own.
function ownership.fail(id, problem, fn)
  local failed = failure.capture(problem)
  if type(failed.value) ~= "string" then
    failed.message = errors.show(failed.value)
  end
  if not ownership.contains then
    ownership.pass_on(failed, id)
  end
  ownership.running[id] = nil
  if ownership.contains == "silently" or ownership.failed[id] then
    return
  elseif failed.is_out_of_memory then
    -- The merge that takes the mod out sets the limit again.
    bindings.lift_memory_limit()
    free_memory_of(id)
  end
  local described = bindings.take_mod_timeout() or bindings.describe_failure(failed)
  if failed.is_out_of_memory and fn and not failed.frames[1] then
    described.message = errors.at_function(fn) .. described.message
  end
  ownership.failed[id] = described
  bindings.ask_for_merge()
end

local function conclude(id, outer, fn, ok, ...)
  context.mod = outer
  if ok then
    return ...
  end
  ownership.fail(id, (...), fn)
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

---Calls a mod's function, unless the mod is off. If it fails, the mod is switched off.
---The watchdog knows this function, and lets a tick go on once a timeout has unwound a mod's code to here.
---@param id string
---@param callee function
---@param ... any
---@return any ...
function ownership.call(id, callee, ...)
  if ownership.running[id] then
    local outer = context.mod
    context.mod = id
    return conclude(id, outer, callee, xpcall(callee, failure.capture, ...))
  end
end

call_stack.dispatcher(ownership.call)
call_stack.dispatcher(ownership.call_any)

---@class Claims: table[]
---@field next_sweep integer

---@type table<string, table<string, Claims>> By mod and by kind: what it has made, some of it over by now.
ownership.claims = {}

local IS_OVER = {
  entities = function(entity)
    return not entity.alive
  end,
  runs = function(handle)
    return handle.done
  end,
  wraps = function()
    return false
  end,
}

---Notes that a mod has made something that must end when it is switched off.
---@param id string|false
---@param kind "entities"|"runs"|"wraps"
---@param made table
function ownership.claim(id, kind, made)
  if not id then
    return
  end
  -- What a build on the side makes is only counted.
  local all = context.is_dry_run and context.build_log and context.build_log.claims or ownership.claims
  all[id] = all[id] or {}
  local claims = all[id][kind] or { next_sweep = 0 }
  all[id][kind], claims[#claims + 1] = claims, made
  if #claims > claims.next_sweep then
    local limit, kept = bindings.setting("mod_entities"), {}
    for _, claimed in ipairs(claims) do
      kept[#kept + 1] = not IS_OVER[kind](claimed) and claimed or nil
    end
    -- At the limit if that is near, but never so soon that sweeping is most of the work.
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
