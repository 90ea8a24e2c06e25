-- A car on a track of tiles, seen from above. It heads where the stick or the arrow keys point.
local ms = require "moonstage"

local PUSH, STEERING = 900, 8

local Crate = ms.rect:extend {
  width = 30,
  height = 30,
  corner_radius = 4,
  color = "#ffd166",
  body = { density = 0.3, damping = 3, angular_damping = 3 },
}

local game = {}

---@param load ms.Load
---@return table<string, ms.Map>
function game.resources(load)
  return { track = load.tilemap("track.tmx") }
end

---@param car ms.Entity
local function drive(car)
  local x, y = ms.input.axis("x"), ms.input.axis("y")
  local throttle, angle = math.min(math.sqrt(x * x + y * y), 1), math.rad(car.rotation)
  local turn = (math.deg(math.atan2(y, x)) - car.rotation + 180) % 360 - 180
  local force = PUSH * throttle * car.body.mass
  car.angular_velocity = turn * STEERING * throttle
  car.body:apply_force(force * math.cos(angle), force * math.sin(angle))
end

---@param res table<string, ms.Map>
---@return ms.Scene
function game.scene(res)
  ms.input.bind_axis("x", { negative = "left", positive = "right", analog = "pad_left_x" })
  ms.input.bind_axis("y", { negative = "up", positive = "down", analog = "pad_left_y" })

  local scene = ms.scene { background = "#262b55", gravity_y = 0 }
  local track =
    scene:add(ms.tilemap { map = res.track, anchor_x = 0, anchor_y = 0, body = { tiles = "verges" } })
  track:spawn { crate = Crate }

  -- With no ground to rub on, damping stands in for the tyres.
  local car =
    scene:add(ms.rect { name = "car", x = 200, y = 160, width = 48, height = 26, corner_radius = 8 })
  car.color, car.body = "#ff7eb6", { damping = 2, bounce = 0.3, friction = 0.1 }
  car:add(ms.rect { x = 6, width = 12, height = 20, corner_radius = 4, color = "#12142e" })
  car:on("update", drive)

  local limits = { 0, 0, res.track.width, res.track.height }
  scene.camera.bounds = limits
  scene.camera:follow(car, { smoothing = 0.1 })

  scene.hud:add(ms.stick { name = "stick", pin = "bottom_left", margin = 32 })
  scene.hud:add(ms.toggle {
    name = "bounds",
    text = "Camera bounds",
    value = true,
    pin = "bottom_right",
    margin = 32,
    on_change = function(_, is_on)
      scene.camera.bounds = is_on and limits or nil
    end,
  })
  return scene
end

return game
