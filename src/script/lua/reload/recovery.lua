-- Decides what to do when a merge fails and the mods are not the ones that the game was built with.
--
-- If a mod's own code failed, that mod is switched off. If the game's code failed, then either a mod has come that it
-- cannot be built with, and that one is left out, or a mod has gone that a scene needs, and that scene is left.

local bindings = require("bindings")
local blame = require("mods/blame")
local copy = require("core/copy")
local director = require("scene/director")
local failure = require("core/failure")
local history = require("reload/history")
local journal = require("core/journal")
local loader = require("mods/loader")
local menu = require("mods/menu")
local mod_plan = require("mods/plan")
local notices = require("mods/notices")
local ownership = require("core/ownership")
local rerun = require("reload/rerun")
local scene_stack = require("core/scene_stack")

local recovery = journal.exclude_from_snapshot {}

---The search for the mod that the game cannot be built with: each suspect is left out in turn, and at last all of them.
---@type { suspects: string[], attempts: integer, failure: ModFailure, settled: Plan }?
local search

---@param before Plan
---@param after Plan
---@return string[] gone, string[] come, string[] configured
local function differences(before, after)
  local gone, come, configured = {}, {}, {}
  for _, mod in ipairs(before.active) do
    gone[#gone + 1] = not after.ranks[mod.id] and mod.id or nil
  end
  for _, mod in ipairs(after.active) do
    if not before.ranks[mod.id] then
      come[#come + 1] = mod.id
    elseif not copy.is_equal(before.settings[mod.id], after.settings[mod.id]) then
      configured[#configured + 1] = mod.id
    end
  end
  return gone, come, configured
end

---@return boolean # False if the game fails without all of them too.
local function try_next_suspect()
  local current = assert(search)
  local count = #current.suspects
  current.attempts = current.attempts + 1
  local is_over = current.attempts > count + (count > 1 and 1 or 0)
  for index, id in ipairs(current.suspects) do
    -- The last first, since others may depend on the earlier ones.
    local is_left_out = not is_over and (current.attempts > count or index == count + 1 - current.attempts)
    loader.set_failure(id, is_left_out and current.failure or nil)
  end
  search = not is_over and current or nil
  return not is_over
end

---@param gone string[]
---@param configured string[]
---@return string
local function cause_of(gone, configured)
  return gone[1] and "without the mod " .. table.concat(gone, " or ")
    or "with the new settings of the mod " .. table.concat(configured, " or ")
end

---@param build Build
---@param reason string
---@param is_plain_main boolean There is nothing to leave it for.
---@return boolean has_left
local function leave(build, reason, is_plain_main)
  for index, record in ipairs(scene_stack.records) do
    if record == build.record then
      local has_left = not (is_plain_main and index == 1)
        and not failure.attempt(menu.while_closed, director.leave_from, index)
      director.forget_failed_change()
      local outcome = has_left and "was left" or "stays as it is"
      notices.warn(string.format('the scene "%s" %s, as it cannot be built %s', record.name, outcome, reason))
      return has_left
    end
  end
  return false
end

---@param reason string
---@return boolean # Whether another attempt is worth making.
local function give_up_scene(reason)
  local build = rerun.unfinished
  if build and build.work then
    local was_frozen = history.freeze(build)
    leave(build, reason, build.change.name == "main" and build.change.value == nil)
    return not was_frozen
  elseif build and rerun.is_in_first_scene then
    local was_built, is_plain_main = rerun.blank_first_scene()
    leave(build, reason, is_plain_main)
    return was_built
  end
  return false
end

---@param fault Fault
---@param is_edit boolean
---@return "retry"|"switched"|nil
function recovery.after(fault, is_edit)
  local before, after, is_strict =
    mod_plan.current, loader.take_attempted_plan(), bindings.mod_options.is_strict
  search = search and search.settled == loader.settled_plan and search or nil
  if search then
    if try_next_suspect() then
      return "retry"
    end
    return (is_edit and loader.refuse_merge or loader.switch_without_merge)(fault)
  end
  local culprit = blame.culprit_of(fault, after)
  if culprit and after.ranks[culprit] and not ownership.failed[culprit] then
    if is_strict or is_edit and ownership.running[culprit] then
      return loader.refuse_merge()
    end
    loader.mark_failed(culprit, fault)
    return "retry"
  end
  local gone, come, configured = differences(before, after)
  local is_scene = rerun.unfinished and rerun.unfinished.work
  local suspects = is_scene and come or table.move(configured, 1, #configured, #come + 1, come)
  if
    (gone[1] or is_scene and configured[1])
    and give_up_scene(cause_of(gone, configured) .. "\n  " .. fault.message)
  then
    return "retry"
  elseif suspects[1] and not is_strict then
    local failed =
      { message = "the game cannot be built with it: " .. fault.message, details = fault.details }
    search = { suspects = suspects, attempts = 0, failure = failed, settled = loader.settled_plan }
    try_next_suspect()
    return "retry"
  elseif is_edit or is_strict and not gone[1] then
    return loader.refuse_merge()
  end
  return loader.switch_without_merge(fault)
end

return recovery
