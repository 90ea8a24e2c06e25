-- Snapshots of the game: the Lua heap and the Rust state, including the world.
--
-- A snapshot is shallow. It records the contents of each table and upvalue, and restoring writes those back in place,
-- so objects keep their identity across any number of restores. Only a coroutine's execution state cannot be restored.
--
-- A snapshot with a budget is partial if scripts have more data than that. Restoring it leaves the rest as it is.

local bindings = require("bindings")
local context = require("core/context")
local heap = require("luajit/heap")
local journal = require("core/journal")
local order = require("luajit/order")
local store = require("entity/store")

local snapshot = journal.exclude_from_snapshot {}

snapshot.IS_OBJECT = { table = true, ["function"] = true, thread = true }

---@class Snapshot: Listing
---@field contents Contents
---@field state? userdata The Rust state.
---@field building_scene? SceneRecord
---@field entity? integer With `building_scene`, the part of the context that a build starts from.
---@field bytes integer Memory use.

---Calls `visit(value, level, index, name)` for each function and local in a suspended coroutine.
---@param thread thread
---@param visit fun(value: any, level: integer, index: integer?, name: string?)
function snapshot.walk_thread(thread, visit)
  for level = 0, coroutine.status(thread) == "suspended" and math.huge or -1 do
    local info = debug.getinfo(thread, level, "f")
    if not info then
      return
    end
    visit(info.func, level)
    for step = -1, 1, 2 do
      for index = step, step * 250, step do
        local name, value = debug.getlocal(thread, level, index)
        if not name or name == "(*temporary)" then
          break
        end
        visit(value, level, index, name)
      end
    end
  end
end

---@param listing Listing
---@param is_lua_only? boolean Such a snapshot can show what has changed, but cannot be restored.
---@return Snapshot
function snapshot.capture(listing, is_lua_only)
  local contents, bytes = heap.copy(listing.objects)
  return {
    objects = listing.objects,
    visible = listing.visible,
    of_scripts = listing.of_scripts,
    is_complete = listing.is_complete,
    contents = contents,
    bytes = bytes,
    state = not is_lua_only and bindings.save_state() or nil,
    building_scene = context.building_scene,
    entity = context.entity,
  }
end

---@param captured Snapshot
function snapshot.drop(captured)
  heap.free(captured.contents)
  if captured.state then
    bindings.drop_state(captured.state)
  end
end

---@param captured Snapshot
function snapshot.restore(captured)
  store.move_columns(function()
    bindings.restore_state(captured.state)
    heap.restore(captured.objects, captured.contents)
  end)
  order.forget()
  context.building_scene, context.entity = captured.building_scene, captured.entity
end

---Some objects that have changed, and what they held before.
---@class Changed
---@field objects any[]
---@field contents Contents
---@field visible integer

---@param since Snapshot
---@param ignored? Listing
---@return Changed
function snapshot.changed(since, ignored)
  local objects, contents, visible =
    heap.changed(since.objects, since.contents, since.visible, ignored and ignored.objects or {})
  return { objects = objects, contents = contents, visible = visible }
end

---Calls `look` while changes are undone.
---@param changes Changed[]
---@param state? userdata The world from before them. Without it, only what scripts can see is undone.
---@param look fun()
function snapshot.look_back(changes, state, look)
  local lists, earlier, later = {}, {}, {}
  for index, changed in ipairs(changes) do
    lists[index] = state and changed.objects or table.move(changed.objects, 1, changed.visible, 1, {})
    earlier[index], later[index] = changed.contents, heap.copy(lists[index])
  end
  local function write(contents)
    for index, objects in ipairs(lists) do
      heap.restore(objects, contents[index])
    end
    if state then
      bindings.swap_world(state)
    end
  end
  local function switch_to(contents)
    return state and store.move_columns(write, contents) or not state and write(contents)
  end
  switch_to(earlier)
  local ok, problem = pcall(look)
  switch_to(later)
  if not ok then
    error(problem, 0)
  end
end

---Replaces every reference to a key of `replaced` with its value.
---@param listing Listing It must be up to date.
---@param threads thread[] Those in the listing.
---@param replaced table<any, any>
---@return function[] touched The closures whose upvalues it changed.
function snapshot.replace(listing, threads, replaced)
  local touched = {}
  for _, holder in
    ipairs(next(replaced) and heap.select(listing.objects, #listing.objects, "holds", replaced) or {})
  do
    if type(holder) == "table" then
      local moved = {}
      for key, value in next, holder do
        if replaced[key] then
          moved[replaced[key]] = replaced[value] or value
          rawset(holder, key, nil)
        elseif type(value) ~= "number" and replaced[value] then
          rawset(holder, key, replaced[value])
        end
      end
      for key, value in next, moved do
        rawset(holder, key, value)
      end
    else
      touched[#touched + 1] = holder
      for index = 1, 255 do
        local name, value = debug.getupvalue(holder, index)
        if not name then
          break
        elseif replaced[value] then
          debug.setupvalue(holder, index, replaced[value])
        end
      end
    end
  end
  for _, thread in ipairs(threads) do
    snapshot.walk_thread(thread, function(value, level, index)
      if index and replaced[value] then
        debug.setlocal(thread, level, index, replaced[value])
      end
    end)
  end
  return touched
end

return snapshot
