-- Where the engine notes what a build makes, for reload/ to merge later. In a run that cannot be edited no
-- log is ever open, and reload/ is not loaded.

local host = require("host")
local native = require("native")

local journal = {}

---What one build has done so far.
---@class Log
---@field record? Record The scene that it builds.
---@field entities table[] As made.
---@field origins table<table, string> For each of them, the calls that led to it.
---@field activities table[] The handles of handlers and runs, as made.
---@field notes table<table, table> For each of them, what it was made from.
---@field modules { name: string, path: string }[] As begun.
---@field tape table<string, any[]> What it learnt from outside, by kind.
---@field earlier_tape table<string, any[]> On the side: what the real build learnt.
---@field before Product
---@field roots any[] What else may lead to things that it changes.
---@field claims table On the side: what mods have made.
---@field expected_size? integer
---@field seen table What existed when it began.

journal.is_kept = host.is_editable

---@type Log|false
journal.log = false

---@type boolean A build is running on the side, where it must have no effect on the world outside.
journal.is_aside = false

---@type table<any, true> What is no part of the game's state: caches, and the engine's own records.
journal.fixed = setmetatable({ [journal] = true }, { __mode = "k" })

---@type table<function, true> The engine's closures that stand for a script's, and are merged like one.
journal.wrappers = setmetatable({}, { __mode = "k" })

---@type table<thread, { body: function }> For coroutines that have not begun.
journal.unstarted = setmetatable({}, { __mode = "kv" })

---@generic T
---@param value T
---@return T
function journal.fix(value)
  journal.fixed[value] = true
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
  local log = journal.log --[[@as Log]]
  log.entities[#log.entities + 1] = entity
  log.origins[entity] = host.script_frames()
end

---@param handle table
---@param view table
function journal.note_activity(handle, view)
  local log = journal.log --[[@as Log]]
  log.activities[#log.activities + 1], log.notes[handle] = handle, view
end

---Passes on a value that the seed and the files do not decide. A recording keeps it, and a build on the side
---is given what the real one was.
---@param kind string
---@param real number
---@return number
function journal.from_outside(kind, real)
  local log = journal.log
  if not log then
    return native.from_outside(real)
  end
  local tape, earlier = log.tape[kind] or {}, log.earlier_tape[kind] or {}
  local value = journal.is_aside and (earlier[#tape + 1] or earlier[#earlier] or real)
    or native.from_outside(real)
  log.tape[kind], tape[#tape + 1] = tape, value
  return value
end

---Like `from_outside`, for a text that is only fetched if it is needed.
---@param kind string
---@param ask fun(is_recorded: boolean, ...): string
---@param ... any
---@return string
function journal.ask_outside(kind, ask, ...)
  local log = journal.log
  local earlier = log and journal.is_aside and log.earlier_tape[kind]
  local answer = earlier and earlier[1] or ask(not journal.is_aside, ...)
  if log then
    log.tape[kind] = log.tape[kind] or { answer }
  end
  return answer
end

-- reload/ puts its own in place of these.

---Builds and shows a scene.
---@type fun(record: Record, work: fun(record: Record, change: Change), change: Change)
function journal.build_scene(record, work, change)
  work(record, change)
end

---@type fun(record: Record)
function journal.forget_scene(_) end

---Runs a module's file.
---@type fun(work: function, name: string, path: string, source: string)
function journal.load_module(work, name, path, source)
  work(name, path, source)
end

journal.read_script = host.read_text

---@type (fun(path: string, source: string, globals: table): function)?
journal.compile_script = nil

return journal
