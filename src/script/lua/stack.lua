-- The stack of scenes, and which of them owns what a script makes or loads.

local native = require("native")

local stack = {}

---A scene from the moment that its resources are asked for.
---@class Record
---@field name string Its module.
---@field assets Asset[] What it has loaded or shown, in that order.
---@field uses table<Asset, true>
---@field module? table
---@field res? any
---@field slot? integer Once it is built.
---@field draw_below? boolean
---@field update_below? boolean
---@field is_over? boolean
---@field outcome? userdata The random stream before it was preloaded.
---@field is_stale? boolean Its `resources` ran before a reload.
---@field in_background? boolean No tick waits for its images.

---@type Record[] From the bottom up.
stack.records = {}

---@type table<integer, Record|false> By slot: the scene that an entity ends with, should it be unattached.
stack.owners = {}

---@type Record? The scene whose `resources`, `scene` or `populate` is running.
stack.building = nil

---@type integer The entity whose callback is running, or 0.
stack.acting = 0

-- Tells a record from other tables.
stack.RECORD = {}

---@param name string
---@return Record
function stack.new_record(name)
  return setmetatable({ name = name, assets = {}, uses = {} }, stack.RECORD)
end

---The slot of the scene that takes input; 0 until the first is built.
---@return integer
function stack.top_slot()
  local top = stack.records[#stack.records]
  return top and top.slot or 0
end

---The scene on whose behalf a script is running.
---@return Record?
function stack.current()
  local records = stack.records
  local acting = #records > 1 and stack.acting ~= 0 and stack.owners[native.scene_of(stack.acting)]
  return stack.building or acting or records[#records]
end

---The slots of the top scene, and of those below it that it lets through.
---@param permission "draw_below"|"update_below"
---@return integer[]
function stack.reach(permission)
  local first, slots = #stack.records, {}
  while first > 1 and stack.records[first][permission] do
    first = first - 1
  end
  for index = math.max(first, 1), #stack.records do
    slots[#slots + 1] = stack.records[index].slot
  end
  return slots
end

return stack
