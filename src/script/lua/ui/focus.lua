-- Keyboard and gamepad focus for widgets. Until a scene focuses a widget, all presses go to the game.

local bindings = require("bindings")
local check = require("core/check")
local controls = require("input/controls")
local native = require("native")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")
local tree = require("entity/tree")
local widget = require("ui/widget")

local handles, all = store.handles, widget.all

local focus = {}

local FIRST_REPEAT, NEXT_REPEAT = 0.4, 0.08
local DIRECTIONS = { up = { 0, -1 }, down = { 0, 1 }, left = { -1, 0 }, right = { 1, 0 } }
local COMMANDS = { enter = "accept", numpad_enter = "accept", space = "accept", pad_south = "accept" }
for name in pairs(DIRECTIONS) do
  COMMANDS["pad_" .. name], COMMANDS["pad_stick_" .. name] = name, name
end

---@param slot integer
---@return any
local function owner_of(slot)
  return scene_stack.owners[native.scene_of(slot)]
end

---@param slot integer
---@return boolean
local function can_focus(slot)
  local above = slot
  while above ~= 0 and bit.band(store.flags[above], bindings.flags.hidden) == 0 do
    above = native.parent(above)
  end
  return above == 0
    and all[handles[slot]].command ~= nil
    and widget.allows(slot, "enabled")
    and widget.allows(slot, "focusable")
end

---The widgets of the top scene that can take the focus, in tree order.
---@return integer[]
local function candidates()
  local slots = {}
  for entity in pairs(all) do
    slots[#slots + 1] = handles[entity[0]] == entity and can_focus(entity[0]) and entity[0] or nil
  end
  return bindings.in_tree_order(slots)
end

---@type table<table, table> Maps each focused widget to the root of its tree, as of the last check.
local holders = {}

---@param slot integer
---@return table
local function scene_of(slot)
  return handles[native.scene_of(slot)] --[[@as table]]
end

---@return integer?
function focus.holder()
  local found
  for entity in pairs(holders) do
    local slot = entity[0]
    if handles[slot] == entity and native.scene_of(slot) == scene_stack.top_slot() then
      found = found and store.age(found) > store.age(entity) and found or entity
    end
  end
  return found and found[0]
end

---@param slot integer
local function set_focus(slot)
  for other in pairs(holders) do
    if other.alive and owner_of(other[0]) == owner_of(slot) then
      holders[other] = nil
      widget.set(other[0], "focused", nil)
    end
  end
  holders[handles[slot]] = scene_of(slot)
  widget.set(slot, "focused", true)
  -- Asks an enclosing list to scroll the widget into view.
  store.private_of(slot).wants_showing = true
  native.change_layout(slot)
end

---@param slot integer
local function move_to(slot)
  if not store.private_of(slot).focused then
    set_focus(slot)
    widget.emit_event(slot, "focused")
  end
end

---Moves the focus to the widget under the pointer. Without `force`, it does so only if some widget other than a text
---field already has the focus.
---@param slot integer
---@param force? boolean
function focus.follow_pointer(slot, force)
  local holder = focus.holder()
  local is_typing = holder and all[handles[holder]].accepts_text
  if can_focus(slot) and (force or holder and not is_typing) then
    move_to(slot)
    store.private_of(slot).wants_showing = nil
  end
end

widget.add_shared("focused", {
  get = function(slot)
    return store.private_of(slot).focused or false
  end,
  set = function(slot, value, key)
    if check.boolean(value, key) then
      return set_focus(slot)
    end
    holders[handles[slot]] = nil
    widget.set(slot, "focused", nil)
  end,
})

---A widget that an edit has moved to another tree keeps the focus, as it would have from a fresh start.
function focus.follow_merge()
  for entity, scene in pairs(holders) do
    holders[entity] = entity.alive and scene_of(entity[0]) or scene
  end
end

---Rebuilds `holders` from private state, which a reload may have changed. If the focused widget can no longer have the
---focus, it passes to the first candidate.
---@param changed table[] The widgets that have changed since the last call.
---@return boolean has_moved_focus
function focus.validate(changed)
  local top, has_left, has_moved = handles[scene_stack.top_slot()], false, false
  for entity, scene in pairs(holders) do
    local is_gone = not entity.alive or scene == top and scene_of(entity[0]) ~= top
    has_left = has_left or is_gone and scene == top and not tree.silently_destroyed[entity]
    holders[entity] = not is_gone and store.private_of(entity[0]).focused and scene_of(entity[0]) or nil
    if is_gone and entity.alive then
      has_moved = true
      widget.set(entity[0], "focused", nil)
    end
  end
  for _, entity in ipairs(changed) do
    holders[entity] = store.private_of(entity[0]).focused and scene_of(entity[0])
  end
  local holder = focus.holder()
  local is_lost = holder and not can_focus(holder) or has_left and not holder
  local successor = is_lost and candidates()[1]
  if successor then
    set_focus(successor)
  end
  return has_moved or successor ~= nil and successor ~= false
end

---@param slot integer
---@return number x, number y, number height In the scene, where an ancestor may scale it.
local function centre_of(slot)
  local entity = handles[slot] --[[@as table]]
  local middle, top = entity.width * (0.5 - entity.anchor_x), -entity.height * entity.anchor_y
  local top_x, top_y = native.to_scene(slot, middle, top), native.result_y()
  local x, y = native.to_scene(slot, middle, top + entity.height / 2), native.result_y()
  return x, y, 2 * math.sqrt((x - top_x) ^ 2 + (y - top_y) ^ 2)
end

---@param slot integer
---@return integer # The list that scrolls it, or 0.
local function list_around(slot)
  while slot ~= 0 and not (all[handles[slot]] and all[handles[slot]].clips_off) do
    slot = native.parent(slot)
  end
  return slot
end

---Spatial navigation: the nearest candidate in a direction, wrapping round to the furthest one in the opposite
---direction. Sideways offset adds to the distance, and left and right consider only widgets in the same row. A list
---is left only at its end, although what is scrolled out of view lies beyond its neighbours.
---@param from integer
---@param direction number[]
---@return integer?
local function neighbour(from, direction)
  local best, least, list, x, y, height = nil, math.huge, list_around(from), centre_of(from)
  for _, slot in ipairs(candidates()) do
    local other_x, other_y, other_height = centre_of(slot)
    local along = (other_x - x) * direction[1] + (other_y - y) * direction[2]
    local across = math.abs((other_x - x) * direction[2] + (other_y - y) * direction[1])
    local is_same_row, is_beside =
      across < (other_height + height) / 2, math.abs(along) < (other_height + height) / 4
    local other_list = direction[1] == 0 and list_around(slot) or list
    if other_list ~= list then
      local _, from_y = centre_of(list ~= 0 and list or from)
      local _, to_y = centre_of(other_list ~= 0 and other_list or slot)
      -- A list is entered at its nearer end.
      along, is_beside =
        (to_y - from_y) * direction[2] + along * 1e-6, is_beside and math.abs(to_y - from_y) < height
    end
    local cost = along + across * (direction[1] == 0 and 0.1 or 2) + (along < 0 and 1e9 or 0)
    if other_list ~= list and list ~= 0 then
      cost = cost + (along < 0 and -1e6 or 1e6)
    end
    if
      (direction[1] == 0 and not is_beside or direction[1] ~= 0 and is_same_row and math.abs(along) > 1)
      and cost < least
    then
      best, least = slot, cost
    end
  end
  return best
end

---@param holder integer?
---@return integer?
local function next_in_order(holder)
  local slots, is_back =
    candidates(), controls.is("held", "left_shift", 0) or controls.is("held", "right_shift", 0)
  for index, slot in ipairs(slots) do
    if slot == holder then
      return slots[(index - (is_back and 2 or 0)) % #slots + 1]
    end
  end
  return slots[is_back and #slots or 1]
end

---@type { name: string, device: integer, wait: number }? The held gamepad direction. Gamepads have no auto-repeat.
local held

---@param name string The key or gamepad button that was pressed or is repeating.
---@param device integer
---@param is_repeat? boolean
---@return boolean consumed
function focus.handle_press(name, device, is_repeat)
  local holder, command = focus.holder(), COMMANDS[name] or name
  local target = name == "tab" and holder and next_in_order(holder)
  if
    holder
    and not target
    and can_focus(holder)
    and store.is_active(handles[holder] --[[@as table]])
  then
    local kind = all[handles[holder]]
    held = device > 0
        and DIRECTIONS[command]
        and (is_repeat and held or { name = name, device = device, wait = FIRST_REPEAT })
      or nil
    if command == "accept" and is_repeat then
      return true
    elseif
      kind.command(
        holder,
        store.private_of(holder),
        kind.accepts_text and name == "space" and name or command
      )
    then
      return true
    elseif DIRECTIONS[command] then
      target = neighbour(holder, DIRECTIONS[command]) or holder
    end
  end
  if target then
    move_to(target)
  end
  return target and true or false
end

controls.intercept(focus.handle_press)

---@param dt number
function focus.repeat_held(dt)
  held = held and controls.is("held", held.name, held.device) and held or nil
  if held then
    held.wait = held.wait - dt
    if held.wait <= 0 then
      held.wait = NEXT_REPEAT
      focus.handle_press(held.name, held.device, true)
    end
  end
end

---@type string? The text input area last sent to the OS, as a string for comparison.
local typing_area

function focus.follow_text_input()
  local holder, area = next(holders) and focus.holder(), nil
  if holder and all[handles[holder]].accepts_text then
    local pen, layer = widget.pen(holder, {}), native.layer_of(holder)
    local x, y = native.to_scene(holder, pen.left, pen.top), native.result_y()
    area = { native.convert(layer, x, y, true, false), native.result_y(), pen.width, pen.height }
  end
  if (area and table.concat(area, " ")) ~= typing_area then
    typing_area = area and table.concat(area, " ")
    bindings.set_text_input(area)
  end
end

return focus
