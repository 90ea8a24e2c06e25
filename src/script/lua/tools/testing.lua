-- The test framework: `describe`, `it` and the `t` that is passed to a test.
--
-- A test runs as a coroutine in the game's own VM. It yields a request to the Rust runner for whatever it needs from
-- the engine, such as a tick or a pixel.

local bindings = require("bindings")
local call_stack = require("core/call_stack")
local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local expect = require("tools/expect")
local failed_frame = require("tools/failed_frame")
local failure = require("core/failure")
local keyframe = require("luajit/keyframe")
local language = require("language/api")
local modules = require("sandbox/modules")
local sandbox = require("sandbox/globals")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")
local voices = require("audio/voices")

local call, fail = call_stack.call, errors.fail

local testing = {}

---@class Suite
---@field name string
---@field parent Suite?
---@field before function[]
---@field after function[]

---@type Suite?
local suite = { name = "", before = {}, after = {} }
---A rewind leaves alone what only the tests can reach.
---@type { name: string, suite: Suite, options: table, fn: function }[]
local cases = keyframe.exclude {}
local folder = "tests/"

testing.OPTIONS = {
  seed = true,
  scene = true,
  params = true,
  timeout = true,
  mods = true,
  save = true,
  allow_mod_failures = true,
  language = true,
  online = true,
}

---@param caller string
---@return Suite
local function open_suite(caller)
  if not suite then
    fail("%s cannot be called while a test runs", caller)
  end
  return suite --[[@as Suite]]
end

local globals = { expect = expect.expect }
testing.globals = globals

function globals.describe(name, fn)
  local outer = open_suite("describe")
  suite =
    { name = outer.name .. check.string(name, "the name") .. " ", parent = outer, before = {}, after = {} }
  call(check.func(fn, "describe's body"))
  suite = outer
end

function globals.it(name, options, fn)
  if fn == nil then
    options, fn = nil, options
  end
  options = check.options(options, "it", testing.OPTIONS)
  check.whole(options.seed or 0, "seed", 0)
  check.string(options.scene or "", "scene")
  check.table(options.params or {}, "params")
  check.table(options.save or {}, "save")
  check.boolean(options.allow_mod_failures or false, "allow_mod_failures")
  check.boolean(options.online or false, "online")
  language.check_tag(options.language or "en", "language")
  for _, id in pairs(check.table(options.mods or {}, "mods")) do
    check.string(id, "a mod's id")
  end
  check.between(options.timeout or 1, "timeout", 0.01, 86400)
  local current = open_suite("it")
  cases[#cases + 1] = {
    name = current.name .. check.string(name, "the name"),
    suite = current,
    options = options,
    fn = check.func(fn, "the test"),
  }
end

function globals.before_each(fn)
  table.insert(open_suite("before_each").before, check.func(fn, "before_each's argument"))
end

function globals.after_each(fn)
  table.insert(open_suite("after_each").after, check.func(fn, "after_each's argument"))
end

function globals.fixture(path)
  local value, problem = bindings.read_fixture(folder .. check.string(path, "the path"))
  if problem then
    fail("%s", problem)
  end
  return value
end

---Runs a test file, and returns its tests' names and options.
---@param path string
---@return table[]
function testing.load(path)
  local source, problem = bindings.read_text(path)
  folder = string.match(path, "^mods/[^/]+/tests/") or folder
  -- A mod's tests run with the mod's globals.
  local search_path = modules.game
  for _, other in pairs(modules.mods) do
    search_path = string.gsub(other.folder, "scripts/$", "tests/") == folder and other or search_path
  end
  -- A mod's test may use the game's helpers.
  modules.add_test_folder(modules.game, "tests/")
  modules.add_test_folder(search_path, folder)
  for name, value in pairs(globals) do
    -- Never overwrite one of the game's globals. The test file gets these from its own environment anyway.
    if rawget(search_path.env, name) == nil then
      rawset(search_path.env, name, value)
    end
  end
  local own = setmetatable({}, { __index = search_path.env, __newindex = search_path.env })
  for name, value in pairs(globals) do
    rawset(own, name, value)
  end
  call(sandbox.compile_file(path, source or error(problem, 0), own))
  suite = nil
  return cases
end

---@type thread?
local body

---@param request table A `TestRequest` of src/script/testing.rs.
---@return any
local function send_request(request)
  if coroutine.running() ~= body then
    fail("t can be used only by the test itself, not from a handler, task or coroutine")
  end
  local problem, frames, answer = coroutine.yield(testing, request)
  if problem then
    failure.raise_with_frames((frames and "" or errors.where()) .. problem, frames or {})
  end
  context.entity = 0
  return answer
end

local methods = {}
testing.methods = methods

function methods.step(ticks, dt)
  ticks = check.whole(ticks or 1, "the number of ticks", 0)
  send_request { request = "step", ticks = ticks, dt = dt ~= nil and check.seconds(dt, "dt") or nil }
end

function methods.step_until(condition, limit)
  check.func(condition, "the condition")
  for ticks = 0, check.whole(limit or 3600, "the limit", 0) do
    if ticks > 0 then
      methods.step(1)
    end
    if condition() then
      return ticks
    end
  end
  fail("the condition was still not met after %d ticks", limit or 3600)
end

function methods.pixel(x, y)
  return unpack(send_request { request = "pixel", x = check.number(x, "x"), y = check.number(y, "y") })
end

function methods.screenshot(path)
  send_request { request = "screenshot", path = check.string(path, "the path") }
end

testing.SNAPSHOT_KEYS, testing.REPLAY_KEYS = { tolerance = true, pixels = true }, { check = true }

function methods.snapshot(name, options)
  options = check.options(options, "snapshot", testing.SNAPSHOT_KEYS)
  send_request {
    request = "snapshot",
    name = check.string(name, "the name"),
    tolerance = check.whole(options.tolerance or 2, "tolerance", 0, 255),
    pixels = check.whole(options.pixels or 0, "pixels", 0, 2 ^ 31),
  }
end

function methods.sounds()
  return voices.take_started()
end

function methods.mix(seconds)
  return voices.mix(check.between(seconds, "the seconds to mix", 0, 60))
end

function methods.hash()
  return send_request { request = "hash" }
end

function methods.replay(path, options)
  local checks = check.options(options, "replay", testing.REPLAY_KEYS).check
  checks = checks == nil or check.boolean(checks, "check")
  send_request { request = "replay", path = check.string(path, "the path"), checks = checks }
end

function methods.rewind(ticks)
  send_request { request = "rewind", ticks = check.whole(ticks, "the number of ticks", 0) }
end

function methods.read(path)
  local bytes, problem = bindings.read_bytes(check.string(path, "the path"))
  return bytes or fail("%s", problem)
end

function methods.edit(path, text)
  local files = type(path) == "table" and path or { [check.string(path, "the path")] = text or false }
  local paths, contents = errors.keys_of(files), {}
  if #paths == 0 then
    fail("edit takes a path and a text, or a table of texts by path")
  end
  for index, name in ipairs(paths) do
    local given = files[name]
    if type(given) == "function" then
      given = given(methods.read(name))
    end
    contents[index] = given ~= false and check.string(given, "the text of " .. name)
  end
  for index, name in ipairs(paths) do
    local problem = bindings.edit_file(name, contents[index] or nil)
    if problem then
      fail("%s", problem)
    end
  end
  return send_request { request = "merge", paths = paths }
end

require("tools/test_input").install(methods, send_request)
require("tools/test_outside").install(methods, send_request)

local t = {}
for name, method in pairs(methods) do
  t[name] = function(self, ...)
    if self ~= t then
      fail("call %s with a colon, as in t:%s(...)", name, name)
    end
    return method(...)
  end
end
setmetatable(t, {
  __index = function(_, key)
    return key == "scene" and store.handles[scene_stack.top_slot()] or nil
  end,
})

---Runs `fn` between a suite's hooks, and those of the enclosing suites. `after_each` runs after a failure too.
---@param current Suite?
---@param fn function
local function within(current, fn)
  if not current then
    return fn()
  end
  within(current.parent, function()
    local ok, problem = xpcall(function()
      for _, hook in ipairs(current.before) do
        call(hook, t)
      end
      fn()
    end, failure.capture)
    for _, hook in ipairs(current.after) do
      call(hook, t)
    end
    if not ok then
      error(problem, 0)
    end
  end)
end

---@param index integer
function testing.start(index)
  local case = cases[index]
  voices.keep_started()
  body = coroutine.create(function()
    within(case.suite, function()
      call(case.fn, t)
      if expect.open > 0 then
        error(
          expect.dangling
            .. "expect was given no matcher, so it checks nothing; call one, as in expect(x).to_be_true()",
          0
        )
      end
    end)
  end)
  failed_frame.set_test_thread(body)
  keyframe.exclude(body)
  keyframe.exclude(expect)
end

---Runs the test until its next request, which it returns, or to its end.
---@param ... any The answer to the last request.
---@return table? request
function testing.resume(...)
  local thread = body --[[@as thread]]
  local ok, result, request = coroutine.resume(thread, ...)
  if not ok then
    error(failure.capture(result, thread))
  elseif result ~= testing and coroutine.status(thread) ~= "dead" then
    error(failure.capture("a test cannot yield; use t:step to let time pass", thread))
  end
  return request
end

return testing
