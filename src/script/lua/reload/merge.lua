-- A reload. Each build in the game's history is done again with the edited files, from the moment when it was
-- first done, and what comes out differently is written into the running game.
--
-- docs/architecture.md has the whole plan.

local boot = require("boot")
local collector = require("collector")
local copy = require("copy")
local code = require("reload/code")
local director = require("director")
local errors = require("errors")
local history = require("reload/history")
local host = require("host")
local journal = require("journal")
local loader = require("mods/loader")
local match = require("reload/match")
local modules = require("modules")
local moment = require("reload/moment")
local ownership = require("ownership")
local patch = require("reload/patch")
local preload = require("preload")
local roster = require("mods/roster")
local runs = require("runs")
local store = require("store")
local survey = require("reload/survey")
local swaps = require("reload/swaps")
local update = require("update")
local wrap = require("mods/wrap")

local merge = journal.fix {}

local TICKS_TO_COLLECT = 20
-- Compiled code for closures that are gone does no harm until it piles up.
local MERGES_BETWEEN_FLUSHES = 10
local merges_since_flush = 0

---@type Moment? The running game, while it is away.
local present
---@type Moment[] To be dropped when the merge ends.
local spent = {}
---@type { name: string, params: table? } How the first scene was asked for.
local first_scene
---@type boolean Only the mods that are on have changed.
local keeps_files = false
---@type { plan: Plan, contains: boolean|"silently" }? To go back to, unless the merge ends well.
local former
-- A game that makes no garbage of its own would never collect that of a merge.
local has_garbage = false

---Runs scripts' code under their limits, with room for a second game beside the first.
---@param work function
---@param ... any
---@return boolean ok, any problem
local function attempt(work, ...)
  host.impose_limits(collectgarbage("count") * 1024)
  local ok, problem = xpcall(work, errors.with_traceback, ...)
  host.lift_limits()
  return ok, problem
end

---@param work function
---@param ... any
local function build(work, ...)
  local ok, problem = attempt(work, ...)
  if not ok then
    error(problem, 0)
  end
end

---@param earlier? userdata The outcome of the build whose runtime.toml is meant, if not today's.
local function start_game(earlier)
  local problem = host.reset_settings(earlier)
  if problem then
    error(problem, 0)
  end
  boot.load_main()
  boot.engine_options()
  for index = 1, #roster.plan.active do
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
  return not id or roster.plan.ranks[id] ~= nil
end

---Loads the modules that play has required. One that needs play's state to load, and so fails in the
---rehearsal, only has its functions updated.
---@param log Log
---@param is_rehearsal boolean
local function load_latecomers(log, is_rehearsal)
  local tape, outcome = log.tape, host.save_outcome()
  for _, latecomers in ipairs(history.latecomers) do
    log.tape, log.earlier_tape = {}, latecomers.tape
    host.restore_random(latecomers.outcome)
    for _, module in ipairs(latecomers.modules) do
      local source = is_on(module.name) and journal.read_script(module.path)
      if source then
        build(code.compile, module.path, source)
        local ok, problem = attempt(modules.require, module.name)
        module.fails = not ok and (module.fails or is_rehearsal or error(problem, 0))
      end
    end
  end
  log.tape = tape
  host.restore_random(outcome)
end

---@param episode Episode
---@param from Moment The game is there now.
---@param is_rehearsal boolean
---@return Product product, Log log
local function build_again(episode, from, is_rehearsal)
  local log = survey.begin(from.seen, episode.record, episode.change, episode.tape)
  -- Code compiled now would hold the addresses of the side's variables, in closures that are yet to get the game's.
  jit.off()
  if episode.work then
    build(episode.work, episode.record, episode.change)
  else
    build(start_game, (is_rehearsal or keeps_files) and episode.product.outcome or nil)
    load_latecomers(log, is_rehearsal)
  end
  jit.on()
  return survey.finish(log, episode.product.size), log
end

---Modules that the start now loads under another name, or that only a later scene loaded before.
---@param episode Episode
---@param new Product
---@return table<any, any> known
local function pair_modules(episode, new)
  local known, new_values = {}, new.views[modules.values] or {}
  for _, other in ipairs(history.episodes) do
    local values = other.product.views[modules.values] or {}
    for _, module in ipairs((other == episode or not episode.work) and other.modules or {}) do
      local value = new_values[code.renamed(module.path)]
      if new.views[value or false] and not new.before[value] and not known[value] then
        known[value] = values[module.path]
        if not episode.product.views[known[value] or false] and other ~= episode then
          survey.absorb(episode.product, other.product)
        end
      end
    end
  end
  return known
end

---@param to Moment
local function travel(to)
  moment.restore(to)
  swaps.forget_sketches()
end

---Does every build again with the old files, and takes that as what they built. Whatever differs on the side
---then differs alike before and after the edit.
local function rehearse()
  function journal.read_script(path)
    local source = code.source_of(path)
    if source then
      return source
    end
    return nil, nil, true
  end
  for _, episode in ipairs(history.episodes) do
    travel(episode.moment)
    jit.flush()
    local base, new = episode.product, build_again(episode, episode.moment, true)
    patch.rebase(base, new, match.products(base, new, pair_modules(episode, new)))
    episode.product = new
  end
  history.needs_rehearsal = false
end

---A scene on the stack whose file has gone is built from the text that it had.
---@param notes table<string, true>
local function read_from_disk(notes)
  local needed = {}
  for index = 2, #history.episodes do
    needed[modules.paths[history.episodes[index].record.name] or false] = true
  end
  return function(path)
    if keeps_files and code.source_of(path) then
      return code.source_of(path)
    end
    local source, problem, is_missing, suggestion = host.read_text(path)
    if is_missing and needed[path] and code.source_of(path) then
      notes[path .. ":1: this file is gone, but its scene is on the stack and keeps its old code"] = true
      return code.source_of(path)
    end
    return source, problem, is_missing, suggestion
  end
end

---@return Patch[] patches, Episode[] episodes
local function build_edited()
  local patches, episodes, replaced = {}, {}, {}
  local kept = {}
  for _, episode in ipairs(history.episodes) do
    kept[#kept + 1] = (not episode.work or is_on(episode.record.name)) and episode or nil
  end
  for index, episode in ipairs(kept) do
    local from = episode.moment
    travel(from)
    if index > 1 then
      patch.apply_all(patches, { episode.record, episode.change })
      jit.flush()
      from = moment.capture { episode.record, episode.change }
      spent[#spent + 1] = from
    end
    local new, log = build_again(episode, from, false)
    local matches = match.products(episode.product, new, pair_modules(episode, new))
    patches[index] = patch.between(episode.product, new, matches, replaced)
    episodes[index] = {
      record = episode.record,
      work = episode.work,
      change = episode.change,
      moment = from,
      product = new,
      tape = log.tape,
      modules = log.modules,
    }
  end
  return patches, episodes
end

---What an error cut short is tried again, now that it may have been mended.
local function retry_what_failed()
  local failed = runs.failed
  if failed and store.handles[failed.entity[0]] == failed.entity then
    failed.entity:task(failed.task[1], { restart = failed.task.restart })
  end
  if director.failed then
    table.insert(director.pending, 1, director.failed)
  end
  runs.failed, director.failed = nil, nil
end

---Collecting in the middle would walk two games, and take a fifth of the time.
local function postpone_collection()
  if has_garbage then
    collectgarbage()
  end
  collector.hold_off(1 + 0.5 * host.memory_limit_kb / collectgarbage("count"))
end

---@param changed string[]?
---@return string[] notes
local function run(changed)
  host.lift_limits()
  postpone_collection()
  -- Compiled code is often thrown away at the end, so only what runs very often is worth compiling.
  jit.opt.start("hotloop=400", "hotexit=100")
  local notes = {}
  local read_edited = read_from_disk(notes)
  -- The start, done again, can reach only what was there before it. Other builds can reach anything.
  local is_simple = #history.episodes == 1 and not history.needs_rehearsal
  present, journal.is_aside = moment.capture(nil, is_simple and history.episodes[1].moment or nil), true
  keeps_files, former = not changed, { plan = roster.plan, contains = ownership.contains }
  if history.needs_rehearsal then
    ownership.contains = "silently"
    roster.use(roster.plan, true)
    rehearse()
  end
  ownership.contains = false
  loader.plan_merge(changed)
  journal.read_script = read_edited
  code.note_deletions(changed or {})
  swaps.note_changes(changed or {})
  local patches, episodes = build_edited()

  travel(present)
  journal.is_aside = false
  if is_simple and patch.may_fail(patches[1]) then
    spent[#spent + 1], present = present, moment.capture()
  end
  swaps.swap(notes)
  for _, job in ipairs(preload.held) do
    job.record.is_stale = job.record.is_stale or code.is_edited()
  end
  local wraps = wrap.detach_those_of_play()
  local code_notes, needs_flush = patch.apply_all(patches, wraps)
  merges_since_flush = merges_since_flush + 1
  if needs_flush or not is_simple or merges_since_flush >= MERGES_BETWEEN_FLUSHES then
    merges_since_flush = 0
    jit.flush()
  end
  for _, claim in ipairs(wraps) do
    wrap.attach(claim)
  end
  retry_what_failed()
  code.adopt_draft()
  update.forget_loops()
  -- The moments that were captured on the side are kept, in place of these.
  spent = { present, is_simple and spent[1] or nil }
  for index = 2, #history.episodes do
    spent[index] = history.episodes[index].moment
  end
  history.episodes, present, former.plan = episodes, nil, roster.plan
  return errors.keys_of(notes, code_notes)
end

---Puts things back, however the merge ended.
local function finish()
  host.lift_limits()
  if present then
    travel(present)
    jit.flush()
    spent[#spent + 1] = present
  end
  for _, captured in ipairs(spent) do
    moment.drop(captured)
  end
  if former then
    ownership.contains = former.contains
    roster.use(former.plan)
  end
  present, spent, former = nil, {}, nil
  journal.is_aside, journal.log, journal.read_script = false, false, host.read_text
  jit.on()
  jit.opt.start("hotloop=56", "hotexit=10")
  code.drop_draft()
  swaps.forget_all()
  has_garbage = true
  collectgarbage("restart")
  history.impose_limits()
end

---@param hooks table
function merge.install(hooks)
  hooks.merge, hooks.end_merge = journal.fix(run), journal.fix(finish)
  local end_tick = hooks.end_tick
  hooks.end_tick = journal.fix(function()
    end_tick()
    has_garbage = has_garbage and not collectgarbage("step", collectgarbage("count") / TICKS_TO_COLLECT)
  end)
  hooks.load_main = journal.fix(function()
    history.open_start()
    boot.load_main()
  end)
  hooks.resources = journal.fix(function(name, params)
    first_scene = { name = name, params = copy.deep(params) }
    boot.resources(name, params)
  end)
  hooks.show = journal.fix(function()
    boot.show()
    history.close_start()
  end)
end

return merge
