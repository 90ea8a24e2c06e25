-- Decides which object of a new build is which of the old one.
--
-- Any answer gives the edited game when nothing has been played. A better one keeps more of what has.

local code = require("reload/code")
local entities = require("reload/entities")
local host = require("host")
local journal = require("journal")
local moment = require("reload/moment")
local store = require("store")
local table_new = require("table.new")
local twins = require("reload/twins")
local views = require("reload/view")

local IS_OBJECT = moment.IS_OBJECT

local match = journal.fix {}

---@class Matches
---@field to_base table<any, any>
---@field taken table<any, true> The old objects that have a match.

---@class Matcher: Matches
---@field base Product
---@field new Product
---@field queue any[] For each pair whose contents are yet to be matched: both views, and the new object.
---@field queued integer
---@field doubtful { old: any, new: any, likeness: number, order: integer }[] In the same place, but not alike.
---@field entity_keys function[]
---@field lines_of fun(product: Product, entity: table): string
---@field keyed any[] New tables that have other new objects as keys.
local Matcher = {}
Matcher.__index = Matcher

---The kind of an object that a build made; nothing for anything else.
---@param product Product
---@param value any
---@return Kind?
local function made_kind(product, value)
  local view = product.views[value]
  return view and not product.before[value] and getmetatable(view).kind or nil
end

---What two objects must share to be one.
---@param product Product
---@param object any
---@param kind Kind
---@return any
local function nature_of(product, object, kind)
  if kind == "closure" then
    return code.identity_of(object)
  elseif kind == "class" then
    return product.natures[object].kind
  elseif kind == "entity" then
    local view = product.views[object]
    local class = view[entities.CLASS]
    return (product.natures[class] or store.natures[class]).kind + (view[entities.IS_DEAD] and 0.5 or 0)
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
    and nature_of(self.base, old, kind) == nature_of(self.new, new, kind)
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
    -- The views are at hand now, and looking them up later would miss the cache.
    queue[length + 1], queue[length + 2], queue[length + 3] = self.base.views[old], self.new.views[new], new
  end
  if kind == "entity" and self.new.views[new].camera then
    self:pair(self.base.views[old].camera, self.new.views[new].camera)
    self:pair(self.base.views[old].hud, self.new.views[new].hud)
  end
end

---The share of their plain values that two objects have in common, from 0 to 1.
---@return number
function Matcher:likeness(old, new)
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

---@param product Product
---@param list any[]
---@return table[]
local function views_of(product, list)
  local found = {}
  for index, object in ipairs(list) do
    found[index] = product.views[object]
  end
  return found
end

---Pairs objects that came about in the same way: by their values if some came, went or changed places, and
---otherwise in order.
---@param olds any[]
---@param news any[]
---@param only_twins? boolean
function Matcher:pair_lists(olds, news, only_twins)
  local in_order = #olds == #news
  for index = 1, in_order and #news > 1 and #news or 0 do
    in_order = in_order and self:likeness(olds[index], news[index]) == 1
  end
  if not in_order and olds[1] then
    for index, twin in pairs(twins.find(views_of(self.base, olds), views_of(self.new, news))) do
      self:pair(olds[twin], news[index])
    end
  end
  local next_old = 1
  for _, new in ipairs(only_twins and {} or news) do
    while self.taken[olds[next_old] or false] do
      next_old = next_old + 1
    end
    self:pair(olds[next_old], new)
  end
end

---Groups what is still free by a key, and pairs within each group.
---@param olds any[]
---@param news any[]
---@param key_of fun(product: Product, object: any): any
---@param only_single? boolean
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

---The ways to know an entity, the surest first: by its name and by the lines that made it.
---@param base Product
---@return function[] keys, function lines
local function entity_keys(base)
  local cache = { [true] = {}, [false] = {} }
  local function lines(product, handle)
    local origin, is_old = product.origins[handle] or "", product == base
    if not cache[is_old][origin] then
      local frames = {}
      for path, line in string.gmatch(origin, "([^\n]+):(%d+)\n") do
        frames[#frames + 1] = is_old and code.moved_line(path, tonumber(line) or 0) or path .. ":" .. line
      end
      cache[is_old][origin] = table.concat(frames, "\n")
    end
    return cache[is_old][origin]
  end
  local function key(with_name, select_lines)
    return function(product, handle)
      local name = product.views[handle].name
      local nature = (name or select_lines) and nature_of(product, handle, "entity")
      if not nature or entities.is_part(product, handle, nature) then
        return nil
      end
      return nature
        .. "|"
        .. (with_name and name or "")
        .. "|"
        .. (select_lines and select_lines(lines(product, handle)) or "")
    end
  end
  local function first_line(all)
    return string.match(all, "[^\n]*")
  end
  return { key(true, tostring), key(true), key(false, tostring), key(false, first_line) }, lines
end

---@param list any[]
---@param paired table
---@return any[]
local function free(list, paired)
  local found = {}
  for _, object in ipairs(list) do
    if not paired[object] then
      found[#found + 1] = object
    end
  end
  return found
end

---@param olds table[]
---@param news table[]
function Matcher:pair_entities(olds, news)
  for _, key_of in ipairs(self.entity_keys) do
    olds, news = free(olds, self.taken), free(news, self.to_base)
    if not olds[1] or not news[1] then
      return
    end
    self:pair_groups(olds, news, key_of)
  end
end

---Most entities are just as they were, and as far from the first or from the last. They need no grouping.
function Matcher:pair_unchanged_entities()
  local base, new, to_base, taken = self.base, self.new, self.to_base, self.taken
  local offset, growth = 0, #new.entities - #base.entities
  local function is_unchanged(old, handle)
    return old
      and not taken[old]
      and views.translates_to(base.views[old], new.views[handle], to_base)
      and self.lines_of(base, old) == self.lines_of(new, handle)
  end
  for index, handle in ipairs(new.entities) do
    if not to_base[handle] then
      local old = base.entities[index - offset]
      local is_found = is_unchanged(old, handle)
      if not is_found and offset ~= growth and is_unchanged(base.entities[index - growth], handle) then
        old, offset, is_found = base.entities[index - growth], growth, true
      end
      if is_found then
        to_base[handle], taken[old] = old, true
      end
    end
  end
end

---@param view table
---@return any
local function code_of(view)
  local fn = view[1]
  return type(fn) == "function" and getfenv(fn) ~= _G and code.identity_of(fn) or fn == false
end

---Most handlers and runs come in the same order in both builds, and need no grouping.
function Matcher:pair_unchanged_activities()
  local olds, news, next_old, next_new, last_owner = self.base.activities, self.new.activities, 1, 1, nil
  while olds[next_old] and news[next_new] do
    local old, new = self.base.views[olds[next_old]], self.new.views[news[next_new]]
    local owner = self.to_base[new.owner] or new.owner
    if old.owner == owner then
      if
        old.event == new.event
        and old.queue == new.queue
        and old.numbers == new.numbers
        and code_of(old) == code_of(new)
      then
        self:pair(olds[next_old], news[next_new])
      end
      next_old, next_new, last_owner = next_old + 1, next_new + 1, owner
    elseif old.owner == last_owner or (old.owner and not self.taken[old.owner]) then
      next_old = next_old + 1
    else
      next_new = next_new + 1
    end
  end
end

function Matcher:pair_activities()
  local olds, news = free(self.base.activities, self.taken), free(self.new.activities, self.to_base)
  local numbers, count = {}, 0
  local function number(value)
    count = count + 1
    numbers[value] = numbers[value] or count
    return numbers[value]
  end
  for _, by_code in ipairs { true, false } do
    self:pair_groups(olds, news, function(product, subject)
      local view = product.views[subject]
      local owner = product == self.new and self.to_base[view.owner] or view.owner
      -- A timer with other code is another timer, which must not inherit the end of the old one.
      if by_code or view.queue ~= host.queues.timers then
        return number(owner) .. " " .. number(by_code and code_of(view)) .. " " .. (view.event or view.queue)
      end
    end)
  end
end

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
