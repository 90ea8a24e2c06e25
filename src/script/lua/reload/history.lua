-- The builds that produced the running game: its start-up, and each scene that is still on the stack. So that a merge
-- can rerun it with other files, each build keeps:
--
--   * a snapshot of the whole game just before it (snapshot.lua);
--   * its build graph: a view of each object that it created or changed (build_graph.lua);
--   * its external inputs, such as the time (core/journal.lua).
--
-- A late module, one that is first required during play or that outlives its scene, is added to the start-up's graph.

local bindings = require("bindings")
local boot = require("game/boot")
local build_graph = require("reload/build_graph")
local context = require("core/context")
local failure = require("core/failure")
local gc = require("luajit/gc")
local journal = require("core/journal")
local snapshot = require("reload/snapshot")

local history = journal.exclude_from_snapshot {}

---@class Build
---@field record SceneRecord
---@field snapshot Snapshot
---@field graph BuildGraph
---@field inputs table<string, number[]>
---@field modules { name: string, path: string }[] The modules that it loaded.
---@field work? function Builds the scene, given `record` and `change`. Nil for the start-up.
---@field change? Change

---A group of late modules that were loaded together. They count as part of the start-up.
---@class LateModules
---@field modules { name: string, path: string, fails: boolean? }[]
---@field inputs table<string, number[]>
---@field outcome userdata The random state to load them with.

---@type Build[] The start-up comes first.
history.builds = {}
---@type LateModules[]
history.late_modules = {}

---@type boolean Whether a dry run of some build would differ from its real run, even with the same files.
history.needs_baseline = false

local BYTES_PER_VIEW = 300

---Restores the script limits, with the memory limit raised by the estimated size of the history.
function history.impose_limits()
  local bytes = 0
  for _, build in ipairs(history.builds) do
    bytes = bytes
      + build.snapshot.bytes
      + (build.graph and build.graph.size * BYTES_PER_VIEW + build.graph.entries * 32 or 0)
  end
  if collectgarbage("count") > (gc.limit_kb + bytes / 1024) / 2 then
    collectgarbage()
  end
  bindings.impose_limits(bytes)
end

---@param build table
---@return BuildLog
local function open(build)
  bindings.lift_limits()
  build.snapshot = snapshot.capture { build.record, build.change }
  local log = build_graph.begin(build.snapshot.seen, build.record, build.change)
  table.insert(history.builds, build)
  history.impose_limits()
  return log
end

---@param build Build
---@param log BuildLog
local function close(build, log)
  bindings.lift_limits()
  build.graph, build.inputs, build.modules = build_graph.finish(log), log.inputs, log.modules
  build_graph.trim(build.graph)
  history.impose_limits()
end

function history.open_start()
  open { record = boot.record }
end

function history.close_start()
  close(history.builds[1], context.build_log --[[@as BuildLog]])
end

---@param graph BuildGraph
---@param late_modules LateModules
---@param changes "all"|"new keys"
local function add_to_start(graph, late_modules, changes)
  local start = history.builds[1].graph
  build_graph.absorb(start, graph, changes)
  start.entries = start.entries + graph.entries
  table.insert(history.late_modules, late_modules)
  history.needs_baseline = true
end

---@param record SceneRecord
function history.forget_scene(record)
  for index = context.is_dry_run and 0 or #history.builds, 2, -1 do
    local build = history.builds[index]
    if build.record == record and build.graph then
      table.remove(history.builds, index)
      snapshot.drop(build.snapshot)
      -- Its modules outlive it.
      if build.modules[1] then
        local late_modules = { modules = build.modules, inputs = build.inputs, outcome = build.graph.outcome }
        add_to_start(build.graph, late_modules, "new keys")
      end
    end
  end
end

---@param record SceneRecord
---@param work function
---@param change Change
function history.build_scene(record, work, change)
  -- A preloaded scene ran `resources` before this build, which a dry run cannot reproduce.
  history.needs_baseline = history.needs_baseline or record.module ~= nil
  local build = { record = record, work = work, change = change }
  local log = open(build)
  local ok, problem = xpcall(work, failure.capture, record, change)
  close(build, log)
  if record.is_over then
    history.forget_scene(record)
  end
  if not ok then
    error(problem, 0)
  end
end

---@param work function
---@param name string
---@param path string
---@param source string
local function load_in_log(work, name, path, source)
  local loaded, entry = context.build_log.modules, { name = name, path = path }
  local index = #loaded + 1
  work(name, path, source)
  table.insert(loaded, index, entry)
end

function history.load_module(work, name, path, source)
  if context.build_log then
    return load_in_log(work, name, path, source)
  elseif string.find(path, "^tests/") or string.find(path, "^mods/[^/]+/tests/") then
    return work(name, path, source)
  end
  bindings.lift_limits()
  local outcome, log = bindings.save_outcome(), build_graph.begin(history.builds[1].snapshot.seen)
  history.impose_limits()
  local ok, problem = pcall(load_in_log, work, name, path, source)
  bindings.lift_limits()
  local graph = build_graph.finish(log)
  if log.modules[1] then
    build_graph.trim(graph)
    add_to_start(graph, { modules = log.modules, inputs = log.inputs, outcome = outcome }, "all")
  end
  history.impose_limits()
  if not ok then
    error(problem, 0)
  end
end

---@param builds Build[] The builds as a merge has rerun them.
function history.replace_builds(builds)
  history.builds = builds
end

function history.mark_baseline_rebuilt()
  history.needs_baseline = false
end

return history
