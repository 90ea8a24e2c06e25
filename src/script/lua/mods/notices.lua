-- Tells the log and the player what has become of the mods.

local bindings = require("bindings")
local journal = require("core/journal")
local ownership = require("core/ownership")
local scene_stack = require("core/scene_stack")

local notices = journal.exclude_from_snapshot {}

local OPTIONS = bindings.mod_options

---@type table<string, true> The warnings already reported.
local reported = {}

---Tells the log, and the player the first line.
---@param message string
---@param is_shown? boolean The player can see it already.
function notices.warn(message, is_shown)
  if not OPTIONS.is_quiet then
    bindings.warn(message)
  end
  if not is_shown then
    bindings.toast_warning(string.sub(string.match(message, "[^\n]*"), 1, 300))
  end
end

---@param plan Plan
---@param before Plan?
function notices.announce(plan, before)
  for _, warning in ipairs(plan.catalogue.warnings) do
    if not reported[warning] and not OPTIONS.is_quiet then
      bindings.warn(warning)
    end
    reported[warning] = true
  end
  for _, mod in ipairs(plan.catalogue.mods) do
    local problem, was_on = plan.problems[mod.id], before and before.ranks[mod.id]
    -- A mod that stays off for the same reason is not news.
    if problem and problem ~= (before and before.problems[mod.id]) then
      local places = mod.lacks_dependency
        and "; mods were looked for in " .. table.concat(plan.catalogue.searched, ", ")
      notices.warn(
        string.format(
          "mod %s is %s: %s%s%s",
          mod.place or mod.id,
          was_on and "switched off" or "left out",
          problem,
          places or "",
          not mod.problem and ownership.failed[mod.id] and ownership.failed[mod.id].details or ""
        ),
        scene_stack.has_modal()
      )
    end
  end
end

---The active mods affect a run, so a recording stores them. Warns if a replay has different ones.
---@param plan Plan
function notices.check_recording(plan)
  local names = {}
  for index, mod in ipairs(plan.active) do
    names[index] = mod.id .. " " .. mod.version
  end
  local now = "mods: " .. (names[1] and table.concat(names, ", ") or "none")
  local recorded = bindings.external_text(now)
  if recorded ~= now then
    bindings.warn("the recording was made with other mods, so it may play differently")
  end
end

return notices
