-- Matches entities, and their handlers and runs. Nothing need hold these, so they are known by where they came from.

---@class Matcher
local Matcher = require("reload/matcher")
local code = require("reload/code")
local entities = require("reload/entities")
local host = require("host")
local journal = require("journal")
local views = require("reload/view")

local nature_of, free = Matcher.nature_of, Matcher.free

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

return journal.fix(entity_keys)
