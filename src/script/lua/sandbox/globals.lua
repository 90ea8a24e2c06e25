-- The globals that scripts get. The engine's own Lua runs in the real ones, which no script can reach.

local acting = require("core/acting")
local addresses = require("sandbox/addresses")
local bindings = require("bindings")
local bytecode = require("luajit/bytecode")
local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local failure = require("core/failure")
local io_library = require("sandbox/io")
local journal = require("core/journal")
local native = require("native")
local order = require("luajit/order")
local ordered = require("sandbox/ordered")
local ownership = require("core/ownership")
local patterns = require("sandbox/patterns")
local random = require("sandbox/random")

local fail = errors.fail

local env = {}
env._G = env

---@param library table
---@param names string
---@return table
local function pick(library, names)
  local picked = {}
  for name in string.gmatch(names, "%S+") do
    picked[name] = library[name]
  end
  return picked
end

for name, value in
  pairs(
    pick(
      _G,
      "_VERSION assert error getmetatable ipairs rawequal rawget rawlen select setmetatable tonumber type unpack"
    )
  )
do
  env[name] = value
end
env.string = pick(string, "byte char format gsub len lower rep reverse sub upper")
env.string.find, env.string.match, env.string.gmatch = patterns.find, patterns.match, patterns.gmatch
env.table = pick(table, "concat getn insert maxn move pack remove sort unpack")
env.math = pick(
  math,
  [[abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp huge ldexp log log10 max min modf pi
  pow rad sin sinh sqrt tan tanh]]
)
env.math.random, env.math.randomseed = random.for_game, random.seed_game
env.bit = pick(bit, "arshift band bnot bor bswap bxor lshift rol ror rshift tobit tohex")
env.coroutine = pick(coroutine, "isyieldable resume running status wrap")
env.os = pick(require("sandbox/os"), "clock date difftime getenv time")
env.debug = pick(require("sandbox/debug"), "gethook getinfo sethook setmetatable traceback")
env.utf8 = require("core/utf8")
env.pairs, env.next, env.tostring = ordered.pairs, ordered.next, addresses.tostring

-- What a game adds to `string` works as a method. The engine's own Lua therefore never calls one.
debug.setmetatable("", { __index = env.string })

-- C functions that call Lua back use the native stack, and LuaJIT does not check it for overflow.
local function check_stack_depth()
  if native.stack_is_deep() then
    fail("stack overflow: calls through gsub, format, sort, load or coroutines are nested too deeply")
  end
end

local format, gsub, sort, wrap = string.format, string.gsub, table.sort, coroutine.wrap

local resume, yield = coroutine.resume, coroutine.yield

function env.coroutine.yield(...)
  return (ownership.has_mods and acting.yield or yield)(...)
end

local IS_OBJECT, type, select, rawset = addresses.IS_OBJECT, type, select, rawset

function env.rawset(...)
  local _, key = ...
  if IS_OBJECT[type(key)] then
    order.number(key)
  end
  return rawset(...)
end

---@return boolean
local function is_plain(value)
  local kind = type(value)
  return kind == "number" or kind == "string" or kind == "nil" or kind == "boolean"
end

-- Written without a loop, which would keep its callers from being compiled.
function env.string.format(...)
  local _, a, b, c, d, e, f = ...
  local has_few = select("#", ...) <= 7
  if
    has_few
    and is_plain(a)
    and is_plain(b)
    and is_plain(c)
    and is_plain(d)
    and is_plain(e)
    and is_plain(f)
  then
    return format(...)
  end
  check_stack_depth()
  return addresses.format(...)
end

function env.string.gsub(...)
  check_stack_depth()
  patterns.check_gsub(...)
  return gsub(...)
end

function env.table.sort(...)
  check_stack_depth()
  return sort(...)
end

-- How many coroutines are being resumed, which is cheaper to know than the depth of the stack. After a timeout it may be
-- too high, which costs only time.
local nesting = journal.exclude_from_snapshot { depth = 0 }
local MAX_UNCHECKED_NESTING = 16

---@return integer depth The one to restore.
local function enter_coroutine()
  local depth = nesting.depth
  if depth >= MAX_UNCHECKED_NESTING then
    check_stack_depth()
  end
  nesting.depth = depth + 1
  return depth
end

local function resumed(depth, thread, ok, ...)
  nesting.depth = depth
  if ok then
    return true, ...
  end
  return false, failure.of_coroutine((...), thread)
end

function env.coroutine.resume(thread, ...)
  return resumed(enter_coroutine(), thread, (ownership.has_mods and acting.resume or resume)(thread, ...))
end

local function rethrow(depth, thread, ok, ...)
  nesting.depth = depth
  if not ok then
    error(failure.of_coroutine((...), thread), 0)
  end
  return ...
end

---@param fn any
---@return thread
function env.coroutine.create(fn)
  if not journal.is_enabled or type(fn) ~= "function" then
    return coroutine.create(fn)
  end
  -- A reload cannot reach the function of a coroutine that has not started, so it is boxed where one can.
  local box = { body = fn }
  local thread = coroutine.create(function(...)
    journal.unstarted[coroutine.running()] = nil
    return box.body(...)
  end)
  journal.unstarted[thread] = box
  return thread
end

function env.coroutine.wrap(fn)
  if type(fn) ~= "function" then
    return wrap(fn)
  end
  local thread = env.coroutine.create(fn)
  return journal.wrapper(function(...)
    return rethrow(enter_coroutine(), thread, (ownership.has_mods and acting.resume or resume)(thread, ...))
  end)
end

function env.pcall(fn, ...)
  return xpcall(fn, failure.for_script, ...)
end

function env.xpcall(fn, handler, ...)
  check.func(handler, "xpcall's handler")
  check_stack_depth()
  return xpcall(fn, function(problem)
    -- Skip the script's handler after a timeout, since it would run where the watchdog's hook cannot stop it.
    if native.timed_out() or native.stack_is_deep() then
      return problem
    end
    return handler(failure.for_script(problem))
  end, ...)
end

function env.print(...)
  local pieces = { ... }
  for index = 1, select("#", ...) do
    pieces[index] = addresses.tostring(pieces[index])
  end
  if not context.is_dry_run then
    bindings.print(table.concat(pieces, "\t"))
  end
end

env.io = io_library.make("", env.print)

local sandbox = { env = env }

---Lets a higher-level module add a global for scripts.
---@param name string
---@param value any
function sandbox.define_global(name, value)
  env[name] = value
end

---@type fun(chunk: function, path: string, source: string)?
local compile_observer

---@param observer fun(chunk: function, path: string, source: string) Sees each file that is compiled.
function sandbox.set_compile_observer(observer)
  compile_observer = observer
end

---Compiles text, never bytecode.
---@param source string
---@param name? string
---@param globals? table
---@param original? string The file's own text, if `source` has more on some lines.
---@return function?, string?
function sandbox.compile(source, name, globals, original)
  local chunk, problem = load(source, name, "t", globals or env)
  -- Scripts must not get hold of an FFI value.
  local line = chunk and bytecode.line_of_cdata(chunk)
  if line then
    return nil,
      errors.at_function(chunk --[[@as function]], line) .. "numbers that end in LL or i are not supported"
  elseif chunk and compile_observer and string.sub(name or "", 1, 1) == "@" then
    compile_observer(chunk, string.sub(name or "", 2), original or source)
  end
  return chunk, problem
end

---Compiles a file, and raises its syntax error if it has one.
---@param path string
---@param source string
---@param globals? table
---@return function
function sandbox.compile_file(path, source, globals)
  local chunk, problem = sandbox.compile(source, "@" .. path, globals)
  if string.find(source, "^\27L") then
    error(path .. ":1: this is compiled Lua, and only text is loaded", 0)
  end
  return chunk or error(problem, 0)
end

---Like `compile_file`, for a file whose edits a reload is to follow. Call the result at once.
---@param path string
---@param source string
---@param globals table
---@return function
function sandbox.compile_script(path, source, globals)
  return (journal.reloader.compile_script or sandbox.compile_file)(path, source, globals)
end

---Code with the game's globals counts as the game's, and may use its hosts and the clipboard.
---@param globals table?
local function check_not_disguised(globals)
  if ownership.has_mods and not ownership.envs[globals or env] and ownership.caller() then
    fail("a mod's code cannot run with the globals of another")
  end
end

function env.load(source, name, _, globals)
  check_not_disguised(globals)
  check_stack_depth()
  if type(source) == "function" then
    local pieces = {}
    repeat
      local piece = source()
      pieces[#pieces + 1] = piece
    until piece == nil or piece == ""
    source, name = table.concat(pieces), name or "=(load)"
  end
  check.string(source, "load's argument")
  return sandbox.compile(
    source,
    name ~= nil and check.string(name, "the name") or nil,
    globals ~= nil and check.table(globals, "the environment") or nil
  )
end

function env.loadstring(source, name)
  return env.load(source, name)
end

---Resolves the argument of `getfenv` or `setfenv`, a function or a stack level. Nil unless it is a script's function.
---@param target any
---@return function?
local function script_function(target)
  if type(target) ~= "function" then
    local info = debug.getinfo(check.whole(target or 1, "the level", 0, 2 ^ 20) + 2, "f")
    target = target ~= 0 and (info or fail("there is no function at level %d", target or 1)).func or nil
  end
  return target and debug.getinfo(target, "S").what ~= "C" and getfenv(target) ~= _G and target or nil
end

sandbox.script_function = script_function

function env.getfenv(target)
  local fn = script_function(target)
  return fn and getfenv(fn) or env
end

function env.setfenv(target, globals)
  local fn = script_function(target) or fail("setfenv can change only a script's own functions")
  check_not_disguised(globals)
  return setfenv(fn --[[@as function]], check.table(globals, "the environment"))
end

function env.collectgarbage(option, size)
  if option == "count" then
    return journal.external_number("memory", collectgarbage("count"))
  end
  local allowed = { collect = true, step = true }
  -- Scripts cannot stop or tune the collector, since the memory limit depends on it.
  return allowed[option or "collect"] and collectgarbage(option or "collect", size) or 0
end

return sandbox
