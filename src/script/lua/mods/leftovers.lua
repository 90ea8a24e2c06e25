-- Deals with the functions that a mod has handed to the game or to a library during play. They stay where they are when
-- it goes, and one that fails would cut short whatever calls it, each time.

local api = require("game/api")
local bindings = require("bindings")
local bytecode = require("luajit/bytecode")
local compiler = require("luajit/compiler")
local errors = require("core/errors")
local events = require("entity/events")
local heap = require("luajit/heap")
local journal = require("core/journal")
local locals = require("sandbox/locals")
local mod_plan = require("mods/plan")
local modules = require("sandbox/modules")
local opaque = require("core/opaque")
local ownership = require("core/ownership")
local sandbox = require("sandbox/globals")

local leftovers = journal.exclude_from_snapshot {}

local function nothing() end

---@type table<function, function> To be replaced with `nothing`.
local silenced = {}
---@type table<function, true> To be taken out of lists.
local condemned = {}
---@type table<function, true>
local was_condemned = setmetatable({}, { __mode = "k" })

---Notes a failure of a function that another's script has called. Returns whether there is anything new to do about it.
---@param fn function
---@param needs_result boolean?
---@return boolean
function leftovers.note_failure(fn, needs_result)
  if not needs_result then
    silenced[fn] = nothing
  -- Taking things away is drastic, so it waits for proof that the game is stuck even with the mod off.
  elseif not mod_plan.current.ranks[ownership.of(fn)] and not was_condemned[fn] then
    condemned[fn], was_condemned[fn] = true, true
  end
  return silenced[fn] ~= nil or condemned[fn] ~= nil
end

---Silences the callbacks that a mod has given to the libraries that it builds on, unless they return something.
---@param mod Mod
function leftovers.silence_in_libraries(mod)
  local roots, of_game = {}, { api.ms, sandbox.env }
  for name, path in pairs(modules.paths) do
    local id = string.match(name, "^([^:]+):")
    local list = id and mod_plan.lists(mod, id) and roots or of_game
    list[#list + 1], list[#list + 2] = modules.values[path] or false, locals.holders[path] or false
  end
  for _, listener in ipairs(roots[1] ~= nil and events.listeners[events.GAME] or {}) do
    roots[#roots + 1] = listener.owner and mod_plan.lists(mod, listener.owner) and listener.fn or nil
  end
  local objects = heap.reach(roots, of_game, journal.excluded, {}, opaque.metatables, math.huge, true)
  for _, fn in ipairs(heap.select(objects, #objects, "function")) do
    silenced[fn] = ownership.of(fn) == mod.id and bytecode.returns_nothing(fn) and nothing or silenced[fn]
  end
end

---Removes from every list the functions, the tables that hold one, and the instances of those.
---@param objects any[]
---@param functions table<function, true>
---@return boolean has_removed
local function remove_from_lists(objects, functions)
  local doomed, has_removed = {}, false
  for fn in pairs(functions) do
    doomed[fn] = true
  end
  for _, holder in ipairs(heap.select(objects, #objects, "holds", functions)) do
    doomed[holder] = type(holder) == "table" and not functions[rawget(holder, 1)] or nil
  end
  for _, instance in ipairs(heap.select(objects, #objects, "has metatable", doomed)) do
    doomed[instance] = true
  end
  for _, list in ipairs(heap.select(objects, #objects, "holds", doomed)) do
    local kept, length = 0, type(list) == "table" and rawlen(list) or 0
    for index = 1, length do
      local item = rawget(list, index)
      rawset(list, index, nil)
      kept = doomed[item] and kept or kept + 1
      if not doomed[item] then
        rawset(list, kept, item)
      end
    end
    has_removed = has_removed or kept < length
  end
  return has_removed
end

---Does what has been noted.
---@param warn fun(message: string)
function leftovers.settle(warn)
  if next(silenced) or next(condemned) then
    bindings.lift_limits()
    local objects = journal.reloader.replace_everywhere(silenced)
    for fn in pairs(condemned) do
      local outcome = remove_from_lists(objects, { [fn] = true })
          and "so what holds it was taken out of the game's lists"
        or "and cuts short whatever calls it"
      local problem = "a function that the mod %s has left in the game keeps failing, %s\n  %s"
      warn(string.format(problem, ownership.of(fn), outcome, errors.place_of(fn)))
    end
    silenced, condemned = {}, {}
    compiler.flush()
    bindings.impose_limits()
  end
end

return leftovers
