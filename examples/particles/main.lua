-- Four emitters share one soft dot: snow, a fire, a fountain, and sparks where you click.
local ms = require "moonstage"

local game = {}

---@return ms.Options
function game.engine_options()
  return { title = "Particles", multisampling = 4 }
end

---@param load ms.Load
---@return table<string, ms.Image>
function game.resources(load)
  return { glow = load.image("glow.png") }
end

---@param res table<string, ms.Image>
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene { background = "#12142e" }

  -- A pair is a range to pick from. `sizes` and `colors` are passed through over a particle's life.
  scene:add(ms.particles {
    name = "snow",
    image = res.glow,
    x = 360,
    y = -10,
    shape = "box",
    area_width = 1000,
    rate = 40,
    lifetime = 10,
    direction = 82,
    spread = 24,
    speed = { 55, 120 },
    sizes = 0.35,
    size_variation = 0.6,
    colors = "#dfe6ffc0",
  })
  scene:add(ms.particles {
    name = "fire",
    image = res.glow,
    x = 230,
    y = 485,
    shape = "box",
    area_width = 70,
    blend = "add",
    rate = 220,
    lifetime = { 0.6, 1.3 },
    spread = 25,
    speed = { 30, 90 },
    gravity_y = -190,
    radial_acceleration = -40,
    sizes = { 1.6, 2, 0.4 },
    colors = { "#ffa03018", "#ff601858", "#d0302050", "#40102000" },
  })
  scene:add(ms.particles {
    name = "fountain",
    image = res.glow,
    x = 570,
    y = 490,
    blend = "add",
    rate = 600,
    lifetime = 1.8,
    spread = 16,
    speed = { 400, 540 },
    gravity_y = 600,
    sizes = { 0.3, 0.45 },
    size_variation = 0.5,
    colors = { "#c0f0ffc0", "#62d6ffc0", "#3060e080" },
  })
  local sparks = scene:add(ms.particles {
    name = "sparks",
    image = res.glow,
    z = 1,
    blend = "add",
    emitting = false,
    lifetime = { 0.6, 1.4 },
    speed = { 40, 380 },
    drag = 2.5,
    gravity_y = 120,
    sizes = { 0.6, 0.2 },
    colors = { "#ffffff", "#ffd166", "#ff7eb6", "#ff7eb600" },
  })
  -- Particles stay where they were born, so one emitter serves every click.
  scene:on("pointer_down", function(_, e)
    sparks.x, sparks.y = e.x, e.y
    sparks:burst(300)
  end)

  for _, tilt in ipairs { -12, 12 } do
    scene:add(ms.rect { x = 230, y = 504, width = 120, height = 18, rotation = tilt, color = "#6b4430" })
  end
  scene:add(ms.polygon {
    x = 570,
    y = 490,
    points = { { -140, 0 }, { 140, 0 }, { 115, 30 }, { -115, 30 } },
    color = "#5560b8",
  })
  local ground = scene:add(ms.rect { x = 400, y = 560, width = 800, height = 80, color = "#1f2450" })
  ground:add(ms.text { text = "Click for a burst", font_size = 18, color = "#aab0e8" })
  return scene
end

return game
