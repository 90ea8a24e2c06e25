local ms = require("moonstage")
local physics = require("physics")

local ICE = { type = "fixed", friction = 0 }

local function row(group, width, body)
  for index = -20, 20 do
    group:add(ms.rect { x = index * 32, y = 16, width = width, height = 32, body = body })
  end
end

-- Each lays a floor of many pieces in a group, with its top along the group's x axis.
local FLOORS = {
  ["fixed blocks"] = function(group)
    row(group, 32, ICE)
  end,
  ["kinematic blocks"] = function(group)
    row(group, 32, { type = "kinematic", friction = 0 })
  end,
  ["blocks that overlap"] = function(group)
    row(group, 40, ICE)
  end,
  ["stretched blocks"] = function(group)
    group.scale_x = 1.37
    row(group, 32, ICE)
  end,
  ["turned blocks"] = function(group)
    group.rotation = 20
    row(group, 32, ICE)
  end,
  ["blocks far from the origin"] = function(group)
    group.x = 2e6
    row(group, 32, ICE)
  end,
  ["the shapes of one body"] = function(group)
    local shapes = {}
    for index = -20, 20 do
      shapes[#shapes + 1] = { x = index * 32, y = 16, width = 32, height = 32 }
    end
    group:add(ms.entity { body = { type = "fixed", friction = 0, shapes = shapes } })
  end,
}

for name, lay in pairs(FLOORS) do
  for shape, speed in pairs { box = -400, circle = 700, capsule = 400 } do
    it("a floor of " .. name .. " does not catch a " .. shape, function(t)
      local group = t.scene:add(ms.entity {})
      lay(group)
      local cos, sin = math.cos(math.rad(group.rotation)), math.sin(math.rad(group.rotation))
      t.scene.gravity_x, t.scene.gravity_y = -physics.G * sin, physics.G * cos
      local x, y = group:to_scene(0, -16)
      local slider = physics.crate(t, x, y, { shape = shape }, { width = 48, rotation = group.rotation })
      t:step(10)
      slider.velocity_x, slider.velocity_y = speed * cos, speed * sin
      local heights = {
        physics.range(t, 45, function()
          return slider.y * cos - (slider.x - group.x) * sin
        end),
      }
      physics.near(heights, { -16, -16 }, 0.5)
      physics.near(slider, { velocity_x = speed * cos, velocity_y = speed * sin }, 2)
    end)
  end
end

it("a floor of random blocks does not catch a box at any speed", { seed = 6 }, function(t)
  local left = -100
  while left < 1500 do
    local width = 4 + math.random() * 60
    physics.block(t, left, 0, width, math.random(8, 80), ICE)
    left = left + width
  end
  for _ = 1, 10 do
    local speed = math.random(30, 1400)
    local crate = physics.crate(t, 0, -16, { fixed_rotation = true }, { velocity_x = speed })
    t:step(60)
    physics.near(crate, { y = -16, velocity_x = speed }, 1)
    crate:destroy()
  end
end)

it("a wall of blocks does not catch a box that is pressed against it as it falls", function(t)
  for index = 0, 20 do
    physics.block(t, 16, index * 32, 32, 32, ICE)
  end
  t.scene.gravity_x = 2000
  local crate = physics.crate(t, 0, 20, { fixed_rotation = true })
  t:step(60)
  expect(crate.velocity_y).to_be_near(physics.G, 1)
end)

it("a join does not turn a ball that rebounds from it", function(t)
  physics.weightless(t)
  for index = -2, 60 do
    physics.block(t, index * 32, 100, 32, 32, ICE)
  end
  local balls = {}
  for index = 1, 16 do
    balls[index] = physics.ball(t, index * 98, 50, { bounce = 1 }, { velocity_x = 750, velocity_y = 1500 })
  end
  t:step(10)
  for _, ball in ipairs(balls) do
    physics.near(ball, { velocity_x = 750, velocity_y = -1500 }, 2)
  end
end)

it("a block that stands above its neighbour still stops a box", function(t)
  physics.block(t, -100, 0, 200, 32, ICE)
  physics.block(t, 100, -4, 200, 36, ICE)
  local crate = physics.crate(t, 0, -16, { fixed_rotation = true }, { velocity_x = 200 })
  t:step(60)
  physics.near(crate, { x = 84, y = -16 }, 0.5)
end)

it("a block has its side again when its neighbour is destroyed", function(t)
  physics.weightless(t)
  local neighbour = physics.block(t, 68, -16, 32, 32)
  physics.block(t, 100, -16, 32, 32)
  local crate = physics.crate(t, 0, 0)
  t:step(2)
  neighbour:destroy()
  crate.velocity_x = 200
  t:step(60)
  expect(crate.x).to_be_near(84, 0.5)
end)

describe("a sliding box loses no ground", function()
  local function slides(t, speed)
    local box = physics.crate(t, 16, -12, { fixed_rotation = true }, { width = 24, height = 24 })
    t:step(10)
    box.velocity_x = speed
    t:step(60)
    physics.near(box, { x = 16 + speed, y = -12, velocity_x = speed }, 1)
  end

  ---One row with its top at 0. Tile 1 is solid, and 3 is one-way.
  local function tiles(t, left, cells)
    local size = ('width="%d" height="1"'):format(#cells)
    local map = '<map orientation="orthogonal" %s tilewidth="16" tileheight="16"><tileset firstgid="1" source="tiles.tsx"/>'
      .. '<layer name="row" %s><data encoding="csv">%s</data></layer></map>'
    t:edit("assets/row.tmx", map:format(size, size, cells:gsub(".", "%0,"):sub(1, -2)))
    local body = { tiles = "row", friction = 0 }
    t.scene:add(
      ms.tilemap { map = ms.load.tilemap("row.tmx"), x = left, anchor_x = 0, anchor_y = 0, body = body }
    )
  end

  for _, speed in ipairs { 150, 400, 700, 1400 } do
    for _, one_way in ipairs { false, true } do
      it(("at %d on %s blocks of random sizes"):format(speed, one_way and "one-way" or "solid"), function(t)
        local left = -100
        while left < 1500 do
          local width = 4 + math.random() * 60
          physics.block(t, left, 0, width, math.random(8, 80), { friction = 0, one_way = one_way })
          left = left + width
        end
        slides(t, speed)
      end)
    end
  end

  it("from solid tiles over one-way ones and on", function(t)
    tiles(t, 0, "11113333" .. ("1"):rep(20))
    slides(t, 200)
  end)

  it("from a block onto a map", function(t)
    physics.block(t, 0, 0, 128, 16, ICE)
    tiles(t, 128, ("1"):rep(30))
    slides(t, 200)
  end)

  it("on triangles that make a flat floor", function(t)
    for index = 0, 19 do
      for _, corner in ipairs { { 32, 0 }, { 0, 32 } } do
        t.scene:add(ms.polygon { x = index * 32, points = { { 0, 0 }, corner, { 32, 32 } }, body = ICE })
      end
    end
    slides(t, 200)
  end)
end)
