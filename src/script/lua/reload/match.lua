-- Decides which object of a new build is which of the old one.
--
-- Any answer gives the edited game when nothing has been played. A better one keeps more of what has.

local code = require("reload/code")
local entities = require("reload/entities")
local host = require("host")
local journal = require("journal")
local moment = require("reload/moment")
local objects = require("reload/objects")
local store = require("store")

local IS_OBJECT = moment.IS_OBJECT

local match = journal.fix {}

---@class Matcher
---@field base Product
---@field new Product
---@field to_base table<any, any>
---@field taken table<any, true>
---@field queue any[] New objects whose contents are yet to be matched.
---@field doubtful { old: any, new: any, likeness: number }[] In the same place, but not alike.
---@field entity_keys function[]
---@field keyed any[] New tables that have other new objects as keys.
local Matcher = {}
Matcher.__index = Matcher

---The kind of an object that a build made; nothing for anything else.
---@param product Product
---@param value any
---@return Kind?
local function made_kind(product, value)
  return value ~= nil and product.views[value] and not product.before[value] and product.kinds[value] or nil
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
  local kind = old ~= nil and not self.taken[old] and not self.to_base[new] and made_kind(self.new, new)
  if
    kind
    and kind == made_kind(self.base, old)
    and nature_of(self.base, old, kind) == nature_of(self.new, new, kind)
  then
    return kind
  end
end

function Matcher:pair(old, new)
  local kind = self:may_pair(old, new)
  if kind then
    self.to_base[new], self.taken[old], self.queue[#self.queue + 1] = old, true, new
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
      local is_alike = objects.same(other, value) or (self.new.views[value] and type(other) == type(value))
      all, alike = all + 1, alike + (is_alike and 1 or 0)
    end
  end
  for key in next, old_view do
    all = all + (new_view[key] == nil and not IS_OBJECT[type(key)] and 1 or 0)
  end
  return alike / all
end

---@param view table
---@return string
local function signature(view)
  local pieces = {}
  for key, value in next, view do
    if not IS_OBJECT[type(key)] then
      local is_plain = type(value) ~= "userdata" and not IS_OBJECT[type(value)]
      pieces[#pieces + 1] = tostring(key) .. "=" .. (is_plain and tostring(value) or "")
    end
  end
  table.sort(pieces)
  return table.concat(pieces, ",")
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
  if not in_order then
    local waiting, twins, count = {}, {}, 0
    for index = #olds, 1, -1 do
      local key = signature(self.base.views[olds[index]])
      waiting[key] = waiting[key] or {}
      table.insert(waiting[key], olds[index])
    end
    for index, new in ipairs(news) do
      twins[index] = table.remove(waiting[signature(self.new.views[new])] or {})
      count = count + (twins[index] and 1 or 0)
    end
    for index, twin in pairs((#olds ~= #news or count == #news) and twins or {}) do
      self:pair(twin, news[index])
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
---@return function[]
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
      local name, nature = product.views[handle].name, nature_of(product, handle, "entity")
      if entities.is_part(product, handle) or (not name and not select_lines) then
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
  return { key(true, tostring), key(true), key(false, tostring), key(false, first_line) }
end

---@param olds table[]
---@param news table[]
function Matcher:pair_entities(olds, news)
  for _, key_of in ipairs(self.entity_keys) do
    self:pair_groups(olds, news, key_of)
  end
end

function Matcher:pair_activities()
  local numbers, count = {}, 0
  local function number(value)
    count = count + 1
    numbers[value] = numbers[value] or count
    return numbers[value]
  end
  for _, by_code in ipairs { true, false } do
    self:pair_groups(self.base.activities, self.new.activities, function(product, subject)
      local view = product.views[subject]
      local owner, fn = product == self.new and self.to_base[view.owner] or view.owner, by_code and view[1]
      local code_key = type(fn) == "function" and getfenv(fn) ~= _G and code.identity_of(fn)
        or view[1] == false
      -- A timer with other code is another timer, which must not inherit the end of the old one.
      if by_code or view.queue ~= host.queues.timers then
        return number(owner) .. " " .. number(code_key) .. " " .. (view.event or view.queue)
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
    self:pair(old, new)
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
  local is_shifted, is_keyed = false, false
  for key, value in next, new_view do
    if self.new.views[key] and not self.new.before[key] then
      is_keyed = is_keyed or not self.to_base[key]
      key = self.to_base[key] or key
    end
    if self.new.views[value] then
      is_shifted = self:propose(old_view[key], value) and type(key) == "number" or is_shifted
    end
  end
  if is_shifted then
    self:pair_lists(listed_tables(self.base, old_view), listed_tables(self.new, new_view), true)
  end
  self.keyed[#self.keyed + 1] = is_keyed and new or nil
end

function Matcher:drain()
  while self.queue[1] do
    local queue = self.queue
    self.queue = {}
    for _, new in ipairs(queue) do
      local old = self.to_base[new]
      if self.new.children[new] and self.base.children[old] then
        self:pair_entities(self.base.children[old], self.new.children[new])
      end
      self:walk(self.base.views[old], self.new.views[new], new)
    end
  end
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
      keys[#keys + 1] = made_kind(product, key) and product.kinds[key] ~= "entity" and key or nil
    end
    return keys
  end
  local function kind_of(product, object)
    return nature_of(product, object, product.kinds[object]) or product.kinds[object]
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
    for cell in pairs(product.holders) do
      cells[#cells + 1] = not is_paired[cell] and made_kind(product, cell) and cell or nil
    end
    return cells
  end
  local function name_of(product, cell)
    return (debug.getupvalue(product.holders[cell], product.holder_indices[cell]))
  end
  local olds, news = loose(self.base, self.taken), loose(self.new, self.to_base)
  self:pair_groups(olds, news, function(product, cell)
    return code.renamed(string.sub(debug.getinfo(product.holders[cell], "S").source, 2))
      .. " "
      .. name_of(product, cell)
  end, true)
  for _, cell in ipairs(news) do
    local holder = self.new.holders[cell]
    local old = self.to_base[holder]
    local name = old and debug.getupvalue(old, self.new.holder_indices[cell])
    if name and not self.to_base[cell] and not code.mentions(holder, name) then
      self:pair(self.base.views[old][name], cell)
    end
  end
end

---@param base Product
---@param new Product
---@param known table<any, any> Pairs that are certain, by their new object.
---@return table<any, any> to_base
function match.products(base, new, known)
  local self = setmetatable(
    { base = base, new = new, to_base = {}, taken = {}, queue = {}, doubtful = {}, keyed = {} },
    Matcher
  )
  self.entity_keys = entity_keys(base)
  for object, old in pairs(known) do
    self:pair(old, object)
  end
  self:pair(new.record, new.record)
  self:pair(base.views[new.record].scene, new.views[new.record].scene)
  self:pair_groups(base.entities, new.entities, self.entity_keys[2], true)
  for object in pairs(new.before) do
    if base.views[object] then
      self:walk(base.views[object], new.views[object], object)
    end
  end
  self:drain()
  local function roots(product)
    local list = {}
    for _, handle in ipairs(product.entities) do
      list[#list + 1] = not product.origins[product.views[handle][entities.PARENT] or false] and handle or nil
    end
    return list
  end
  self:pair_entities(roots(base), roots(new))
  self:drain()
  self:pair_entities(base.entities, new.entities)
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
  return self.to_base
end

return match
