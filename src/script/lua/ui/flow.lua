-- Lays out the children of rows, columns, grids and lists, as lines of cells.
--
-- A row is one line, or several if it wraps. A grid has a line for each `columns` children, whose cells line up. A column
-- is a grid with one column.

local sizes = require("ui/sizes")

local flow = {}

---How a kind of container lays out its children. ui/layout.lua calls these in order.
---@class Flow
---@field children? fun(slot: integer): integer[] By default, those that are shown and not pinned.
---@field width fun(box: Box): number Its preferred width, from its children's.
---@field spread fun(box: Box, settle: fun(child: integer)): number Gives them widths, settles each, and returns its preferred height.
---@field place fun(box: Box, settle: fun(child: integer)) Gives them heights and positions.

---A container, while it is laid out.
---@class Box: Drawn
---@field slot integer
---@field private table
---@field children integer[]
---@field lines FlowLine[]
---@field content number[]

---@class FlowLine
---@field [integer] { slot: integer, x: number, width: number }
---@field height number
---@field growth number

---What the layout of a container follows.
---@class FlowRules
---@field is_row boolean Its children are side by side, in no grid.
---@field wraps? boolean
---@field columns? integer
---@field gap number
---@field padding number
---@field align string
---@field justify string
---@field scroll_axis? integer Along it, what does not fit overflows at the end and is not squeezed.
---@field reserved number[] The width and the height that a scroll bar takes.

---@class Growths: number[]
---@field can_wrap? number[] 1 for each that has a label, and so gives up room if none grows.

-- The fraction of the free room that goes before a child. A child that cannot stretch is centred.
flow.ALIGNS = { start = 0, center = 0.5, ["end"] = 1, stretch = 0.5 }
flow.JUSTIFIES = { start = 0, center = 0.5, ["end"] = 1, space_between = 0 }

---@param lengths number[]
---@param gap number
---@return number
local function total(lengths, gap)
  local sum = gap * math.max(#lengths - 1, 0)
  for _, length in ipairs(lengths) do
    sum = sum + length
  end
  return sum
end

---Shares out the room on one axis, changing `lengths`. Returns the offset of each.
---@param lengths number[]
---@param growths Growths
---@param room number
---@param rules FlowRules
---@param axis integer
---@param justify string
---@return number[]
local function distribute(lengths, growths, room, rules, axis, justify)
  local free, offsets = room - total(lengths, rules.gap), {}
  growths = free < 0 and total(growths, 0) == 0 and growths.can_wrap or growths
  local all_growth = total(growths, 0)
  free = rules.scroll_axis == axis and math.max(free, 0) or free
  if all_growth > 0 then
    -- Those that grow give up room too, in proportion to what they have.
    local weights = {}
    for index, growth in ipairs(growths) do
      weights[index] = free >= 0 and growth or growth > 0 and lengths[index] or 0
    end
    local all_weight = math.max(total(weights, 0), 1e-9)
    local shared = math.max(free, -all_weight)
    for index, weight in ipairs(weights) do
      lengths[index] = lengths[index] + shared * weight / all_weight
    end
    free = free - shared
  end
  local at = free * flow.JUSTIFIES[justify]
  local gap = rules.gap + (justify == "space_between" and math.max(free, 0) / math.max(#lengths - 1, 1) or 0)
  for index, length in ipairs(lengths) do
    offsets[index], at = at, at + length + gap
  end
  return offsets
end

---The preferred width and the growth of each column, or of each child of a row.
---@param children integer[]
---@param columns integer
---@return number[] widths, Growths growths
local function columns_of(children, columns)
  local widths, growths = {}, { can_wrap = {} }
  for index, child in ipairs(children) do
    local column = (index - 1) % columns + 1
    widths[column] = math.max(widths[column] or -math.huge, sizes.preferred(child, 1))
    growths[column] = math.max(growths[column] or 0, sizes.growth(child, 1))
    growths.can_wrap[column] = sizes.can_wrap(child) and 1 or growths.can_wrap[column] or 0
  end
  return widths, growths
end

---@param box Box
---@param rules FlowRules
---@return integer
local function column_count(box, rules)
  return rules.columns or rules.is_row and math.max(#box.children, 1) or 1
end

---@param box Box
---@param rules FlowRules
---@return number
function flow.width(box, rules)
  return total((columns_of(box.children, column_count(box, rules))), rules.gap) + 2 * rules.padding
end

---@param box Box
---@param rules FlowRules
---@param room number
---@return integer[][]
local function break_lines(box, rules, room)
  local lines, columns, used = {}, column_count(box, rules), 0
  for _, child in ipairs(box.children) do
    local line, width = lines[#lines], sizes.preferred(child, 1)
    if not line or #line == columns or rules.wraps and used + width > room + 1e-6 then
      line, used = {}, 0
      lines[#lines + 1] = line
    end
    line[#line + 1], used = child, used + width + rules.gap
  end
  return lines
end

---The widths and offsets of the cells of a grid or a column.
---@param box Box
---@param rules FlowRules
---@param room number
---@return number[] widths, number[] offsets
local function grid_tracks(box, rules, room)
  local columns = column_count(box, rules)
  local widths, growths = columns_of(box.children, columns)
  if not widths[1] or columns == 1 and rules.scroll_axis ~= 1 then
    return { room }, { 0 }
  end
  -- With no column that grows, all share what is left over.
  local shares = total(growths, 0) == 0 and total(widths, rules.gap) < room
  for column = 1, shares and columns or 0 do
    widths[column], growths[column] = widths[column] or widths[1], 1
  end
  return widths, distribute(widths, growths, room, rules, 1, "start")
end

---@param box Box
---@param rules FlowRules
---@param settle fun(child: integer)
---@return number preferred_height
function flow.spread(box, rules, settle)
  local room = sizes.actual(box.slot, 1) - 2 * rules.padding - rules.reserved[1]
  local is_grid = not rules.is_row
  local widths, offsets, heights = {}, {}, {}
  if is_grid then
    widths, offsets = grid_tracks(box, rules, room)
  end
  box.lines = {}
  for row, children in ipairs(break_lines(box, rules, room)) do
    if not is_grid then
      local growths
      widths, growths = columns_of(children, #children)
      offsets = distribute(widths, growths, room, rules, 1, rules.justify)
    end
    local line = { height = 0, growth = 0 }
    for index, child in ipairs(children) do
      local fills = not is_grid or rules.align == "stretch" or rules.columns and sizes.growth(child, 1) > 0
      sizes.fit(child, 1, fills and widths[index] or sizes.preferred(child, 1))
      settle(child)
      line[index] = { slot = child, x = offsets[index], width = widths[index] }
      line.height = math.max(line.height, sizes.preferred(child, 2))
      line.growth = is_grid and not rules.columns and sizes.growth(child, 2) or 0
    end
    box.lines[row], heights[row] = line, line.height
  end
  box.content = { flow.width(box, rules), total(heights, rules.gap) + 2 * rules.padding }
  return box.content[2]
end

---@param box Box
---@param rules FlowRules
---@param scroll number[] How far the children are moved back on each axis.
function flow.place(box, rules, scroll)
  local slot, width = box.slot, sizes.actual(box.slot, 1)
  local room, heights, growths = sizes.actual(slot, 2) - 2 * rules.padding - rules.reserved[2], {}, {}
  local is_row = rules.is_row
  for row, line in ipairs(box.lines) do
    heights[row], growths[row] = is_row and not rules.wraps and room or line.height, line.growth
  end
  local tops = distribute(heights, growths, room, rules, 2, is_row and "start" or rules.justify)
  local fraction = flow.ALIGNS[rules.align]
  for row, line in ipairs(box.lines) do
    for _, cell in ipairs(line) do
      local child = cell.slot
      local fills = rules.align == "stretch" or line.growth > 0
      sizes.fit(child, 2, fills and heights[row] or sizes.preferred(child, 2))
      local x = rules.padding + cell.x + (cell.width - sizes.actual(child, 1)) * fraction - scroll[1]
      local y = rules.padding
        + tops[row]
        + (heights[row] - sizes.actual(child, 2)) * (is_row and fraction or 0.5)
      sizes.place(child, slot, 1, box.appearance.is_rtl and width - x - sizes.actual(child, 1) or x)
      sizes.place(child, slot, 2, y - scroll[2])
    end
  end
end

return flow
