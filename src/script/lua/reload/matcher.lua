-- The state of a matching between two build graphs, and the pairing operations that apply to every kind of object.

local code = require("reload/code")
local entities = require("reload/entities")
local journal = require("core/journal")
local match_lists = require("reload/match_lists")
local modules = require("sandbox/modules")
local renames = require("reload/renames")
local snapshot = require("reload/snapshot")
local views = require("reload/view")

local IS_OBJECT = snapshot.IS_OBJECT
local made_kind, entity_kind = views.made_kind, entities.kind_in

---@class Matches
---@field to_base table<any, any> From each matched new object to its old one.
---@field taken table<any, true> The old objects that have a match.

---@class Matcher: Matches
---@field base BuildGraph
---@field new BuildGraph
---@field play Play
---@field renames Renames
---@field is_unlike table<any, true> The items of lists that were compared and left unmatched.
---@field rewritten function[] Pairs of an old and a new closure that have the same place but not the same code.
---@field siblings table<BuildGraph, table<string, table[]>> Entities by origin.
---@field found any[] Scratch space.
---@field queue any[] For each pair whose contents are yet to be matched: both views, and the new object.
---@field queued integer
---@field deferred { old: any, new: any, similarity: number, order: integer }[] Deferred candidate pairs.
---@field entity_keys function[]
---@field lines_of fun(graph: BuildGraph, entity: table): string
---@field keyed any[] New tables that have unmatched new objects as keys.
local Matcher = journal.exclude_from_snapshot {}
Matcher.__index = Matcher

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

Matcher.pair_lists = match_lists.pair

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

Matcher.unmatched = unmatched

return Matcher
