-- Hot reload: a three-way merge of what the old files built, what the edited files build, and the live game. It all
-- happens in one VM, so new objects can join the game as they are. reload/ is loaded only if the game can be edited or
-- has mods. A build is the game's start-up, or the construction of a scene that is still on the stack (history.lua).
--
--  1. Capture a snapshot of the live game (snapshot.lua).
--  2. Rebuild the baseline of each build whose dry run may differ from its real run, as with a late module or a partial
--     snapshot (rerun.lua). It is rerun with the *old* files, and the result becomes its build graph. Differences that
--     are due only to the dry run then cancel out.
--  3. Dry-run each build from its snapshot, with the edited files, the same external inputs and the same random numbers
--     (rerun.lua, draws.lua, build_graph.lua). A later build first gets the patches of the earlier ones. Assets supply
--     metadata but no pixels (asset_swap.lua).
--  4. Compare the sources (code.lua, src/script/source). A token diff maps old functions and lines to new ones, and
--     finds the names that have changed (renames.lua).
--  5. Match the new graph's objects to the old graph's, or to those that recent edits dropped (match.lua): modules by
--     path, entities by name and by the lines that created them, handlers and runs by owner and code, and the rest by
--     what refers to them and by likeness.
--  6. Diff each matched pair of views into a patch (diff.lua). A matched object stands for the old one and is
--     dropped, and an unmatched one is adopted. An edited closure takes over the old one's upvalues and replaces it.
--  7. Restore the live game (snapshot.lua). An error in any earlier step also ends here, in `merge.finish`, so a
--     failed edit has no effect.
--  8. Swap in the changed assets (asset_swap.lua) and apply the patches (patch.lua). Renamed keys move first
--     (renamed_keys.lua). What play loses is noted (settle.lua, losses.lua) and kept for a while (undo.lua). The order
--     of children, handlers, runs and lists is merged too (sequence.lua, lists.lua).
--  9. Upgrade the closures created during play (upgrade.lua): each is recreated from its function's new text and
--     joined to its old upvalues by name. One heap walk then replaces every reference (snapshot.lua), and compiled
--     traces are flushed if they may be stale.
-- 10. Call `on_reload` (instances.lua), and retry the task or scene change that failed, if any (this file). The new
--     build graphs become the history.
--
-- An edit with no effect gives empty patches, and before the first tick the live game equals the old build graph. The
-- two guarantees of docs/reload.md follow, with no special case for either: such an edit changes no state hash, and an
-- edit before the first tick gives the same game as a fresh start.

local activities = require("reload/activities")
local asset_swap = require("reload/asset_swap")
local bindings = require("bindings")
local bulk = require("reload/bulk")
local catalogue = require("language/catalogue")
local code = require("reload/code")
local compiler = require("luajit/compiler")
local connections = require("network/connections")
local context = require("core/context")
local data_files = require("reload/data_files")
local director = require("scene/director")
local draws = require("reload/draws")
local entities = require("reload/entities")
local errors = require("core/errors")
local focus = require("ui/focus")
local footprints = require("mods/footprints")
local gc = require("luajit/gc")
local history = require("reload/history")
local identities = require("reload/identities")
local instances = require("reload/instances")
local journal = require("core/journal")
local loader = require("mods/loader")
local losses = require("reload/losses")
local mod_plan = require("mods/plan")
local modules = require("sandbox/modules")
local moved_scripts = require("reload/moved_scripts")
local overrides = require("core/overrides")
local ownership = require("core/ownership")
local patch = require("reload/patch")
local preload = require("scene/preload")
local reach = require("reload/reach")
local renamed_keys = require("reload/renamed_keys")
local rerun = require("reload/rerun")
local runs = require("entity/runs")
local snapshot = require("reload/snapshot")
local store = require("entity/store")
local text = require("graphics/text")
local update = require("entity/update")
local wrap = require("mods/wrap")

local merge = journal.exclude_from_snapshot {}

local TICKS_TO_COLLECT = 20
-- Traces of dead closures are harmless until they pile up.
local MERGES_BETWEEN_FLUSHES = 30
local merges_since_flush = 0

---@type Merge? The one in progress.
local current
---@type { plan: Plan, isolates_errors: boolean|"silently" }? The mod state that `merge.finish` restores.
local previous_mods
-- Set after a merge, so that ticks step the collector. A game that allocates nothing would never trigger it.
local has_garbage = false

---What matching needs to know of the live game, which it cannot see.
---@class Play
---@field has_begun boolean
---@field is_destroyed table<table, true> Of the entities that builds made.
---@field keeps_dropped boolean False when mods are switched, since a mod that comes back starts afresh.
---@field keeps_values? boolean Only mods are switched or configured, which must not cost the player any progress.

---@return Play
local function observe_play()
  local play = { has_begun = bindings.has_ticked(), is_destroyed = {}, keeps_dropped = false }
  for _, build in ipairs(history.builds) do
    for _, entity in ipairs(build.graph.entities) do
      if not entities.slot_of(entity) then
        play.is_destroyed[entity] = true
      end
    end
  end
  return play
end

---@return Listing
local function list_live_game()
  return reach.game { activities.handles_of(history.builds) }
end

---Reads a script as the game is running it.
---@param path string
---@return string?, string?, boolean?
local function read_running(path)
  local source = code.source_of(path)
  return source, nil, not source
end

---Returns a reader of the edited files. A scene on the stack whose file was deleted keeps its old source.
---@param state Merge
---@return function
local function read_from_disk(state)
  local needed = {}
  for index = 2, #history.builds do
    local name = history.builds[index].record.name
    needed[not state.moved[name] and modules.paths[name] or false] = true
  end
  return function(path)
    if state.keeps_files and code.source_of(path) then
      return code.source_of(path)
    end
    local source, problem, is_missing, suggestion = bindings.read_text(path)
    if is_missing and needed[path] and code.source_of(path) then
      state.notes[path .. ":1: this file is gone, but its scene is on the stack and keeps its old code"] =
        true
      return code.source_of(path)
    end
    return source, problem, is_missing, suggestion
  end
end

---@param state Merge
local function rebuild_baselines(state)
  for _, build in ipairs(history.builds) do
    if rerun.needs_baseline(state, build) then
      ownership.set_error_isolation("silently")
      mod_plan.use(mod_plan.current, build.stopped or {})
      rerun.baseline(state, build)
    end
  end
end

---@param before Plan
---@return boolean
local function has_same_mods(before)
  local active = mod_plan.current.active
  for _, mod in ipairs(active) do
    if not before.ranks[mod.id] then
      return false
    end
  end
  return #active == #before.active
end

---@param paths string[]
---@return boolean
local function has_file_of_game(paths)
  for _, path in ipairs(paths) do
    if not string.find(path, "^mods/") and (code.source_of(path) or string.find(path, "^assets/")) then
      return true
    end
  end
  return false
end

---Retries the task or scene change that an error interrupted, since the edit may have fixed it.
local function retry_what_failed()
  for _, failed in ipairs(runs.take_failed_tasks()) do
    if store.handles[failed.entity[0]] == failed.entity then
      failed.entity:task(failed.task[1], { restart = failed.task.restart })
    end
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

---@param state Merge
---@param patches Patch[]
---@param is_start_only boolean
---@return string[] notes
local function apply_to_live_game(state, patches, is_start_only)
  moved_scripts.rename_scenes(state.moved)
  asset_swap.swap(state.notes)
  for _, job in ipairs(preload.held) do
    job.record.is_stale = job.record.is_stale or code.is_edited()
  end
  local before = patch.drops_any(patches) and reach.game() or nil
  local wraps = wrap.detach_play_wraps()
  overrides.before_merge(mod_plan.current.ranks)
  local applied = patch.apply_all(patches, { wraps })
  overrides.after_merge(mod_plan.current.ranks)
  catalogue.forget()
  text.follow_language()
  focus.follow_merge()
  connections.follow_merge()
  merges_since_flush = merges_since_flush + 1
  if applied.needs_flush or not is_start_only or merges_since_flush >= MERGES_BETWEEN_FLUSHES then
    merges_since_flush = 0
    compiler.flush()
  end
  for _, claim in ipairs(wraps) do
    wrap.attach(claim)
  end
  local lost = losses.describe(applied, patches, before)
  rerun.run_or_raise(instances.call_on_reload, instances.find_outdated(patches, applied.listing, state.notes))
  retry_what_failed()
  renamed_keys.in_old_code(applied.old_code)
  local notes = errors.keys_of(state.notes, applied.notes)
  return table.move(lost, 1, #lost, #notes + 1, notes)
end

---Does the dry runs. Nothing changes unless `merge.apply` follows.
---@param changed string[]? The changed files, or nil if only the mod plan has changed.
function merge.prepare(changed)
  bindings.lift_limits()
  history.drop_unfinished()
  postpone_collection()
  -- Traces are often flushed at the end, so only very hot code is worth compiling.
  compiler.set_high_thresholds(true)
  local moved, gone = moved_scripts.find(changed or {})
  ---@type Merge
  local state = {
    snapshots = {},
    read_script = read_running,
    keeps_files = not changed,
    moved = moved,
    play = observe_play(),
    stale = {},
    notes = {},
  }
  local read_edited = read_from_disk(state)
  -- Rerunning the start-up can only touch objects that existed before it, so a snapshot of those will do.
  local is_start_only = #history.builds == 1
  state.live = snapshot.capture(is_start_only and history.builds[1].snapshot or list_live_game())
  current, context.is_dry_run, state.snapshots[1] = state, true, state.live
  previous_mods = { plan = mod_plan.current, isolates_errors = ownership.isolates_errors }
  rebuild_baselines(state)
  ownership.set_error_isolation(false)
  overrides.forget_dry_runs()
  loader.plan_merge(changed)
  state.read_script, state.play.keeps_dropped = read_edited, has_same_mods(previous_mods.plan)
  state.play.keeps_values = not changed or not state.play.keeps_dropped and not has_file_of_game(changed)
  if changed then
    data_files.begin_draft()
    code.begin_draft(table.move(changed, 1, #changed, #gone + 1, gone))
    asset_swap.note_changes(changed)
  end
  state.patches, state.builds = rerun.edited(state)
  rerun.restore(state, state.live)
end

---@return string[] notes
function merge.apply()
  local state, is_start_only = assert(current), #history.builds == 1
  local patches = assert(state.patches)
  context.is_dry_run = false
  if is_start_only and patch.may_fail(patches[1]) then
    state.live = snapshot.capture(list_live_game())
    table.insert(state.snapshots, state.live)
  end
  local notes = apply_to_live_game(state, patches, is_start_only)
  for _, made in ipairs(patches) do
    identities.reorder(made.identities, made.replaced)
    bulk.collapse(made.graph)
  end
  code.commit_draft()
  data_files.commit_draft()
  rerun.commit(state)
  update.discard_loops()
  -- The snapshots captured during the dry runs replace the old ones, which are dropped.
  state.snapshots = { state.snapshots[1], is_start_only and state.snapshots[2] or nil }
  for index = 2, #history.builds do
    state.snapshots[index] = history.builds[index].snapshot
  end
  history.replace_builds(assert(state.builds))
  state.live, assert(previous_mods).plan = nil, mod_plan.current
  return notes
end

---Cleans up after a merge, and rolls the game back unless that was applied.
function merge.finish()
  bindings.lift_limits()
  if current and current.live then
    rerun.restore(current, current.live)
    compiler.flush()
  end
  for _, captured in ipairs(current and current.snapshots or {}) do
    snapshot.drop(captured)
  end
  if previous_mods then
    ownership.set_error_isolation(previous_mods.isolates_errors)
    mod_plan.use(previous_mods.plan)
  end
  current, previous_mods, context.is_dry_run, context.build_log = nil, nil, false, false
  context.mod, context.library, context.call = false, false, false
  footprints.stop()
  draws.cancel()
  compiler.resume()
  compiler.set_high_thresholds(false)
  code.drop_draft()
  data_files.drop_draft()
  catalogue.forget()
  asset_swap.forget_all()
  has_garbage = true
  gc.apply_settings()
  collectgarbage("restart")
  history.collect_if_needed(0)
  history.impose_limits()
end

journal.set_reloader {
  begin_start = history.open_start,
  note_first_scene = rerun.note_first_scene,
  end_start = history.close_start,
  build_scene = history.build_scene,
  forget_scene = history.forget_scene,
  load_module = history.load_module,
  read_script = function(path)
    return (current and context.is_dry_run and current.read_script or bindings.read_text)(path)
  end,
  read_data = data_files.read,
  compile_script = code.compile,
  placeholder = asset_swap.placeholder,
  draw = draws.draw,
  note_seed = draws.note_seed,
  footprints = history.footprints,
  replace_everywhere = function(replacements)
    local listing = reach.game()
    snapshot.replace(listing, {}, replacements)
    return table.move(listing.objects, 1, listing.of_scripts, 1, {})
  end,
  end_tick = function()
    has_garbage = has_garbage and not collectgarbage("step", collectgarbage("count") / TICKS_TO_COLLECT)
  end,
}

return merge
