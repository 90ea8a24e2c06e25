-- A game whose state depends on all that could differ between two runs or two machines. tests/rust/determinism.rs and
-- .ci/windows replay it.

local ms = require "moonstage"

local function use_maths(data)
  for _ = 1, 200 do
    local x = math.random() * 0.98 + 0.01
    local angles = math.sin(x * 900)
      + math.cos(x * 900)
      + math.tan(x)
      + math.asin(x)
      + math.acos(x)
      + math.atan2(x, 0.3)
    local powers = math.exp(x)
      + math.log(x)
      + math.log(x, 3)
      + math.log10(x)
      + x ^ 1.7
      + math.tanh(x)
      + math.sinh(x)
    data.sum = (data.sum + (angles + powers) * 2 ^ 40) % 1000
  end
end

-- Sets of tables and of functions, as libraries of timers and of collisions keep them.
local function use_sets(data, timers, cells)
  timers[function()
    return math.random()
  end] = math.random(5, 40)
  cells[{ weight = math.random() }] = true
  for timer, left in pairs(timers) do
    timers[timer] = left > 0 and left - 1 or nil
    data.sum = (data.sum * 3 + timer()) % 1000
  end
  for cell in next, cells do
    cells[cell] = math.random() > 0.02 or nil
    data.sum = (data.sum * 3 + cell.weight) % 1000
  end
end

local function add_bodies(scene)
  scene:add(ms.rect { x = 400, y = 580, width = 900, height = 20, rotation = 4, body = { type = "fixed" } })
  for index = 1, 40 do
    local kind = index % 2 == 0 and ms.rect or ms.circle
    local x, y = math.random(200, 600), math.random(0, 400)
    scene:add(kind { x = x, y = y, width = 24, height = 24, rotation = index * 7, body = { bounce = 0.4 } })
  end
  scene:add(ms.rect {
    x = 100,
    y = 300,
    width = 20,
    height = 30,
    velocity_x = 60,
    body = { type = "character", damping = 0.3 },
  })
  for _, ease in ipairs { "sine_in_out", "elastic_out", "exponential_in" } do
    scene:add(ms.entity { skew_x = 20 }):run(ms.loop { ms.by { x = 100, duration = 0.77, ease = ease } })
  end
end

-- A crowd that hunts through a random cave, in slow motion.
local function add_hunt(scene)
  local cave =
    scene:add(ms.tilemap { columns = 30, rows = 20, tile_width = 16, tile_height = 16, x = 1240, y = 160 })
  cave.body, cave.time_scale = { tiles = "tiles" }, 0.7
  for _ = 1, 80 do
    cave:set_tile("tiles", math.random(0, 29), math.random(2, 17), 1)
  end
  local field = cave:flow_field(1240, 310, { radius = 6 })
  for index = 1, 12 do
    local body = { type = "character", top_down = true }
    local rat = cave:add(ms.circle { x = index * 36 - 240, y = -150, radius = 6, body = body })
    rat:on("update", function(self)
      local x, y = self:to_scene(0, 0)
      local dx, dy = field:direction(x, y)
      self.velocity_x, self.velocity_y = dx * 90, dy * 90
      self.data.path = cave:find_path(x, y, 1240, 310, { radius = 6 })
      self.data.seen = #cave:field_of_view(x, y, 70)
    end)
  end
end

return {
  scene = function()
    local scene, timers, cells = ms.scene { data = { sum = 0 } }, {}, {}
    add_bodies(scene)
    add_hunt(scene)
    scene:on("update", function()
      local data = scene.data
      use_maths(data)
      use_sets(data, timers, cells)
      data.shown = ("%s %s"):format({}, tostring(use_maths))
      data.dates =
        { os.date("%c", 86400), os.date("*t", 0).hour, os.time { year = 2001, month = 1, day = 1 } }
    end)
    return scene
  end,
}
