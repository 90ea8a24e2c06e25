-- Keyboard and gamepad focus for widgets. Until a scene focuses a widget, all presses go to the game.

local bindings = require("bindings")
local check = require("core/check")
local controls = require("input/controls")
local native = require("native")
local navigation = require("ui/navigation")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")
local tree = require("entity/tree")
local widget = require("ui/widget")

local handles, all, can_focus = store.handles, widget.all, navigation.can_focus

local focus = {}

local FIRST_REPEAT, NEXT_REPEAT = 0.4, 0.08
-- Each is an axis and a sign.
local DIRECTIONS = { up = { 2, -1 }, down = { 2, 1 }, left = { 1, -1 }, right = { 1, 1 } }
local COMMANDS = {
  enter = "accept",
  numpad_enter = "accept",
  space = "accept",
  pad_south = "accept",
  escape = "back",
  pad_east = "back",
}
for name in pairs(DIRECTIONS) do
  COMMANDS["pad_" .. name], COMMANDS["pad_stick_" .. name] = name, name
end

---@param slot integer
---@return any
local function owner_of(slot)
  return scene_stack.owners[native.scene_of(slot)]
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
function focus.move_to(slot)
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
    focus.move_to(slot)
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

---@type string? The name of the widget that had the focus at the last check.
local last_name

---A menu that is made again keeps its place.
---@return integer?
local function namesake_or_first()
  local candidates = navigation.candidates()
  for _, slot in ipairs(last_name and candidates or {}) do
    if handles[slot].name == last_name then
      return slot
    end
  end
  return candidates[1]
end

---Rebuilds `holders` from private state, which a reload may have changed. If the focused widget can no longer have the
---focus, it passes to the first candidate in it, or else to one in the scene.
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
  local successor = is_lost and (holder and navigation.candidates(holder)[1] or namesake_or_first())
  if successor then
    set_focus(successor)
  end
  last_name = (successor or holder) and handles[successor or holder].name or nil
  return has_moved or successor ~= nil and successor ~= false
end

---Counts the presses that widgets have been offered, so that a tooltip can tell when the keys are in use.
focus.presses = 0

---@alias PopupKeys fun(command: string, control: string, label: string?): boolean

---@type PopupKeys[]
local interceptors = {}

---@param fn PopupKeys Gets each press before the focused widget, and returns true to consume it.
function focus.intercept(fn)
  interceptors[#interceptors + 1] = fn
end

---Offers a key to the focused widget and the containers around it, and then moves the focus if it is a direction.
---@param holder integer
---@param command string
---@param control string
---@param label? string
---@return boolean consumed
local function obey(holder, command, control, label)
  if assert(all[handles[holder]].command)(holder, store.private_of(holder), command, control, label) then
    return true
  end
  local direction = DIRECTIONS[command]
  local target, above =
    direction and (navigation.neighbour(holder, direction[1], direction[2]) or holder), holder
  while above ~= 0 do
    local kind = all[handles[above]] or {}
    if
      direction
      and kind.scrolls_first
      and kind.scrolls_first(above, direction[1], direction[2], holder, target)
    then
      return true
    elseif kind.inner_command and kind.inner_command(above, command, holder) then
      return true
    end
    above = native.parent(above)
  end
  target = target or command == "tab" and navigation.next_in_order(holder, controls.has_modifier("shift"))
  if target then
    focus.move_to(target)
  end
  return target and true or false
end

---@type { name: string, device: integer, wait: number }? The held gamepad direction. Gamepads have no auto-repeat.
local held

---@param name string The key or gamepad button that was pressed or is repeating.
---@param device integer
---@param is_repeat? boolean
---@param label? string
---@return boolean consumed
function focus.handle_press(name, device, is_repeat, label)
  local holder, command = focus.holder(), COMMANDS[name] or name
  held = device > 0
      and DIRECTIONS[command]
      and (is_repeat and held or { name = name, device = device, wait = FIRST_REPEAT })
    or nil
  local private = holder and store.private_of(holder) or {}
  local is_typing = holder
    and all[handles[holder]].accepts_text
    and (name == "space" or (private.lines or 1) > 1)
  local is_echo = is_repeat and (command == "accept" or command == "back") and not is_typing
  for _, intercept in ipairs(is_echo and {} or interceptors) do
    if intercept(command, name, label) then
      return true
    end
  end
  if
    not (
      holder
      and can_focus(holder)
      and store.is_active(handles[holder] --[[@as table]])
    )
  then
    local target = name == "tab"
      and holder
      and navigation.next_in_order(holder, controls.has_modifier("shift"))
    if target then
      focus.move_to(target)
    end
    return target and true or false
  end
  focus.presses = focus.presses + 1
  return is_echo and command == "accept" or obey(holder, command, name, label)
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
    local pen, layer = widget.pen(holder, widget.current_appearance(holder)), native.layer_of(holder)
    local x, y = native.to_scene(holder, pen.left, pen.top), native.result_y()
    area = { native.convert(layer, x, y, true, false), native.result_y(), pen.width, pen.height }
  end
  if (area and table.concat(area, " ")) ~= typing_area then
    typing_area = area and table.concat(area, " ")
    bindings.set_text_input(area)
  end
end

return focus
