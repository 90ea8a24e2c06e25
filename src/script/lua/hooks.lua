-- What Rust calls: the steps of the lifecycle and the phases of a tick.

local api = require("api")
local classes = require("classes")
local entity = require("entity")
local errors = require("errors")
local events = require("events")
local host = require("host")
local images = require("images")
local input = require("input")
local modules = require("modules")
local native = require("native")
local runs = require("runs")
local sandbox = require("sandbox")
local scene = require("scene")
local store = require("store")
local update = require("update")

-- The defaults give out long before a game with hundreds of handlers is compiled.
jit.opt.start("maxtrace=16000", "maxmcode=65536", "sizemcode=256", "maxrecord=8000", "maxside=200")

-- LuaJIT has no emergency collection, so the nearer the heap is to the limit, the less garbage may pile up.
-- A finalizer that makes its own successor runs once in every collection.
local function pace_collector()
  local headroom = 0.6 * host.memory_limit_kb / collectgarbage("count")
  collectgarbage("setpause", math.min(math.max(100 * headroom, 110), 200))
  collectgarbage("setstepmul", headroom < 2 and 1000 or 200)
  getmetatable(newproxy(true)).__gc = pace_collector
end
pace_collector()

modules.loaded.moonstage = api.ms

local show = errors.show

local hooks = {
  key = input.key,
  pointer = input.pointer,
  release_all = input.release_all,
  update = update.run,
  runs = runs.callbacks,
}

local STAGES = { engine_options = true, resources = true, scene = true, populate = true, created = true }

hooks.STAGES = STAGES

local game, resources

---@param name string
---@return table
local function require_scene_module(name)
  local module = sandbox.env.require(name)
  local where = (modules.paths[name] or name) .. ":1: "
  if type(module) ~= "table" then
    local got = module == true and "nothing" or show(module)
    error(
      where
        .. "this file must return a table with a scene function, but it returns "
        .. got
        .. " (end it with `return game`)",
      0
    )
  end
  for key, value in pairs(module) do
    local near = type(key) == "string"
      and type(value) == "function"
      and host.slip_for(key, errors.keys_of(STAGES))
    if near and module[near] == nil then
      host.warn(
        string.format('%sthe engine calls no %q (did you mean "%s"?)', errors.at_function(value), key, near)
      )
    end
  end
  for _, stage in ipairs(errors.keys_of(STAGES)) do
    if type(module[stage]) ~= "function" and (module[stage] ~= nil or stage == "scene") then
      error(
        string.format(
          "%sthe table that this file returns must have a function as %s, not %s",
          where,
          stage,
          show(module[stage])
        ),
        0
      )
    end
  end
  return module
end

---@param stage string
---@param ... any
---@return any
local function call(stage, ...)
  local callee = game[stage]
  return callee and (callee(...))
end

---@param stage string
---@param wanted string
---@param got any
local function refuse_result(stage, wanted, got)
  error(
    string.format("%s%s must return %s, not %s", errors.at_function(game[stage]), stage, wanted, show(got)),
    0
  )
end

function hooks.load_main()
  game = require_scene_module("main")
end

---@return table options, string where
function hooks.engine_options()
  local options = call("engine_options")
  if game.engine_options and type(options) ~= "table" then
    refuse_result("engine_options", "a table", options)
  end
  return options or {}, game.engine_options and errors.at_function(game.engine_options) or ""
end

---@param module_name string
function hooks.resources(module_name)
  game = require_scene_module(module_name)
  resources = call("resources", images.load) or {}
  images.finish_all()
end

---@param params table?
function hooks.scene(params)
  local built = call("scene", resources, params or {})
  if
    not (
      store.is_entity(built)
      and store.handles[built[0]] == built
      and native.kind(built[0]) == host.kinds.scene
    )
  then
    refuse_result("scene", "the scene that ms.scene { ... } made", built)
  end
  scene.playing = built[0]
  native.play(scene.playing)
end

function hooks.populate()
  call("populate", store.handles[scene.playing], resources)
end

function hooks.created()
  game = sandbox.env.require("main")
  call("created")
  images.finish_all()
end

function hooks.resize()
  events.emit(scene.playing, "resize", store.get(scene.playing, "width"), store.get(scene.playing, "height"))
end

function hooks.show()
  events.emit(scene.playing, "show")
  hooks.resize()
end

function hooks.shut_down()
  events.emit(scene.playing, "hide")
  events.emit(scene.playing, "dispose")
end

---@param dt number
function hooks.set_dt(dt)
  api.clock.dt = dt
end

---@param dt number
function hooks.begin_tick(dt)
  local clock = api.clock
  clock.tick, clock.seconds, clock.dt = clock.tick + 1, clock.seconds + dt, dt
  runs.release()
  images.finish_all()
  input.begin_tick()
  update.admit_newcomers()
end

function hooks.end_tick()
  classes.discard_unfinished()
  entity.bury_destroyed()
end

function hooks.digest()
  return require("digest")()
end

function hooks.testing()
  return require("testing")
end

return hooks
