-- Ground that can be dug: one image is both the picture and what the balls land on. Click or drag to dig.
local ms = require "moonstage"

local COLUMNS, ROWS, SCALE = 200, 150, 4
local SOILS = { "#8a5a44", "#74493c", "#5f3b38", "#4b3036" }

local game = {}

---@param load ms.Load
---@return table
function game.resources(load)
  return { ground = load.blank("ground", { width = COLUMNS, height = ROWS, filter = "nearest" }) }
end

---@param ground ms.Image
local function paint_hills(ground)
  ground:clear()
  for x = 0, COLUMNS - 1 do
    local top = math.floor(72 + 13 * math.sin(x / 21) + 5 * math.sin(x / 8))
    for y = top, ROWS - 1 do
      local soil = SOILS[math.min(math.floor((y - top + math.random(3)) / 18) + 1, #SOILS)]
      ground:set_pixel(x, y, y - top < math.random(3, 4) and "#6fd69a" or soil)
    end
  end
  local brush = ground:brush()
  for index = 1, 24 do
    local x, y = index * 8, math.random(98, ROWS - 6)
    brush.color = index % 3 == 0 and "#ffd166" or "#62d6ff"
    brush:rect(x - 1, y, 3, 1)
    brush:rect(x, y - 1, 1, 3)
  end
end

---@param res table
---@return ms.Scene
function game.scene(res)
  local scene, ground = ms.scene { background = "#1b2050" }, res.ground
  scene:add(ms.circle { x = 660, y = 130, radius = 48, color = "#fff0c4" })
  scene:add(ms.sprite { name = "ground", image = ground, anchor_x = 0, anchor_y = 0, scale = SCALE })
  scene.hud:add(ms.text { text = "Click or drag to dig", x = 400, y = 40, font_size = 24, color = "#aab0e8" })

  paint_hills(ground)
  local spade = ground:brush()
  spade.erases = true
  for step = 0, 30 do
    spade:circle(49 + step * 2.4, 76 + 46 * math.sin(step / 14), 7)
  end

  ---@param e ms.PointerEvent
  local function dig(_, e)
    spade:circle(e.x / SCALE, e.y / SCALE, 8)
  end
  scene:on("pointer_down", dig)
  scene:on("drag", dig)

  for index = 1, 7 do
    local ball =
      scene:add(ms.circle { name = "ball" .. index, x = index * 100, y = 90, radius = 11, color = "#ff7eb6" })
    ball:on("update", function(self)
      -- It falls a pixel at a time, so that it cannot pass through thin ground.
      for _ = 1, 5 do
        local _, _, _, alpha = ground:pixel(self.x / SCALE, (self.y + self.radius) / SCALE)
        if alpha < 0.5 and self.y + self.radius < ROWS * SCALE then
          self.y = self.y + 1
        end
      end
    end)
  end

  return scene
end

return game
