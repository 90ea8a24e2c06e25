-- The builds that produced the running game: its start-up, and each scene that is still on the stack. So that a merge
-- can rerun it with other files, each build keeps:
--
--   * a snapshot of the game just before it (snapshot.lua), which leaves out scripts' bulk data;
--   * its build graph: a view of each object that it created or changed (build_graph.lua);
--   * its external inputs, such as the time (core/journal.lua), and after a merge its random numbers (draws.lua).
--
-- A late module, one that is first required during play or that outlives its scene, is added to the start-up's graph.

local bindings = require("bindings")
local boot = require("game/boot")
local build_graph = require("reload/build_graph")
local context = require("core/context")
local failure = require("core/failure")
local gc = require("luajit/gc")
local journal = require("core/journal")
local lifecycle = require("scene/lifecycle")
local mod_plan = require("mods/plan")
local ownership = require("core/ownership")
local reach = require("reload/reach")
local snapshot = require("reload/snapshot")

local history = journal.exclude_from_snapshot {}

---@class Build
---@field record SceneRecord
---@field snapshot Snapshot
---@field graph BuildGraph
---@field inputs table<string, number[]>
---@field modules { name: string, path: string }[] The modules that it loaded.
---@field draws? Draws Nil if it drew numbers that no dry run has attributed yet.
---@field needs_baseline? boolean Whether a dry run may differ from the run in `graph`, even with the same files.
---@field is_frozen? boolean It is not run again, since it failed without a mod and its scene could not be left.
---@field stopped table<string, true>? The mods that it must not run: they had failed, or ran out of time or memory in it.
---@field is_slow? boolean Its dry runs use the JIT.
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

-- How many slots of scripts' data a build's snapshot has at most. With mods it is what a player does not notice, and
-- the same while watching, since a replay must switch a mod with the same result.
local BUDGET, BUDGET_WITH_MODS = 400000, 30000

---@return integer
function history.budget()
  return mod_plan.current.catalogue.mods[1] and BUDGET_WITH_MODS or BUDGET
end

---Restores the script limits, with the memory limit raised by the estimated size of the history.
function history.impose_limits()
  local bytes = 0
  for _, build in ipairs(history.builds) do
    bytes = bytes + build.snapshot.bytes + (build.graph and build.graph.bytes or 0)
  end
  bindings.impose_limits(bytes)
end

---Frees the garbage of the engine's own work, if it could take scripts over their limit.
---@param since_kb number The size of the heap before that work.
function history.collect_if_needed(since_kb)
  local now_kb = collectgarbage("count")
  if now_kb > gc.limit_kb / 2 and now_kb - since_kb > gc.limit_kb / 16 then
    collectgarbage()
  end
end

---@param build table
---@return BuildLog
local function open(build)
  bindings.lift_limits()
  build.snapshot = snapshot.capture(reach.game({ build.record, build.change }, history.budget()))
  build.first_outcome, build.stopped = bindings.save_outcome(), {}
  for id in pairs(ownership.failed) do
    build.stopped[id] = true
  end
  table.insert(history.builds, build)
  history.impose_limits()
  return build_graph.begin(build.snapshot, build.record)
end

---@param log BuildLog
---@return BuildGraph
local function finish(log)
  bindings.lift_limits()
  local since_kb = collectgarbage("count")
  local graph = build_graph.finish(log)
  history.collect_if_needed(since_kb)
  return graph
end

---@param build table
---@param log BuildLog
local function close(build, log)
  build.graph, build.inputs, build.modules = finish(log), log.inputs, log.modules
  build.draws = bindings.is_same_random(build.first_outcome, build.graph.outcome) and {} or nil
  build.first_outcome = nil
  for id, failed in pairs(ownership.failed) do
    build.stopped[id] = build.stopped[id] or failed.is_exhaustion or nil
  end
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
  build_graph.absorb(history.builds[1].graph, graph, changes)
  table.insert(history.late_modules, late_modules)
  history.builds[1].needs_baseline = true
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
  local build = { record = record, work = work, change = change, needs_baseline = record.module ~= nil }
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
  local outcome, from =
    bindings.save_outcome(), snapshot.capture(reach.game(nil, history.budget(), true), true)
  history.impose_limits()
  local log = build_graph.begin(from)
  local ok, problem = pcall(load_in_log, work, name, path, source)
  local graph = finish(log)
  snapshot.drop(from)
  if log.modules[1] then
    add_to_start(graph, { modules = log.modules, inputs = log.inputs, outcome = outcome }, "all")
  end
  history.impose_limits()
  if not ok then
    error(problem, 0)
  end
end

---@param path string
---@return boolean
function history.is_late(path)
  for _, late_modules in ipairs(history.late_modules) do
    for _, module in ipairs(late_modules.modules) do
      if module.path == path then
        return true
      end
    end
  end
  return false
end

---@return Footprint[][]
function history.footprints()
  local lists = {}
  for _, build in ipairs(history.builds) do
    lists[#lists + 1] = build.graph and build.graph.footprints
  end
  return lists
end

---Forgets a scene's build that a timeout has cut short.
function history.drop_unfinished()
  local last = history.builds[#history.builds]
  if last.work and not last.graph then
    snapshot.drop(table.remove(history.builds).snapshot)
    lifecycle.discard(last.record)
  end
end

---@param builds Build[] The builds as a merge has rerun them.
function history.replace_builds(builds)
  history.builds = builds
end

---@param build Build
---@return boolean? was_frozen
function history.freeze(build)
  local was_frozen = build.is_frozen
  build.is_frozen = true
  return was_frozen
end

return history
