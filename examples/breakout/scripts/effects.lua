-- What is only seen and heard. Nothing here changes how the game plays.
local ms = require "moonstage"

local SCALE = { 0, 3, 5, 7, 10, 12, 15, 17 } -- Semitones that a combo climbs, in the key of the music.

local effects = {}

---Puts the evening sky behind a scene.
---@param scene ms.Scene
---@param res table
function effects.sky(scene, res)
  local sky = scene:add(ms.layer { z = -1 })
  sky:add(ms.sprite { image = res.dusk, x = 400, y = 300, width = 800, height = 600 })
  for index = 1, 60 do
    local star =
      sky:add(ms.circle { x = index * 313 % 800, y = index * index * 37 % 340, radius = 1, alpha = 0.7 })
    star:run(ms.loop {
      ms.to { alpha = 0.1, duration = 1 + index % 7 / 4 },
      ms.to { alpha = 0.7, duration = 1 },
    })
  end
end

---Adds the sky, and gives the ball its glow and its tail.
---@param scene ms.Scene
---@param res table
---@param ball ms.Entity
function effects.dress(scene, res, ball)
  effects.sky(scene, res)
  ball:add(ms.sprite { image = res.glow, z = -1, color = "#7fe8ff", blend = "add" })
  ball:add(ms.particles {
    image = res.glow,
    z = -1,
    rate = 180,
    speed = 6,
    lifetime = 0.35,
    sizes = { 0.45, 0.1 },
    colors = { "#7fe8ffb0", "#ff4f9a00" },
    blend = "add",
  })
end

---Throws out splinters of glass.
---@param scene ms.Scene
---@param res table
---@param source ms.Entity They have its place and its colour.
---@param count integer
local function throw_shards(scene, res, source, count)
  local shards = scene:add(ms.particles {
    image = res.shard,
    x = source.x,
    y = source.y,
    color = source.color,
    emitting = false,
    shape = "box",
    area_width = source.width,
    area_height = source.height,
    speed = { 30, 190 },
    gravity_y = 520,
    spin = { -500, 500 },
    size_variation = 0.6,
    colors = { "white", "white", "#ffffff00" },
  })
  shards:burst(count)
  shards:after(1, shards.destroy)
end

---A brick is hit. Each hit of a combo rings higher.
---@param scene ms.Scene
---@param res table
---@param brick ms.Entity
---@param combo integer
function effects.shatter(scene, res, brick, combo)
  res.shatter:play { pitch = 2 ^ (SCALE[math.min(combo, #SCALE)] / 12), pan = brick.x / 800 - 0.5 }
  throw_shards(scene, res, brick, 24)
  scene.camera:shake(2, 0.15)
  if combo > 1 then
    local label =
      scene:add(ms.text { text = "×" .. combo, x = brick.x, y = brick.y, font = "bold", outline = 2 })
    label:run(ms.to {
      y = brick.y - 30,
      scale = 1.5,
      alpha = 0,
      duration = 0.8,
      ease = "quad_in",
      on_finish = label.destroy,
    })
  end
end

---The ball is lost.
---@param scene ms.Scene
---@param res table
---@param ball ms.Entity
function effects.miss(scene, res, ball)
  res.miss:play()
  scene.camera:shake(10)
  local flare =
    scene:add(ms.sprite { image = res.glow, x = ball.x, y = 600, color = "#ff4f9a", blend = "add" })
  flare:run(ms.to { scale = 9, alpha = 0, duration = 0.7, ease = "quad_out", on_finish = flare.destroy })
end

return effects
