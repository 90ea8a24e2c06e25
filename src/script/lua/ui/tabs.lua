-- `ms.tabs`: a bar of titles, and beneath it the one of its children that is chosen.

local Pen = require("ui/pen")
local bindings = require("bindings")
local check = require("core/check")
local containers = require("ui/containers")
local controls = require("input/controls")
local focus = require("ui/focus")
local native = require("native")
local navigation = require("ui/navigation")
local properties = require("entity/properties")
local sizes = require("ui/sizes")
local spans = require("graphics/spans")
local store = require("entity/store")
local widget = require("ui/widget")

local MAX_TABS = 100
local SHOULDERS = { pad_left_shoulder = -1, pad_right_shoulder = 1 }

---@param private table
---@return integer
local function chosen(private)
  return math.min(private.value or 1, math.max(#(private.titles or {}), 1))
end

---Also hides those that are not chosen.
---@param slot integer
---@return integer[]
local function pages_of(slot)
  local pages, child, index = {}, native.first_child(slot), chosen(store.private_of(slot))
  while child ~= 0 do
    native.watch_layout(child)
    if not (store.private[child] and store.private[child].pin) then
      pages[#pages + 1] = child
      if (bit.band(store.flags[child], bindings.flags.hidden) == 0) ~= (#pages == index) then
        native.set_flag(child, bindings.flags.hidden, #pages ~= index)
      end
    end
    child = native.next_sibling(child)
  end
  return pages
end

---@param appearance table
---@return number
local function bar_height(appearance)
  return math.ceil(select(2, Pen.measure("", appearance)) + appearance.padding * 1.5)
end

---The tabs share the bar in proportion to their titles.
---@param private table
---@param appearance table
---@param width? number
---@return { x: number, width: number, text: string|table }[] tabs, number preferred_width
local function tabs_of(private, appearance, width)
  local tabs, gap, total = {}, appearance.gap / 2, 0
  for index, title in ipairs(private.titles or {}) do
    local text = spans.check_text(title, "a title")
    tabs[index] = { text = text, width = Pen.measure(text, appearance) + appearance.padding * 2 + 1 }
    total = total + tabs[index].width
  end
  local gaps, x = gap * math.max(#tabs - 1, 0), containers.padding_of(private, appearance)
  local scale = width and (width - 2 * x - gaps) / total or 1
  for _, tab in ipairs(tabs) do
    tab.x, tab.width, x = x, tab.width * scale, x + tab.width * scale + gap
  end
  return tabs, total + gaps
end

---@param slot integer
---@param index integer
local function choose(slot, index)
  local private, holder = store.private_of(slot), focus.holder()
  if index ~= chosen(private) then
    widget.set(slot, "value", index)
    local page = pages_of(slot)[index]
    if holder and holder ~= slot and widget.is_within(holder, slot) then
      focus.move_to(page and navigation.candidates(page)[1] or slot)
    end
    widget.emit_event(slot, "change", index)
  end
end

---@param slot integer
---@param step integer?
---@return boolean consumed
local function turn(slot, step)
  local private = store.private_of(slot)
  if step and (private.titles or {})[1] then
    choose(slot, (chosen(private) - 1 + step) % #private.titles + 1)
  end
  return step ~= nil
end

---@param slot integer
---@return integer
local function forward_of(slot)
  return widget.current_appearance(slot).is_rtl and -1 or 1
end

---@param entity table
---@param event table
---@return integer?
local function tab_under(entity, event)
  local private, appearance, x, y =
    store.private_of(entity[0]), widget.current_appearance(entity[0]), widget.flow_point(entity, event)
  y = y - containers.padding_of(private, appearance)
  for index, tab in
    ipairs(y >= 0 and y <= bar_height(appearance) and tabs_of(private, appearance, entity.width) or {})
  do
    if x >= tab.x and x <= tab.x + tab.width then
      return widget.allows(entity[0], "enabled") and index or nil
    end
  end
end

local handlers = {}

function handlers.pointer_down(entity, event)
  local index = tab_under(entity, event)
  if index and event.button == "left" then
    focus.follow_pointer(entity[0], focus.holder() ~= nil)
    choose(entity[0], index)
  end
  return index ~= nil
end

function handlers.pointer_move(entity, event)
  widget.set(entity[0], "hovered_tab", tab_under(entity, event))
end

function handlers.pointer_leave(entity)
  widget.set(entity[0], "hovered_tab", nil)
end

---@param box Box
---@return number padding, number top Of the pages.
local function frame_of(box)
  local padding = containers.padding_of(box.private, box.appearance)
  return padding,
    padding + bar_height(box.appearance) + (box.children[1] and (box.private.gap or box.appearance.gap) or 0)
end

---@param page integer
---@return boolean
local function wants_height(page)
  local kind, child = widget.kind_of(page), native.first_child(page)
  while child ~= 0 and sizes.growth(child, 2) == 0 do
    child = native.next_sibling(child)
  end
  return child ~= 0 or kind ~= nil and kind.scroll_axis ~= nil or sizes.growth(page, 2) > 0
end

---It is as large as its largest page, so that it keeps its size as they change.
---@type Flow
local tabs_flow = {
  children = pages_of,
  width = function(box)
    local _, width = tabs_of(box.private, box.appearance)
    for _, page in ipairs(box.children) do
      width = math.max(width, sizes.preferred(page, 1))
    end
    return width + 2 * frame_of(box)
  end,
  spread = function(box, settle)
    local height, padding, top = 0, frame_of(box)
    for _, page in ipairs(box.children) do
      sizes.fit(page, 1, sizes.actual(box.slot, 1) - 2 * padding)
      settle(page)
      height = math.max(height, sizes.preferred(page, 2))
    end
    return top + height + padding
  end,
  place = function(box)
    local padding, top = frame_of(box)
    local room = sizes.actual(box.slot, 2) - top - padding
    for _, page in ipairs(box.children) do
      sizes.fit(page, 2, wants_height(page) and room or sizes.preferred(page, 2))
      sizes.place(page, box.slot, 1, (sizes.actual(box.slot, 1) - sizes.actual(page, 1)) / 2)
      sizes.place(page, box.slot, 2, top)
    end
  end,
}

local own_properties = containers.box_properties()
own_properties.titles = widget.copied_property("titles", function(list, key)
  for index = 1, check.whole(#check.table(list, key), "the number of titles", 0, MAX_TABS) do
    spans.check_text(list[index], key .. "[" .. index .. "]")
  end
end)
own_properties.value = properties.stored("value", 1, function(value, key)
  return check.whole(value, key, 1, MAX_TABS)
end, function(slot)
  pages_of(slot)
  widget.changed(slot)
end)

widget.define("tabs", {
  properties = own_properties,
  events = { "change" },
  handlers = handlers,
  flow = tabs_flow,
  refresh = pages_of,
  focus_height = function(slot)
    local appearance = widget.current_appearance(slot)
    return bar_height(appearance) + containers.padding_of(store.private_of(slot), appearance)
  end,
  command = function(slot, _, name)
    return turn(slot, name == "left" and -forward_of(slot) or name == "right" and forward_of(slot) or nil)
  end,
  inner_command = function(slot, name)
    local by_tab = name == "tab"
      and controls.has_modifier("ctrl")
      and (controls.has_modifier("shift") and -1 or 1)
    return turn(slot, by_tab or SHOULDERS[name] and SHOULDERS[name] * forward_of(slot))
  end,
  paint = function(private, appearance, pen)
    containers.paint_panel(private, appearance, pen)
    for index, tab in ipairs((tabs_of(private, appearance, pen.width))) do
      local is_chosen = index == chosen(private)
      local state = (is_chosen or index == private.hovered_tab) and "hover" or "normal"
      local cell = pen:within(
        tab.x,
        containers.padding_of(private, appearance),
        tab.width,
        bar_height(appearance),
        state
      )
      cell:background({ focused = is_chosen and private.focused }, is_chosen and "selected" or nil)
      if is_chosen and not appearance.selected then
        cell:box("accent", appearance.radius, cell.height - 5, cell.width - 2 * appearance.radius, 3, 0)
      end
      cell:short_text(
        "text",
        tab.text,
        math.max((tab.width - Pen.measure(tab.text, appearance)) / 2, 0),
        tab.width
      )
    end
  end,
})
