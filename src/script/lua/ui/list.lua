-- `ms.list`: a container that clips its children, and scrolls down or sideways.

local bindings = require("bindings")
local check = require("core/check")
local containers = require("ui/containers")
local flow = require("ui/flow")
local focus = require("ui/focus")
local native = require("native")
local navigation = require("ui/navigation")
local pressing = require("ui/pressing")
local properties = require("entity/properties")
local scrolling = require("ui/scrolling")
local sizes = require("ui/sizes")
local store = require("entity/store")
local widget = require("ui/widget")

local get = store.get

local BAR_WIDTH, BAR_ROOM, LINES_PER_NOTCH = 4, 12, 3
-- A list's size along its axis is at most this many times the font's, unless it is given one.
local USUAL_LENGTHS = { 24, 12 }
local PAGES = {
  page_up = -1,
  pad_left_trigger = -1,
  page_down = 1,
  pad_right_trigger = 1,
  home = -math.huge,
  ["end"] = math.huge,
}

---@param private table
---@return integer
local function axis_of(private)
  return private.horizontal and 1 or 2
end

---@param box Box
---@return FlowRules
local function rules_of(box)
  local axis = axis_of(box.private)
  local rules = containers.rules_of(box, axis == 1, "start")
  rules.scroll_axis, rules.reserved = axis, { 0, 0 }
  rules.reserved[3 - axis] = (box.private.overflow or 0) > 0 and BAR_ROOM or 0
  return rules
end

---@type Flow
local list_flow = {
  width = function(box)
    local width = flow.width(box, rules_of(box))
    return box.private.horizontal and math.min(width, box.appearance.font_size * USUAL_LENGTHS[1])
      or width + BAR_ROOM
  end,
  spread = function(box, settle)
    local height = flow.spread(box, rules_of(box), settle)
    return box.private.horizontal and height + BAR_ROOM
      or math.min(height, box.appearance.font_size * USUAL_LENGTHS[2])
  end,
  place = function(box, settle)
    local private, axis, scroll = box.private, axis_of(box.private), { 0, 0 }
    local function measure_overflow()
      local overflow = box.content[axis] - sizes.actual(box.slot, axis)
      private.overflow = overflow > 1e-6 and overflow or 0
      return private.overflow > 0
    end
    -- The scroll bar takes room from the children, so they are spread again when it comes or goes.
    if ((private.overflow or 0) > 0) ~= measure_overflow() then
      flow.spread(box, rules_of(box), settle)
      measure_overflow()
    end
    scroll[axis] = math.max(math.min(private.scroll or 0, private.overflow), 0)
    private.scroll = scroll[axis] > 0 and scroll[axis] or nil
    flow.place(box, rules_of(box), scroll)
  end,
}

---The scroll bar's thumb along the list's axis, and how far it can travel.
---@param slot integer
---@param private table
---@return number start, number length, number travel, number margin
local function thumb_of(slot, private)
  local margin, whole =
    containers.padding_of(private, widget.current_appearance(slot)), sizes.actual(slot, axis_of(private))
  local room = whole - margin * 2
  local length = math.max(room * whole / (whole + private.overflow), BAR_WIDTH * 4)
  return margin + (room - length) * (private.scroll or 0) / private.overflow, length, room - length, margin
end

local handlers = {}

function handlers.wheel(entity, event)
  local slot, axis = entity[0], axis_of(store.private_of(entity[0]))
  local outer = scrolling.list_around(slot, 2)
  -- Most mice have no sideways wheel.
  local notches = axis == 2 and event.dy or event.dx * scrolling.sign_of(slot) + (outer and 0 or event.dy)
  local moved =
    scrolling.scroll_by(slot, notches * LINES_PER_NOTCH * widget.current_appearance(slot).font_size)
  return moved ~= 0
    or scrolling.overflow_of(slot) > 0
      and widget.allows(slot, "enabled")
      and not scrolling.list_around(slot)
end

function handlers.drag_start(entity, event)
  local slot, private = entity[0], store.private_of(entity[0])
  local across = 3 - axis_of(private)
  local margin = scrolling.overflow_of(slot) > 0 and select(4, thumb_of(slot, private))
  local is_on_bar = margin
    and event.id == 0
    and select(across, widget.flow_point(entity, event)) > sizes.actual(slot, across) - margin - BAR_ROOM
  private.dragged_by = is_on_bar and "bar" or nil
  return is_on_bar
end

function handlers.drag(entity, event)
  local slot, private = entity[0], store.private_of(entity[0])
  local axis, movement, main_axis = axis_of(private), scrolling.movement_of(entity, event)
  if scrolling.overflow_of(slot) == 0 or pressing.is_held(event.id) or not widget.allows(slot, "enabled") then
    return false
  end
  -- Of two lists that cross, the one that a drag begins along keeps it.
  private.dragged_by = private.dragged_by
    or main_axis ~= axis and scrolling.list_around(slot, main_axis) and "outer"
    or "content"
  if private.dragged_by == "outer" then
    return false
  end
  pressing.cancel(event.id)
  local ratio = private.dragged_by == "bar"
      and private.overflow / math.max(select(3, thumb_of(slot, private)), 1)
    or -1
  local moved = scrolling.scroll_by(slot, movement[axis] * ratio * scrolling.sign_of(slot))
  local outer = scrolling.list_around(slot, axis)
  if outer and moved == 0 and private.dragged_by == "content" then
    scrolling.scroll_by(outer, -movement[axis] * scrolling.sign_of(outer))
  end
  return true
end

function handlers.drag_end(entity)
  store.private_of(entity[0]).dragged_by = nil
end

---Moves the focus by pages, to the widget in the list that is nearest to where that leads.
---@param slot integer
---@param name string
---@param holder integer
---@return boolean consumed
local function turn_page(slot, name, holder)
  if not PAGES[name] or scrolling.overflow_of(slot) == 0 then
    return false
  end
  local axis = axis_of(store.private_of(slot))
  local distance = math.max(math.min(PAGES[name] * sizes.actual(slot, axis) * 0.9, 1e9), -1e9)
  if holder ~= slot then
    local wanted = scrolling.span_in(holder, slot, axis) + distance * scrolling.sign_of(slot)
    local across, best, least = scrolling.span_in(holder, slot, 3 - axis), holder, math.huge
    for _, other in ipairs(navigation.candidates(slot)) do
      local cost = math.abs(scrolling.span_in(other, slot, axis) - wanted)
        + math.abs(scrolling.span_in(other, slot, 3 - axis) - across) * 0.01
      if cost < least then
        best, least = other, cost
      end
    end
    focus.move_to(best)
  end
  scrolling.scroll_by(slot, distance)
  return true
end

---What lies between two widgets, or beyond the last one, is scrolled through before the focus moves on.
---@param slot integer
---@param axis integer
---@param sign integer
---@param holder integer
---@param target integer
---@return boolean has_scrolled
local function scrolls_first(slot, axis, sign, holder, target)
  if axis ~= axis_of(store.private_of(slot)) then
    return false
  elseif target ~= slot and holder ~= slot and widget.is_within(target, slot) then
    local room, first, last = sizes.actual(slot, axis), scrolling.span_in(holder, slot, axis)
    local next_first, next_last = scrolling.span_in(target, slot, axis)
    local is_ahead, is_in_view = (next_first - first) * sign > 0, next_first < room and next_last > 0
    if is_ahead and (is_in_view or math.max(next_first - last, first - next_last) < room) then
      return false
    end
  end
  return math.abs(scrolling.scroll_by(slot, sign * scrolling.sign_of(slot) * scrolling.step_of(slot))) > 0.5
end

local own_properties = containers.properties("stretch", "start")
own_properties.scroll = properties.ranged("scroll", 0, 0, 1e9, widget.changed)
own_properties.horizontal = properties.stored("horizontal", false, check.boolean, widget.changed)

widget.define("list", {
  properties = own_properties,
  flow = list_flow,
  handlers = handlers,
  scroll_axis = axis_of,
  scrolls_first = scrolls_first,
  inner_command = turn_page,
  command = function(slot, _, name)
    return turn_page(slot, name, slot)
  end,
  -- Only a list of plain text needs the focus, to be scrolled by keys.
  takes_focus = function(slot, private)
    return (private.focused or scrolling.overflow_of(slot) > 0) and not navigation.has_candidate(slot)
  end,
  setup = function(slot)
    store.handles[slot].clip = true
  end,
  clips_off = function(slot, child)
    local axis = axis_of(store.private_of(slot))
    local scale = math.max(math.abs(get(child, "scale_x")), math.abs(get(child, "scale_y")))
    -- With room for any anchor and rotation, and for the frames that are interpolated while it scrolls.
    local reach = 2 * sizes.actual(slot, axis) + 2 * scale * (get(child, "width") + get(child, "height"))
    return native.has_render_flag(slot, bindings.render_flags.clip)
      and math.abs(get(child, axis == 1 and "x" or "y")) > reach
  end,
  paint = function(private, appearance, pen)
    containers.paint_panel(private, appearance, pen)
    if private.overflow > 0 then
      local start, length, _, margin = thumb_of(pen.slot, private)
      if private.horizontal then
        pen:box("scroll_bar", start, pen.height - margin - BAR_WIDTH, length, BAR_WIDTH, BAR_WIDTH)
      else
        pen:box("scroll_bar", pen.width - margin - BAR_WIDTH, start, BAR_WIDTH, length, BAR_WIDTH)
      end
    end
    if private.focused then
      pen:focus_ring()
    end
  end,
})
