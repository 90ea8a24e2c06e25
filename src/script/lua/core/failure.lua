-- An error together with the stack that it was raised on.
--
-- The engine often catches an error, cleans up and rethrows it. It throws a Failure, so the original traceback survives
-- and nothing has to be parsed out of a message. Scripts never see one: their `pcall` gets the value that was raised.

local bindings = require("bindings")
local call_stack = require("core/call_stack")
local compiler = require("luajit/compiler")
local gc = require("luajit/gc")

local failure = {}

---Rust reads these fields in script/faults.rs.
---@class Failure
---@field value any What a script's `pcall` is to return.
---@field message string
---@field frames StackFrame[]
---@field is_out_of_memory boolean
---@field is_timeout? boolean
---@field owner? string The mod whose code failed.
---@field notes? string For an error in the game's code: lines that name the mods which had a part in it.
---@field callback? function That mod's function which another's script called.
---@field needs_result? boolean That script uses what `callback` returns.
---@field locals? string[] A line for each variable of the frame that failed.
---@field target? Call It unwinds to this call of a wrap, past any others.
local Failure = {}

function Failure:__tostring()
  return self.message
end

---@param message string
---@param frames? StackFrame[]
---@return Failure
function failure.new(message, frames)
  local is_out_of_memory = gc.is_out_of_memory(message)
  return setmetatable(
    { value = message, message = message, frames = frames or {}, is_out_of_memory = is_out_of_memory },
    Failure
  )
end

-- Preallocated, since there may be no memory for it when it is needed.
local OUT_OF_MEMORY = failure.new("not enough memory")

---Works out whose fault a failure is, in a game with mods.
---@class Examiner
---@field examine fun(failed: Failure, thread: thread)
---@field out_of_memory fun(): Failure?

---@type Examiner?
local examiner

---@param given Examiner
function failure.set_examiner(given)
  examiner = given
end

---@alias FailureObserver fun(failed: Failure, thread: thread, source: thread?)

---@type FailureObserver?
local observer
---The last coroutine that an error has ended, and that error. Scripts often raise it again, as with `assert`.
---@type { thread: thread?, value: any }
local ended = setmetatable({}, { __mode = "v" })

---@param given FailureObserver Sees each error while the stack is still as it was, and any coroutine that it came from.
function failure.set_observer(given)
  observer = given
end

---@param problem any
---@param thread thread
---@return any
local function value_for_script(problem, thread)
  if type(problem) == "userdata" then
    local message = bindings.describe_error(problem)
    return message and call_stack.where(thread) .. message or OUT_OF_MEMORY.value
  end
  return type(problem) == "string" and call_stack.relocate(problem, thread) or problem
end

local MAX_SHOWN_FIELDS, MAX_EXAMINED_FIELDS = 8, 100

---A table that is raised as an error is shown by its plain fields, since its address differs from run to run.
---@param value any
---@return string
local function text_of(value)
  local kind = type(value)
  if
    kind ~= "table" and kind ~= "function" and kind ~= "thread"
    or rawget(debug.getmetatable(value) or {}, "__tostring")
  then
    return tostring(value)
  end
  local fields = {}
  for key, field in next, kind == "table" and value or {} do
    if #fields == MAX_EXAMINED_FIELDS then
      return "a table"
    elseif
      type(key) == "string"
      and (type(field) == "string" or type(field) == "number" or type(field) == "boolean")
    then
      fields[#fields + 1] =
        string.format(type(field) == "string" and '%s = "%s"' or "%s = %s", key, tostring(field))
    end
  end
  table.sort(fields)
  return "a "
    .. kind
    .. (fields[1] and " with " .. table.concat(fields, ", ", 1, math.min(#fields, MAX_SHOWN_FIELDS)) or "")
end

---@param problem any
---@param thread thread
---@param is_unobserved? boolean
---@return Failure
local function new_failure(problem, thread, is_unobserved)
  local value = value_for_script(problem, thread)
  local has_text, message = pcall(text_of, value)
  local failed = failure.new(
    has_text and type(message) == "string" and message or "an error whose __tostring fails",
    call_stack.frames(thread)
  )
  failed.value, failed.is_out_of_memory = value, gc.is_out_of_memory(value)
  if examiner then
    examiner.examine(failed, thread)
  end
  if observer and not is_unobserved then
    local quotes_last = type(ended.value) == "string" and string.find(failed.message, ended.value, 1, true)
    -- It may run out of memory, which must not hide the error.
    pcall(observer, failed, thread, (quotes_last or rawequal(ended.value, value)) and ended.thread or nil)
  end
  return failed
end

-- After a stack overflow, a handler has room for hardly any calls. So both handlers work in a coroutine of their own.

---An `xpcall` handler that gives an error as a script should see it: at the script's line, and with no traceback.
---@param problem any
---@param thread? thread For an error that ended a coroutine.
---@return any
function failure.for_script(problem, thread)
  if debug.getmetatable(problem) == Failure then
    return problem.value
  end
  return (coroutine.wrap(value_for_script)(problem, thread or coroutine.running()))
end

---An `xpcall` handler. An out-of-memory error bypasses handlers, so also pass the error that `xpcall` returns to this.
---@param problem any
---@param thread? thread For an error that ended a coroutine.
---@return Failure
function failure.capture(problem, thread)
  if debug.getmetatable(problem) == Failure then
    return problem
  elseif gc.is_out_of_memory(problem) then
    return examiner and examiner.out_of_memory() or OUT_OF_MEMORY
  end
  return (coroutine.wrap(new_failure)(problem, thread or coroutine.running()))
end

---Like `for_script`, for the error that has ended a script's own coroutine.
---@param problem any
---@param thread thread
---@return any
function failure.of_coroutine(problem, thread)
  local value = failure.for_script(problem, thread)
  if
    observer
    and type(thread) == "thread"
    and debug.getinfo(thread, 0, "f")
    and coroutine.status(thread) == "dead"
  then
    ended.thread, ended.value = thread, value
  end
  return value
end

function failure.forget_coroutine()
  ended.thread, ended.value = nil, nil
end

---Calls `work`, and returns its failure if it has one.
---@param work function
---@param ... any
---@return Failure?
function failure.attempt(work, ...)
  local ok, problem = xpcall(work, failure.capture, ...)
  return not ok and failure.capture(problem) or nil
end

---Raises an error that Rust has reported, with its frames on top of the current stack's.
---@param message string
---@param frames StackFrame[]
function failure.raise_with_frames(message, frames)
  local raised = coroutine.wrap(new_failure)(message, coroutine.running(), frames[1] ~= nil)
  raised.frames = table.move(raised.frames, 1, #raised.frames, #frames + 1, frames)
  error(raised)
end

local function return_or_report(ok, ...)
  if ok then
    return ...
  end
  bindings.report_failure(failure.capture((...)))
  error("see the reported failure", 0)
end
compiler.never_compile(return_or_report)

---Wraps a function that Rust calls, so that an error reaches Rust as a Failure, with its frames and owner.
---@param fn function
---@return function
function failure.reporting(fn)
  local function reporting(...)
    return return_or_report(xpcall(fn, failure.capture, ...))
  end
  -- All entry points share this code, and a trace would be specialised for one of them.
  compiler.never_compile(reporting)
  return reporting
end

---@param problem any What `xpcall` returned.
---@param advice string Added to the message.
---@return Failure
function failure.with_advice(problem, advice)
  local captured = failure.capture(problem)
  if not captured.is_out_of_memory then
    captured.message = captured.message .. advice
  end
  return captured
end

return failure
