-- Text in built-in and loaded fonts: outlined, coloured in spans, typed out, aligned and wrapped.
local ms = require "moonstage"

local GOLD, PINK, CYAN = "#ffd166", "#ff7eb6", "#62d6ff"
local STORY = "The moon climbed over the hills, and one by one the lanterns of the village woke."

-- A class can be just a set of defaults.
local Label = ms.text:extend { anchor_x = 0, anchor_y = 0, color = "#e8eaff" }

local game = {}

---@param load ms.Load
---@return table
function game.resources(load)
  return {
    digits = load.font("digits.fnt", { size = 48, filter = "nearest" }),
    dots = load.font("dots.ttf", { size = 28 }),
    -- A built-in name can stand for a file.
    pixels = load.font("mono", { size = 12, filter = "nearest" }),
  }
end

---@param res table
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene { background = "#12142e" }

  local title = scene:add(Label {
    text = "Moonlight",
    font = "bold",
    font_size = 64,
    x = 40,
    y = 20,
    color = GOLD,
    outline = 3,
    outline_color = "#7a2f6b",
    shadow_y = 6,
    shadow_color = "#000000",
  })
  -- Text knows its size as soon as it is made.
  scene:add(
    ms.rect { name = "rule", x = 40, y = 112, anchor_x = 0, width = title.width, height = 3, color = PINK }
  )

  local score =
    scene:add(Label { name = "score", text = "000000", font = res.digits, x = 548, y = 34, color = "white" })
  score:every(0.05, function(self, count)
    self.text = string.format("%06d", count * 35 % 1000000)
  end)
  scene:add(Label {
    text = "HIGH SCORE",
    font = res.pixels,
    letter_spacing = 2,
    scale = 2,
    x = 566,
    y = 88,
    color = CYAN,
  })

  for row, font in ipairs { "sans", "bold", "mono" } do
    local text = font .. ": moon, księżyc, луна, σελήνη, ירח, قمر"
    scene:add(Label { text = text, font = font, font_size = 19, x = 40, y = 100 + row * 38 })
  end

  scene:add(Label { name = "dots", text = "TRUE TYPE", font = res.dots, x = 552, y = 140, color = PINK })
  -- On a canvas, the same letters erase the inside of their outline.
  local hollow = scene:add(ms.canvas { name = "hollow", x = 658, y = 214, width = 200, height = 60 })
  hollow:add(ms.text { text = "Hollow", font = "bold", font_size = 46, outline = 2, outline_color = CYAN })
  hollow:add(ms.text { text = "Hollow", font = "bold", font_size = 46, blend = "erase" })

  local box = scene:add(ms.rect {
    x = 400,
    y = 322,
    width = 720,
    height = 96,
    corner_radius = 14,
    color = "#1f2450",
    stroke = CYAN,
    thickness = 2,
  })
  local speech = box:add(Label {
    name = "speech",
    x = -340,
    y = -32,
    width = 680,
    font_size = 22,
    line_height = 1.45,
    spans = {
      "Take the ",
      { "golden key", color = GOLD },
      " to the ",
      { "old observatory", color = CYAN },
      ", and whatever you hear on the stairs, ",
      { "do not look back", color = PINK },
      ".",
    },
  })
  -- The lines are laid out whole, so no word jumps to the next as it appears.
  speech:run(ms.loop { ms.to { from = { reveal = 0 }, reveal = speech.length, duration = 2.5 }, ms.delay(3) })

  for column, align in ipairs { "left", "center", "right", "justify" } do
    local card = scene:add(ms.rect {
      x = column * 184 - 60,
      y = 482,
      width = 168,
      height = 172,
      corner_radius = 14,
      color = "#1f2450",
    })
    card:add(
      Label { text = align, align = align, font = "mono", x = -70, y = -72, width = 140, color = PINK }
    )
    card:add(Label { name = align, text = STORY, align = align, x = -70, y = -42, width = 140 })
  end

  return scene
end

return game
