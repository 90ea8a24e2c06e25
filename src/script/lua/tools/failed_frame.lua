-- Keeps the innermost script frame of the latest error, for the error screen and its console, and tells the debugger.

local api = require("game/api")
local bindings = require("bindings")
local context = require("core/context")
local failure = require("core/failure")
local frames = require("tools/frames")
local journal = require("core/journal")
local native = require("native")
local sandbox = require("sandbox/globals")
local values = require("tools/values")

---@class FailedFrame
---@field frame Frame? Until the game goes on.
---@field thread thread? While the debugger is told.
---@field source thread? The coroutine that the error came from.
local failed_frame = journal.exclude_from_snapshot {}

local MAX_DESCRIPTION_BYTES = 110

local script_resume = sandbox.env.coroutine.resume

---@type thread? A test's, which waits while the game runs, and may catch the game's error.
local test_thread

---@param thread thread
function failed_frame.set_test_thread(thread)
  test_thread = thread
end

---@param threads thread[]
---@return boolean?
local function is_caught_by_script(threads)
  threads[#threads + 1] = test_thread
  return frames.search(threads, function(thread, level, fn)
    local handler = fn == xpcall and select(2, debug.getlocal(thread, level, 1))
    return fn == script_resume or handler and handler ~= failure.capture or nil
  end)
end

---@param frame Frame
---@return string[]
local function describe(frame)
  local lines = {}
  for _, list in ipairs { frame.locals, frames.upvalues_of(frame.fn) } do
    for _, variable in ipairs(list) do
      -- An upvalue that is a function is seldom news.
      if
        not rawequal(variable.value, api.ms) and (list == frame.locals or type(variable.value) ~= "function")
      then
        local text = values.describe(variable.value, 1)
        text = #text > MAX_DESCRIPTION_BYTES and string.sub(text, 1, MAX_DESCRIPTION_BYTES) .. "..." or text
        lines[#lines + 1] = variable.key .. " = " .. text
      end
    end
  end
  return lines
end

---@type FailureObserver
function failed_frame.observe(failed, thread, source)
  local frame = frames.find(frames.threads(thread, source), 0)
  failed.locals = frame and describe(frame)
  if not context.is_dry_run and not is_caught_by_script(frames.threads(thread)) then
    failed_frame.frame = frame
    if bindings.has_tracer then
      failed_frame.thread, failed_frame.source = thread, source
      bindings.trace_error(failed.message, native.timed_out(), thread)
      failed_frame.thread, failed_frame.source = nil, nil
    end
  end
end

---@param frame Frame?
function failed_frame.keep(frame)
  failed_frame.frame = frame
end

return failed_frame
