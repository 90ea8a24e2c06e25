-- The entry points that Rust calls: the steps of the lifecycle and the phases of a tick.

local clock = require("core/clock")
local compiler = require("luajit/compiler")
local context = require("core/context")

-- The prelude's loops run once as it loads, so compiling them would only delay the start.
compiler.pause()

local api = require("game/api")
local assets = require("storage/assets")
local bindings = require("bindings")
local boot = require("game/boot")
local blame = require("mods/blame")
local brush = require("graphics/brush")
local camera = require("scene/camera")
local classes = require("entity/classes")
local connections = require("network/connections")
local cursor = require("input/cursor")
local director = require("scene/director")
local events = require("entity/events")
local failure = require("core/failure")
local focus = require("ui/focus")
local gc = require("luajit/gc")
local input = require("input/api")
local io_library = require("sandbox/io")
local journal = require("core/journal")
local layout = require("ui/layout")
local loader = require("mods/loader")
local locale = require("language/locale")
local menu = require("mods/menu")
local mesh = require("graphics/mesh")
local modules = require("sandbox/modules")
local outside = require("core/outside")
local overlaps = require("physics/overlaps")
local ownership = require("core/ownership")
local particles = require("graphics/particles")
local popups = require("ui/popups")
local preload = require("scene/preload")
local runs = require("entity/runs")
local save = require("storage/save")
local scene_stack = require("core/scene_stack")
local space = require("physics/space")
local touch = require("ui/touch")
local tree = require("entity/tree")
local update = require("entity/update")
local voices = require("audio/voices")

require("mods/data")

compiler.raise_limits()

modules.provide("moonstage", api.ms)
if next(bindings.module_functions) then
  require("sandbox/embedded")
end

---@type FailedFrame|false
local failed_frame = bindings.keeps_locals and require("tools/failed_frame")
if failed_frame then
  failure.set_observer(failed_frame.observe)
end
if bindings.has_tracer then
  require("tools/debugger")
  require("sandbox/globals").set_compile_observer(require("tools/chunks").add)
end

local entry = {
  update = update.run,
  move_cameras = camera.move_all,
  resize = director.announce_size,
  sync_sound = voices.sync,
  hand_over_saves = save.submit_dirty,
  engine_options = boot.engine_options,
  scene = boot.scene,
  populate = boot.populate,
  created = boot.created,
  find_mods = loader.find_first,
  configure_mods = loader.configure,
  active_mods = loader.active_ids,
  has_disabled_mods = loader.has_disabled,
  load_mod = loader.load,
  blame_mod = loader.blame,
  settle_mods = loader.settle,
  open_connections = connections.list_open,
}

function entry.load_main()
  journal.reloader.begin_start()
  boot.load_main()
end

---@param name string
---@param params table?
function entry.resources(name, params)
  journal.reloader.note_first_scene(name, params)
  boot.resources(name, params)
end

-- The language that the game was last told of.
local announced = journal.exclude_from_snapshot {}

function entry.show()
  boot.show()
  journal.reloader.end_start()
  announced.language = locale.get().tag
  cursor.sync()
end

---@param is_live boolean
---@return Deed[]?
function entry.take_deeds(is_live)
  connections.flush()
  return outside.take(is_live)
end

function entry.shut_down()
  director.shut_down()
  io_library.flush()
end

---@param suspended boolean
function entry.set_suspended(suspended)
  menu.close()
  events.broadcast(suspended and "pause" or "resume")
end

---@param reason string
---@return boolean consumed
function entry.announce_quit(reason)
  menu.close()
  return events.broadcast("quit", { reason = reason })
end

---@param dt number
---@return number
function entry.begin_tick(dt)
  dt = clock.advance(dt)
  -- An error in the last tick may have left any of these set.
  context.building_scene, context.entity, context.build_log = nil, 0, false
  context.mod, context.library, context.call = false, false, false
  if failed_frame then
    failed_frame.keep(nil)
    failure.forget_coroutine()
  end
  runs.release()
  input.begin_tick()
  update.activate_pending()
  assets.finish_requested()
  return dt
end

---@param event table
function entry.deliver(event)
  director.count_input()
  input.deliver(event)
end

function entry.finish_input()
  director.count_input()
  menu.follow_requests()
  -- A reload retries what failed in the last tick. So does a switch in a mod menu that was opened from the error screen.
  if not scene_stack.has_modal() then
    runs.take_failed_tasks()
    director.forget_failed_change()
  end
  input.finish(clock.real_dt)
  focus.repeat_held(clock.real_dt)
  touch.sync()
  connections.advance(clock.real_dt)
  preload.advance_all()
  voices.advance(clock.real_dt)
end

function entry.collide()
  space.step()
  overlaps.run_handlers()
end

function entry.change_scenes()
  context.entity = 0
  director.finish_tick(clock.real_dt)
  menu.follow_requests()
  particles.send_changes()
end

function entry.draw()
  if announced.language ~= locale.get().tag then
    announced.language = locale.get().tag
    events.broadcast("language_changed", { language = announced.language })
  end
  layout.arrange()
  popups.update(clock.real_dt)
  brush.run_handlers()
  mesh.send_changes()
end

function entry.end_tick()
  classes.discard_unfinished()
  tree.release_destroyed()
  cursor.sync()
  save.end_tick()
  io_library.flush()
  gc.end_tick()
  loader.end_tick()
  journal.reloader.end_tick()
end

function entry.checksum()
  return require("tools/checksum")()
end

---Calls a function of a module in tools/, which most runs never load.
---@param module string
---@param name string
---@param ... any
---@return any ...
function entry.tool(module, name, ...)
  return require("tools/" .. module)[name](...)
end

function entry.report_mods()
  return require("mods/report")()
end

for name, callback in pairs(runs.callbacks) do
  entry["run_" .. name] = callback
end

if journal.is_enabled then
  require("mods/globals")
  local merge = require("reload/merge")
  entry.prepare_merge, entry.apply_merge, entry.end_merge = merge.prepare, merge.apply, merge.finish
  entry.recover_from_merge = require("reload/recovery").after
end

for name, fn in pairs(entry) do
  entry[name] = failure.reporting(fn)
end

gc.start()
compiler.resume()

return journal.exclude_from_snapshot {
  functions = entry,
  mod_guard = ownership.protect,
  describe_stack = blame.describe_stack,
}
