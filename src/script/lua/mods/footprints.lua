-- Notices what mods write to the tables of the game and of other mods. Lua has no hook for that, so tables are compared
-- before and after a mod's code has run. A function that it has replaced gets a guard (wrap.lua), and the other writes
-- are kept for error messages (suspects.lua).
--
-- Whole tables are compared only in builds: after each mod's main.lua, `mods_loaded` and `scene_built`. Otherwise only
-- the entries that hold functions are, and only so often in a tick.

local api = require("game/api")
local context = require("core/context")
local heap = require("luajit/heap")
local journal = require("core/journal")
local locals = require("sandbox/locals")
local modules = require("sandbox/modules")
local opaque = require("core/opaque")
local ownership = require("core/ownership")
local sandbox = require("sandbox/globals")
local wrap = require("mods/wrap")

local footprints = {}

---A write to `subject[key]`, to the local `key` of the file `path`, or with neither, to the data file that gave `value`.
---@class Footprint
---@field mod string
---@field subject? table
---@field path? string
---@field key any
---@field value? table What was written, if that is a table.

-- In slots, as for a snapshot: the game's state is taken before its bulk data.
local BUDGET = 30000
local MAX_FOOTPRINTS = 20000
local COMPARISONS_PER_TICK = 4000
local EMPTY, METATABLE_KEY = {}, {}

---While whole tables are being compared: those tables, and their contents.
---@type { tables: table[]?, contents: Contents?, roots: any[]?, modules: integer? }
local recording = journal.exclude_from_snapshot {}

-- The entries that hold functions, in three parallel lists. The first is weak, or a mod's hoard would seem to be shared.
local WEAK = { __mode = "v" }
local subjects, keys, functions = {}, {}, {}
local comparisons_left, modules_listed = COMPARISONS_PER_TICK, -1

local IS_BOOKKEEPING = { [modules.values] = true, [modules.loaded] = true, [locals.holders] = true }

---@param extra_roots any[]?
---@return table[]
local function list_shared_tables(extra_roots)
  local private, tables = { api.ms }, {}
  for _, search_path in pairs(modules.mods) do
    private[#private + 1], private[#private + 2] = search_path.env, search_path.package.loaded.moonstage
  end
  local roots = { sandbox.env, modules.values, locals.holders, extra_roots }
  for _, object in ipairs((heap.reach(roots, private, journal.excluded, {}, opaque.metatables, BUDGET, true))) do
    local meta = type(object) == "table" and (debug.getmetatable(object) or EMPTY)
    tables[#tables + 1] = meta and not rawget(meta, "__mode") and not IS_BOOKKEEPING[object] and object or nil
  end
  return tables
end

---@param footprint Footprint
function footprints.add(footprint)
  local list = context.build_log and context.build_log.footprints
  if list and #list < MAX_FOOTPRINTS then
    list[#list + 1] = footprint
  end
end

---Takes the tables as they are now, including those of modules that have just been loaded.
function footprints.take_stock()
  if recording.tables then
    if recording.modules ~= modules.tables_loaded then
      recording.tables = list_shared_tables(recording.roots)
    end
    recording.contents, recording.modules = heap.copy(recording.tables), modules.tables_loaded
  end
end

---@param roots? any[] Further tables to watch.
function footprints.start(roots)
  recording.tables, recording.roots, recording.modules = {}, roots, nil
  footprints.take_stock()
end

function footprints.stop()
  recording.tables, recording.contents, recording.roots = nil, nil, nil
end

---What a class gets from its ancestors.
---@param subject table
---@param key any
---@return any
local function inherited(subject, key)
  for _ = 1, 32 do
    subject = rawget(debug.getmetatable(subject) or EMPTY, "__index")
    if type(subject) ~= "table" or rawget(subject, key) ~= nil then
      return type(subject) == "table" and rawget(subject, key)
    end
  end
end

---@param id string
---@param subject table
---@param key any
---@param old any
local function note_write(id, subject, key, old)
  local new = rawget(subject, key)
  old = old == nil and inherited(subject, key) or old
  if type(old) == "function" and type(new) == "function" and type(key) == "string" then
    rawset(subject, key, wrap.guarded(old, new, key, subject))
  end
  if not wrap.link_of(rawget(subject, key)) then
    footprints.add { mod = id, subject = subject, key = key, value = type(new) == "table" and new or nil }
  end
end

---Puts what has changed since the last look down to a mod.
---@param id string
function footprints.record(id)
  if not recording.tables then
    return
  end
  local changed, contents = heap.changed(recording.tables, recording.contents, 0, {})
  for index, before in ipairs(heap.unpack(#changed, contents, METATABLE_KEY)) do
    local subject = changed[index]
    before[METATABLE_KEY] = nil
    for key, value in next, subject do
      if not rawequal(before[key], value) and value == value then
        note_write(id, subject, key, before[key])
      end
      before[key] = nil
    end
    for key, value in next, before do
      note_write(id, subject, key, value)
    end
  end
  if changed[1] or recording.modules ~= modules.tables_loaded then
    footprints.take_stock()
  end
end

---Lists the entries that hold functions anew.
function footprints.watch_functions()
  subjects, keys, functions, modules_listed = setmetatable({}, WEAK), {}, {}, modules.tables_loaded
  for _, subject in ipairs(list_shared_tables()) do
    for key, value in next, subject do
      if
        type(value) == "function"
        and type(key) == "string"
        and (getfenv(value) ~= _G or wrap.link_of(value))
      then
        local index = #keys + 1
        subjects[index], keys[index], functions[index] = subject, key, value
      end
    end
  end
end

---The named entries and variables that two mods set as they load, and the functions in which one's replacement hides
---another's wrap.
---@return { loser: string, winner: string, key: string }[]
function footprints.clashes()
  local clashes, writers = {}, {}
  for _, footprint in ipairs(journal.reloader.footprints and journal.reloader.footprints()[1] or {}) do
    local place, key = footprint.subject or footprint.path, footprint.key
    if place and type(key) == "string" then
      writers[place] = writers[place] or {}
      local earlier = writers[place][key]
      clashes[#clashes + 1] = earlier
          and earlier ~= footprint.mod
          and { loser = earlier, winner = footprint.mod, key = key }
        or nil
      writers[place][key] = footprint.mod
    end
  end
  for index, key in ipairs(keys) do
    local link, winner = wrap.link_of(functions[index]), nil
    while link do
      clashes[#clashes + 1] = winner
          and winner ~= link.owner
          and { loser = link.owner, winner = winner, key = key }
        or nil
      winner, link = winner or link.hides_inner and link.owner, wrap.link_of(link.inner)
    end
  end
  return clashes
end

---@param index integer
local function follow_change(index)
  local subject, key, old = subjects[index], keys[index], functions[index]
  local new = rawget(subject, key)
  local is_by_mod = ownership.of(new) or wrap.link_of(new) or wrap.link_of(old)
  if type(new) == "function" and is_by_mod then
    functions[index] = wrap.guarded(old, new, key, subject)
    rawset(subject, key, functions[index])
  else
    -- The game uses it as a variable, and may compare it with what it has put there.
    subjects[index], functions[index] = nil, false
  end
end

local function guard_replacements()
  for index = 1, #keys do
    local subject = subjects[index]
    if subject and rawget(subject, keys[index]) ~= functions[index] then
      follow_change(index)
    end
  end
end

---@param id string
---@param is_wrap? boolean A build may call one very often.
function footprints.after_mod_code(id, is_wrap)
  if recording.tables and not is_wrap then
    footprints.record(id)
  elseif not recording.tables and comparisons_left > 0 then
    comparisons_left = comparisons_left - #keys - 1
    guard_replacements()
  end
end

function footprints.end_tick()
  if comparisons_left <= 0 then
    guard_replacements()
  end
  comparisons_left = COMPARISONS_PER_TICK
  if modules_listed ~= modules.tables_loaded and modules_listed >= 0 then
    footprints.watch_functions()
  end
end

return footprints
