-- `hit_box`, `on_overlap`, and finding a group's members by point, area and ray.

local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local copy = require("core/copy")
local errors = require("core/errors")
local events = require("entity/events")
local journal = require("core/journal")
local native = require("native")
local ownership = require("core/ownership")
local shapes = require("physics/shapes")
local store = require("entity/store")
local table_new = require("luajit/tables").new

local handles, coordinate = store.handles, check.coordinate

local overlaps = {}

---@type Property
local hit_box = {
  get = function(slot)
    return copy.deep(store.private[slot] and store.private[slot].hit_box or nil)
  end,
  equals = function(slot, value)
    return value ~= nil
      and shapes.intern(shapes.read(value, "the hit box", slot)) == store.private[slot].hit_box
  end,
  set = function(slot, value, key)
    local given = value ~= nil and check.options(check.table(value, key), key, shapes.KEYS)
    local shape = given and shapes.intern(shapes.read(given, "the hit box", slot)) or nil
    store.private_of(slot).hit_box = shape
    bindings.set_hit_box(slot, shape)
  end,
}

---@param slot integer
---@param private table
local function refresh(slot, private)
  if private.hit_box or native.has_render_flag(slot, bindings.render_flags.hit_box) then
    bindings.set_hit_box(slot, private.hit_box)
  end
end

local methods = {}

---@param slots integer[]
---@return table[]
local function to_entities(slots)
  local list = {}
  for index = 1, #slots do
    list[index] = handles[slots[index]]
  end
  return list
end

---@param first table
---@param second table
---@param callee function
---@param listener Listener
local function dispatch_overlaps(first, second, callee, listener)
  local slots = handles[second[0]] == second
    and (
      bindings.overlaps(first[0], second[0], callee)
      or error(
        string.format(
          "%smore than %d pairs overlap in one tick",
          errors.at_function(callee),
          bindings.pair_limit
        ),
        0
      )
    )
  local overlapping = to_entities(slots or {})
  for at = 1, #overlapping, 2 do
    local a, b = overlapping[at], overlapping[at + 1]
    if listener.state == "on" and handles[a[0]] == a and handles[b[0]] == b then
      ownership.call_any(callee, a, b)
    end
  end
end

function methods:on_overlap(other, fn)
  local slot = store.slot_of(self, "on_overlap")
  store.slot_of_argument(other, "the other group")
  check.func(fn, "the handler")
  local listener
  listener = events.listen(
    slot,
    events.OVERLAPS,
    journal.wrapper(function(own)
      dispatch_overlaps(own, other, fn, listener)
    end)
  )
  return events.handle_of(listener)
end

---The entities that the last search found.
---@param count integer
---@return table[]
function overlaps.found(count)
  local list, found = table_new(count, 0), native.found()
  for index = 1, count do
    list[index] = handles[found[index * 2 - 1]]
  end
  return list
end
local found_entities = overlaps.found

function methods:find_at(x, y)
  return found_entities(
    native.find_in(store.slot_of(self, "find_at"), coordinate(x, "x"), coordinate(y, "y"), 0, 0)
  )
end

function methods:find_in(x, y, width, height)
  local slot = store.slot_of(self, "find_in")
  x, y = coordinate(x, "x"), coordinate(y, "y")
  return found_entities(native.find_in(slot, x, y, coordinate(width, "width"), coordinate(height, "height")))
end

function methods:find_near(x, y, radius)
  local slot = store.slot_of(self, "find_near")
  x, y = coordinate(x, "x"), coordinate(y, "y")
  radius = radius == math.huge and radius or check.between(radius, "the radius", 0, math.huge)
  return found_entities(native.find_near(slot, x, y, radius))
end

function methods:find_along(x, y, to_x, to_y)
  local slot, hits = store.slot_of(self, "find_along"), {}
  x, y = coordinate(x, "x"), coordinate(y, "y")
  local count =
    native.find_along(slot, x, y, coordinate(to_x, "the end's x"), coordinate(to_y, "the end's y"))
  local dx, dy, found = to_x - x, to_y - y, native.found()
  for index = 1, count do
    local fraction = found[index * 2 - 2]
    hits[index] = {
      entity = handles[found[index * 2 - 1]],
      x = x + dx * fraction,
      y = y + dy * fraction,
      distance = math.sqrt(dx * dx + dy * dy) * fraction,
    }
  end
  return hits
end

classes.add_common { properties = { hit_box = hit_box }, methods = methods, refresh = refresh }

function overlaps.run_handlers()
  for _, group in
    ipairs(events.has_subscribers(events.OVERLAPS) and events.subscribers_by_age(events.OVERLAPS) or {})
  do
    if store.is_active(group) and native.time_scale(group[0]) > 0 then
      events.emit(group[0], events.OVERLAPS)
    end
  end
end

return overlaps
