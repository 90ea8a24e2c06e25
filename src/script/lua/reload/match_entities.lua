-- Matches entities, handlers and runs. Scripts need not keep a reference to these, so they are matched by origin: an
-- entity by its name and the call stack that created it, and a handler or run by its owner, code and event or queue.

local Matcher = require("reload/matcher")
local bindings = require("bindings")
local code = require("reload/code")
local entities = require("reload/entities")
local journal = require("core/journal")
local likeness = require("reload/likeness")
local match_lists = require("reload/match_lists")
local views = require("reload/view")

local entity_kind, unmatched = entities.kind_in, Matcher.unmatched

local match_entities = journal.exclude_from_snapshot {}

---@alias EntityKey fun(graph: BuildGraph, entity: table): string?

---A key function that gives nothing for a camera or a hud, which is matched with its parent.
---@param key_of fun(graph: BuildGraph, entity: table, own: table): string|false|nil
---@param is_of_any_kind? boolean
---@return EntityKey
local function key(key_of, is_of_any_kind)
  return function(graph, entity)
    local own = graph.views[entity]
    local text, kind = key_of(graph, entity, own), entity_kind(graph, entity)
    if text and not entities.is_camera_or_hud(graph, entity, kind) then
      local sort = is_of_any_kind and entities.IS_INTERCHANGEABLE[kind] and "any" or kind
      return sort .. (own[entities.IS_DEAD] and "-" or "|") .. text
    end
  end
end

---@param graph BuildGraph
---@param own table
---@return string?
local function label_of(graph, own)
  local data = graph.views[own.data or false]
  local id = own.id or data and data.id
  return (type(id) == "string" or type(id) == "number") and (own.name or "") .. "#" .. id or own.name
end

---@param base BuildGraph
---@return fun(graph: BuildGraph, entity: table): string # Gives the lines that made an entity, in the edited files.
function match_entities.line_finder(base)
  local moved = {}
  return function(graph, entity)
    local origin = graph.origins[entity] or ""
    if graph == base and not moved[origin] then
      moved[origin] = code.moved_frames(origin)
    end
    return graph == base and moved[origin] or origin
  end
end

---The key functions that identify an entity, most reliable first: id, name and call stack; id and name; name; call
---stack; innermost line.
---@param lines fun(graph: BuildGraph, entity: table): string
---@return EntityKey[]
function match_entities.keys(lines)
  return {
    key(function(graph, entity, own)
      return (label_of(graph, own) or "") .. "|" .. lines(graph, entity)
    end),
    key(function(graph, _, own)
      return label_of(graph, own)
    end),
    key(function(_, _, own)
      return own.name
    end),
    key(lines),
    key(function(graph, entity)
      return string.match(lines(graph, entity), "[^\n]*")
    end),
  }
end

---@param matcher Matcher
---@param olds table[]
---@param news table[]
---@param keys? EntityKey[]
function match_entities.pair_entities(matcher, olds, news, keys)
  for _, key_of in ipairs(keys or matcher.entity_keys) do
    olds, news = unmatched(olds, matcher.taken), unmatched(news, matcher.to_base)
    if not olds[1] or not news[1] then
      return
    end
    matcher:pair_groups(olds, news, key_of)
  end
end

---Matches entities to those that recent edits removed, by name or by the text of their lines.
---@param matcher Matcher
---@param gone Dropped
function match_entities.pair_returning(matcher, gone)
  local texts = {}
  local function text_of(graph, entity)
    local origin = graph == matcher.new and graph.origins[entity]
    if origin and not texts[origin] then
      texts[origin] = code.text_of_frames(origin, true)
    end
    return texts[origin] or gone.origins[entity]
  end
  match_entities.pair_entities(
    matcher,
    gone.lists.entity,
    matcher.new.entities,
    { key(text_of), matcher.entity_keys[2] }
  )
end

---Matches the entities whose lines or kind have changed beyond recognition, by their name or their place.
---@param matcher Matcher
function match_entities.pair_refactored(matcher)
  local numbers, count = {}, 0
  local function parent_of(graph, own)
    local parent = own[entities.PARENT] or false
    parent = graph == matcher.new and matcher.to_base[parent] or parent
    count = count + 1
    numbers[parent] = numbers[parent] or count
    return numbers[parent]
  end
  local function place_of(own)
    return (own[entities.X] or own[entities.Y])
      and string.format("%a %a", own[entities.X] or 0, own[entities.Y] or 0)
  end
  local keys = {
    key(function(graph, _, own)
      return label_of(graph, own)
    end, true),
    key(function(graph, entity)
      return string.match(matcher.lines_of(graph, entity), "[^\n]*")
    end, true),
    key(function(graph, _, own)
      return parent_of(graph, own) .. " " .. likeness.signature(match_lists.traits_of(graph, own))
    end),
    key(function(graph, _, own)
      return place_of(own) and parent_of(graph, own) .. " " .. place_of(own)
    end),
    key(function(_, _, own)
      return place_of(own) and place_of(own) .. " " .. tostring(own[entities.WIDTH])
    end, true),
  }
  match_entities.pair_entities(matcher, matcher.base.entities, matcher.new.entities, keys)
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
---@param olds table[]
---@param needs_same_code? boolean
function match_entities.pair_activities(matcher, olds, needs_same_code)
  local news = unmatched(matcher.new.activities, matcher.to_base)
  olds = news[1] and unmatched(olds, matcher.taken) or {}
  local numbers, count = {}, 0
  local function number(value)
    count = count + 1
    numbers[value] = numbers[value] or count
    return numbers[value]
  end
  for _, by_code in ipairs(needs_same_code and { true } or { true, false }) do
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
