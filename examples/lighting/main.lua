-- Three canvases: lights that multiply the scene, a wisp with a trail, and a round minimap. Move the pointer.
local ms = require "moonstage"

local LAMPS = { { 140, 150, "#ff9a3c" }, { 170, 470, "#ff5fa8" }, { 650, 460, "#3cb4ff" } }
local MAP_SCALE = 0.15

local game = {}

---@param load ms.Load
---@return table
function game.resources(load)
  return { stones = load.image("stones.png", { wrap = "repeat" }), light = load.image("light.png") }
end

---Adds the minimap, and returns an entity on it whose space is the scene's.
---@param scene ms.Scene
---@return ms.Entity
local function add_minimap(scene)
  local canvas = scene.hud:add(
    ms.canvas { name = "minimap", x = 700, y = 100, width = 160, height = 160, background = "#1f2450" }
  )
  local map = canvas:add(ms.entity { x = -400 * MAP_SCALE, y = -300 * MAP_SCALE, scale = MAP_SCALE })
  map:add(ms.rect { x = 400, y = 300, width = 800, height = 600, corner_radius = 40, color = "#323a7c" })
  -- A thick ring erases the corners.
  canvas:add(ms.circle { radius = 98, filled = false, thickness = 40, blend = "erase" })
  canvas:add(ms.circle { radius = 77, filled = false, thickness = 4, color = "#ffd166" })
  return map
end

---@param res table
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene {}
  scene:add(ms.sprite { image = res.stones, x = 400, y = 300, width = 800, height = 600 })
  local map = add_minimap(scene)

  -- The background is the ambient light. Soft lights need few texels.
  local Screen = ms.canvas:extend { anchor_x = 0, anchor_y = 0, width = 800, height = 600 }
  local lights = scene:add(Screen { background = "#1a1a38", blend = "multiply", resolution = 0.25 })
  local Light = ms.sprite:extend { image = res.light, blend = "add" }

  for index, lamp in ipairs(LAMPS) do
    local x, y, color = lamp[1], lamp[2], lamp[3]
    lights:add(Light { x = x, y = y, scale = 4, color = color }):run(ms.loop {
      ms.to { scale = 3.7, duration = 0.3 + index * 0.1, ease = "sine_in_out" },
      ms.to { scale = 4, duration = 0.4, ease = "sine_in_out" },
    })
    scene:add(Light { x = x, y = y, scale = 0.7, color = color })
    scene:add(ms.circle { x = x, y = y, radius = 9 })
    map:add(ms.circle { x = x, y = y, radius = 34, color = color })
  end

  local torch = lights:add(Light { name = "torch", x = 420, y = 290, scale = 3, color = "#ffe9c0" })
  local marker = map:add(ms.circle { name = "marker", x = torch.x, y = torch.y, radius = 26 })
  scene:on("pointer_move", function(_, e)
    torch.x, torch.y, marker.x, marker.y = e.x, e.y, e.x, e.y
  end)

  local wisp = scene
    :add(Screen { trail = 1.5 })
    :add(Light { name = "wisp", x = 400, y = 300, scale = 0.3, color = "#40d890" })
  local glow = lights:add(Light { x = 400, y = 300, scale = 1.8, color = "#40d890" })
  wisp:on("update", function(self)
    self.x, self.y = 400 + 220 * math.sin(ms.time.seconds * 1.1), 300 + 130 * math.sin(ms.time.seconds * 2.2)
    glow.x, glow.y = self.x, self.y
  end)

  return scene
end

return game
