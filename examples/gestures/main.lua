-- Cards answer to taps, long presses, drags, pinches, the wheel and the pointer coming and going.
local ms = require "moonstage"

local game = {}

---@return ms.Options
function game.engine_options()
  return { title = "Gestures", multisampling = 4 }
end

---@param card ms.Entity
---@param factor number
local function resize(card, factor)
  card.scale = math.max(0.5, math.min(2.5, card.scale * factor))
end

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#12142e" }
  local help = "Tap counts  ·  Hold resets  ·  Drag moves  ·  Pinch or the wheel resizes"
  scene.hud:add(ms.text { text = help, font_size = 18, x = 400, y = 564, color = "#aab0e8" })

  for index, color in ipairs { "#ffd166", "#ff7eb6", "#62d6ff" } do
    local home = { x = 200 * index, y = 280, rotation = 8 * (index - 2) }
    local card = scene:add(ms.rect { name = "card" .. index, width = 150, height = 210, color = color })
    card.x, card.y, card.rotation, card.alpha = home.x, home.y, home.rotation, 0.8
    local count = card:add(ms.text { name = "count", text = 0, font = "bold", font_size = 64 })
    count.color = "#12142e"

    card:on("pointer_enter", function(self)
      self.alpha = 1
    end)
    card:on("pointer_leave", function(self)
      self.alpha = 0.8
    end)
    card:on("tap", function()
      count.text = tonumber(count.text) + 1
    end)
    card:on("long_press", function(self)
      count.text = 0
      self:run(ms.to { x = home.x, y = home.y, rotation = home.rotation, scale = 1, duration = 0.2 })
    end)
    card:on("drag_start", function(self)
      scene:add(self) -- Adding it again brings it to the front.
    end)
    card:on("drag", function(self, e)
      self.x, self.y = self.x + e.dx, self.y + e.dy
    end)
    card:on("pinch", function(self, e)
      resize(self, e.scale)
      self.rotation = self.rotation + e.rotation
    end)
    card:on("wheel", function(self, e)
      resize(self, 1.1 ^ -e.dy)
    end)
  end
  return scene
end

return game
