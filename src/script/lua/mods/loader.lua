-- The lifecycle of mods: discovery, loading, switching, and switching off one that has failed.
--
-- src/files/mods finds the mods, reads their manifests and orders them. Each is mounted at mods/NAME/ among the game's
-- files, whether it is a folder or a zip, and runs in the game's own VM. A function belongs to the mod whose globals it
-- has; core/ownership.lua protects calls into a mod and records what the mod creates.
--
-- Switching a mod is a merge with another plan (plan.lua), which adds or undoes everything that the mod does in a
-- build. What it started during play is ended by owner (clean_up.lua). If a mod fails during start-up,
-- src/engine/launch.rs starts again in a new VM without it.
--
-- The watchdog must be able to stop a mod, but no hook interrupts native code. So a pattern search that could be slow
-- is first tried by src/script/pattern.rs, which polls the watchdog, as do the loops over runs, overlaps and physics
-- steps (src/world/util/deadline.rs).

local api = require("game/api")
local assets = require("storage/assets")
local bindings = require("bindings")
local blame = require("mods/blame")
local clean_up = require("mods/clean_up")
local context = require("core/context")
local copy = require("core/copy")
local director = require("scene/director")
local errors = require("core/errors")
local events = require("entity/events")
local files = require("sandbox/files")
local footprints = require("mods/footprints")
local input = require("input/api")
local journal = require("core/journal")
local leftovers = require("mods/leftovers")
local lifecycle = require("scene/lifecycle")
local locals = require("sandbox/locals")
local memory = require("mods/memory")
local menu = require("mods/menu")
local mod_api = require("mods/api")
local mod_plan = require("mods/plan")
local modules = require("sandbox/modules")
local notices = require("mods/notices")
local ownership = require("core/ownership")
local save = require("storage/save")
local serialize = require("sandbox/serialize")
local wrap = require("mods/wrap")
local wrap_call = require("mods/wrap_call")

local loader = journal.exclude_from_snapshot {}

local OPTIONS = bindings.mod_options

api.add("mod", mod_api.api_for(false, {}))

---@type Plan? The plan of the last successful start-up or merge.
loader.settled_plan = nil
---@type Plan? That of the last merge, until it has succeeded.
local attempted_plan
---@type table<string, true> Mods that failed during this merge, which its changed files must not trigger a retry of.
local just_failed = {}
local saved_choices
---@type string[] The mods that the player had switched off, and that the game cannot start without.
local revived = {}

---Finds the installed mods and makes a plan for them.
local function find()
  local catalogue = bindings.find_mods()
  if catalogue.mods[1] and not saved_choices then
    mod_plan.set_choices(save.read_choices() or mod_plan.choices)
    saved_choices = serialize.encode(mod_plan.choices, "choices")
    for id, is_enabled in pairs(OPTIONS.revives_disabled and mod_plan.choices.enabled or {}) do
      mod_plan.choices.enabled[id], revived[#revived + 1] = true, not is_enabled and id or nil
    end
  end
  local plan = mod_plan.make(catalogue)
  mod_plan.use(plan)
  for _, name in ipairs(OPTIONS.only or {}) do
    for _, mod in ipairs(catalogue.mods) do
      name = mod.prefix == name and mod.id or name
    end
    if not plan.by_id[name] then
      error(
        string.format(
          "the test asks for the mod %s, which is not installed%s",
          errors.show(name),
          errors.hint(name, plan.by_id)
        ),
        0
      )
    elseif plan.problems[name] and OPTIONS.is_strict and not loader.settled_plan then
      error(string.format("the mod %s is left out: %s", name, plan.problems[name]), 0)
    end
  end
end

---Finds the mods for the start of the game, once. Returns whether there are any.
---@return boolean
function loader.find_first()
  if not loader.has_searched then
    find()
    loader.has_searched = true
    if mod_plan.current.active[1] then
      assets.restart_loading()
    end
  end
  return mod_plan.current.catalogue.mods[1] ~= nil
end

files.set_mod_finder(loader.find_first)

---@return string[]
function loader.active_ids()
  local ids = {}
  for index, mod in ipairs(mod_plan.current.active) do
    ids[index] = mod.id
  end
  return ids
end

---@return boolean
function loader.has_disabled()
  for _, is_enabled in pairs(mod_plan.choices.enabled) do
    if not is_enabled then
      return true
    end
  end
  return false
end

---Applies the `[window]` of each mod over the game's settings.
function loader.configure()
  if not mod_plan.current.catalogue.mods[1] and not OPTIONS.keeps_reach then
    locals.stop_keeping()
  end
  for _, mod in ipairs(mod_plan.current.active) do
    for key, value in pairs(mod.window) do
      bindings.set_setting(key, value)
    end
    local problem = mod.window.icon and bindings.load_window_icon(mod.id)
    if problem then
      error(mod.prefix .. "mod.toml:1: " .. problem, 0)
    end
  end
end

---@return boolean
local function has_mod_code()
  for _, mod in ipairs(mod_plan.current.active) do
    if mod.has_main then
      return true
    end
  end
  return false
end

local function prepare_mods()
  local plan = mod_plan.current
  -- Before the mods run, so that they see the game's view and can change its bindings.
  bindings.apply_first_surface()
  input.bind_from_settings()
  for _, mod in ipairs(plan.active) do
    local env = require("mods/globals").make(mod, copy.deep(plan.settings[mod.id]))
    modules.mods[mod.id] = {
      env = env,
      package = env.package,
      strings = env.string,
      prefix = mod.prefix,
      folder = mod.prefix .. "scripts/",
    }
  end
  if has_mod_code() then
    footprints.start()
  end
end

---Runs the main.lua of the mod at `index` in the load order. Past the last, sends `mods_loaded` and returns false.
---@param index integer
---@return boolean
function loader.load(index)
  if index == 1 then
    prepare_mods()
  end
  local mod = mod_plan.current.active[index]
  if mod and mod.has_main then
    ownership.call(mod.id, modules.require, mod.id .. ":main")
    require("mods/globals").notice_changes(modules.mods[mod.id])
  elseif not mod then
    events.emit(events.GAME, "mods_loaded")
    footprints.stop()
    if has_mod_code() then
      footprints.watch_functions()
    end
  end
  return mod ~= nil
end

lifecycle.on_built(function(scene, name, resources)
  if ownership.has_mods and events.has_listener(events.GAME, "scene_built") then
    footprints.start { resources }
  end
  events.emit(events.GAME, "scene_built", scene, name)
  footprints.stop()
end)

ownership.set_observer {
  returned = footprints.after_mod_code,
  failed = function(id, failed)
    if failed.is_out_of_memory then
      memory.free(id)
    end
    local is_leftover = ownership.of(failed.callback) == id
      and leftovers.note_failure(failed.callback, failed.needs_result)
    if is_leftover or mod_plan.current.ranks[id] or not ownership.failed[id] then
      bindings.request_merge()
    end
  end,
  wrapper_of = function(fn)
    local link, outermost = wrap.link_of(fn), nil
    while link and not wrap_call.forgetful[link] do
      outermost = outermost or link.fn and ownership.running[link.owner] and link
      link = wrap.link_of(link.inner)
    end
    return link or outermost or nil
  end,
  guard_field = function(old, new, key)
    local is_by_mod = type(old) == "function" and ownership.of(new) and ownership.caller()
    return is_by_mod and wrap.guarded(old, new, key) or new
  end,
}

---@param id string
---@param failed ModFailure? Nil lets the mod load again.
function loader.set_failure(id, failed)
  ownership.failed[id], just_failed[id] = failed, failed and true
end

---Marks a mod as failed, and requests a merge without it.
---@param id string
---@param fault Fault
---@return ModFailure
function loader.mark_failed(id, fault)
  local mod, failed = mod_plan.current.by_id[id], { message = fault.message, details = fault.details }
  -- A stack overflow or out-of-memory error may have no location.
  if mod and not string.find(fault.message .. fault.details, mod.prefix, 1, true) then
    failed.message = "in " .. mod.prefix .. ": " .. fault.message
  end
  ownership.observer.failed(id, blame.last_failure_of(id) or fault --[[@as Failure]])
  loader.set_failure(id, ownership.failed[id] or failed)
  ownership.running[id] = nil
  context.mod, context.library, context.call = false, false, false
  footprints.stop()
  return ownership.failed[id]
end

---Switches off the mod that caused a fault. Returns nil if the caller must handle the fault instead.
---@param fault Fault
---@return string? id, ModFailure? failure
function loader.blame(fault)
  local id = ownership.has_mods and not OPTIONS.is_strict and blame.culprit_of(fault, mod_plan.current)
  -- At the start, leaving out a mod that is left out already would change nothing.
  if id and (loader.settled_plan or not ownership.failed[id]) then
    return id, loader.mark_failed(id, fault)
  end
end

---@return Plan
function loader.take_attempted_plan()
  local plan = attempted_plan or mod_plan.current
  attempted_plan = nil
  return plan
end

---@return nil
function loader.refuse_merge()
  just_failed = {}
  return nil
end

---Makes the plan for a merge. A failed mod is retried if one of its files, or one of the game's scripts, has changed.
---@param changed string[]? Nil if no file is to be read again.
function loader.plan_merge(changed)
  local has_new_files = false
  for _, path in ipairs(changed or {}) do
    has_new_files = has_new_files or not string.find(path, "^scripts/") and not string.find(path, "^assets/")
    for _, mod in ipairs(mod_plan.current.catalogue.mods) do
      local source = string.gsub(bindings.source_of(mod.prefix .. "mod.toml"), "/mod%.toml$", "")
      local is_mod_file = string.find(path .. "/", source .. "/", 1, true) == 1
        or string.find(path, mod.prefix, 1, true) == 1
      if
        (is_mod_file or string.find(path, "%.lua$") and not string.find(path, "^mods/"))
        and not just_failed[mod.id]
      then
        ownership.failed[mod.id] = nil
      end
    end
  end
  if has_new_files then
    find()
  else
    mod_plan.use(mod_plan.make(mod_plan.current.catalogue))
  end
  attempted_plan = mod_plan.current
end

---The last resort, when the game cannot be built without some mods: stops them, and leaves what their builds changed.
---@param fault Fault
---@return "switched"
function loader.switch_without_merge(fault)
  local before, plan, gone = mod_plan.current, mod_plan.make(mod_plan.current.catalogue), {}
  for _, mod in ipairs(plan.active) do
    if not before.ranks[mod.id] then
      loader.set_failure(
        mod.id,
        { message = "the game cannot be built again: " .. fault.message, details = "" }
      )
    end
  end
  mod_plan.use(mod_plan.make(before.catalogue))
  for _, mod in ipairs(before.active) do
    gone[#gone + 1] = not mod_plan.current.ranks[mod.id] and mod.id or nil
  end
  if gone[1] then
    local problem = "what the mod %s changed as it loaded stays, as the game cannot be built without it\n  %s"
    notices.warn(string.format(problem, table.concat(gone, " or "), fault.message))
  end
  return "switched"
end

---@param plan Plan
---@return string
local function summary_of(plan)
  local pieces = {}
  for index, mod in ipairs(plan.catalogue.mods) do
    local id = mod.id
    pieces[index] = serialize.encode(
      { id, mod.version, plan.wanted[id] or false, plan.ranks[id] or 0, plan.settings[id], plan.online[id] },
      id
    )
  end
  return table.concat(pieces)
end

---@param before Plan
---@param plan Plan
local function follow_change(before, plan)
  for _, mod in ipairs(before.active) do
    if not plan.ranks[mod.id] then
      clean_up.after(mod)
      director.forgive_pending(function(name, message)
        notices.warn(
          string.format('the scene "%s" cannot be built without the mod %s\n  %s', name, mod.id, message)
        )
      end)
    end
  end
  leftovers.settle(notices.warn)
  if ownership.has_mods then
    memory.settle()
    footprints.watch_functions()
  end
  menu.announce_mods(summary_of(before) ~= summary_of(plan))
end

---Called after start-up or a merge. Cleans up after mods that were switched off, and notifies the game and the player.
function loader.settle()
  local plan, before = mod_plan.current, loader.settled_plan
  just_failed, attempted_plan = {}, nil
  ownership.set_error_isolation(not OPTIONS.is_strict)
  notices.announce(plan, before)
  loader.settled_plan = plan
  save.warn_of_absent_mods()
  if not before and plan.catalogue.mods[1] then
    if revived[1] then
      table.sort(revived)
      notices.warn(
        "the game cannot start without mods that were switched off, so these are on again: "
          .. table.concat(revived, ", ")
      )
    end
    notices.check_recording(plan)
    memory.settle()
  end
  if saved_choices and serialize.encode(mod_plan.choices, "choices") ~= saved_choices then
    saved_choices = serialize.encode(mod_plan.choices, "choices")
    save.write_choices(mod_plan.choices)
  end
  if before and (before.catalogue.mods[1] or plan.catalogue.mods[1]) then
    follow_change(before, plan)
  end
end

function loader.end_tick()
  if ownership.has_mods then
    footprints.end_tick()
    memory.end_tick()
  end
end

return loader
