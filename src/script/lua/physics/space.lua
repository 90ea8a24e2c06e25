-- A scene's physics: gravity, casts, and the step with its contact events.
--
-- Rust reports everything that each listening entity touched during a step. Comparing that with the previous tick gives
-- `contact` for new pairs and `contact_end` for missing ones. An inactive entity keeps its pairs and gets no events.

local bindings = require("bindings")
local body = require("physics/body")
local check = require("core/check")
local events = require("entity/events")
local joint = require("physics/joint")
local native = require("native")
local properties = require("entity/properties")
local shapes = require("physics/shapes")
local store = require("entity/store")

local handles, coordinate = store.handles, check.coordinate

local space = {}

local GRAVITY, FAR = 980, 1e6
-- How many numbers Rust returns per contact: both slots, the point, the normal and the impulse.
local STRIDE = 7

space.CAST_KEYS = { mask = true, ignore = true, sensors = true }

---@param slot integer
---@param private table
function space.refresh(slot, private)
  native.set_space(slot, private.gravity_x or 0, private.gravity_y or GRAVITY, private.show_shapes or false)
end

space.properties = {
  gravity_x = properties.ranged("gravity_x", 0, -FAR, FAR, space.refresh),
  gravity_y = properties.ranged("gravity_y", GRAVITY, -FAR, FAR, space.refresh),
  show_shapes = properties.kept("show_shapes", false, check.boolean, space.refresh),
}

---@param method string
---@param options any
---@param ... any The x and y of the cast's start, then of its end.
---@return table
local function probe(method, options, ...)
  local x, y, to_x, to_y = ...
  options = check.options(options, method, space.CAST_KEYS)
  return {
    from = { coordinate(x, "x"), coordinate(y, "y") },
    to = { coordinate(to_x, "the end's x"), coordinate(to_y, "the end's y") },
    mask = options.mask ~= nil and shapes.names(options.mask, "mask") or nil,
    ignored = options.ignore ~= nil and store.slot_of_argument(options.ignore, "ignore") or 0,
    sensors = check.boolean(options.sensors or false, "sensors"),
  }
end

---@param hit number[]?
---@return table?
local function describe(hit)
  return hit
    and {
      entity = handles[hit[1]],
      x = hit[2],
      y = hit[3],
      normal_x = hit[4],
      normal_y = hit[5],
      distance = hit[6],
    }
end

local methods = {}
space.methods = methods

function methods:cast_ray(x, y, to_x, to_y, options)
  return describe(
    bindings.cast(store.slot_of(self, "cast_ray"), probe("cast_ray", options, x, y, to_x, to_y))
  )
end

function methods:cast_shape(shape, x, y, to_x, to_y, options)
  local slot, cast = store.slot_of(self, "cast_shape"), probe("cast_shape", options, x, y, to_x, to_y)
  cast.shape =
    shapes.read(check.options(check.table(shape, "the shape"), "the shape", shapes.KEYS), "the shape")
  return describe(bindings.cast(slot, cast))
end

function methods:bodies_at(x, y, options)
  local found, is_listed = {}, {}
  for _, slot in
    ipairs(bindings.bodies_at(store.slot_of(self, "bodies_at"), probe("bodies_at", options, x, y, x, y)))
  do
    found[#found + 1], is_listed[slot] = not is_listed[slot] and handles[slot] or nil, true
  end
  return store.sort_by_age(found)
end

---@type table[] The current contacts, as a flat list of pairs: a listener, then the entity that it touches.
local touches = {}
---@type table<table, table<table, true>> The same pairs, indexed for lookup.
local touching = {}

---@param entity table
---@param other table
local function note(entity, other)
  touches[#touches + 1], touches[#touches + 2] = entity, other
  touching[entity] = touching[entity] or {}
  touching[entity][other] = true
end

---Steps the physics. Contact handlers run after the step has finished, so they may change or destroy bodies.
function space.step()
  if not body.are_used then
    return
  end
  joint.destroy_broken()
  local listeners, enders = events.subscribers_of("contact"), events.subscribers_of("contact_end")
  local numbers, crowded, problem =
    bindings.step_physics(table.move(enders, 1, #enders, #listeners + 1, listeners))
  if not numbers then
    error((body.places[crowded] or "") .. problem, 0)
  end
  local earlier, was_touching, news = touches, touching, {}
  touches, touching = {}, {}
  for at = 1, #numbers, STRIDE do
    local entity, other = handles[numbers[at]], handles[numbers[at + 1]]
    ---@cast entity table
    ---@cast other table
    local is_new = not (was_touching[entity] and was_touching[entity][other])
    if store.is_active(entity) then
      note(entity, other)
      news[#news + 1] = is_new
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
  for at = 1, #earlier, 2 do
    local entity, other = earlier[at], earlier[at + 1]
    if not store.is_active(entity) then
      if entity.alive then
        note(entity, other)
      end
    elseif not (touching[entity] and touching[entity][other]) then
      events.emit(entity[0], "contact_end", other)
    end
  end
  for _, contact in ipairs(news) do
    -- The contact is reported even if the other entity's own handler for it has destroyed that entity.
    if contact[1].alive then
      events.emit(contact[1][0], "contact", contact[2], contact[3])
    end
  end
end

return space
