-- `ms.text_field`: its properties, how it is drawn, and what the pointer and the input method do to it.

local Pen = require("ui/pen")
local bindings = require("bindings")
local carets = require("ui/carets")
local check = require("core/check")
local clock = require("core/clock")
local controls = require("input/controls")
local editing = require("ui/text_editing")
local focus = require("ui/focus")
local fonts = require("graphics/fonts")
local journal = require("core/journal")
local pressing = require("ui/pressing")
local properties = require("entity/properties")
local spans = require("graphics/spans")
local store = require("entity/store")
local text_keys = require("ui/text_keys")
local widget = require("ui/widget")

local DEFAULT_WIDTH, MAX_LINES, CARET_WIDTH, DOUBLE_CLICK_SECONDS = 12, 100, 2, 0.4

---@type table<table, TextGeometry> By field.
local laid_out = journal.exclude_from_snapshot(setmetatable({}, { __mode = "k" }))

---@param private table
---@return boolean
local function has_lines(private)
  return (private.lines or 1) > 1
end

---@param slot integer
---@param text? string In place of its value.
---@return TextGeometry
local function geometry_of(slot, text)
  local entity = store.handles[slot] --[[@as table]]
  local private, appearance = store.private_of(slot), widget.current_appearance(slot)
  local wrap = has_lines(private) and math.max(entity.width - 2 * appearance.padding, 1) or nil
  local known = laid_out[entity]
  text = text or editing.state_of(private)
  if not (known and known.text == text and known.appearance == appearance and known.wrap == wrap) then
    laid_out[entity] = carets.lay_out(text, appearance, wrap)
  end
  return laid_out[entity]
end

---Where the text's top left corner is in the field. With a caret, it first scrolls to show that.
---@param slot integer
---@param geometry TextGeometry
---@param caret? integer
---@return number left, number top
local function origin_of(slot, geometry, caret)
  local private, padding = store.private_of(slot), geometry.appearance.padding
  local width, height, first_row = store.get(slot, "width"), store.get(slot, "height"), geometry.rows[1]
  local x, row = carets.place(geometry, caret or 0, private.caret_clings)
  local room, length, from, to = width - 2 * padding, first_row.right, x, x
  if geometry.wrap then
    room, length = height - 1.5 * padding, #geometry.rows * geometry.row_height
    from, to = (row - 1) * geometry.row_height, row * geometry.row_height
  elseif first_row.is_rtl then
    from, to = length - x, length - x
  end
  local scroll = (private.focused or geometry.wrap) and private.text_scroll or 0
  scroll = caret and math.min(math.max(scroll, to - room), from) or scroll
  scroll = math.max(math.min(scroll, length - room), 0)
  private.text_scroll = scroll > 0 and scroll or nil
  if geometry.wrap then
    return padding, 0.75 * padding - scroll
  end
  return first_row.is_rtl and width - padding - length + scroll or padding - scroll,
    (height - geometry.row_height) / 2
end

---A second click in the same place selects a word, and a third one everything.
---@type { entity: table?, tick: integer, caret: integer, count: integer }
local last_click = { tick = 0, caret = 0, count = 0 }

---@param entity table
---@param event table
---@param is_first boolean
local function point_at(entity, event, is_first)
  local slot, private = entity[0], store.private_of(entity[0])
  local geometry, x, y = geometry_of(slot), widget.local_point(entity, event)
  local left, top = origin_of(slot, geometry)
  local row = math.max(math.min(math.floor((y - top) / geometry.row_height) + 1, #geometry.rows), 1)
  local caret, clings = carets.nearest(geometry, x - left, row)
  local value, _, anchor = editing.state_of(private)
  if is_first then
    local is_again = last_click.entity == entity
      and last_click.caret == caret
      and (clock.tick - last_click.tick) * clock.real_dt < DOUBLE_CLICK_SECONDS
    last_click = {
      entity = entity,
      tick = clock.tick,
      caret = caret,
      count = is_again and last_click.count % 3 + 1 or 1,
    }
    anchor = controls.has_modifier("shift") and anchor or caret
  end
  if last_click.count == 2 then
    local first, last = editing.word_at(value, last_click.caret)
    local near_first, near_last = editing.word_at(value, caret)
    caret, anchor =
      near_first < first and near_first or math.max(near_last, last), near_first < first and last or first
  elseif last_click.count == 3 then
    caret, anchor = #value, 0
  end
  editing.select(slot, caret, anchor, clings)
  focus.follow_pointer(slot, true)
end

local handlers = pressing.handlers { on_move = point_at }

function handlers.wheel(entity, event)
  local slot, private = entity[0], store.private_of(entity[0])
  local geometry, old = geometry_of(slot), private.text_scroll
  if geometry.wrap then
    private.text_scroll, private.is_wheeled = (old or 0) + event.dy * geometry.row_height, true
    origin_of(slot, geometry)
    widget.changed(slot)
  end
  return private.text_scroll ~= old
end

function handlers.text_input(entity, event)
  if focus.holder() == entity[0] and widget.allows(entity[0], "enabled") then
    local first, last = editing.selection_of(store.private_of(entity[0]))
    local text = editing.clean(string.gsub(event.text, "%c", ""), false)
    widget.set(entity[0], "composition", nil)
    if text ~= "" then
      editing.replace(entity[0], first, last, text, "typing")
    end
    return true
  end
end

function handlers.text_edit(entity, event)
  if focus.holder() == entity[0] then
    widget.set(entity[0], "composition", event.text ~= "" and editing.clean(event.text, false) or nil)
    return true
  end
end

---@param private table
---@param appearance table
---@param pen WidgetPen
local function paint(private, appearance, pen)
  local value, caret = editing.state_of(private)
  local first, last = editing.selection_of(private)
  private.composition = private.focused and private.composition or nil
  if private.composition then
    value = string.sub(value, 1, first) .. private.composition .. string.sub(value, last + 1)
    caret, last = first + #private.composition, first + #private.composition
  end
  local geometry = geometry_of(pen.slot, private.composition and value)
  local left, top = origin_of(pen.slot, geometry, private.focused and not private.is_wheeled and caret or nil)
  local row_height = geometry.row_height
  pen:background(private, "field")
  if value == "" then
    pen
      :within(0, top, pen.width, row_height)
      :short_text("muted", private.placeholder or "", appearance.padding, pen.width - 2 * appearance.padding)
  end
  pen.is_mirrored = false
  for _, stretch in ipairs(private.focused and carets.stretches(geometry, first, last) or {}) do
    local width, y = math.max(stretch.right - stretch.left, CARET_WIDTH), top + (stretch.row - 1) * row_height
    if private.composition then
      pen:box("text", left + stretch.left, y + row_height - 1, width, 1, 0)
    else
      pen:box("selection", left + stretch.left, y, width, row_height, 0)
    end
  end
  bindings.draw_text(
    pen.slot,
    pen.left + left,
    pen.top + top,
    (pen:choose("text")),
    Pen.paragraph(geometry.text, appearance, geometry.wrap, "start")
  )
  if private.focused then
    local x, row = carets.place(geometry, caret, private.caret_clings)
    local height, width = appearance.font_size * 1.1, math.min(CARET_WIDTH, appearance.font_size / 9)
    local color = select(2, pen:choose("accent")) and "text" or "accent"
    x = left + x - (geometry.rows[row].is_rtl and width or 0)
    pen:box(color, x, top + (row - 0.5) * row_height - height / 2, width, height, 0)
  end
end

local value = properties.stored("value", "", function(text, key)
  return editing.clean(fonts.check_text(text, key), true)
end, function(slot, private)
  private.caret, private.selection_anchor = nil, nil
  -- A handler that corrects what was typed leaves the history alone.
  if not private.is_editing then
    private.undos, private.redos, private.last_edit = nil, nil, nil
  end
  widget.changed(slot)
end)

local replace_value = assert(value.set)

-- A game may copy its own string into the field on every tick.
function value.set(slot, text, key)
  if text ~= (store.private_of(slot).value or "") then
    replace_value(slot, text, key)
  end
end

function value.get(slot)
  return (editing.state_of(store.private_of(slot)))
end

local methods = {}

function methods:select(first, last)
  local slot = store.slot_of(self, "select")
  local ends = bindings.grapheme_ends(store.private_of(slot).value or "")
  first, last = check.whole(first or 1, "first", 1), check.whole(last or #ends, "last", 0)
  local from = ends[math.min(first - 1, #ends)] or 0
  editing.select(slot, math.max(ends[math.min(last, #ends)] or 0, from), from)
end

widget.define("text_field", {
  accepts_text = true,
  advice = {
    [1] = "name it, as in value = ...",
    text = "use value",
    label = "use placeholder",
    multiline = "use lines",
  },
  events = { "change", "submit" },
  handlers = handlers,
  methods = methods,
  command = function(slot, _, name, control, label)
    return text_keys.obey(slot, geometry_of(slot), name, control, label)
  end,
  properties = {
    value = value,
    placeholder = spans.property("placeholder", widget.changed),
    max_length = properties.ranged(
      "max_length",
      editing.DEFAULT_LENGTH,
      0,
      editing.MAX_LENGTH,
      widget.changed
    ),
    lines = properties.stored("lines", 1, function(count, key)
      return check.whole(count, key, 1, MAX_LINES)
    end, widget.changed),
    selected_text = {
      get = function(slot)
        return editing.selected_text(store.private_of(slot))
      end,
    },
  },
  setup = function(slot)
    store.handles[slot].clip = true
  end,
  size = function(_, private, appearance)
    return appearance.font_size * DEFAULT_WIDTH,
      select(2, Pen.measure("", appearance)) * (private.lines or 1) + appearance.padding * 1.5
  end,
  paint = paint,
})
