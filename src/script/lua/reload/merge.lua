-- Hot reload: a three-way merge of what the old files built, what the edited files build, and the live game. It all
-- happens in one VM, so new objects can join the game as they are. reload/ is loaded only if the game can be edited or
-- has mods. A build is the game's start-up, or the construction of a scene that is still on the stack (history.lua).
--
--  1. Capture a snapshot of the live game (snapshot.lua).
--  2. Rebuild the baseline, if a dry run of some build would differ from its real run, as with a late module or a
--     preloaded scene (this file). Every build is rerun with the *old* files, and the result becomes its build graph.
--     Differences that are due only to the dry run then cancel out.
--  3. Dry-run each build from its snapshot, with the edited files, the same random state and the same external inputs
--     (this file, build_graph.lua). A later build first gets the patches of the earlier ones. The JIT is paused, since
--     a trace embeds the addresses of a closure's upvalues. Assets supply metadata but no pixels (asset_swap.lua).
--  4. Compare the sources, as step 3 loads each file (code.lua, src/script/source). A token diff maps old functions
--     and lines to new ones.
--  5. Match the new graph's objects to the old graph's (match.lua): modules by path, entities by name and by the lines
--     that created them, handlers and runs by owner and code, and the rest by what refers to them and by similarity.
--  6. Diff each matched pair of views into a patch (patch.lua). A matched object stands for the old one and is
--     dropped, and an unmatched one is adopted. An edited closure takes over the old one's upvalues and replaces it.
--  7. Restore the live game (snapshot.lua). An error in any earlier step also ends here, in `merge.finish`, so a
--     failed edit has no effect.
--  8. Swap in the changed assets (asset_swap.lua) and apply the patches (objects.lua, entities.lua, activities.lua).
--     The order of children, handlers, runs and lists is merged too (sequence.lua, lists.lua).
--  9. Upgrade the closures created during play (upgrade.lua): each is recreated from its function's new text and
--     joined to its old upvalues by name. One heap walk then replaces every reference (snapshot.lua), and compiled
--     traces are flushed if they may be stale.
-- 10. Retry the task or scene change that failed, if any (this file). The new build graphs become the history.
--
-- An edit with no effect gives empty patches, and before the first tick the live game equals the old build graph. The
-- two guarantees of docs/reload.md follow, with no special case for either: such an edit changes no state hash, and an
-- edit before the first tick gives the same game as a fresh start.

local asset_swap = require("reload/asset_swap")
local bindings = require("bindings")
local boot = require("game/boot")
local build_graph = require("reload/build_graph")
local code = require("reload/code")
local compiler = require("luajit/compiler")
local context = require("core/context")
local copy = require("core/copy")
local data_files = require("reload/data_files")
local director = require("scene/director")
local errors = require("core/errors")
local failure = require("core/failure")
local gc = require("luajit/gc")
local history = require("reload/history")
local identities = require("reload/identities")
local journal = require("core/journal")
local loader = require("mods/loader")
local match = require("reload/match")
local mod_plan = require("mods/plan")
local modules = require("sandbox/modules")
local ownership = require("core/ownership")
local patch = require("reload/patch")
local preload = require("scene/preload")
local runs = require("entity/runs")
local snapshot = require("reload/snapshot")
local store = require("entity/store")
local update = require("entity/update")
local wrap = require("mods/wrap")

local merge = journal.exclude_from_snapshot {}

local TICKS_TO_COLLECT = 20
-- Traces of dead closures are harmless until they pile up.
local MERGES_BETWEEN_FLUSHES = 10
local merges_since_flush = 0

---@type Snapshot? The live game, while dry runs occupy the VM.
local live_snapshot
---@type Snapshot[] To be dropped when the merge ends.
local snapshots_to_drop = {}
---@type { name: string, params: table? } The arguments that the first scene was started with.
local first_scene
---@type boolean Only the mod plan has changed, so loaded scripts are not read again.
local keeps_files = false
---@type { plan: Plan, isolates_errors: boolean|"silently" }? The mod state that `merge.finish` restores.
local previous_mods
-- Set after a merge, so that ticks step the collector. A game that allocates nothing would never trigger it.
local has_garbage = false
---@type fun(path: string): string?, string?, boolean?, string? Selects the version of the files that a build sees.
local read_script = bindings.read_text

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
local function run_or_raise(work, ...)
  local ok, problem = attempt(work, ...)
  if not ok then
    error(problem, 0)
  end
end

---@param earlier? userdata The outcome of the build whose runtime.toml to use. By default the file is read again.
local function start_game(earlier)
  local problem = bindings.reset_settings(earlier)
  if problem then
    error(problem, 0)
  end
  boot.load_main()
  boot.engine_options()
  for index = 1, #mod_plan.current.active do
    loader.load(index)
  end
  boot.resources(first_scene.name, copy.deep(first_scene.params))
  boot.scene()
  boot.populate()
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
---@param log BuildLog
---@param is_baseline boolean
local function load_late_modules(log, is_baseline)
  local inputs, outcome = log.inputs, bindings.save_outcome()
  for _, late_modules in ipairs(history.late_modules) do
    log.inputs, log.recorded_inputs = {}, late_modules.inputs
    bindings.restore_random(late_modules.outcome)
    for _, module in ipairs(late_modules.modules) do
      local source = is_module_active(module.name) and read_script(module.path)
      if source then
        run_or_raise(code.compile, module.path, source)
        local ok, problem = attempt(modules.require, module.name)
        module.fails = not ok and (module.fails or is_baseline or error(problem, 0))
      end
    end
  end
  log.inputs = inputs
  bindings.restore_random(outcome)
end

---@param build Build
---@param from Snapshot The game must already be in this state.
---@param is_baseline boolean
---@return BuildGraph graph, BuildLog log
local function rerun_build(build, from, is_baseline)
  local log = build_graph.begin(from.seen, build.record, build.change, build.inputs)
  -- A trace would embed the addresses of the dry run's upvalues, in closures that are later joined to the game's.
  compiler.pause()
  if build.work then
    run_or_raise(build.work, build.record, build.change)
  else
    run_or_raise(start_game, (is_baseline or keeps_files) and build.graph.outcome or nil)
    load_late_modules(log, is_baseline)
  end
  compiler.resume()
  return build_graph.finish(log, build.graph.size), log
end

---Pairs module values by path. That covers a renamed file, and a module that moves from a later scene to the start-up.
---@param build Build
---@param new BuildGraph
---@return table<any, any> known
local function pair_modules(build, new)
  local known, new_values = {}, new.views[modules.values] or {}
  for _, other in ipairs(history.builds) do
    local values = other.graph.views[modules.values] or {}
    for _, module in ipairs((other == build or not build.work) and other.modules or {}) do
      local value = new_values[code.renamed(module.path)]
      if new.views[value or false] and not new.before[value] and not known[value] then
        known[value] = values[module.path]
        if not build.graph.views[known[value] or false] and other ~= build then
          build_graph.absorb(build.graph, other.graph)
        end
      end
    end
  end
  return known
end

---@param to Snapshot
local function restore_snapshot(to)
  snapshot.restore(to)
  asset_swap.forget_placeholders()
end

---Dry-runs every build with the old files and makes the result its build graph, so that differences due only to the
---dry run cancel out.
local function rebuild_baseline()
  function read_script(path)
    local source = code.source_of(path)
    if source then
      return source
    end
    return nil, nil, true
  end
  for _, build in ipairs(history.builds) do
    restore_snapshot(build.snapshot)
    compiler.flush()
    local base, new = build.graph, rerun_build(build, build.snapshot, true)
    patch.rebase(base, new, match.graphs(base, new, pair_modules(build, new)))
    build.graph = new
  end
  history.mark_baseline_rebuilt()
end

---Returns a reader of the edited files. A scene on the stack whose file was deleted keeps its old source.
---@param notes table<string, true>
local function read_from_disk(notes)
  local needed = {}
  for index = 2, #history.builds do
    needed[modules.paths[history.builds[index].record.name] or false] = true
  end
  return function(path)
    if keeps_files and code.source_of(path) then
      return code.source_of(path)
    end
    local source, problem, is_missing, suggestion = bindings.read_text(path)
    if is_missing and needed[path] and code.source_of(path) then
      notes[path .. ":1: this file is gone, but its scene is on the stack and keeps its old code"] = true
      return code.source_of(path)
    end
    return source, problem, is_missing, suggestion
  end
end

---@return Patch[] patches, Build[] builds
local function build_edited()
  local patches, builds, replaced = {}, {}, {}
  local kept = {}
  for _, build in ipairs(history.builds) do
    kept[#kept + 1] = (not build.work or is_module_active(build.record.name)) and build or nil
  end
  for index, build in ipairs(kept) do
    local from = build.snapshot
    restore_snapshot(from)
    if index > 1 then
      patch.apply_all(patches, { build.record, build.change })
      compiler.flush()
      from = snapshot.capture { build.record, build.change }
      snapshots_to_drop[#snapshots_to_drop + 1] = from
    end
    local new, log = rerun_build(build, from, false)
    local matches = match.graphs(build.graph, new, pair_modules(build, new))
    patches[index] = patch.between(build.graph, new, matches, replaced)
    builds[index] = {
      record = build.record,
      work = build.work,
      change = build.change,
      snapshot = from,
      graph = new,
      inputs = log.inputs,
      modules = log.modules,
    }
  end
  return patches, builds
end

---Retries the task or scene change that an error interrupted, since the edit may have fixed it.
local function retry_what_failed()
  local failed = runs.take_failed_task()
  if failed and store.handles[failed.entity[0]] == failed.entity then
    failed.entity:task(failed.task[1], { restart = failed.task.restart })
  end
  director.retry_failed_change()
end

---A collection during the merge would traverse two games, and account for a fifth of the merge's time.
local function postpone_collection()
  if has_garbage then
    collectgarbage()
  end
  gc.defer_until_growth(1 + 0.5 * gc.limit_kb / collectgarbage("count"))
end

---@param changed string[]? The changed files, or nil if only the mod plan has changed.
---@return string[] notes
function merge.run(changed)
  bindings.lift_limits()
  postpone_collection()
  -- Traces are often flushed at the end, so only very hot code is worth compiling.
  compiler.set_high_thresholds(true)
  local notes = {}
  local read_edited = read_from_disk(notes)
  -- Rerunning the start-up can only touch objects that existed before it, so a partial snapshot will do.
  local is_start_only = #history.builds == 1 and not history.needs_baseline
  live_snapshot, context.is_dry_run =
    snapshot.capture(nil, is_start_only and history.builds[1].snapshot or nil), true
  keeps_files, previous_mods =
    not changed, { plan = mod_plan.current, isolates_errors = ownership.isolates_errors }
  if history.needs_baseline then
    ownership.set_error_isolation("silently")
    mod_plan.use(mod_plan.current, true)
    rebuild_baseline()
  end
  ownership.set_error_isolation(false)
  loader.plan_merge(changed)
  read_script = read_edited
  if changed then
    data_files.begin_draft()
  end
  code.note_deletions(changed or {})
  asset_swap.note_changes(changed or {})
  local patches, builds = build_edited()

  restore_snapshot(live_snapshot)
  context.is_dry_run = false
  if is_start_only and patch.may_fail(patches[1]) then
    snapshots_to_drop[#snapshots_to_drop + 1], live_snapshot = live_snapshot, snapshot.capture()
  end
  asset_swap.swap(notes)
  for _, job in ipairs(preload.held) do
    job.record.is_stale = job.record.is_stale or code.is_edited()
  end
  local wraps = wrap.detach_play_wraps()
  local code_notes, needs_flush = patch.apply_all(patches, wraps)
  merges_since_flush = merges_since_flush + 1
  if needs_flush or not is_start_only or merges_since_flush >= MERGES_BETWEEN_FLUSHES then
    merges_since_flush = 0
    compiler.flush()
  end
  for _, claim in ipairs(wraps) do
    wrap.attach(claim)
  end
  retry_what_failed()
  for _, made in ipairs(patches) do
    identities.reorder(made.identities, made.replaced)
  end
  code.commit_draft()
  data_files.commit_draft()
  update.discard_loops()
  -- The snapshots captured during the dry runs replace the old ones, which are dropped.
  snapshots_to_drop = { live_snapshot, is_start_only and snapshots_to_drop[1] or nil }
  for index = 2, #history.builds do
    snapshots_to_drop[index] = history.builds[index].snapshot
  end
  history.replace_builds(builds)
  live_snapshot, previous_mods.plan = nil, mod_plan.current
  return errors.keys_of(notes, code_notes)
end

---Cleans up after `merge.run`, and rolls the game back if that failed.
function merge.finish()
  bindings.lift_limits()
  if live_snapshot then
    restore_snapshot(live_snapshot)
    compiler.flush()
    snapshots_to_drop[#snapshots_to_drop + 1] = live_snapshot
  end
  for _, captured in ipairs(snapshots_to_drop) do
    snapshot.drop(captured)
  end
  if previous_mods then
    ownership.set_error_isolation(previous_mods.isolates_errors)
    mod_plan.use(previous_mods.plan)
  end
  live_snapshot, snapshots_to_drop, previous_mods = nil, {}, nil
  context.is_dry_run, context.build_log, read_script = false, false, bindings.read_text
  compiler.resume()
  compiler.set_high_thresholds(false)
  code.drop_draft()
  data_files.drop_draft()
  asset_swap.forget_all()
  has_garbage = true
  gc.apply_settings()
  collectgarbage("restart")
  history.impose_limits()
end

journal.set_reloader {
  begin_start = history.open_start,
  note_first_scene = function(name, params)
    first_scene = { name = name, params = copy.deep(params) }
  end,
  end_start = history.close_start,
  build_scene = history.build_scene,
  forget_scene = history.forget_scene,
  load_module = history.load_module,
  read_script = function(path)
    return read_script(path)
  end,
  read_data = data_files.read,
  compile_script = code.compile,
  placeholder = asset_swap.placeholder,
  end_tick = function()
    has_garbage = has_garbage and not collectgarbage("step", collectgarbage("count") / TICKS_TO_COLLECT)
  end,
}

return merge
