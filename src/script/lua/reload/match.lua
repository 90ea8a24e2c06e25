-- Matches the objects of a new build graph to those of the old one.
--
-- The matching is greedy. It starts from certain pairs (modules, the scene, objects that predate the build) and
-- propagates breadth-first: what two matched objects hold under the same key is a candidate pair. Identical candidates
-- are accepted at once, and the rest are deferred and accepted in order of similarity. Entities, handlers and runs are
-- matched by origin (match_entities.lua), the items of lists by likeness (likeness.lua), leftover closures by their place
-- in the source, and leftover variables by name (match_variables.lua). What is still new may be something that a recent
-- edit removed (dropped.lua).
--
-- Before the first tick, any matching gives the edited game. A better matching preserves more of the state of play.

local Matcher = require("reload/matcher")
local code = require("reload/code")
local entities = require("reload/entities")
local heap = require("luajit/heap")
local journal = require("core/journal")
local match_lists = require("reload/match_lists")
local match_variables = require("reload/match_variables")
local match_entities = require("reload/match_entities")
local snapshot = require("reload/snapshot")
local table_new = require("luajit/tables").new
local views = require("reload/view")

local IS_OBJECT = snapshot.IS_OBJECT
local made_kind, unmatched = views.made_kind, Matcher.unmatched

local match = journal.exclude_from_snapshot {}

---Accepts a candidate pair if it is certain, and otherwise defers it.
---@param matcher Matcher
---@param old any
---@param new any
local function propose(matcher, old, new)
  local kind = matcher:may_pair(old, new)
  if not kind and type(old) == "function" and type(new) == "function" and made_kind(matcher.base, old) then
    table.move(
      { old, new },
      1,
      made_kind(matcher.new, new) == "closure" and 2 or 0,
      #matcher.rewritten + 1,
      matcher.rewritten
    )
  end
  if not kind or kind == "activity" or matcher.is_unlike[new] and matcher.is_unlike[old] then
    return
  end
  local similarity = (kind == "table" or kind == "class") and matcher:similarity(old, new)
    or kind == "entity" and 0
    or 1
  if similarity == 1 or rawequal(old, new) then
    matcher:take(old, new, kind)
  else
    matcher.deferred[#matcher.deferred + 1] =
      { old = old, new = new, similarity = similarity, order = #matcher.deferred }
  end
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

---Matches the tables in two versions of a list. An index does not identify those.
---@param matcher Matcher
local function pair_items(matcher, old_view, new_view)
  local olds, news = listed_tables(matcher.base, old_view), listed_tables(matcher.new, new_view)
  matcher:pair_lists(olds, news)
  for _, left in ipairs { unmatched(olds, matcher.taken), unmatched(news, matcher.to_base) } do
    for _, item in ipairs(left) do
      matcher.is_unlike[item] = true
    end
  end
end

---Matches what two views hold under the same keys.
---@param matcher Matcher
local function walk(matcher, old_view, new_view, new)
  local meta = getmetatable(new_view)
  if meta == views.OF_KIND.cell then
    propose(matcher, old_view[1], new_view[1])
    return
  elseif meta == views.OF_KIND.table and type(new_view[1]) == "table" then
    pair_items(matcher, old_view, new_view)
  end
  if heap.find_in(new_view, matcher.new.views, matcher.to_base, matcher.found) == 0 then
    return
  end
  old_view = matcher:renamed(old_view, new_view, matcher.to_base[new] or new)
  local is_keyed = false
  for key, value in next, new_view do
    if IS_OBJECT[type(key)] and matcher.new.views[key] and not matcher.new.before[key] then
      is_keyed = is_keyed or not matcher.to_base[key]
      key = matcher.to_base[key] or key
    end
    if type(value) ~= "number" and not matcher.to_base[value] and matcher.new.views[value] then
      propose(matcher, old_view[key], value)
    end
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
      local is_entity = made_kind(matcher.new, pair.new) == "entity"
      local is_unlike = matcher.is_unlike[pair.old] and matcher.is_unlike[pair.new]
      if
        not (is_unlike or is_entity and match_lists.are_different_entities(matcher, pair.old, pair.new, true))
      then
        matcher:pair(pair.old, pair.new)
        drain(matcher)
      end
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
    return kind .. tostring((matcher:match_key_of(graph, object, kind)))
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

---@param _ BuildGraph
---@param fn function
---@return any
local function identity_of(_, fn)
  return code.identity_of(fn)
end

---Matches the upvalues of a closure whose place another function has taken, as when its body is extracted.
---@param matcher Matcher
local function pair_rewritten(matcher)
  local rewritten, at = matcher.rewritten, 1
  while rewritten[at] do
    local old, new = rewritten[at], rewritten[at + 1]
    if not matcher.to_base[new] and views.kind(matcher.base.views[old]) == "closure" then
      local new_view = matcher.new.views[new]
      for name, cell in pairs(matcher:renamed(matcher.base.views[old], new_view, old)) do
        matcher:pair(type(cell) == "userdata" and cell or nil, new_view[name])
      end
      resolve_deferred(matcher)
    end
    at = at + 2
  end
end

---Matches what is still new to what recent edits removed.
---@param matcher Matcher
---@param gone Dropped
local function pair_returning(matcher, gone)
  local new_of = {}
  for new, old in pairs(gone.holders[1] and matcher.to_base or {}) do
    new_of[old] = new
  end
  for _, holder in ipairs(gone.holders) do
    local new = new_of[holder.object] or holder.object
    if matcher.new.views[new] then
      walk(matcher, holder.view, matcher.new.views[new], new)
      resolve_deferred(matcher)
    end
  end
  matcher:pair_groups(gone.lists.closure, matcher.new.closures, identity_of)
  resolve_deferred(matcher)
  match_variables.pair_former_cells(matcher)
  match_variables.pair_cells(matcher, gone.lists.cell)
  resolve_deferred(matcher)
end

---@param base BuildGraph
---@param new BuildGraph
---@param known table<any, any> Pairs that are certain, from new object to old.
---@param play Play
---@return Matches
function match.graphs(base, new, known, play)
  local matcher = setmetatable({
    base = base,
    new = new,
    play = play,
    renames = code.renames(),
    is_unlike = {},
    rewritten = {},
    siblings = {},
    lines_of = match_entities.line_finder(base),
    to_base = table_new(0, new.size),
    taken = table_new(0, new.size),
    found = {},
    queue = {},
    queued = 0,
    deferred = {},
    keyed = {},
  }, Matcher)
  local gone = play.keeps_dropped and base.dropped
  matcher.entity_keys = match_entities.keys(matcher.lines_of)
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
  matcher:pair_unique(
    unmatched(base.entities, matcher.taken),
    unmatched(new.entities, matcher.to_base),
    matcher.entity_keys[2]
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
  if gone then
    match_entities.pair_returning(matcher, gone)
  end
  match_entities.pair_refactored(matcher)
  match_entities.pair_unchanged_activities(matcher)
  for _ = 1, 2 do
    match_entities.pair_activities(matcher, base.activities, true)
    match_entities.pair_activities(matcher, gone and gone.lists.activity or {}, true)
    match_entities.pair_activities(matcher, base.activities)
    resolve_deferred(matcher)
  end
  matcher:pair_unique(base.closures, new.closures, identity_of)
  resolve_deferred(matcher)
  pair_rewritten(matcher)
  match_variables.pair_cells(matcher)
  resolve_deferred(matcher)
  if gone then
    pair_returning(matcher, gone)
  end
  match_variables.pair_moved_tables(matcher)
  resolve_deferred(matcher)
  pair_keys(matcher)
  return matcher
end

return match
