-- What Rust calls: the steps of the lifecycle and the phases of a tick.

local api = require("api")
local camera = require("camera")
local classes = require("classes")
local director = require("director")
local entity = require("entity")
local errors = require("errors")
local events = require("events")
local host = require("host")
local images = require("images")
local input = require("input")
local modules = require("modules")
local preload = require("preload")
local runs = require("runs")
local scenes = require("scenes")
local stack = require("stack")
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

local hooks = {
  deliver = input.deliver,
  update = update.run,
  runs = runs.callbacks,
  move_cameras = camera.move_all,
  resize = director.announce_size,
  shut_down = director.shut_down,
}

local clock = api.clock
-- The tick's length before `ms.time.scale`. Transitions and gestures keep to this.
local real_dt = 0

-- main.lua's table. The first scene owns whatever is made or loaded before it.
local game
local first = stack.new_record("main")
stack.building = first

function hooks.load_main()
  game = scenes.require("main")
end

---@return table options, string where
function hooks.engine_options()
  local options = scenes.call(game, "engine_options")
  if game.engine_options and type(options) ~= "table" then
    scenes.refuse_result(game, "engine_options", "a table", options)
  end
  return options or {}, game.engine_options and errors.at_function(game.engine_options) or ""
end

---@param dt number
function hooks.apply_settings(dt)
  clock.dt = dt
  input.apply_settings()
end

---@param name string
function hooks.resources(name)
  first.name, first.module = name, scenes.require(name)
  scenes.request_resources(first)
  images.finish(first.images)
end

---@param params table?
function hooks.scene(params)
  scenes.construct(first, params)
  director.open_with(first)
  stack.building = nil
end

function hooks.populate()
  scenes.populate(first)
end

function hooks.created()
  scenes.call(game, "created")
  images.finish_requested()
end

function hooks.show()
  director.show_top()
  camera.settle(stack.top_slot())
end

---@param suspended boolean
function hooks.set_suspended(suspended)
  events.broadcast(suspended and "pause" or "resume")
end

---@param reason string
---@return boolean consumed
function hooks.announce_quit(reason)
  return events.broadcast("quit", { reason = reason })
end

---@param dt number
---@return number
function hooks.begin_tick(dt)
  real_dt, dt = dt, dt * clock.scale
  clock.tick, clock.seconds, clock.dt = clock.tick + 1, clock.seconds + dt, dt
  stack.building, stack.acting = nil, 0
  runs.release()
  input.begin_tick()
  update.admit_newcomers()
  images.finish_requested()
  return dt
end

function hooks.finish_input()
  input.finish(real_dt)
  preload.advance_all()
end

function hooks.change_scenes()
  stack.acting = 0
  director.finish_tick(real_dt)
end

function hooks.end_tick()
  classes.discard_unfinished()
  entity.bury_destroyed()
end

function hooks.digest()
  return clock.scale .. require("digest")()
end

function hooks.testing()
  return require("testing")
end

return hooks
