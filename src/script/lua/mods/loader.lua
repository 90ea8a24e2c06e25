-- Mods from their discovery to their end: loading, blame, and clearing up after one that is switched off.
--
-- What a mod did while the game was built is taken back by a merge without it. What it started during play is
-- ended here.

local director = require("director")
local entity = require("entity")
local errors = require("errors")
local events = require("events")
local handle = require("handle")
local host = require("host")
local journal = require("journal")
local modules = require("modules")
local native = require("native")
local ownership = require("ownership")
local plain = require("plain")
local roster = require("mods/roster")
local runs = require("runs")
local save = require("save")
local store = require("store")
local table_clear = require("table.clear")
local voices = require("voices")
local wrap = require("mods/wrap")

local loader = journal.fix {}

local OPTIONS = host.mod_options

---@type Plan? That of the last start or merge to have ended well.
local settled
---@type table<string, true> What has been said.
local said = {}
---@type table<string, true> Failed during this merge, so their files are no reason to try them again.
local just_failed = {}
local remembered_choices

---@return boolean
function loader.find()
  local catalogue = host.find_mods()
  if catalogue.mods[1] and not remembered_choices then
    roster.choices = save.read_choices() or roster.choices
    remembered_choices = plain.encode(roster.choices, "choices")
  end
  local plan = roster.make_plan(catalogue)
  roster.use(plan)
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
    elseif plan.problems[name] and OPTIONS.is_strict and not settled then
      error(string.format("the mod %s is left out: %s", name, plan.problems[name]), 0)
    end
  end
  return catalogue.mods[1] ~= nil
end

---Runs the main.lua of the mod at a place in the order, and says whether there is one there.
---@param index integer
---@return boolean
function loader.load(index)
  local plan = roster.plan
  for _, mod in ipairs(index == 1 and plan.active or {}) do
    local env =
      require("mods/globals").make(mod, plain.decode(plain.encode(plan.settings[mod.id], "settings")))
    modules.mods[mod.id] = { env = env, folder = mod.prefix .. "scripts/" }
  end
  local mod = plan.active[index]
  if mod and mod.has_main then
    ownership.call(mod.id, modules.require, mod.id .. ":main")
  end
  return mod ~= nil
end

---A mod that has filled the memory must let go of it before anything more can be done.
---@param id string
local function empty_out(id)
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

ownership.empty_out = empty_out

---@param text string A fault, with its traceback.
---@return string|false
local function culprit_of(text)
  local problem = ownership.verdict_on
  if type(problem) == "string" and string.find(text, string.match(problem, "[^\n]*"), 1, true) then
    return ownership.verdict
  end
  ---@type string|false, number
  local culprit, earliest = false, math.huge
  for _, mod in ipairs((loader.tried or roster.plan).active) do
    local at = string.find(text, mod.prefix, 1, true) or math.huge
    if at < earliest then
      culprit, earliest = mod.id, at
    end
  end
  return culprit or (not string.find(text, "^[^\n:]+:%d+:") and ownership.acting)
end

---@param text string
---@param is_edit boolean
---@return string? id, string? problem
function loader.blame(text, is_edit)
  local id = ownership.has_mods and not OPTIONS.is_strict and culprit_of(text)
  local tried = loader.tried or roster.plan
  loader.tried = nil
  if not id or ownership.failed[id] or (is_edit and ownership.running[id]) then
    just_failed = {}
    return nil
  end
  ownership.acting, ownership.verdict_on = false, false
  if string.find(text, "not enough memory", 1, true) then
    empty_out(id)
  end
  local mod = tried.by_id[id]
  -- A stack overflow or a lack of memory may have left no line to name.
  if mod and not string.find(text, mod.prefix, 1, true) then
    text = "in " .. mod.prefix .. ": " .. text
  end
  ownership.failed[id], ownership.running[id], just_failed[id] = text, nil, true
  host.ask_for_merge()
  return id, text
end

---Decides which mods a merge is to have.
---@param changed string[]? Nothing if no file is to be read again.
function loader.plan_merge(changed)
  local has_new_files = false
  for _, path in ipairs(changed or {}) do
    has_new_files = has_new_files or not string.find(path, "^scripts/") and not string.find(path, "^assets/")
    for _, mod in ipairs(roster.plan.catalogue.mods) do
      local source = string.gsub(host.source_of(mod.prefix .. "mod.toml"), "/mod%.toml$", "")
      local is_its = string.find(path .. "/", source .. "/", 1, true) == 1
        or string.find(path, mod.prefix, 1, true) == 1
      if
        (is_its or string.find(path, "%.lua$") and not string.find(path, "^mods/"))
        and not just_failed[mod.id]
      then
        ownership.failed[mod.id] = nil
      end
    end
  end
  if has_new_files then
    loader.find()
  else
    roster.use(roster.make_plan(roster.plan.catalogue))
  end
  loader.tried = roster.plan
end

---@param id string
local function clear_up_after(id)
  for _, list in pairs(events.listeners) do
    for _, listener in ipairs(list or {}) do
      if listener.owner == id then
        handle.listeners.cancel(listener)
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
    doomed[#doomed + 1] = store.natures[store.classes[slot]].owner == id and store.handles[slot] or nil
  end
  for _, made in ipairs(doomed) do
    if store.handles[made[0]] == made and bit.band(store.flags[made[0]], host.flags.staged) == 0 then
      entity.destroy(made[0])
    end
  end
end

---@param message string
---@param is_news boolean Whether the player should see it.
local function say_once(message, is_news)
  if not said[message] then
    said[message] = true
    if not OPTIONS.is_quiet then
      host.warn(message)
    end
    if is_news then
      host.tell_player(string.sub(string.match(message, "[^\n]*"), 1, 300))
    end
  end
end

---@param plan Plan
local function announce(plan)
  for _, warning in ipairs(plan.catalogue.warnings) do
    say_once(warning, false)
  end
  for _, mod in ipairs(plan.catalogue.mods) do
    local problem, was_on = plan.problems[mod.id], settled and settled.ranks[mod.id]
    if problem then
      local places = string.find(problem, "which is missing$")
        and "; mods were looked for in " .. table.concat(plan.catalogue.searched, ", ")
      say_once(
        string.format(
          "mod %s is %s: %s%s",
          mod.place or mod.id,
          was_on and "switched off" or "left out",
          problem,
          places or ""
        ),
        true
      )
    end
  end
end

---After the start or a merge: ends what is left of mods that are off, and tells the game and the player.
function loader.settle()
  local plan, before = roster.plan, settled
  ownership.contains, just_failed, loader.tried = not OPTIONS.is_strict, {}, nil
  announce(plan)
  settled = plan
  save.warn_of_absent_mods()
  if not before and plan.catalogue.mods[1] then
    loader.check_recording(plan)
  end
  if remembered_choices and plain.encode(roster.choices, "choices") ~= remembered_choices then
    remembered_choices = plain.encode(roster.choices, "choices")
    save.write_choices(roster.choices)
  end
  if before and (before.catalogue.mods[1] or plan.catalogue.mods[1]) then
    for _, mod in ipairs(before.active) do
      if not plan.ranks[mod.id] then
        clear_up_after(mod.id)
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
    pieces[index] =
      plain.encode({ id, mod.version, plan.wanted[id] or false, plan.ranks[id] or 0, plan.settings[id] }, id)
  end
  return table.concat(pieces)
end

---Which mods are on decides a run, so a recording keeps it.
---@param plan Plan
function loader.check_recording(plan)
  local names = {}
  for index, mod in ipairs(plan.active) do
    names[index] = mod.id .. " " .. mod.version
  end
  local now = "mods: " .. (names[1] and table.concat(names, ", ") or "none")
  local recorded = host.text_from_outside(now)
  if recorded ~= now then
    host.warn("the recording was made with other mods, so it may play differently")
  end
end

return loader
