-- Firelight and sparks.
local art = require "art"
local ms = require "moonstage"

local LIFETIME = 0.5

local effects = {}

---@class emberfall.Firelight: ms.Light, ms.Class
---@field strength number The intensity that it flickers around.
---@overload fun(properties: table): emberfall.Firelight
local Firelight = ms.light:extend { color = "#ffa858", shadows = false, strength = 1, transient = true }
effects.Firelight = Firelight

function Firelight:init()
  self.intensity = self.strength
  self:every(0.1, function()
    self:run(ms.to { intensity = self.strength * (0.9 + math.random() * 0.2), duration = 0.1 })
  end)
end

---Sparks that rise from a fire.
effects.Cinders = ms.particles:extend {
  image = art.spark,
  width = 3,
  height = 3,
  rate = 6,
  shape = "circle",
  area_width = 8,
  area_height = 4,
  spread = 50,
  speed = { 12, 30 },
  lifetime = { 0.6, 1.5 },
  colors = { "#fff0a0", "#ff9030", "#ff402000" },
  blend = "add",
  transient = true,
}

---A burst with a flash, beside its source so that it outlives one that is destroyed.
---@param source ms.Entity
---@param color ms.Color
---@param count? integer
function effects.sparks(source, color, count)
  local emitter = source.parent:add(ms.particles {
    x = source.x,
    y = source.y - 8,
    z = 1,
    width = 3,
    height = 3,
    color = color,
    emitting = false,
    transient = true,
    speed = { 40, 130 },
    drag = 5,
    lifetime = { LIFETIME / 2, LIFETIME },
    sizes = { 1, 0.4 },
    colors = { "white", "white", "#ffffff00" },
  })
  emitter:burst(count or 10)
  emitter
    :add(ms.light { radius = 40, intensity = 0.35, color = color, shadows = false })
    :run(ms.to { intensity = 0, duration = 0.3 })
  emitter:after(LIFETIME, emitter.destroy)
end

return effects
