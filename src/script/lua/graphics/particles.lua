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

local FAR, MAX_STOPS, MAX_PARTICLES = 1e6, 32, 1000000

particles.SHAPES = { point = true, circle = true, ring = true, box = true }

---Makes a validator that accepts one value, or a list of up to `most`. A `most` of 2 means a { min, max } range.
---@param convert fun(value: any, key: string): any
---@param most integer
---@return fun(value: any, key: string): any
local function one_or_more(convert, most)
  return function(value, key)
    if type(value) ~= "table" then
      return convert(value, key)
    elseif #value < (most == 2 and 2 or 1) or #value > most then
      errors.fail(
        "%s must be one value or a list of %s, not of %d",
        key,
        most == 2 and "the least and the most" or "up to " .. most,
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
  rate = { 50, 0, FAR },
  direction = { -90, -FAR, FAR },
  spread = { 360, 0, 360 },
  area_width = { 0, 0, FAR },
  area_height = { 0, 0, FAR },
  gravity_x = { 0, -FAR, FAR },
  gravity_y = { 0, -FAR, FAR },
  radial_acceleration = { 0, -FAR, FAR },
  drag = { 0, 0, 1000 },
  size_variation = { 0, 0, 1 },
  limit = { 10000, 0, MAX_PARTICLES },
} do
  SETTINGS[key] =
    { default = spec[1], convert = check.ranged(spec[2], spec[3]), bounds = { spec[2], spec[3] } }
end

local RANGES = {
  lifetime = { 1, 0.001, 3600 },
  speed = { 100, -FAR, FAR },
  spin = { 0, -FAR, FAR },
  start_rotation = { 0, -FAR, FAR },
}
for key, spec in pairs(RANGES) do
  SETTINGS[key] = { default = spec[1], convert = one_or_more(check.ranged(spec[2], spec[3]), 2) }
end
SETTINGS.sizes = { default = 1, convert = one_or_more(check.ranged(0, FAR), MAX_STOPS) }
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
local function listed(value)
  return type(value) == "table" and value or { value, value }
end

---@type table<table, true> Emitters whose config has changed. Sending it to Rust is deferred, to batch the changes.
local changed = {}

---@param slot integer
local function note_change(slot)
  changed[store.handles[slot]] = true
end

---@param slot integer
local function send(slot)
  local private, config = store.private_of(slot), {}
  for key in pairs(SETTINGS) do
    config[key] = setting(private, key)
  end
  for key in pairs(RANGES) do
    config[key] = listed(config[key])
  end
  local colors = {}
  for index, value in ipairs(listed(config.colors)) do
    local red, green, blue, alpha = check.color(value, "colors")
    colors[index] = { red, green, blue, alpha or 1 }
  end
  config.colors, config.sizes, config.limit = colors, listed(config.sizes), math.floor(config.limit)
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
      note_change(slot)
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
  { properties = properties, methods = methods, setup = note_change, refresh = note_change }
)

return particles
