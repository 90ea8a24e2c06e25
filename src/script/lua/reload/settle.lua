-- Decides what each edit writes, given what play has done: the edited value, or the one that an undone edit took, or
-- that of a variable which has moved. It notes each value of play's that this costs.

local bindings = require("bindings")
local entities = require("reload/entities")
local journal = require("core/journal")
local lists = require("reload/lists")
local losses = require("reload/losses")
local paths = require("reload/paths")
local undo = require("reload/undo")
local view = require("reload/view")

local settle = journal.exclude_from_snapshot {}

---@param edit Edit
---@param key any
---@param live any
---@param list Loss[]
---@param entity_view? table
local function settle_key(edit, key, live, list, entity_view)
  local old, new = assert(edit.old)[key], edit.new[key]
  local value = undo.swap_value(edit.object, key, old, live, new)
  local is_undone = not view.same(value, new)
  if (is_undone or not undo.is_same(live, old)) and not undo.is_same(live, value) then
    list[#list + 1] = {
      object = edit.object,
      key = key,
      is_cell = edit.kind == "cell",
      old = old,
      live = live,
      value = value,
      is_undone = is_undone,
      is_dropped = value == nil and not entity_view,
      entity_view = entity_view,
    }
  end
  edit.new[key] = value
end

---Whether an edit only writes out a default of false, or leaves it out, which means the same to most scripts.
---@param edit Edit
---@param key any
---@return boolean
local function is_still_false(edit, key)
  if edit.old[key] or edit.new[key] then
    return false
  end
  -- A key that goes as another comes has been replaced by that.
  for other in pairs(edit.new[key] == nil and edit.keys or {}) do
    if edit.old[other] == nil then
      return false
    end
  end
  return true
end

---Whether play has changed a value that the game has with and without the mods that are being switched.
---@param edit Edit
---@param key any
---@param live any
---@return boolean
local function is_progress(edit, key, live)
  local is_code = type(live) == "function" or type(edit.new[key]) == "function"
  return not is_code
    and (edit.new[key] ~= nil or edit.kind == "entity")
    and not view.same(live, edit.old[key])
end

---A copy of an edit, with the values that are to be written.
---@param edit Edit
---@param made Patch
---@param words Moves Play's state has the new words already.
---@param list Loss[]
---@return Edit
local function settled(edit, made, words, list)
  local copy, object, kind = view.translated(edit, {}), edit.object, edit.kind
  local old = next(words) and view.translated(assert(edit.old), {}) or assert(edit.old)
  for key, value in next, next(words) and old or {} do
    old[key] = words[value] or value
  end
  copy.old, copy.new = old, view.translated(edit.new, {})
  local live = kind == "cell" and { (select(2, debug.getupvalue(edit.new[2], edit.new[3]))) }
    or kind == "entity" and entities.slot_of(object) and entities.view(object)
    or kind ~= "entity" and object
  if not live then
    return copy
  elseif kind == "table" then
    local reordered
    copy.items, copy.listed, reordered = lists.merge(object, old, edit.new, made.replaced)
    list[#list + 1] = reordered and { object = object, is_whole = true, live = reordered, value = copy.items }
  end
  local cells = kind == "entity"
      and edit.keys[entities.CELLS]
      and bindings.count_overwritten_cells(object[0], old[entities.CELLS], edit.new[entities.CELLS])
    or 0
  list[#list + 1] = cells > 0 and { object = object, key = "changed_cells", live = cells, is_dropped = true }
    or nil
  for key in pairs(edit.keys) do
    local is_own = kind ~= "entity" and key ~= view.META and key ~= view.SHAPE
      or kind == "entity" and entities.name_of_key(edit.new, key)
    if
      is_own
      and not lists.is_index(key, copy.listed or 0)
      and not view.same(edit.old[key], edit.new[key])
    then
      if
        view.same(old[key], edit.new[key])
        or kind ~= "entity" and rawget(live, key) and is_still_false(edit, key)
        or made.keeps_values and is_progress(edit, key, rawget(live, key))
      then
        copy.new[key] = words[rawget(live, key)] or rawget(live, key)
      else
        settle_key(copy, key, rawget(live, key), list, kind == "entity" and live or nil)
      end
    end
  end
  return copy
end

---A place that an edit adds: a key of a table, or a variable.
---@alias Gain { edit: Edit, key: any }

---@param edits table<Kind, Edit[]>
---@param wanted table<string, any>
---@return table<string, Gain|false> By name. False if there are several.
local function gains_by_name(edits, wanted)
  local gains = {}
  for _, edit in ipairs(edits.cell) do
    local name = not edit.old and paths.name_of_cell(edit.new)
    if name and wanted[name] then
      gains[name] = gains[name] == nil and { edit = edit, key = 1 }
    end
  end
  for _, edit in ipairs(edits.table) do
    for key in pairs(edit.keys) do
      if wanted[key] and (not edit.old or edit.old[key] == nil) then
        gains[key] = gains[key] == nil and { edit = edit, key = key }
      end
    end
  end
  return gains
end

---Gives play's value to a variable or key that takes the place of one with the same name and the same first value, as
---when `score` becomes `state.score`.
---@param edits table<Kind, Edit[]>
---@param made Patch
---@param list Loss[]
---@param first integer The first of this patch's losses.
local function follow_moved_variables(edits, made, list, first)
  local lost = {}
  for index = first, #list do
    local loss = list[index]
    local name = loss.is_cell and loss.is_of_dropped and paths.name_of_cell(made.base.views[loss.object])
      or loss.key
    if loss.is_dropped and not loss.entity_view and type(name) == "string" and loss.old ~= nil then
      lost[name] = lost[name] == nil and loss
    end
  end
  for name, gain in pairs(next(lost) and gains_by_name(edits, lost) or {}) do
    local loss = lost[name]
    -- Two variables, or a dropped table and a new one, that did not match belong to different items.
    local is_between_items = gain
      and not gain.edit.old
      and loss.is_of_dropped
      and (gain.edit.kind == "cell") == loss.is_cell
    if gain and not is_between_items and view.same(gain.edit.new[gain.key], loss.old) then
      gain.edit.new, loss.is_moved = view.translated(gain.edit.new, {}), true
      gain.edit.new[gain.key] = loss.live
    end
  end
end

local IS_SETTLED = { table = true, class = true, cell = true, entity = true }

---@param made Patch
---@param words Moves
---@param list Loss[] Gains the values that the patch will cost.
---@return table<Kind, Edit[]> # The edits to apply to the game in its present state.
function settle.edits(made, words, list)
  local edits, first = {}, #list + 1
  for kind, of_kind in pairs(made.edits) do
    edits[kind] = {}
    for index, edit in ipairs(of_kind) do
      edits[kind][index] = edit.old and IS_SETTLED[kind] and settled(edit, made, words, list)
        or view.translated(edit, {})
    end
  end
  -- All that a switch drops is the mod's own, which may be a hoard of millions.
  if not made.keeps_values then
    losses.add_dropped(made, list)
    follow_moved_variables(edits, made, list, first)
  end
  return edits
end

return settle
