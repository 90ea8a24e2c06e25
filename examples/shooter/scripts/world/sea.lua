-- The scenery: water, strips of rock that slide past at their own speeds, and drifting specks.
local geometry = require("geometry")
local ms = require("moonstage")

local WIDTH, HEIGHT = geometry.WIDTH, geometry.HEIGHT
local WATER = ms.load.image("images/water.svg")
local RIDGES = {
  { image = ms.load.image("images/ridge_far.svg", { wrap = "repeat" }), height = 310, speed = 14 },
  { image = ms.load.image("images/ridge_middle.svg", { wrap = "repeat" }), height = 230, speed = 36 },
  { image = ms.load.image("images/ridge_near.svg", { wrap = "repeat" }), height = 160, speed = 80 },
}

-- The picture is cut inside its top and bottom edges, where repeating would blend one into the other.
local Ridge = ms.sprite:extend { y = HEIGHT, anchor_x = 0, anchor_y = 1, width = WIDTH, scroll_y = 5 }

local Sea = ms.entity:extend {}

function Sea:init()
  self:add(ms.sprite { image = WATER, anchor_x = 0, anchor_y = 0, width = WIDTH, height = HEIGHT })
  for _, ridge in ipairs(RIDGES) do
    local strip = self:add(Ridge { image = ridge.image, height = ridge.height })
    strip:run(ms.loop { ms.by { scroll_x = ridge.speed, duration = 1 } })
  end
  self:add(ms.particles {
    x = WIDTH / 2 + 100,
    y = HEIGHT / 2,
    shape = "box",
    area_width = WIDTH + 200,
    area_height = HEIGHT,
    rate = 60,
    lifetime = 3,
    speed = { 30, 120 },
    direction = 175,
    spread = 14,
    sizes = 0.45,
    size_variation = 0.7,
    colors = { "#ffffff00", "#ffffffcc", "#ffffff00" },
  })
end

return Sea
