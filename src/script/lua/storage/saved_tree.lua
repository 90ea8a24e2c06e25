-- Which entities of a subtree a save is about, and what the scripts made of it before play began.

local bindings = require("bindings")
local classes = require("entity/classes")
local context = require("core/context")
local journal = require("core/journal")
local native = require("native")
local store = require("entity/store")

local saved_tree = {}

---@param entity table
---@return table class Never a mod's alias of one.
function saved_tree.class_of(entity)
  local class = store.identify(entity)
  return store.class_info[class].alias_of or class
end

---@param class table
---@return boolean
function saved_tree.is_built_in(class)
  return classes.kinds[store.class_info[class].name] == class
end

---How many entities were made between its parent and itself.
---@param entity table
---@return integer
function saved_tree.birth_of(entity)
  return store.age(entity) - store.age(entity.parent)
end

---How many entities its `init` made.
---@param entity table
---@return integer?
function saved_tree.part_count(entity)
  return store.private[entity[0]] and store.private[entity[0]].part_count
end

---Whether an ancestor's `init` made it.
---@param entity table
---@return boolean
function saved_tree.is_part(entity)
  local above = entity.parent
  while above do
    local later = store.age(entity) - store.age(above)
    if later > 0 and later <= (saved_tree.part_count(above) or 0) then
      return true
    end
    above = above.parent
  end
  return false
end

---Whether an entity is left to the code that made it.
---@param entity table
---@param names table<any, string>
---@return boolean
function saved_tree.is_left_out(entity, names)
  local class = saved_tree.class_of(entity)
  if entity.transient == true or names[class] then
    return entity.transient == true
  elseif saved_tree.is_built_in(class) then
    local maker = store.private[entity[0]] and store.private[entity[0]].made_by
    return maker ~= nil and maker ~= context.mod and not saved_tree.is_part(entity)
  end
  return store.class_info[class].owner ~= nil or saved_tree.is_part(entity)
end

---The children that are saved. A scene's include its layers, but not its hud or its camera.
---@param entity table
---@param names table<any, string>
---@return table[]
function saved_tree.children_of(entity, names)
  local children, slot = {}, native.first_child(entity[0])
  while slot ~= 0 do
    local child = store.handles[slot] --[[@as table]]
    local is_fixture = native.kind(slot) == bindings.kinds.camera
      or bit.band(store.flags[slot], bindings.flags.staged) ~= 0
    children[#children + 1] = not is_fixture and not saved_tree.is_left_out(child, names) and child or nil
    slot = native.next_sibling(slot)
  end
  return children
end

---@type table<table, table<string, true>> By entity: the names that its descendants had when the scene was built.
saved_tree.built_names = journal.exclude_from_snapshot(setmetatable({}, { __mode = "k" }))

---Notes the names under `root`. They tell an entity that play has destroyed from one that a later version has added.
---@param root table
function saved_tree.note_built_names(root)
  local built, slot = saved_tree.built_names, native.after(root[0], root[0])
  while slot ~= 0 do
    local name = store.fields[slot] and store.fields[slot].name
    local above = name and store.handles[native.parent(slot)]
    while name and above do
      built[above] = built[above] or {}
      built[above][name], above = true, above ~= root and above.parent
    end
    slot = native.after(slot, root[0])
  end
end

return saved_tree
