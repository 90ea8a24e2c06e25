-- Rectangles, circles, lines and polygons, filled and stroked, and how blend modes and z combine them.
local ms = require "moonstage"

local GOLD, PINK, CYAN, MINT = "#ffd166", "#ff7eb6", "#62d6ff", "#8cf0b4"

local game = {}

---@return ms.Options
function game.engine_options()
  return { title = "Shapes", multisampling = 4 }
end

---Adds a captioned card to a grid of four by three, and returns it.
---@param scene ms.Scene
---@param caption string
---@return ms.Entity
local function add_card(scene, caption)
  local index = scene.child_count
  local x, y = 115 + index % 4 * 190, 98 + math.floor(index / 4) * 190
  local card = scene:add(
    ms.rect { name = caption, x = x, y = y, width = 170, height = 152, corner_radius = 14, color = "#1f2450" }
  )
  card:add(ms.text { text = caption, y = 92, font = "mono", color = "#aab0e8" })
  return card
end

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#12142e" }

  add_card(scene, "rect"):add(ms.rect { width = 96, height = 96, color = PINK, angular_velocity = 20 })

  local circles = add_card(scene, "circle")
  circles:add(ms.circle { width = 144, height = 40, rotation = -20, color = "#62d6ff70" })
  circles:add(ms.circle { radius = 42, color = CYAN })

  local wave, star = {}, {}
  for x = -64, 64, 2 do
    table.insert(wave, { x, 48 * math.sin(x / 9) * math.cos(x / 44) })
  end
  add_card(scene, "line"):add(ms.line { points = wave, thickness = 4, color = MINT })

  for index = 1, 10 do
    local angle, radius = index * math.pi / 5, index % 2 == 0 and 66 or 28
    star[index] = { radius * math.sin(angle), -radius * math.cos(angle) }
  end
  add_card(scene, "polygon"):add(ms.polygon { points = star, color = GOLD, angular_velocity = -20 })

  local strokes = add_card(scene, "stroke")
  strokes:add(ms.circle { radius = 56, filled = false, thickness = 6, color = CYAN })
  strokes:add(
    ms.rect { width = 56, height = 56, rotation = 45, color = PINK, stroke = "white", thickness = 4 }
  )

  add_card(scene, "corner_radius"):add(ms.polygon {
    points = star,
    corner_radius = 8,
    color = "#7a2f6b",
    stroke = GOLD,
    thickness = 4,
    y = 5,
  })

  local caps, joins = add_card(scene, "cap"), add_card(scene, "join")
  for index, color in ipairs { GOLD, PINK, CYAN } do
    local y, bar, peak = (index - 2) * 40, { { -46, 0 }, { 46, 0 } }, { { -36, 16 }, { 0, -14 }, { 36, 16 } }
    local cap, join = ({ "butt", "round", "square" })[index], ({ "miter", "round", "bevel" })[index]
    caps:add(ms.line { y = y, points = bar, thickness = 24, cap = cap, color = color })
    caps:add(ms.line { y = y, points = bar, thickness = 2, color = "#1f2450" })
    joins:add(ms.line { y = y, points = peak, thickness = 18, join = join, color = color })
  end

  for _, blend in ipairs { "add", "screen", "multiply" } do
    local card = add_card(scene, blend)
    local colors = { "#e03040", "#20c050", "#3050e0" }
    if blend == "multiply" then
      -- Multiplying can only darken, so it needs pale ink on pale paper.
      card.color, colors = "#f4f0ff", { CYAN, PINK, GOLD }
    end
    for index, color in ipairs(colors) do
      local angle = index * 2 * math.pi / 3
      local x, y = 27 * math.sin(angle), 7 - 27 * math.cos(angle)
      card:add(ms.circle { x = x, y = y, radius = 44, color = color, blend = blend })
    end
  end

  -- Gold is added first, but has the highest z.
  local stack = add_card(scene, "z")
  for index, color in ipairs { GOLD, PINK, CYAN } do
    local offset = (index - 2) * 26
    stack:add(ms.rect { x = offset, y = offset, z = 4 - index, width = 80, height = 80, color = color })
  end

  return scene
end

return game
