-- A scene's physics: gravity, casts, and the step with its contact events.
--
-- Rust reports everything that each listening entity touched during a step. Comparing that with the previous tick gives
-- `contact` for new pairs and `contact_end` for missing ones. An inactive entity keeps its pairs and gets no events.

local bindings = require("bindings")
local body = require("physics/body")
local check = require("core/check")
local events = require("entity/events")
local interned = require("core/interned")
local joint = require("physics/joint")
local native = require("native")
local overlaps = require("physics/overlaps")
local properties = require("entity/properties")
local shapes = require("physics/shapes")
local store = require("entity/store")

local handles, coordinate = store.handles, check.coordinate

local space = {}

local GRAVITY, MAX_GRAVITY = 980, 1e6
-- How many numbers Rust returns per contact: both slots, the point, the normal and the impulse.
local STRIDE = 7

space.CAST_KEYS = { mask = true, ignore = true, sensors = true }

---@param slot integer
---@param private table
function space.refresh(slot, private)
  native.set_space(slot, private.gravity_x or 0, private.gravity_y or GRAVITY, private.show_shapes or false)
end

space.properties = {
  gravity_x = properties.ranged("gravity_x", 0, -MAX_GRAVITY, MAX_GRAVITY, space.refresh),
  gravity_y = properties.ranged("gravity_y", GRAVITY, -MAX_GRAVITY, MAX_GRAVITY, space.refresh),
  show_shapes = properties.stored("show_shapes", false, check.boolean, space.refresh),
}

local EVERY_LAYER = 2 ^ 32 - 1

---@param method string
---@param options any
---@return number mask, integer ignored, boolean sensors
local function read_filter(method, options)
  if options == nil then
    return EVERY_LAYER, 0, false
  end
  check.options(options, method, space.CAST_KEYS)
  return options.mask ~= nil and bindings.layer_bits(interned.names(options.mask, "mask")) or EVERY_LAYER,
    options.ignore ~= nil and store.slot_of_argument(options.ignore, "ignore") or 0,
    check.boolean(options.sensors or false, "sensors")
end

---@return number x, number y, number to_x, number to_y
local function read_ends(x, y, to_x, to_y)
  return coordinate(x, "x"),
    coordinate(y, "y"),
    coordinate(to_x, "the end's x"),
    coordinate(to_y, "the end's y")
end

---@param slot integer What the last cast hit, or 0.
---@return table?
local function last_hit(slot)
  local hit = native.last_hit()
  return slot ~= 0
      and {
        entity = handles[slot],
        x = hit[0],
        y = hit[1],
        normal_x = hit[2],
        normal_y = hit[3],
        distance = hit[4],
      }
    or nil
end

-- These are cast through a native, which takes a few microseconds less than a binding.
local SIZED_SHAPES = { box = 0, circle = 1, capsule = 2 }

local methods = {}
space.methods = methods

function methods:cast_ray(x, y, to_x, to_y, options)
  local slot = store.slot_of(self, "cast_ray")
  x, y, to_x, to_y = read_ends(x, y, to_x, to_y)
  return last_hit(native.cast_ray(slot, x, y, to_x, to_y, read_filter("cast_ray", options)))
end

function methods:cast_shape(shape, x, y, to_x, to_y, options)
  local slot = store.slot_of(self, "cast_shape")
  x, y, to_x, to_y = read_ends(x, y, to_x, to_y)
  shape = shapes.read(check.options(check.table(shape, "the shape"), "the shape", shapes.KEYS), "the shape")
  local mask, ignored, sensors = read_filter("cast_shape", options)
  if shape.points then
    return last_hit(bindings.cast_shape(shape, slot, x, y, to_x, to_y, mask, ignored, sensors))
  end
  local number, left, top, width, height =
    SIZED_SHAPES[shape.shape], shape.x or 0, shape.y or 0, shape.width, shape.height
  return last_hit(
    native.cast_sized(number, left, top, width, height, slot, x, y, to_x, to_y, mask, ignored, sensors)
  )
end

function methods:bodies_at(x, y, options)
  local slot = store.slot_of(self, "bodies_at")
  x, y = coordinate(x, "x"), coordinate(y, "y")
  local found = overlaps.found(native.bodies_at(slot, x, y, read_filter("bodies_at", options)))
  return found[2] and store.sort_by_age(found) or found
end

---@type table[] The current contacts, as a flat list of pairs: a listener, then the entity that it touches.
local contacts = {}
---@type table<table, table<table, true>> The same pairs, indexed for lookup.
local touching = {}

---@param entity table
---@param other table
local function add_contact(entity, other)
  contacts[#contacts + 1], contacts[#contacts + 2] = entity, other
  touching[entity] = touching[entity] or {}
  touching[entity][other] = true
end

---Whether a time scale of 0 holds two bodies together. A stopped body is fixed, and Rust lists no pair of fixed bodies.
---@param entity table
---@param other table
---@return boolean
local function is_at_standstill(entity, other)
  local stopped = 0
  for _, one in ipairs { entity, other } do
    local spec = store.is_active(one) and store.private_of(one[0]).body
    if spec and native.time_scale(one[0]) == 0 then
      stopped = stopped + 1
    elseif not spec or spec.type == "dynamic" or spec.type == "character" then
      return false
    end
  end
  return stopped > 0
end

---Steps the physics. Contact handlers run after the step has finished, so they may change or destroy bodies.
function space.step()
  if not body.is_in_use then
    return
  end
  joint.destroy_broken()
  local listeners, end_listeners = events.subscribers_of("contact"), events.subscribers_of("contact_end")
  local numbers, crowded, problem =
    bindings.step_physics(table.move(end_listeners, 1, #end_listeners, #listeners + 1, listeners))
  if not numbers then
    error((body.source_locations[crowded] or "") .. problem, 0)
  end
  local previous_contacts, was_touching, new_contacts = contacts, touching, {}
  contacts, touching = {}, {}
  for at = 1, #numbers, STRIDE do
    local entity, other = handles[numbers[at]], handles[numbers[at + 1]]
    ---@cast entity table
    ---@cast other table
    local is_new = not (was_touching[entity] and was_touching[entity][other])
    if store.is_active(entity) then
      add_contact(entity, other)
      new_contacts[#new_contacts + 1] = is_new
          and {
            entity,
            other,
            {
              x = numbers[at + 2],
              y = numbers[at + 3],
              normal_x = numbers[at + 4],
              normal_y = numbers[at + 5],
              impulse = numbers[at + 6],
            },
          }
        or nil
    end
  end
  for at = 1, #previous_contacts, 2 do
    local entity, other = previous_contacts[at], previous_contacts[at + 1]
    local has_ended = not (touching[entity] and touching[entity][other])
    if not store.is_active(entity) then
      if entity.alive then
        add_contact(entity, other)
      end
    elseif has_ended and is_at_standstill(entity, other) then
      add_contact(entity, other)
    elseif has_ended then
      events.emit(entity[0], "contact_end", other)
    end
  end
  for _, contact in ipairs(new_contacts) do
    -- The contact is reported even if the other entity's own handler for it has destroyed that entity.
    if contact[1].alive then
      events.emit(contact[1][0], "contact", contact[2], contact[3])
    end
  end
end

return space
