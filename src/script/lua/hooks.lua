-- What Rust calls: the steps of the lifecycle and the phases of a tick.

-- The prelude's loops run once as it loads, so compiling them would only delay the start.
jit.off()

local api = require("api")
local assets = require("assets")
local boot = require("boot")
local brush = require("brush")
local camera = require("camera")
local classes = require("classes")
local collector = require("collector")
local director = require("director")
local entity = require("entity")
local events = require("events")
local focus = require("ui/focus")
local host = require("host")
local input = require("input")
local journal = require("journal")
local layout = require("ui/layout")
local loader = require("mods/loader")
local mesh = require("mesh")
local modules = require("modules")
local overlaps = require("physics/overlaps")
local ownership = require("ownership")
local particles = require("particles")
local preload = require("preload")
local runs = require("runs")
local save = require("save")
local space = require("physics/space")
local stack = require("stack")
local touch = require("ui/touch")
local update = require("update")
local voices = require("voices")

-- The defaults give out long before a game with hundreds of handlers is compiled.
jit.opt.start("maxtrace=16000", "maxmcode=65536", "sizemcode=256", "maxside=200")
jit.opt.start("maxrecord=8000", "maxirconst=2000", "maxsnap=1000")

modules.loaded.moonstage = api.ms
if next(host.module_functions) then
  require("embedded")
end

local hooks = {
  deliver = input.deliver,
  update = update.run,
  runs = runs.callbacks,
  move_cameras = camera.move_all,
  resize = director.announce_size,
  shut_down = director.shut_down,
  sync_sound = voices.sync,
  hand_over_saves = save.hand_over,
}

local clock = api.clock
-- The tick's length before `ms.time.scale`. Transitions and gestures keep to this.
local real_dt = 0

for name, stage in pairs(boot) do
  hooks[name] = type(stage) == "function" and stage or nil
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
  stack.building, stack.acting, journal.log, runs.failed, director.failed = nil, 0, false, nil, nil
  ownership.acting, ownership.verdict_on = false, false
  runs.release()
  input.begin_tick()
  update.admit_newcomers()
  assets.finish_requested()
  return dt
end

function hooks.finish_input()
  input.finish(real_dt)
  focus.repeat_held(real_dt)
  touch.sync()
  preload.advance_all()
  voices.advance(real_dt)
end

function hooks.collide()
  space.step()
  overlaps.run_handlers()
end

function hooks.change_scenes()
  stack.acting = 0
  director.finish_tick(real_dt)
  particles.send_changes()
end

function hooks.draw()
  layout.arrange()
  brush.run_handlers()
  mesh.send_changes()
end

function hooks.end_tick()
  classes.discard_unfinished()
  entity.bury_destroyed()
  save.end_tick()
  collector.end_tick()
end

function hooks.digest()
  return require("digest")()
end

function hooks.testing()
  return require("testing")
end

---Calls a function of one of the developer's tools, which most runs never load.
---@param module "profiler"|"checker"|"inspector"
---@param name string
---@param ... any
---@return any ...
function hooks.tool(module, name, ...)
  return require(module)[name](...)
end

hooks.find_mods, hooks.load_mod = journal.fix(loader.find), journal.fix(loader.load)
hooks.blame_mod, hooks.settle_mods = journal.fix(loader.blame), journal.fix(loader.settle)

function hooks.report_mods()
  return require("mods/report")()
end

if journal.is_kept then
  require("mods/globals")
  require("reload/merge").install(hooks)
end

collector.start()
jit.on()

return hooks
