-- The values that play had changed and a merge overwrites or drops, for the reload notice.

local entities = require("reload/entities")
local errors = require("core/errors")
local heap = require("luajit/heap")
local journal = require("core/journal")
local objects = require("reload/objects")
local paths = require("reload/paths")
local store = require("entity/store")
local undo = require("reload/undo")
local view = require("reload/view")

local losses = journal.exclude_from_snapshot {}

local MAX_SHOWN_ITEMS = 4

---@class Loss
---@field object any
---@field key any Of its view.
---@field is_cell? boolean
---@field is_whole? boolean It is the order of a list.
---@field old any As the old files built it.
---@field live any
---@field value? any What takes its place.
---@field is_dropped? boolean
---@field is_of_dropped? boolean Its whole object is dropped.
---@field is_of_destroyed? boolean
---@field is_undone? boolean
---@field is_moved? boolean It has gone to a variable or a key of the same name instead.
---@field path? string The object's name, if no build made it.
---@field entity_view? table For an entity, whose view has keys and values of its own.

---@param entity table
---@param made Patch
---@return integer
local function count_children_from_play(entity, made)
  local count = 0
  for _, child in ipairs(entities.children_of(entity[0])) do
    count = count + (made.base.views[child] and 0 or 1)
  end
  return count
end

---@param made Patch
---@return boolean
local function adds_entities(made)
  for _, edit in ipairs(made.edits.entity) do
    if not edit.old then
      return true
    end
  end
  return false
end

---Adds the values that play has changed in the objects that a patch drops.
---@param made Patch
---@param list Loss[]
function losses.add_dropped(made, list)
  -- A new entity may stand for one that play destroyed, if the edit has changed it beyond recognition.
  for _, entity in ipairs(made.removed.entity[1] and adds_entities(made) and made.removed.entity or {}) do
    local is_destroyed = not entities.slot_of(entity) and not made.base.views[entity][entities.IS_DEAD]
    list[#list + 1] = is_destroyed
        and not made.graph.record.is_over
        and { object = entity, key = "alive", live = false, is_dropped = true, is_of_destroyed = true }
      or nil
  end
  for _, object in ipairs(made.dropped) do
    local old = made.base.views[object]
    local kind = view.kind(old)
    local live = kind == "cell" and { (select(2, debug.getupvalue(old[2], old[3]))) }
      or kind == "entity" and entities.slot_of(object) and entities.view(object)
      or (kind == "table" or kind == "class") and objects.view[kind](object)
    for key in pairs(kind == "cell" and { true } or live and view.differences(old, live) or {}) do
      if live and key ~= view.SHAPE and not undo.is_same(old[key], live[key]) then
        list[#list + 1] = {
          object = object,
          key = key,
          is_cell = kind == "cell",
          old = old[key],
          live = live[key],
          is_dropped = true,
          is_of_dropped = true,
          entity_view = kind == "entity" and live or nil,
        }
      end
    end
    local children = kind == "entity" and live and count_children_from_play(object, made) or 0
    if children > 0 then
      list[#list + 1] = { object = object, key = "child_count", live = object.child_count, is_dropped = true }
    end
  end
end

---@param value any
---@param is_nested? boolean
---@return string
local function show(value, is_nested)
  if type(value) == "number" and value % 1 ~= 0 and math.abs(value) < 1e5 then
    return string.format("%.6g", value)
  elseif store.is_entity(value) and not pcall(store.identify, value) then
    -- Only a dry run had it.
    return "another entity"
  elseif type(value) ~= "table" or is_nested or debug.getmetatable(value) then
    return errors.show(value)
  end
  local pieces, keys = {}, errors.keys_of(value)
  for index = 1, math.min(#value + #keys, MAX_SHOWN_ITEMS) do
    local key = keys[index - #value]
    pieces[index] = key and paths.join("", key) .. " = " .. show(value[key], true) or show(value[index], true)
  end
  pieces[#pieces + 1] = #value + #keys > MAX_SHOWN_ITEMS and "..." or nil
  return pieces[1] and "{ " .. table.concat(pieces, ", ") .. " }" or "{}"
end

---@param loss Loss
---@param path string
---@return string?
local function describe(loss, path)
  local key, live, value = loss.key, loss.live, loss.value
  if loss.entity_view then
    local own = loss.entity_view --[[@as table]]
    key, live, value =
      entities.name_of_key(own, key),
      entities.meaning_of(own, key, live),
      entities.meaning_of(own, key, value)
    -- A radius is two columns.
    if not key or key == "radius" and loss.key ~= entities.WIDTH then
      return nil
    end
  end
  local outcome = (loss.is_dropped and "dropped" or show(value)) .. (loss.is_undone and " (undone)" or "")
  return string.format(
    "%s: %s -> %s",
    (loss.is_cell or loss.is_whole) and path or paths.join(path, key),
    show(live),
    outcome
  )
end

---Those of the losses' tables and cells that a listing has.
---@param list Loss[]
---@param listing Listing
---@param count integer How many of its objects to look at.
---@return table<any, true>
local function find_held(list, listing, count)
  local wanted, held, has_cells = {}, {}, false
  for _, loss in ipairs(list) do
    wanted[loss.object], has_cells = true, has_cells or loss.is_cell == true
  end
  for _, object in ipairs(heap.select(listing.objects, count, "in", wanted)) do
    held[object] = true
  end
  for _, fn in ipairs(has_cells and heap.select(listing.objects, listing.of_scripts, "function") or {}) do
    for index = 1, debug.getinfo(fn, "u").nups do
      held[debug.upvalueid(fn, index)] = true
    end
  end
  return held
end

---@param patches Patch[]
---@return table<any, string>
function losses.names_in(patches)
  local graphs = {}
  for index, made in ipairs(patches) do
    graphs[index] = made.base
  end
  return paths.of(graphs)
end

---The tables that the patches drop and scripts still hold, which no later edit will reach.
---@param patches Patch[]
---@param after Listing
---@return table[]
local function find_orphans(patches, after)
  local gone = {}
  for _, made in ipairs(patches) do
    for _, object in ipairs(made.dropped) do
      local kind = view.kind(made.base.views[object])
      gone[object] = (kind == "table" or kind == "class") or nil
    end
  end
  return next(gone) and heap.select(after.objects, after.of_scripts, "in", gone) or {}
end

---@param orphans table[]
---@param names table<any, string>
---@param notes string[]
local function add_orphans(orphans, names, notes)
  local is_named = {}
  for _, object in ipairs(orphans) do
    is_named[names[object] or false] = true
  end
  for name in pairs(is_named) do
    local is_inside_another = name and is_named[string.match(name, "^(.*)[.[]") or ""]
    notes[#notes + 1] = name
        and not is_inside_another
        and name .. " is gone from the files, but play still holds it"
      or nil
  end
end

---@param applied Applied
---@param patches Patch[]
---@param before Listing? The game before the patches were applied, if they drop anything.
---@return string[] notes
function losses.describe(applied, patches, before)
  local list, after, notes = applied.losses, applied.listing, {}
  local orphans = find_orphans(patches, after)
  if not list[1] and not orphans[1] then
    return notes
  end
  before = before or after
  local names, is_held = applied.names or losses.names_in(patches), find_held(list, after, after.of_scripts)
  local was_held = find_held(list, before, #before.objects)
  for _, loss in ipairs(list) do
    -- Nothing is lost with a table that play had let go of, nor with a dropped one that it still holds.
    local is_kept = loss.is_of_dropped and is_held[loss.object] and type(loss.object) == "table"
    if (was_held[loss.object] or loss.is_of_destroyed) and not loss.is_moved and not is_kept then
      local path = loss.path or names[loss.object]
      for _, made in ipairs(path and {} or patches) do
        path = path or made.base.before[loss.object] and "(a table)"
      end
      notes[#notes + 1] = path and describe(loss, path) or nil
    end
  end
  add_orphans(orphans, names, notes)
  local ranks = {}
  for _, note in ipairs(notes) do
    -- The window shows only the first lines, so what has a name comes first. And [2] comes before [10].
    ranks[note] = string.gsub((string.find(note, "^%w+@") and "b" or "a") .. note, "%d+", function(digits)
      return string.rep("0", 9 - #digits) .. digits
    end)
  end
  table.sort(notes, function(a, b)
    return ranks[a] < ranks[b]
  end)
  return notes
end

return losses
