-- Large plain data that a build makes, such as a grid or a table of records. A view of each of its tables would take
-- several times its memory, so the graph has one view for all of it: a compact copy, and the list of the other objects
-- that it refers to. Data that an edit leaves equal is matched as a whole. Any other is expanded into views
-- for that merge.

local context = require("core/context")
local heap = require("luajit/heap")
local journal = require("core/journal")
local reach = require("reload/reach")
local view = require("reload/view")

local bulk = journal.exclude_from_snapshot {}

-- Bulk data hangs from a table with this many entries, and has this many slots in all.
local MIN_ROOT_ENTRIES, MIN_SLOTS = 64, 50000

---@class Bulk
---@field tables table[] The root is first.
---@field links any[] The other objects, as `contents` has them. The view has those that have taken their places.
---@field digest string
---@field contents? Contents A dry run's data needs none, since it is matched before anything can change it.
---@field bytes integer

---Bulk data that has a view for each table.
---@class Expansion
---@field digest string
---@field tables table[]
---@field links any[]
---@field is_shared table<integer, true> The indices of the tables that something else refers to as well.

local BULK = journal.exclude_from_snapshot {}

---@param root table
---@param entries integer How many it has.
---@param made table<any, true> What the build made.
---@param outside table<any, any> The objects that have views of their own.
---@return table? view
function bulk.view(root, entries, made, outside)
  if entries < MIN_ROOT_ENTRIES or debug.getmetatable(root) then
    return nil
  end
  local tables, links, digest, slots =
    heap.data_under(root, made, outside, journal.excluded, reach.ENGINE_METATABLES)
  if slots >= MIN_SLOTS then
    local own = table.move(links, 1, #links, 1, {})
    local data = { tables = tables, links = links, digest = digest, bytes = 0 }
    if not context.is_dry_run then
      data.contents, data.bytes = heap.copy(tables)
    end
    own[BULK] = data
    return setmetatable(own, view.OF_KIND.bulk)
  end
end

---@param graph BuildGraph
---@return table[] roots
local function roots_of(graph)
  local roots = {}
  for _, root in ipairs(graph.bulks) do
    roots[#roots + 1] = graph.views[root][BULK] and root or nil
  end
  return roots
end

---@param graph BuildGraph
---@return integer
function bulk.bytes_of(graph)
  local bytes = 0
  for _, root in ipairs(roots_of(graph)) do
    bytes = bytes + graph.views[root][BULK].bytes
  end
  return bytes
end

---@param graph BuildGraph
---@return table[][] # The tables of each root.
function bulk.tables_of(graph)
  local lists = {}
  for index, root in ipairs(roots_of(graph)) do
    lists[index] = graph.views[root][BULK].tables
  end
  return lists
end

---The tables in the bulk data of the edited builds that pass a test of `heap.select`.
---@param patches Patch[]
---@param test "has key"|"has metatable"
---@param set table
---@return table<table, true>
function bulk.select(patches, test, set)
  local found = {}
  for _, made in ipairs(next(set) and patches or {}) do
    for _, tables in ipairs(bulk.tables_of(made.graph)) do
      for _, subject in ipairs(heap.select(tables, #tables, test, set)) do
        found[subject] = true
      end
    end
  end
  return found
end

---@param graph BuildGraph
---@param root table
local function expand(graph, root)
  local own = graph.views[root]
  local data, current = own[BULK], {} ---@type Bulk, table
  for index, link in ipairs(data.links) do
    current[link] = not rawequal(link, own[index]) and own[index] or nil
  end
  local expansion =
    { digest = data.digest, tables = data.tables, links = table.move(own, 1, #own, 1, {}), is_shared = {} }
  graph.views[root], graph.size, graph.expansions[#graph.expansions + 1] =
    nil, graph.size + #data.tables, expansion
  for index, unpacked in ipairs(heap.unpack(#data.tables, data.contents or heap.copy(data.tables), view.META)) do
    local subject = data.tables[index]
    expansion.is_shared[index] = rawget(graph.views, subject) and true
    graph.views[subject] = rawget(graph.views, subject)
      or setmetatable(next(current) and view.translated(unpacked, current) or unpacked, view.OF_KIND.table)
  end
end

---Makes expanded data compact again, once its graph describes the live game's objects.
---@param graph BuildGraph
function bulk.collapse(graph)
  for _, expansion in ipairs(graph.expansions) do
    local tables, views = expansion.tables, {}
    for index, subject in ipairs(tables) do
      views[index] = setmetatable(view.translated(graph.views[subject], {}), nil)
      graph.views[subject] = expansion.is_shared[index] and graph.views[subject] or nil
    end
    local data = { tables = tables, links = expansion.links, digest = expansion.digest }
    data.contents, data.bytes = heap.copy(views)
    graph.views[tables[1]] =
      setmetatable(table.move(data.links, 1, #data.links, 1, { [BULK] = data }), view.OF_KIND.bulk)
    graph.size, graph.bytes = graph.size - #tables, graph.bytes + data.bytes
  end
  graph.expansions = {}
end

---Pairs two equal roots, and the tables inside them that something else refers to as well.
---@param base BuildGraph
---@param new BuildGraph
---@param old_root table
---@param new_root table
---@param known table<any, any>
local function pair(base, new, old_root, new_root, known)
  local old_view, new_view, same_place = base.views[old_root], new.views[new_root], {}
  local old_tables, new_tables = old_view[BULK].tables, new_view[BULK].tables
  local shared = heap.select(new_tables, #new_tables, "in", new.views)
  local next_shared, was_shared = 1, heap.select(old_tables, #old_tables, "in", base.views)
  for index = 2, #was_shared do
    base.views[was_shared[index]] = nil
  end
  for index, subject in ipairs(new_tables) do
    if rawequal(subject, shared[next_shared]) then
      same_place[subject], known[subject], next_shared = old_tables[index], old_tables[index], next_shared + 1
    end
  end
  for index, link in ipairs(new_view) do
    same_place[link] = old_view[index]
  end
  for index = 2, #shared do
    base.views[known[shared[index]]] = view.translated(new.views[shared[index]], same_place)
  end
end

---Adds equal bulk data to `known`, and expands the rest.
---@param base BuildGraph
---@param new BuildGraph
---@param known table<any, any> From new object to old.
function bulk.pair_equal(base, new, known)
  local by_digest = {}
  for _, root in ipairs(roots_of(base)) do
    local digest = base.views[root][BULK].digest
    by_digest[digest] = by_digest[digest] or {}
    table.insert(by_digest[digest], root)
  end
  for _, root in ipairs(roots_of(new)) do
    local old = table.remove(by_digest[new.views[root][BULK].digest] or {}, 1)
    if old then
      pair(base, new, old, root, known)
    else
      expand(new, root)
    end
  end
  for _, roots in pairs(by_digest) do
    for _, root in ipairs(roots) do
      expand(base, root)
    end
  end
end

---Expands the equal data whose links have not matched, and returns false if there was any. Otherwise the new graph
---takes over the old one's copies.
---@param base BuildGraph
---@param new BuildGraph
---@param to_base table
---@return boolean
function bulk.confirm(base, new, to_base)
  local roots = roots_of(new)
  for _, root in ipairs(roots) do
    for index, link in ipairs(new.views[root]) do
      if not rawequal(to_base[link] or link, base.views[to_base[root]][index]) then
        expand(new, root)
        expand(base, to_base[root])
        return false
      end
    end
  end
  for _, root in ipairs(roots) do
    new.views[root][BULK] = base.views[to_base[root]][BULK]
  end
  return true
end

return bulk
