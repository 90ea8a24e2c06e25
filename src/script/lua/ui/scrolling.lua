-- How a list scrolls: by the wheel, a drag and the keys, and to show the focus. Lists may be nested.

local containers = require("ui/containers")
local focus = require("ui/focus")
local native = require("native")
local pin = require("ui/pin")
local sizes = require("ui/sizes")
local store = require("entity/store")
local widget = require("ui/widget")

local scrolling = {}

local LINES_PER_STEP = 3

---@param slot integer
---@return integer? # Nil unless it is a list.
local function axis_of(slot)
  local kind = widget.kind_of(slot)
  return kind and kind.scroll_axis and kind.scroll_axis(store.private_of(slot))
end

---@param slot integer
---@return number
function scrolling.overflow_of(slot)
  return store.private_of(slot).overflow or 0
end

---The nearest list around an entity that can scroll along `axis`, or along either.
---@param slot integer
---@param axis? integer
---@return integer?
function scrolling.list_around(slot, axis)
  repeat
    slot = native.parent(slot)
    local own = axis_of(slot)
  until slot == 0 or own and own == (axis or own) and scrolling.overflow_of(slot) > 0
  return slot ~= 0 and slot or nil
end

---A drag's movement in an entity's own space, and the axis that most of it is along.
---@param entity table
---@param event table
---@return number[] movement, integer axis
function scrolling.movement_of(entity, event)
  local x, y = widget.local_point(entity, event)
  local last_x, last_y = widget.local_point(entity, { x = event.x - event.dx, y = event.y - event.dy })
  return { x - last_x, y - last_y }, math.abs(x - last_x) > math.abs(y - last_y) and 1 or 2
end

---1 if scrolling on brings in what is to the right or below, and -1 in a mirrored list.
---@param slot integer
---@return integer
function scrolling.sign_of(slot)
  return axis_of(slot) == 1 and widget.current_appearance(slot).is_rtl and -1 or 1
end

---@param slot integer
---@return number
function scrolling.step_of(slot)
  local room = sizes.actual(slot, axis_of(slot) --[[@as integer]])
  return math.min(LINES_PER_STEP * widget.current_appearance(slot).font_size, room)
end

---@param slot integer
---@param distance number
---@return number moved
function scrolling.scroll_by(slot, distance)
  local old = store.private_of(slot).scroll or 0
  local new = widget.allows(slot, "enabled")
      and math.max(math.min(old + distance, scrolling.overflow_of(slot)), 0)
    or old
  widget.set(slot, "scroll", new > 0 and new or nil)
  return new - old
end

---Where an entity's box begins and ends in the box of a list around it.
---@param slot integer
---@param list integer
---@param axis integer
---@return number first, number last
function scrolling.span_in(slot, list, axis)
  local names, kind = pin.AXES[axis], widget.kind_of(slot)
  local first = sizes.actual(list, axis) * store.get(list, names[3])
    - sizes.actual(slot, axis) * store.get(slot, names[3])
  local length = axis == 2 and kind and kind.focus_height and kind.focus_height(slot)
    or sizes.actual(slot, axis)
  while slot ~= list do
    first, slot = first + store.get(slot, names[1]), native.parent(slot)
  end
  return first, first + length
end

---Scrolls each list around a newly focused widget by the smallest distance that shows it, with the rest of its item if
---that fits.
---@return boolean has_scrolled
function scrolling.show_focus()
  local holder = focus.holder()
  if not (holder and store.private_of(holder).wants_showing) then
    return false
  end
  -- The lists further in have yet to move their children.
  local item, list, moved, has_scrolled = holder, native.parent(holder), { 0, 0 }, false
  while list ~= 0 do
    local axis = axis_of(list)
    if axis then
      local room = sizes.actual(list, axis)
      local margin = containers.padding_of(store.private_of(list), widget.current_appearance(list))
      local first, last = scrolling.span_in(holder, list, axis)
      first, last = first - moved[axis], last - moved[axis]
      if sizes.actual(item, axis) + 2 * margin <= room and sizes.actual(item, axis) > last - first then
        first, last = scrolling.span_in(item, list, axis)
      end
      local sign = scrolling.sign_of(list)
      local distance = sign
        * scrolling.scroll_by(list, sign * math.min(first - margin, math.max(last + margin - room, 0)))
      moved[axis], has_scrolled = moved[axis] + distance, has_scrolled or distance ~= 0
      store.private_of(holder).wants_showing = nil
    end
    item, list = list, native.parent(list)
  end
  return has_scrolled
end

return scrolling
