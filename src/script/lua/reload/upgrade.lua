-- Upgrades the closures created during play to the edited code, and reports what has to keep running old code.
--
-- Each closure is recreated from its function's new text, and joined to its old upvalues by name. An upvalue that it
-- never captured is borrowed from the closures of an enclosing function, provided that they all share that variable.
-- Otherwise the closure keeps its old code. A suspended coroutine cannot be upgraded, but a task can be restarted.

local bytecode = require("luajit/bytecode")
local code = require("reload/code")
local journal = require("core/journal")
local renamed_keys = require("reload/renamed_keys")
local renames = require("reload/renames")
local runs = require("entity/runs")
local snapshot = require("reload/snapshot")
local upvalues = require("reload/upvalues")

local upgrade = journal.exclude_from_snapshot {}

---Returns a factory for closures of one source function. They share a prototype, as the JIT needs them to, which they
---would not if each were loaded from bytecode. The text is padded with newlines to keep its line numbers.
---@param location SourceLocation|{ factory: function? }
---@return function
local function factory_of(location)
  if not location.factory then
    local file, outlined = location.file, location.file.outline[location.index]
    local names = table.concat(bytecode.upvalue_names(file.protos[location.index]), ",")
    local source = table.concat {
      "return function() local moonstage_holder = {} ",
      -- The upvalues are assigned, or the JIT would treat them as constants.
      names ~= "" and "local " .. names .. " " .. names .. " = nil " or "",
      string.rep("\n", outlined.line - 1),
      outlined.is_short and "moonstage_holder.made = "
        or outlined.is_method and "function moonstage_holder:made"
        or "function moonstage_holder.made",
      string.rep("\n", outlined.parameters_line - outlined.line),
      string.sub(file.source, outlined.first, outlined.last),
      " return moonstage_holder.made end",
    }
    location.factory = assert(loadstring(source, "@" .. file.path))()
    for offset, proto in ipairs(bytecode.list_prototypes(code.proto_of(location.factory()), {})) do
      code.register(proto, file, location.index + offset - 1)
    end
  end
  return location.factory
end

---Returns a function that finds an upvalue which a closure never captured, in the closures of its enclosing functions.
---It succeeds only if all those closures share the variable, as they do for a file's locals.
---@param functions function[]
---@param replaced table
---@return fun(location: SourceLocation, name: string): function?, integer?
local function upvalue_finder(functions, replaced)
  local closures, answers = nil, {}

  local function shared_upvalue(site, name)
    if not closures then
      closures = {}
      for _, fn in ipairs(functions) do
        local version = code.version_of(fn)
        if version then
          closures[version.site] = closures[version.site] or {}
          table.insert(closures[version.site], fn)
        end
      end
    end
    local holder, at
    for _, old in ipairs(closures[site] or {}) do
      local fn = replaced[old] or old
      local index = upvalues.of(fn)[name]
      if index and holder and debug.upvalueid(fn, index) ~= debug.upvalueid(holder, at) then
        return {}
      elseif index then
        holder, at = fn, index
      end
    end
    return { holder, at }
  end

  return function(location, name)
    local file, index = location.file, location.index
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
      answers[site][name] = answers[site][name] or shared_upvalue(site, name)
      if answers[site][name][1] then
        return answers[site][name][1], answers[site][name][2]
      end
    end
  end
end

---@param old function
---@param location SourceLocation
---@param find_upvalue function
---@return function? new, string? missing
local function recreate(old, location, find_upvalue)
  local new, indices = setfenv(factory_of(location)(), getfenv(old)), upvalues.of(old)
  if code.renames()[1] then
    renames.move_keys(
      indices,
      renames.of_variables(code.renames(), code.path_of(old), indices, upvalues.of(new))
    )
  end
  -- In another file, a name may be that file's own variable.
  local has_moved = code.renamed(code.path_of(old)) ~= location.file.path
  for index = 1, 255 do
    local name = debug.getupvalue(new, index)
    if not name then
      break
    end
    local holder, at
    if has_moved or not indices[name] then
      holder, at = find_upvalue(location, name)
    end
    if not at then
      local former = upvalues.former(old)[name]
      holder, at = former and former.holder or old, former and former.index or indices[name]
    end
    if not at then
      return nil, name
    end
    debug.upvaluejoin(new, index, holder, at)
  end
  return new
end

---Adds a replacement to `replaced` for each closure from an edited file that has none yet.
---@param functions function[]
---@param replaced table
---@return table<function, string> # Those that cannot have one, each with the reason.
function upgrade.closures(functions, replaced)
  local outdated, locations, reasons = {}, {}, {}
  for _, fn in ipairs(code.was_ever_edited() and functions or {}) do
    local version = not replaced[fn] and code.version_of(fn)
    local location = version and code.location_of(version.site)
    if location == false and version then
      reasons[fn] = "this function was deleted, but is still held and keeps its old code"
    elseif location and version and location.file.stamp ~= version.stamp and location.index > 1 then
      outdated[#outdated + 1], locations[fn] = fn, location
    end
  end
  -- Outer functions first, since inner ones borrow upvalues from them.
  table.sort(outdated, function(a, b)
    return locations[a].index < locations[b].index
  end)
  local find_upvalue = upvalue_finder(functions, replaced)
  for _, fn in ipairs(outdated) do
    local new, missing = recreate(fn, locations[fn], find_upvalue)
    replaced[fn] = new
    if not new then
      reasons[fn] = "closures made earlier keep their old code, since they never held the variable "
        .. missing
    end
  end
  return reasons
end

---@param functions function[]
---@param reasons table<function, string>
---@param applied Applied
function upgrade.keep_old_code(functions, reasons, applied)
  for _, fn in ipairs(functions) do
    applied.notes[code.note_prefix(fn) .. reasons[fn]] = true
    renamed_keys.plan_old_code(fn, applied.old_code)
  end
end

---@param thread thread
---@param old_code table<any, Moves>
---@return string? start, integer? line, boolean is_in_edited_file
local function edited_frame(thread, old_code)
  local start, line
  local is_in_edited_file = false
  snapshot.walk_thread(thread, function(fn, level, index)
    local version = not index and code.version_of(fn)
    if version then
      local location = code.location_of(version.site)
      local is_current = renamed_keys.plan_old_code(fn, old_code)
        and location
        and code.is_same(fn, location.file.protos[location.index])
      is_in_edited_file = is_in_edited_file or code.is_being_replaced(fn)
      if not is_current and not start then
        start, line = code.note_prefix(fn), debug.getinfo(thread, level, "l").currentline
      end
    end
  end)
  return start, line, is_in_edited_file
end

---Restarts the tasks that are suspended in an edited function and have `restart` set. Reports other such coroutines.
---@param threads thread[]
---@param applied Applied
---@return boolean any_in_edited_file
function upgrade.threads(threads, applied)
  local tasks, any_in_edited_file, notes = {}, false, applied.notes
  for id, held in pairs(threads[1] and runs.held or {}) do
    tasks[held.thread or false] = id
  end
  for _, thread in ipairs(code.was_ever_edited() and threads or {}) do
    local start, line, is_in_edited_file = edited_frame(thread, applied.old_code)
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
