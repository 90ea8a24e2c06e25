-- Matches what is left over by the name of the variable or the key that holds it: upvalues whose closures were all
-- replaced, and tables that have moved from one holder to another, as when `bag` becomes `hero.bag`. A record that
-- has moved to another list is known by its label.

local Matcher = require("reload/matcher")
local code = require("reload/code")
local journal = require("core/journal")
local likeness = require("reload/likeness")
local match_lists = require("reload/match_lists")
local paths = require("reload/paths")
local upvalues = require("reload/upvalues")
local views = require("reload/view")

local match_variables = journal.exclude_from_snapshot {}

---@param graph BuildGraph
---@param kind Kind
---@param paired? table Leaves out its keys.
---@return any[]
local function made_of_kind(graph, kind, paired)
  local found, meta = {}, views.OF_KIND[kind]
  for object, own in pairs(graph.views) do
    if getmetatable(own) == meta and not (paired and paired[object]) and not graph.before[object] then
      found[#found + 1] = object
    end
  end
  return found
end

---@param graph BuildGraph
---@param cell userdata
---@return string
local function name_of(graph, cell)
  return graph.dropped and graph.dropped.names[cell] or paths.name_of_cell(graph.views[cell])
end

---@param matcher Matcher
---@param graph BuildGraph
---@param cell userdata
---@return string name, string path Both as the edited files have them.
local function place_of(matcher, graph, cell)
  local own = graph.views[cell]
  local name, path = name_of(graph, cell), code.path_of(own[2])
  for _, rename in ipairs(graph == matcher.base and matcher.renames or {}) do
    if rename.old == name and rename.path == path and (rename.is_total or rename.is_fresh) then
      return rename.new, code.renamed(path)
    end
  end
  return name, code.renamed(path)
end

---@param matcher Matcher
---@param olds? userdata[] By default, the old graph's.
function match_variables.pair_cells(matcher, olds)
  local left, is_wanted = made_of_kind(matcher.new, "cell", matcher.to_base), {}
  if not left[1] then
    return
  end
  for _, cell in ipairs(left) do
    is_wanted[paths.name_of_cell(matcher.new.views[cell])] = true
  end
  local news = made_of_kind(matcher.new, "cell")
  olds = olds or made_of_kind(matcher.base, "cell")
  local function by_file(graph, cell)
    if matcher.renames[1] or is_wanted[name_of(graph, cell)] then
      return table.concat({ place_of(matcher, graph, cell) }, " ")
    end
  end
  matcher:pair_unique(olds, news, by_file)
  -- The variable of a loop has many cells, and a leftover one does not belong to the next item.
  local count = {}
  for _, cell in ipairs(news) do
    local key = by_file(matcher.new, cell) or false
    count[key] = (count[key] or 0) + 1
  end
  matcher:pair_unique(
    Matcher.unmatched(olds, matcher.taken),
    Matcher.unmatched(left, matcher.to_base),
    function(graph, cell)
      local key = by_file(graph, cell)
      return key and (count[key] or 1) == 1 and (place_of(matcher, graph, cell))
    end
  )
end

---Matches the upvalues that closures use again, after an earlier edit stopped using them.
---@param matcher Matcher
function match_variables.pair_former_cells(matcher)
  for _, fn in ipairs(matcher.new.closures) do
    for name, former in pairs(upvalues.former(matcher.to_base[fn])) do
      matcher:pair(debug.upvalueid(former.holder, former.index), matcher.new.views[fn][name])
    end
  end
end

---@param graph BuildGraph
---@param left table[]
---@param is_unlike table<table, true>
---@return table<table, string> # The name under which each is held, unless that is by an unmatched item of a list.
local function names_of(graph, left, is_unlike)
  local is_left, names = {}, {}
  for _, object in ipairs(left) do
    is_left[object] = not is_unlike[object]
  end
  for object, own in pairs(graph.views) do
    local kind = views.kind(own)
    if kind == "cell" and is_left[own[1] or false] then
      names[own[1]] = paths.name_of_cell(own)
    elseif kind == "table" and not is_unlike[object] then
      for key, value in next, own do
        if type(key) == "string" and is_left[value] and (not names[value] or key < names[value]) then
          names[value] = key
        end
      end
    end
  end
  return names
end

---@param matcher Matcher
function match_variables.pair_moved_tables(matcher)
  local news = made_of_kind(matcher.new, "table", matcher.to_base)
  local olds = news[1] and made_of_kind(matcher.base, "table", matcher.taken)
  if olds and olds[1] then
    local names = {
      [matcher.base] = names_of(matcher.base, olds, matcher.is_unlike),
      [matcher.new] = names_of(matcher.new, news, matcher.is_unlike),
    }
    matcher:pair_unique(olds, news, function(graph, object)
      return names[graph][object]
    end)
    matcher:pair_unique(
      Matcher.unmatched(olds, matcher.taken),
      Matcher.unmatched(news, matcher.to_base),
      function(graph, object)
        return likeness.label_of(match_lists.traits_of(graph, graph.views[object]))
      end
    )
  end
end

return match_variables
