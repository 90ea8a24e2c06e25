-- Workloads in which the engine does most of the work.
local ms = require "moonstage"

local W, H = 800, 600
local random = math.random

---@type table<string, fun(scene: ms.Scene, count: integer, disc: ms.Image)>
local workloads = {}

---@param parent ms.Entity
---@param disc ms.Image
---@return ms.Sprite
local function add_drifter(parent, disc)
  return parent:add(ms.sprite {
    image = disc,
    x = random() * W,
    y = random() * H,
    velocity_x = random() * 20 - 10,
    velocity_y = random() * 20 - 10,
  })
end

function workloads.modifiers(scene, count, disc)
  for _ = 1, count do
    local sprite = scene:add(ms.sprite { image = disc, x = random() * W, y = random() * H })
    local duration = 0.25 + random() * 0.5
    sprite:run(ms.loop {
      ms.to { rotation = 360, from = { rotation = 0 }, duration = duration, ease = "quad_out" },
      ms.to { alpha = 0.2, from = { alpha = 1 }, duration = duration, ease = "quad_out" },
      ms.to { scale = 0.5, from = { scale = 1 }, duration = duration, ease = "quad_out" },
    })
  end
end

function workloads.tree(scene, count, disc)
  for _ = 1, count / 100 do
    local group = scene:add(ms.entity {
      x = 50 + random() * (W - 100),
      y = 50 + random() * (H - 100),
      angular_velocity = math.deg(random() * 3),
    })
    for _ = 1, 100 do
      group:add(ms.sprite { image = disc, x = random() * 70 - 35, y = random() * 70 - 35 })
    end
  end
end

function workloads.drift(scene, count, disc)
  for _ = 1, count do
    add_drifter(scene, disc)
  end
end

function workloads.sorted(scene, count, disc)
  workloads.drift(scene, count, disc)
  scene.sort = "y"
end

---Replaces a fiftieth of the sprites in each tick.
---@param pick fun(last: integer, count: integer): integer
local function replacing(pick)
  return function(scene, count, disc)
    local all, index = {}, 0
    for place = 1, count do
      all[place] = add_drifter(scene, disc)
    end
    scene:on("update", function()
      for _ = 1, count / 50 do
        index = pick(index, count)
        all[index]:destroy()
        all[index] = add_drifter(scene, disc)
      end
    end)
  end
end

workloads.churn = replacing(function(last, count)
  return last % count + 1
end)

workloads.scatter = replacing(function(_, count)
  return random(count)
end)

function workloads.world(scene, count, disc)
  local IN_VIEW = 2000
  local side = math.sqrt(count * W * H / IN_VIEW)
  for _ = 1, count do
    scene:add(ms.sprite { image = disc, x = random() * side, y = random() * side })
  end
  scene.camera.velocity_x, scene.camera.velocity_y = 300, 300
end

function workloads.waiting(scene, count)
  for _ = 1, count / 2 do
    scene:after(1000 + random(), print)
    scene:task(function()
      ms.wait(1000 + random())
    end)
  end
end

function workloads.fixed_bodies(scene, count)
  for index = 1, count do
    local x, y = index % 200 * 20, 500 + math.floor(index / 200) * 20
    scene:add(ms.rect { x = x, y = y, width = 16, height = 16, body = { type = "fixed" } })
  end
  -- One that never rests, so that the step has work to do.
  scene:add(ms.circle { x = 400, y = 300, radius = 8, body = { bounce = 1 } })
end

function workloads.buttons(scene, count)
  local list = scene:add(ms.list { x = W / 2, y = H / 2 })
  for index = 1, count do
    list:add(ms.button { text = "Item " .. index })
  end
end

function workloads.particles(scene, count, disc)
  scene:add(ms.particles {
    image = disc,
    x = W / 2,
    y = H / 2,
    rate = count / 2,
    limit = count,
    lifetime = 2,
    spread = 360,
    speed = { 20, 120 },
    gravity_y = 20,
    sizes = { 1, 0.25 },
    colors = { "#ffffff", "#ff800000" },
  })
end

function workloads.text(scene, count)
  local labels = {}
  for index = 1, count do
    local x, y = math.floor(random() * (W - 80)), math.floor(random() * (H - 12))
    labels[index] = scene:add(ms.text { x = x, y = y, anchor_x = 0, anchor_y = 0, font_size = 12 })
  end
  scene:on("update", function()
    local tick = ms.time.tick
    for index, label in ipairs(labels) do
      label.text = "Score " .. (tick * 7 + index * 131)
    end
  end)
end

---Lights that circle over the whole view.
---@param scene ms.Scene
---@param count integer
local function add_lights(scene, count)
  scene.ambient = "#202030"
  for _ = 1, count do
    local pivot = scene:add(ms.entity { x = random() * W, y = random() * H, angular_velocity = 40 })
    pivot:add(ms.light { x = 30, radius = 200, intensity = 0.3 })
  end
end

---500 square bodies in view, which have 2,000 edges.
function workloads.lit_bodies(scene, count)
  for index = 0, 499 do
    local x, y = index % 25 * 32 + 8, math.floor(index / 25) * 30 + 8
    scene:add(ms.rect { x = x, y = y, width = 12, height = 12, body = "fixed" })
  end
  add_lights(scene, count)
end

---The same, as solid tiles.
function workloads.lit_tiles(scene, count, disc)
  local map = scene:add(ms.tilemap { tiles = disc, columns = 50, rows = 40, x = W / 2, y = H / 2 })
  for index = 0, 499 do
    map:set_tile("tiles", index % 25 * 2, math.floor(index / 25) * 2, 1)
  end
  map.body = { tiles = "tiles" }
  add_lights(scene, count)
end

return workloads
