-- Matches two versions of a list of objects: in order if the edit has left them alike, and otherwise by likeness.lua.

local entities = require("reload/entities")
local journal = require("core/journal")
local likeness = require("reload/likeness")
local snapshot = require("reload/snapshot")
local views = require("reload/view")

local IS_OBJECT = snapshot.IS_OBJECT
local made_kind, entity_kind = views.made_kind, entities.kind_in

local match_lists = journal.exclude_from_snapshot {}

-- An item is also known by what is in the tables that it holds, as in `data.kind.name`.
local TRAIT_DEPTH, MAX_INNER_TRAITS = 2, 16

---@param graph BuildGraph
---@param own table
---@param traits? Traits With `prefix` and `depth`, for a table that an item holds.
---@param prefix? string
---@param depth? integer
---@return Traits
function match_lists.traits_of(graph, own, traits, prefix, depth)
  local count = 0
  traits, depth = traits or {}, depth or 0
  for key, value in next, own do
    count = count + 1
    if prefix and count > MAX_INNER_TRAITS then
      break
    elseif type(key) == "string" or type(key) == "number" then
      key = prefix and prefix .. key or key
      if not IS_OBJECT[type(value)] and type(value) ~= "userdata" then
        traits[key] = value
      elseif depth < TRAIT_DEPTH and made_kind(graph, value) == "table" then
        match_lists.traits_of(graph, graph.views[value], traits, key .. ".", depth + 1)
      end
    end
  end
  return traits
end

---@param matcher Matcher
---@param old table
---@param new table
---@param is_alone boolean
---@return boolean
function match_lists.are_different_entities(matcher, old, new, is_alone)
  local a, b = matcher.base.views[old], matcher.new.views[new]
  local has_moved = a[entities.X] ~= b[entities.X] or a[entities.Y] ~= b[entities.Y]
  if a.name and b.name then
    return has_moved and a.name ~= b.name
  end
  return has_moved and is_alone and entity_kind(matcher.base, old) ~= entity_kind(matcher.new, new)
end

---@param matcher Matcher
---@param olds any[]
---@param news any[]
---@param kind Kind
local function pair_alike(matcher, olds, news, kind)
  local index_of = {}
  ---@type Lists
  local lists = {
    olds = {},
    news = {},
    old_of = {},
    is_taken = {},
    is_in_play = function(old)
      return kind ~= "table" and not matcher.play.is_destroyed[olds[old]]
    end,
    are_strangers = function(old, new)
      return kind == "entity"
        and match_lists.are_different_entities(matcher, olds[old], news[new], #news == 1)
    end,
  }
  for index, old in ipairs(olds) do
    local own = matcher:renamed(matcher.base.views[old], matcher.new.views[news[math.min(index, #news)]], old)
    lists.olds[index], lists.is_taken[index], index_of[old] =
      match_lists.traits_of(matcher.base, own), matcher.taken[old], index
  end
  for index, new in ipairs(news) do
    lists.news[index] = match_lists.traits_of(matcher.new, matcher.new.views[new])
    if matcher.to_base[new] then
      lists.old_of[index] = index_of[matcher.to_base[new]] or false
    end
  end
  likeness.pair(lists)
  for index, new in ipairs(news) do
    matcher:pair(olds[lists.old_of[index]], new)
  end
end

---All the entities that were made by the same lines as those in a list, if they all were.
---@param matcher Matcher
---@param graph BuildGraph
---@param list table[]
---@return table[]
local function with_siblings(matcher, graph, list)
  local origin = graph.origins[list[1]]
  for _, entity in ipairs(list) do
    if graph.origins[entity] ~= origin or not origin then
      return list
    end
  end
  if not matcher.siblings[graph] then
    matcher.siblings[graph] = {}
    for _, entity in ipairs(graph.entities) do
      local siblings = matcher.siblings[graph][graph.origins[entity]] or {}
      matcher.siblings[graph][graph.origins[entity]], siblings[#siblings + 1] = siblings, entity
    end
  end
  return matcher.siblings[graph][origin]
end

---Whether the tables that two views hold have the same plain values.
---@param matcher Matcher
---@param old_view table
---@param new_view table
---@param depth integer
---@return boolean
local function holds_the_same(matcher, old_view, new_view, depth)
  local count = 0
  for key, value in next, new_view do
    local other = old_view[key]
    count = count + 1
    if depth > 0 and count > MAX_INNER_TRAITS then
      break
    elseif type(value) ~= "table" then
      if depth > 0 and not IS_OBJECT[type(value)] and not views.same(other, value) then
        return false
      end
    elseif depth < TRAIT_DEPTH and not IS_OBJECT[type(key)] and made_kind(matcher.new, value) == "table" then
      if
        made_kind(matcher.base, other) == "table"
        and not holds_the_same(matcher, matcher.base.views[other], matcher.new.views[value], depth + 1)
      then
        return false
      end
    end
  end
  return true
end

---Whether two lists of one length are equal, apart from constants that the edit has changed in every item.
---@param matcher Matcher
---@param olds any[]
---@param news any[]
---@return boolean
local function keeps_order(matcher, olds, news)
  local first_old, first_new = matcher.base.views[olds[1]], matcher.new.views[news[1]]
  local constants = {}
  for key, value in next, #news > 1 and first_new or {} do
    constants[key] = not IS_OBJECT[type(value)] and not views.same(first_old[key], value) or nil
  end
  for index, new in ipairs(news) do
    local old_view, new_view = matcher.base.views[olds[index]], matcher.new.views[new]
    for key in next, constants do
      if not views.same(old_view[key], first_old[key]) or not views.same(new_view[key], first_new[key]) then
        return false
      end
    end
    if
      matcher:similarity(olds[index], new, constants) < 1
      or #news > 1 and not holds_the_same(matcher, old_view, new_view, 0)
    then
      return false
    end
  end
  return true
end

---Pairs two versions of a list of objects of one kind, some of which may be matched already.
---@param matcher Matcher
---@param olds any[]
---@param news any[]
function match_lists.pair(matcher, olds, news)
  local kind = olds[1] and news[1] and made_kind(matcher.new, news[1])
  if not kind then
    return
  end
  local is_record = kind == "table" or kind == "entity"
  local in_order = #olds == #news and (#news == 1 and not is_record or keeps_order(matcher, olds, news))
  if not in_order and kind == "entity" then
    pair_alike(
      matcher,
      with_siblings(matcher, matcher.base, olds),
      with_siblings(matcher, matcher.new, news),
      kind
    )
  elseif not in_order then
    pair_alike(matcher, olds, news, kind)
  end
  local next_old = 1
  for _, new in ipairs((in_order or not is_record) and news or {}) do
    while matcher.taken[olds[next_old] or false] do
      next_old = next_old + 1
    end
    matcher:pair(olds[next_old], new)
  end
end

return match_lists
