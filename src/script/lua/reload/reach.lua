-- Lists the game's objects, and tells those that scripts can see from the engine's own.

local actions = require("input/actions")
local api = require("game/api")
local boot = require("game/boot")
local buses = require("audio/buses")
local connections = require("network/connections")
local context = require("core/context")
local director = require("scene/director")
local handle = require("entity/handle")
local heap = require("luajit/heap")
local journal = require("core/journal")
local locals = require("sandbox/locals")
local modules = require("sandbox/modules")
local opaque = require("core/opaque")
local preload = require("scene/preload")
local sandbox = require("sandbox/globals")
local save = require("storage/save")
local saved_names = require("storage/saved_names")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")
local voices = require("audio/voices")

local reach = journal.exclude_from_snapshot {}

-- The standard libraries, the Rust modules and the modules in luajit/ hold no game state.
for name, module in pairs(package.loaded) do
  if not string.find(name, "/") or string.find(name, "^luajit/") then
    journal.exclude_from_snapshot(module)
  end
end

---The objects of the game, as they were at one moment.
---@class Listing
---@field objects any[]
---@field visible integer How many of them, from the first, scripts can reach from their globals, modules and entities.
---@field of_scripts integer How many are scripts'. That adds what only their handlers and runs hold.
---@field is_complete boolean

-- A merge treats these like a script's own tables.
local VISIBLE = {
  sandbox.env,
  modules.values,
  modules.paths,
  modules.mods,
  locals.holders,
  api.ms,
  actions.bound,
  actions.axes,
  director.pending,
  connections.outbox,
  preload.held,
  save.migrations,
  voices.playing,
  buses.volumes,
  buses.settings,
  saved_names.values,
  store.fields,
  store.private,
  store.datas,
}

-- The metatables of what has a view of its own kind.
reach.ENGINE_METATABLES =
  { [store.METATABLE] = true, [debug.getmetatable(handle.new(0))] = true, [scene_stack.RECORD] = true }

---@param script_roots any[]
---@param engine_roots any[]
---@param wrappers table
---@param metatables table
---@param budget number
---@param is_visible_only? boolean
---@return Listing
local function list(script_roots, engine_roots, wrappers, metatables, budget, is_visible_only)
  -- Roots are taken whatever their size, so what may be large goes in a list of its own.
  local resources = { boot.record.res }
  for _, record in ipairs(scene_stack.records) do
    resources[#resources + 1] = record.res
  end
  for _, job in ipairs(preload.held) do
    resources[#resources + 1] = job.record.res
  end
  script_roots[#script_roots + 1] = resources
  engine_roots[#engine_roots + 1] = package.loaded
  engine_roots[#engine_roots + 1] = context.building_scene
  for _, info in pairs(store.class_info) do
    engine_roots[#engine_roots + 1] = info
  end
  local objects, visible, of_scripts, is_complete =
    heap.reach(script_roots, engine_roots, journal.excluded, wrappers, metatables, budget, is_visible_only)
  return { objects = objects, visible = visible, of_scripts = of_scripts, is_complete = is_complete }
end

---@param roots? any[] Further objects to start from.
---@param budget? number How many slots of scripts' objects to take at most.
---@param is_visible_only? boolean
---@return Listing
function reach.game(roots, budget, is_visible_only)
  local all = table.move(VISIBLE, 1, #VISIBLE, 1, {})
  table.move(roots or {}, 1, #(roots or {}), #all + 1, all)
  return list(all, {}, journal.wrappers, reach.ENGINE_METATABLES, budget or math.huge, is_visible_only)
end

---Like `reach.game`, but tables whose keys the engine chose do not count as scripts'.
---@param roots any[]
---@param budget? number
---@return Listing
function reach.script_data(roots, budget)
  local metatables = { [scene_stack.RECORD] = true }
  for meta in pairs(opaque.metatables) do
    metatables[meta] = true
  end
  local own = { sandbox.env, modules.values, modules.mods, store.fields, unpack(roots) }
  for _, change in ipairs(director.pending) do
    own[#own + 1] = { change.value }
  end
  local engine = { api.ms, store.private, modules.loaded }
  for _, name in ipairs(modules.LIBRARIES) do
    engine[#engine + 1] = sandbox.env[name]
  end
  return list(own, engine, {}, metatables, budget or math.huge)
end

return reach
