-- Shaders on two sprites and on a layer, with uniforms that modifiers drive. Edit a .wgsl file while it runs.
local ms = require "moonstage"

local game = {}

---@param load ms.Load
---@return table
function game.resources(load)
  return {
    fish = load.image("fish.png"),
    dissolve = load.effect("dissolve.wgsl"),
    outline = load.effect("outline.wgsl", { margin = 8 }),
    water = load.effect("water.wgsl"),
  }
end

---Drives a property to and fro for ever.
---@param key string
---@param first number
---@param second number
---@param duration number
---@return ms.Modifier
local function swing(key, first, second, duration)
  return ms.loop {
    ms.to { [key] = first, duration = duration, ease = "sine_in_out" },
    ms.to { [key] = second, duration = duration, ease = "sine_in_out" },
  }
end

---@param res table
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene {}

  -- Only this layer ripples. An effect on the scene would take in the fish and the hud too.
  local sea =
    scene:add(ms.layer { name = "sea", z = -1, background = "#0e2050", effect = res.water, effect_sway = 2 })
  sea:run(swing("effect_sway", 7, 2, 3))
  for index = 0, 26 do
    local height, color = math.random(70, 220), index % 2 == 0 and "#1f7a6c" or "#35a883"
    sea:add(ms.rect {
      x = index * 31,
      y = 580,
      anchor_y = 1,
      width = 13,
      height = height,
      corner_radius = 7,
      color = color,
    })
    sea:add(ms.circle {
      x = math.random(800),
      y = math.random(400),
      radius = math.random(3, 9),
      filled = false,
      thickness = 1.5,
      color = "#bfefff60",
    })
  end
  sea:add(ms.circle { x = 400, y = 620, width = 1300, height = 150, color = "#c9a66b" })

  local Fish = ms.sprite:extend { image = res.fish, y = 220, scale = 1.3 }
  scene:add(Fish { x = 150 })
  scene
    :add(Fish { name = "outlined", x = 400, effect = res.outline, effect_color = "white" })
    :run(swing("effect_width", 6, 0, 1.5))
  scene
    :add(Fish { name = "burning", x = 650, effect = res.dissolve, effect_edge = "#ff4020" })
    :run(swing("effect_amount", 1, 0, 3))

  for index, text in ipairs { "no effect", "outline.wgsl", "dissolve.wgsl" } do
    scene.hud:add(ms.text { text = text, x = index * 250 - 100, y = 315, font = "mono", font_size = 20 })
  end

  return scene
end

return game
