-- Meshes that change in every tick: the convex hull of drifting points, and a card that turns in perspective.
local ms = require "moonstage"

local STRIPS, CARD_WIDTH, CARD_HEIGHT, EYE = 16, 180, 260, 500

local game = {}

---@param load ms.Load
---@return table<string, ms.Image>
function game.resources(load)
  return { card = load.image("card.svg") }
end

---The corners of the hull in order, by the monotone chain.
---@param points ms.Entity[]
---@return ms.Entity[]
local function hull_of(points)
  table.sort(points, function(a, b)
    return a.x < b.x or a.x == b.x and a.y < b.y
  end)
  local hull = {}
  for _, half in ipairs { { 1, #points, 1 }, { #points, 1, -1 } } do
    local start = #hull
    for index = half[1], half[2], half[3] do
      local a, b, c = hull[#hull - 1], hull[#hull], points[index]
      while #hull >= start + 2 and (b.x - a.x) * (c.y - a.y) <= (b.y - a.y) * (c.x - a.x) do
        hull[#hull] = nil
        a, b = hull[#hull - 1], a
      end
      hull[#hull + 1] = c
    end
    hull[#hull] = nil
  end
  return hull
end

---@param scene ms.Scene
local function add_hull(scene)
  local mesh, points = scene:add(ms.mesh { name = "hull" }), scene:add(ms.entity { name = "points" })
  for index = 1, 14 do
    points:add(ms.circle { radius = 6, color = "#ffd166" }):on("update", function(self)
      self.x = 240 + 180 * math.sin(index * 2.4 + ms.time.seconds * (0.2 + index / 50))
      self.y = 280 + 190 * math.sin(index * 1.1 + ms.time.seconds * 0.3)
    end)
  end
  mesh:on("late_update", function(self)
    local hull, vertices = hull_of(points:children()), {}
    for index = 3, #hull do
      for _, corner in ipairs { hull[1], hull[index - 1], hull[index] } do
        table.insert(vertices, { corner.x, corner.y })
      end
    end
    self.vertices = vertices
    self.color = self:contains(ms.input.pointer()) and "#2f8f76" or "#3d47b0"
  end)
end

---Narrow strips hide that each triangle is textured without perspective.
---@param scene ms.Scene
---@param image ms.Image
local function add_card(scene, image)
  local vertices, triangles = {}, {}
  for strip = 0, STRIPS do
    local top = strip * 2 + 1
    vertices[top], vertices[top + 1] = { 0, 0, strip / STRIPS, 0 }, { 0, 0, strip / STRIPS, 1 }
    if strip > 0 then
      table.move({ top - 2, top - 1, top, top - 1, top + 1, top }, 1, 6, #triangles + 1, triangles)
    end
  end
  local card =
    ms.mesh { name = "card", x = 630, y = 280, image = image, vertices = vertices, triangles = triangles }
  scene:add(card):on("update", function(self)
    for strip = 0, STRIPS do
      local along = (strip / STRIPS - 0.5) * CARD_WIDTH
      local x, nearness = along * math.cos(ms.time.seconds), EYE / (EYE + along * math.sin(ms.time.seconds))
      self:move_vertex(strip * 2 + 1, x * nearness, -CARD_HEIGHT / 2 * nearness)
      self:move_vertex(strip * 2 + 2, x * nearness, CARD_HEIGHT / 2 * nearness)
    end
  end)
end

---@return ms.Options
function game.engine_options()
  return { title = "Meshes", multisampling = 4 }
end

---@param res table<string, ms.Image>
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene { background = "#12142e" }
  add_hull(scene)
  add_card(scene, res.card)
  scene:add(ms.text { text = "Point at the hull", font_size = 18, x = 400, y = 564, color = "#aab0e8" })
  return scene
end

return game
