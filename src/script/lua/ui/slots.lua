-- `ms.slot` and `ms.inventory`: views of a table of items, which the player rearranges by drag and drop.

local Pen = require("ui/pen")
local check = require("core/check")
local classes = require("entity/classes")
local containers = require("ui/containers")
local drag = require("ui/drag")
local errors = require("core/errors")
local journal = require("core/journal")
local looks = require("ui/looks")
local native = require("native")
local pressing = require("ui/pressing")
local properties = require("entity/properties")
local saved_values = require("storage/saved_values")
local spans = require("graphics/spans")
local store = require("entity/store")
local widget = require("ui/widget")

local slots = {}

local MAX_SIZE, USUAL_COLUMNS = 10000, 5
-- In multiples of the font's size.
local USUAL_SIDE = 2
local WATCHED = { "icon", "text", "count" }

---@type table<table, table> By slot widget: the item that it was drawn with, and that item's `WATCHED` fields.
local shown = journal.exclude_from_snapshot(setmetatable({}, { __mode = "k" }))

---@param slot integer
---@return integer # The inventory that made it, or else the slot itself.
local function owner_of(slot)
  return store.private_of(slot).is_of_inventory and native.parent(slot) ~= 0 and native.parent(slot) or slot
end

---@param slot integer
---@param key string
---@return any
local function inherited(slot, key)
  return store.private_of(slot)[key] or store.private_of(owner_of(slot))[key]
end

---@param slot integer
---@return any
local function item_of(slot)
  local items = inherited(slot, "items")
  return items and items[store.private_of(slot).key or 1] or nil
end

---A field of an item, or else of its entry in the catalog.
---@param slot integer
---@param item any
---@param key string
---@return any
local function field_of(slot, item, key)
  local is_table, catalog = type(item) == "table", inherited(slot, "catalog")
  local entry = item and catalog and catalog[is_table and item.id or item]
  return is_table and item[key] or type(entry) == "table" and entry[key] or nil
end

---Repaints the slots whose items a script has changed.
function slots.follow_items()
  for entity, last in pairs(shown) do
    local slot = store.living_slot(entity)
    local item = slot and item_of(slot)
    local is_same = rawequal(last.item, item)
    for _, key in ipairs(slot and item and WATCHED or {}) do
      local value = field_of(slot --[[@as integer]], item, key)
      is_same, last[key] = is_same and rawequal(last[key], value), value
    end
    last.item = item
    if slot and not is_same then
      widget.changed(slot)
    end
  end
end

---@param slot integer
---@param item any
---@param source integer
---@return boolean
local function takes(slot, item, source)
  return item == nil
    or drag.passes(
      inherited(slot, "accepts"),
      store.handles[slot] --[[@as table]],
      item,
      field_of(source, item, "kind")
    )
end

---@param item any
---@return any
local function id_of(item)
  return type(item) ~= "table" and item or type(item) == "table" and item.id or nil
end

---@param slot integer
---@return integer
local function count_in(slot)
  return field_of(slot, item_of(slot), "count") or 1
end

---How many of the source's stack fit on the target's.
---@param slot integer
---@param source integer
---@return integer
local function room_in_stack(slot, source)
  local here = item_of(slot)
  local is_alike = id_of(here) ~= nil and id_of(here) == id_of(item_of(source))
  return is_alike and math.min((field_of(slot, here, "stack") or 1) - count_in(slot), count_in(source)) or 0
end

---@param slot integer
---@param name string
local function announce(slot, name)
  widget.emit_event(owner_of(slot), name, item_of(slot), store.private_of(slot).key or 1)
end

---@param slot integer
---@param item any
local function put(slot, item)
  inherited(slot, "items")[store.private_of(slot).key or 1] = item
end

---Whether a table that is in one slot is in another too, or is an entry of the catalog.
---@param item table
---@param slot integer
---@param other integer
---@return boolean
local function is_shared(item, slot, other)
  local uses = 0
  for list in pairs { [inherited(slot, "items")] = true, [inherited(other, "items")] = true } do
    for _, entry in next, list do
      uses = uses + (rawequal(entry, item) and 1 or 0)
    end
  end
  return uses > 1 or rawequal((inherited(slot, "catalog") or {})[item.id], item)
end

---@param slot integer
---@param count integer
---@param other integer The other slot of the drop.
local function set_count(slot, count, other)
  local item = item_of(slot)
  if type(item) ~= "table" then
    item = { id = item }
  elseif is_shared(item, slot, other) then
    local shared = item
    item = setmetatable({}, debug.getmetatable(shared))
    for key, value in next, shared do
      rawset(item, key, value)
    end
  end
  item.count = count
  put(slot, count > 0 and item or nil)
end

---@param slot integer
---@param source integer
local function receive(slot, source)
  local here, coming, moved, target =
    item_of(slot), item_of(source), room_in_stack(slot, source), store.handles[slot]
  if moved > 0 then
    set_count(slot, count_in(slot) + moved, source)
    set_count(source, count_in(source) - moved, slot)
  else
    put(source, here)
    put(slot, coming)
  end
  announce(source, "change")
  if store.handles[slot] == target then
    announce(slot, "change")
  end
end

---@param slot integer
local function click(slot)
  if item_of(slot) then
    announce(slot, "click")
  end
end

---@param slot integer
---@param pen WidgetPen
local function paint_item(slot, pen)
  local item, appearance = item_of(slot), pen.appearance
  local icon, count = field_of(slot, item, "icon"), field_of(slot, item, "count")
  if icon then
    local look =
      looks.read_icon(icon, "the icon of the item " .. errors.show(id_of(item) or store.private_of(slot).key))
    local width, height = looks.size_of(look, appearance.art_scale)
    local scale = math.min(pen.width / width, pen.height / height, 1)
    width, height = width * scale, height * scale
    pen:box(look, (pen.width - width) / 2, (pen.height - height) / 2, width, height, 0)
  else
    local text = spans.check_text(
      field_of(slot, item, "text")
        or type(item) == "table" and item.id
        or type(item) ~= "table" and item
        or "?",
      "an item's text"
    )
    pen:short_text("text", text, math.max((pen.width - Pen.measure(text, appearance)) / 2, 0), pen.width)
  end
  if type(count) == "number" and count ~= 1 then
    local height = select(2, Pen.measure("", appearance))
    pen
      :within(0, pen.height - height, pen.width, height)
      :text("text", tostring(count), pen.width - appearance.padding / 3, 1)
  end
end

---@param key string
---@return Property
local function table_property(key)
  return properties.stored(key, nil, function(value)
    return value ~= nil and check.table(value, key) or nil
  end, widget.changed)
end

-- It holds the game's constants, so an older copy from a save must not replace it.
local CATALOG = table_property("catalog")
CATALOG.outlasts_restore = true

saved_values.set_viewed_lister(function()
  local viewed = {}
  for entity in pairs(shown) do
    local slot = store.living_slot(entity)
    viewed[slot and inherited(slot, "items") or viewed] = true
  end
  return viewed
end)

---@type WidgetKind
local SLOT

SLOT = {
  properties = {
    items = table_property("items"),
    catalog = CATALOG,
    icon = widget.icon,
    item = { get = item_of },
    key = properties.stored("key", 1, function(value, key)
      return type(value) == "string" and value or check.whole(value, key, 1)
    end, widget.changed),
  },
  events = { "click", "change" },
  handlers = drag.add_handlers(pressing.handlers { on_drag = drag.begin, on_release = click }),
  refresh = function(slot)
    shown[store.handles[slot]] = {}
  end,
  command = function(slot, _, name)
    if
      name == "accept" and (widget.has_handler(owner_of(slot), "click") or not drag.pick_up_by_key(slot))
    then
      click(slot)
    end
    return name == "accept"
  end,
  payload = item_of,
  payload_kind = function(slot)
    return field_of(slot, item_of(slot), "kind")
  end,
  accepts = function(slot, item, source)
    return widget.kind_of(source) == SLOT
      and inherited(slot, "items") ~= nil
      and takes(slot, item, source)
      and (room_in_stack(slot, source) > 0 or takes(source, item_of(slot), slot))
  end,
  receive = receive,
  tooltip = function(slot)
    local text = field_of(slot, item_of(slot), "tooltip")
    return text and spans.check_text(text, "an item's tooltip")
  end,
  size = function(_, _, appearance)
    local side = appearance.font_size * USUAL_SIDE + appearance.padding
    return side, side
  end,
  paint_carried = paint_item,
  paint = function(private, _, pen)
    pen:background(private, "field")
    local faded = pen:within(0, 0, pen.width, pen.height, "disabled")
    if item_of(pen.slot) then
      paint_item(pen.slot, private.is_carried and faded or pen)
    elseif private.icon then
      faded:icon(looks.read_icon(private.icon, "icon"), pen.width / 2, pen.height / 2)
    end
  end,
}
widget.define("slot", SLOT)

---@param private table
---@return integer
local function size_of(private)
  local columns = private.columns or USUAL_COLUMNS
  local rows = private.items and math.ceil(math.max(table.maxn(private.items), 1) / columns) or 0
  return private.size or math.min(rows * columns, MAX_SIZE)
end

---Adds or removes slots. A reload need not, as it merges those that the builds made.
---@param slot integer
---@param private table
local function resize(slot, private)
  local entity = store.handles[slot] --[[@as table]]
  local size, count = private.is_finished and size_of(private) or 0, 0
  widget.changed(slot)
  for _, child in ipairs(entity:children()) do
    if store.private_of(child[0]).is_of_inventory then
      count = count + 1
      if count > size then
        child:destroy()
      end
    end
  end
  for key = count + 1, size do
    local added = entity:add(classes.construct_part(classes.kinds.slot, { key = key, transient = true }))
    store.private_of(added[0]).is_of_inventory = true
  end
end

local inventory_properties = containers.box_properties()
inventory_properties.catalog = CATALOG
for key, read in pairs {
  items = check.table,
  columns = function(value, key)
    return check.whole(value, key, 1, MAX_SIZE)
  end,
  size = function(value, key)
    return check.whole(value, key, 0, MAX_SIZE)
  end,
} do
  inventory_properties[key] = properties.stored(
    key,
    key == "columns" and USUAL_COLUMNS or nil,
    function(value)
      return value ~= nil and read(value, key) or nil
    end,
    resize
  )
  inventory_properties[key].after_reset = resize
end

function inventory_properties.size.get(slot)
  return size_of(store.private_of(slot))
end

widget.define("inventory", {
  properties = inventory_properties,
  finish = function(slot, private)
    private.is_finished = true
    resize(slot, private)
  end,
  events = { "click", "change" },
  paint = containers.paint_panel,
  flow = containers.flow_by(function(box)
    local rules = containers.rules_of(box, false, "start")
    rules.columns, rules.align = rules.columns or USUAL_COLUMNS, "center"
    return rules
  end),
})

return slots
