-- Records what a build creates and the external inputs that it reads, for reload/ to merge later.
--
-- A build is the game's start or the construction of a scene. A reload repeats builds as dry runs, which are given the
-- external inputs of the real build. Unless `is_enabled` is set, no log is ever open and reload/ is not loaded.

local bindings = require("bindings")
local context = require("core/context")
local heap = require("luajit/heap")
local keyframe = require("luajit/keyframe")
local native = require("native")

local journal = {}

---What one build has done so far.
---@class BuildLog
---@field record? SceneRecord The scene that it builds.
---@field entities table[] In creation order.
---@field origins table<table, string> By entity: the script call stack that created it.
---@field frames table<number, string> The same, by call site, since reading the stack is slow.
---@field activities table[] The handles of handlers and runs, in creation order.
---@field notes table<table, table> By handle: a view of what the handler or run was created from.
---@field modules { name: string, path: string }[] In the order in which they began to load.
---@field inputs table<string, any[]> The external inputs that it has read, by kind.
---@field recorded_inputs table<string, any[]> In a dry run: the external inputs of the real build.
---@field from Snapshot The game as it began.
---@field marker table An object that was made as it began.
---@field claims table In a dry run: what mods have created.
---@field footprints Footprint[] What mods have written to others' tables and variables.
---@field first_serial integer The latest place among keys that had been given out when it began.

journal.is_enabled = bindings.is_editable

---@type table<any, true> Objects that are not game state, which snapshots skip: caches and the engine's own records.
journal.excluded = setmetatable({ [journal] = true, [context] = true }, { __mode = "k" })

---@type table<function, true> Engine closures that wrap a script's function, and are merged like script closures.
journal.wrappers = setmetatable({}, { __mode = "k" })

---@type table<thread, { body: function }> The body of each coroutine that has not started.
journal.unstarted = setmetatable({}, { __mode = "kv" })

---@generic T
---@param value T
---@return T
function journal.exclude_from_snapshot(value)
  journal.excluded[value] = true
  return value
end

---A tool's own state, which neither a reload nor a rewind turns back.
---@param name string
---@param initial table
---@return table
function journal.timeless(name, initial)
  return journal.exclude_from_snapshot(keyframe.timeless(name, initial))
end

---@param fn function
---@return function
function journal.wrapper(fn)
  journal.wrappers[fn] = journal.is_enabled or nil
  return fn
end

---@param entity table
function journal.record_entity(entity)
  local log = context.build_log --[[@as BuildLog]]
  log.entities[#log.entities + 1] = entity
  local site = heap.call_site()
  log.origins[entity] = log.frames[site] or bindings.script_frames()
  log.frames[site] = log.origins[entity]
end

---@param handle table
---@param view table
function journal.record_activity(handle, view)
  local log = context.build_log --[[@as BuildLog]]
  log.activities[#log.activities + 1], log.notes[handle] = handle, view
end

---Returns an external input: a value that the seed and the files do not determine. A recording stores it, and a dry run
---gets the value that the real build got.
---@param kind string
---@param real number
---@return number
function journal.external_number(kind, real)
  local log = context.build_log
  if not log then
    return native.external_number(real)
  end
  local inputs, earlier = log.inputs[kind] or {}, log.recorded_inputs[kind] or {}
  local value = context.is_dry_run and (earlier[#inputs + 1] or earlier[#earlier] or real)
    or native.external_number(real)
  log.inputs[kind], inputs[#inputs + 1] = inputs, value
  return value
end

---Like `external_number`, for a string. A dry run calls `ask` only if the real build has no value of this kind.
---@param kind string
---@param ask fun(is_recorded: boolean, ...): string
---@param ... any
---@return string
function journal.external_text(kind, ask, ...)
  local log = context.build_log
  local earlier = log and context.is_dry_run and log.recorded_inputs[kind]
  local answer = earlier and earlier[1] or ask(not context.is_dry_run, ...)
  if log then
    log.inputs[kind] = log.inputs[kind] or { answer }
  end
  return answer
end

---The lifecycle hooks that reload/ implements.
---@class Reloader
---@field begin_start fun() Before main.lua is loaded.
---@field note_first_scene fun(name: string, params: table?)
---@field end_start fun() After the first scene is shown.
---Must call `work`.
---@field build_scene fun(record: SceneRecord, work: fun(record: SceneRecord, change: Change), change: Change)
---@field forget_scene fun(record: SceneRecord)
---@field load_module fun(work: function, name: string, path: string, source: string) Calls `work` with the rest.
---@field read_script fun(path: string): string?, string?, boolean?, string? Like `bindings.read_text`.
---@field read_data fun(key: string, read: function, path: string): any, string? The results of `read`, perhaps older ones.
---@field compile_script? fun(path: string, source: string, globals: table): function
---@field placeholder? fun(asset: Asset): Asset Stands in for an asset in a dry run.
---@field draw? fun(fresh: number, low: number?, high: number?, id: string|false): number A dry run's random number.
---@field note_seed fun(seed: number, id: string?) With `id`, only that mod's stream was seeded.
---@field replace_everywhere? fun(replacements: table<any, any>): any[] Returns the scripts' objects.
---@field footprints? fun(): Footprint[][] Those of each build.
---@field end_tick fun()

local function nothing() end

---@type Reloader The default, for a run without reloads.
journal.reloader = {
  begin_start = nothing,
  note_first_scene = nothing,
  end_start = nothing,
  build_scene = function(record, work, change)
    work(record, change)
  end,
  forget_scene = nothing,
  load_module = function(work, ...)
    work(...)
  end,
  read_script = bindings.read_text,
  read_data = function(_, read, path)
    return read(path)
  end,
  note_seed = nothing,
  end_tick = nothing,
}

---Called once, before the game starts.
---@param reloader Reloader
function journal.set_reloader(reloader)
  journal.reloader = reloader
end

return journal
