-- `ms.drop_down`. While its list is open it keeps the focus, and an overlay takes all that the pointer does.

local Pen = require("ui/pen")
local check = require("core/check")
local errors = require("core/errors")
local focus = require("ui/focus")
local looks = require("ui/looks")
local overlay = require("ui/overlay")
local phrase = require("core/phrase")
local pressing = require("ui/pressing")
local properties = require("entity/properties")
local spans = require("graphics/spans")
local store = require("entity/store")
local widget = require("ui/widget")

local drop_down = {}

local MAX_OPTIONS, MAX_ROWS, BAR_WIDTH = 10000, 10, 3

drop_down.OPTION_KEYS = { text = true, value = true }

---The list that is open.
---@class OpenList
---@field entity table
---@field highlighted integer
---@field first number The option in the top row.
---@field has_focus boolean The drop-down had it on opening.
---@field box? WidgetPen The rows' place on the overlay.
---@field width? number
---@field rows? integer How many of them fit.

---@type { open: OpenList? }
local state = {}

---@param value any
---@param name string
---@return any
local function check_value(value, name)
  local is_plain = type(value) == "string"
    or type(value) == "boolean"
    or type(value) == "number" and value == value
  if not is_plain and value ~= nil then
    check.refuse(name, "a string, a number, true or false", value)
  end
  return value
end

---@param list any
---@param key string
local function check_options(list, key)
  if #check.table(list, key) > MAX_OPTIONS then
    errors.fail("a drop-down may have %d options, not %d", MAX_OPTIONS, #list)
  elseif list[1] == nil and next(list) then
    errors.fail('options is a list, as in { "Easy", { text = "Hard", value = 2 } }')
  end
  for index, option in ipairs(list) do
    local name = key .. "[" .. index .. "]"
    if type(option) == "table" and not phrase.inside(option) then
      check_value(check.options(option, name, drop_down.OPTION_KEYS).value, name .. ".value")
      option, name = option.text, name .. ".text"
    end
    spans.check_text(option, name)
  end
end

---@param private table
---@param index integer
---@return string|table text, any value
local function option_at(private, index)
  local option, value = (private.options or {})[index], nil
  if type(option) == "table" and not phrase.inside(option) then
    option, value = option.text, option.value
  end
  if value == nil then
    value = type(option) == "table" and index or option
  end
  return type(option) == "number" and tostring(option) or option or "", value
end

---@param private table
---@return integer # 0 if no option has its value.
local function selected_index(private)
  for index in ipairs(private.options or {}) do
    if private.value == nil or select(2, option_at(private, index)) == private.value then
      return index
    end
  end
  return 0
end

---@param slot integer
local function open(slot)
  local private = store.private_of(slot)
  if (private.options or {})[1] then
    local index = math.max(selected_index(private), 1)
    state.open = {
      entity = store.handles[slot] --[[@as table]],
      highlighted = index,
      first = index - MAX_ROWS / 2,
      has_focus = private.focused,
    }
  end
end

---@param list OpenList
local function choose(list)
  local slot, private = list.entity[0], store.private_of(list.entity[0])
  state.open = nil
  if
    list.entity.alive
    and list.highlighted ~= selected_index(private)
    and (private.options or {})[list.highlighted]
  then
    widget.set(slot, "value", (select(2, option_at(private, list.highlighted))))
    widget.emit_event(slot, "change", private.value)
  end
end

---Highlights the option under the pointer, and returns the list if there is one.
---@param entity table The overlay.
---@param event table
---@return OpenList?
local function point_at(entity, event)
  local list, x, y = state.open, widget.local_point(entity, event)
  local box = list and list.box
  if
    list
    and box
    and x >= box.left
    and x <= box.left + box.width
    and y >= box.top
    and y < box.top + box.height
  then
    list.highlighted = math.floor(list.first + 0.5) + math.floor((y - box.top) / box.height * list.rows)
    return list
  end
end

---@type Overlay
local shown = {
  handlers = {
    pointer_enter = type,
    pointer_move = function(entity, event)
      point_at(entity, event)
      return true
    end,
    pointer_down = function(entity, event)
      state.open = point_at(entity, event)
      return true
    end,
    tap = function(entity, event)
      local list = point_at(entity, event)
      if list then
        choose(list)
      end
      return true
    end,
    wheel = function(_, event)
      if state.open then
        state.open.first = state.open.first + event.dy
      end
      return true
    end,
    drag = function(entity, event)
      local list = state.open
      if list and list.box then
        list.first = list.first - event.dy / entity.scale / list.box.height * list.rows
      end
      return true
    end,
  },
}

---@param command string
---@param control string
---@return boolean consumed
local function command_list(command, control)
  local list = assert(state.open)
  local count, rows = #store.private_of(list.entity[0]).options, list.rows or MAX_ROWS
  local step = ({ up = -1, down = 1, page_up = -rows, page_down = rows, home = -count, ["end"] = count })[command]
  if step then
    list.highlighted = math.max(math.min(list.highlighted + step, count), 1)
  elseif command == "accept" then
    choose(list)
  elseif command == "back" or command == "tab" then
    state.open = nil
  end
  -- A letter goes to the next option that begins with it.
  for offset = 1, #control == 1 and count or 0 do
    local index = (list.highlighted + offset - 1) % count + 1
    if
      string.lower(string.sub(spans.plain_text((option_at(store.private_of(list.entity[0]), index))), 1, 1))
      == control
    then
      list.highlighted = index
      break
    end
  end
  list.first = math.max(math.min(list.first, list.highlighted), list.highlighted - rows + 1)
  return command ~= "tab"
end

---@param appearance table
---@return number
local function arrow_width(appearance)
  return appearance.arrow and looks.size_of(appearance.arrow, appearance.art_scale)
    or appearance.font_size * 0.8
end

---@param private table
---@param appearance table
---@return number
local function widest_option(private, appearance)
  local widest = 0
  for index in ipairs(private.options or {}) do
    widest = math.max(widest, (Pen.measure((option_at(private, index)), appearance)))
  end
  return widest
end

---Where the chosen option starts. After a label, it lines up with a slider's track.
---@param private table
---@param appearance table
---@param width number
---@return number
local function value_start(private, appearance, width)
  local label = (private.text or "") ~= "" and Pen.measure(private.text, appearance) + appearance.padding * 2
  local latest = label
    and width - widest_option(private, appearance) - arrow_width(appearance) - appearance.padding * 1.5
  return label and math.max(label, math.min(width * 0.45, latest --[[@as number]])) or appearance.padding
end

---@param list OpenList
local function paint_list(list)
  local slot, private = list.entity[0], store.private_of(list.entity[0])
  local pen, box = overlay.show(shown, slot)
  local appearance, count = pen.appearance, #private.options
  local inset = appearance.padding / 2
  local row_height = select(2, Pen.measure("", appearance)) + inset
  local below = pen.height - box.y - box.height
  local room = (math.min(count, MAX_ROWS) * row_height + 2 * inset <= below or below >= box.y) and below
    or box.y
  list.rows = math.max(math.min(count, MAX_ROWS, math.floor((room - 2 * inset) / row_height)), 1)
  list.first = list.box and list.first or list.highlighted - math.floor(list.rows / 2)
  list.first = math.max(math.min(list.first, count - list.rows + 1), 1)
  list.width = list.width
    or math.max(
      box.width - value_start(private, appearance, box.width) + appearance.padding,
      math.min(widest_option(private, appearance) + 4 * inset, pen.width)
    )
  local width, height = assert(list.width), list.rows * row_height + 2 * inset
  local x, y =
    box.x + (appearance.is_rtl and 0 or box.width - width),
    room == below and box.y + box.height or box.y - height
  local panel = overlay.box_in_view(pen, x, y, width, height)
  overlay.paint_popup(panel)
  list.box = panel:within(inset, inset, width - 2 * inset, height - 2 * inset)
  for row = 1, list.rows do
    local index = math.floor(list.first + 0.5) + row - 1
    local cell = list.box:within(
      0,
      (row - 1) * row_height,
      list.box.width,
      row_height,
      index == list.highlighted and "hover" or nil
    )
    if index == list.highlighted then
      cell:fill("hover")
    end
    cell:short_text("text", option_at(private, index), inset, cell.width - inset)
  end
  if list.rows < count then
    local length = math.max(list.box.height * list.rows / count, BAR_WIDTH * 3)
    local top = (list.box.height - length) * (list.first - 1) / (count - list.rows)
    list.box:box("scroll_bar", list.box.width - BAR_WIDTH, top, BAR_WIDTH, length, BAR_WIDTH)
  end
end

---Draws the open list, or closes it if its drop-down has left play.
---@return boolean is_open
function drop_down.update()
  local list = state.open
  local private = list and widget.is_in_play(list.entity) and store.private_of(list.entity[0])
  if list and private and (private.options or {})[1] and (private.focused or not list.has_focus) then
    paint_list(list)
  else
    state.open = nil
    overlay.hide(shown)
  end
  return state.open ~= nil
end

focus.intercept(function(command, control, label)
  return state.open ~= nil
    and widget.is_in_play(state.open.entity)
    and command_list(command, label or control)
end)

local value = properties.stored("value", nil, check_value, widget.changed)

function value.get(slot)
  local private = store.private_of(slot)
  if private.value == nil then
    return (select(2, option_at(private, 1)))
  end
  return private.value
end

widget.define("drop_down", {
  properties = {
    text = widget.text,
    value = value,
    options = widget.copied_property("options", check_options),
    is_open = {
      get = function(slot)
        return state.open ~= nil and state.open.entity == store.handles[slot]
      end,
    },
  },
  events = { "change" },
  advice = { [1] = "write options = { ... }", items = "use options" },
  handlers = pressing.handlers { on_release = open },
  command = function(slot, _, name)
    if name == "accept" then
      open(slot)
    end
    return name == "accept"
  end,
  size = function(_, private, appearance)
    local width, height = Pen.measure(private.text or "", appearance)
    local room = widest_option(private, appearance) + arrow_width(appearance) + appearance.padding * 2.5
    return room + (width > 0 and width + appearance.padding or 0), height + appearance.padding * 1.5
  end,
  paint = function(private, appearance, pen)
    local start, arrow = value_start(private, appearance, pen.width), arrow_width(appearance)
    local middle = pen.width - appearance.padding - arrow / 2
    pen:background(private)
    pen:text("text", private.text or "", appearance.padding)
    pen:short_text("text", option_at(private, selected_index(private)), start, middle - arrow / 2 - start)
    if appearance.arrow then
      pen:icon(appearance.arrow, middle, pen.height / 2)
    else
      pen:arrow("muted", middle, pen.height / 2, arrow)
    end
  end,
})

return drop_down
