-- Short flourishes. Each is added beside its source, so that it outlives a source that is destroyed.
local menu = require "menu"
local ms = require "moonstage"

local LIFETIME = 0.5

local Burst = ms.particles:extend {
  z = 2,
  width = 3,
  height = 3,
  emitting = false,
  lifetime = { LIFETIME / 2, LIFETIME },
  sizes = { 1, 0.4 },
  colors = { "white", "white", "#ffffff00" },
}

local effects = {}

---@param source ms.Entity
---@param count integer
---@param properties table For `ms.particles`. Its `y` counts from the source.
local function burst(source, count, properties)
  local emitter = source.parent:add(Burst(properties))
  emitter.x, emitter.y = source.x, source.y + emitter.y
  emitter:burst(count)
  emitter:after(LIFETIME, emitter.destroy)
end

---@param source ms.Entity
---@param color ms.Color
function effects.sparks(source, color)
  burst(source, 12, { color = color, speed = { 40, 90 }, drag = 4 })
end

---@param source ms.Entity
function effects.dust(source)
  burst(source, 6, { y = source.height / 2, color = "#fff4e0c0", speed = { 15, 40 }, spread = 170, drag = 4 })
end

---@param source ms.Entity Something that has just sunk.
function effects.splash(source)
  burst(source, 30, { y = -28, color = "#e0faff", speed = { 80, 190 }, spread = 50, gravity_y = 500 })
end

---@param source ms.Entity
---@param res platformer.Assets
---@param points integer
function effects.points(source, res, points)
  local label = source.parent:add(menu.label(res, { text = points, x = source.x, y = source.y - 6, z = 2 }))
  label:run(ms.by { y = -14, duration = LIFETIME, ease = "quad_out", on_finish = label.destroy })
end

return effects
