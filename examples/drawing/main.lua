-- A chart from a draw handler, a flag from a mesh, a list that is clipped, and a crowd that is sorted by y.
local ms = require "moonstage"

local COLORS = { "#ffd166", "#ff7eb6", "#62d6ff", "#8cf0b4" }
local MOONS = { "Io", "Europa", "Ganymede", "Callisto", "Titan", "Rhea", "Miranda", "Triton" }
local FLAG_STRIPS = 24

local game = {}

---The edges of a mesh are hard without multisampling.
---@return ms.Options
function game.engine_options()
  return { multisampling = 4 }
end

---@param load ms.Load
---@return table
function game.resources(load)
  return { flag = load.image("flag.png") }
end

---Adds a captioned card to a grid of two by two, and returns it.
---@param scene ms.Scene
---@param caption string
---@return ms.Entity
local function add_card(scene, caption)
  local x, y = 210 + scene.child_count % 2 * 380, 145 + math.floor(scene.child_count / 2) * 285
  local card =
    scene:add(ms.rect { x = x, y = y, width = 356, height = 236, corner_radius = 14, color = "#1f2450" })
  card:add(ms.text { text = caption, y = 136, font = "mono", color = "#aab0e8" })
  return card
end

---@param brush ms.Brush
local function draw_chart(_, brush)
  local points = {}
  for index = 1, 12 do
    local x, height = index * 26 - 169, 85 + 50 * math.sin(index * 0.6 + ms.time.seconds * 2)
    brush.color = "#3d47b0"
    brush:rect(x - 9, 100 - height, 18, height, 5)
    points[index] = { x, 84 - height }
  end
  brush.color, brush.thickness = COLORS[1], 3
  brush:line(points)
  for _, point in ipairs(points) do
    brush:circle(point[1], point[2], 5)
  end
  brush.color, brush.font = "white", "mono"
  brush:text("tick " .. ms.time.tick, -152, -102)
end

---@param card ms.Entity
---@param image ms.Image
local function add_flag(card, image)
  local vertices, triangles = {}, {}
  for strip = 0, FLAG_STRIPS do
    local u, top = strip / FLAG_STRIPS, strip * 2 + 1
    vertices[top], vertices[top + 1] = { u * 240, 0, u, 0 }, { u * 240, 150, u, 1 }
    if strip > 0 then
      table.move({ top - 2, top - 1, top, top - 1, top + 1, top }, 1, 6, #triangles + 1, triangles)
    end
  end
  local flag = card:add(
    ms.mesh { name = "flag", x = -118, y = -84, image = image, vertices = vertices, triangles = triangles }
  )
  flag:on("update", function(self)
    for strip = 0, FLAG_STRIPS do
      local lift = math.sin(strip * 0.4 - ms.time.seconds * 5) * strip * 0.7
      self:move_vertex(strip * 2 + 1, strip * 10, lift)
      self:move_vertex(strip * 2 + 2, strip * 10, 150 + lift)
    end
  end)
  card:add(ms.rect { x = -120, y = 4, width = 7, height = 200, corner_radius = 4, color = "#e8eaff" })
end

---@param card ms.Entity
local function add_list(card)
  local window =
    card:add(ms.rect { name = "window", width = 300, height = 190, color = "#12142e", clip = true })
  local list = window:add(ms.entity {})
  for index, name in ipairs(MOONS) do
    local row = list:add(
      ms.rect { y = index * 48 - 115, width = 280, height = 40, corner_radius = 8, color = "#323a7c" }
    )
    row:add(ms.circle { x = -116, radius = 12, color = COLORS[index % 4 + 1] })
    row:add(ms.text { text = name, x = -92, anchor_x = 0, font_size = 20 })
  end
  list:run(ms.loop {
    ms.to { y = -202, duration = 4, ease = "sine_in_out" },
    ms.to { y = 0, duration = 4, ease = "sine_in_out" },
  })
end

---@param card ms.Entity
local function add_crowd(card)
  local crowd = card:add(ms.entity { y = 50, sort = "y" })
  -- Each stands on its origin, so that its y is that of its feet.
  crowd:add(
    ms.polygon { points = { { -52, 0 }, { 0, -150 }, { 52, 0 } }, corner_radius = 8, color = "#2f8f76" }
  )
  for index = 1, 12 do
    local walker = crowd:add(ms.rect {
      width = 40,
      height = 62,
      anchor_y = 1,
      corner_radius = 18,
      color = COLORS[index % 4 + 1],
      stroke = "#1f2450",
      thickness = 3,
    })
    walker:add(ms.circle { x = -7, y = -42, radius = 3, color = "#12142e" })
    walker:add(ms.circle { x = 7, y = -42, radius = 3, color = "#12142e" })
    walker:on("update", function(self)
      local angle = ms.time.seconds * 0.6 + index * math.pi / 6
      self.x, self.y = 120 * math.cos(angle), 44 * math.sin(angle)
    end)
  end
end

---@param res table
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene { background = "#12142e" }
  add_card(scene, "draw"):on("draw", draw_chart)
  add_flag(add_card(scene, "mesh"), res.flag)
  add_list(add_card(scene, "clip"))
  add_crowd(add_card(scene, "sort"))
  return scene
end

return game
