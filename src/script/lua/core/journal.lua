-- Where the engine notes what a build makes, for reload/ to merge later. In a run that cannot be edited no
-- log is ever open, and reload/ is not loaded.

local bindings = require("bindings")
local context = require("core/context")
local native = require("native")

local journal = {}

---What one build has done so far.
---@class BuildLog
---@field record? SceneRecord The scene that it builds.
---@field entities table[] As made.
---@field origins table<table, string> For each of them, the calls that led to it.
---@field activities table[] The handles of handlers and runs, as made.
---@field notes table<table, table> For each of them, what it was made from.
---@field modules { name: string, path: string }[] As begun.
---@field inputs table<string, any[]> What it learnt from outside, by kind.
---@field recorded_inputs table<string, any[]> On the side: what the real build learnt.
---@field before BuildGraph
---@field roots any[] What else may lead to things that it changes.
---@field claims table On the side: what mods have made.
---@field expected_size? integer
---@field seen table What existed when it began.

journal.is_kept = bindings.is_editable

---@type table<any, true> What is no part of the game's state: caches, and the engine's own records.
journal.excluded = setmetatable({ [journal] = true, [context] = true }, { __mode = "k" })

---@type table<function, true> The engine's closures that stand for a script's, and are merged like one.
journal.wrappers = setmetatable({}, { __mode = "k" })

---@type table<thread, { body: function }> For coroutines that have not begun.
journal.unstarted = setmetatable({}, { __mode = "kv" })

---@generic T
---@param value T
---@return T
function journal.exclude_from_snapshot(value)
  journal.excluded[value] = true
  return value
end

---@param fn function
---@return function
function journal.wrapper(fn)
  journal.wrappers[fn] = journal.is_kept or nil
  return fn
end

---@param entity table
function journal.note_entity(entity)
  local log = context.build_log --[[@as BuildLog]]
  log.entities[#log.entities + 1] = entity
  log.origins[entity] = bindings.script_frames()
end

---@param handle table
---@param view table
function journal.note_activity(handle, view)
  local log = context.build_log --[[@as BuildLog]]
  log.activities[#log.activities + 1], log.notes[handle] = handle, view
end

---Passes on a value that the seed and the files do not decide. A recording keeps it, and a build on the side
---is given what the real one was.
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

---Like `external_number`, for a text that is only fetched if it is needed.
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

---Where a reload takes part in the life of a game.
---@class Reloader
---@field begin_start fun() Before main.lua is loaded.
---@field note_first_scene fun(name: string, params: table?)
---@field end_start fun() After the first scene is shown.
---@field build_scene fun(record: SceneRecord, work: fun(record: SceneRecord, change: Change), change: Change) Calls `work`.
---@field forget_scene fun(record: SceneRecord)
---@field load_module fun(work: function, name: string, path: string, source: string) Calls `work` with the rest.
---@field read_script fun(path: string): string?, string?, boolean?, string? Like `bindings.read_text`.
---@field compile_script? fun(path: string, source: string, globals: table): function
---@field placeholder? fun(asset: Asset): Asset Stands in for an asset in a dry run.
---@field end_tick fun()

local function nothing() end

---@type Reloader This one is for a run that cannot be edited.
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
  end_tick = nothing,
}

---Called once, before the game starts.
---@param reloader Reloader
function journal.set_reloader(reloader)
  journal.reloader = reloader
end

return journal
