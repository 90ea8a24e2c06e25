-- Which mod a function, a handler or an entity belongs to, and calls into mods that the game survives.

local errors = require("errors")
local host = require("host")
local journal = require("journal")

local ownership = journal.fix {}

---@type table<table, string> By a table of globals: the id of its mod.
ownership.envs = setmetatable({}, { __mode = "k" })

---@type table<string, true?> The mods that are on. One that fails leaves at once.
ownership.running = {}

---@type table<string, string> Why each mod that has failed did.
ownership.failed = host.mod_options.failed

---@type string|false The mod whose callback, wrap or file is running.
ownership.acting = false

---@type boolean|"silently" Whether play goes on past a mod's error. If not, the engine above hears of it.
ownership.contains = false

---@type boolean In a game without mods, nothing else here is ever called.
ownership.has_mods = false

---@type any, string|false An error that is on its way up, and whose it is: a mod's, or the game's.
ownership.verdict_on, ownership.verdict = false, false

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
      return not globals and ownership.acting or ownership.envs[globals] or false
    end
  end
  return ownership.acting
end

---An `xpcall` handler that leaves an error that is a table as it is.
---@param problem any
---@return any
function ownership.trace(problem)
  return type(problem) == "string" and errors.with_traceback(problem) or problem
end

---Raises an error again, and notes whose it is unless that is known already.
---@param problem any
---@param id string|false
function ownership.pass_on(problem, id)
  if not rawequal(ownership.verdict_on, problem) then
    ownership.verdict_on, ownership.verdict = problem, id
  end
  error(problem, 0)
end

---@param id string
---@param problem any
---@param fn? function The mod's that was called. An error for lack of memory has no line of its own.
function ownership.fail(id, problem, fn)
  -- The second is what is left when a traceback finds no memory.
  local lacks_memory = problem == "not enough memory" or problem == "error in error handling"
  if not ownership.contains then
    ownership.pass_on(
      lacks_memory and "not enough memory" or type(problem) == "string" and problem or errors.show(problem),
      id
    )
  end
  ownership.running[id] = nil
  if ownership.contains == "silently" or ownership.failed[id] then
    return
  elseif lacks_memory then
    -- The merge that takes the mod out sets the limit again.
    host.lift_memory_limit()
    ownership.empty_out(id)
    ownership.failed[id] = (fn and errors.at_function(fn) or "") .. host.tidy_error("not enough memory")
  else
    ownership.failed[id] = host.take_pardon()
      or host.tidy_error(type(problem) == "string" and problem or errors.show(problem))
  end
  host.ask_for_merge()
end

---@type fun(id: string) Makes a mod let go of its memory. Set by mods/loader.lua.
ownership.empty_out = nil

---The watchdog lets a tick go on once it has driven a script back into this file.
local function conclude(id, outer, fn, ok, ...)
  ownership.acting = outer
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
---@param id string
---@param callee function
---@param ... any
---@return any ...
function ownership.call(id, callee, ...)
  if ownership.running[id] then
    local outer = ownership.acting
    ownership.acting = id
    return conclude(id, outer, callee, xpcall(callee, ownership.trace, ...))
  end
end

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
  local all = journal.is_aside and journal.log and journal.log.claims or ownership.claims
  all[id] = all[id] or {}
  local claims = all[id][kind] or { next_sweep = 0 }
  all[id][kind], claims[#claims + 1] = claims, made
  if #claims > claims.next_sweep then
    local limit, kept = host.setting("mod_entities"), {}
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
