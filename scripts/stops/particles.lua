-- Emitters: a bonfire, its embers and fireworks. Change these lines and save while it runs.
local FLAME = "#ff6a14"
local WIND = 0
local SPARKS = 200
local FIREWORK_COLORS = { "#ffb020", "#20b0ff", "#ff3090", "#40ff50" }

local ms = require "moonstage"
local guide = require "guide"
local night = require "night"

local particles = { resources = require "resources" }

---@param res table
---@return ms.Entity
local function bonfire(res)
  local fire = ms.entity { x = 480, y = 478 }
  fire:add(ms.sprite { image = res.glow, y = -30, scale = 4, color = FLAME, alpha = 0.3, blend = "add" })
  for _, rotation in ipairs { -16, 16 } do
    fire:add(
      ms.rect { y = 6, width = 110, height = 16, corner_radius = 8, rotation = rotation, color = "#3a1e2c" }
    )
  end
  local Emitter = ms.particles:extend { shape = "box", area_width = 56, blend = "add" }
  fire:add(Emitter {
    name = "flames",
    image = res.glow,
    rate = 110,
    spread = 20,
    speed = { 50, 130 },
    lifetime = { 0.5, 1.1 },
    gravity_x = WIND,
    gravity_y = -90,
    sizes = { 0.6, 0.55, 0.15 },
    color = FLAME,
    colors = { "#ffffff60", "#ffffff90", "#ffffff00" },
  })
  fire:add(Emitter {
    name = "embers",
    rate = 30,
    spread = 50,
    speed = { 60, 170 },
    lifetime = { 1, 2.5 },
    gravity_x = WIND,
    sizes = { 0.6, 0.2 },
    colors = { "white", FLAME, "#00000000" },
  })
  return fire
end

---@param res table
---@return ms.Scene
function particles.scene(res)
  local scene = ms.scene {}
  scene:add(night(res))
  scene:add(bonfire(res))

  -- Particles stay where they were born, so one emitter of each colour can make every firework.
  local fireworks = scene:add(ms.entity { name = "fireworks" })
  for _, color in ipairs(FIREWORK_COLORS) do
    fireworks:add(ms.particles {
      image = res.sparkle,
      emitting = false,
      speed = { 90, 340 },
      lifetime = { 1, 2 },
      drag = 2,
      gravity_x = WIND,
      gravity_y = 70,
      sizes = { 0.25, 0.55, 0.45, 0.2 },
      colors = { color, color, color, "#00000000" },
      blend = "add",
    })
  end

  local launched = 0
  ---@param x? number
  ---@param y? number
  local function launch(x, y)
    launched = launched + 1
    local emitter = fireworks:children()[launched % fireworks.child_count + 1]
    emitter.x, emitter.y = x or math.random(120, 840), y or math.random(120, 260)
    emitter:burst(SPARKS)
  end
  scene:every(0.7, function()
    launch()
  end)
  guide.on_act(scene, launch)

  guide.add(scene, "stops.particles", { FLAME = FLAME, WIND = WIND })
  return scene
end

return particles
