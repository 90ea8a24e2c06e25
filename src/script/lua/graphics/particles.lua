-- `ms.particles`: validates an emitter's properties. The particles are simulated in Rust.

local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local copy = require("core/copy")
local errors = require("core/errors")
local native = require("native")
local sprite = require("graphics/sprite")
local store = require("entity/store")

local particles = {}

local MAX_VALUE, MAX_STOPS, MAX_PARTICLES = 1e6, 32, 1000000

particles.SHAPES = { point = true, circle = true, ring = true, box = true }

---Makes a validator that accepts one value, or a list of up to `max_count`. A `max_count` of 2 means a { min, max } range.
---@param convert fun(value: any, key: string): any
---@param max_count integer
---@return fun(value: any, key: string): any
local function one_or_more(convert, max_count)
  return function(value, key)
    if type(value) ~= "table" then
      return convert(value, key)
    elseif #value < (max_count == 2 and 2 or 1) or #value > max_count then
      errors.fail(
        "%s must be one value or a list of %s, not of %d",
        key,
        max_count == 2 and "the least and the most" or "up to " .. max_count,
        #value
      )
    end
    local list = {}
    for index = 1, #value do
      list[index] = convert(value[index], key .. "[" .. index .. "]")
    end
    return list
  end
end

local function color(value, key)
  return check.color(value, key) and copy.deep(value)
end

---@type table<string, { default: any, convert: function, bounds: number[]? }>
local SETTINGS = {}

for key, spec in pairs {
  rate = { 50, 0, MAX_VALUE },
  direction = { -90, -MAX_VALUE, MAX_VALUE },
  spread = { 360, 0, 360 },
  area_width = { 0, 0, MAX_VALUE },
  area_height = { 0, 0, MAX_VALUE },
  gravity_x = { 0, -MAX_VALUE, MAX_VALUE },
  gravity_y = { 0, -MAX_VALUE, MAX_VALUE },
  radial_acceleration = { 0, -MAX_VALUE, MAX_VALUE },
  drag = { 0, 0, 1000 },
  size_variation = { 0, 0, 1 },
  limit = { 10000, 0, MAX_PARTICLES },
} do
  SETTINGS[key] =
    { default = spec[1], convert = check.ranged(spec[2], spec[3]), bounds = { spec[2], spec[3] } }
end

local RANGES = {
  lifetime = { 1, 0.001, 3600 },
  speed = { 100, -MAX_VALUE, MAX_VALUE },
  spin = { 0, -MAX_VALUE, MAX_VALUE },
  start_rotation = { 0, -MAX_VALUE, MAX_VALUE },
}
for key, spec in pairs(RANGES) do
  SETTINGS[key] = { default = spec[1], convert = one_or_more(check.ranged(spec[2], spec[3]), 2) }
end
SETTINGS.sizes = { default = 1, convert = one_or_more(check.ranged(0, MAX_VALUE), MAX_STOPS) }
SETTINGS.colors = { default = { "#ffffff", "#ffffff00" }, convert = one_or_more(color, MAX_STOPS) }
SETTINGS.emitting = { default = true, convert = check.boolean }
SETTINGS.attached = { default = false, convert = check.boolean }
SETTINGS.shape = {
  default = "point",
  convert = function(value, key)
    return check.choice(value, key, particles.SHAPES) and value
  end,
}

---@param private table
---@param key string
---@return any
local function setting(private, key)
  if private[key] == nil then
    return SETTINGS[key].default
  end
  return private[key]
end

---@param value any
---@return any[]
local function as_list(value)
  return type(value) == "table" and value or { value, value }
end

---@type table<table, true> Emitters whose config has changed. Sending it to Rust is deferred, to batch the changes.
local changed = {}

---@param slot integer
local function mark_changed(slot)
  changed[store.handles[slot]] = true
end

---@param slot integer
local function send(slot)
  local private, config = store.private_of(slot), {}
  for key in pairs(SETTINGS) do
    config[key] = setting(private, key)
  end
  for key in pairs(RANGES) do
    config[key] = as_list(config[key])
  end
  local colors = {}
  for index, value in ipairs(as_list(config.colors)) do
    local red, green, blue, alpha = check.color(value, "colors")
    colors[index] = { red, green, blue, alpha or 1 }
  end
  config.colors, config.sizes, config.limit = colors, as_list(config.sizes), math.floor(config.limit)
  config.area, config.gravity =
    { config.area_width, config.area_height }, { config.gravity_x, config.gravity_y }
  changed[store.handles[slot]] = nil
  bindings.set_emitter_config(slot, config)
end

---Sends the changed emitter configs to Rust, before the particles are stepped.
function particles.send_changes()
  if not next(changed) then
    return
  end
  local emitters = {}
  for emitter in pairs(changed) do
    emitters[#emitters + 1] = store.handles[emitter[0]] == emitter and emitter or nil
    changed[emitter] = nil
  end
  for _, emitter in ipairs(store.sort_by_age(emitters)) do
    send(emitter[0])
  end
end

---@type table<string, Property>
local properties = { image = sprite.image, count = { get = native.particle_count } }

for key, spec in pairs(SETTINGS) do
  properties[key] = {
    get = function(slot)
      return copy.deep(setting(store.private_of(slot), key))
    end,
    set = function(slot, value)
      store.private_of(slot)[key] = spec.convert(value, key)
      mark_changed(slot)
    end,
    nearest = spec.bounds and function(_, value)
      return math.min(math.max(value, spec.bounds[1]), spec.bounds[2])
    end,
  }
end

local methods = {}

function methods:burst(count)
  local slot = store.slot_of(self, "burst")
  check.whole(count, "the number of particles", 0, MAX_PARTICLES)
  if native.kind(slot) == bindings.kinds.particles and changed[self] then
    send(slot)
  end
  native.burst(slot, count)
end

function methods:clear()
  native.clear_particles(store.slot_of(self, "clear"))
end

classes.define(
  "particles",
  { properties = properties, methods = methods, setup = mark_changed, refresh = mark_changed }
)

return particles
