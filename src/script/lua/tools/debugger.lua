-- Answers a debugger while the game waits for it. src/script/probe.rs asks, and has the types.

local bindings = require("bindings")
local bytecode = require("luajit/bytecode")
local chunks = require("tools/chunks")
local compiler = require("luajit/compiler")
local context = require("core/context")
local failed_frame = require("tools/failed_frame")
local failure = require("core/failure")
local frames = require("tools/frames")
local journal = require("core/journal")
local values = require("tools/values")
local variables = require("tools/variables")
local voices = require("audio/voices")
local watches = require("tools/watches")

local debugger = {}

---@type { results: table<integer, Variable>, stepped: thread? }
local state = journal.timeless("debugger", { results = {} })

---@return thread[]
local function stopped_threads()
  return frames.threads(failed_frame.thread, failed_frame.source)
end

---@param number integer
---@return Frame?
local function frame_at(number)
  return frames.find(stopped_threads(), number)
end

---@param path { root: table<string, any>, names: string[] }
---@return Variable
local function place_at(path)
  local kind, number = next(path.root)
  local place = kind == "result" and (state.results[number] or error("that value is gone", 0))
    or variables.scope(tostring(kind), type(number) == "number" and frame_at(number) or nil)
  for _, name in ipairs(path.names) do
    place = variables.member(place, name)
  end
  return place
end

---@param ... any
---@return any
local function one_value(...)
  if select("#", ...) > 1 then
    return { ... }
  end
  return (...)
end

---Evaluates an expression so that it prints and saves nothing.
---@param text string
---@param frame Frame?
---@return any
local function look(text, frame)
  local chunk = frames.compile(text, frame, {}, true)
  context.is_dry_run, context.is_looking = true, true
  return one_value(chunk())
end

---@param frame Frame?
local function write_locals(frame)
  for _, variable in ipairs(frame and frame.locals or {}) do
    ---@cast frame Frame
    debug.setlocal(frame.thread, frame.level, variable.index, variable.value)
  end
  -- A local that is never assigned is a constant to compiled code.
  compiler.flush()
end

local answers = {
  set_watches = watches.set,
  note_runs = watches.note_runs,
  take_changes = watches.take_changes,
}

function answers.begin_stop()
  state.results, state.stepped = {}, failed_frame.thread or frames.threads()[1]
  voices.sync(false)
end

function answers.has_ended()
  return not state.stepped or coroutine.status(state.stepped) == "dead"
end

function answers.has_earlier_line()
  local threads = stopped_threads()
  local frame, caller = frames.find(threads, 0), frames.find(threads, 1)
  if not frame or frame.thread == threads[#threads] then
    return false
  end
  local first = math.huge
  for line in pairs(debug.getinfo(frame.fn, "L").activelines) do
    first = math.min(first, line)
  end
  return frame.line > first or caller ~= nil and caller.thread == frame.thread or failed_frame.thread ~= nil
end

function answers.frames()
  local list = {}
  frames.search(stopped_threads(), function(thread, level, fn)
    if frames.is_in_file(fn) then
      local line, address =
        debug.getinfo(thread, level, "l").currentline, bindings.address_of(bytecode.prototype_of(fn))
      list[#list + 1] = { bindings.valid_text(chunks.name_of(fn)), address, math.max(line, 1) }
    end
  end)
  return list
end

function answers.children(question)
  return variables.children(place_at(question[1]), question[2])
end

---@param number integer
---@param text string
---@param value any
---@return table
local function keep_result(number, text, value)
  local is_path = string.find(text, "^[%a_][%w_.%[%]]*$")
  state.results[number] = { name = text, value = value, expression = is_path and text or "(" .. text .. ")" }
  return variables.describe(state.results[number])
end

function answers.evaluate(question)
  return keep_result(question[3], question[2], look(question[2], frame_at(question[1])))
end

function answers.holds(condition)
  return look(condition, frame_at(0)) and true or false
end

function answers.interpolate(message)
  local frame = frame_at(0)
  return bindings.valid_text((string.gsub(message, "%b{}", function(braced)
    local ok, value = xpcall(look, failure.for_script, string.sub(braced, 2, -2), frame)
    return not ok and "<" .. tostring(value) .. ">"
      or type(value) == "string" and value
      or values.describe(value, 2)
  end)))
end

---@param assignment { parent: table, name: string, text: string }
---@return table
local function assign(assignment)
  local parent = place_at(assignment.parent)
  local target, number = variables.member(parent, assignment.name), select(2, next(assignment.parent.root))
  local frame = parent.frame or frame_at(not assignment.parent.root.result and tonumber(number) or 0)
  local value = frames.compile(assignment.text, frame, {}, true)()
  if target.key == nil or parent.name == "scenes" or type(parent.value) == "function" then
    error(assignment.name .. " cannot be set", 0)
  elseif parent.members then
    frames.assign(frame, target.key, value)
    write_locals(frame)
  elseif values.is_alive(parent.value) then
    parent.value[target.key] = value
    value = parent.value[target.key]
  else
    rawset(parent.value, target.key, value)
  end
  return variables.describe { name = target.name, value = value }
end

function answers.intervene(intervention)
  if intervention.assign then
    return assign(intervention.assign)
  end
  local command = intervention.execute
  local frame = frame_at(command.frame)
  local value = one_value(frames.compile(command.text, frame, {})())
  write_locals(frame)
  return keep_result(command.result, command.text, value)
end

---@param number integer The frame.
---@param name string
---@param parent? table
---@return Variable
local function place_to_watch(number, name, parent)
  if parent then
    return variables.member(place_at(parent), name)
  end
  local frame, holder, key = frame_at(number), string.match(name, "^(.+)%.([%a_][%w_]*)$")
  if not holder then
    if frame and frames.named(frame.locals, name) then
      return variables.member(variables.scope("locals", frame), name)
    end
    local scope = frame and frames.find_upvalue(frame.fn, name) and "upvalues" or "globals"
    return { name = name, key = name, parent = variables.scope(scope, frame) }
  end
  -- `ball.data.health` is watched from the entity, which is the same in every replay.
  local outer, inner = string.match(holder, "^(.+)%.([%a_][%w_]*)$")
  local above = outer and { name = outer, value = look(outer, frame) }
  local place = { name = holder, value = look(holder, frame), key = inner, parent = above }
  if type(place.value) ~= "table" then
    error(holder .. " is " .. values.describe(place.value) .. ", which has no fields", 0)
  end
  return { name = name, key = key, parent = place }
end

function answers.find_watch(question)
  return watches.describe(place_to_watch(question[2], question[3], question[4]), question[1])
end

---It runs in a coroutine, so the levels of the game's threads stand still.
---@param name string
---@param question any
---@return any answer, string? problem
function debugger.ask(name, question)
  local was_dry_run, entity, mod = context.is_dry_run, context.entity, context.mod
  local thread = coroutine.create(answers[name])
  local ok, answer = coroutine.resume(thread, question)
  context.is_dry_run, context.entity, context.mod, context.is_looking = was_dry_run, entity, mod, false
  if ok and coroutine.status(thread) ~= "dead" then
    return nil, "an expression cannot yield"
  elseif ok then
    return answer
  end
  local problem = failure.for_script(answer, thread)
  problem = type(problem) == "string" and string.gsub(problem, "^console:%d+: ", "")
    or values.describe(problem, 1)
  return nil, bindings.valid_text(problem)
end

return debugger
