-- Text in the three built-in fonts, at any size, aligned and wrapped.
local ms = require "moonstage"

local STORY = "The moon climbed over the hills, and one by one the lanterns of the village woke."

-- A class can be just a set of defaults.
local Label = ms.text:extend { anchor_x = 0, anchor_y = 0, color = "#e8eaff" }

local game = {}

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#12142e" }

  local title =
    scene:add(Label { text = "Moonlight", font = "bold", font_size = 64, x = 40, y = 24, color = "#ffd166" })
  -- Text knows its size as soon as it is made.
  scene:add(
    ms.rect { name = "rule", x = 40, y = 108, anchor_x = 0, width = title.width, height = 3, color = "#ff7eb6" }
  )

  for row, font in ipairs { "sans", "bold", "mono" } do
    local text = font .. ": moon, lune, księżyc, луна, σελήνη"
    scene:add(Label { text = text, font = font, font_size = 24, x = 40, y = 100 + row * 38 })
  end

  local x = 40
  for _, size in ipairs { 10, 14, 18, 24, 32, 44, 60 } do
    local sample = scene:add(
      Label { text = size .. "px", font_size = size, x = x, y = 335, anchor_y = 0.8, color = "#62d6ff" }
    )
    x = x + sample.width + 22
  end

  for column, align in ipairs { "left", "center", "right" } do
    local card =
      scene:add(ms.rect { x = column * 245 - 90, y = 470, width = 230, height = 180, color = "#1f2450" })
    card:add(
      Label { text = align, align = align, font = "mono", x = -100, y = -74, width = 200, color = "#ff7eb6" }
    )
    card:add(
      Label { name = align, text = STORY, align = align, font_size = 18, x = -100, y = -42, width = 200 }
    )
  end

  return scene
end

return game
