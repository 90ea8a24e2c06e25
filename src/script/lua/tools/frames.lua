-- The scripts' frames on the stack, their variables, and running Lua among those.

local api = require("game/api")
local call_stack = require("core/call_stack")
local compiler = require("luajit/compiler")
local heap = require("luajit/heap")
local locals = require("sandbox/locals")
local sandbox = require("sandbox/globals")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")

local frames = {}

-- Finding a level takes time in proportion to its depth.
local MAX_LEVELS = 400

-- This module is first loaded on it.
local main_thread = coroutine.running()

---@class Local
---@field key string
---@field value any
---@field index integer

---@class Frame
---@field thread thread
---@field level integer Valid until the thread runs again.
---@field fn function
---@field line integer
---@field locals Local[] Copies of those in scope, without any that are shadowed.
---@field varargs { n: integer, [integer]: any }

---The threads that are waiting for one another, innermost first.
---@param failed? thread One that an error has ended.
---@param source? thread Another, whose error that one has raised again.
---@return thread[]
function frames.threads(failed, source)
  local threads, thread = {}, main_thread
  while type(thread) == "thread" and coroutine.status(thread) == "normal" do
    table.insert(threads, 1, thread)
    thread = select(2, debug.getlocal(thread, 0, 1))
  end
  if failed and coroutine.status(failed) == "dead" then
    table.insert(threads, 1, failed)
  end
  if source then
    table.insert(threads, 1, source)
  end
  return threads
end

---Calls `visit` for each level of some threads until it returns a value, and returns that.
---@generic T
---@param threads thread[]
---@param visit fun(thread: thread, level: integer, fn: function): T?
---@return T?
function frames.search(threads, visit)
  for _, thread in ipairs(threads) do
    for level = 0, MAX_LEVELS do
      local info = debug.getinfo(thread, level, "f")
      if not info then
        break
      end
      local found = visit(thread, level, info.func)
      if found then
        return found
      end
    end
  end
end

---@param fn function
---@return boolean
function frames.is_in_file(fn)
  return call_stack.is_script(fn) and string.sub(debug.getinfo(fn, "S").source, 1, 1) == "@"
end

---@param thread thread
---@param level integer
---@return Frame
function frames.read(thread, level)
  local info, places = debug.getinfo(thread, level, "fl"), {}
  ---@type Frame
  local frame = {
    thread = thread,
    level = level,
    fn = info.func,
    line = info.currentline,
    locals = {},
    varargs = { n = 0 },
  }
  for index = 1, 255 do
    local name, value = debug.getlocal(thread, level, index)
    if name and string.sub(name, 1, 1) ~= "(" and name ~= locals.HOOK then
      places[name] = places[name] or #frame.locals + 1
      frame.locals[places[name]] = { key = name, value = value, index = index }
    end
  end
  while debug.getlocal(thread, level, -1 - frame.varargs.n) do
    frame.varargs.n = frame.varargs.n + 1
    frame.varargs[frame.varargs.n] = select(2, debug.getlocal(thread, level, -frame.varargs.n))
  end
  return frame
end

---@param threads thread[]
---@param number integer From 0, the innermost.
---@return Frame?
function frames.find(threads, number)
  return frames.search(threads, function(thread, level, fn)
    if frames.is_in_file(fn) then
      number = number - 1
      return number < 0 and frames.read(thread, level) or nil
    end
  end)
end

---@param fn function
---@return Local[]
function frames.upvalues_of(fn)
  local list = {}
  for index = 1, debug.getinfo(fn, "u").nups do
    local name, value = debug.getupvalue(fn, index)
    list[index] = { key = name, value = value, index = index }
  end
  return list
end

---@param list Local[]
---@param name any
---@return Local?
function frames.named(list, name)
  for _, variable in ipairs(list) do
    if variable.key == name then
      return variable
    end
  end
end

---Where an upvalue of a function is, or else a top-level local of its file.
---@param fn function?
---@param name any
---@return function? holder, integer index
function frames.find_upvalue(fn, name)
  local own = fn and frames.named(frames.upvalues_of(fn), name)
  if own or not fn then
    return fn, own and own.index or 0
  end
  return locals.find(string.sub(debug.getinfo(fn, "S").source, 2), name)
end

---@param frame Frame?
---@return table
function frames.globals_of(frame)
  return frame and getfenv(frame.fn) or sandbox.env
end

---Assigns to a variable as the frame's own code would, but to the copy of a local.
---@param frame Frame?
---@param name any
---@param value any
function frames.assign(frame, name, value)
  local variable = frame and frames.named(frame.locals, name)
  local holder, index = frames.find_upvalue(frame and frame.fn, name)
  if variable then
    variable.value = value
  elseif holder then
    heap.make_variable(holder, index)
    debug.setupvalue(holder, index, value)
    compiler.flush()
  else
    frames.globals_of(frame)[name] = value
  end
end

---@param frame Frame?
---@param extras table Names that stand for something unless the game has its own.
---@return table
local function environment(frame, extras)
  local globals = frames.globals_of(frame)
  local meta = {}
  function meta.__index(_, name)
    local variable = frame and frames.named(frame.locals, name)
    if variable then
      return variable.value
    end
    local holder, index = frames.find_upvalue(frame and frame.fn, name)
    if holder then
      return (select(2, debug.getupvalue(holder, index)))
    end
    return (name == "print" or rawget(globals, name) == nil) and extras[name] or globals[name]
  end
  function meta.__newindex(_, name, value)
    frames.assign(frame, name, value)
  end
  return setmetatable({}, meta)
end

---Compiles an expression or statements, to be run among a frame's variables. It assigns to the copies of the locals.
---@param text string
---@param frame Frame?
---@param extras table
---@param is_expression? boolean Refuses statements.
---@return function
function frames.compile(text, frame, extras, is_expression)
  extras.ms, extras.scene = api.ms, store.handles[scene_stack.top_slot()]
  local globals, varargs = environment(frame, extras), frame and frame.varargs or { n = 0 }
  local chunk, problem = sandbox.compile("return " .. text, "=console", globals)
  if not chunk and not is_expression then
    chunk, problem = sandbox.compile(text, "=console", globals)
  end
  if not chunk then
    error(problem, 0)
  end
  return function()
    return chunk(unpack(varargs, 1, varargs.n))
  end
end

return frames
