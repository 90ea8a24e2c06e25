-- The builds that the running game has come from: its start, and each scene that is still on the stack.
-- For each it keeps the moment before and what it made, so that it can be done again with other files.

local boot = require("boot")
local code = require("reload/code")
local errors = require("errors")
local host = require("host")
local journal = require("journal")
local moment = require("reload/moment")
local survey = require("reload/survey")

local history = journal.fix {}

---@class Episode
---@field record Record
---@field moment Moment
---@field product Product
---@field tape table<string, number[]>
---@field modules { name: string, path: string }[] Those that it loaded.
---@field work? function For a scene, with `change`.
---@field change? Change

---Modules that play has required. They count as part of the start.
---@class Latecomers
---@field modules { name: string, path: string, fails: boolean? }[]
---@field tape table<string, number[]>
---@field outcome userdata The random stream before them.

---@type Episode[] The start comes first.
history.episodes = {}
---@type Latecomers[]
history.latecomers = {}

---@type boolean Some build will not go on the side quite as it really went, even with the same files.
history.needs_rehearsal = false

local BYTES_PER_VIEW = 300

function history.impose_limits()
  local bytes = 0
  for _, episode in ipairs(history.episodes) do
    bytes = bytes
      + episode.moment.bytes
      + (episode.product and episode.product.size * BYTES_PER_VIEW + episode.product.entries * 32 or 0)
  end
  if collectgarbage("count") > (host.memory_limit_kb + bytes / 1024) / 2 then
    collectgarbage()
  end
  host.impose_limits(bytes)
end

---@param episode table
---@return Log
local function open(episode)
  host.lift_limits()
  episode.moment = moment.capture { episode.record, episode.change }
  local log = survey.begin(episode.moment.seen, episode.record, episode.change)
  table.insert(history.episodes, episode)
  history.impose_limits()
  return log
end

---@param episode Episode
---@param log Log
local function close(episode, log)
  host.lift_limits()
  episode.product, episode.tape, episode.modules = survey.finish(log), log.tape, log.modules
  survey.trim(episode.product)
  history.impose_limits()
end

function history.open_start()
  open { record = boot.record }
end

function history.close_start()
  close(history.episodes[1], journal.log --[[@as Log]])
end

---@param product Product
---@param latecomers Latecomers
---@param changes "all"|"new keys"
local function add_to_start(product, latecomers, changes)
  local start = history.episodes[1].product
  survey.absorb(start, product, changes)
  start.entries = start.entries + product.entries
  table.insert(history.latecomers, latecomers)
  history.needs_rehearsal = true
end

---@param record Record
local function forget_scene(record)
  for index = journal.is_aside and 0 or #history.episodes, 2, -1 do
    local episode = history.episodes[index]
    if episode.record == record and episode.product then
      table.remove(history.episodes, index)
      moment.drop(episode.moment)
      -- Its modules outlive it.
      if episode.modules[1] then
        local latecomers =
          { modules = episode.modules, tape = episode.tape, outcome = episode.product.outcome }
        add_to_start(episode.product, latecomers, "new keys")
      end
    end
  end
end

---@param record Record
---@param work function
---@param change Change
local function build_scene(record, work, change)
  -- A preloaded scene's `resources` ran at another time.
  history.needs_rehearsal = history.needs_rehearsal or record.module ~= nil
  local episode = { record = record, work = work, change = change }
  local log = open(episode)
  local ok, problem = xpcall(work, errors.with_traceback, record, change)
  close(episode, log)
  if record.is_over then
    forget_scene(record)
  end
  if not ok then
    error(problem, 0)
  end
end

---@param work function
---@param name string
---@param path string
---@param source string
local function load_in_log(work, name, path, source)
  local loaded, entry = journal.log.modules, { name = name, path = path }
  local index = #loaded + 1
  work(name, path, source)
  table.insert(loaded, index, entry)
end

local function load_module(work, name, path, source)
  if journal.log then
    return load_in_log(work, name, path, source)
  elseif string.find(path, "^tests/") or string.find(path, "^mods/[^/]+/tests/") then
    return work(name, path, source)
  end
  host.lift_limits()
  local outcome, log = host.save_outcome(), survey.begin(history.episodes[1].moment.seen)
  history.impose_limits()
  local ok, problem = pcall(load_in_log, work, name, path, source)
  host.lift_limits()
  local product = survey.finish(log)
  if log.modules[1] then
    survey.trim(product)
    add_to_start(product, { modules = log.modules, tape = log.tape, outcome = outcome }, "all")
  end
  history.impose_limits()
  if not ok then
    error(problem, 0)
  end
end

journal.build_scene, journal.forget_scene = build_scene, forget_scene
journal.load_module, journal.compile_script = load_module, code.compile

return history
