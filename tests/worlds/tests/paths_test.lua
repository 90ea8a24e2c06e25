local ms = require("moonstage")
local worlds = require("worlds")

local COSTS = { ["."] = 1, ["~"] = 5, ["#"] = false }

local function grid(rows, cell_size)
  return ms.grid { cells = rows, legend = COSTS, cell_size = cell_size }
end

local function free_cell(costs)
  while true do
    local column, row = math.random(0, costs.columns - 1), math.random(0, costs.rows - 1)
    if costs:get_cost(column, row) then
      return column, row
    end
  end
end

it("goes around walls, and cuts no corner", function()
  local costs = grid { ".#.", "..." }
  expect({ costs:find_path(0, 0, 2, 0, { cells = true }) }).to_equal {
    { { 0, 0 }, { 0, 1 }, { 1, 1 }, { 2, 1 }, { 2, 0 } },
    true,
  }
  expect(grid({ ".#", "#." }):find_path(0, 0, 1, 1, { cells = true })).to_be_nil()
end)

it("breaks ties in a fixed way, with and without diagonals", function()
  local costs = ms.grid { columns = 4, rows = 3 }
  expect((costs:find_path(0, 0, 3, 2, { cells = true }))).to_equal { { 0, 0 }, { 1, 1 }, { 2, 2 }, { 3, 2 } }
  expect((costs:find_path(0, 0, 2, 1, { cells = true, diagonals = false }))).to_equal {
    { 0, 0 },
    { 1, 0 },
    { 2, 0 },
    { 2, 1 },
  }
end)

it("avoids dear cells, even when it is smoothed", function()
  local costs = grid({ ".~~.", ".~~.", "...." }, 10)
  expect((costs:find_path(5, 5, 35, 5, { radius = 4 }))).to_equal {
    { 5, 5 },
    { 5, 15 },
    { 15, 25 },
    { 25, 25 },
    { 35, 15 },
    { 35, 5 },
  }
  costs:fill(1.01, 1, 0, 2, 2)
  expect(#costs:find_path(5, 5, 35, 5)).to_be(4)
end)

it("starts and ends on the points themselves, in the scene's coordinates", function(t)
  local costs =
    t.scene:add(ms.entity { x = 100, scale = 2 }):add(ms.grid { columns = 9, rows = 9, cell_size = 10 })
  expect((costs:find_path(113, 17, 251, 99, { radius = 3 }))).to_equal { { 113, 17 }, { 251, 99 } }
  expect((costs:find_path(113, 17, 113, 17))).to_equal { { 113, 17 }, { 113, 17 } }
  expect((costs:find_path(112, 10, 148, 10))).to_equal { { 112, 10 }, { 130, 10 }, { 148, 10 } }
end)

it("gives nil for a goal that cannot be reached, or the way to the closest cell", function()
  local costs = grid { "...#." }
  for _, goal in ipairs { 3, 4, 99 } do
    expect({ costs:find_path(0, 0, goal, 0, { cells = true }) }).to_equal { nil, false }
    expect({ costs:find_path(0, 0, goal, 0, { cells = true, closest = true }) }).to_equal {
      { { 0, 0 }, { 1, 0 }, { 2, 0 } },
      false,
    }
  end
  expect(costs:find_path(-1e300, 1e300, 0, 0)).to_be_nil()
end)

it("takes no gap that is narrower than the body", function()
  local costs = grid({ "......", "......", "#.##..", "......", "......" }, 10)
  expect(#costs:find_path(15, 10, 15, 40, { radius = 5 })).to_be(2)
  expect((costs:find_path(15, 10, 15, 40, { radius = 8 }))).to_equal {
    { 15, 10 },
    { 50, 10 },
    { 50, 40 },
    { 15, 40 },
  }
  expect(costs:find_path(15, 15, 15, 35, { radius = 11 })).to_be_nil()
end)

it("never leads a body into a wall", function(t)
  local found = 0
  for round = 1, 12 do
    local radius, rows = ({ 2, 3.9, 6 })[round % 3 + 1], worlds.noise(24, 24, round % 3 == 2 and 0.06 or 0.2)
    local map = worlds.tilemap(t, {
      cells = rows,
      legend = { ["#"] = 1, ["."] = 0 },
      tile_width = 8,
      tile_height = 8,
      body = { tiles = "tiles" },
    })
    for _ = 1, 10 do
      local path = map:find_path(
        math.random(24) * 8 - 4,
        math.random(24) * 8 - 4,
        math.random() * 192,
        math.random() * 192,
        { radius = radius }
      )
      for index = 3, path and #path or 0 do
        local from, to = path[index - 1], path[index]
        expect(t.scene:cast_shape({ radius = radius - 0.05 }, from[1], from[2], to[1], to[2])).to_be_nil()
        found = found + 1
      end
    end
    map:destroy()
  end
  expect(found).to_be_greater_than(100)
end)

it("takes a tilemap's solid tiles and costs by terrain, id and layer", function(t)
  local map = worlds.tilemap(
    t,
    { tiles = worlds.sheet(), layers = { "floor", "walls" }, cells = { floor = { "121", "111" } } }
  )
  expect(function()
    map:find_path(4, 4, 20, 4)
  end).to_fail("find_path must know what is solid")
  map.body = { tiles = "walls" }
  local function row_taken(options)
    options.cells = true
    return map:find_path(0, 0, 2, 0, options)[2][2]
  end
  expect({ row_taken {}, row_taken { costs = { [2] = 9 } }, row_taken { layers = "floor", solid = 2 } }).to_equal {
    0,
    1,
    1,
  }
  map:set_tile("walls", 1, 0, 3)
  expect({ row_taken {}, row_taken { solid = {}, costs = { [2] = 9, [3] = 1 } } }).to_equal { 1, 0 }
end)

it("is blocked by the objects of a solid layer, on an isometric map too", function(t)
  t:edit(
    "assets/iso.tmx",
    '<map orientation="isometric" width="3" height="2" tilewidth="16" tileheight="8">'
      .. '<objectgroup name="walls"><object id="1" x="8" y="0" width="8" height="8"/></objectgroup></map>'
  )
  local map = worlds.tilemap(t, { map = ms.load.tilemap("iso.tmx"), body = { tiles = "walls" } })
  local x, y = map:from_cell(0, 0)
  expect(map:find_path(x, y, map:from_cell(2, 0))[3]).to_equal { map:from_cell(1, 1) }
end)

it("has a flow field whose distances are those of the paths", function()
  local costs = grid(worlds.noise(30, 30, 0.25))
  local goal_x, goal_y = free_cell(costs)
  local field = costs:flow_field(goal_x, goal_y, { cells = true })
  for _ = 1, 200 do
    local x, y = free_cell(costs)
    local path, length = costs:find_path(x, y, goal_x, goal_y, { cells = true }), 0
    for index = 2, path and #path or 0 do
      length = length
        + ((path[index][1] ~= path[index - 1][1] and path[index][2] ~= path[index - 1][2]) and 1.414 or 1)
    end
    expect(field:distance(x, y) or -1).to_be_near(path and length or -1, 0.02)
  end
end)

it("leads a crowd of bodies to the goal by a flow field", function(t)
  local rows = { "........", "######..", "........", "..######", "........" }
  local map = worlds.tilemap(t, {
    cells = rows,
    legend = { ["#"] = 1, ["."] = 0 },
    tile_width = 16,
    tile_height = 16,
    body = { tiles = "tiles" },
  })
  local field, rats = map:flow_field(120, 72, { radius = 5 }), {}
  for index = 1, 20 do
    rats[index] = t.scene:add(ms.circle {
      x = index * 5,
      y = 8,
      radius = 5,
      body = { type = "character", top_down = true, layer = "rat", mask = "default" },
    })
    rats[index]:on("update", function(self)
      local dx, dy = field:direction(self.x, self.y)
      self.velocity_x, self.velocity_y = dx * 120, dy * 120
    end)
  end
  t:step(220)
  for _, rat in ipairs(rats) do
    expect(math.abs(rat.x - 120) + math.abs(rat.y - 72)).to_be_less_than(3)
  end
  local near = map:flow_field(120, 72, { range = 40 })
  expect({
    near:distance(88, 72),
    near:distance(40, 72),
    { near:direction(40, 72) },
    { near:direction(120, 72) },
  }).to_equal { 32, nil, { 0, 0 }, { 0, 0 } }
end)

it("sees walls, past one corner, and not between two", function()
  local costs, options = grid { ".#..", "...#", "..#." }, { cells = true }
  expect({
    costs:can_see(0, 0, 1, 0, options),
    costs:can_see(0, 0, 2, 0, options),
    costs:can_see(0.5, 0.5, 1.5, 1.5),
    costs:can_see(2.5, 1.5, 3.5, 2.5),
  }).to_equal { true, false, true, false }
end)

it("has a symmetric line of sight and field of view", function()
  local costs, options, seen = grid(worlds.noise(14, 14, 0.2)), { cells = true }, {}
  for cell = 0, 195 do
    seen[cell] = {}
    for _, place in ipairs(costs:field_of_view(cell % 14, math.floor(cell / 14), 9, options)) do
      seen[cell][place[1] + place[2] * 14] = true
    end
  end
  for _ = 1, 2000 do
    local x, y = free_cell(costs)
    local other_x, other_y = free_cell(costs)
    expect(seen[x + y * 14][other_x + other_y * 14]).to_be(seen[other_x + other_y * 14][x + y * 14])
    expect(costs:can_see(x, y, other_x, other_y, options)).to_be(
      costs:can_see(other_x, other_y, x, y, options)
    )
  end
end)

it("sees a round area, and all the walls of a room", function()
  expect(#ms.grid({ columns = 9, rows = 9, cell_size = 10 }):field_of_view(45, 45, 20)).to_be(13)
  expect(#grid({ "#####.", "#...#.", "#...#.", "#####." }):field_of_view(1, 1, 50, { cells = true })).to_be(
    20
  )
end)

it("sees from cell to cell just what is in the field of view", function()
  local costs, options, hidden = grid(worlds.noise(14, 14, 0.25)), { cells = true }, 0
  for _ = 1, 40 do
    local x, y = free_cell(costs)
    local listed, asked = costs:field_of_view(x, y, math.huge, options), {}
    for cell = 0, 195 do
      local column, row = cell % 14, math.floor(cell / 14)
      asked[#asked + 1] = costs:can_see(x, y, column, row, options) and { column, row } or nil
    end
    expect(asked).to_equal(listed)
    hidden = hidden + 196 - #listed
  end
  expect(hidden).to_be_greater_than(1000)
end)

it("takes the shortest way to the cells that are equally near a goal out of reach", function()
  local path = grid({ ".....", ".#...", ".###.", "....." }):find_path(
    0,
    0,
    2,
    2,
    { cells = true, closest = true, diagonals = false }
  )
  expect(path).to_equal { { 0, 0 }, { 1, 0 }, { 2, 0 }, { 2, 1 } }
end)

it("says which places are solid", function(t)
  local map = worlds.tilemap(t, { tiles = worlds.sheet(), cells = { "120" }, solid = { 1, 2 }, opaque = 1 })
  expect({
    map:is_solid(4, 4),
    map:is_solid(12, 4),
    map:is_solid(2, 0, { cells = true }),
    map:is_solid(-1, 4),
  }).to_equal { true, true, false, true }
end)

for _, kind in ipairs { "circle", "rect" } do
  it("leads a " .. kind .. " that is just one tile wide around a bend", function(t)
    local rows = { "11111", "10011", "11011", "11001", "11111" }
    local map =
      worlds.tilemap(t, { cells = rows, tile_width = 16, tile_height = 16, body = { tiles = "tiles" } })
    local hero = t.scene:add(
      ms[kind] { x = 24, y = 24, width = 16, height = 16, body = { type = "character", top_down = true } }
    )
    local field = map:flow_field(56, 56, { radius = 8 })
    hero:on("update", function(self)
      local dx, dy = field:direction(self.x, self.y)
      self.velocity_x, self.velocity_y = dx * 70, dy * 70
    end)
    t:step(120)
    expect(math.abs(hero.x - 56) + math.abs(hero.y - 56)).to_be_less_than(2)
  end)
end

it("follows a path at a speed", function(t)
  local walker, points = t.scene:add(ms.entity {}), { { 0, 0 }, { 30, 40 }, { 30, 90 } }
  expect(walker:run(ms.path { points = points, speed = 50 }).remaining).to_be(2)
  expect(function()
    ms.path { points = points, speed = 50, duration = 1 }
  end).to_fail("ms.path takes a duration or a speed, not both")
end)
