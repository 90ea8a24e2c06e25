-- The stages from main.lua to the first scene. Rust calls them one by one, and a reload all at once.

local assets = require("storage/assets")
local bindings = require("bindings")
local camera = require("scene/camera")
local catalogue = require("language/catalogue")
local classes = require("entity/classes")
local clock = require("core/clock")
local context = require("core/context")
local director = require("scene/director")
local errors = require("core/errors")
local input = require("input/api")
local lifecycle = require("scene/lifecycle")
local scene_stack = require("core/scene_stack")
local text = require("graphics/text")

local boot = {}

-- The first scene owns whatever is made or loaded before it.
local first = scene_stack.new_record("main")
boot.record, context.building_scene = first, first

---@type table?
local default_params

---Sets the first scene's params, which a test may override.
---@param params table
function boot.set_default_params(params)
  default_params = params
end

-- The table that main.lua returns, and the first scene's params.
local game, first_params

function boot.load_main()
  catalogue.forget()
  -- So that main.lua can read them. They are set again after it, since the file has priority.
  input.bind_from_settings()
  game = lifecycle.require("main")
end

function boot.engine_options()
  local options = lifecycle.call(game, "engine_options")
  if game.engine_options and type(options) ~= "table" then
    lifecycle.refuse_result(game, "engine_options", "a table", options)
  end
  local problem = bindings.apply_options(
    options or {},
    game.engine_options and errors.at_function(game.engine_options) or ""
  )
  if problem then
    error(problem, 0)
  end
end

local BLANK = {
  scene = function()
    return classes.kinds.scene {}
  end,
}

---@param name string
---@param params table?
---@param is_blank? boolean Loads the scene's module, but builds an empty scene in its place.
function boot.resources(name, params, is_blank)
  clock.prime(bindings.setting("tick_rate"))
  input.apply_settings()
  -- The mods and the settings are final only now.
  catalogue.forget()
  text.follow_language()
  first.name, first.module, first_params = name, lifecycle.require(name), params or default_params
  first.module = is_blank and BLANK or first.module
  lifecycle.request_resources(first)
  assets.finish(first.assets)
end

function boot.scene()
  lifecycle.construct(first, first_params)
  director.open_with(first)
  context.building_scene = nil
end

function boot.populate()
  if first.module ~= BLANK then
    lifecycle.populate(first)
  end
end

function boot.created()
  lifecycle.call(game, "created")
  assets.finish_requested()
end

function boot.show()
  director.show_top()
  camera.snap_to_targets(scene_stack.top_slot())
end

return boot
