-- Widget layout, which runs after a scene is built and at the end of every tick.
--
-- Each tree of widgets takes two passes. The measure pass goes bottom-up, and gives each widget its preferred size. The
-- arrange pass goes top-down: a container positions and stretches its children, and each widget records its draw
-- commands. A leaf is measured and painted again only when it has changed (see `widget.drawn`); a container always is.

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
local function arrange_and_paint(slot)
  local entity = handles[slot]
  local kind, private, last = all[entity], store.private_of(slot), drawn[entity]
  if kind.arrange then
    kind.arrange(slot, private, last.appearance)
    for _, child in ipairs(layout.shown_children(slot)) do
      if all[handles[child]] then
        arrange_and_paint(child)
      end
    end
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

function layout.arrange()
  if next(all) then
    local roots, base = {}, theme.current()
    for entity in pairs(all) do
      local slot = entity[0]
      if handles[slot] ~= entity then
        all[entity], drawn[entity] = nil, nil
      else
        local outer = all[handles[native.parent(slot)] or false]
        roots[#roots + 1] = (not (outer and outer.arrange) or store.private_of(slot).pin) and slot or nil
      end
    end
    focus.validate()
    for _, slot in ipairs(roots) do
      measure(slot, base)
      arrange_and_paint(slot)
    end
  end
  focus.follow_text_input()
  pin.apply_all()
end

return layout
