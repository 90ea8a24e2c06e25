-- The Lua side of the inspector: describes the game to it, and runs its commands. The tables mirror the types in
-- src/script/inspection.rs.

local api = require("game/api")
local assets = require("storage/assets")
local bindings = require("bindings")
local context = require("core/context")
local errors = require("core/errors")
local journal = require("core/journal")
local native = require("native")
local ordered = require("sandbox/ordered")
local sandbox = require("sandbox/globals")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")

local handles, label = store.handles, bindings.sanitize_label

local inspector = journal.exclude_from_snapshot {}

local PAGE_SIZE, MAX_ROWS, MAX_ITEMS = 100, 3000, 20
local LEADING_PROPERTIES =
  { "name", "x", "y", "z", "rotation", "scale_x", "scale_y", "width", "height", "color", "alpha", "visible" }

---@type table<table, integer|false> By entity: how many children are listed, or false if collapsed. Scenes start open.
local listed = journal.exclude_from_snapshot(setmetatable({}, { __mode = "k" }))
---@type table?
inspector.selected = nil

---@return table?
local function selected()
  return inspector.selected and inspector.selected.alive and inspector.selected or nil
end

---@param entity table
---@return integer|false
local function listed_of(entity)
  return listed[entity] or listed[entity] == nil and native.parent(entity[0]) == 0 and PAGE_SIZE
end

---@param value any
---@param depth? integer How many levels of nested tables to expand.
---@return string
local function describe(value, depth)
  if
    type(value) ~= "table" or debug.getmetatable(value) and rawget(debug.getmetatable(value), "__metatable")
  then
    return errors.show(value)
  elseif (depth or 0) == 0 then
    return "{...}"
  end
  local items = {}
  for key, item in ordered.next, value do
    if #items == MAX_ITEMS then
      items[#items + 1] = "..."
      break
    end
    local name = key == #items + 1 and ""
      or (type(key) == "string" and key or "[" .. describe(key) .. "]") .. " = "
    items[#items + 1] = name .. describe(item, depth - 1)
  end
  return "{" .. table.concat(items, ", ") .. "}"
end

---@param rows table[]
---@param slot integer
---@param depth integer
---@param text string
local function add_rows(rows, slot, depth, text)
  local entity = handles[slot] --[[@as table]]
  local child = native.first_child(slot)
  local row, room = { slot = slot, depth = depth, label = label(text), is_rest = false }, listed_of(entity)
  rows[#rows + 1] = row
  row.is_selected = entity == inspector.selected
  if child ~= 0 then
    row.is_open = room ~= false
  end
  local count = 0
  while room and child ~= 0 and #rows < MAX_ROWS do
    count = count + 1
    -- A scene's layers and camera come last, and are always listed.
    if count <= room or count > native.child_count(slot) or handles[child] == inspector.selected then
      add_rows(rows, child, depth + 1, handles[child] == entity.hud and "hud" or tostring(handles[child]))
    elseif count == room + 1 then
      local rest = string.format("%d more", native.child_count(slot) - room)
      rows[#rows + 1] = { slot = slot, depth = depth + 1, label = rest, is_rest = true, is_selected = false }
    end
    child = native.next_sibling(child)
  end
end

---@param entity table
---@return table[]
local function properties_of(entity)
  local class = store.identify(entity)
  local known, fields, list, seen = store.class_info[class].properties, {}, {}, {}
  local above = class
  while above do
    for key, value in pairs(above) do
      fields[key] = type(value) ~= "function" or nil
    end
    above = debug.getmetatable(above).__index
  end
  for _, keys in ipairs { errors.keys_of(fields), LEADING_PROPERTIES, errors.keys_of(known) } do
    for _, key in ipairs(keys) do
      local is_read, value = pcall(debug.getmetatable(entity).__index, entity, key)
      if is_read and value ~= nil and not seen[key] then
        local is_text = type(value) == "string" and label(value) == value
        local is_plain = is_text or type(value) == "number" or type(value) == "boolean"
        local row = {
          key = label(key),
          value = value,
          is_editable = is_plain and (not known[key] or known[key].set ~= nil),
        }
        row.value = is_plain and row.value or not is_plain and label(describe(value, 2))
        list[#list + 1], seen[key] = row, true
      end
    end
  end
  return list
end

---@param entity table
---@return number[][]
local function corners_of(entity)
  local slot, corners = entity[0], {}
  local layer = native.layer_of(slot)
  for index, unit in ipairs(layer ~= 0 and layer ~= slot and { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } } or {}) do
    local x, y =
      entity:to_scene((unit[1] - entity.anchor_x) * entity.width, (unit[2] - entity.anchor_y) * entity.height)
    corners[index] = { native.convert(layer, x, y, true, false), native.result_y() }
  end
  return corners
end

---@return table
function inspector.look()
  local entity, view =
    selected(), { rows = {}, properties = {}, runs = {}, corners = {}, assets = {}, mods = {} }
  for _, record in ipairs(scene_stack.records) do
    add_rows(view.rows, record.slot, 0, "scene " .. record.name)
  end
  if entity then
    view.selected, view.properties = label(tostring(entity)), properties_of(entity)
    view.runs, view.corners = bindings.describe_runs(entity[0]), corners_of(entity)
  end
  for _, asset in pairs(assets.cache) do
    local size = asset.metadata
      and (asset.metadata.width or 0) > 0
      and string.format(", %dx%d", asset.metadata.width, asset.metadata.height)
    view.assets[#view.assets + 1] = asset.id
      and label(string.format("%s (%s%s)", asset.name, asset.decoder, size or ""))
  end
  table.sort(view.assets)
  for index, mod in ipairs(api.ms.mod.list()) do
    local text = mod.name .. " " .. mod.version .. (mod.problem and ": " .. mod.problem or "")
    view.mods[index] = { mod.id, label(text), mod.enabled }
  end
  return view
end

---@type table<string, fun(argument: any, lines: string[])>
local commands = {}

function commands.select(slot)
  inspector.selected = handles[slot] or nil
end

function commands.fold(slot)
  if handles[slot] then
    listed[handles[slot]] = not listed_of(handles[slot] --[[@as table]]) and PAGE_SIZE
  end
end

function commands.more(slot)
  if handles[slot] then
    listed[handles[slot]] = (
      listed_of(handles[slot] --[[@as table]]) or 0
    ) + PAGE_SIZE
  end
end

local last_pick = journal.exclude_from_snapshot { x = 0, y = 0, passed = {} }

---Repeated clicks at one position cycle through the entities there, from the top down.
function commands.pick(point)
  if math.abs(point[1] - last_pick.x) + math.abs(point[2] - last_pick.y) > 3 then
    last_pick.x, last_pick.y, last_pick.passed = point[1], point[2], {}
  end
  local slots = {}
  for slot, entity in ipairs(handles) do
    local has_area = entity and (store.get(slot, "width") ~= 0 or store.get(slot, "height") ~= 0)
    slots[#slots + 1] = has_area and not last_pick.passed[entity] and slot or nil
  end
  local slot = bindings.pick_among(slots, point[1], point[2])
  inspector.selected = slot and handles[slot] or nil
  if not slot then
    last_pick.passed = {}
    return
  end
  last_pick.passed[inspector.selected] = true
  while native.parent(slot) ~= 0 do
    slot = native.parent(slot)
    listed[handles[slot]] = listed[handles[slot]] or PAGE_SIZE
  end
end

function commands.set(change)
  local entity = selected() or {}
  entity[change[1]] = change[2]
end

function commands.switch_mod(change)
  api.ms.mod[change[2] and "enable" or "disable"](change[1])
end

function commands.evaluate(text, lines)
  local function show(...)
    local pieces = {}
    for index = 1, select("#", ...) do
      pieces[index] = describe(select(index, ...), 2)
    end
    lines[#lines + 1] = pieces[1] and table.concat(pieces, "  ")
  end
  local near = { ms = api.ms, scene = handles[scene_stack.top_slot()], selected = selected(), print = show }
  local globals = setmetatable(near, { __index = sandbox.env, __newindex = sandbox.env })
  local chunk = sandbox.compile("return " .. text, "=console", globals)
  show((chunk or assert(sandbox.compile(text, "=console", globals)))())
end

---@param probe table<string, any> One command: its name as the only key, and its argument as the value.
---@return string[] lines
function inspector.probe(probe)
  local lines, name, argument = {}, next(probe)
  context.entity = 0
  commands[name](argument, lines)
  return lines
end

return inspector
