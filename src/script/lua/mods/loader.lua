-- The lifecycle of mods: discovery, loading, attributing errors, and cleaning up after one that is switched off.
--
-- src/files/mods finds the mods, reads their manifests and orders them. Each is mounted at mods/NAME/ among the game's
-- files, whether it is a folder or a zip, and runs in the game's own VM. A function belongs to the mod whose globals it
-- has; core/ownership.lua protects calls into a mod and records what the mod creates.
--
-- Switching a mod is a merge with another plan (plan.lua), which adds or undoes everything that the mod does in a
-- build. What it started during play is ended here, by owner. If a mod fails during start-up, src/engine/launch.rs
-- starts again in a new VM without it.
--
-- The watchdog must be able to stop a mod, but no hook interrupts native code. So a pattern search that could be slow
-- is first tried by src/script/pattern.rs, which polls the watchdog, as do the loops over runs, overlaps and physics
-- steps (src/world/util/deadline.rs).

local api = require("game/api")
local assets = require("storage/assets")
local bindings = require("bindings")
local context = require("core/context")
local director = require("scene/director")
local errors = require("core/errors")
local events = require("entity/events")
local files = require("sandbox/files")
local journal = require("core/journal")
local mod_api = require("mods/api")
local mod_plan = require("mods/plan")
local modules = require("sandbox/modules")
local native = require("native")
local ownership = require("core/ownership")
local runs = require("entity/runs")
local save = require("storage/save")
local serialize = require("sandbox/serialize")
local store = require("entity/store")
local table_clear = require("luajit/tables").clear
local tree = require("entity/tree")
local voices = require("audio/voices")
local wrap = require("mods/wrap")

local loader = journal.exclude_from_snapshot {}

local OPTIONS = bindings.mod_options

api.add("mod", mod_api.api_for(false, {}))

---@type Plan? The plan of the last successful start-up or merge.
local settled_plan
---@type table<string, true> The messages already reported.
local reported = {}
---@type table<string, true> Mods that failed during this merge, which its changed files must not trigger a retry of.
local just_failed = {}
local saved_choices

---Finds the installed mods and makes a plan for them.
local function find()
  local catalogue = bindings.find_mods()
  if catalogue.mods[1] and not saved_choices then
    mod_plan.set_choices(save.read_choices() or mod_plan.choices)
    saved_choices = serialize.encode(mod_plan.choices, "choices")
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
    elseif plan.problems[name] and OPTIONS.is_strict and not settled_plan then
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

---Runs the main.lua of the mod at `index` in the load order. Returns false if there is no such mod.
---@param index integer
---@return boolean
function loader.load(index)
  local plan = mod_plan.current
  for _, mod in ipairs(index == 1 and plan.active or {}) do
    local env =
      require("mods/globals").make(mod, serialize.decode(serialize.encode(plan.settings[mod.id], "settings")))
    modules.mods[mod.id] =
      { env = env, package = env.package, prefix = mod.prefix, folder = mod.prefix .. "scripts/" }
  end
  local mod = plan.active[index]
  if mod and mod.has_main then
    ownership.call(mod.id, modules.require, mod.id .. ":main")
  end
  return mod ~= nil
end

---Frees the memory of a mod that has run out of it, by clearing its globals and its callbacks' upvalues. Nothing else
---can be done until then.
---@param id string
local function free_mod_memory(id)
  local seen, pending = {}, {}
  local function consider(fn)
    pending[#pending + 1] = ownership.of(fn) == id and not seen[fn] and fn or nil
    seen[type(fn) == "function" and fn or false] = true
  end
  for _, list in pairs(events.listeners) do
    for _, listener in ipairs(list or {}) do
      consider(listener.fn)
    end
  end
  for _, held in pairs(runs.held) do
    for _, fn in ipairs(held) do
      consider(fn)
    end
  end
  for _, fn in ipairs(pending) do
    for index = 1, debug.getinfo(fn, "u").nups do
      consider((select(2, debug.getupvalue(fn, index))))
      debug.setupvalue(fn, index, nil)
    end
  end
  table_clear(modules.mods[id] and modules.mods[id].env or {})
  collectgarbage()
end

ownership.on_out_of_memory(free_mod_memory)

---A `Fault` of src/report.
---@class Fault: ModFailure
---@field owner? string
---@field has_location boolean
---@field is_out_of_memory boolean

---The mod to blame: the fault's owner if known, or else the first mod with a file named in the message or traceback.
---@param fault Fault
---@return string|false
local function culprit_of(fault)
  if fault.owner then
    return fault.owner ~= "game" and fault.owner or false
  end
  ---@type string|false, number
  local culprit, earliest = false, math.huge
  for _, mod in ipairs((loader.attempted_plan or mod_plan.current).active) do
    local at = string.find(fault.message .. fault.details, mod.prefix, 1, true) or math.huge
    if at < earliest then
      culprit, earliest = mod.id, at
    end
  end
  return culprit or (not fault.has_location and context.mod)
end

---Marks the mod that caused a fault as failed, and requests a merge without it. Returns nil if the caller must handle
---the fault instead.
---@param fault Fault
---@param is_edit boolean
---@return string? id, ModFailure? failure
function loader.blame(fault, is_edit)
  local id = ownership.has_mods and not OPTIONS.is_strict and culprit_of(fault)
  local attempted_plan = loader.attempted_plan or mod_plan.current
  loader.attempted_plan = nil
  if not id or ownership.failed[id] or (is_edit and ownership.running[id]) then
    just_failed = {}
    return nil
  end
  context.mod = false
  if fault.is_out_of_memory then
    free_mod_memory(id)
  end
  local mod, failed = attempted_plan.by_id[id], { message = fault.message, details = fault.details }
  -- A stack overflow or out-of-memory error may have no location.
  if mod and not string.find(fault.message .. fault.details, mod.prefix, 1, true) then
    failed.message = "in " .. mod.prefix .. ": " .. fault.message
  end
  ownership.failed[id], ownership.running[id], just_failed[id] = failed, nil, true
  bindings.request_merge()
  return id, failed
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
  loader.attempted_plan = mod_plan.current
end

---@param id string
local function clean_up_mod(id)
  for _, list in pairs(events.listeners) do
    for _, listener in ipairs(list or {}) do
      if listener.owner == id then
        events.cancel(listener)
      end
    end
  end
  for run, held in pairs(runs.held) do
    for _, fn in ipairs(held) do
      if ownership.of(fn) == id then
        native.cancel_run(run)
      end
    end
  end
  local claims = ownership.claims[id] or {}
  ownership.claims[id] = nil
  for _, run in ipairs(claims.runs or {}) do
    run:cancel()
  end
  for _, claim in ipairs(claims.wraps or {}) do
    wrap.remove(claim)
  end
  voices.stop_all(function(voice)
    return voice.mod == id
  end)
  director.evict(id .. ":")
  local doomed = claims.entities or {}
  for _, slot in ipairs(store.slots_by_age()) do
    doomed[#doomed + 1] = store.info_of(slot).owner == id and store.handles[slot] or nil
  end
  for _, made in ipairs(doomed) do
    if store.handles[made[0]] == made and bit.band(store.flags[made[0]], bindings.flags.staged) == 0 then
      tree.destroy(made[0])
    end
  end
end

---@param message string
---@param shows_player boolean Whether the player should see it.
local function report_once(message, shows_player)
  if not reported[message] then
    reported[message] = true
    if not OPTIONS.is_quiet then
      bindings.warn(message)
    end
    if shows_player then
      bindings.toast_warning(string.sub(string.match(message, "[^\n]*"), 1, 300))
    end
  end
end

---@param plan Plan
local function announce(plan)
  for _, warning in ipairs(plan.catalogue.warnings) do
    report_once(warning, false)
  end
  for _, mod in ipairs(plan.catalogue.mods) do
    local problem, was_on = plan.problems[mod.id], settled_plan and settled_plan.ranks[mod.id]
    if problem then
      local places = mod.lacks_dependency
        and "; mods were looked for in " .. table.concat(plan.catalogue.searched, ", ")
      report_once(
        string.format(
          "mod %s is %s: %s%s%s",
          mod.place or mod.id,
          was_on and "switched off" or "left out",
          problem,
          places or "",
          not mod.problem and ownership.failed[mod.id] and ownership.failed[mod.id].details or ""
        ),
        true
      )
    end
  end
end

---Called after start-up or a merge. Cleans up after mods that were switched off, and notifies the game and the player.
function loader.settle()
  local plan, before = mod_plan.current, settled_plan
  just_failed, loader.attempted_plan = {}, nil
  ownership.set_error_isolation(not OPTIONS.is_strict)
  announce(plan)
  settled_plan = plan
  save.warn_of_absent_mods()
  if not before and plan.catalogue.mods[1] then
    loader.check_recording(plan)
  end
  if saved_choices and serialize.encode(mod_plan.choices, "choices") ~= saved_choices then
    saved_choices = serialize.encode(mod_plan.choices, "choices")
    save.write_choices(mod_plan.choices)
  end
  if before and (before.catalogue.mods[1] or plan.catalogue.mods[1]) then
    for _, mod in ipairs(before.active) do
      if not plan.ranks[mod.id] then
        clean_up_mod(mod.id)
      end
    end
    if loader.summary_of(before) ~= loader.summary_of(plan) then
      events.broadcast("mods_changed")
    end
  end
end

---@param plan Plan
---@return string
function loader.summary_of(plan)
  local pieces = {}
  for index, mod in ipairs(plan.catalogue.mods) do
    local id = mod.id
    pieces[index] = serialize.encode(
      { id, mod.version, plan.wanted[id] or false, plan.ranks[id] or 0, plan.settings[id] },
      id
    )
  end
  return table.concat(pieces)
end

---The active mods affect a run, so a recording stores them. Warns if a replay has different ones.
---@param plan Plan
function loader.check_recording(plan)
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

return loader
