-- How a patch is applied to the entity tree.

local assets = require("storage/assets")
local bindings = require("bindings")
local classes = require("entity/classes")
local entities = require("reload/entities")
local heap = require("luajit/heap")
local journal = require("core/journal")
local native = require("native")
local scene_stack = require("core/scene_stack")
local sequence = require("reload/sequence")
local store = require("entity/store")
local tree = require("entity/tree")

local handles, columns, slot_of = store.handles, store.columns, entities.slot_of
local FIELD, DEFAULTS, KIND, FLAG = bindings.fields, bindings.field_defaults, bindings.kinds, bindings.flags
local CLASS, PARENT, OWNER, IMAGE = entities.CLASS, entities.PARENT, entities.OWNER, entities.IMAGE
local BLEND, IS_DEAD, CAMERA, POINTS = entities.BLEND, entities.IS_DEAD, entities.CAMERA, entities.POINTS
local FLAGS, SIZE_AXES, CENTRED_BY = entities.FLAGS, entities.SIZE_AXES, entities.CENTRED_BY

local entity_edits = journal.exclude_from_snapshot {}

-- `native.init_layer` changes these columns. A view omits default values, so it would not reset them.
local SET_FOR_LAYERS = { FIELD.anchor_x, FIELD.anchor_y, FIELD.red, FIELD.green, FIELD.blue }

---@param slot integer
---@param image table?
local function write_image(slot, image)
  local loaded, frame = assets.inside(image), store.get(slot, "frame")
  native.set_asset(slot, loaded and loaded.id or 0)
  store.set(slot, "frame", math.min(frame, loaded and (loaded.metadata.frames or 1) - 1 or 0))
end

---Gives an entity the kind of its class, if an edit has changed that.
---@param slot integer
---@param old_properties table<string, Property>
function entity_edits.follow_kind(slot, old_properties)
  local info = store.info_of(slot)
  if native.kind(slot) == info.kind then
    return
  end
  local private = store.private_of(slot)
  local has_own_size = { [0] = native.has_own_size(slot, 0), native.has_own_size(slot, 1) }
  local size = { [0] = store.get(slot, "width"), store.get(slot, "height") }
  for name in pairs(old_properties) do
    private[name] = info.properties[name] and private[name] or nil
  end
  bindings.change_kind(slot, info.kind)
  store.set(slot, "frame", 0)
  if info.spec.setup then
    info.spec.setup(slot)
  end
  classes.refresh(slot)
  for column, axis in pairs(SIZE_AXES) do
    if has_own_size[axis] then
      store.set_column(slot, column, size[axis])
      native.keep_size(slot, axis)
    else
      native.drop_own_size(slot, axis)
    end
  end
end

---If the edit adds a `data` table where play had already created one, keeps play's keys in the new table.
---@param edit Edit
---@param patch Patch
local function keep_play_data(edit, patch)
  local own = store.fields_of(edit.object[0])
  if edit.old and edit.old.data == nil and edit.keys.data and own.data and patch.adopted[edit.new.data] then
    for key, value in next, own.data do
      if rawget(edit.new.data, key) == nil then
        rawset(edit.new.data, key, value)
      end
    end
    patch.replaced[own.data] = edit.new.data
  end
end

---@param edit Edit
---@return boolean has_private_changes
local function write_fields(edit)
  local slot, class, has_private_changes = edit.object[0], edit.new[CLASS], false
  if edit.keys[CLASS] then
    local old_properties = store.info_of(slot).properties
    store.set_class(slot, class, store.copy_numbers(slot, false))
    entity_edits.follow_kind(slot, old_properties)
  end
  for key in pairs(edit.keys) do
    if entities.private_name(key) then
      store.private_of(slot)[entities.private_name(key)], has_private_changes = edit.new[key], true
    elseif type(key) == "string" then
      store.put_field(slot, key, edit.new[key])
    end
  end
  if edit.keys.update then
    store.class_info[class].has_own_updates = true
  end
  return has_private_changes
end

---@param slot integer
---@param column integer
---@param value number?
local function write_column(slot, column, value)
  if not value and SIZE_AXES[column] then
    return native.drop_own_size(slot, SIZE_AXES[column])
  elseif not value and CENTRED_BY[column] and native.kind(slot) == KIND.camera then
    value = store.get(native.parent(slot), CENTRED_BY[column]) / 2
  end
  store.set_column(slot, column, value or DEFAULTS[column])
  if SIZE_AXES[column] then
    native.keep_size(slot, SIZE_AXES[column])
  end
  native.set_flag(slot, FLAG.snapped, true)
end

---@param edit Edit
---@param patch Patch
local function write(edit, patch)
  local slot, keys, new = edit.object[0], edit.keys, edit.new
  local spec = store.class_info[new[CLASS]].spec
  keep_play_data(edit, patch)
  local has_private_changes = write_fields(edit)
  if keys[IMAGE] then
    write_image(slot, new[IMAGE])
  end
  -- An adopted entity's `setup` ran only in the dry run's world.
  if has_private_changes or (not edit.old and spec.setup) or (keys[IMAGE] and spec.refresh_on_resize) then
    classes.refresh(slot)
  end
  for column = 0, #DEFAULTS do
    -- Setting the points also sets the size, so the size is written again.
    if keys[column] or (keys[POINTS] and SIZE_AXES[column]) then
      write_column(slot, column, new[column])
    end
  end
  if spec.refresh_on_resize and (keys[FIELD.width] or keys[FIELD.height]) then
    classes.refresh(slot)
  end
  for key, mask in pairs(FLAGS) do
    if keys[key] then
      native.set_flag(slot, mask, new[key] or false)
    end
  end
  if keys[BLEND] then
    native.set_blend(slot, new[BLEND] or 0)
  end
  if keys[entities.CELLS] then
    bindings.merge_cells(slot, edit.old and edit.old[entities.CELLS], new[entities.CELLS])
  end
  if keys[OWNER] then
    scene_stack.owners[slot] = new[OWNER] or false
  end
end

---@param edits Edit[]
local function adopt(edits)
  for _, edit in ipairs(edits) do
    if not edit.old then
      store.spawn(edit.new[CLASS], edit.object)
      tree.silently_destroyed[edit.object] = nil
    end
  end
  for _, edit in ipairs(edits) do
    local kind = store.class_info[edit.new[CLASS]].kind
    if not edit.old and (kind == KIND.scene or kind == KIND.layer) and slot_of(edit.new[CAMERA]) then
      native.init_layer(edit.object[0], edit.new[CAMERA][0])
      for _, column in ipairs(SET_FOR_LAYERS) do
        store.set_column(edit.object[0], column, DEFAULTS[column])
      end
    end
  end
end

---@param edits Edit[]
---@return Edit[] doomed
local function reparent(edits)
  local moved, former_parents, doomed = {}, {}, {}
  for _, edit in ipairs(edits) do
    local slot, parent = slot_of(edit.object), edit.new[PARENT]
    local is_orphan = parent and not slot_of(parent)
    if slot and (edit.new[IS_DEAD] or (is_orphan and not edit.old)) then
      doomed[#doomed + 1] = edit
    elseif slot and edit.keys[PARENT] and not is_orphan then
      -- Detach them all first, since a parent and its child may be swapping places.
      former_parents[edit] = native.parent(slot)
      native.detach(slot)
      moved[#moved + 1] = parent and edit
    end
  end
  for _, edit in ipairs(moved) do
    local parent, slot = edit.new[PARENT][0], edit.object[0]
    if not native.add(parent, slot) then
      -- Play has made the new parent a descendant. Break the cycle by moving that branch to the entity's old parent.
      local branch = parent
      while native.parent(branch) ~= slot do
        branch = native.parent(branch)
      end
      native.detach(branch)
      native.add(parent, slot)
      if former_parents[edit] ~= 0 then
        native.add(former_parents[edit], branch)
      end
    end
  end
  return doomed
end

---@param patch Patch
local function reorder(patch)
  for parent, new in pairs(patch.graph.children) do
    local base = patch.base.children[parent] or {}
    if slot_of(parent) and not sequence.equal(base, new) then
      local live, has_moved = entities.children_of(parent[0]), false
      for index, child in ipairs(sequence.merge(live, base, new)) do
        has_moved = has_moved or child ~= live[index]
        if has_moved then
          native.add(parent[0], child[0])
        end
      end
    end
  end
end

---Resizing the game's view moves its cameras. Returns a function that restores those that a script has positioned.
---@param patch Patch
---@return fun() put_back
function entity_edits.pin_cameras(patch)
  local pins = {}
  for _, handle in ipairs(patch.cameras) do
    local slot, view = slot_of(handle), patch.graph.views[handle]
    for column in pairs(slot and CENTRED_BY or {}) do
      if view[column] and view[column] == patch.base.views[handle][column] then
        pins[#pins + 1] = { slot, column, columns[column][slot] }
      end
    end
  end
  return function()
    for _, pin in ipairs(pins) do
      store.set_column(pin[1], pin[2], pin[3])
    end
  end
end

---@param spared integer How many entities had been destroyed in this tick before the merge.
function entity_edits.release_destroyed(spared)
  tree.release_destroyed(spared)
  native.release_destroyed(spared)
end

---@param patch Patch
---@param edits Edit[]
function entity_edits.apply(patch, edits)
  local destroyed_before = native.destroyed_count()
  adopt(edits)
  local doomed = reparent(edits)
  for _, edit in ipairs(doomed) do
    if slot_of(edit.object) then
      write_fields(edit)
      tree.destroy(edit.object[0], true)
    end
  end
  for _, handle in ipairs(patch.removed.entity) do
    if slot_of(handle) then
      tree.destroy(handle[0], true)
    end
  end
  entity_edits.release_destroyed(destroyed_before)
  for _, edit in ipairs(edits) do
    if slot_of(edit.object) then
      write(edit, patch)
    end
  end
  reorder(patch)
end

---The entities in a listing, living or not.
---@param listing Listing
---@return table[]
function entity_edits.listed(listing)
  return heap.select(listing.objects, #listing.objects, "has metatable", { [store.METATABLE] = true })
end

---Renumbers the ages (creation order) of entities, so that those from builds are ordered as after a fresh start.
---@param listing Listing
---@param patches Patch[]
function entity_edits.reorder_ages(listing, patches)
  local all
  for _, patch in ipairs(patches) do
    if not sequence.equal(patch.base.entities, patch.graph.entities) then
      if not all then
        all = {}
        for _, subject in ipairs(entity_edits.listed(listing)) do
          local slot = tonumber(rawget(subject, 0))
          all[#all + 1] = slot
              and (slot < 0 or handles[slot] == subject or store.destroyed[slot] == subject)
              and subject
            or nil
        end
        table.sort(all, function(a, b)
          return store.age(a) < store.age(b)
        end)
      end
      all = sequence.merge(all, patch.base.entities, patch.graph.entities)
    end
  end
  if all then
    store.renumber(all)
  end
end

return entity_edits
