-- Tracks the versions of the game's scripts, and the identity of each function across edits.
--
-- src/script/source lexes two versions of a file and diffs their tokens, which maps old functions and lines to new
-- ones. It also gives each function a fingerprint that ignores comments and layout. A new file that shares at least
-- half of a deleted one is treated as a rename of it.
--
-- A `Site` is a function's identity across all versions, and each prototype of an edited file is registered to one. A
-- merge stages its changes in a `Draft`, which is committed only if the merge succeeds.

local bindings = require("bindings")
local bytecode = require("luajit/bytecode")
local context = require("core/context")
local journal = require("core/journal")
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

---One function in the result of `bindings.compare_sources`. The file's chunk is first, then the rest in source order.
---@class FunctionOutline
---@field parent integer
---@field line integer
---@field parameters_line integer
---@field first integer The byte where its parameters begin.
---@field last integer
---@field is_method boolean
---@field is_short boolean It is written with `->`, and `first` to `last` is all of it.
---@field fingerprint number A hash that ignores comments and layout.
---@field old_index? integer Its index in the old file.

---@class File
---@field path string
---@field source string
---@field chunk function
---@field stamp table Identifies this version without keeping it alive.
---@field is_idle? boolean The last merge did not load it, so `source` may be out of date.
---@field sites? Site[] Set when the file is first edited.
---@field outline? FunctionOutline[]
---@field protos? any[]

---@class Version
---@field site Site
---@field fingerprint number
---@field stamp table

---@type table<string, File>
local files = {}
---@type table<any, Version> By prototype.
local versions = setmetatable({}, { __mode = "k" })

---@class Draft
---@field files table<string, File|false>
---@field locations table<Site, SourceLocation|false>
---@field lines table<string, { path: string, lines: table<integer, integer> }> By old path.
---@field has_new_code boolean
---@field used table<string, true>
---@field deleted string[] Scripts that no longer exist.

---@type Draft The uncommitted changes of the merge in progress.
local draft

function code.drop_draft()
  draft = { files = {}, locations = {}, lines = {}, used = {}, deleted = {}, has_new_code = false }
end
code.drop_draft()

---@param changed string[]
function code.note_deletions(changed)
  for _, path in ipairs(changed) do
    if files[path] and select(3, bindings.read_text(path)) then
      table.insert(draft.deleted, path)
    end
  end
end

function code.commit_draft()
  for path, file in pairs(draft.files) do
    files[path] = file or nil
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

local protos = setmetatable({}, { __mode = "k" })

---@param fn function
---@return any
function code.proto_of(fn)
  protos[fn] = protos[fn] or bytecode.prototype_of(fn)
  return protos[fn]
end

---@param proto any
---@param file File
---@param index integer
---@param fingerprint? number
function code.register(proto, file, index, fingerprint)
  fingerprint = fingerprint or file.outline[index].fingerprint
  versions[proto] = { site = file.sites[index], fingerprint = fingerprint, stamp = file.stamp }
end

---@param old File
---@param new File
---@param comparison table
local function link(old, new, comparison)
  if not old.sites then
    old.sites = {}
    for index, proto in ipairs(bytecode.list_prototypes(code.proto_of(old.chunk), {})) do
      old.sites[index] = { location = { file = old, index = index } }
      code.register(proto, old, index, comparison.old_fingerprints[index])
    end
  end
  for _, site in ipairs(old.sites) do
    draft.locations[site] = false
  end
  new.sites, new.outline, new.protos =
    {}, comparison.functions, bytecode.list_prototypes(code.proto_of(new.chunk), {})
  for index, proto in ipairs(new.protos) do
    local site = old.sites[new.outline[index].old_index] or { location = false }
    new.sites[index], draft.locations[site] = site, { file = new, index = index }
    code.register(proto, new, index)
  end
  draft.has_new_code = draft.has_new_code or comparison.old_fingerprints[1] ~= new.outline[1].fingerprint
  draft.lines[old.path] = { path = new.path, lines = comparison.lines }
end

---@param new File
local function link_to_predecessor(new)
  local old = files[new.path]
  local best = old and bindings.compare_sources(old.source, new.source)
  for _, path in ipairs(old and {} or draft.deleted) do
    local comparison = not draft.lines[path] and bindings.compare_sources(files[path].source, new.source)
    if comparison and comparison.similarity >= (best and best.similarity or RENAME_SIMILARITY) then
      old, best = files[path], comparison
    end
  end
  if old then
    draft.files[old.path] = false
    link(old, new, best)
  end
end

---Compiles a script. Unchanged source reuses its chunk, whose functions then need no matching.
---@param path string
---@param source string
---@param globals? table
---@return function
function code.compile(path, source, globals)
  local file = draft.files[path] or files[path]
  if not file or file.source ~= source then
    file = { path = path, source = source, chunk = sandbox.compile_file(path, source), stamp = {} }
    if context.is_dry_run then
      link_to_predecessor(file)
    end
    (context.is_dry_run and draft.files or files)[path] = file
  end
  draft.used[path], file.is_idle = context.is_dry_run or nil, context.is_dry_run and file.is_idle
  return setfenv(file.chunk, globals or sandbox.env)
end

---Whether a closure belongs to a file that this merge replaces, together with all its closures.
---@param fn function
---@return boolean
function code.is_being_replaced(fn)
  return draft.lines[string.sub(debug.getinfo(fn, "S").source, 2)] ~= nil
end

---Whether more than comments and layout has changed.
---@return boolean
function code.is_edited()
  return draft.has_new_code
end

---@param path string
---@return string
function code.renamed(path)
  return draft.lines[path] and draft.lines[path].path or path
end

---Maps a line of the running version to its "path:line" in the edited version.
---@param path string
---@param line integer
---@return string
function code.moved_line(path, line)
  local moves = draft.lines[path]
  return moves and moves.path .. ":" .. (moves.lines[line] or ("was " .. line)) or path .. ":" .. line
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

---@param fn function
---@return Version?
function code.version_of(fn)
  return versions[code.proto_of(fn) or false]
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

---Whether `name` still occurs in the edited source of a function's file. True if that file was not edited.
---@param fn function
---@param name string
---@return boolean
function code.mentions(fn, name)
  local file = draft.files[string.sub(debug.getinfo(fn, "S").source, 2)]
  return not file or string.find(file.source, "%f[%w_]" .. name .. "%f[^%w_]") ~= nil
end

return code
