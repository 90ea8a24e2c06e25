-- The dark of the trench: a canvas on which lights add up, and which multiplies all that is drawn before it.
local geometry = require("geometry")
local ms = require("moonstage")

local AMBIENT = "#4a5680"

local lights = {}

lights.Glow = ms.sprite:extend { image = ms.load.image("images/glow.svg"), blend = "add" }

---@class deeplight.Lights: ms.Canvas
---@overload fun(properties: table): deeplight.Lights
local Canvas = ms.canvas:extend {
  anchor_x = 0,
  anchor_y = 0,
  width = geometry.WIDTH,
  height = geometry.HEIGHT,
  background = AMBIENT,
  blend = "multiply",
  -- Soft lights need few texels.
  resolution = 0.25,
}
lights.Canvas = Canvas

---Adds a light that follows an entity, and goes out with it.
---@param owner ms.Entity
---@param color ms.Color
---@param size number
---@return ms.Sprite
function Canvas:attach(owner, color, size)
  local light = self:add(lights.Glow { color = color, width = size, height = size })
  light.x, light.y = owner:to_scene(0, 0)
  light:on("late_update", function()
    if owner.alive then
      light.x, light.y = owner:to_scene(0, 0)
    else
      light:destroy()
    end
  end)
  return light
end

---Adds a light that dies away.
---@param x number
---@param y number
---@param color ms.Color
---@param size number
---@param seconds number
function Canvas:flash(x, y, color, size, seconds)
  local light = self:add(lights.Glow { x = x, y = y, color = color, width = size, height = size })
  light:run(ms.to { alpha = 0, duration = seconds, ease = "quad_in", on_finish = light.destroy })
end

return lights
