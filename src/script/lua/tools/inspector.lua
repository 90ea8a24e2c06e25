-- The Lua side of the inspector: describes the game to it, and runs its commands. The tables mirror the types in
-- src/script/inspection.rs.

local api = require("game/api")
local assets = require("storage/assets")
local bindings = require("bindings")
local context = require("core/context")
local failed_frame = require("tools/failed_frame")
local failure = require("core/failure")
local frames = require("tools/frames")
local journal = require("core/journal")
local native = require("native")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")
local values = require("tools/values")

local handles, label = store.handles, bindings.sanitize_label

local inspector = journal.exclude_from_snapshot {}

local PAGE_SIZE, MAX_ROWS = 100, 3000

---@class InspectorState
---@field selected? table
---@field age? integer The selected entity's, by which it is found again after a rewind.
---@field paths number[][][] The selected entity's path and its former one, as points in its layer.
local state = journal.timeless("inspector", { paths = { {}, {} } })
---@type table<table, integer|false> By entity: how many children are listed, or false if collapsed. Scenes start open.
local listed = journal.timeless("inspector rows", setmetatable({}, { __mode = "k" }))

---@param entity table?
local function choose(entity)
  state.selected, state.age, state.paths = entity, entity and store.age(entity), { {}, {} }
end

---@return table?
local function selected()
  if not values.is_alive(state.selected) then
    state.selected = state.age and store.entity_of_age(state.age)
  end
  state.age = state.selected and store.age(state.selected) or state.age
  return state.selected
end

---@param entity table
---@return integer|false
local function listed_of(entity)
  return listed[entity] or listed[entity] == nil and native.parent(entity[0]) == 0 and PAGE_SIZE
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
  row.is_selected = entity == state.selected
  if child ~= 0 then
    row.is_open = room ~= false
  end
  local count = 0
  while room and child ~= 0 and #rows < MAX_ROWS do
    count = count + 1
    -- A scene's layers and camera come last, and are always listed.
    if count <= room or count > native.child_count(slot) or handles[child] == state.selected then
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
  local list = {}
  for index, field in ipairs(values.fields_of(entity)) do
    local value = field.value
    local is_plain = type(value) == "string" and label(value) == value
      or type(value) == "number"
      or type(value) == "boolean"
    list[index] = { key = label(field.key), value = value, is_editable = is_plain and not field.is_read_only }
    if not is_plain then
      list[index].value = label(values.describe(value, 2))
    end
  end
  return list
end

---@param layer integer
---@param x number
---@param y number
---@return number[]
local function to_surface(layer, x, y)
  return { native.convert(layer, x, y, true, false), native.result_y() }
end

---The pixel at some fractions of an entity's width and height. Nil unless it is in a layer.
---@param entity table
---@param across number
---@param down number
---@return number[]?
function inspector.on_surface(entity, across, down)
  local layer = native.layer_of(entity[0])
  if layer ~= 0 and layer ~= entity[0] then
    local x, y = (across - entity.anchor_x) * entity.width, (down - entity.anchor_y) * entity.height
    return to_surface(layer, entity:to_scene(x, y))
  end
end

---@param entity table
---@param view table
local function add_outlines(entity, view)
  for index, unit in ipairs { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } } do
    view.corners[index] = inspector.on_surface(entity, unit[1], unit[2])
  end
  for index, path in ipairs(view.corners[1] and state.paths or {}) do
    view.paths[index] = {}
    for step, point in ipairs(path) do
      view.paths[index][step] = to_surface(native.layer_of(entity[0]), point[1], point[2])
    end
  end
end

---@return table
function inspector.look()
  local entity = selected()
  local view = { rows = {}, properties = {}, runs = {}, corners = {}, paths = {}, assets = {}, mods = {} }
  view.selected_age = state.age
  for _, record in ipairs(scene_stack.records) do
    add_rows(view.rows, record.slot, 0, "scene " .. record.name)
  end
  if entity then
    view.selected, view.properties = label(tostring(entity)), properties_of(entity)
    view.runs = bindings.describe_runs(entity[0])
    add_outlines(entity, view)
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

---@type table<string, fun(argument: any)>
local commands = {}

function commands.select(slot)
  choose(handles[slot] or nil)
end

function commands.select_age(age)
  state.selected, state.age = nil, age
end

function commands.begin_path(keeps_last)
  state.paths = { {}, keeps_last and state.paths[1] or {} }
end

function commands.extend_path()
  local entity = selected()
  if entity and native.layer_of(entity[0]) ~= 0 then
    table.insert(state.paths[1], { entity:to_scene(0, 0) })
  end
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

local last_pick = journal.timeless("inspector pick", { x = 0, y = 0, passed = {} })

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
  choose(slot and handles[slot] or nil)
  if not slot then
    last_pick.passed = {}
    return
  end
  last_pick.passed[state.selected] = true
  while native.parent(slot) ~= 0 do
    slot = native.parent(slot)
    listed[handles[slot]] = listed[handles[slot]] or PAGE_SIZE
  end
end

---@param command table<string, any> Its name as the only key, and its argument as the value.
function inspector.run_command(command)
  local name, argument = next(command)
  commands[name](argument)
end

---@type table<string, fun(argument: table, lines: string[])>
local edits = {}

function edits.set(change)
  local entity = store.entity_of_age(change.entity) or {}
  entity[change.key] = change.value
end

function edits.switch_mod(change)
  api.ms.mod[change.is_on and "enable" or "disable"](change.id)
end

function edits.evaluate(command, lines)
  local function show(...)
    local pieces = {}
    for index = 1, select("#", ...) do
      pieces[index] = values.describe(select(index, ...), 2)
    end
    lines[#lines + 1] = pieces[1] and table.concat(pieces, "  ")
  end
  local extras = { selected = command.selected and store.entity_of_age(command.selected), print = show }
  show(frames.compile(command.text, failed_frame.frame, extras)())
end

---@param edit table<string, table> Like a command.
---@return string[] lines
function inspector.apply_edit(edit)
  local lines, name, argument = {}, next(edit)
  local frame = failed_frame.frame
  context.entity = 0
  local problem = failure.attempt(edits[name], argument, lines)
  -- The console stays where the game failed.
  failed_frame.keep(frame)
  return problem and error(problem) or lines
end

return inspector
