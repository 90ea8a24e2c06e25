-- A mod's environment: its own globals, with copies of the standard libraries and of `ms`. Changes that it makes to
-- them are invisible to the game and to other mods.

local addresses = require("sandbox/addresses")
local api = require("game/api")
local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local clock = require("core/clock")
local context = require("core/context")
local errors = require("core/errors")
local io_library = require("sandbox/io")
local journal = require("core/journal")
local language = require("language/api")
local mod_api = require("mods/api")
local modules = require("sandbox/modules")
local ownership = require("core/ownership")
local packages = require("sandbox/package")
local random = require("sandbox/random")
local sandbox = require("sandbox/globals")
local save = require("storage/save")
local spans = require("graphics/spans")
local store = require("entity/store")
local strings = require("mods/strings")
local theme = require("ui/theme")
local window = require("input/window")

local globals = {}

-- A mod may print MAX_LOG_LINES lines, of MAX_LOG_BYTES each, per LOG_TICKS ticks (a second at 60 Hz).
local LOG_TICKS, MAX_LOG_LINES, MAX_LOG_BYTES = 60, 200, 4000

---@param subject table
---@param depth integer
---@return table
local function copy(subject, depth)
  local own = {}
  for key, value in pairs(subject) do
    local is_library = depth > 0
      and type(value) == "table"
      and not debug.getmetatable(value)
      and value ~= subject
    own[key] = is_library and copy(value, depth - 1) or value
  end
  return own
end

-- Copies taken before the game's scripts can change anything.
local PRISTINE, PRISTINE_MS =
  journal.exclude_from_snapshot(copy(sandbox.env, 1)), journal.exclude_from_snapshot(copy(api.ms, 1))
PRISTINE.package = nil

---@type table<string, { period: integer, lines: integer }>
local logs = journal.exclude_from_snapshot {}

---@param id string
---@return boolean
local function may_log(id)
  local period = math.floor(clock.tick / LOG_TICKS)
  if context.is_dry_run then
    return false
  elseif not logs[id] or logs[id].period ~= period then
    logs[id] = { period = period, lines = 0 }
  end
  logs[id].lines = logs[id].lines + 1
  if logs[id].lines == MAX_LOG_LINES + 1 then
    bindings.warn(
      string.format(
        "%smod %s has printed %d lines in %d ticks; the rest are dropped",
        errors.where(),
        id,
        MAX_LOG_LINES,
        LOG_TICKS
      )
    )
  end
  return logs[id].lines <= MAX_LOG_LINES
end

---@param mod Mod
---@param settings table
---@return table
local function make_ms(mod, settings)
  local id, ms = mod.id, copy(PRISTINE_MS, 1)
  for key, value in pairs(ms) do
    ms[key] = store.class_info[value] and classes.alias(value) or value
  end
  ms.time, ms.window, ms.save, ms.mod =
    api.new_clock(), window.new(), save.api_for(id), mod_api.api_for(id, settings)
  -- The theme and the styles are shared, not copied: mods are meant to change them, like the game's own tables.
  ms.theme, ms.text_styles, ms.language = theme.facade, spans.styles, language.new()
  function ms.toast(...)
    if may_log(id) then
      PRISTINE_MS.toast(...)
    end
  end
  for _, verb in ipairs { "push", "replace", "preload" } do
    ms.director[verb] = function(name, ...)
      local result =
        PRISTINE_MS.director[verb](type(name) == "string" and modules.qualify(name, id) or name, ...)
      return result
    end
  end
  return ms
end

local function resume_as(mod, library, call, was_in_inner, ok, ...)
  if not ok then
    context.mod, context.library, context.call = mod, library, call
    if call then
      call.is_in_inner = was_in_inner
    end
  end
  return ok, ...
end

-- A mod that catches an error from `original` goes on as itself.
for _, name in ipairs { "pcall", "xpcall" } do
  local catch = PRISTINE[name]
  PRISTINE[name] = function(...)
    local call = context.call
    return resume_as(context.mod, context.library, call, call and call.is_in_inner, catch(...))
  end
end

---@param env table
---@param mod Mod
---@param loaded table
local function confine(env, mod, loaded)
  local id, string_metatable = mod.id, { __index = setmetatable(env.string, strings.NOTICES_ADDITIONS) }

  function env.print(...)
    if may_log(id) then
      local pieces = { ... }
      for index = 1, select("#", ...) do
        pieces[index] = string.sub(addresses.tostring(pieces[index]), 1, MAX_LOG_BYTES)
      end
      bindings.print(string.sub(table.concat(pieces, "\t"), 1, MAX_LOG_BYTES))
    end
  end

  function env.getmetatable(value)
    return type(value) == "string" and string_metatable or getmetatable(value)
  end

  ---Registers an environment as this mod's, so that the mod owns every function that runs in it.
  local function adopt(other)
    if
      rawequal(other, sandbox.env) or (ownership.envs[check.table(other, "the environment")] or id) ~= id
    then
      errors.fail("a mod's code cannot run with the globals of another")
    end
    ownership.envs[other] = id
    return other
  end

  function env.load(source, _, _, other)
    local chunk, problem = PRISTINE.load(source, "=" .. mod.prefix .. "(load)", "t", adopt(other or env))
    return chunk, problem
  end
  env.loadstring = env.load

  env.io = io_library.make(mod.prefix, env.print)
  packages.install(env, loaded, mod.prefix, function(source, name, other)
    return sandbox.compile(source, name, adopt(other or env))
  end)

  function env.getfenv(target)
    local fn = sandbox.script_function(target)
    return ownership.of(fn) == id and getfenv(fn) or env
  end

  function env.setfenv(target, other)
    local fn = sandbox.script_function(target)
    if ownership.of(fn) ~= id then
      errors.fail("setfenv can change only a mod's own functions")
    end
    return setfenv(fn --[[@as function]], adopt(other))
  end

  function env.math.random(low, high)
    return random.draw(id, low, high)
  end

  function env.math.randomseed(seed)
    random.seed_mod(id, seed)
  end

  ---Checks the position: LuaJIT shifts every index from there on, in one call that the watchdog cannot interrupt.
  function env.table.insert(list, ...)
    if select("#", ...) == 2 then
      check.whole(..., "the position", 0, 2 ^ 31 - 1)
    end
    table.insert(list, ...)
  end
end

---@param mod Mod
---@param settings table
---@return table
function globals.make(mod, settings)
  local env, id = copy(PRISTINE, 1), mod.id
  local own = { _G = env, moonstage = make_ms(mod, settings) }
  env._G, ownership.envs[env] = env, id
  confine(env, mod, own)
  for _, name in ipairs(modules.LIBRARIES) do
    own[name] = env[name]
  end

  function env.require(name)
    local qualified = modules.qualify(check.string(name, "the module's name"), id)
    -- A library name qualified as the game's still resolves to the mod's own copy.
    name = modules.IS_BUILT_IN[qualified] and qualified or name
    if own[name] ~= nil or modules.IS_BUILT_IN[name] then
      return own[name]
    end
    return (mod_api.require(qualified, id))
  end
  return env
end

---Called when a mod's main.lua has run.
---@param search_path SearchPath
function globals.notice_changes(search_path)
  strings.notice_changes(assert(search_path.strings), PRISTINE.string)
end

return globals
