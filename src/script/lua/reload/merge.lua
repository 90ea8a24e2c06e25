-- A reload. Each build in the game's history is done again with the edited files, from the moment when it was
-- first done, and what comes out differently is written into the running game.
--
-- docs/architecture.md has the whole plan.

local asset_swap = require("reload/asset_swap")
local bindings = require("bindings")
local boot = require("game/boot")
local build_graph = require("reload/build_graph")
local code = require("reload/code")
local compiler = require("luajit/compiler")
local context = require("core/context")
local copy = require("core/copy")
local director = require("scene/director")
local errors = require("core/errors")
local failure = require("core/failure")
local gc = require("luajit/gc")
local history = require("reload/history")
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
-- Compiled code for closures that are gone does no harm until it piles up.
local MERGES_BETWEEN_FLUSHES = 10
local merges_since_flush = 0

---@type Snapshot? The running game, while it is away.
local present
---@type Snapshot[] To be dropped when the merge ends.
local spent = {}
---@type { name: string, params: table? } How the first scene was asked for.
local first_scene
---@type boolean Only the mods that are on have changed.
local keeps_files = false
---@type { plan: Plan, contains: boolean|"silently" }? To go back to, unless the merge ends well.
local former
-- A game that makes no garbage of its own would never collect that of a merge.
local has_garbage = false
---@type fun(path: string): string?, string?, boolean?, string? Which version of the files a build gets.
local read_script = bindings.read_text

---Runs scripts' code under their limits, with room for a second game beside the first.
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

---@param earlier? userdata The outcome of the build whose runtime.toml is meant, if not today's.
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

---Whether a module is the game's, or of a mod that is on.
---@param name string
---@return boolean
local function is_on(name)
  local id = string.match(name, "^([^:]+):")
  return not id or mod_plan.current.ranks[id] ~= nil
end

---Loads the modules that play has required. One that needs play's state to load, and so fails in the
---rehearsal, only has its functions updated.
---@param log BuildLog
---@param is_baseline boolean
local function load_late_modules(log, is_baseline)
  local inputs, outcome = log.inputs, bindings.save_outcome()
  for _, late_modules in ipairs(history.late_modules) do
    log.inputs, log.recorded_inputs = {}, late_modules.inputs
    bindings.restore_random(late_modules.outcome)
    for _, module in ipairs(late_modules.modules) do
      local source = is_on(module.name) and read_script(module.path)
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
---@param from Snapshot The game is there now.
---@param is_baseline boolean
---@return BuildGraph graph, BuildLog log
local function build_again(build, from, is_baseline)
  local log = build_graph.begin(from.seen, build.record, build.change, build.inputs)
  -- Code compiled now would hold the addresses of the side's variables, in closures that are yet to get the game's.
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

---Modules that the start now loads under another name, or that only a later scene loaded before.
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
local function travel(to)
  snapshot.restore(to)
  asset_swap.forget_placeholders()
end

---Does every build again with the old files, and takes that as what they built. Whatever differs on the side
---then differs alike before and after the edit.
local function rebuild_baseline()
  function read_script(path)
    local source = code.source_of(path)
    if source then
      return source
    end
    return nil, nil, true
  end
  for _, build in ipairs(history.builds) do
    travel(build.snapshot)
    compiler.flush()
    local base, new = build.graph, build_again(build, build.snapshot, true)
    patch.rebase(base, new, match.products(base, new, pair_modules(build, new)))
    build.graph = new
  end
  history.mark_baseline_rebuilt()
end

---A scene on the stack whose file has gone is built from the text that it had.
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

---@return Patch[] patches, Build[] episodes
local function build_edited()
  local patches, builds, replaced = {}, {}, {}
  local kept = {}
  for _, build in ipairs(history.builds) do
    kept[#kept + 1] = (not build.work or is_on(build.record.name)) and build or nil
  end
  for index, build in ipairs(kept) do
    local from = build.snapshot
    travel(from)
    if index > 1 then
      patch.apply_all(patches, { build.record, build.change })
      compiler.flush()
      from = snapshot.capture { build.record, build.change }
      spent[#spent + 1] = from
    end
    local new, log = build_again(build, from, false)
    local matches = match.products(build.graph, new, pair_modules(build, new))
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

---What an error cut short is tried again, now that it may have been mended.
local function retry_what_failed()
  local failed = runs.take_failed_task()
  if failed and store.handles[failed.entity[0]] == failed.entity then
    failed.entity:task(failed.task[1], { restart = failed.task.restart })
  end
  director.retry_failed_change()
end

---Collecting in the middle would walk two games, and take a fifth of the time.
local function postpone_collection()
  if has_garbage then
    collectgarbage()
  end
  gc.hold_off(1 + 0.5 * bindings.memory_limit_kb / collectgarbage("count"))
end

---@param changed string[]?
---@return string[] notes
function merge.run(changed)
  bindings.lift_limits()
  postpone_collection()
  -- Compiled code is often thrown away at the end, so only what runs very often is worth compiling.
  compiler.set_reluctant(true)
  local notes = {}
  local read_edited = read_from_disk(notes)
  -- The start, done again, can reach only what was there before it. Other builds can reach anything.
  local is_simple = #history.builds == 1 and not history.needs_baseline
  present, context.is_dry_run = snapshot.capture(nil, is_simple and history.builds[1].snapshot or nil), true
  keeps_files, former = not changed, { plan = mod_plan.current, contains = ownership.contains }
  if history.needs_baseline then
    ownership.set_containment("silently")
    mod_plan.use(mod_plan.current, true)
    rebuild_baseline()
  end
  ownership.set_containment(false)
  loader.plan_merge(changed)
  read_script = read_edited
  code.note_deletions(changed or {})
  asset_swap.note_changes(changed or {})
  local patches, builds = build_edited()

  travel(present)
  context.is_dry_run = false
  if is_simple and patch.may_fail(patches[1]) then
    spent[#spent + 1], present = present, snapshot.capture()
  end
  asset_swap.swap(notes)
  for _, job in ipairs(preload.held) do
    job.record.is_stale = job.record.is_stale or code.is_edited()
  end
  local wraps = wrap.detach_those_of_play()
  local code_notes, needs_flush = patch.apply_all(patches, wraps)
  merges_since_flush = merges_since_flush + 1
  if needs_flush or not is_simple or merges_since_flush >= MERGES_BETWEEN_FLUSHES then
    merges_since_flush = 0
    compiler.flush()
  end
  for _, claim in ipairs(wraps) do
    wrap.attach(claim)
  end
  retry_what_failed()
  code.adopt_draft()
  update.forget_loops()
  -- The moments that were captured on the side are kept, in place of these.
  spent = { present, is_simple and spent[1] or nil }
  for index = 2, #history.builds do
    spent[index] = history.builds[index].snapshot
  end
  history.replace_builds(builds)
  present, former.plan = nil, mod_plan.current
  return errors.keys_of(notes, code_notes)
end

---Puts things back, however the merge ended.
function merge.finish()
  bindings.lift_limits()
  if present then
    travel(present)
    compiler.flush()
    spent[#spent + 1] = present
  end
  for _, captured in ipairs(spent) do
    snapshot.drop(captured)
  end
  if former then
    ownership.set_containment(former.contains)
    mod_plan.use(former.plan)
  end
  present, spent, former = nil, {}, nil
  context.is_dry_run, context.build_log, read_script = false, false, bindings.read_text
  compiler.resume()
  compiler.set_reluctant(false)
  code.drop_draft()
  asset_swap.forget_all()
  has_garbage = true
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
  compile_script = code.compile,
  placeholder = asset_swap.placeholder,
  end_tick = function()
    has_garbage = has_garbage and not collectgarbage("step", collectgarbage("count") / TICKS_TO_COLLECT)
  end,
}

return merge
