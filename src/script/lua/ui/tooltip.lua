-- Shows the `tooltip` of the widget under the pointer or, while the keys are in use, of the one with the focus.

local Pen = require("ui/pen")
local focus = require("ui/focus")
local native = require("native")
local overlay = require("ui/overlay")
local pointers = require("input/pointer")
local spans = require("graphics/spans")
local store = require("entity/store")
local widget = require("ui/widget")

local tooltip = {}

-- The widest that it gets is in multiples of the font's size.
local DELAY, MAX_WIDTH = 0.5, 18

---@type Overlay
local shown = {}
---@type { subject: table?, waited: number, follows_keys: boolean, presses: integer, x: number, y: number }
local state = { waited = 0, follows_keys = false, presses = 0, x = 0, y = 0 }

---@return table? widget, string|table|nil text
local function find_subject()
  local pointer = pointers.latest()
  if pointer.x ~= state.x or pointer.y ~= state.y or focus.presses ~= state.presses then
    state.follows_keys = focus.presses ~= state.presses
    state.x, state.y, state.presses = pointer.x, pointer.y, focus.presses
  end
  local slot = state.follows_keys and focus.holder()
    or pointer.hover and store.living_slot(pointer.hover.entity)
    or 0
  while slot ~= 0 do
    local kind = widget.kind_of(slot)
    local text = kind and (kind.tooltip and kind.tooltip(slot) or store.private_of(slot).tooltip)
    if text and text ~= "" and widget.is_shown_on_top(slot) then
      return store.handles[slot] or nil, text
    end
    slot = native.parent(slot)
  end
end

---@param slot integer
---@param text string|table
local function paint(slot, text)
  local pen, box = overlay.show(shown, slot)
  local appearance, kind = pen.appearance, assert(widget.kind_of(slot))
  local inset, gap = appearance.padding * 0.75, appearance.gap / 2
  local room = math.min(appearance.font_size * MAX_WIDTH, pen.width - 2 * inset)
  local width, height = Pen.measure(text, appearance, room)
  width, height = math.ceil(width) + 2 * inset, math.ceil(height) + 2 * inset
  local y = box.y + (kind.focus_height and kind.focus_height(slot) or box.height) + gap
  y = y + height > pen.height and box.y - gap - height or y
  local panel = overlay.box_in_view(pen, box.x + (box.width - width) / 2, y, width, height)
  overlay.paint_popup(panel)
  panel:within(inset, inset, width - 2 * inset, height - 2 * inset):wrapped_text("text", text, "start")
  assert(shown.entity).name, assert(shown.entity).data.text = "tooltip", spans.plain_text(text)
end

---@param dt number
---@param is_in_the_way boolean Something else is over the widgets.
function tooltip.update(dt, is_in_the_way)
  local subject, text = find_subject()
  subject = not is_in_the_way and subject or nil
  if subject ~= state.subject then
    -- Once one is up, its neighbours' come at once.
    state.subject, state.waited = subject, subject and shown.entity and DELAY or 0
  end
  state.waited = math.min(state.waited + dt, DELAY)
  if subject and text and state.waited >= DELAY - 1e-9 then
    paint(subject[0], text)
  else
    overlay.hide(shown)
  end
end

return tooltip
