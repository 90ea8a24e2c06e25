-- Applies renames (renames.lua) to the running game: to the tables and entities that builds or play have made, and to
-- the old code that suspended coroutines are still in.

local bindings = require("bindings")
local bulk = require("reload/bulk")
local bytecode = require("luajit/bytecode")
local code = require("reload/code")
local heap = require("luajit/heap")
local journal = require("core/journal")
local modules = require("sandbox/modules")
local renames = require("reload/renames")
local runs = require("entity/runs")
local store = require("entity/store")
local view = require("reload/view")

local renamed_keys = journal.exclude_from_snapshot {}

local MAX_ANCESTORS = 20

---Whether the keys beside the old one show that a table is of the kind in which it was renamed.
---@param subject table
---@param rename Rename
---@return boolean? # Nil if they do not tell.
local function is_of_renamed_kind(subject, rename)
  local score = 0
  for _ = 1, MAX_ANCESTORS do
    for key in pairs(rename.renamed_with) do
      score = score + (not rename.kept_with[key] and rawget(subject, key) ~= nil and 1 or 0)
    end
    for key in pairs(rename.kept_with) do
      score = score - (not rename.renamed_with[key] and rawget(subject, key) ~= nil and 1 or 0)
    end
    subject = rawget(debug.getmetatable(subject) or {}, "__index")
    if type(subject) ~= "table" then
      break
    end
  end
  return score > 0 or score == 0 and nil
end

---@param patches Patch[]
---@param keys table<string, true>
---@return fun(subject: table, key: string): boolean # Whether the edited files still give a table one of these keys.
local function still_built_with(patches, keys)
  local in_bulk = bulk.select(patches, "has key", keys)
  return function(subject, key)
    for _, made in ipairs(patches) do
      local own = rawget(made.graph.views, subject)
      if own and own[key] ~= nil then
        return true
      end
    end
    return in_bulk[subject] == true
  end
end

---The tables that have one of some keys, apart from classes and the fields of entities.
---@param keys table<string, true>
---@param listing Listing
---@return table[]
local function holders_of(keys, listing)
  local found, is_entity_part = {}, {}
  for _, own in ipairs(store.fields) do
    is_entity_part[own or false] = true
  end
  for _, subject in ipairs(heap.select(listing.objects, listing.of_scripts, "has key", keys)) do
    found[#found + 1] = not is_entity_part[subject] and not store.class_info[subject] and subject or nil
  end
  return found
end

---Adds the moves of a table's keys for which the builds give no proof.
---@param subject table
---@param moves Moves
---@param is_kept fun(subject: table, key: string): boolean
---@return Moves? unsure Those for which its other keys do not tell.
local function plan_unproven(subject, moves, is_kept)
  local by_old_name, is_globals, unsure = code.renames().by_old_name, modules.is_globals(subject), nil
  for key in next, subject do
    for _, rename in ipairs(by_old_name[key] or {}) do
      local applies = rename.sort == "field"
        or is_globals and renames.is_of_global(rename) and rename.is_total
      if applies and not moves[key] and (rename.is_reused or not is_kept(subject, key)) then
        local is_renamed = rename.is_total or is_of_renamed_kind(subject, rename)
        if is_renamed then
          moves[key] = rename.new
        elseif is_renamed == nil and rename.is_fresh then
          unsure = unsure or {}
          unsure[key] = rename.new
        end
      end
    end
  end
  return unsure
end

---Moves the values in scripts' tables to their new keys. Call this before the patches are applied.
---@param patches Patch[]
---@param list_data fun(): Listing
function renamed_keys.in_tables(patches, list_data)
  local moves_of, unsure = {}, {}
  for _, made in ipairs(patches) do
    for _, kind in ipairs { "table", "class" } do
      for _, edit in ipairs(made.edits[kind]) do
        moves_of[edit.object] = moves_of[edit.object] or edit.moves and view.translated(edit.moves, {})
      end
    end
  end
  local keys = {}
  for _, rename in ipairs(code.renames()) do
    keys[rename.old] = keys[rename.old]
      or rename.sort == "field"
      or renames.is_of_global(rename) and rename.is_total
      or nil
  end
  local is_kept = still_built_with(patches, keys)
  for _, subject in ipairs(next(keys) and holders_of(keys, list_data()) or {}) do
    moves_of[subject] = moves_of[subject] or {}
    unsure[subject] = plan_unproven(subject, moves_of[subject], is_kept)
  end
  for subject, moves in pairs(moves_of) do
    local present = {}
    for _, to in pairs(moves) do
      present[to] = rawget(subject, to)
    end
    renames.move_keys(subject, renames.without_clashes(moves, present, {}))
  end
  -- With both keys, such a table works with whichever the code uses on it.
  for subject, moves in pairs(unsure) do
    for from, to in pairs(moves) do
      if rawget(subject, to) == nil then
        rawset(subject, to, rawget(subject, from))
      end
    end
  end
end

---Points to the other files that use a key which a build has renamed, since a rename is often saved file by file.
---@param patches Patch[]
---@param notes table<string, true>
function renamed_keys.note_old_uses(patches, notes)
  local moved = {}
  for _, made in ipairs(code.renames()[1] and patches or {}) do
    for _, edits in pairs(made.edits) do
      for _, edit in ipairs(edits) do
        for from, to in pairs(edit.moves or {}) do
          moved[from .. " " .. to] = true
        end
      end
    end
  end
  for _, rename in ipairs(code.renames()) do
    for path, line in pairs(moved[rename.old .. " " .. rename.new] and rename.elsewhere or {}) do
      notes[string.format(
        "%s:%d: this still uses %s, which is now %s elsewhere",
        path,
        line,
        rename.old,
        rename.new
      )] =
        true
    end
  end
end

---Moves the fields of a class's instances, living or not, and the modifiers that drive those fields.
---@param instances table[]
---@param moves Moves
function renamed_keys.in_instances(instances, moves)
  local slots = {}
  for _, entity in ipairs(instances) do
    local slot = store.living_slot(entity)
    local _, own = store.identify(entity)
    slots[#slots + 1] = slot or nil
    if slot then
      -- Until the class has its new columns, the values wait among the other fields.
      for key, value in
        pairs(store.copy_numbers(slot, {}) --[[@as table]])
      do
        store.put_field(slot, key, nil)
        store.fields_of(slot)[key] = value
      end
      renames.move_keys(store.fields_of(slot), moves)
      store.set_class(slot, store.classes[slot] --[[@as table]], false)
    elseif own then
      renames.move_keys(own, moves)
    end
  end
  for _, run in ipairs(bindings.copy_runs(slots, {})) do
    for index, reference in ipairs(runs.held[run.id] or {}) do
      runs.held[run.id][index] = moves[reference] or reference
    end
  end
end

---The renames to make in a prototype's constants, and whether they leave none of its names out of date.
---@param proto any
---@return Moves moves, boolean is_complete
local function plan_constants(proto)
  local version = code.version_of(proto)
  local location = version and code.location_of(version.site)
  local old, new =
    bytecode.strings_of(proto), location and bytecode.strings_of(location.file.protos[location.index]) or {}
  local moves, is_complete = {}, true
  for _, rename in ipairs(code.renames()) do
    local is_made_here = rename.sort ~= "word" and new[rename.new] and not old[rename.new]
    if not rename.path and old[rename.old] and (rename.is_total or is_made_here) then
      if not new[rename.old] or rename.is_reused then
        moves[rename.old] = moves[rename.old] or rename.new
      elseif new[rename.new] then
        is_complete = false
      end
    end
  end
  return moves, is_complete
end

---Plans to give old code the new names of fields and globals. A snapshot cannot undo that, so it is done last.
---@param fn function
---@param plans table<any, Moves> By prototype.
---@return boolean is_complete False if the function uses one string both as a renamed key and as something else.
function renamed_keys.plan_old_code(fn, plans)
  local is_complete = true
  for index, proto in ipairs(code.renames()[1] and bytecode.list_prototypes(code.proto_of(fn), {}) or {}) do
    local moves, is_whole = plan_constants(proto)
    plans[proto], is_complete = next(moves) and moves or nil, is_complete and (is_whole or index > 1)
  end
  return is_complete
end

---@param plans table<any, Moves>
function renamed_keys.in_old_code(plans)
  for proto, moves in pairs(plans) do
    for index, constant in pairs(bytecode.constants_of(proto)) do
      if type(constant) == "table" then
        local present = {}
        for from, to in pairs(moves) do
          present[from] = constant[from] ~= nil and to or nil
        end
        renames.move_keys(constant, present)
      elseif moves[constant] then
        heap.set_constant(proto, index, moves[constant])
      end
    end
  end
end

return renamed_keys
