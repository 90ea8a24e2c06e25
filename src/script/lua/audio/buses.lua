-- Buses: their volumes, pausing, ducking and effects.

local bindings = require("bindings")
local check = require("core/check")
local errors = require("core/errors")
local opaque = require("core/opaque")
local overrides = require("core/overrides")

local buses = {}

---@type table<string, number> By bus.
local volumes = {}
---@type table<string, any> By a setting's name, a space and the bus. A mod's changes are taken back one by one.
local settings = {}
---@type table<string, number> By bus: its gain from ducking, while that is below 1.
local duck_gains = {}
buses.volumes, buses.settings = volumes, settings

local VOLUMES, SETTINGS = overrides.entries_of(volumes), overrides.entries_of(settings)

---@type table<string, { [1]: any, [2]: fun(value: any, key: string): any }> Each setting's default and validator.
local KINDS = {
  paused = { false, check.boolean },
  low_pass = { nil, check.ranged(20, 20000) },
  reverb = { 0, check.ranged(0, 1) },
  room_size = { 0.5, check.ranged(0, 1) },
  duck_under = { nil, check.string },
  duck_volume = { 0.3, check.ranged(0, 1) },
  duck_fade = { 0.25, check.seconds },
}

---@param key string
---@param bus string
---@return any
local function setting(key, bus)
  local value = settings[key .. " " .. bus]
  if value == nil then
    return KINDS[key][1]
  end
  return value
end

---The buses that have a track in the mixer. The usual ones always do, so that an effect does not restart their voices.
---@return string[] names, table<string, integer> indices From 0.
local function tracks()
  local names, indices = { "master", "music", "sound" }, { master = 0, music = 1, sound = 2 }
  for name in pairs(settings) do
    local key, bus = string.match(name, "^(%S+) (.*)$")
    if (key == "low_pass" or key == "reverb") and not indices[bus] then
      names[#names + 1], indices[bus] = bus, #names
    end
  end
  return names, indices
end

---@return table[] effects For Rust.
---@return table<string, integer> indices
function buses.effects()
  local effects, names, indices = {}, tracks()
  for index, bus in ipairs(names) do
    effects[index] = {
      low_pass = setting("low_pass", bus) or nil,
      reverb = setting("reverb", bus),
      room_size = setting("room_size", bus),
    }
  end
  return effects, indices
end

---@param bus string
---@return boolean
function buses.is_paused(bus)
  return next(settings) ~= nil and (setting("paused", bus) or setting("paused", "master"))
end

---@param bus string
---@return number
function buses.volume(bus)
  return volumes[bus] or 1
end

---@param bus string
---@return number
function buses.gain(bus)
  return buses.volume(bus) * (duck_gains[bus] or 1) * buses.volume("master")
end

---@param dt number
---@param is_sounding fun(bus: string): boolean
function buses.duck(dt, is_sounding)
  for name, under in pairs(settings) do
    local bus = string.match(name, "^duck_under (.*)$")
    if bus and under and is_sounding(under) then
      local lowest = setting("duck_volume", bus)
      local step = (1 - lowest) * dt / math.max(setting("duck_fade", bus), 1e-9)
      duck_gains[bus] = math.max((duck_gains[bus] or 1) - step, lowest)
    end
  end
  for bus, gain in pairs(duck_gains) do
    local under = setting("duck_under", bus)
    if not (under and is_sounding(under)) then
      gain = gain
        + math.max(1 - setting("duck_volume", bus), 0.01) * dt / math.max(setting("duck_fade", bus), 1e-9)
      duck_gains[bus] = gain < 1 - 1e-9 and gain or nil
    end
  end
end

---@param bus string
---@param volume any
function buses.set_volume(bus, volume)
  overrides.set(VOLUMES, bus, check.between(volume, "the volume", 0, 1))
end

local getters, setters = { volume = buses.volume }, { volume = buses.set_volume }

for key, kind in pairs(KINDS) do
  local is_effect = key == "low_pass" or key == "reverb"
  getters[key] = function(bus)
    return setting(key, bus) or kind[1]
  end
  setters[key] = function(bus, value)
    local names, indices = tracks()
    if is_effect and not indices[bus] and #names >= bindings.bus_limit then
      errors.fail(
        "%d buses may have effects, counting master, music and sound; %s would be one more",
        #names,
        errors.show(bus)
      )
    elseif key == "duck_under" and (value == bus or bus == "master" or value == "master") then
      errors.fail("a bus can duck only under another, and neither may be the master")
    end
    if value ~= nil then
      value = kind[2](value, key)
    elseif is_effect then
      -- The entry stays, so that the bus keeps its track.
      value = kind[1] or false
    end
    overrides.set(SETTINGS, key .. " " .. bus, value)
  end
end

buses.Bus = opaque.type("bus", getters, {}, setters)

return buses
