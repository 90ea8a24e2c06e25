-- The state of a matching between two build graphs, and the pairing operations that apply to every kind of object.

local code = require("reload/code")
local entities = require("reload/entities")
local journal = require("core/journal")
local match_by_value = require("reload/match_by_value")
local snapshot = require("reload/snapshot")
local store = require("entity/store")
local views = require("reload/view")

local IS_OBJECT = snapshot.IS_OBJECT

---@class Matches
---@field to_base table<any, any> From each matched new object to its old one.
---@field taken table<any, true> The old objects that have a match.

---@class Matcher: Matches
---@field base BuildGraph
---@field new BuildGraph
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

---The key that two objects must share in order to match.
---@param graph BuildGraph
---@param object any
---@param kind Kind
---@return any
local function match_key_of(graph, object, kind)
  if kind == "closure" then
    return code.identity_of(object)
  elseif kind == "class" then
    return graph.class_info[object].kind
  elseif kind == "entity" then
    local view = graph.views[object]
    local class = view[entities.CLASS]
    return (graph.class_info[class] or store.class_info[class]).kind + (view[entities.IS_DEAD] and 0.5 or 0)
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
    and match_key_of(self.base, old, kind) == match_key_of(self.new, new, kind)
  then
    return kind
  end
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
---@return number
function Matcher:similarity(old, new)
  local old_view, new_view, alike, all = self.base.views[old], self.new.views[new], 1, 1
  for key, value in next, new_view do
    if not IS_OBJECT[type(key)] then
      local other = old_view[key]
      local is_alike = views.same(other, value) or (IS_OBJECT[type(value)] and type(other) == type(value))
      all, alike = all + 1, alike + (is_alike and 1 or 0)
    end
  end
  for key in next, old_view do
    all = all + (new_view[key] == nil and not IS_OBJECT[type(key)] and 1 or 0)
  end
  return alike / all
end

---@param graph BuildGraph
---@param list any[]
---@return table[]
local function views_of(graph, list)
  local found = {}
  for index, object in ipairs(list) do
    found[index] = graph.views[object]
  end
  return found
end

---Pairs objects with the same origin: by value if some were added, removed or reordered, and otherwise in order.
---@param olds any[]
---@param news any[]
---@param only_by_value? boolean
function Matcher:pair_lists(olds, news, only_by_value)
  local in_order = #olds == #news
  for index = 1, in_order and #news > 1 and #news or 0 do
    in_order = in_order and self:similarity(olds[index], news[index]) == 1
  end
  if not in_order and olds[1] then
    for index, old_index in pairs(match_by_value.find(views_of(self.base, olds), views_of(self.new, news))) do
      self:pair(olds[old_index], news[index])
    end
  end
  local next_old = 1
  for _, new in ipairs(only_by_value and {} or news) do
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
---@param only_single? boolean Pair only the groups that have exactly one old and one new object.
function Matcher:pair_groups(olds, news, key_of, only_single)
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
    if not only_single or (#group == 1 and #group.olds == 1) then
      self:pair_lists(group.olds, group)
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

Matcher.made_kind, Matcher.match_key_of, Matcher.unmatched = made_kind, match_key_of, unmatched

return Matcher
