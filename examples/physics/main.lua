-- A box of toys: bodies of every shape, a motor, a chain, a sieve made with layers, and gravity that turns.
local ms = require "moonstage"

local GOLD, PINK, CYAN, MINT, SLATE = "#ffd166", "#ff7eb6", "#62d6ff", "#8cf0b4", "#3d47b0"
local HEXAGON = { { 24, 0 }, { 12, 21 }, { -12, 21 }, { -24, 0 }, { -12, -21 }, { 12, -21 } }
local GRAVITY = { left = { -980, 0 }, right = { 980, 0 }, up = { 0, -980 }, down = { 0, 980 } }
local HELP =
  "Click adds  ·  Drag throws  ·  Tap kicks  ·  Right click removes  ·  Arrows tilt  ·  S outlines"

-- A body takes the shape of its entity.
local TOYS = {
  ms.rect:extend { width = 38, height = 38, corner_radius = 5, color = GOLD, body = "dynamic" },
  ms.circle:extend { radius = 18, color = CYAN, body = { layer = "balls", bounce = 0.6 } },
  ms.polygon:extend { points = HEXAGON, corner_radius = 4, color = PINK, body = "dynamic" },
}

local game = {}

---@return ms.Options
function game.engine_options()
  return { title = "Physics" }
end

---@param scene ms.Scene
---@param toy ms.Entity
local function make_playable(scene, toy)
  ---@type ms.Joint?
  local hand
  toy:on("pointer_down", function(self, e)
    if e.button == "right" then
      self:destroy() -- Its body and its joints go with it.
    elseif not hand then
      hand = scene:add(ms.joint { type = "mouse", a = self, x = e.x, y = e.y })
    end
    return true
  end)
  toy:on("pointer_move", function(_, e)
    if hand then
      hand.x, hand.y = e.x, e.y
    end
  end)
  toy:on("pointer_up", function()
    if hand then
      hand:destroy()
      hand = nil
    end
  end)
  toy:on("tap", function(self)
    self.velocity_y = -600
    return true
  end)
end

---@param scene ms.Scene
local function add_mill(scene)
  local blades = { { width = 170, height = 14 }, { width = 14, height = 170 } }
  local mill = scene:add(ms.entity { name = "mill", x = 400, y = 330, body = { shapes = blades } })
  for _, size in ipairs(blades) do
    mill:add(ms.rect { width = size.width, height = size.height, corner_radius = 7, color = MINT })
  end
  mill:add(ms.circle { radius = 12, color = "#12142e", stroke = MINT, thickness = 6 })
  -- With no `b`, a joint holds its body to the scene.
  scene:add(ms.joint { a = mill, x = mill.x, y = mill.y, motor_speed = 60 })
end

---It starts level, and so swings.
---@param scene ms.Scene
local function add_chain(scene)
  local Link = ms.rect:extend { y = 130, width = 26, height = 8, corner_radius = 4, color = "#aab0e8" }
  local last
  for x = 620, 500, -24 do
    local link = scene:add(Link { x = x - 12, body = { mass = 1 } })
    scene:add(ms.joint { a = link, b = last, x = x, y = link.y })
    last = link
  end
  local weight = ms.circle { name = "weight", x = 454, y = 130, radius = 24, color = "#c792ff", body = {} }
  make_playable(scene, scene:add(weight))
  scene:add(ms.joint { a = weight, b = last, x = 476, y = 130 })
  scene:add(ms.circle { x = 620, y = 130, radius = 9, color = MINT })
end

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#12142e" }
  -- Thick walls, mostly out of sight, stop even what is thrown hard.
  local Wall = ms.rect:extend { width = 1000, height = 1000, color = "#1f2450", body = "fixed" }
  for _, middle in ipairs { { -490, 300 }, { 1290, 300 }, { 400, -490 }, { 400, 1050 } } do
    scene:add(Wall { x = middle[1], y = middle[2] })
  end
  scene.hud:add(ms.text { text = HELP, x = 400, y = 575, color = "#aab0e8" })

  -- Its mask leaves out the layer of the balls.
  local sieve = scene:add(ms.rect { x = 140, y = 290, width = 220, height = 12, corner_radius = 6 })
  sieve.color, sieve.body = SLATE, { type = "fixed", mask = "default" }
  sieve:add(ms.text { text = "balls fall through", font = "mono", y = 24, color = "#aab0e8" })
  add_mill(scene)
  add_chain(scene)

  local toys, count = scene:add(ms.entity { name = "toys" }), 0
  ---@param x number
  ---@param y number
  local function add_toy(x, y)
    count = count + 1
    make_playable(scene, toys:add(TOYS[count % #TOYS + 1] { x = x, y = y, rotation = count * 20 }))
  end
  for index = 0, 20 do
    add_toy(70 + index % 7 * 54, 50 + math.floor(index / 7) * 60)
  end
  for row = 1, 4 do
    for column = 1, row do
      make_playable(scene, toys:add(TOYS[1] { x = 650 + column * 42 - row * 21, y = 379 + row * 38 }))
    end
  end

  scene:on("tap", function(_, e)
    if e.button == "left" then
      add_toy(e.x, e.y)
    end
  end)
  scene:on("key_down", function(self, e)
    if GRAVITY[e.key] then
      self.gravity_x, self.gravity_y = unpack(GRAVITY[e.key])
    elseif e.key == "s" then
      self.show_shapes = not self.show_shapes
    end
  end)
  return scene
end

return game
