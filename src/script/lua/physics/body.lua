-- The `body` property. Its settings are a flat table in private state, which a reload merges value by value.

local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local clock = require("core/clock")
local copy = require("core/copy")
local errors = require("core/errors")
local interned = require("core/interned")
local map_layout = require("graphics/map_layout")
local maps = require("graphics/maps")
local native = require("native")
local opaque = require("core/opaque")
local shapes = require("physics/shapes")
local store = require("entity/store")

local body = {}

local MAX_SHAPES, MAX_FORCE = 64, 1e15

body.TYPES = { dynamic = true, kinematic = true, fixed = true, character = true }

---@type boolean False until any entity's body is set. Until then, the physics step is skipped.
body.is_in_use = false
---@type table<integer, string> By slot: the script location that set the body, for errors raised by a later step.
body.source_locations = {}

---@type table<string, { [1]: any, [2]: fun(value: any, key: string): any }> Each setting's default and validator.
local SETTINGS = {
  type = {
    "dynamic",
    function(value, key)
      return check.choice(value, key, body.TYPES) and value
    end,
  },
  density = { 1, check.ranged(1e-3, 1e6) },
  mass = { nil, check.ranged(1e-3, 1e9) },
  friction = { 0.5, check.ranged(0, 100) },
  bounce = { 0, check.ranged(0, 1) },
  sensor = { false, check.boolean },
  one_way = { false, check.boolean },
  layer = {
    "default",
    function(value, key)
      return interned.names(check.string(value, key), key)[1]
    end,
  },
  mask = { nil, interned.names },
  gravity_scale = { 1, check.ranged(-1000, 1000) },
  damping = { 0, check.ranged(0, 1000) },
  angular_damping = { 0, check.ranged(0, 1000) },
  fixed_rotation = { false, check.boolean },
  bullet = { false, check.boolean },
  max_slope = { 50, check.ranged(0, 80) },
  step_height = { 4, check.ranged(0, 1000) },
  top_down = { false, check.boolean },
  casts_shadow = { true, check.boolean },
}

body.KEYS = { shapes = true, tiles = true }
for _, key in ipairs(errors.keys_of(SETTINGS, shapes.KEYS)) do
  body.KEYS[key] = true
end

---@param slot integer
---@param spec table?
local function send(slot, spec)
  if spec and spec.tiles and spec.type ~= "fixed" and spec.type ~= "kinematic" then
    errors.fail('a body of tiles must be "fixed" or "kinematic", not "%s"', spec.type)
  end
  if spec and spec.top_down and spec.type ~= "character" then
    errors.fail(
      'top_down is for a body of type "character", not "%s"; for the others, set the scene\'s gravity_y to 0',
      spec.type
    )
  end
  local problem = bindings.set_body(slot, spec)
  if problem then
    errors.fail("%s", problem)
  end
  body.is_in_use = true
end

---@param slot integer
---@param value any
---@return string[]
local function read_tiles(slot, value)
  local layout = native.kind(slot) == bindings.kinds.tilemap and map_layout.of(slot)
  if not layout then
    errors.fail("only the body of a tilemap that has a map can be made of tiles")
  end
  ---@cast layout MapLayout
  local names, known = interned.names(value, "tiles"), {}
  for _, layer in ipairs(layout.layers) do
    known[layer.name], known[layer.path] = layer.kind, layer.kind
  end
  for _, name in ipairs(names) do
    local links = known[name] and (layout --[[@as Metadata]]).layer_links
    if links and links[maps.find_layer(layout.layers, name) + 1].is_never_solid then
      errors.fail(
        "the layer %s only shows the tiles of an IntGrid layer; make that one solid",
        errors.show(name)
      )
    elseif check.choice(name, "tiles", known) ~= "objects" and layout.orientation ~= "orthogonal" then
      errors.fail("only an orthogonal map's tiles can be solid; draw the shapes on an object layer")
    end
  end
  return names
end

---@param slot integer
---@param given table
---@return table[]
local function read_shapes(slot, given)
  local descs = {}
  for _, key in ipairs((given.shapes ~= nil or given.tiles ~= nil) and errors.keys_of(shapes.KEYS) or {}) do
    if given[key] ~= nil then
      errors.fail("a body with shapes or tiles has no %s of its own", key)
    end
  end
  local list = given.shapes ~= nil and check.table(given.shapes, "shapes")
    or given.tiles == nil and { given }
    or {}
  for index = 1, check.whole(#list, "the number of shapes", given.tiles and 0 or 1, MAX_SHAPES) do
    local name = given.shapes and "shapes[" .. index .. "]" or "the body"
    local shape = given.shapes and check.options(check.table(list[index], name), name, shapes.KEYS) or given
    descs[index] = shapes.read(shape, name, slot)
  end
  return shapes.intern_list(descs)
end

---@param entity table
---@return integer slot, table spec
local function slot_and_spec(entity)
  local slot = store.slot_of_argument(entity, "a body's entity")
  local spec = store.private_of(slot).body
  if not spec then
    errors.fail("%s no longer has a body", tostring(entity))
  end
  return slot, spec
end

local getters, setters, methods = {}, {}, {}

for key, setting in pairs(SETTINGS) do
  getters[key] = function(entity)
    return select(2, slot_and_spec(entity))[key]
  end
  setters[key] = function(entity, value)
    local slot, spec = slot_and_spec(entity)
    local changed = {}
    for name, old in pairs(spec) do
      changed[name] = old
    end
    if value == nil then
      changed[key] = setting[1]
    else
      changed[key] = setting[2](value, key)
    end
    send(slot, changed)
    spec[key] = changed[key]
  end
end

function getters.mask(entity)
  return copy.deep(select(2, slot_and_spec(entity)).mask)
end

function getters.mass(entity)
  return native.mass((slot_and_spec(entity)))
end

function getters.floor(entity)
  return store.handles[native.floor((slot_and_spec(entity)))] or nil
end

function getters.on_floor(entity)
  return native.floor((slot_and_spec(entity))) ~= 0
end

function getters.on_ceiling(entity)
  return native.ceiling((slot_and_spec(entity)))
end

function getters.wall(entity)
  local side = native.wall((slot_and_spec(entity)))
  return side ~= 0 and side or nil
end

---@param value any
---@param name string
---@return number
local function check_force(value, name)
  return check.between(value, name, -MAX_FORCE, MAX_FORCE)
end

-- A force is applied at once as one tick's impulse, so it is in the velocities, which checksums and reloads cover.
for name, is_force in pairs { impulse = false, force = true } do
  methods["apply_" .. name] = function(entity, x, y, at_x, at_y)
    local slot, has_point = slot_and_spec(entity), at_x ~= nil or at_y ~= nil
    local time = is_force and clock.dt * native.time_scale(slot) or 1
    x, y = check_force(x, "the " .. name .. "'s x") * time, check_force(y, "the " .. name .. "'s y") * time
    at_x, at_y =
      has_point and check.coordinate(at_x, "the point's x") or 0,
      has_point and check.coordinate(at_y, "the point's y") or 0
    native.apply_impulse(slot, x, y, has_point, at_x, at_y, 0, is_force)
  end
end

function methods.apply_torque(entity, torque)
  local slot = slot_and_spec(entity)
  native.apply_impulse(
    slot,
    0,
    0,
    false,
    0,
    0,
    check_force(torque, "the torque") * clock.dt * native.time_scale(slot),
    true
  )
end

function methods.drop_through(entity)
  native.drop_through((slot_and_spec(entity)))
end

local Body = opaque.type("body", getters, methods, setters)
body.members = Body.members

---@param slot integer
---@param value any
---@param key string
---@return table spec
local function read_spec(slot, value, key)
  local spec, given = {}, type(value) == "string" and { type = value } or check.table(value, key)
  if Body.inside(value) then
    errors.fail("each entity has a body of its own; give it the table of settings")
  end
  check.options(given, "body", body.KEYS)
  for name, setting in pairs(SETTINGS) do
    spec[name] = setting[1]
    if given[name] ~= nil then
      spec[name] = setting[2](given[name], name)
    end
  end
  spec.tiles = given.tiles ~= nil and read_tiles(slot, given.tiles) or nil
  spec.type, spec.shapes = given.type or spec.tiles and "fixed" or spec.type, read_shapes(slot, given)
  return spec
end

local property = {
  get = function(slot)
    return store.private[slot] and store.private[slot].body and Body.new(store.handles[slot]) or nil
  end,
  export = function(slot)
    local spec, settings = store.private[slot].body, {}
    for key, value in pairs(spec) do
      settings[key] = copy.deep(value)
      if SETTINGS[key] and value == SETTINGS[key][1] and key ~= "type" or key == "shapes" and #value == 0 then
        settings[key] = nil
      end
    end
    return settings
  end,
  equals = function(slot, value)
    return value ~= nil and copy.is_equal(read_spec(slot, value, "body"), store.private[slot].body)
  end,
  set = function(slot, value, key)
    if store.info_of(slot).spec.has_no_body then
      errors.fail("%s cannot have a body", tostring(store.handles[slot]))
    end
    local spec = value ~= nil and read_spec(slot, value, key) or nil
    send(slot, spec)
    store.private_of(slot).body, body.source_locations[slot] = spec, errors.where()
  end,
}

classes.add_common {
  properties = { body = property },
  refresh = function(slot, private)
    if private.body or body.is_in_use then
      send(slot, private.body)
    end
  end,
}

return body
