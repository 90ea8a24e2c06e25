-- The stages from main.lua to the first scene. Rust calls them one by one, and a reload all at once.

local api = require("api")
local assets = require("assets")
local camera = require("camera")
local director = require("director")
local errors = require("errors")
local host = require("host")
local input = require("input")
local scenes = require("scenes")
local stack = require("stack")

local boot = {}

-- The first scene owns whatever is made or loaded before it.
local first = stack.new_record("main")
boot.record, stack.building = first, first

---@type table? Set by checker.lua.
boot.default_params = nil

-- main.lua's table, and what a test gives the first scene.
local game, first_params

function boot.load_main()
  game = scenes.require("main")
end

function boot.engine_options()
  local options = scenes.call(game, "engine_options")
  if game.engine_options and type(options) ~= "table" then
    scenes.refuse_result(game, "engine_options", "a table", options)
  end
  local problem =
    host.apply_options(options or {}, game.engine_options and errors.at_function(game.engine_options) or "")
  if problem then
    error(problem, 0)
  end
end

---@param name string
---@param params table?
function boot.resources(name, params)
  host.open_surface()
  api.clock.dt = 1 / host.setting("tick_rate")
  input.apply_settings()
  first.name, first.module, first_params = name, scenes.require(name), params or boot.default_params
  scenes.request_resources(first)
  assets.finish(first.assets)
end

function boot.scene()
  scenes.construct(first, first_params)
  director.open_with(first)
  stack.building = nil
end

function boot.populate()
  scenes.populate(first)
end

function boot.created()
  scenes.call(game, "created")
  assets.finish_requested()
end

function boot.show()
  director.show_top()
  camera.settle(stack.top_slot())
end

return boot
