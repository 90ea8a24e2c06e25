-- Changes a text field's value and selection, and keeps its undo history. All offsets are in bytes.

local bindings = require("bindings")
local store = require("entity/store")
local widget = require("ui/widget")

local editing = { MAX_LENGTH = 10000, DEFAULT_LENGTH = 200 }

local MAX_BYTES, MAX_UNDOS = 90000, 100

---@param private table
---@return string value, integer caret, integer anchor The other end of the selection.
function editing.state_of(private)
  -- A value keeps its line feeds, since `lines` may be set after it.
  local value = (private.lines or 1) > 1 and private.value or string.gsub(private.value or "", "\n", " ")
  local caret = math.min(private.caret or #value, #value)
  return value, caret, math.min(private.selection_anchor or caret, #value)
end

---@param private table
---@return integer first, integer last
function editing.selection_of(private)
  local _, caret, anchor = editing.state_of(private)
  return math.min(caret, anchor), math.max(caret, anchor)
end

---@param private table
---@return string
function editing.selected_text(private)
  local first, last = editing.selection_of(private)
  return string.sub(editing.state_of(private), first + 1, last)
end

---@param slot integer
---@param caret integer
---@param anchor? integer
---@param clings? boolean See `carets.place`.
function editing.select(slot, caret, anchor, clings)
  local private = store.private_of(slot)
  private.caret, private.selection_anchor, private.caret_clings =
    caret, anchor ~= caret and anchor or nil, clings or nil
  private.last_edit, private.goal_x, private.is_wheeled = nil, nil, nil
  widget.changed(slot)
end

---Makes any text fit to be in a field.
---@param text string
---@param has_lines boolean
---@return string
function editing.clean(text, has_lines)
  text = string.gsub(bindings.to_valid_utf8(text), "\r\n?", "\n")
  -- Unicode's other line separators.
  text = string.gsub(string.gsub(text, "\226\128[\168\169]", "\n"), "\194\133", "\n")
  return (string.gsub(text, has_lines and "[^%C\n]" or "%c", " "))
end

---How many characters may take the selection's place.
---@param private table
---@return integer
function editing.room_in(private)
  local used = #bindings.grapheme_ends(private.value or "")
    - #bindings.grapheme_ends(editing.selected_text(private))
  return math.max(math.floor(private.max_length or editing.DEFAULT_LENGTH) - used, 0)
end

---@param slot integer
---@param value string
---@param caret integer
---@param anchor? integer
local function change(slot, value, caret, anchor)
  local private = store.private_of(slot)
  private.value = value
  editing.select(slot, caret, anchor)
  widget.emit_event(slot, "change", value)
  -- If a handler set the value, which clears the caret, restore the caret at the same distance from the end.
  for _, offset in ipairs(not private.caret and bindings.grapheme_ends(private.value) or {}) do
    private.caret = offset <= #private.value - (#value - caret) and offset or private.caret or 0
  end
end

---Replaces the bytes after `first`, up to `last`, with as much of `text` as `max_length` allows.
---@param slot integer
---@param first integer
---@param last integer
---@param text string
---@param manner? "typing"|"deleting" One undo takes back a run of these.
function editing.replace(slot, first, last, text, manner)
  local private = store.private_of(slot)
  local old = editing.state_of(private)
  local head, tail, ends = string.sub(old, 1, first), string.sub(old, last + 1), bindings.grapheme_ends(text)
  local excess = #bindings.grapheme_ends(head .. text .. tail)
    - math.floor(private.max_length or editing.DEFAULT_LENGTH)
  text = excess > 0 and string.sub(text, 1, ends[#ends - excess] or 0) or text
  if #head + #text + #tail > MAX_BYTES and text ~= "" or first == last and text == "" then
    return
  elseif head .. text .. tail == old then
    return editing.select(slot, #head + #text)
  end
  local undos = private.undos or {}
  local starts_word = manner == "typing" and string.find(head, "%s", -1) and not string.find(text, "^%s")
  if not manner or manner ~= private.last_edit or starts_word then
    undos[#undos + 1] = { editing.state_of(private) }
  end
  if #undos > MAX_UNDOS then
    table.remove(undos, 1)
  end
  private.undos, private.redos, private.is_editing = undos, nil, true
  change(slot, head .. text .. tail, #head + #text)
  private.last_edit, private.is_editing = manner, nil
end

---@param slot integer
---@param from "undos"|"redos"
---@param to "undos"|"redos"
local function step_through_history(slot, from, to)
  local private = store.private_of(slot)
  local earlier = table.remove(private[from] or {})
  if earlier then
    private[to], private.is_editing = private[to] or {}, true
    table.insert(private[to], { editing.state_of(private) })
    change(slot, earlier[1], earlier[2], earlier[3])
    private.is_editing = nil
  end
end

---@param slot integer
function editing.undo(slot)
  step_through_history(slot, "undos", "redos")
end

---@param slot integer
function editing.redo(slot)
  step_through_history(slot, "redos", "undos")
end

---The start of the word before a caret, or the end of the one after it.
---@param value string
---@param caret integer
---@param step integer
---@return integer
function editing.beyond_word(value, caret, step)
  local found = step < 0 and 0 or #value
  for _, word in ipairs(bindings.word_bounds(value)) do
    if step > 0 and word[2] > caret then
      return word[2]
    end
    found = step < 0 and word[1] < caret and word[1] or found
  end
  return found
end

---@param value string
---@param caret integer
---@return integer first, integer last
function editing.word_at(value, caret)
  local first, last = caret, caret
  for _, word in ipairs(bindings.word_bounds(value)) do
    if word[1] <= caret and caret <= word[2] then
      first, last = word[1], word[2]
    end
  end
  return first, last
end

return editing
