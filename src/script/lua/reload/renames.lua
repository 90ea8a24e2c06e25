-- Judges which of an edit's substitutions of one name for another (src/script/source/renames.rs) are renames, and of
-- what. A variable is renamed if its declaration is. A key is renamed in a table whose two builds show it. In a table
-- that play made there is no such proof, so that goes by whether the old name is still used, and on what.

local bindings = require("bindings")
local classes = require("entity/classes")
local journal = require("core/journal")
local store = require("entity/store")
local view = require("reload/view")

local renames = journal.exclude_from_snapshot {}

local NONE = {}

---A word is a string that could be a name, such as `"idle"`.
---@alias Sort "variable"|"field"|"word"

---@class Substitution
---@field old string
---@field new string
---@field sort Sort
---@field is_declared boolean It is also made where a local variable is declared.
---@field lines integer[] In the old file.

---One occurrence of a name in the source.
---@class Use
---@field name string
---@field line integer
---@field sort Sort
---@field neighbours string[] The other keys of its table constructor, or of the same variable in the same function.

---A substitution in all the files that make it or, for a local variable, in one.
---@class Rename
---@field old string
---@field new string
---@field sort Sort
---@field path? string The file of a local variable.
---@field lines table<string, table<integer, true>> By path.
---@field count integer
---@field rank integer Its place in the list.
---@field is_total boolean Every use of the old name that is left has become the new one.
---@field is_reused boolean Another rename gives the old name to something else.
---@field elsewhere table<string, integer> By path: the first use of the old name in a file that is not edited.
---@field is_fresh boolean The new name was not used before.
---@field is_certain boolean It cannot be a change from one existing thing to another.
---@field renamed_with table<string, true> The keys that are used beside the old one where it was replaced.
---@field kept_with table<string, true> Those that are used beside it where it was not.

---The most frequent first.
---@class Renames: Rename[]
---@field by_old_name table<string, Rename[]>
---@field uncertain table<string, table<integer, true>> By path: the lines with a substitution that may be no rename.

---@alias Moves table<string, string> From old key to new.

---@param sources table<string, string> By path.
---@param names string[]
---@return table<string, { path: string, use: Use }[]> By name.
local function uses_of(sources, names)
  local found = {}
  for _, name in ipairs(names) do
    found[name] = {}
  end
  for path, source in pairs(sources) do
    local present = {}
    for name in pairs(found) do
      present[#present + 1] = string.find(source, name, 1, true) and name or nil
    end
    for _, use in ipairs(present[1] and bindings.uses_of_names(source, present) or {}) do
      table.insert(found[use.name], { path = path, use = use })
    end
  end
  return found
end

---@param rename Rename
---@param uses { path: string, use: Use }[]
---@param path? string
---@return { path: string, use: Use }[]
local function in_scope(rename, uses, path)
  local found = {}
  for _, entry in ipairs(uses) do
    found[#found + 1] = entry.use.sort == rename.sort and (path or entry.path) == entry.path and entry or nil
  end
  return found
end

---@param substitutions table<string, Substitution[]> By old path.
---@return Rename[], string[] names
local function gather(substitutions)
  local list, by_key, names = {}, {}, {}
  for path, of_file in pairs(substitutions) do
    for _, found in ipairs(of_file) do
      local scope = found.is_declared and path or nil
      local key = table.concat({ found.old, found.new, found.sort, scope }, " ")
      if not by_key[key] then
        by_key[key] = {
          old = found.old,
          new = found.new,
          sort = found.sort,
          path = scope,
          lines = {},
          count = 0,
          key = key,
        }
        list[#list + 1] = by_key[key]
        names[#names + 1], names[#names + 2] = found.old, found.new
      end
      by_key[key].lines[path], by_key[key].count = {}, by_key[key].count + #found.lines
      for _, line in ipairs(found.lines) do
        by_key[key].lines[path][line] = true
      end
    end
  end
  table.sort(list, function(a, b)
    return a.count > b.count or (a.count == b.count and a.key < b.key)
  end)
  return list, names
end

---@param list any
---@return Renames
local function indexed(list)
  list.by_old_name, list.uncertain = {}, {}
  for rank, rename in ipairs(list) do
    rename.rank, list.by_old_name[rename.old] = rank, list.by_old_name[rename.old] or {}
    table.insert(list.by_old_name[rename.old], rename)
    for path, lines in pairs(not rename.is_certain and rename.lines or NONE) do
      list.uncertain[path] = list.uncertain[path] or {}
      for line in pairs(lines) do
        list.uncertain[path][line] = true
      end
    end
  end
  return list
end

renames.NONE = indexed {}

---@param name string
---@return boolean
local function is_property(name)
  for _, kind in pairs(classes.kinds) do
    if store.class_info[kind].properties[name] then
      return true
    end
  end
  return false
end

---@param substitutions table<string, Substitution[]> By old path.
---@param old_sources table<string, string> Of every script, by path.
---@param new_sources table<string, string>
---@param new_path fun(path: string): string
---@return Renames
function renames.find(substitutions, old_sources, new_sources, new_path)
  local list, names = gather(substitutions)
  local old_uses, new_uses, count_of, is_target =
    uses_of(old_sources, names), uses_of(new_sources, names), {}, {}
  for _, rename in ipairs(list) do
    local uses = in_scope(rename, old_uses[rename.old], rename.path)
    local is_gone = not in_scope(rename, new_uses[rename.old], rename.path and new_path(rename.path))[1]
    rename.is_total = is_gone and not count_of[rename.sort .. rename.old]
      or rename.count == #uses and #uses > 1
    rename.is_fresh = not in_scope(rename, old_uses[rename.new], rename.path)[1]
    local swaps_properties = is_property(rename.old) and is_property(rename.new)
    rename.is_certain = rename.path ~= nil
      or rename.is_fresh and (rename.is_total or rename.sort == "field") and not swaps_properties
    rename.elsewhere = {}
    rename.renamed_with, rename.kept_with, count_of[rename.sort .. rename.old] = {}, {}, rename.count
    for _, entry in ipairs(uses) do
      local is_renamed = rename.lines[entry.path] and rename.lines[entry.path][entry.use.line]
      rename.elsewhere[entry.path] = rename.elsewhere[entry.path]
        or not substitutions[entry.path] and entry.use.line
        or nil
      for _, name in ipairs(entry.use.neighbours) do
        rename[is_renamed and "renamed_with" or "kept_with"][name] = true
      end
    end
    is_target[rename.sort .. rename.new] = is_target[rename.sort .. rename.new] or rename.is_total
  end
  for _, rename in ipairs(list) do
    rename.is_reused = rename.is_total and is_target[rename.sort .. rename.old] or false
    if rename.sort == "word" then
      -- A word that stands in one place only is some text, which has been edited.
      local names_a_field = count_of["field" .. rename.old] ~= nil
        and is_target["field" .. rename.new] == true
      rename.is_total = rename.is_total and rename.is_fresh and (rename.count > 1 or names_a_field)
      rename.is_certain, rename.is_reused = rename.is_total and names_a_field, false
    end
  end
  return indexed(list)
end

---@param rename Rename
---@return boolean
function renames.is_of_global(rename)
  return rename.sort == "variable" and not rename.path
end

---The renames that lead from one set of names to another.
---@param list Renames
---@param old table<string, any>
---@param new table<string, any>
---@param applies fun(rename: Rename): boolean
---@return Moves?
local function moves_between(list, old, new, applies)
  local moves, is_target = {}, {}
  for name in next, old do
    for _, rename in ipairs(list.by_old_name[name] or NONE) do
      local is_clear = new[rename.old] == nil and old[rename.new] == nil
      local is_free = not moves[name]
        and not (is_target[rename.new] and is_target[rename.new].rank < rename.rank)
      if new[rename.new] ~= nil and (is_clear or rename.is_total) and is_free and applies(rename) then
        moves[is_target[rename.new] and is_target[rename.new].old or name] = nil
        moves[name], is_target[rename.new] = rename.new, rename
      end
    end
  end
  return renames.without_clashes(moves, old, new)
end

---Leaves out each move onto a name that stays in use, and from one that nothing else takes and the new version still has.
---@param moves Moves
---@param old table<string, any>
---@param new table<string, any>
---@return Moves?
function renames.without_clashes(moves, old, new)
  repeat
    local is_refilled, is_clear = {}, true
    for _, to in pairs(moves) do
      is_refilled[to] = true
    end
    for from, to in pairs(moves) do
      if old[to] ~= nil and not moves[to] or new[from] ~= nil and not is_refilled[from] then
        moves[from], is_clear = nil, false
      end
    end
  until is_clear
  return next(moves) and moves or nil
end

---The keys that were renamed between two views of a table, a class or an entity.
---@param list Renames
---@param old table
---@param new table
---@param holds_globals? boolean
---@return Moves?
function renames.of_keys(list, old, new, holds_globals)
  return list[1]
    and moves_between(list, old, new, function(rename)
      return rename.sort == "field"
        or rename.sort == "word" and rename.is_total
        or holds_globals == true and renames.is_of_global(rename)
    end)
end

---The variables that were renamed between two versions of a function.
---@param list Renames
---@param path string The old version's file.
---@param old table<string, any> Has the names of its upvalues as keys.
---@param new table<string, any>
---@return Moves?
function renames.of_variables(list, path, old, new)
  return list[1]
    and moves_between(list, old, new, function(rename)
      return rename.path == path or renames.is_of_global(rename) and rename.is_total
    end)
end

---The renames of one sort that leave no use of the old name.
---@param list Renames
---@param sort Sort
---@return Moves
function renames.total(list, sort)
  local moves = {}
  for _, rename in ipairs(list) do
    moves[rename.old] = moves[rename.old]
      or rename.sort == sort and (rename.is_total or rename.path) and rename.new
      or nil
  end
  return moves
end

---A copy of a table with renamed keys. It leaves a key alone if the new name is taken.
---@param subject table
---@param moves Moves
---@return table
function renames.with_new_keys(subject, moves)
  local present = {}
  for from, to in pairs(moves) do
    present[from] = subject[from] ~= nil and to or nil
  end
  local clear = renames.without_clashes(present, subject, {})
  return clear and renames.move_keys(view.translated(subject, {}), clear) or subject
end

---Whether every substitution in some lines is certainly a rename.
---@param list Renames
---@param path string
---@param first integer
---@param last integer
---@return boolean
function renames.are_certain_in(list, path, first, last)
  local uncertain = list.uncertain[path] or NONE
  for line = first, last do
    if uncertain[line] then
      return false
    end
  end
  return true
end

---Moves values to their new keys, all at once.
---@param subject table
---@param moves Moves?
---@return table subject
function renames.move_keys(subject, moves)
  local values = {}
  for from in pairs(moves or {}) do
    values[from] = rawget(subject, from)
    rawset(subject, from, nil)
  end
  for from, to in pairs(moves or {}) do
    rawset(subject, to, values[from])
  end
  return subject
end

return renames
