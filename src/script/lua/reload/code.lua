-- Tracks the versions of the game's scripts, and the identity of each function across edits.
--
-- src/script/source lexes two versions of the edited files and diffs their tokens, which maps old functions and lines to
-- new ones, in whichever file. It also gives each function a fingerprint that ignores comments and layout. A new file
-- that shares at least half of a deleted one is treated as a rename of it.
--
-- A `Site` is a function's identity across all versions, and each prototype of an edited file is registered to one. A
-- merge stages its changes in a `Draft`, which is committed only if the merge succeeds.

local bindings = require("bindings")
local bytecode = require("luajit/bytecode")
local context = require("core/context")
local errors = require("core/errors")
local journal = require("core/journal")
local locals = require("sandbox/locals")
local renames = require("reload/renames")
local sandbox = require("sandbox/globals")

local code = journal.exclude_from_snapshot {}

-- A new file at least this similar to a deleted one is a rename of it.
local RENAME_SIMILARITY = 0.5

---The identity of a function in the source, which is stable across edits.
---@class Site
---@field location SourceLocation|false Its current location, or false if it was deleted.

---@class SourceLocation
---@field file File
---@field index integer

---What `bindings.compare_sources` finds for one file.
---@class Comparison
---@field functions FunctionOutline[] Of the new version. The file's chunk is first, then the rest in source order.
---@field old_fingerprints number[]
---@field lines table<integer, integer> From old line to new.
---@field line_files table<integer, integer> From old line to the index of the new one's file.
---@field substitutions Substitution[]

---@class FunctionOutline
---@field parent integer
---@field line integer
---@field parameters_line integer
---@field first integer The byte where its parameters begin.
---@field last integer
---@field is_method boolean
---@field is_short boolean It is written with `->`, and `first` to `last` is all of it.
---@field fingerprint number A hash that ignores comments and layout.
---@field old_file? integer
---@field old_index? integer Its index in the old file.
---@field has_same_statements? boolean It differs from that function only inside the functions that it contains.
---@field is_only_renamed boolean It differs from that function by substitutions of names alone.

---@class File
---@field path string
---@field source string
---@field chunk function
---@field is_instrumented boolean
---@field stamp table Identifies this version without keeping it alive.
---@field is_idle? boolean The last merge did not load it, so `source` may be out of date.
---@field sites? Site[] Set when the file is first edited.
---@field outline? FunctionOutline[]
---@field protos? any[]
---@field lines? string[]

---@class Version
---@field site Site
---@field fingerprint number
---@field revision number The fingerprint that it had before any renames.
---@field stamp table

---@type table<string, File>
local files = {}
---@type table<any, Version> By prototype.
local versions = setmetatable({}, { __mode = "k" })
---@type table<string, Site> By path and fingerprint, so that a deleted function is known again when it is put back.
local deleted_sites = setmetatable({}, { __mode = "v" })

---@class Draft
---@field files table<string, File> The new versions.
---@field deleted table<string, true> Scripts that no longer exist.
---@field used table<string, true>
---@field is_linked boolean Whether the fields below are up to date.
---@field locations table<Site, SourceLocation|false>
---@field successors table<string, string|false> By old path: the new one, or false for a file that is gone.
---@field lines table<string, table<integer, string>> By old path and line: the new "path:line".
---@field renames Renames
---@field has_new_code boolean

---@type Draft The uncommitted changes of the merge in progress.
local draft

function code.drop_draft()
  draft = {
    files = {},
    deleted = {},
    used = {},
    is_linked = true,
    locations = {},
    successors = {},
    lines = {},
    renames = renames.NONE,
    has_new_code = false,
  }
end
code.drop_draft()

---@param path string
---@param source string
---@return File
local function version_for(path, source)
  local file = draft.files[path] or files[path]
  if not file or file.source ~= source then
    local chunk, is_instrumented = locals.compile(path, source)
    file = { path = path, source = source, chunk = chunk, is_instrumented = is_instrumented, stamp = {} }
    draft.is_linked = draft.is_linked and not context.is_dry_run;
    (context.is_dry_run and draft.files or files)[path] = file
  end
  return file
end

---Reads the scripts that have changed, so that they are all compared at once. A build reports their syntax errors.
---@param changed string[]
function code.begin_draft(changed)
  for _, path in ipairs(changed) do
    if files[path] then
      local source, _, is_missing = bindings.read_text(path)
      draft.deleted[path] = is_missing or nil
      if source then
        pcall(version_for, path, source)
      end
    end
  end
end

local protos = setmetatable({}, { __mode = "k" })

---@param fn function
---@return any
function code.proto_of(fn)
  protos[fn] = protos[fn] or bytecode.prototype_of(fn)
  return protos[fn]
end

function code.commit_draft()
  for path, successor in pairs(draft.successors) do
    for _, proto in ipairs(files[path].protos) do
      local version = versions[proto]
      if draft.locations[version.site] == false then
        deleted_sites[(successor or path) .. version.fingerprint] = version.site
      end
    end
    files[path] = not successor and files[path] or nil
  end
  for path, file in pairs(draft.files) do
    files[path] = file
  end
  for path, file in pairs(files) do
    file.is_idle = not draft.used[path]
  end
  for site, location in pairs(draft.locations) do
    site.location = location
  end
  code.drop_draft()
end

---The source that the game is running.
---@param path string
---@return string?
function code.source_of(path)
  return files[path] and not files[path].is_idle and files[path].source or nil
end

---Gives a prototype the version of the function at an index of a file.
---@param proto any
---@param file File
---@param index integer
function code.register(proto, file, index)
  versions[proto] = versions[file.protos[index]]
end

---The one of `sources` that is most like a deleted script, if any is enough like it to be a rename of it.
---@param path string
---@param sources table<string, string> By path.
---@return string?
function code.successor_among(path, sources)
  local best, best_similarity = nil, RENAME_SIMILARITY
  for _, other in ipairs(errors.keys_of(sources)) do
    local similarity = bindings.source_similarity(files[path].source, sources[other])
    if similarity > best_similarity or (similarity == best_similarity and not best) then
      best, best_similarity = other, similarity
    end
  end
  return best
end

---@return (File|false)[] olds, (File|false)[] news
local function pair_files()
  local olds, news, added = {}, {}, {}
  local function add(old, new)
    olds[#olds + 1], news[#news + 1] = old or false, new or false
  end
  for _, path in ipairs(errors.keys_of(draft.files)) do
    if files[path] then
      add(files[path], draft.files[path])
    else
      added[path] = draft.files[path].source
    end
  end
  for _, path in ipairs(errors.keys_of(draft.deleted)) do
    local successor = not draft.used[path] and code.successor_among(path, added)
    if successor or not draft.used[path] then
      add(files[path], draft.files[successor])
      added[successor or false] = nil
    end
  end
  for _, path in ipairs(errors.keys_of(added)) do
    add(nil, draft.files[path])
  end
  return olds, news
end

---@param old File
---@param new File|false
---@param comparison Comparison
---@param news (File|false)[]
local function link_old_file(old, new, comparison, news)
  if not old.sites then
    old.sites, old.protos = {}, bytecode.list_prototypes(code.proto_of(old.chunk), {})
    for index, proto in ipairs(old.protos) do
      local site, fingerprint =
        { location = { file = old, index = index } }, comparison.old_fingerprints[index]
      old.sites[index], versions[proto] =
        site, { site = site, fingerprint = fingerprint, revision = fingerprint, stamp = old.stamp }
    end
  end
  for _, site in ipairs(new and old.sites or {}) do
    draft.locations[site] = false
  end
  local lines = {}
  for from, to in pairs(comparison.lines) do
    lines[from] = news[comparison.line_files[from]].path .. ":" .. to
  end
  draft.successors[old.path], draft.lines[old.path] = new and new.path, lines
  draft.has_new_code = draft.has_new_code
    or comparison.old_fingerprints[1] ~= comparison.functions[1].fingerprint
end

---@param new File
---@param comparison Comparison
---@param olds (File|false)[]
local function link_new_file(new, comparison, olds)
  new.sites, new.outline, new.protos =
    {}, comparison.functions, bytecode.list_prototypes(code.proto_of(new.chunk), {})
  for index, proto in ipairs(new.protos) do
    local outlined = new.outline[index]
    local old = olds[outlined.old_file]
    local old_proto = old and old.protos[outlined.old_index]
    local site = old_proto and versions[old_proto].site or deleted_sites[new.path .. outlined.fingerprint]
    if not site or not old_proto and (site.location or draft.locations[site]) then
      site = { location = false }
    end
    local is_same = old
      and outlined.is_only_renamed
      and renames.are_certain_in(draft.renames, old.path, bytecode.lines_of(old_proto))
    new.sites[index], draft.locations[site] = site, { file = new, index = index }
    versions[proto] = {
      site = site,
      fingerprint = outlined.fingerprint,
      revision = is_same and versions[old_proto].revision or outlined.fingerprint,
      stamp = new.stamp,
    }
  end
end

---@param list (File|false)[]
---@return string[]
local function sources_of(list)
  local sources = {}
  for index, file in ipairs(list) do
    sources[index] = file and file.source or ""
  end
  return sources
end

---Compares the draft's files with the running ones. Call it before asking about a draft that may have gained a file.
function code.link()
  if draft.is_linked then
    return
  end
  draft.is_linked, draft.has_new_code, draft.locations, draft.successors, draft.lines =
    true, false, {}, {}, {}
  local olds, news = pair_files()
  local comparisons = bindings.compare_sources(sources_of(olds), sources_of(news))
  local substitutions, old_sources, new_sources = {}, {}, {}
  for index, old in ipairs(olds) do
    if old then
      link_old_file(old, news[index], comparisons[index], news)
      substitutions[old.path] = comparisons[index].substitutions
    end
  end
  for path in pairs(files) do
    old_sources[path] = not string.find("/" .. path, "/tests/") and code.source_of(path) or nil
    new_sources[path] = not draft.deleted[path] and old_sources[path] or nil
  end
  for path, file in pairs(draft.files) do
    new_sources[path] = file.source
  end
  draft.renames = renames.find(substitutions, old_sources, new_sources, code.renamed)
  for index, new in ipairs(news) do
    if new then
      link_new_file(new, comparisons[index], olds)
    end
  end
end

---Compiles a script. Unchanged source reuses its chunk, whose functions then need no matching.
---@param path string
---@param source string
---@param globals? table Given only if the chunk is about to be run.
---@return function
function code.compile(path, source, globals)
  local file = version_for(path, source)
  draft.used[path], file.is_idle = context.is_dry_run or nil, context.is_dry_run and file.is_idle
  if globals and file.is_instrumented then
    locals.prepare(path, globals)
  end
  return setfenv(file.chunk, globals or sandbox.env)
end

---@param fn function
---@return string
function code.path_of(fn)
  return string.sub(debug.getinfo(fn, "S").source, 2)
end

---Whether a closure belongs to a file that this merge replaces, together with all its closures.
---@param fn function
---@return boolean
function code.is_being_replaced(fn)
  return draft.successors[code.path_of(fn)] and true or false
end

---Whether more than comments and layout has changed.
---@return boolean
function code.is_edited()
  return draft.has_new_code
end

---@return Renames
function code.renames()
  return draft.renames
end

---@param path string
---@return string
function code.renamed(path)
  return draft.successors[path] or path
end

---Maps the "path:line" frames of a call stack in the running version to the edited one.
---@param frames string As `bindings.script_frames` gives them.
---@return string
function code.moved_frames(frames)
  return (
    string.gsub(frames, "([^\n]+):(%d+)\n", function(path, line)
      local lines = draft.lines[path]
      return lines and (lines[tonumber(line)] or path .. ":was " .. line) .. "\n"
    end)
  )
end

---Replaces the frames of a call stack with the text of their lines, which identifies them in any version.
---@param frames string
---@param is_edited boolean Whether they are of the edited version.
---@return string
function code.text_of_frames(frames, is_edited)
  return (
    string.gsub(frames, "([^\n]+):(%d+)\n", function(path, line)
      local file = is_edited and draft.files[path] or files[path]
      if file and not file.lines then
        file.lines = {}
        for text in string.gmatch(string.gsub(file.source, "\r\n?", "\n") .. "\n", "[ \t]*([^\n]*)\n") do
          file.lines[#file.lines + 1] = text
        end
      end
      return file and (file.lines[tonumber(line)] or "") .. "\n"
    end)
  )
end

---@param site Site
---@return SourceLocation|false
function code.location_of(site)
  local location = draft.locations[site]
  if location == nil then
    return site.location
  end
  return location
end

---@param subject any A function or a prototype.
---@return Version?
function code.version_of(subject)
  return versions[type(subject) == "function" and code.proto_of(subject) or subject]
end

---Whether two functions or prototypes have the same code, apart from comments, layout and renames.
---@param a any
---@param b any
---@return boolean
function code.is_same(a, b)
  local first, second = code.version_of(a), code.version_of(b)
  if first and second then
    return first.fingerprint == second.fingerprint or first.revision == second.revision
  end
  return code.proto_of(a) == code.proto_of(b)
end

---Whether this merge changes what a function of the edited files does itself, apart from the functions inside it.
---@param fn function
---@return boolean
function code.has_new_statements(fn)
  local version = code.version_of(fn)
  local location = version and draft.locations[version.site]
  return location and not location.file.outline[location.index].has_same_statements or false
end

---Whether the edit makes some function, other than a file's own, require a module.
---@param name string
---@return boolean
function code.is_newly_required(name)
  local function requires(proto)
    local strings = proto and bytecode.strings_of(proto) or {}
    return strings.require and strings[name]
  end
  code.link()
  for _, file in pairs(draft.files) do
    for index, proto in ipairs(file.protos) do
      local old = file.sites[index].location
      if index > 1 and requires(proto) and not (old and requires(old.file.protos[old.index])) then
        return true
      end
    end
  end
  return false
end

---@return boolean
function code.was_ever_edited()
  return next(versions) ~= nil
end

local identities = setmetatable({}, { __mode = "k" })

---A key that is equal for all closures of one source function, before and after an edit.
---@param fn function
---@return any
function code.identity_of(fn)
  local proto = code.proto_of(fn)
  if versions[proto] then
    return versions[proto].site
  elseif identities[proto] == nil then
    -- A chunk from `load` has no file to diff, so its functions are identified by chunk name and line.
    local info = debug.getinfo(fn, "S")
    identities[proto] = not files[string.sub(info.source, 2)] and info.source .. ":" .. info.linedefined
  end
  return identities[proto] or proto
end

---The "path:line: " prefix for a note about a function, at its line in the edited file if it still exists.
---@param fn function
---@return string
function code.note_prefix(fn)
  local version = code.version_of(fn)
  local location = version and code.location_of(version.site)
  if location and location.file.outline then
    return string.format("%s:%d: ", location.file.path, location.file.outline[location.index].line)
  end
  return string.format("%s:%d: ", code.path_of(fn), debug.getinfo(fn, "S").linedefined)
end

return code
