-- Dry-runs the builds of the running game, with the files that it has or with edited ones, and diffs the results.

local activities = require("reload/activities")
local asset_swap = require("reload/asset_swap")
local bindings = require("bindings")
local boot = require("game/boot")
local build_graph = require("reload/build_graph")
local bulk = require("reload/bulk")
local code = require("reload/code")
local compiler = require("luajit/compiler")
local context = require("core/context")
local copy = require("core/copy")
local diff = require("reload/diff")
local draws = require("reload/draws")
local failure = require("core/failure")
local heap = require("luajit/heap")
local history = require("reload/history")
local journal = require("core/journal")
local loader = require("mods/loader")
local match = require("reload/match")
local mod_plan = require("mods/plan")
local modules = require("sandbox/modules")
local moved_scripts = require("reload/moved_scripts")
local patch = require("reload/patch")
local reach = require("reload/reach")
local snapshot = require("reload/snapshot")
local view = require("reload/view")

local rerun = journal.exclude_from_snapshot {}

-- With other numbers a build may take other branches, so pairing the places that draw them can take a few runs.
local MAX_RUNS = 3
-- Code that a dry run compiles often makes all compiled code stale (patch.lua), so that pays only in a slow build.
local SLOW_SECONDS = 0.05

---The state of one merge.
---@class Merge
---@field live Snapshot? The live game, while dry runs occupy the VM.
---@field snapshots Snapshot[] To be dropped when the merge ends.
---@field read_script fun(path: string): string?, string?, boolean?, string? Gives the version that a build sees.
---@field keeps_files boolean Only the mod plan has changed, so loaded scripts are not read again.
---@field moved MovedScripts
---@field deferred? LateModules The modules whose `require` the edit moves from the start-up into a function.
---@field play Play
---@field stale table<Build, true> The scenes that can no longer be built, even from the old files.
---@field notes table<string, true>
---@field patches? Patch[] With `builds`, the result of the dry runs.
---@field builds? Build[]

---The arguments that the first scene was started with. `is_blank` is set once it cannot be built without a mod.
---@type { name: string, params: table?, is_blank: boolean? }
local first_scene

---@type Build? The build whose dry run with the edited files is in progress, or has failed.
rerun.unfinished = nil
---Whether the start-up's dry run is in the first scene's own functions, or has failed there.
rerun.is_in_first_scene = false

---Leaves the first scene out of the start-up's dry runs from now on. Returns false if that is so already.
---@return boolean was_built, boolean is_plain_main
function rerun.blank_first_scene()
  local was_built = not first_scene.is_blank
  first_scene.is_blank, history.builds[1].needs_baseline = true, true
  return was_built, first_scene.name == "main" and not first_scene.params
end

---@param name string
---@param params table?
function rerun.note_first_scene(name, params)
  first_scene = { name = name, params = copy.deep(params) }
end

---Runs script code under the time and memory limits, with the memory limit raised to fit a second game.
---@param work function
---@param ... any
---@return boolean ok, any problem
local function attempt(work, ...)
  bindings.impose_limits(collectgarbage("count") * 1024)
  local ok, problem = xpcall(work, failure.capture, ...)
  bindings.lift_limits()
  return ok, problem
end

---@param work function
---@param ... any
function rerun.run_or_raise(work, ...)
  local ok, problem = attempt(work, ...)
  if not ok then
    error(problem, 0)
  end
end

---@param build Build
local function rerun_scene(build)
  local ok, problem = attempt(build.work, build.record, build.change)
  if not ok then
    local advice = " (a scene on the stack is built again with the params that it was given)"
    error(build.change.value ~= nil and failure.with_advice(problem, advice) or problem, 0)
  end
end

---@param name string The first scene's.
---@param earlier? userdata The outcome of the build whose runtime.toml to use. By default the file is read again.
local function start_game(name, earlier)
  local problem = bindings.reset_settings(earlier)
  if problem then
    error(problem, 0)
  end
  boot.load_main()
  boot.engine_options()
  loader.configure()
  for index = 1, #mod_plan.current.active + 1 do
    loader.load(index)
  end
  rerun.is_in_first_scene = true
  boot.resources(name, copy.deep(first_scene.params), first_scene.is_blank)
  boot.scene()
  boot.populate()
  rerun.is_in_first_scene = false
  boot.created()
  boot.show()
end

---Whether a module belongs to the game or to an active mod.
---@param name string
---@return boolean
local function is_module_active(name)
  local id = string.match(name, "^([^:]+):")
  return not id or mod_plan.current.ranks[id] ~= nil
end

---Loads the modules that were first required during play. One that needs the live state to load also fails in the
---baseline run. That failure is tolerated, and only the module's functions are updated.
---@param merge Merge
---@param log BuildLog
---@param is_baseline boolean
local function load_late_modules(merge, log, is_baseline)
  local inputs, outcome = log.inputs, bindings.save_outcome()
  local groups = table.move(history.late_modules, 1, #history.late_modules, 1, {})
  groups[#groups + 1] = not is_baseline and merge.deferred or nil
  for _, late_modules in ipairs(groups) do
    log.inputs, log.recorded_inputs = {}, late_modules.inputs
    bindings.restore_random(late_modules.outcome)
    for _, module in ipairs(late_modules.modules) do
      local current = not is_baseline and merge.moved[module.name] or module
      local source = is_module_active(current.name) and merge.read_script(current.path)
      if source then
        rerun.run_or_raise(code.compile, current.path, source)
        local ok, problem = attempt(modules.require, current.name)
        module.fails = not ok and (module.fails or is_baseline or error(problem, 0))
      end
    end
  end
  log.inputs = inputs
  bindings.restore_random(outcome)
end

---@param merge Merge
---@param build Build The start-up, which has just been rerun.
---@return LateModules
local function find_deferred(merge, build)
  local deferred = { modules = {}, inputs = build.inputs, outcome = bindings.save_outcome() }
  for _, module in ipairs(merge.play.has_begun and build.modules or {}) do
    if
      modules.values[module.path] == nil
      and not history.is_late(module.path)
      and code.is_newly_required(module.name)
    then
      table.insert(deferred.modules, { name = module.name, path = module.path })
    end
  end
  return deferred
end

---@param merge Merge
---@param to Snapshot
function rerun.restore(merge, to)
  if not to.is_complete then
    heap.restore(merge.live.objects, merge.live.contents)
  end
  snapshot.restore(to)
  asset_swap.forget_placeholders()
end

---@param merge Merge
---@param build Build
---@param from Snapshot The game must already be in this state.
---@param is_baseline boolean
---@return Build
local function rerun_build(merge, build, from, is_baseline)
  local log, places, keeps_stream, aliases
  for run = 1, MAX_RUNS do
    draws.begin(merge.play.has_begun and build.draws or nil, is_baseline, aliases)
    log = build_graph.begin(from, build.record, build.inputs)
    local started = os.clock()
    if not build.is_slow then
      compiler.pause()
    end
    if build.work then
      rerun_scene(build)
    else
      local name = not is_baseline and merge.moved[first_scene.name] and merge.moved[first_scene.name].name
      local earlier = (is_baseline or merge.keeps_files) and build.graph.outcome or nil
      rerun.run_or_raise(start_game, name or first_scene.name, earlier)
      merge.deferred = find_deferred(merge, build)
      load_late_modules(merge, log, is_baseline)
    end
    compiler.resume()
    build.is_slow = build.is_slow or os.clock() - started > SLOW_SECONDS
    code.link()
    places, keeps_stream, aliases = draws.finish()
    if not aliases or run == MAX_RUNS then
      break
    end
    context.build_log = false
    rerun.restore(merge, from)
  end
  if keeps_stream then
    bindings.restore_random(build.graph.outcome)
  end
  local beyond = not from.is_complete and snapshot.changed(assert(merge.live), from) or nil
  return {
    record = build.record,
    work = build.work,
    change = build.change,
    snapshot = from,
    graph = build_graph.finish(log, not is_baseline and build.graph or nil, beyond),
    inputs = log.inputs,
    modules = log.modules,
    draws = places,
    is_slow = build.is_slow,
  }
end

---Pairs module values by path. That covers a renamed file, and a module that moves from a later scene to the start-up.
---@param build Build
---@param new BuildGraph
---@return table<any, any> known
local function pair_modules(build, new)
  local known, new_values = {}, new.views[modules.values] or {}
  for _, other in ipairs(history.builds) do
    local graph = other.graph
    for path, old in pairs((other == build or not build.work) and graph.views[modules.values] or {}) do
      local value = new_values[code.renamed(path)]
      local is_made = graph.views[old] and not graph.before[old]
      if is_made and new.views[value or false] and not new.before[value] and not known[value] then
        known[value] = old
        if not build.graph.views[old] then
          build_graph.absorb(build.graph, graph)
        end
      end
    end
  end
  return known
end

---@param merge Merge
---@param build Build
---@param new BuildGraph
---@return Matches
local function match_graphs(merge, build, new)
  while true do
    local known = pair_modules(build, new)
    bulk.pair_equal(build.graph, new, known)
    local matches = match.graphs(build.graph, new, known, merge.play)
    if bulk.confirm(build.graph, new, matches.to_base) then
      return matches
    end
  end
end

---@param merge Merge
---@param build Build
---@return boolean
function rerun.needs_baseline(merge, build)
  return not build.is_frozen
    and (build.needs_baseline or not build.snapshot.is_complete or (merge.play.has_begun and not build.draws))
end

---Dry-runs a build with the old files and makes the result its build graph, so that differences due only to the dry run
---cancel out.
---@param merge Merge
---@param build Build
function rerun.baseline(merge, build)
  rerun.unfinished = nil
  rerun.restore(merge, build.snapshot)
  compiler.flush()
  local since_kb = collectgarbage("count")
  local ok, result = pcall(rerun_build, merge, build, build.snapshot, true)
  if ok then
    diff.rebase(build.graph, result.graph, match_graphs(merge, build, result.graph))
    build.graph, build.draws, build.needs_baseline = result.graph, result.draws, false
    history.collect_if_needed(since_kb)
  elseif build.needs_baseline and build.snapshot.is_complete then
    error(result, 0)
  else
    -- A baseline that was only to attribute random numbers must not stand in the edit's way.
    compiler.resume()
    draws.cancel()
    context.build_log, merge.stale[build] = false, not build.snapshot.is_complete or nil
  end
end

---Puts the game in the state from which a scene would have been built, had the earlier builds been the edited ones.
---@param merge Merge
---@param build Build
---@param patches Patch[]
---@return Snapshot
local function prepare_scene(merge, build, patches)
  rerun.restore(merge, build.snapshot)
  moved_scripts.rename_scenes(merge.moved)
  local roots, budget =
    { build.record, build.change }, not build.snapshot.is_complete and history.budget() or nil
  patch.apply_all(patches, roots, budget)
  compiler.flush()
  roots[#roots + 1] = activities.handles_of(patches)
  local listing = reach.game(roots, budget)
  -- The budget may now cut elsewhere, and nothing that differs from the live game may fall outside it.
  local others = not listing.is_complete and snapshot.changed(assert(merge.live), listing).objects or {}
  table.move(others, 1, #others, #listing.objects + 1, listing.objects)
  local from = snapshot.capture(listing)
  table.insert(merge.snapshots, from)
  return from
end

---@param merge Merge
---@return Patch[] patches, Build[] builds
function rerun.edited(merge)
  local patches, builds, replaced = {}, {}, {}
  for _, build in ipairs(history.builds) do
    if not build.work then
      rerun.restore(merge, build.snapshot)
    end
    local is_kept = not build.work or is_module_active(build.record.name)
    local from = is_kept and (build.work and prepare_scene(merge, build, patches) or build.snapshot)
    rerun.unfinished, rerun.is_in_first_scene = build, false
    if from and (merge.stale[build] or build.is_frozen) then
      local problem =
        ": its scene cannot be built again from the game's data, so only its functions are updated"
      merge.notes[(modules.paths[build.record.name] or build.record.name) .. ":1" .. problem] = true
      builds[#builds + 1] = view.translated(build, { [build.snapshot] = from })
    elseif from then
      local rebuilt = rerun_build(merge, build, from, false)
      local matches = match_graphs(merge, build, rebuilt.graph)
      patches[#patches + 1], builds[#builds + 1] =
        diff.between(build.graph, rebuilt.graph, matches, replaced, merge.play), rebuilt
    end
  end
  rerun.unfinished = nil
  return patches, builds
end

---@param merge Merge
function rerun.commit(merge)
  local moved = merge.moved
  moved_scripts.commit(moved)
  if merge.deferred and merge.deferred.modules[1] then
    table.insert(history.late_modules, merge.deferred)
  end
  first_scene.name = moved[first_scene.name] and moved[first_scene.name].name or first_scene.name
end

return rerun
