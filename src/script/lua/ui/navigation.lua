-- Which widgets can take the focus, and which of them a key leads to.

local bindings = require("bindings")
local native = require("native")
local store = require("entity/store")
local widget = require("ui/widget")

local handles, all = store.handles, widget.all

local navigation = {}

---@param slot integer
---@return boolean
function navigation.can_focus(slot)
  local kind = all[handles[slot]]
  return kind ~= nil
    and kind.command ~= nil
    and widget.is_shown(slot)
    and widget.allows(slot, "enabled")
    and widget.allows(slot, "focusable")
    and (not kind.takes_focus or kind.takes_focus(slot, store.private_of(slot)))
end

---@param outer integer
---@return boolean
function navigation.has_candidate(outer)
  local slot = native.after(outer, outer)
  while slot ~= 0 and not navigation.can_focus(slot) do
    slot = native.after(slot, outer)
  end
  return slot ~= 0
end

---The widgets of the top scene that can take the focus, in tree order.
---@param outer? integer Only those in this entity.
---@return integer[]
function navigation.candidates(outer)
  local slots = {}
  for entity in pairs(all) do
    local slot = entity[0]
    local is_wanted = handles[slot] == entity and (not outer or widget.is_within(slot, outer))
    slots[#slots + 1] = is_wanted and navigation.can_focus(slot) and slot or nil
  end
  return bindings.in_tree_order(slots)
end

---A widget's centre and size in the scene, where an ancestor may scale it.
---@param slot integer
---@return { centre: number[], size: number[] }
local function box_of(slot)
  local entity = handles[slot] --[[@as table]]
  local kind = all[entity]
  local height = kind.focus_height and kind.focus_height(slot) or entity.height
  local left, top = -entity.width * entity.anchor_x, -entity.height * entity.anchor_y
  local centre = { native.to_scene(slot, left + entity.width / 2, top + height / 2), native.result_y() }
  local function twice_distance_to(x, y)
    x, y = native.to_scene(slot, x, y), native.result_y()
    return 2 * math.sqrt((x - centre[1]) ^ 2 + (y - centre[2]) ^ 2)
  end
  return {
    centre = centre,
    size = { twice_distance_to(left, top + height / 2), twice_distance_to(left + entity.width / 2, top) },
  }
end

---The lists around `slot` that scroll along `axis` and do not hold `other`.
---@param slot integer
---@param other integer
---@param axis integer
---@return integer outermost Or `slot`, if there is none.
---@return integer count
local function lists_without(slot, other, axis)
  local outermost, count, above = slot, 0, native.parent(slot)
  while above ~= 0 do
    local kind = all[handles[above]]
    if
      kind
      and kind.scroll_axis
      and kind.scroll_axis(store.private_of(above)) == axis
      and not widget.is_within(other, above)
    then
      outermost, count = above, count + 1
    end
    above = native.parent(above)
  end
  return outermost, count
end

---How far a key must take the focus. Nil if the other widget is not that way, nor the opposite way.
---@param from integer
---@param to integer
---@param axis integer
---@param sign integer
---@return number?
local function cost_of(from, to, axis, sign)
  local here, there = box_of(from), box_of(to)
  local along, across =
    (there.centre[axis] - here.centre[axis]) * sign, math.abs(there.centre[3 - axis] - here.centre[3 - axis])
  local heights = here.size[2] + there.size[2]
  local is_beside = math.abs(along) < (axis == 2 and heights / 4 or 1)
  local from_list, lists_left = lists_without(from, to, axis)
  local to_list = lists_without(to, from, axis)
  if from_list ~= from or to_list ~= to then
    -- A list is entered at its nearer end.
    local between = box_of(to_list).centre[axis] - box_of(from_list).centre[axis]
    along, is_beside =
      between * sign + along * 1e-6, (is_beside or axis == 1) and math.abs(between) < here.size[2]
  end
  local cost = along
    + across * (axis == 2 and 0.1 or 2)
    + (along < 0 and 1e9 - lists_left * 1e6 or lists_left * 1e6)
  if axis == 1 and across >= heights / 2 then
    -- From another row, only what lies wholly to that side. It comes after the rest of this row, and before wrapping.
    return along >= (here.size[1] + there.size[1]) / 2 and 5e8 + cost or nil
  end
  return not is_beside and cost or nil
end

---Spatial navigation: the nearest candidate in a direction, wrapping round to the furthest one in the opposite
---direction. Sideways offset adds to the distance. A list is left only at its end, although what is scrolled out of view
---lies beyond its neighbours.
---@param from integer
---@param axis integer
---@param sign integer
---@return integer?
function navigation.neighbour(from, axis, sign)
  local best, least = nil, math.huge
  for _, slot in ipairs(navigation.candidates()) do
    local cost = cost_of(from, slot, axis, sign)
    if cost and cost < least then
      best, least = slot, cost
    end
  end
  return best
end

---@param holder integer
---@param is_back boolean
---@return integer?
function navigation.next_in_order(holder, is_back)
  local slots = navigation.candidates()
  for index, slot in ipairs(slots) do
    if slot == holder then
      return slots[(index - (is_back and 2 or 0)) % #slots + 1]
    end
  end
  return slots[is_back and #slots or 1]
end

return navigation
