-- The methods that every entity has for the scene tree, coordinate conversion, hit tests and events.

local bindings = require("bindings")
local check = require("core/check")
local errors = require("core/errors")
local events = require("entity/events")
local native = require("native")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")

local fail = errors.fail
local handles, info_of, slot_of = store.handles, store.info_of, store.slot_of
local FLAG = bindings.flags
-- The JIT folds locals that never change into constants, where it would look a field up on every `add`.
local CAMERA, LAYER, SCENE = bindings.kinds.camera, bindings.kinds.layer, bindings.kinds.scene

local tree = {}
local methods = {}
tree.methods = methods

---Like `native.kind`, but it spares every `add` and `destroy` a call into Rust and a cache miss.
---@param slot integer
---@return integer
local function kind_of(slot)
  return info_of(slot).kind
end

---@param slot integer
---@param verb string
---@return integer kind
local function reject_scene_owned(slot, verb)
  local kind, is_staged = kind_of(slot), bit.band(store.flags[slot], FLAG.staged) ~= 0
  if kind == CAMERA or (is_staged and kind == LAYER) then
    fail("a %s belongs to its scene, and cannot be %s", tostring(handles[slot]), verb)
  elseif is_staged then
    fail("the scene that is playing cannot be %s; leave it with ms.director", verb)
  end
  return kind
end

function methods:add(child)
  local parent, slot = slot_of(self, "add"), store.slot_of_argument(child, "add's argument")
  local kind = reject_scene_owned(slot, "added to an entity")
  if kind == SCENE then
    fail("a scene cannot be added to an entity; use ms.entity {} for a group")
  elseif kind == LAYER and kind_of(parent) ~= SCENE then
    fail("a layer can be added only to a scene, not to %s", tostring(self))
  elseif kind_of(parent) == CAMERA then
    fail("a camera holds no children; add to scene.hud what should stay on the screen")
  elseif not native.add(parent, slot) then
    local other = slot == parent and "itself" or tostring(self) .. ", which is inside it"
    fail("cannot add %s to %s: that would make a cycle of parents", tostring(child), other)
  end
  return child
end

function methods:detach()
  local slot = slot_of(self, "detach")
  reject_scene_owned(slot, "detached")
  scene_stack.owners[slot] = scene_stack.owners[native.scene_of(slot)] or false
  native.detach(slot)
end

---@type table<table, true> The entities that were destroyed silently.
tree.silently_destroyed = setmetatable({}, { __mode = "k" })

---Destroys an entity and its descendants. All are marked dead before any `destroy` handler runs.
---@param slot integer
---@param is_silent? boolean Emits no `destroy` events, as if the entities had never existed.
function tree.destroy(slot, is_silent)
  local first = native.destroyed_count()
  native.destroy(slot)
  local last = native.destroyed_count() - 1
  if last == first and not is_silent then
    -- Most entities have no children, and this path has no loops for the JIT to unroll.
    store.mark_destroyed(slot)
    events.emit(slot, "destroy")
    events.forget(slot)
    return
  end
  for index = first, last do
    if is_silent then
      tree.silently_destroyed[handles[native.destroyed(index)]] = true
    end
    store.mark_destroyed(native.destroyed(index))
  end
  for index = first, last do
    local ended = native.destroyed(index)
    if not is_silent then
      events.emit(ended, "destroy")
    end
    events.forget(ended)
  end
end

function methods:destroy()
  if store.is_entity(self) and handles[self[0]] ~= self then
    return
  end
  local slot = slot_of(self, "destroy")
  reject_scene_owned(slot, "destroyed")
  tree.destroy(slot)
end

---Releases the slots of the entities destroyed during this tick.
---@param spared? integer How many to skip at the start of the destroyed list.
function tree.release_destroyed(spared)
  for index = spared or 0, native.destroyed_count() - 1 do
    local slot = native.destroyed(index)
    -- Done already, unless a `destroy` handler failed.
    events.forget(slot)
    store.release(slot)
    scene_stack.owners[slot] = false
  end
end

function methods:children()
  local slot, children = slot_of(self, "children"), {}
  local child = native.first_child(slot)
  for index = 1, native.child_count(slot) do
    children[index] = handles[child]
    child = native.next_sibling(child)
  end
  return children
end

function methods:find(name)
  local root, fields = slot_of(self, "find"), store.fields
  check.string(name, "find's argument")
  local slot = native.after(root, root)
  while slot ~= 0 do
    local own = fields[slot]
    if own and own.name == name then
      return handles[slot]
    end
    slot = native.after(slot, root)
  end
  return nil
end

function methods:snap()
  native.set_flag(slot_of(self, "snap"), FLAG.snapped, true)
end

function methods:to_scene(x, y)
  local slot = slot_of(self, "to_scene")
  return native.to_scene(slot, check.number(x, "x"), check.number(y, "y")), native.result_y()
end

function methods:to_local(x, y)
  local slot = slot_of(self, "to_local")
  return native.to_local(slot, check.number(x, "x"), check.number(y, "y")), native.result_y()
end

function methods:contains(x, y)
  return native.contains(slot_of(self, "contains"), check.number(x, "x"), check.number(y, "y"))
end

function methods:collides_with(other)
  return native.collides(
    slot_of(self, "collides_with"),
    store.slot_of_argument(other, "collides_with's argument")
  )
end

function methods:on(event, fn)
  return events.on(slot_of(self, "on"), event, fn)
end

function methods:emit(event, ...)
  return events.emit(slot_of(self, "emit"), check.string(event, "the event's name"), ...)
end

return tree
