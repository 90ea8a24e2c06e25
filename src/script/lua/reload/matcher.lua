-- The state of a matching between two build graphs, and the pairing operations that apply to every kind of object.

local code = require("reload/code")
local entities = require("reload/entities")
local journal = require("core/journal")
local likeness = require("reload/likeness")
local modules = require("sandbox/modules")
local renames = require("reload/renames")
local snapshot = require("reload/snapshot")
local store = require("entity/store")
local views = require("reload/view")

local IS_OBJECT = snapshot.IS_OBJECT

-- An item is also known by what is in the tables that it holds, as in `data.kind.name`.
local TRAIT_DEPTH, MAX_INNER_TRAITS = 2, 16

---@class Matches
---@field to_base table<any, any> From each matched new object to its old one.
---@field taken table<any, true> The old objects that have a match.

---@class Matcher: Matches
---@field base BuildGraph
---@field new BuildGraph
---@field play Play
---@field renames Rename[]
---@field is_unlike table<any, true> The items of lists that were compared and left unmatched.
---@field rewritten function[] Pairs of an old and a new closure that have the same place but not the same code.
---@field siblings table<BuildGraph, table<string, table[]>> Entities by origin.
---@field queue any[] For each pair whose contents are yet to be matched: both views, and the new object.
---@field queued integer
---@field deferred { old: any, new: any, similarity: number, order: integer }[] Deferred candidate pairs.
---@field entity_keys function[]
---@field lines_of fun(graph: BuildGraph, entity: table): string
---@field keyed any[] New tables that have unmatched new objects as keys.
local Matcher = journal.exclude_from_snapshot {}
Matcher.__index = Matcher

---The kind of an object that the build created, or nil for any other value.
---@param graph BuildGraph
---@param value any
---@return Kind?
local function made_kind(graph, value)
  local view = graph.views[value]
  return view and not graph.before[value] and getmetatable(view).kind or nil
end

---The kind of an entity or a class, as Rust numbers them.
---@param graph BuildGraph
---@param object table
---@return integer
local function entity_kind(graph, object)
  local class = graph.class_info[object] and object or graph.views[object][entities.CLASS]
  return (graph.class_info[class] or store.class_info[class]).kind
end

---The key that two objects must share in order to match.
---@param graph BuildGraph
---@param object any
---@param kind Kind
---@return any
function Matcher:match_key_of(graph, object, kind)
  if kind == "closure" then
    return code.identity_of(object)
  elseif kind == "class" or kind == "entity" then
    local number = entity_kind(graph, object)
    -- Before play there is no state to carry to another kind.
    number = self.play.has_begun and entities.IS_INTERCHANGEABLE[number] and -1 or number
    return number + (kind == "entity" and graph.views[object][entities.IS_DEAD] and 0.5 or 0)
  end
end

---@return Kind?
function Matcher:may_pair(old, new)
  local kind = old ~= nil
    and new ~= nil
    and not self.taken[old]
    and not self.to_base[new]
    and made_kind(self.new, new)
  if
    kind
    and kind == made_kind(self.base, old)
    and self:match_key_of(self.base, old, kind) == self:match_key_of(self.new, new, kind)
  then
    return kind
  end
end

---An old view with its renamed keys as the new one has them.
---@param old_view table
---@param new_view table
---@param old? any
---@return table
function Matcher:renamed(old_view, new_view, old)
  local moves = self.renames[1]
    and (
      type(old) == "function" and renames.of_variables(self.renames, code.path_of(old), old_view, new_view)
      or type(old) ~= "function"
        and renames.of_keys(self.renames, old_view, new_view, modules.is_globals(old))
    )
  return moves and renames.move_keys(views.translated(old_view, {}), moves) or old_view
end

function Matcher:pair(old, new)
  self:take(old, new, self:may_pair(old, new))
end

---@param kind Kind?
function Matcher:take(old, new, kind)
  if kind then
    local queue, length = self.queue, self.queued
    self.to_base[new], self.taken[old], self.queued = old, true, length + 3
    -- Queue the views too: looking them up again later would miss the CPU cache.
    queue[length + 1], queue[length + 2], queue[length + 3] = self.base.views[old], self.new.views[new], new
  end
  if kind == "entity" and self.new.views[new][entities.CAMERA] then
    self:pair(self.base.views[old][entities.CAMERA], self.new.views[new][entities.CAMERA])
    self:pair(self.base.views[old][entities.HUD], self.new.views[new][entities.HUD])
  end
end

---The fraction of keys at which two views agree, from 0 to 1. Values that are objects agree if their types do.
---@param ignored? table<any, true>
---@return number
function Matcher:similarity(old, new, ignored)
  local new_view, alike, all = self.new.views[new], 1, 1
  local old_view = self:renamed(self.base.views[old], new_view, old)
  for key, value in next, new_view do
    if not IS_OBJECT[type(key)] then
      local other = old_view[key]
      local is_alike = views.same(other, value)
        or (IS_OBJECT[type(value)] and type(other) == type(value))
        or ignored and ignored[key]
      all, alike = all + 1, alike + (is_alike and 1 or 0)
    end
  end
  for key in next, old_view do
    all = all + (new_view[key] == nil and not IS_OBJECT[type(key)] and 1 or 0)
  end
  return alike / all
end

---@param graph BuildGraph
---@param own table
---@param traits? Traits With `prefix` and `depth`, for a table that an item holds.
---@param prefix? string
---@param depth? integer
---@return Traits
local function traits_of(graph, own, traits, prefix, depth)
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
        traits_of(graph, graph.views[value], traits, key .. ".", depth + 1)
      end
    end
  end
  return traits
end

---@param old table
---@param new table
---@param is_alone boolean
---@return boolean
function Matcher:are_different_entities(old, new, is_alone)
  local a, b = self.base.views[old], self.new.views[new]
  local has_moved = a[entities.X] ~= b[entities.X] or a[entities.Y] ~= b[entities.Y]
  if a.name and b.name then
    return has_moved and a.name ~= b.name
  end
  return has_moved and is_alone and entity_kind(self.base, old) ~= entity_kind(self.new, new)
end

---@param olds any[]
---@param news any[]
---@param kind Kind
function Matcher:pair_alike(olds, news, kind)
  local index_of = {}
  ---@type Lists
  local lists = {
    olds = {},
    news = {},
    old_of = {},
    is_taken = {},
    is_in_play = function(old)
      return kind ~= "table" and not self.play.is_destroyed[olds[old]]
    end,
    are_strangers = function(old, new)
      return kind == "entity" and self:are_different_entities(olds[old], news[new], #news == 1)
    end,
  }
  for index, old in ipairs(olds) do
    local own = self:renamed(self.base.views[old], self.new.views[news[math.min(index, #news)]], old)
    lists.olds[index], lists.is_taken[index], index_of[old] =
      traits_of(self.base, own), self.taken[old], index
  end
  for index, new in ipairs(news) do
    lists.news[index] = traits_of(self.new, self.new.views[new])
    if self.to_base[new] then
      lists.old_of[index] = index_of[self.to_base[new]] or false
    end
  end
  likeness.pair(lists)
  for index, new in ipairs(news) do
    self:pair(olds[lists.old_of[index]], new)
  end
end

---All the entities that were made by the same lines as those in a list, if they all were.
---@param graph BuildGraph
---@param list table[]
---@return table[]
function Matcher:with_siblings(graph, list)
  local origin = graph.origins[list[1]]
  for _, entity in ipairs(list) do
    if graph.origins[entity] ~= origin or not origin then
      return list
    end
  end
  if not self.siblings[graph] then
    self.siblings[graph] = {}
    for _, entity in ipairs(graph.entities) do
      local siblings = self.siblings[graph][graph.origins[entity]] or {}
      self.siblings[graph][graph.origins[entity]], siblings[#siblings + 1] = siblings, entity
    end
  end
  return self.siblings[graph][origin]
end

---Whether the tables that two views hold have the same plain values.
---@param old_view table
---@param new_view table
---@param depth integer
---@return boolean
function Matcher:holds_the_same(old_view, new_view, depth)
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
    elseif depth < TRAIT_DEPTH and not IS_OBJECT[type(key)] and made_kind(self.new, value) == "table" then
      if
        made_kind(self.base, other) == "table"
        and not self:holds_the_same(self.base.views[other], self.new.views[value], depth + 1)
      then
        return false
      end
    end
  end
  return true
end

---Whether two lists of one length are equal, apart from constants that the edit has changed in every item.
---@param olds any[]
---@param news any[]
---@return boolean
function Matcher:keeps_order(olds, news)
  local first_old, first_new = self.base.views[olds[1]], self.new.views[news[1]]
  local constants = {}
  for key, value in next, #news > 1 and first_new or {} do
    constants[key] = not IS_OBJECT[type(value)] and not views.same(first_old[key], value) or nil
  end
  for index, new in ipairs(news) do
    local old_view, new_view = self.base.views[olds[index]], self.new.views[new]
    for key in next, constants do
      if not views.same(old_view[key], first_old[key]) or not views.same(new_view[key], first_new[key]) then
        return false
      end
    end
    if
      self:similarity(olds[index], new, constants) < 1
      or #news > 1 and not self:holds_the_same(old_view, new_view, 0)
    then
      return false
    end
  end
  return true
end

---Pairs two versions of a list of objects of one kind, some of which may be matched already.
---@param olds any[]
---@param news any[]
function Matcher:pair_lists(olds, news)
  local kind = olds[1] and news[1] and made_kind(self.new, news[1])
  if not kind then
    return
  end
  local is_record = kind == "table" or kind == "entity"
  local in_order = #olds == #news and (#news == 1 and not is_record or self:keeps_order(olds, news))
  if not in_order and kind == "entity" then
    self:pair_alike(self:with_siblings(self.base, olds), self:with_siblings(self.new, news), kind)
  elseif not in_order then
    self:pair_alike(olds, news, kind)
  end
  local next_old = 1
  for _, new in ipairs((in_order or not is_record) and news or {}) do
    while self.taken[olds[next_old] or false] do
      next_old = next_old + 1
    end
    self:pair(olds[next_old], new)
  end
end

---Groups the unmatched objects by a key, and pairs within each group.
---@param olds any[]
---@param news any[]
---@param key_of fun(graph: BuildGraph, object: any): any
function Matcher:pair_groups(olds, news, key_of)
  local groups, order = {}, {}
  for _, new in ipairs(news) do
    local key = not self.to_base[new] and made_kind(self.new, new) and key_of(self.new, new)
    if key and not groups[key] then
      groups[key] = { olds = {} }
      order[#order + 1] = groups[key]
    end
    if key then
      table.insert(groups[key], new)
    end
  end
  for _, old in ipairs(order[1] and olds or {}) do
    local group = not self.taken[old]
      and made_kind(self.base, old)
      and groups[key_of(self.base, old) or false]
    if group then
      table.insert(group.olds, old)
    end
  end
  for _, group in ipairs(order) do
    self:pair_lists(group.olds, group)
  end
end

---Pairs the objects that are the only ones with their key, counting those that are matched already.
---@param olds any[]
---@param news any[]
---@param key_of fun(graph: BuildGraph, object: any): any
function Matcher:pair_unique(olds, news, key_of)
  local function index(graph, list)
    local by_key = {}
    for _, object in ipairs(list) do
      local key = key_of(graph, object) or false
      by_key[key] = by_key[key] == nil and object
    end
    return by_key
  end
  local left = Matcher.unmatched(news, self.to_base)
  if left[1] and Matcher.unmatched(olds, self.taken)[1] then
    local old_by_key, new_by_key = index(self.base, olds), index(self.new, news)
    for _, new in ipairs(left) do
      local key = key_of(self.new, new)
      self:pair(key and new_by_key[key] and old_by_key[key] or nil, new)
    end
  end
end

---@param list any[]
---@param paired table
---@return any[]
local function unmatched(list, paired)
  local found = {}
  for _, object in ipairs(list) do
    if not paired[object] then
      found[#found + 1] = object
    end
  end
  return found
end

Matcher.traits_of = traits_of
Matcher.made_kind, Matcher.entity_kind, Matcher.unmatched = made_kind, entity_kind, unmatched

return Matcher
