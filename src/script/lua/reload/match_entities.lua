-- Matches entities, handlers and runs. Scripts need not keep a reference to these, so they are matched by origin: an
-- entity by its name and the call stack that created it, and a handler or run by its owner, code and event or queue.

local Matcher = require("reload/matcher")
local bindings = require("bindings")
local code = require("reload/code")
local entities = require("reload/entities")
local journal = require("core/journal")
local views = require("reload/view")

local match_key_of, unmatched = Matcher.match_key_of, Matcher.unmatched

local match_entities = journal.exclude_from_snapshot {}

---The key functions that identify an entity, most reliable first: name and call stack, name, call stack, innermost
---line. Old line numbers are mapped to the edited files.
---@param base BuildGraph
---@return function[] keys, function lines
function match_entities.keys(base)
  local cache = { [true] = {}, [false] = {} }
  local function lines(graph, handle)
    local origin, is_old = graph.origins[handle] or "", graph == base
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
    return function(graph, handle)
      local name = graph.views[handle].name
      local match_key = (name or select_lines) and match_key_of(graph, handle, "entity")
      if not match_key or entities.is_camera_or_hud(graph, handle, match_key) then
        return nil
      end
      return match_key
        .. "|"
        .. (with_name and name or "")
        .. "|"
        .. (select_lines and select_lines(lines(graph, handle)) or "")
    end
  end
  local function first_line(all)
    return string.match(all, "[^\n]*")
  end
  return { key(true, tostring), key(true), key(false, tostring), key(false, first_line) }, lines
end

---@param matcher Matcher
---@param olds table[]
---@param news table[]
function match_entities.pair_entities(matcher, olds, news)
  for _, key_of in ipairs(matcher.entity_keys) do
    olds, news = unmatched(olds, matcher.taken), unmatched(news, matcher.to_base)
    if not olds[1] or not news[1] then
      return
    end
    matcher:pair_groups(olds, news, key_of)
  end
end

---Fast path: most entities are unchanged and keep their index from the start or the end, so they need no grouping.
---@param matcher Matcher
function match_entities.pair_unchanged_entities(matcher)
  local base, new, to_base, taken = matcher.base, matcher.new, matcher.to_base, matcher.taken
  local offset, growth = 0, #new.entities - #base.entities
  local function is_unchanged(old, handle)
    return old
      and not taken[old]
      and views.translates_to(base.views[old], new.views[handle], to_base)
      and matcher.lines_of(base, old) == matcher.lines_of(new, handle)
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

---Fast path: most handlers and runs come in the same order in both builds, so they need no grouping.
---@param matcher Matcher
function match_entities.pair_unchanged_activities(matcher)
  local olds, news, next_old, next_new, last_owner =
    matcher.base.activities, matcher.new.activities, 1, 1, nil
  while olds[next_old] and news[next_new] do
    local old, new = matcher.base.views[olds[next_old]], matcher.new.views[news[next_new]]
    local owner = matcher.to_base[new.owner] or new.owner
    if old.owner == owner then
      if
        old.event == new.event
        and old.queue == new.queue
        and old.numbers == new.numbers
        and code_of(old) == code_of(new)
      then
        matcher:pair(olds[next_old], news[next_new])
      end
      next_old, next_new, last_owner = next_old + 1, next_new + 1, owner
    elseif old.owner == last_owner or (old.owner and not matcher.taken[old.owner]) then
      next_old = next_old + 1
    else
      next_new = next_new + 1
    end
  end
end

---@param matcher Matcher
function match_entities.pair_activities(matcher)
  local olds, news =
    unmatched(matcher.base.activities, matcher.taken), unmatched(matcher.new.activities, matcher.to_base)
  local numbers, count = {}, 0
  local function number(value)
    count = count + 1
    numbers[value] = numbers[value] or count
    return numbers[value]
  end
  for _, by_code in ipairs { true, false } do
    matcher:pair_groups(olds, news, function(graph, subject)
      local view = graph.views[subject]
      local owner = graph == matcher.new and matcher.to_base[view.owner] or view.owner
      -- A timer with different code is a different timer, and must not inherit the old one's expiry.
      if by_code or view.queue ~= bindings.queues.timers then
        return number(owner) .. " " .. number(by_code and code_of(view)) .. " " .. (view.event or view.queue)
      end
    end)
  end
end

return match_entities
