-- An orrery shows groups, anchors and alpha passing down the tree, under a moving camera and a fixed hud.
local ms = require "moonstage"

local game = {}

---@return ms.Options
function game.engine_options()
  return { title = "Tree", multisampling = 4 }
end

---Adds a body on a turning arm, and returns the body.
---@param parent ms.Entity
---@param distance number
---@param speed number Degrees a second.
---@param body ms.Entity
---@return ms.Entity
local function add_orbit(parent, distance, speed, body)
  -- The arm turns about its anchor, which is at its left end. A negative z puts it behind its parent.
  local arm = parent:add(ms.rect { width = distance, height = 2, anchor_x = 0, z = -1, color = "#4a5090" })
  arm.rotation, arm.angular_velocity = distance, speed
  body.x = distance
  return arm:add(body)
end

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#12142e" }

  local stars = scene:add(ms.entity { alpha = 0.6 })
  for _ = 1, 160 do
    stars:add(
      ms.circle { x = math.random(-50, 850), y = math.random(-50, 650), radius = 0.6 + math.random() }
    )
  end

  local sun = scene:add(ms.circle { name = "sun", x = 400, y = 280, radius = 40, color = "#ffd166" })
  sun:add(ms.circle { radius = 54, color = "#ffd16630" })
  add_orbit(sun, 85, 70, ms.circle { radius = 10, color = "#8cf0b4" })
  local earth = add_orbit(sun, 145, 30, ms.circle { name = "earth", radius = 18, color = "#62d6ff" })
  add_orbit(earth, 36, 120, ms.circle { name = "moon", radius = 6 })

  -- Fading the giant fades its moons too.
  local giant = add_orbit(sun, 215, -14, ms.circle { name = "giant", radius = 24, color = "#ff7eb6" })
  add_orbit(giant, 38, 90, ms.circle { name = "giant_moon", radius = 6 })
  add_orbit(giant, 54, -60, ms.circle { radius = 4 })
  giant:run(ms.loop { ms.to { alpha = 0.2, duration = 1.5 }, ms.to { alpha = 1, duration = 1.5 } })

  scene.camera:run(ms.loop {
    ms.to { zoom = 1.3, rotation = 10, duration = 4, ease = "sine_in_out" },
    ms.to { zoom = 1, rotation = 0, duration = 4, ease = "sine_in_out" },
  })

  local bar = scene.hud:add(ms.rect { x = 400, y = 578, width = 800, height = 44, color = "#1f2450" })
  bar:add(ms.text { name = "zoom", font = "mono", color = "#aab0e8" }):on("update", function(self)
    self.text = ("The camera zooms (%.2f); the hud stays put"):format(scene.camera.zoom)
  end)

  return scene
end

return game
