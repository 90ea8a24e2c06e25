-- The pointer's side of a control: hovering, pressing, and who gets a drag that begins on it.

local clock = require("core/clock")
local focus = require("ui/focus")
local scrolling = require("ui/scrolling")
local store = require("entity/store")
local widget = require("ui/widget")

local pressing = {}

-- A finger that has rested on a control this long keeps it, whichever way it then moves.
local HOLD_SECONDS = 0.3
local TICKS_BETWEEN_REPEATS = 4

---@class Press
---@field entity table
---@field tick integer When it began.
---@field is_held? boolean The control has the pointer's movement, so no list scrolls by it.
---@field beyond? { on_move: function, event: table } The last move, if that was outside a text field.

---@type table<integer, Press> By the pointer's id.
local presses = {}

---@class PressHandlers
---@field on_move? fun(entity: table, event: table, is_first: boolean) For a control that follows the pointer from its press.
---@field on_drag? fun(entity: table, event: table): boolean For one that may be dragged. Returns whether it is.
---@field on_release? fun(slot: integer, private: table, event: table) For a press that ends on it.

---@param id integer
---@return boolean
function pressing.is_held(id)
  return presses[id] ~= nil and presses[id].is_held == true and presses[id].entity.alive
end

---Ends a press, so that its release does nothing.
---@param id integer
function pressing.cancel(id)
  local slot = presses[id] and store.living_slot(presses[id].entity)
  presses[id] = nil
  if slot then
    widget.set(slot, "is_pressed", nil)
  end
end

---A selection goes on growing while the pointer rests outside its field.
function pressing.repeat_moves()
  for _, press in pairs(clock.tick % TICKS_BETWEEN_REPEATS == 0 and presses or {}) do
    if press.beyond and widget.is_in_play(press.entity) then
      press.beyond.on_move(press.entity, press.beyond.event, false)
    end
  end
end

---@param own PressHandlers
---@return table<string, function>
function pressing.handlers(own)
  local handlers = {}

  ---@param entity table
  ---@param event table
  ---@return Press?
  local function press_on(entity, event)
    local press = presses[event.id or 0]
    return press and press.entity == entity and widget.allows(entity[0], "enabled") and press or nil
  end

  function handlers.pointer_enter(entity)
    widget.set(entity[0], "is_hovered", true)
  end

  function handlers.pointer_leave(entity)
    widget.set(entity[0], "is_hovered", nil)
  end

  function handlers.pointer_move(entity, event)
    local press = press_on(entity, event)
    if own.on_move and press and press.is_held then
      local is_beyond = widget.kind_of(entity[0]).accepts_text and not entity:contains(event.x, event.y)
      press.beyond = is_beyond and { on_move = own.on_move, event = event } or nil
      own.on_move(entity, event, false)
    elseif store.private_of(entity[0]).is_hovered and not widget.kind_of(entity[0]).accepts_text then
      -- The focus follows moves, not `pointer_enter`, which also fires when a menu opens under a stationary pointer.
      focus.follow_pointer(entity[0])
    end
  end

  function handlers.pointer_down(entity, event)
    local slot, id = entity[0], event.id or 0
    if event.button == "left" and widget.allows(slot, "enabled") then
      -- A finger in a list may be about to scroll it.
      local is_held = own.on_move and not (id > 0 and scrolling.list_around(slot))
      pressing.cancel(id)
      presses[id] = { entity = entity, tick = clock.tick, is_held = is_held }
      widget.set(slot, "is_pressed", true)
      if is_held or not widget.kind_of(slot).accepts_text then
        focus.follow_pointer(slot, focus.holder() ~= nil or widget.kind_of(slot).accepts_text)
      end
      if is_held and entity.alive then
        own.on_move(entity, event, true)
      end
    end
    return true
  end

  function handlers.drag(entity, event)
    local press = press_on(entity, event)
    if not press or press.is_held then
      return
    end
    local is_swipe = event.id > 0
      and scrolling.list_around(entity[0], select(2, scrolling.movement_of(entity, event)))
      and (own.on_move or (clock.tick - press.tick) * clock.real_dt < HOLD_SECONDS)
    if own.on_move and not is_swipe then
      press.is_held = true
      own.on_move(entity, event, true)
    elseif own.on_drag and not is_swipe then
      press.is_held = own.on_drag(entity, event)
    end
  end

  function handlers.pointer_up(entity, event)
    local id, press = event.id or 0, press_on(entity, event)
    if event.button ~= "left" or not (presses[id] and presses[id].entity == entity) then
      return
    end
    pressing.cancel(id)
    if press and not press.is_held and not event.cancelled and entity:contains(event.x, event.y) then
      if own.on_move then
        own.on_move(entity, event, true)
      else
        assert(own.on_release)(entity[0], store.private_of(entity[0]), event)
      end
    end
    return true
  end

  return handlers
end

return pressing
