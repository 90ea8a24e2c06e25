-- `ms.director.preload`: loads assets in the background, over several ticks.

local assets = require("storage/assets")
local bindings = require("bindings")
local check = require("core/check")
local context = require("core/context")
local lifecycle = require("scene/lifecycle")
local modules = require("sandbox/modules")
local opaque = require("core/opaque")
local ownership = require("core/ownership")
local scene_stack = require("core/scene_stack")

local preload = {}

preload.KEYS = { on_progress = true, on_finish = true, on_error = true, on_cancel = true }

---@class Preload
---@field record SceneRecord What is being loaded.
---@field owner SceneRecord? The scene that started the preload. Disposing of that scene drops it.
---@field options table<string, function>
---@field mod? string|false The mod that started the preload.
---@field progress number
---@field done boolean
---@field error? string
---@field problem? Failure An error in `resources`, which is reported in the next tick like any other.

---@type Preload[] The preloads that are in progress, or finished and not yet used.
local held = {}
preload.held = held

---@param job Preload
---@param name string
---@param ... any
local function notify(job, name, ...)
  local callee = job.options[name]
  if callee then
    context.entity = job.owner and job.owner.slot or 0
    ownership.call_any(callee, ...)
  end
end

---@param job Preload
---@return boolean was_held
local function forget(job)
  job.done = true
  for index, other in ipairs(held) do
    if other == job then
      table.remove(held, index)
      return true
    end
  end
  return false
end

---@param job Preload
local function cancel(job)
  local was_done = job.done
  if forget(job) then
    lifecycle.discard(job.record)
    if not was_done then
      notify(job, "on_cancel")
    end
  end
end

local Handle = opaque.type("preload", opaque.getters("progress", "done", "error"), { cancel = cancel })
preload.members = Handle.members

---@param what any
---@param options any
---@return table handle
function preload.start(what, options)
  options = check.options(options, "preload", preload.KEYS)
  local callbacks = {}
  for key in pairs(preload.KEYS) do
    callbacks[key] = options[key] ~= nil and check.func(options[key], key) or nil
  end
  local record = scene_stack.new_record("")
  if type(what) == "function" then
    record.module = { resources = what }
  else
    record.name = modules.qualify(check.string(what, "the scene's module name"))
    record.module = lifecycle.require(record.name)
  end
  record.in_background, record.outcome = true, bindings.save_outcome()
  local job =
    { record = record, owner = scene_stack.current(), options = callbacks, progress = 0, done = false }
  job.mod = context.mod and ownership.caller()
  job.problem = lifecycle.attempt(record, lifecycle.request_resources)
  held[#held + 1] = job
  return Handle.new(job)
end

---@param job Preload
---@param problem Failure|string
local function report_failure(job, problem)
  forget(job)
  lifecycle.discard(job.record)
  job.error = tostring(problem)
  if not job.options.on_error and job.mod then
    ownership.fail(job.mod, problem)
  elseif not job.options.on_error then
    error(problem, 0)
  end
  notify(job, "on_error", job.error)
end

---@param job Preload
local function advance(job)
  local record = job.record
  local finished, problem = assets.finish_ready(record.assets)
  if job.problem or problem then
    return report_failure(job, job.problem or problem --[[@as Failure|string]])
  end
  local progress = #record.assets == 0 and 1 or finished / #record.assets
  if progress > job.progress then
    job.progress = progress
    notify(job, "on_progress", progress)
  end
  if progress == 1 and not job.done then
    job.done = true
    if record.name == "" then
      -- A preloaded function builds no scene, so its assets pass to the scene that started it.
      forget(job)
      assets.transfer(record, job.owner)
    end
    notify(job, "on_finish", record.res)
  end
end

function preload.advance_all()
  for _, job in ipairs(#held > 0 and table.move(held, 1, #held, 1, {}) or held) do
    if not job.done then
      advance(job)
    end
  end
end

---Removes and returns the scene record that was preloaded under `name`, whether or not it has finished loading.
---@param name string
---@return SceneRecord?
function preload.take(name)
  for _, job in ipairs(held) do
    if job.record.name == name and not job.problem then
      forget(job)
      job.progress, job.record.in_background = 1, false
      return job.record
    end
  end
end

---Discards a scene's unused preloads, without calling their callbacks.
---@param owner SceneRecord
function preload.drop_all_of(owner)
  for index = #held, 1, -1 do
    local job = held[index]
    if job.owner == owner then
      forget(job)
      lifecycle.discard(job.record)
    end
  end
end

return preload
