-- Widget layout, which runs after a scene is built and at the end of every tick.
--
-- Each tree of widgets takes four passes. `measure` goes bottom-up, and finds each widget's preferred width. `settle`
-- hands out the real widths, and comes back with the preferred heights, which depend on those where something wraps.
-- `place` hands out heights and positions, and `paint` records draw commands. A leaf is measured and painted again only
-- when it has changed (see `widget.drawn`); a container is whenever its tree is laid out. A tree is laid out only if Rust
-- reports that something in it has changed.

local bindings = require("bindings")
local focus = require("ui/focus")
local native = require("native")
local pin = require("ui/pin")
local scrolling = require("ui/scrolling")
local sizes = require("ui/sizes")
local slots = require("ui/slots")
local store = require("entity/store")
local text = require("graphics/text")
local theme = require("ui/theme")
local widget = require("ui/widget")

local handles, all, drawn = store.handles, widget.all, widget.drawn

local layout = {}

---@param slot integer
---@return integer[]
local function shown_children(slot)
  local children, child = {}, native.first_child(slot)
  while child ~= 0 do
    native.watch_layout(child)
    local is_out_of_flow = bit.band(store.flags[child], bindings.flags.hidden) ~= 0
      or store.private[child] and store.private[child].pin
    children[#children + 1], child = not is_out_of_flow and child or nil, native.next_sibling(child)
  end
  return children
end

---@param slot integer
---@param base table
local function measure(slot, base)
  local entity = handles[slot] --[[@as table]]
  local private = store.private_of(slot)
  local kind, appearance, last = all[entity], widget.appearance(slot, base), drawn[entity]
  if kind.flow then
    local box = {
      slot = slot,
      private = private,
      appearance = appearance,
      children = (kind.flow.children or shown_children)(slot),
    }
    for _, child in ipairs(box.children) do
      if all[handles[child]] then
        measure(child, base)
      end
    end
    box.preferred = {
      math.ceil(kind.flow.width(box --[[@as Box]])),
    }
    drawn[entity] = box
  elseif not last or last.appearance ~= appearance then
    local width, height = kind.size(slot, private, appearance)
    drawn[entity] = { appearance = appearance, preferred = { math.ceil(width), math.ceil(height) } }
  end
end

---@param slot integer Its width is final.
local function settle(slot)
  local kind, last = all[handles[slot]], drawn[handles[slot]]
  if kind and kind.flow then
    last.preferred[2] = math.ceil(kind.flow.spread(last --[[@as Box]], settle))
  elseif kind and kind.height_for and last.wrapped_at ~= sizes.actual(slot, 1) then
    last.wrapped_at = sizes.actual(slot, 1)
    last.preferred[2] = math.ceil(kind.height_for(store.private_of(slot), last.appearance, last.wrapped_at))
  end
end

---@param slot integer Its size is final.
---@param boxes table<integer, Box> A container loses its entry in `drawn` when it scrolls.
local function place(slot, boxes)
  local kind = all[handles[slot]]
  if kind and kind.flow then
    local box = boxes[slot] or drawn[handles[slot]] --[[@as Box]]
    boxes[slot], drawn[handles[slot]] = box, box
    for _, child in ipairs(box.children) do
      drawn[handles[child]] = boxes[child] or drawn[handles[child]]
    end
    kind.flow.place(box, settle)
    for _, child in ipairs(box.children) do
      place(child, boxes)
    end
  end
end

---@param slot integer
---@param is_clipped_off? boolean It lies far outside a list, so it is not painted, and costs drawing next to nothing.
local function paint(slot, is_clipped_off)
  local kind, last = all[handles[slot]], drawn[handles[slot]]
  for _, child in ipairs(last.children or {}) do
    if all[handles[child]] then
      paint(child, kind.clips_off and kind.clips_off(slot, child) or is_clipped_off)
    end
  end
  if is_clipped_off then
    last.pen = nil
    native.clear_drawing(slot)
    native.set_render_flag(slot, bindings.render_flags.draws, false)
    return
  end
  local pen, old = widget.pen(slot, last.appearance), last.pen
  if
    not old
    or old.left ~= pen.left
    or old.top ~= pen.top
    or old.width ~= pen.width
    or old.height ~= pen.height
    or old.state ~= pen.state
  then
    last.pen = pen
    native.clear_drawing(slot)
    native.set_render_flag(slot, bindings.render_flags.draws, true)
    kind.paint(store.private_of(slot), last.appearance, pen)
    if store.private_of(slot).is_target then
      pen:focus_ring()
    end
  end
end

---@param roots integer[]
---@param base table
local function lay_out(roots, base)
  local boxes = {}
  for _, slot in ipairs(roots) do
    measure(slot, base)
    sizes.fit(slot, 1, sizes.preferred(slot, 1))
    settle(slot)
    sizes.fit(slot, 2, sizes.preferred(slot, 2))
    place(slot, boxes)
  end
  for _, slot in ipairs(scrolling.show_focus() and roots or {}) do
    place(slot, boxes)
  end
  for _, slot in ipairs(roots) do
    paint(slot)
  end
end

---The widget from which the layout of an entity starts, if it takes part in one.
---@param slot integer
---@return integer?
local function root_of(slot)
  local outer = all[handles[native.parent(slot)] or false]
  if outer and outer.flow and not (store.private[slot] or {}).pin then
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
  local count, changed = native.take_layout_changes(), native.layout_changes()
  local widgets, roots, is_listed = {}, {}, {}
  for index = 0, count - 1 do
    local slot = changed[index]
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
  text.follow_language()
  if next(all) then
    local base = theme.current()
    slots.follow_items()
    local widgets, roots = take_changes(base)
    if focus.validate(widgets) then
      local _, more = take_changes(base)
      table.move(more, 1, #more, #roots + 1, roots)
    end
    if roots[1] then
      lay_out(roots, base)
    end
    -- A script may write back the very values that the layout has replaced, which must count as a change.
    native.collect_changes()
  end
  focus.follow_text_input()
  pin.apply_all()
end

return layout
