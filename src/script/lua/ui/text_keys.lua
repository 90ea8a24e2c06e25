-- The keys of a text field. The shortcuts of every system work on all of them, so a recording plays the same anywhere.

local carets = require("ui/carets")
local clipboard = require("input/clipboard")
local controls = require("input/controls")
local editing = require("ui/text_editing")
local store = require("entity/store")
local widget = require("ui/widget")

local text_keys = {}

local ROW_STEPS = { up = -1, down = 1 }
local PAGE_STEPS = { page_up = -1, page_down = 1 }

---@type table<string, fun(slot: integer, private: table)>
local SHORTCUTS = { y = editing.redo }

function SHORTCUTS.a(slot, private)
  editing.select(slot, #(private.value or ""), 0)
end

function SHORTCUTS.c(_, private)
  if editing.selected_text(private) ~= "" then
    clipboard.write(editing.selected_text(private))
  end
end

function SHORTCUTS.x(slot, private)
  local first, last = editing.selection_of(private)
  SHORTCUTS.c(slot, private)
  editing.replace(slot, first, last, "")
end

function SHORTCUTS.v(slot, private)
  local text, first, last = clipboard.read(editing.room_in(private)), editing.selection_of(private)
  local has_lines = (private.lines or 1) > 1
  -- A line that is copied whole brings its line feed.
  text = editing.clean(has_lines and text or string.gsub(text, "\r?\n$", ""), has_lines)
  if text ~= "" then
    editing.replace(slot, first, last, text)
  end
end

function SHORTCUTS.z(slot)
  (controls.has_modifier("shift") and editing.redo or editing.undo)(slot)
end

---@param name string
---@param label string?
---@return string?
local function shortcut_of(name, label)
  local has_shift, has_ctrl = controls.has_modifier("shift"), controls.has_modifier("ctrl")
  -- With Alt as well, it is AltGr, which types.
  local has_command = has_ctrl and not controls.has_modifier("alt") or controls.has_modifier("super")
  return name == "insert" and (has_shift and "v" or has_ctrl and "c")
    or name == "delete" and has_shift and not has_ctrl and "x"
    or has_command and label
    or nil
end

---The caret one character, word or line further on or back.
---@param geometry TextGeometry
---@param caret integer
---@param row integer
---@param step integer
---@return integer
local function beside(geometry, caret, row, step)
  if controls.has_modifier("super") then
    return (select(step < 0 and 1 or 2, carets.ends_of(geometry, row)))
  elseif controls.has_modifier("ctrl") or controls.has_modifier("alt") then
    return editing.beyond_word(geometry.text, caret, step)
  end
  local cell = geometry.cells[carets.count_before(geometry, caret) + (step > 0 and 1 or 0)]
  return cell and (step > 0 and cell.stop or cell.start) or caret
end

---@param slot integer
---@param geometry TextGeometry
---@param name string
---@return boolean has_moved
local function move(slot, geometry, name)
  local private, extends = store.private_of(slot), controls.has_modifier("shift")
  local value, caret, anchor = editing.state_of(private)
  local x, row = carets.place(geometry, caret, private.caret_clings)
  local rows = (private.lines or 1) > 1
    and (ROW_STEPS[name] or PAGE_STEPS[name] and PAGE_STEPS[name] * private.lines)
  local target, clings, goal_x
  if name == "left" or name == "right" then
    local step = (name == "right") == geometry.rows[row].is_rtl and -1 or 1
    local collapses = caret ~= anchor and not extends
    target = collapses and (step < 0 and math.min or math.max)(caret, anchor)
      or beside(geometry, caret, row, step)
  elseif name == "home" or name == "end" then
    local first, last = carets.ends_of(geometry, row)
    if controls.has_modifier("ctrl") then
      first, last = 0, #value
    end
    target, clings = name == "home" and first or last, name == "end"
  elseif rows then
    local wanted = math.max(math.min(row + rows, #geometry.rows), 1)
    goal_x = private.goal_x or x
    if wanted ~= row then
      target, clings = carets.nearest(geometry, goal_x, wanted)
    elseif extends or PAGE_STEPS[name] then
      target = rows < 0 and 0 or #value
    end
  end
  if target then
    editing.select(slot, target, extends and anchor or nil, clings)
    private.goal_x = goal_x
  end
  return target ~= nil
end

---Keys that type are consumed too, so that typing a W does not trigger the game's jump.
---@param slot integer
---@param geometry TextGeometry
---@param name string
---@param control string
---@param label string?
---@return boolean consumed
function text_keys.obey(slot, geometry, name, control, label)
  local private = store.private_of(slot)
  local value, caret = editing.state_of(private)
  local first, last = editing.selection_of(private)
  local shortcut = SHORTCUTS[shortcut_of(name, label) or false]
  if private.composition and not string.find(control, "^pad_") then
    -- The input method has the keys.
    return true
  elseif shortcut then
    shortcut(slot, private)
  elseif name == "backspace" or name == "delete" then
    local _, row = carets.place(geometry, caret, private.caret_clings)
    local other = beside(geometry, caret, row, name == "delete" and 1 or -1)
    if first == last then
      editing.replace(slot, math.min(caret, other), math.max(caret, other), "", "deleting")
    else
      editing.replace(slot, first, last, "")
    end
  elseif name == "accept" and control ~= "space" then
    local submits = (private.lines or 1) == 1
      or control == "pad_south"
      or controls.has_modifier("ctrl")
      or controls.has_modifier("super")
    if submits then
      widget.emit_event(slot, "submit", value)
    else
      editing.replace(slot, first, last, "\n")
    end
  elseif not move(slot, geometry, name) then
    return not (
      ROW_STEPS[name]
      or PAGE_STEPS[name]
      or name == "back"
      or name == "tab"
      or string.find(name, "^pad_")
      or string.find(name, "^f%d")
    )
  end
  return true
end

return text_keys
