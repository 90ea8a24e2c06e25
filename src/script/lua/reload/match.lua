-- Decides which object of a new build is which of the old one.
--
-- Any answer gives the edited game when nothing has been played. A better one keeps more of what has.

---@class Matcher
local Matcher = require("reload/matcher")
local code = require("reload/code")
local entities = require("reload/entities")
local entity_keys = require("reload/match_entities")
local journal = require("journal")
local moment = require("reload/moment")
local table_new = require("table.new")
local views = require("reload/view")

local IS_OBJECT = moment.IS_OBJECT
local made_kind, nature_of, free = Matcher.made_kind, Matcher.nature_of, Matcher.free

local match = journal.fix {}

---@param old any
---@param new any
---@return boolean is_doubtful
function Matcher:propose(old, new)
  local kind = self:may_pair(old, new)
  if not kind or kind == "activity" then
    return false
  end
  local likeness = (kind == "table" or kind == "class") and self:likeness(old, new)
    or kind == "entity" and 0
    or 1
  if likeness == 1 or rawequal(old, new) then
    self:take(old, new, kind)
    return false
  end
  self.doubtful[#self.doubtful + 1] = { old = old, new = new, likeness = likeness, order = #self.doubtful }
  return kind == "table"
end

---@param product Product
---@param view table
---@return table[]
local function listed_tables(product, view)
  local list = {}
  for _, item in ipairs(view) do
    list[#list + 1] = made_kind(product, item) == "table" and item or nil
  end
  return list
end

---Matches what two views hold under the same keys.
function Matcher:walk(old_view, new_view, new)
  if getmetatable(new_view) == views.OF_KIND.cell then
    self:propose(old_view[1], new_view[1])
    return
  end
  local is_shifted, is_keyed = false, false
  for key, value in next, new_view do
    if IS_OBJECT[type(key)] and self.new.views[key] and not self.new.before[key] then
      is_keyed = is_keyed or not self.to_base[key]
      key = self.to_base[key] or key
    end
    if type(value) ~= "number" and not self.to_base[value] and self.new.views[value] then
      is_shifted = self:propose(old_view[key], value) and type(key) == "number" or is_shifted
    end
  end
  if is_shifted then
    self:pair_lists(listed_tables(self.base, old_view), listed_tables(self.new, new_view), true)
  end
  self.keyed[#self.keyed + 1] = is_keyed and new or nil
end

---@param leaves_children? boolean
function Matcher:drain(leaves_children)
  local queue, at = self.queue, 0
  while at < self.queued do
    local new = queue[at + 3]
    local children = not leaves_children and self.new.children[new]
    if children and self.base.children[self.to_base[new]] then
      self:pair_entities(self.base.children[self.to_base[new]], children)
    end
    self:walk(queue[at + 1], queue[at + 2], new)
    at = at + 3
  end
  self.queued = 0
end

---Takes the doubtful pairs, the likest first.
function Matcher:settle()
  self:drain()
  while self.doubtful[1] do
    local doubtful = self.doubtful
    self.doubtful = {}
    table.sort(doubtful, function(a, b)
      return a.likeness > b.likeness or (a.likeness == b.likeness and a.order < b.order)
    end)
    for _, pair in ipairs(doubtful) do
      self:pair(pair.old, pair.new)
      self:drain()
    end
  end
end

---Objects that are keys, as in a set, have no place to be known by.
function Matcher:pair_keys()
  local function keys_of(product, view)
    local keys = {}
    for key in next, view do
      keys[#keys + 1] = made_kind(product, key) and made_kind(product, key) ~= "entity" and key or nil
    end
    return keys
  end
  local function kind_of(product, object)
    local kind = views.kind(product.views[object])
    return nature_of(product, object, kind) or kind
  end
  local done = {}
  for _, new in ipairs(self.keyed) do
    local old_view, new_view = self.base.views[self.to_base[new] or new], self.new.views[new]
    if not done[new] then
      done[new] = true
      self:pair_groups(keys_of(self.base, old_view), keys_of(self.new, new_view), kind_of)
      self:walk(old_view, new_view, new)
      self:settle()
    end
  end
end

---Variables whose closures were all replaced, and variables that were renamed.
function Matcher:pair_loose_cells()
  local function loose(product, is_paired)
    local cells = {}
    for object, view in pairs(product.views) do
      if
        getmetatable(view) == views.OF_KIND.cell
        and not is_paired[object]
        and not product.before[object]
      then
        cells[#cells + 1] = object
      end
    end
    return cells
  end
  local news = loose(self.new, self.to_base)
  self:pair_groups(news[1] and loose(self.base, self.taken) or {}, news, function(product, cell)
    local _, holder, index = unpack(product.views[cell], 1, 3)
    return code.renamed(string.sub(debug.getinfo(holder, "S").source, 2))
      .. " "
      .. debug.getupvalue(holder, index)
  end, true)
  for _, cell in ipairs(news) do
    local _, holder, index = unpack(self.new.views[cell], 1, 3)
    local old = self.to_base[holder]
    local name = old and debug.getupvalue(old, index)
    if name and not self.to_base[cell] and not code.mentions(holder, name) then
      self:pair(self.base.views[old][name], cell)
    end
  end
end

---@param base Product
---@param new Product
---@param known table<any, any> Pairs that are certain, by their new object.
---@return Matches
function match.products(base, new, known)
  local self = setmetatable({
    base = base,
    new = new,
    to_base = table_new(0, new.size),
    taken = table_new(0, new.size),
    queue = {},
    queued = 0,
    doubtful = {},
    keyed = {},
  }, Matcher)
  self.entity_keys, self.lines_of = entity_keys(base)
  for object, old in pairs(known) do
    self:pair(old, object)
  end
  self:pair(new.record, new.record)
  self:pair(base.views[new.record].scene, new.views[new.record].scene)
  for object in pairs(new.before) do
    if base.views[object] then
      self:walk(base.views[object], new.views[object], object)
    end
  end
  self:drain(true)
  self:pair_unchanged_entities()
  self:pair_groups(
    free(base.entities, self.taken),
    free(new.entities, self.to_base),
    self.entity_keys[2],
    true
  )
  for _, parent in ipairs(new.entities) do
    if new.children[parent] and self.to_base[parent] and base.children[self.to_base[parent]] then
      self:pair_entities(base.children[self.to_base[parent]], new.children[parent])
    end
  end
  self:drain()
  local function roots(product, paired)
    local list = {}
    for _, handle in ipairs(free(product.entities, paired)) do
      list[#list + 1] = not product.origins[product.views[handle][entities.PARENT] or false] and handle or nil
    end
    return list
  end
  self:pair_entities(roots(base, self.taken), roots(new, self.to_base))
  self:drain()
  self:pair_entities(base.entities, new.entities)
  self:pair_unchanged_activities()
  self:pair_activities()
  self:settle()
  self:pair_activities()
  self:pair_groups(base.closures, new.closures, function(_, fn)
    return code.identity_of(fn)
  end, true)
  self:settle()
  self:pair_loose_cells()
  self:settle()
  self:pair_keys()
  return self
end

return match
