-- `ms.text_field`: one line of text, edited by grapheme cluster.

local bindings = require("bindings")
local focus = require("ui/focus")
local fonts = require("graphics/fonts")
local properties = require("entity/properties")
local store = require("entity/store")
local theme = require("ui/theme")
local widget = require("ui/widget")

local MAX_LENGTH, DEFAULT_LENGTH, DEFAULT_WIDTH = 1000, 200, 12

---@param private table
---@return string value, integer caret The caret is a byte offset into the value.
local function state_of(private)
  local value = private.value or ""
  return value, math.min(private.caret or #value, #value)
end

---The grapheme boundaries on either side of the caret.
---@param private table
---@return integer before, integer after
local function caret_neighbours(private)
  local before, value, caret = 0, state_of(private)
  for _, offset in ipairs(bindings.grapheme_ends(value)) do
    if offset > caret then
      return before, offset
    end
    before = offset < caret and offset or before
  end
  return before, #value
end

---Replaces the bytes after `first`, up to `last`, with as much of `text` as `max_length` allows.
---@param slot integer
---@param first integer
---@param last integer
---@param text string
local function splice(slot, first, last, text)
  local private = store.private_of(slot)
  local old = state_of(private)
  local head, tail, ends = string.sub(old, 1, first), string.sub(old, last + 1), bindings.grapheme_ends(text)
  local excess = #bindings.grapheme_ends(head .. text .. tail)
    - math.floor(private.max_length or DEFAULT_LENGTH)
  text = excess > 0 and string.sub(text, 1, ends[#ends - excess] or 0) or text
  if head .. text .. tail ~= old and #old + #text <= MAX_LENGTH * 32 then
    private.caret = #head + #text
    widget.set(slot, "value", head .. text .. tail)
    widget.emit_event(slot, "change", private.value)
    -- If a handler set the value, which clears the caret, restore the caret at the same distance from the end.
    for _, offset in ipairs(not private.caret and bindings.grapheme_ends(private.value) or {}) do
      private.caret = offset <= #private.value - #tail and offset or private.caret or 0
    end
  end
end

---Returns the displayed text, including any IME composition, and the x of its start and of the caret.
---@param private table
---@param appearance table
---@param width number
---@return string text, number left, number caret_x
local function view_of(private, appearance, width)
  local value, caret = state_of(private)
  local head = string.sub(value, 1, caret) .. (private.focused and private.composition or "")
  local x = widget.measure(head, appearance)
  local left = appearance.padding
    - (private.focused and math.max(x - (width - appearance.padding * 2), 0) or 0)
  return head .. string.sub(value, caret + 1), left, left + x
end

local handlers = {}

function handlers.pointer_down(entity, event)
  local slot, private = entity[0], store.private_of(entity[0])
  if widget.allows(slot, "enabled") then
    local appearance, value = widget.appearance(slot, theme.current()), state_of(private)
    local x, caret, last =
      widget.local_point(entity, event) - select(2, view_of(private, appearance, entity.width)), 0, 0
    for _, offset in ipairs(bindings.grapheme_ends(value)) do
      local edge = widget.measure(string.sub(value, 1, offset), appearance)
      if (last + edge) / 2 > x then
        break
      end
      caret, last = offset, edge
    end
    widget.set(slot, "caret", caret)
    focus.follow_pointer(slot, true)
  end
  return true
end

function handlers.text_input(entity, event)
  if focus.holder() == entity[0] and widget.allows(entity[0], "enabled") then
    local _, caret = state_of(store.private_of(entity[0]))
    widget.set(entity[0], "composition", nil)
    splice(entity[0], caret, caret, (string.gsub(event.text, "%c", "")))
    return true
  end
end

function handlers.text_edit(entity, event)
  if focus.holder() == entity[0] then
    widget.set(entity[0], "composition", event.text ~= "" and event.text or nil)
    return true
  end
end

---Handles editing keys. Keys that type are consumed too, so that typing a W does not trigger the game's jump.
---@param slot integer
---@param private table
---@param name string
---@return boolean
local function command(slot, private, name)
  local value, caret = state_of(private)
  local before, after = caret_neighbours(private)
  local offset = ({ left = before, right = after, home = 0, ["end"] = #value })[name]
  if offset then
    widget.set(slot, "caret", offset)
  elseif name == "backspace" then
    splice(slot, before, caret, "")
  elseif name == "delete" then
    splice(slot, caret, after, "")
  elseif name == "accept" then
    widget.emit_event(slot, "submit", value)
  end
  return name ~= "up"
    and name ~= "down"
    and name ~= "escape"
    and not string.find(name, "^pad_")
    and not string.find(name, "^f%d")
end

widget.define("text_field", {
  accepts_text = true,
  events = { "change", "submit" },
  handlers = handlers,
  command = command,
  properties = {
    placeholder = properties.stored("placeholder", "", fonts.check_text, widget.changed),
    max_length = properties.ranged("max_length", DEFAULT_LENGTH, 0, MAX_LENGTH, widget.changed),
    value = properties.stored("value", "", function(value, key)
      return (string.gsub(bindings.to_valid_utf8(fonts.check_text(value, key)), "%c", " "))
    end, function(slot, private)
      private.caret = nil
      widget.changed(slot)
    end),
  },
  setup = function(slot)
    store.handles[slot].clip = true
  end,
  size = function(_, _, appearance)
    return appearance.font_size * DEFAULT_WIDTH,
      select(2, widget.measure("", appearance)) + appearance.padding * 1.5
  end,
  paint = function(private, appearance, pen)
    local text, left, caret_x = view_of(private, appearance, pen.width)
    local top = (pen.height - appearance.font_size * 1.1) / 2
    pen:background(private, "track")
    pen:text(text == "" and "muted" or "text", text == "" and private.placeholder or text, left)
    if private.focused then
      local composed = widget.measure(private.composition or "", appearance)
      pen:box("accent", caret_x, top, 2, appearance.font_size * 1.1, 0)
      pen:box("accent", caret_x - composed, pen.height - top, composed, 1, 0)
    end
  end,
})
