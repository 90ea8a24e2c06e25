-- The lifecycle of one scene: loading its module, calling `resources`, `scene` and `populate`, and discarding it.

local assets = require("storage/assets")
local bindings = require("bindings")
local call_stack = require("core/call_stack")
local context = require("core/context")
local copy = require("core/copy")
local errors = require("core/errors")
local events = require("entity/events")
local journal = require("core/journal")
local layout = require("ui/layout")
local modules = require("sandbox/modules")
local native = require("native")
local ownership = require("core/ownership")
local saved_tree = require("storage/saved_tree")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")
local tree = require("entity/tree")
local voices = require("audio/voices")

local show = errors.show

local lifecycle = {}

local STAGES = { engine_options = true, resources = true, scene = true, populate = true, created = true }
lifecycle.STAGES = STAGES

local LARGE_KB = 16 * 1024
local kb_before = journal.exclude_from_snapshot { build = 0 }

---@type table<table, true>
local checked_modules = setmetatable({}, { __mode = "k" })

---@param module table
local function warn_of_typos(module)
  checked_modules[module] = true
  for key, value in pairs(module) do
    local near = type(key) == "string"
      and type(value) == "function"
      and bindings.likely_typo_of(key, errors.keys_of(STAGES))
    if near and module[near] == nil then
      bindings.warn(
        string.format('%sthe engine calls no %q (did you mean "%s"?)', errors.at_function(value), key, near)
      )
    end
  end
end

---Requires a module, and checks that it defines a scene.
---@param name string
---@return table
function lifecycle.require(name)
  local module = modules.require(name)
  local where = (modules.paths[name] or name) .. ":1: "
  if type(module) ~= "table" then
    local got = module == true and "nothing" or show(module)
    local problem =
      "this file must return a table with a scene function, but it returns %s (end it with `return game`)"
    local own_name = string.match(name, ":(.*)")
    local hint = own_name and string.format('; for a scene of the game, a mod writes "game:%s"', own_name)
      or ""
    error(where .. string.format(problem, got) .. hint, 0)
  elseif not checked_modules[module] then
    warn_of_typos(module)
  end
  for _, stage in ipairs(errors.keys_of(STAGES)) do
    if type(module[stage]) ~= "function" and (module[stage] ~= nil or stage == "scene") then
      local problem = "the table that this file returns must have a function as %s, not %s"
      error(where .. string.format(problem, stage, show(module[stage])), 0)
    end
  end
  return module
end

---Calls a module's function for a stage, if it has one.
---@param module table
---@param stage string
---@param ... any
---@return any
function lifecycle.call(module, stage, ...)
  return module[stage] and (call_stack.call(module[stage], ...))
end

---@param module table
---@param stage string
---@param wanted string
---@param got any
function lifecycle.refuse_result(module, stage, wanted, got)
  local link = ownership.has_mods and ownership.observer.wrapper_of(module[stage])
  local place = errors.at_function(link and link.fn or module[stage])
  local message = string.format("%s%s must return %s, not %s", place, stage, wanted, show(got))
  if link and link.owner then
    ownership.raise_for(
      message .. (got == nil and "; is `return` missing?" or ""),
      link.owner --[[@as string]]
    )
  end
  error(message, 0)
end

---Runs `work` on behalf of a scene that is not on the stack yet. If it fails, the scene is discarded.
---@param record SceneRecord
---@param work fun(record: SceneRecord, ...)
---@param ... any
---@return Failure?
function lifecycle.attempt(record, work, ...)
  local outer = context.building_scene
  context.building_scene = record
  local ok, raised = ownership.protect(work, record, ...)
  local problem = not ok and ownership.failure_of(raised) or nil
  context.building_scene = outer
  if problem then
    lifecycle.discard(record)
  end
  return problem
end

---@param record SceneRecord
function lifecycle.request_resources(record)
  -- With mods, pass a copy, since a mod that wraps `resources` may modify it.
  local load = ownership.has_mods and copy.deep(assets.load) or assets.load
  record.res = lifecycle.call(record.module, "resources", load) or {}
end

---@param record SceneRecord
---@param params any
function lifecycle.construct(record, params)
  assets.finish(record.assets)
  kb_before.build = collectgarbage("count")
  local built = lifecycle.call(record.module, "scene", record.res, params == nil and {} or params)
  local slot = store.is_entity(built) and store.living_slot(built)
  if not slot or native.kind(slot) ~= bindings.kinds.scene then
    lifecycle.refuse_result(record.module, "scene", "the scene that ms.scene { ... } made", built)
  elseif bit.band(store.flags[slot], bindings.flags.staged) ~= 0 then
    lifecycle.refuse_result(record.module, "scene", "a new scene, as one cannot be on the stack twice", built)
  end
  record.slot, scene_stack.owners[built[0]] = built[0], record
  native.set_flag(slot, bindings.flags.staged, true)
end

---@type fun(scene: table, name: string, resources: any)
local announce_built

---@param announce fun(scene: table, name: string, resources: any) Sends `scene_built`.
function lifecycle.on_built(announce)
  announce_built = announce
end

---@param record SceneRecord
function lifecycle.populate(record)
  lifecycle.call(record.module, "populate", store.handles[record.slot], record.res)
  announce_built(store.handles[record.slot], record.name, record.res)
  layout.arrange()
  if not context.is_dry_run then
    saved_tree.note_built_names(store.handles[record.slot] --[[@as table]])
  end
  -- Collect a large scene's garbage while the clock is waiting, so that it does not slow the first seconds of play.
  if not context.is_dry_run and collectgarbage("count") > kb_before.build + LARGE_KB then
    collectgarbage()
    native.release_memory()
  end
end

---@param slot integer
function lifecycle.announce_size(slot)
  events.emit(slot, "resize", store.get(slot, "width"), store.get(slot, "height"))
end

---Destroys everything that a scene owns, and frees the assets that no other scene uses.
---@param record SceneRecord
function lifecycle.discard(record)
  local roots = {}
  for slot, handle in ipairs(store.handles) do
    if scene_stack.owners[slot] == record then
      scene_stack.owners[slot] = false
      roots[#roots + 1] = handle or nil
    end
  end
  for _, root in ipairs(store.sort_by_age(roots)) do
    if store.handles[root[0]] == root and native.parent(root[0]) == 0 then
      tree.destroy(root[0])
    end
  end
  voices.stop_for_scene(record)
  assets.release(record, record.assets)
  record.is_over = true
  journal.reloader.forget_scene(record)
end

return lifecycle
