-- Says which mods had a part in an error, other than the one whose code failed.
--
-- The failing line, and the lines that set its variables, give some names. Following those from each frame's variables
-- gives the tables and functions that were involved. They are then looked up among the wraps and the footprints.

local acting = require("core/acting")
local bindings = require("bindings")
local context = require("core/context")
local errors = require("core/errors")
local journal = require("core/journal")
local mod_plan = require("mods/plan")
local modules = require("sandbox/modules")
local ownership = require("core/ownership")
local store = require("entity/store")
local wrap = require("mods/wrap")
local wrap_call = require("mods/wrap_call")

local suspects = {}

local MAX_LEVELS, MAX_FRAMES, MAX_TABLES, MAX_NOTES = 40, 4, 200, 8
local MAX_CALLEES, MAX_CALLEE_LINES = 8, 40

---What an error involves.
---@class Involved
---@field words table<any, true> Names in the code, and the values of its variables that may be keys.
---@field tables table[]
---@field names table<table, string> How the code refers to each of `tables`.
---@field variables table<string, true> Each is a path, a space and a name.
---@field callees function[] The game's functions that the code names.
---@field notes table<string, string> By sentence: the mod that it is about.

---@param path string
---@return string[]
local function lines_of(path)
  local lines = {}
  for line in string.gmatch(string.gsub(bindings.read_text(path) or "", "\r\n?", "\n") .. "\n", "([^\n]*)\n") do
    lines[#lines + 1] = string.gsub(line, "%-%-.*", "")
  end
  return lines
end
suspects.lines_of = lines_of

---The words on a line, and on the function's earlier lines that assign one of them.
---@param lines string[]
---@param first integer
---@param last integer
---@return table<string, true>
local function words_behind(lines, first, last)
  local words = {}
  for number = last, math.max(first, 1), -1 do
    local line, is_relevant = lines[number] or "", number == last
    for target in
      string.gmatch(
        string.match(line, "^(.-)%f[=]=[^=]") or string.match(line, "for (.-) in ") or "",
        "[%a_][%w_]*"
      )
    do
      is_relevant = is_relevant or words[target] and target ~= "local" and target ~= "self"
    end
    for word in string.gmatch(is_relevant and line or "", "[%a_][%w_]*") do
      words[word] = true
    end
  end
  return words
end

---@param link Link
---@param name string
---@return string
local function describe_link(link, name)
  local note = string.format(
    "the mod %s %s %s (%s)",
    link.owner,
    link.is_replacement and "replaces" or "wraps",
    name,
    errors.place_of(link.fn --[[@as function]])
  )
  return wrap_call.forgetful[link]
      and note .. ", and returns nothing in place of its result; is `return` missing?"
    or note
end

---@param involved Involved
---@param value any
---@param name string
local function involve(involved, value, name)
  local link, kind = wrap.link_of(value), type(value)
  while link do
    if link.fn and ownership.running[link.owner] and not involved.names[link] then
      involved.notes[describe_link(link, name)], involved.names[link] = link.owner, name
    end
    link = wrap.link_of(link.inner)
  end
  local owner = ownership.of(value)
  if owner then
    local place = errors.place_of(value)
    involved.notes[string.format("the mod %s supplies %s (%s)", owner, name, place)] = owner
  elseif kind == "function" and getfenv(value) ~= _G and not involved.names[value] then
    involved.callees[#involved.callees + 1], involved.names[value] = value, name
  elseif kind == "table" and not involved.names[value] and #involved.tables < MAX_TABLES then
    involved.tables[#involved.tables + 1], involved.names[value] = value, name
  end
end

---Adds some words of a function, and the variables that they name.
---@param involved Involved
---@param fn function
---@param words table<string, true>
---@param get_local? fun(index: integer): string?, any For one that is running.
local function involve_code(involved, fn, words, get_local)
  local path = debug.getinfo(fn, "S").short_src
  local function consider(name, value)
    if words[name] then
      local is_key = type(value) == "string" or type(value) == "number" and value == value
      involved.words[is_key and value or name], involved.variables[path .. " " .. name] = true, true
      involve(involved, value, name)
    end
    return name
  end
  for index = 1, 255 do
    local has_local = get_local and consider(get_local(index))
    if not consider(debug.getupvalue(fn, index)) and not has_local then
      break
    end
  end
  for word in pairs(words) do
    involved.words[word] = true
    involve(involved, not modules.IS_BUILT_IN[word] and modules.loaded[word], word)
  end
  involve(involved, getfenv(fn), "")
end

---A function that has returned may have returned the bad value.
---@param involved Involved
---@param fn function
local function involve_results(involved, fn)
  local info = debug.getinfo(fn, "S")
  local lines = lines_of(info.short_src)
  for number = info.linedefined, math.min(info.lastlinedefined, info.linedefined + MAX_CALLEE_LINES) do
    if string.find(lines[number] or "", "%f[%w_]return%f[^%w_]") then
      involve_code(involved, fn, words_behind(lines, info.linedefined, number))
    end
  end
end

---@param name string
---@param key any
---@return string
local function name_of_entry(name, key)
  return type(key) ~= "string" and name or name == "" and key or name .. "." .. key
end

---Adds what the involved tables have under the involved words, and what they inherit from.
---@param involved Involved
local function follow_fields(involved)
  for _, subject in ipairs(involved.tables) do
    local name = involved.names[subject]
    if store.is_entity(subject) then
      local class, fields = store.identify(subject)
      involve(involved, fields, name)
      involve(involved, class, name)
    else
      for word in pairs(involved.words) do
        local value = rawget(subject, word)
        if not modules.IS_BUILT_IN[word] and not rawequal(value, modules.loaded.moonstage) then
          involve(involved, value, name_of_entry(name, word))
        end
      end
      local parent = rawget(debug.getmetatable(subject) or {}, "__index")
      involve(involved, type(parent) == "table" and parent, name)
    end
  end
end

---@param involved Involved
---@return table<string, true> # The keys that are accounted for.
local function note_footprints(involved)
  local lists, keys = journal.reloader.footprints and journal.reloader.footprints() or {}, {}
  lists[#lists + 1] = context.build_log and context.build_log.footprints or nil
  for _, list in ipairs(lists) do
    for _, footprint in ipairs(list) do
      local key, name = footprint.key, involved.names[footprint.subject]
      local is_read = name and (involved.words[key] or type(key) ~= "string")
      local shown = is_read and name_of_entry(name, key)
        or involved.names[footprint.value]
        or footprint.path and involved.variables[footprint.path .. " " .. key] and key
      if shown and mod_plan.current.ranks[footprint.mod] then
        involved.notes[string.format("the mod %s wrote to %s", footprint.mod, shown)] = footprint.mod
        keys[footprint.mod .. " " .. tostring(key)] = true
        keys[footprint.mod .. " " .. string.match(shown, "[^.]*$")] = true
      end
    end
  end
  return keys
end

---@param text string A line of code.
---@return string? # The field that holds a table whose entries it changes.
local function changed_table(text)
  return string.match(text, "table%.insert%(%s*[^,]*%.([%a_][%w_]*)%s*,")
    or string.match(text, "table%.remove%(%s*[^,]*%.([%a_][%w_]*)%s*[,)]")
    or string.match(text, "%.([%a_][%w_]*)%b[]%s*=[^=]")
end

---Writes during play are not recorded, so the mods' text is searched for assignments to the failing line's fields, and
---for changes to the involved tables.
---@param involved Involved
---@param line string
---@param known table<string, true>
local function note_assignments(involved, line, known)
  local fields, tables = {}, {}
  for field in string.gmatch(line, "[%a_][%w_]*") do
    -- Every mod assigns `x` somewhere.
    fields[field] = not store.class_info[modules.loaded.moonstage.entity].properties[field] or nil
  end
  for _, subject in ipairs(involved.tables) do
    tables[string.match(involved.names[subject], "[^.]*$")] = true
  end
  local function note(id, verb, field, path, number)
    if not known[id .. " " .. field] then
      known[id .. " " .. field] = true
      involved.notes[string.format("the mod %s %s %s (%s:%d)", id, verb, field, path, number)] = id
    end
  end
  for _, name in ipairs(errors.keys_of(modules.paths)) do
    local id, path = string.match(name, "^([^:]+):"), modules.paths[name]
    for number, text in ipairs(ownership.running[id] and lines_of(path) or {}) do
      local field, changed = string.match(text, "[^.]%.([%a_][%w_]*)%s*=[^=]"), changed_table(text)
      if fields[field] and not string.find(text, field .. "%s*=%s*function") then
        note(id, "assigns", field, path, number)
      elseif tables[changed] then
        note(id, "changes", changed, path, number)
      end
    end
  end
end

---Adds the wraps that have changed the arguments on the way here, and those that have lost a result, which may have been
---stored long before it was used.
---@param involved Involved
---@param state { call: Call|false }
local function note_wraps(involved, state)
  local call = state.call
  for _ = 1, MAX_LEVELS do
    local link = call and call.is_in_inner and not call.is_forwarding and call.link
    if link and link.fn and link.owner then
      involved.notes[describe_link(link, tostring(link.key)) .. ", and changed its arguments"] = link.owner
    end
    call = call and call.parent
  end
  for link in pairs(wrap_call.forgetful) do
    if link.fn and ownership.running[link.owner] and not involved.names[link] then
      involved.notes[describe_link(link, tostring(link.key))] = link.owner
    end
  end
end

---@param involved Involved
local function note_absent_mods(involved)
  local plan = mod_plan.current
  for _, mod in ipairs(plan.catalogue.mods) do
    local failed = ownership.failed[mod.id]
    if not plan.ranks[mod.id] and (failed or mod_plan.choices.enabled[mod.id] == false) then
      local state = failed and "has failed (" .. string.match(failed.message, "[^\n]*") .. ")"
        or "was switched off"
      involved.notes["the game or its save may still need the mod " .. mod.id .. ", which " .. state] = mod.id
    end
  end
end

---@param failed Failure
---@param thread thread
---@return string? # Lines to follow the message.
function suspects.describe(failed, thread)
  local involved = { words = {}, tables = {}, names = {}, variables = {}, callees = {}, notes = {} }
  local frames, failing_line = 0, ""
  for level = 0, MAX_LEVELS do
    local info = debug.getinfo(thread, level, "Slf")
    if not info or frames == MAX_FRAMES or string.find("/" .. info.short_src, "/tests/") then
      break
    elseif getfenv(info.func) ~= _G and ownership.of(info.func) == (failed.owner or false) then
      -- The frame that has ended a coroutine has lost its line.
      local line = info.currentline > 0 and info.currentline
        or tonumber(string.match(failed.message, ":(%d+):"))
        or 0
      local lines = lines_of(info.short_src)
      involved.names[info.func] = involved.names[info.func] or ""
      involve_code(involved, info.func, words_behind(lines, info.linedefined, line), function(index)
        return debug.getlocal(thread, level, index)
      end)
      frames, failing_line = frames + 1, frames == 0 and lines[line] or failing_line
    end
  end
  follow_fields(involved)
  for index = 1, math.min(#involved.callees, MAX_CALLEES) do
    involve_results(involved, involved.callees[index])
  end
  follow_fields(involved)
  note_assignments(involved, failing_line, note_footprints(involved))
  if frames > 0 then
    note_wraps(involved, acting.parked[thread] or context)
  end
  if frames > 0 and not failed.owner and not next(involved.notes) then
    note_absent_mods(involved)
  end
  local notes = {}
  for _, note in ipairs(errors.keys_of(involved.notes)) do
    notes[#notes + 1] = involved.notes[note] ~= failed.owner and note or nil
  end
  if #notes > MAX_NOTES then
    notes[MAX_NOTES] = string.format("and %d more", #notes - MAX_NOTES + 1)
  end
  return notes[1] and "\n  " .. table.concat(notes, "\n  ", 1, math.min(#notes, MAX_NOTES)) or nil
end

return suspects
