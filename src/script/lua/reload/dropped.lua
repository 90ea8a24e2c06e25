-- The part of a build graph that recent edits have removed. A later edit that puts the same lines back is matched to it,
-- and so gets the same objects. undo.lua has the state that play had given them.

local code = require("reload/code")
local journal = require("core/journal")
local renames = require("reload/renames")
local view = require("reload/view")

local dropped = journal.exclude_from_snapshot {}

dropped.MERGES_KEPT = 20
-- With its view. What is kept must not count against the memory of scripts.
local BYTES_PER_OBJECT = 800

---@class Dropped
---@field views table<any, table> The graph's own `views` fall back on these.
---@field class_info table<table, ClassInfo>
---@field ages table<any, integer> For how many merges each object has been gone.
---@field origins table<table, string> By entity: the text of the lines that created it.
---@field names table<userdata, string> By cell, with the renames since.
---@field lists table<"entity"|"activity"|"closure"|"cell", any[]> The most recently dropped first.
---@field count integer
---@field holders { object: any, view: table, age: integer }[] Former views of the objects that referred to these.

---The objects that the old build made and the new one does not.
---@param base BuildGraph
---@param taken table<any, true>
---@return any[]
function dropped.find(base, taken)
  local found = {}
  for object in pairs(base.views) do
    if not taken[object] and not base.before[object] then
      found[#found + 1] = object
    end
  end
  return found
end

---@param graph BuildGraph
---@param kept Dropped?
function dropped.attach(graph, kept)
  if kept and next(kept.views) then
    graph.dropped, graph.bytes = kept, graph.bytes + kept.count * BYTES_PER_OBJECT
    setmetatable(graph.views, { __index = kept.views })
    setmetatable(graph.class_info, { __index = kept.class_info })
  end
end

---The tables that recent edits dropped. They keep play's state, so renames must reach them too.
---@param patches Patch[]
---@return table[]
function dropped.tables_of(patches)
  local found = {}
  for _, made in ipairs(patches) do
    for object, own in pairs(made.base.dropped and made.base.dropped.views or {}) do
      found[#found + 1] = view.kind(own) == "table" and object or nil
    end
  end
  return found
end

---@param kept Dropped
---@param made Patch
local function add_holders(kept, made)
  for _, edits in pairs(next(kept.ages) and made.edits or {}) do
    for _, edit in ipairs(edits) do
      local holds = false
      for key, value in next, edit.old or {} do
        holds = holds or kept.ages[value] == 1 or kept.ages[key] == 1
      end
      kept.holders[#kept.holders + 1] = holds and { object = edit.object, view = edit.old, age = 1 } or nil
    end
  end
end

---Gives a patch's new graph what it has dropped, and what its old one still remembers.
---@param made Patch
---@param taken table<any, true>
function dropped.remember(made, taken)
  local base, lists = made.base, { entity = {}, activity = {}, closure = {}, cell = {} }
  local kept = {
    views = {},
    class_info = {},
    ages = {},
    origins = {},
    names = {},
    lists = lists,
    holders = {},
    count = 0,
  }
  local fields, variables = renames.total(code.renames(), "field"), renames.total(code.renames(), "variable")
  local function keep(object, age, origin)
    local own = base.views[object]
    if not taken[object] and not kept.ages[object] and own and age <= dropped.MERGES_KEPT then
      local kind = view.kind(own)
      kept.count = kept.count + 1
      kept.views[object] = next(fields) and kind ~= "closure" and renames.with_new_keys(own, fields) or own
      kept.class_info[object], kept.ages[object] = base.class_info[object], age
      kept.origins[object] = origin
        and string.gsub(origin, "[%w_]+", function(name)
          return fields[name] or variables[name]
        end)
      if kind == "cell" then
        local name = base.dropped and base.dropped.names[object] or debug.getupvalue(own[2], own[3])
        kept.names[object] = variables[name] or name
      end
      table.insert(lists[kind] or {}, object)
    end
  end
  for _, entity in ipairs(made.removed.entity) do
    keep(entity, 1, code.text_of_frames(base.origins[entity] or "", false))
  end
  for _, list in ipairs { made.removed.activity, made.dropped } do
    for _, object in ipairs(list) do
      keep(object, 1)
    end
  end
  add_holders(kept, made)
  local earlier = base.dropped
  if earlier then
    for _, list in pairs(earlier.lists) do
      for _, object in ipairs(list) do
        keep(object, earlier.ages[object] + 1, earlier.origins[object])
      end
    end
    for object, age in pairs(earlier.ages) do
      keep(object, age + 1)
    end
    for _, holder in ipairs(earlier.holders) do
      local older =
        { object = holder.object, view = renames.with_new_keys(holder.view, fields), age = holder.age + 1 }
      kept.holders[#kept.holders + 1] = older.age <= dropped.MERGES_KEPT and older or nil
    end
  end
  dropped.attach(made.graph, kept)
end

return dropped
