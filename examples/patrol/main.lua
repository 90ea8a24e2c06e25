-- A guard walks a path, and each waypoint picks its animation. Drag, pinch or use the wheel to look around.
local ms = require "moonstage"

local ROUTE = { { 160, 130 }, { 640, 130 }, { 640, 450 }, { 160, 450 }, { 160, 130 } }
-- The sheet has a row of two frames for each of the route's legs.
local WALKS = { { 1, 2 }, { 3, 4 }, { 5, 6 }, { 7, 8 } }

local game = {}

---@param load ms.Load
---@return table<string, ms.Image>
function game.resources(load)
  return {
    grass = load.image("grass.svg", { wrap = "repeat" }),
    guard = load.sheet("guard.svg", { width = 256, columns = 2, rows = 4 }),
  }
end

---@param camera ms.Camera
---@param factor number
local function zoom(camera, factor)
  camera.zoom = math.max(0.5, math.min(3, camera.zoom * factor))
end

---@param res table<string, ms.Image>
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene {}
  scene:add(ms.sprite { image = res.grass, x = 400, y = 300, width = 2000, height = 1500 })
  scene:add(ms.line { points = ROUTE, thickness = 44, join = "round", cap = "round", color = "#c9a66b" })

  local guard = scene:add(ms.sprite { name = "guard", image = res.guard, scale = 0.6, anchor_y = 0.85 })
  guard:run(ms.loop {
    ms.path {
      points = ROUTE,
      duration = 10,
      ease = "sine_in_out",
      on_waypoint = function(self, index)
        if WALKS[index] then
          self:animate { frames = WALKS[index], fps = 6 }
        end
      end,
    },
  })

  local camera = scene.camera
  camera.bounds = { -600, -450, 2000, 1500 }
  scene:on("drag", function(_, e)
    camera.x, camera.y = camera.x - e.dx, camera.y - e.dy
  end)
  scene:on("pinch", function(_, e)
    zoom(camera, e.scale)
  end)
  scene:on("wheel", function(_, e)
    zoom(camera, 1.1 ^ -e.dy)
  end)
  return scene
end

return game
