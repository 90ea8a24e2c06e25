local ms = require "moonstage"

local SKIES = { "#27408b", "#6b2d73", "#14606b" }

local level = {}

---@param params { number: integer }
---@return ms.Scene
function level.scene(_, params)
  local number = params.number
  local scene = ms.scene { background = SKIES[(number - 1) % #SKIES + 1] }
  scene:add(ms.rect { x = 400, y = 550, width = 800, height = 100, color = "#12142e" })
  local ball = scene:add(ms.circle { name = "ball", x = 120, y = 476, radius = 24, color = "#ffd166" })
  ball:run(ms.loop {
    ms.jump { x = 680, height = 160, jumps = number + 2, duration = 3 },
    ms.jump { x = 120, height = 160, jumps = number + 2, duration = 3 },
  })
  scene.hud:add(ms.text { name = "label", text = "Level " .. number, font_size = 40, x = 400, y = 70 })
  local help = "Space: next level  ·  Escape: pause"
  scene.hud:add(ms.text { text = help, font_size = 18, x = 400, y = 564, color = "#aab0e8" })

  scene:on("key_down", function(_, e)
    if e.key == "space" then
      ms.director.replace("level", { number = number + 1 }, { transition = "slide", ease = "cubic_in_out" })
    elseif e.key == "escape" then
      ms.director.push("pause", nil, { draw_below = true, transition = "cross_fade", duration = 0.2 })
    end
  end)
  -- `result` is what the overlay gave to `pop`.
  scene:on("show", function(_, result)
    if result == "leave" then
      ms.director.replace("main", nil, { transition = "fade" })
    end
  end)
  return scene
end

return level
