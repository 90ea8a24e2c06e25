-- Matches the objects of a new build graph to those of the old one.
--
-- The matching is greedy. It starts from certain pairs (modules, the scene, objects that predate the build) and
-- propagates breadth-first: what two matched objects hold under the same key is a candidate pair. Identical candidates
-- are accepted at once, and the rest are deferred and accepted in order of similarity. Entities, handlers and runs are
-- matched by origin (match_entities.lua), and leftover closures and upvalues by their place in the source.
--
-- Before the first tick, any matching gives the edited game. A better matching preserves more of the state of play.

local Matcher = require("reload/matcher")
local code = require("reload/code")
local entities = require("reload/entities")
local journal = require("core/journal")
local match_entities = require("reload/match_entities")
local snapshot = require("reload/snapshot")
local table_new = require("luajit/tables").new
local views = require("reload/view")

local IS_OBJECT = snapshot.IS_OBJECT
local made_kind, match_key_of, unmatched = Matcher.made_kind, Matcher.match_key_of, Matcher.unmatched

local match = journal.exclude_from_snapshot {}

---Accepts a candidate pair if it is certain, and otherwise defers it. Returns true if it deferred a pair of tables.
---@param matcher Matcher
---@param old any
---@param new any
---@return boolean is_deferred
local function propose(matcher, old, new)
  local kind = matcher:may_pair(old, new)
  if not kind or kind == "activity" then
    return false
  end
  local similarity = (kind == "table" or kind == "class") and matcher:similarity(old, new)
    or kind == "entity" and 0
    or 1
  if similarity == 1 or rawequal(old, new) then
    matcher:take(old, new, kind)
    return false
  end
  matcher.deferred[#matcher.deferred + 1] =
    { old = old, new = new, similarity = similarity, order = #matcher.deferred }
  return kind == "table"
end

---@param graph BuildGraph
---@param view table
---@return table[]
local function listed_tables(graph, view)
  local list = {}
  for _, item in ipairs(view) do
    list[#list + 1] = made_kind(graph, item) == "table" and item or nil
  end
  return list
end

---The records of a list by their value at `key`. Nil unless that tells them all apart.
---@param graph BuildGraph
---@param list table[]
---@param key string
---@return table<string|number, table>?
local function index_records(graph, list, key)
  local records = {}
  for _, record in ipairs(list) do
    local value = graph.views[record][key]
    if not (type(value) == "string" or type(value) == "number" and value == value) or records[value] then
      return nil
    end
    records[value] = record
  end
  return records
end

---A record keeps its state under its `id`, or else its `name`, however its row and its other values are edited.
---@param matcher Matcher
local function pair_records(matcher, old_view, new_view)
  local olds, news = listed_tables(matcher.base, old_view), listed_tables(matcher.new, new_view)
  for _, key in ipairs { "id", "name" } do
    local by_value = index_records(matcher.base, olds, key)
    if by_value and index_records(matcher.new, news, key) then
      for _, new in ipairs(news) do
        matcher:pair(by_value[matcher.new.views[new][key]], new)
      end
      return
    end
  end
end

---Matches what two views hold under the same keys.
---@param matcher Matcher
local function walk(matcher, old_view, new_view, new)
  if getmetatable(new_view) == views.OF_KIND.cell then
    propose(matcher, old_view[1], new_view[1])
    return
  end
  if type(new_view[1]) == "table" then
    pair_records(matcher, old_view, new_view)
  end
  local is_shifted, is_keyed = false, false
  for key, value in next, new_view do
    if IS_OBJECT[type(key)] and matcher.new.views[key] and not matcher.new.before[key] then
      is_keyed = is_keyed or not matcher.to_base[key]
      key = matcher.to_base[key] or key
    end
    if type(value) ~= "number" and not matcher.to_base[value] and matcher.new.views[value] then
      is_shifted = propose(matcher, old_view[key], value) and type(key) == "number" or is_shifted
    end
  end
  if is_shifted then
    matcher:pair_lists(listed_tables(matcher.base, old_view), listed_tables(matcher.new, new_view), true)
  end
  matcher.keyed[#matcher.keyed + 1] = is_keyed and new or nil
end

---Matches the contents of the queued pairs, and of the pairs that this finds in turn.
---@param matcher Matcher
---@param skips_children? boolean
local function drain(matcher, skips_children)
  local queue, at = matcher.queue, 0
  while at < matcher.queued do
    local new = queue[at + 3]
    local children = not skips_children and matcher.new.children[new]
    if children and matcher.base.children[matcher.to_base[new]] then
      match_entities.pair_entities(matcher, matcher.base.children[matcher.to_base[new]], children)
    end
    walk(matcher, queue[at + 1], queue[at + 2], new)
    at = at + 3
  end
  matcher.queued = 0
end

---Accepts the deferred pairs, the most similar first.
---@param matcher Matcher
local function resolve_deferred(matcher)
  drain(matcher)
  while matcher.deferred[1] do
    local deferred = matcher.deferred
    matcher.deferred = {}
    table.sort(deferred, function(a, b)
      return a.similarity > b.similarity or (a.similarity == b.similarity and a.order < b.order)
    end)
    for _, pair in ipairs(deferred) do
      matcher:pair(pair.old, pair.new)
      drain(matcher)
    end
  end
end

---Matches objects used as table keys, as in a set, which have no key of their own to identify them.
---@param matcher Matcher
local function pair_keys(matcher)
  local function keys_of(graph, view)
    local keys = {}
    for key in next, view do
      keys[#keys + 1] = made_kind(graph, key) and made_kind(graph, key) ~= "entity" and key or nil
    end
    return keys
  end
  local function kind_of(graph, object)
    local kind = views.kind(graph.views[object])
    return match_key_of(graph, object, kind) or kind
  end
  local done = {}
  for _, new in ipairs(matcher.keyed) do
    local old_view, new_view = matcher.base.views[matcher.to_base[new] or new], matcher.new.views[new]
    if not done[new] then
      done[new] = true
      matcher:pair_groups(keys_of(matcher.base, old_view), keys_of(matcher.new, new_view), kind_of)
      walk(matcher, old_view, new_view, new)
      resolve_deferred(matcher)
    end
  end
end

---Matches the remaining upvalues: by file and name if all their closures were replaced, or by index if renamed.
---@param matcher Matcher
local function pair_remaining_cells(matcher)
  local function loose(graph, is_paired)
    local cells = {}
    for object, view in pairs(graph.views) do
      if getmetatable(view) == views.OF_KIND.cell and not is_paired[object] and not graph.before[object] then
        cells[#cells + 1] = object
      end
    end
    return cells
  end
  local news = loose(matcher.new, matcher.to_base)
  matcher:pair_groups(news[1] and loose(matcher.base, matcher.taken) or {}, news, function(graph, cell)
    local _, holder, index = unpack(graph.views[cell], 1, 3)
    return code.renamed(string.sub(debug.getinfo(holder, "S").source, 2))
      .. " "
      .. debug.getupvalue(holder, index)
  end, true)
  for _, cell in ipairs(news) do
    local _, holder, index = unpack(matcher.new.views[cell], 1, 3)
    local old = matcher.to_base[holder]
    local name = old and debug.getupvalue(old, index)
    if name and not matcher.to_base[cell] and not code.mentions(holder, name) then
      matcher:pair(matcher.base.views[old][name], cell)
    end
  end
end

---@param base BuildGraph
---@param new BuildGraph
---@param known table<any, any> Pairs that are certain, from new object to old.
---@return Matches
function match.graphs(base, new, known)
  local matcher = setmetatable({
    base = base,
    new = new,
    to_base = table_new(0, new.size),
    taken = table_new(0, new.size),
    queue = {},
    queued = 0,
    deferred = {},
    keyed = {},
  }, Matcher)
  matcher.entity_keys, matcher.lines_of = match_entities.keys(base)
  for object, old in pairs(known) do
    matcher:pair(old, object)
  end
  matcher:pair(new.record, new.record)
  matcher:pair(base.views[new.record].scene, new.views[new.record].scene)
  for object in pairs(new.before) do
    if base.views[object] then
      walk(matcher, base.views[object], new.views[object], object)
    end
  end
  drain(matcher, true)
  match_entities.pair_unchanged_entities(matcher)
  matcher:pair_groups(
    unmatched(base.entities, matcher.taken),
    unmatched(new.entities, matcher.to_base),
    matcher.entity_keys[2],
    true
  )
  for _, parent in ipairs(new.entities) do
    if new.children[parent] and matcher.to_base[parent] and base.children[matcher.to_base[parent]] then
      match_entities.pair_entities(matcher, base.children[matcher.to_base[parent]], new.children[parent])
    end
  end
  drain(matcher)
  local function roots(graph, paired)
    local list = {}
    for _, handle in ipairs(unmatched(graph.entities, paired)) do
      list[#list + 1] = not graph.origins[graph.views[handle][entities.PARENT] or false] and handle or nil
    end
    return list
  end
  match_entities.pair_entities(matcher, roots(base, matcher.taken), roots(new, matcher.to_base))
  drain(matcher)
  match_entities.pair_entities(matcher, base.entities, new.entities)
  match_entities.pair_unchanged_activities(matcher)
  match_entities.pair_activities(matcher)
  resolve_deferred(matcher)
  match_entities.pair_activities(matcher)
  matcher:pair_groups(base.closures, new.closures, function(_, fn)
    return code.identity_of(fn)
  end, true)
  resolve_deferred(matcher)
  pair_remaining_cells(matcher)
  resolve_deferred(matcher)
  pair_keys(matcher)
  return matcher
end

return match
