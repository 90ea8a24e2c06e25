-- Applies patches (diff.lua) to the game: to the live one, or to the snapshot from which a later build is rerun.

local actions = require("input/actions")
local activities = require("reload/activities")
local bindings = require("bindings")
local code = require("reload/code")
local context = require("core/context")
local defaults = require("reload/defaults")
local dropped = require("reload/dropped")
local entities = require("reload/entities")
local entity_edits = require("reload/entity_edits")
local heap = require("luajit/heap")
local identities = require("reload/identities")
local instances = require("reload/instances")
local journal = require("core/journal")
local losses = require("reload/losses")
local native = require("native")
local objects = require("reload/objects")
local pads = require("input/pads")
local reach = require("reload/reach")
local renamed_keys = require("reload/renamed_keys")
local renamed_words = require("reload/renamed_words")
local revival = require("reload/revival")
local runs = require("entity/runs")
local settle = require("reload/settle")
local snapshot = require("reload/snapshot")
local undo = require("reload/undo")
local upgrade = require("reload/upgrade")
local upvalues = require("reload/upvalues")

local patch = journal.exclude_from_snapshot {}

local PLAIN_KINDS = { "table", "cell", "closure", "thread", "class" }

---@param made Patch
---@param edits table<Kind, Edit[]>
local function apply(made, edits)
  local record, outer = assert(made.graph.record), context.building_scene
  context.building_scene = not record.is_over and record or nil
  local put_cameras_back = entity_edits.pin_cameras(made)
  bindings.merge_outcome(made.base.outcome, made.graph.outcome)
  if made.graph.dropped then
    revival.keep_removed(made)
  end
  for _, kind in ipairs(PLAIN_KINDS) do
    for _, edit in ipairs(edits[kind]) do
      objects.write[kind](edit)
      if rawequal(edit.object, actions.bound) then
        actions.bindings_changed()
      end
    end
  end
  identities.apply_addresses(made.identities)
  local of_entities, of_revived = revival.of_entities(made, edits.entity)
  entity_edits.apply(made, of_entities)
  revival.resume_activities(made, of_revived)
  activities.apply(made)
  put_cameras_back()
  for _, edit in ipairs(edits.record) do
    objects.write.record(edit)
  end
  context.building_scene = outer
end

---Whether applying a patch could fail part-way, on a limit or a missing file.
---@param made Patch
---@return boolean
function patch.may_fail(made)
  for _, kind in ipairs { "entity", "activity" } do
    for _, edit in ipairs(made.edits[kind]) do
      if not edit.old or edit.keys.state or edit.keys[entities.IMAGE] or edit.keys[entities.CLASS] then
        return true
      end
    end
  end
  return (made.edits.record[1] or made.edits.class[1] or made.revived.entity[1]) ~= nil
    or instances.may_call(made)
end

---@param patches Patch[]
---@param roots any[]
---@param budget? number
---@param notes table<string, true>
---@return Moves words
local function apply_renames(patches, roots, budget, notes)
  local data
  local function list_data()
    data = data or reach.script_data({ roots, dropped.tables_of(patches) }, budget)
    return data
  end
  renamed_keys.in_tables(patches, list_data)
  local all
  for _, made in ipairs(patches) do
    for _, edit in ipairs(made.edits.class) do
      if edit.moves then
        all = all or entity_edits.listed(reach.game(roots, budget))
        renamed_keys.in_instances(instances.of(edit.object, all), edit.moves)
      end
    end
  end
  renamed_keys.note_old_uses(patches, notes)
  local words = renamed_words.find(patches)
  if next(words) then
    renamed_words.replace(words, list_data(), notes)
  end
  return words
end

---@param patches Patch[]
---@return boolean
function patch.drops_any(patches)
  for _, made in ipairs(patches) do
    if made.dropped[1] then
      return true
    end
  end
  return false
end

---@class Applied
---@field listing Listing The game's objects afterwards.
---@field losses Loss[]
---@field names? table<any, string>
---@field notes table<string, true> About what keeps its old code, and about renamed words.
---@field old_code table<any, Moves> The renames that such code is yet to be given, by prototype.
---@field needs_flush boolean Whether an upvalue has changed in a closure that may run again. The JIT treats an upvalue
---that is never assigned as a constant.

---Applies patches to the game in its current state, and upgrades all its closures to the new code.
---@param patches Patch[]
---@param roots any[] Extra roots for the heap walk.
---@param budget? number As for a snapshot.
---@return Applied
function patch.apply_all(patches, roots, budget)
  local applied = { losses = {}, notes = {}, old_code = {} }
  undo.begin(patches[1].keeps_dropped)
  local words = apply_renames(patches, roots, budget, applied.notes)
  for _, made in ipairs(patches) do
    local edits = settle.edits(made, words, applied.losses)
    defaults.reset_retyped(made, patches, applied.losses)
    -- A value is named by the way that led to it before the edit.
    applied.names = applied.names
      or applied.losses[1] and not context.is_dry_run and losses.names_in(patches)
      or nil
    apply(made, edits)
  end
  for _, made in ipairs(patches) do
    instances.start_updates(made)
    defaults.update(made, patches)
  end
  undo.finish(patches[1].keeps_dropped)
  pads.apply_settings()
  native.release_destroyed(native.destroyed_count())
  runs.release()

  local listing, replaced = reach.game(roots, budget), patches[1].replaced
  local threads = heap.select(listing.objects, listing.of_scripts, "thread")
  local outdated = upgrade.closures(heap.select(listing.objects, listing.of_scripts, "function"), replaced)
  local touched = snapshot.replace(listing, threads, replaced)
  identities.pass_on(replaced)
  upvalues.remember(replaced)
  if next(outdated) or patch.drops_any(patches) then
    -- The closures that were replaced may have been all that held some objects.
    listing = reach.game(roots, budget)
    upgrade.keep_old_code(heap.select(listing.objects, listing.of_scripts, "in", outdated), outdated, applied)
  end
  local runs_old_code = upgrade.threads(threads, applied) or next(applied.notes) ~= nil
  entity_edits.reorder_ages(listing, patches)
  for _, made in ipairs(patches) do
    -- A dry run may have compiled a closure before it was joined to the game's upvalues.
    runs_old_code = runs_old_code or heap.is_compiled_in(made.adopted)
    for _, edit in ipairs(made.edits.cell) do
      touched[#touched + 1] = edit.old and edit.new[2]
    end
  end
  for _, fn in ipairs(touched) do
    runs_old_code = runs_old_code or not code.is_being_replaced(fn)
  end
  applied.listing, applied.needs_flush = listing, runs_old_code or next(applied.old_code) ~= nil
  return applied
end

return patch
