-- Where a caret lies in a text that is laid out, and which caret lies nearest to a point. A caret is a byte offset.

local Pen = require("ui/pen")
local bindings = require("bindings")

local carets = {}

---@class TextCell
---@field start integer
---@field stop integer
---@field left number
---@field right number
---@field row integer
---@field is_rtl boolean

---@class TextGeometry
---@field text string
---@field appearance table
---@field wrap? number
---@field cells TextCell[] One for each grapheme.
---@field rows { start: integer, left: number, right: number, is_rtl: boolean }[]
---@field row_height number

---@param text string
---@param appearance table
---@param wrap? number
---@return TextGeometry
function carets.lay_out(text, appearance, wrap)
  local cells, rows = bindings.text_geometry(Pen.paragraph(text, appearance, wrap, "start"))
  rows[1] = rows[1] or { start = 0, left = 0, right = 0 }
  for index, row in ipairs(rows) do
    local paragraph = string.match(text, "^[^\n]*", row.start + 1)
    if row.left == row.right or not wrap and not string.find(paragraph, "[%a\128-\255]") then
      -- With no letter to go by, it has the direction of what came before.
      row.is_rtl = (rows[index - 1] or appearance).is_rtl
      if wrap and row.is_rtl then
        row.left, row.right = wrap, wrap
      end
    end
  end
  for _, cell in ipairs(cells) do
    local row = rows[cell.row]
    if row.left == row.right then
      cell.left, cell.right = row.left, row.right
    end
  end
  local row_height = select(2, Pen.measure("", appearance))
  return {
    text = text,
    appearance = appearance,
    wrap = wrap,
    cells = cells,
    rows = rows,
    row_height = row_height,
  }
end

---How many cells end at the caret or before it.
---@param geometry TextGeometry
---@param caret integer
---@return integer
function carets.count_before(geometry, caret)
  local low, high = 0, #geometry.cells
  while low < high do
    local middle = math.ceil((low + high) / 2)
    local is_before = geometry.cells[middle].stop <= caret
    low, high = is_before and middle or low, is_before and high or middle - 1
  end
  return low
end

---The caret follows the character before it, so that it is beside what was just typed, in either direction.
---@param geometry TextGeometry
---@param caret integer
---@param clings? boolean Where a line wraps, it stays at the end of that line.
---@return number x, integer row
function carets.place(geometry, caret, clings)
  local count = carets.count_before(geometry, caret)
  local before, after = geometry.cells[count], geometry.cells[count + 1]
  local ends_line = before and string.byte(geometry.text, before.stop) == 10
  if before and not ends_line and (not after or after.row == before.row or clings) then
    return before.is_rtl and before.left or before.right, before.row
  elseif after then
    return after.is_rtl and after.right or after.left, after.row
  end
  local last = geometry.rows[#geometry.rows]
  return last.is_rtl and last.right or last.left, #geometry.rows
end

---The carets at the start and the end of a row.
---@param geometry TextGeometry
---@param row integer
---@return integer first, integer last
function carets.ends_of(geometry, row)
  local following = geometry.rows[row + 1]
  local last = following and following.start or #geometry.text
  local has_separator = following and string.find(string.sub(geometry.text, last, last), "[\n ]")
  return geometry.rows[row].start, math.max(has_separator and last - 1 or last, geometry.rows[row].start)
end

---@param geometry TextGeometry
---@param x number
---@param row integer
---@return integer caret, boolean clings
function carets.nearest(geometry, x, row)
  local first, last = carets.ends_of(geometry, row)
  local best, least = first, math.abs(carets.place(geometry, first) - x)
  for index = carets.count_before(geometry, first) + 1, carets.count_before(geometry, last) do
    local caret = geometry.cells[index].stop
    local distance = math.abs(carets.place(geometry, caret, true) - x)
    if distance <= least then
      best, least = caret, distance
    end
  end
  return best, best == last and best > first
end

---The stretches that a range of the text covers. Text of both directions may have several in a row.
---@param geometry TextGeometry
---@param first integer
---@param last integer
---@return { left: number, right: number, row: integer }[]
function carets.stretches(geometry, first, last)
  local stretches = {}
  for index = carets.count_before(geometry, first) + 1, carets.count_before(geometry, last) do
    local cell, open = geometry.cells[index], stretches[#stretches]
    if open and open.row == cell.row and cell.left < open.right + 0.01 and cell.right > open.left - 0.01 then
      open.left, open.right = math.min(open.left, cell.left), math.max(open.right, cell.right)
    else
      stretches[#stretches + 1] = { left = cell.left, right = cell.right, row = cell.row }
    end
  end
  return stretches
end

return carets
