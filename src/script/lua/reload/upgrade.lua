-- Upgrades the closures created during play to the edited code, and reports what has to keep running old code.
--
-- Each closure is recreated from its function's new text, and joined to its old upvalues by name. An upvalue that it
-- never captured is borrowed from the closures of an enclosing function, provided that they all share that variable.
-- Otherwise the closure keeps its old code. A suspended coroutine cannot be upgraded, but a task can be restarted.

local bytecode = require("luajit/bytecode")
local code = require("reload/code")
local journal = require("core/journal")
local runs = require("entity/runs")
local snapshot = require("reload/snapshot")

local upgrade = journal.exclude_from_snapshot {}

---@param fn function
---@param name string
---@return integer?
local function index_of(fn, name)
  for index = 1, 255 do
    local found = debug.getupvalue(fn, index)
    if found == name or not found then
      return found and index
    end
  end
end

---Returns a factory for closures of one source function. They share a prototype, as the JIT needs them to, which they
---would not if each were loaded from bytecode. The text is padded with newlines to keep its line numbers.
---@param place Place|{ factory: function? }
---@return function
local function factory_of(place)
  if not place.factory then
    local file, outlined = place.file, place.file.outline[place.index]
    local names = table.concat(bytecode.upvalue_names(file.protos[place.index]), ",")
    local source = table.concat {
      "return function() local moonstage_holder = {} ",
      -- The upvalues are assigned, or the JIT would treat them as constants.
      names ~= "" and "local " .. names .. " " .. names .. " = nil " or "",
      string.rep("\n", outlined.line - 1),
      outlined.is_method and "function moonstage_holder:made" or "function moonstage_holder.made",
      string.rep("\n", outlined.parameters_line - outlined.line),
      string.sub(file.source, outlined.first, outlined.last),
      " return moonstage_holder.made end",
    }
    place.factory = assert(loadstring(source, "@" .. file.path))()
    for offset, proto in ipairs(bytecode.list_prototypes(code.proto_of(place.factory()), {})) do
      code.register(proto, file, place.index + offset - 1)
    end
  end
  return place.factory
end

---Returns a function that finds an upvalue which a closure never captured, in the closures of its enclosing functions.
---It succeeds only if all those closures share the variable, as they do for a file's locals.
---@param listed Snapshot
---@param replaced table
---@return fun(place: Place, name: string): function?, integer?
local function lender_finder(listed, replaced)
  local closures, answers = nil, {}

  local function agreed(site, name)
    if not closures then
      closures = {}
      for _, fn in ipairs(listed.functions) do
        local version = code.version_of(fn)
        if version then
          closures[version.site] = closures[version.site] or {}
          table.insert(closures[version.site], fn)
        end
      end
    end
    local lender, at
    for _, old in ipairs(closures[site] or {}) do
      local fn = replaced[old] or old
      local index = index_of(fn, name)
      if index and lender and debug.upvalueid(fn, index) ~= debug.upvalueid(lender, at) then
        return {}
      elseif index then
        lender, at = fn, index
      end
    end
    return { lender, at }
  end

  return function(place, name)
    local file, index = place.file, place.index
    while index > 1 do
      index = file.outline[index].parent
      local site = file.sites[index]
      if
        not string.find(
          " " .. table.concat(bytecode.upvalue_names(file.protos[index]), " ") .. " ",
          " " .. name .. " ",
          1,
          true
        )
      then
        return nil
      end
      answers[site] = answers[site] or {}
      answers[site][name] = answers[site][name] or agreed(site, name)
      if answers[site][name][1] then
        return answers[site][name][1], answers[site][name][2]
      end
    end
  end
end

---@param old function
---@param place Place
---@param find_lender function
---@return function? new, string? missing
local function remake(old, place, find_lender)
  local new = setfenv(factory_of(place)(), getfenv(old))
  for index = 1, 255 do
    local name = debug.getupvalue(new, index)
    if not name then
      break
    end
    local lender, at = old, index_of(old, name)
    if not at then
      lender, at = find_lender(place, name)
    end
    if not at then
      return nil, name
    end
    debug.upvaluejoin(new, index, lender, at)
  end
  return new
end

---The "path:line: " prefix for a note about a function, at its line in the edited file if it still exists.
---@param fn function
---@param place Place|false
---@return string
local function note_start(fn, place)
  local info = debug.getinfo(fn, "S")
  local path, line = string.sub(info.source, 2), info.linedefined
  if place then
    path, line = place.file.path, place.file.outline[place.index].line
  end
  return string.format("%s:%d: ", path, line)
end

---Adds a replacement to `replaced` for each closure from an edited file that has none yet.
---@param listed Snapshot
---@param replaced table
---@param notes table<string, true>
function upgrade.closures(listed, replaced, notes)
  local outdated, places = {}, {}
  for _, fn in ipairs(code.was_ever_edited() and listed.functions or {}) do
    local version = not replaced[fn] and code.version_of(fn)
    local place = version and code.place_of(version.site)
    if place == false and version then
      notes[note_start(fn, false) .. "this function was deleted, but is still held and keeps its old code"] =
        true
    elseif place and version and place.file.stamp ~= version.stamp and place.index > 1 then
      outdated[#outdated + 1], places[fn] = fn, place
    end
  end
  -- Outer functions first, since inner ones borrow upvalues from them.
  table.sort(outdated, function(a, b)
    return places[a].index < places[b].index
  end)
  local find_lender = lender_finder(listed, replaced)
  for _, fn in ipairs(outdated) do
    local new, missing = remake(fn, places[fn], find_lender)
    replaced[fn] = new
    if not new then
      local problem = "closures made earlier keep their old code, since they never held the variable "
      notes[note_start(fn, places[fn]) .. problem .. missing] = true
    end
  end
end

---@param thread thread
---@return string? start, integer? line, boolean is_in_edited_file
local function edited_frame(thread)
  local start, line
  local is_in_edited_file = false
  snapshot.walk_thread(thread, function(fn, level, index)
    local version = not start and not index and code.version_of(fn)
    is_in_edited_file = is_in_edited_file or (not index and code.is_being_replaced(fn))
    local place = version and code.place_of(version.site)
    local outlined = place and place.file.outline and place.file.outline[place.index]
    if version and (not place or outlined and outlined.fingerprint ~= version.fingerprint) then
      start, line = note_start(fn, place or false), debug.getinfo(thread, level, "l").currentline
    end
  end)
  return start, line, is_in_edited_file
end

---Restarts the tasks that are suspended in an edited function and have `restart` set. Reports other such coroutines.
---@param listed Snapshot
---@param notes table<string, true>
---@return boolean any_in_edited_file
function upgrade.threads(listed, notes)
  local tasks, any_in_edited_file = {}, false
  for id, held in pairs(runs.held) do
    tasks[held.thread or false] = id
  end
  for _, thread in ipairs(code.was_ever_edited() and listed.threads or {}) do
    local start, line, is_in_edited_file = edited_frame(thread)
    any_in_edited_file = any_in_edited_file or is_in_edited_file
    local id = tasks[thread]
    if start and id and runs.held[id].restart then
      runs.restart_task(id)
    elseif start then
      local text =
        "%sa %s waits inside this function (at line %d of its version) and goes on with the old code%s"
      local hint = id and "; to start it over on edits, write task(fn, { restart = true })" or ""
      notes[string.format(text, start, id and "task" or "coroutine", line, hint)] = true
    end
  end
  return any_in_edited_file
end

return upgrade
