-- Widget layout, which runs after a scene is built and at the end of every tick.
--
-- Each tree of widgets takes two passes. The measure pass goes bottom-up, and gives each widget its preferred size. The
-- arrange pass goes top-down: a container positions and stretches its children, and each widget records its draw
-- commands. A leaf is measured and painted again only when it has changed (see `widget.drawn`); a container is
-- whenever its tree is laid out. A tree is laid out only if Rust reports that something in it has changed.

local bindings = require("bindings")
local focus = require("ui/focus")
local native = require("native")
local pin = require("ui/pin")
local store = require("entity/store")
local theme = require("ui/theme")
local widget = require("ui/widget")

local handles, all, drawn = store.handles, widget.all, widget.drawn

local layout = {}

local FITTED = { "fitted_width", "fitted_height" }

---Whether a widget's size along `axis` is automatic, which it is until a script sets it.
---@param slot integer
---@param axis integer
---@return boolean
local function is_auto_sized(slot, axis)
  local length = store.get(slot, pin.AXES[axis][2])
  return all[handles[slot]] ~= nil and (length == 0 or length == store.private_of(slot)[FITTED[axis]])
end

---@param slot integer
---@param axis integer
---@param length number
function layout.fit(slot, axis, length)
  if is_auto_sized(slot, axis) then
    store.set(slot, pin.AXES[axis][2], length)
    store.private_of(slot)[FITTED[axis]] = length
  end
end

---@param slot integer
---@return integer[]
function layout.shown_children(slot)
  local children, child = {}, native.first_child(slot)
  while child ~= 0 do
    native.watch_layout(child)
    local is_out_of_flow = bit.band(store.flags[child], bindings.flags.hidden) ~= 0
      or store.private[child] and store.private[child].pin
    children[#children + 1], child = not is_out_of_flow and child or nil, native.next_sibling(child)
  end
  return children
end

---The measure pass: gives each widget its preferred size, children first.
---@param slot integer
---@param base table
local function measure(slot, base)
  local entity = handles[slot] --[[@as table]]
  local kind, appearance, last = all[entity], widget.appearance(slot, base), drawn[entity]
  for _, child in ipairs(kind.arrange and layout.shown_children(slot) or {}) do
    if all[handles[child]] then
      measure(child, base)
    end
  end
  if not last or last.appearance ~= appearance then
    last = { appearance = appearance }
    drawn[entity] = last
  end
  last.preferred_size = not kind.arrange and last.preferred_size
    or { kind.size(slot, store.private_of(slot), appearance) }
  layout.fit(slot, 1, math.ceil(last.preferred_size[1]))
  layout.fit(slot, 2, math.ceil(last.preferred_size[2]))
end

---The arrange pass: positions and paints each widget, from the root down.
---@param slot integer
---@param is_clipped_off? boolean It lies far outside a list, so it is not painted, and costs drawing next to nothing.
local function arrange_and_paint(slot, is_clipped_off)
  local entity = handles[slot]
  local kind, private, last = all[entity], store.private_of(slot), drawn[entity]
  if kind.arrange then
    kind.arrange(slot, private, last.appearance)
    for _, child in ipairs(layout.shown_children(slot)) do
      if all[handles[child]] then
        arrange_and_paint(child, kind.clips_off and kind.clips_off(slot, child) or is_clipped_off)
      end
    end
  end
  if is_clipped_off then
    last.pen = nil
    native.clear_drawing(slot)
    native.set_render_flag(slot, bindings.render_flags.draws, false)
    return
  end
  local pen = widget.pen(slot, last.appearance)
  pen.is_enabled = widget.allows(slot, "enabled")
  local old = last.pen
  if
    kind.arrange
    or not old
    or old.left ~= pen.left
    or old.top ~= pen.top
    or old.width ~= pen.width
    or old.height ~= pen.height
    or old.is_enabled ~= pen.is_enabled
  then
    last.pen = pen
    native.clear_drawing(slot)
    native.set_render_flag(slot, bindings.render_flags.draws, true)
    kind.paint(private, last.appearance, pen)
  end
end

---The widget from which the layout of an entity starts, if it takes part in one.
---@param slot integer
---@return integer?
local function root_of(slot)
  local outer = all[handles[native.parent(slot)] or false]
  if outer and outer.arrange and not (store.private[slot] or {}).pin then
    return root_of(native.parent(slot))
  end
  return all[handles[slot]] and slot or nil
end

-- The theme of the last layout.
local last_base

---@param base table
---@return table[] widgets Those that have changed.
---@return integer[] roots
local function take_changes(base)
  for entity in pairs(base ~= last_base and all or {}) do
    if handles[entity[0]] == entity then
      native.change_layout(entity[0])
    end
  end
  last_base = base
  local count, slots = native.take_layout_changes(), native.layout_changes()
  local widgets, roots, is_listed = {}, {}, {}
  for index = 0, count - 1 do
    local slot = slots[index]
    widget.forget_destroyed(slot)
    local root = handles[slot] and root_of(slot)
    widgets[#widgets + 1] = widget.by_slot[slot]
    if root and not is_listed[root] then
      roots[#roots + 1], is_listed[root] = root, true
    end
  end
  return widgets, roots
end

function layout.arrange()
  if next(all) then
    local base = theme.current()
    local widgets, roots = take_changes(base)
    if focus.validate(widgets) then
      local _, more = take_changes(base)
      table.move(more, 1, #more, #roots + 1, roots)
    end
    for _, slot in ipairs(roots) do
      measure(slot, base)
      arrange_and_paint(slot)
    end
    -- A script may write back the very values that the layout has replaced, which must count as a change.
    native.collect_changes()
  end
  focus.follow_text_input()
  pin.apply_all()
end

return layout
