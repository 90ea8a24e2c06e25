-- The stack of scenes, and which of them owns what a script makes or loads.

local context = require("core/context")
local native = require("native")

local scene_stack = {}

---The engine's record of a scene. It exists from when the scene's resources are requested.
---@class SceneRecord
---@field name string The name of its module.
---@field assets Asset[] The assets that it has loaded or used, in order of first use.
---@field uses table<Asset, true>
---@field module? table
---@field res? any
---@field slot? integer Set once the scene is built.
---@field draw_below? boolean
---@field update_below? boolean
---@field is_modal? boolean It is the engine's own, and the game stands still beneath it.
---@field is_over? boolean
---@field outcome? userdata The random generator's state before the scene was preloaded.
---@field is_stale? boolean Its `resources` ran before a reload.
---@field in_background? boolean Ticks do not block on its assets.

---@type SceneRecord[] From the bottom up.
scene_stack.records = {}

---@type table<integer, SceneRecord|false> By slot: the scene with which a detached entity is destroyed.
scene_stack.owners = {}

-- The metatable that identifies a scene record.
scene_stack.RECORD = {}

---@param name string
---@return SceneRecord
function scene_stack.new_record(name)
  return setmetatable({ name = name, assets = {}, uses = {} }, scene_stack.RECORD)
end

---The slot of the scene that takes input; 0 until the first is built.
---@return integer
function scene_stack.top_slot()
  local top = scene_stack.records[#scene_stack.records]
  return top and top.slot or 0
end

---@return boolean
function scene_stack.has_modal()
  local top = scene_stack.records[#scene_stack.records]
  return top ~= nil and top.is_modal == true
end

---The topmost of the scripts' own scenes.
---@return SceneRecord?
function scene_stack.top_of_game()
  return scene_stack.records[#scene_stack.records - (scene_stack.has_modal() and 1 or 0)]
end

---The scene on whose behalf a script is running.
---@return SceneRecord?
function scene_stack.current()
  local records = scene_stack.records
  local acting = #records > 1 and context.entity ~= 0 and scene_stack.owners[native.scene_of(context.entity)]
  return context.building_scene or acting or scene_stack.top_of_game()
end

---The slots of the top scene and of those below it that `permission` leaves drawn or updated, from the bottom up.
---@param permission "draw_below"|"update_below"
---@return integer[]
function scene_stack.reachable_slots(permission)
  local first, slots = #scene_stack.records, {}
  while first > 1 and scene_stack.records[first][permission] do
    first = first - 1
  end
  for index = math.max(first, 1), #scene_stack.records do
    slots[#slots + 1] = scene_stack.records[index].slot
  end
  return slots
end

return scene_stack
