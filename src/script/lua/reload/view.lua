-- A view is a flat table of everything that the merge compares for one object. Its metatable gives the object's kind.

local heap = require("luajit/heap")
local journal = require("core/journal")

local view = journal.exclude_from_snapshot {}

---@alias Kind "table"|"bulk"|"class"|"record"|"entity"|"activity"|"closure"|"cell"|"thread"|"foreign"

---@type table<Kind, table>
view.OF_KIND = {}
for kind in string.gmatch("table bulk class record entity activity closure cell thread foreign", "%S+") do
  view.OF_KIND[kind] = { kind = kind }
end

-- Keys that no script's table can have. META also holds a closure's globals and a class's parent.
view.META, view.SHAPE = journal.exclude_from_snapshot {}, journal.exclude_from_snapshot {}

---@param subject table
---@return Kind
function view.kind(subject)
  return getmetatable(subject).kind
end

---The kind of an object that the build created, or nil for any other value.
---@param graph BuildGraph
---@param value any
---@return Kind?
function view.made_kind(graph, value)
  local own = graph.views[value]
  return own and not graph.before[value] and getmetatable(own).kind or nil
end

---@param a any
---@param b any
---@return boolean
local function same(a, b)
  if type(a) == "number" and type(b) == "number" then
    return a == b and (a ~= 0 or 1 / a == 1 / b) or (a ~= a and b ~= b)
  end
  return rawequal(a, b)
end
view.same = same

---The keys at which two views differ, if any do.
---@param old table
---@param new table
---@return table<any, true>?
function view.differences(old, new)
  if getmetatable(new) == view.OF_KIND.cell then
    return not same(old[1], new[1]) and { true } or nil
  end
  local keys
  for key, value in next, new do
    if not same(old[key], value) then
      keys = keys or {}
      keys[key] = true
    end
  end
  for key in next, old do
    if new[key] == nil then
      keys = keys or {}
      keys[key] = true
    end
  end
  return keys
end

---Whether `new` would be `old`, once translated by `map`.
---@param old table
---@param new table
---@param map table
---@return boolean
function view.translates_to(old, new, map)
  if getmetatable(new) == view.OF_KIND.cell then
    return same(old[1], map[new[1]] or new[1])
  end
  return (heap.maps_to(old, new, map))
end

view.translated = heap.mapped_copy

return view
