local author = require("support.author")
local ms = require("moonstage")

it("merges an edit of a generator with the cells that play has changed", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.map = scene:add(ms.tilemap { tiles = ms.load.sheet("quadrants.png", { columns = 2, rows = 2 }), columns = <<4|5>>, rows = 1 })
      game.map:fill("tiles", 1)
      game.map:fill("tiles", <<2|3>>, 2, 0, 2, 1)
      <<|game.grid = scene:add(ms.grid { cells = { "130" } })>>
    ]],
  })
  local map, ids = game.map, {}
  map:set_tile("tiles", 0, 0, 4)
  map:set_tile("tiles", 1, 0, 0)
  t:step()
  save()
  for column = 0, 4 do
    ids[column + 1] = map:get_tile("tiles", column, 0)
  end
  expect({ game.map == map, ids, map.width / map.tile_width }).to_equal { true, { 4, 0, 3, 3, 1 }, 5 }
  expect({ game.grid:get_cost(1, 0), game.grid:get_cost(2, 0), game.grid.width, game.grid.anchor_x }).to_equal {
    3,
    false,
    3,
    0,
  }
end)

it("keeps a flow field, and what an overwrite has taken", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.grid = scene:add(ms.grid { columns = 9, rows = 1 })
      game.built = game.grid:flow_field(<<0.5|8.5>>, 0.5)
      game.box = scene:add(ms.rect {})
      game.box:run(ms.to { x = 100, y = <<100|200>>, duration = 1 })
    ]],
  })
  game.played = game.grid:flow_field(4.5, 0.5)
  t:step(30)
  game.box:run(ms.to { x = 7, duration = 0, overwrite = true })
  t:step()
  save()
  t:step(40)
  expect({ game.built:distance(0.5, 0.5), game.played:distance(0.5, 0.5), game.box.x, game.box.y }).to_equal {
    8,
    4,
    7,
    200,
  }
end)

it("restores a save with the classes as an edit has left them", function(t)
  local game, save = author.start(t, {
    top = [[
      local Hero = ms.rect:extend { hp = 3, speed = <<1|2>> }
      <<|game.Pet = ms.entity:extend {}>>
      ms.save.register { Hero = Hero, Pet = game.Pet }
    ]],
    scene = "game.world = scene:add(ms.entity {}) game.world:add(Hero {})",
  })
  game.world:children()[1].hp = 1
  local data = ms.save.capture(game.world)
  save()
  expect(ms.save.restore(game.world, data)).to_equal {}
  local hero = game.world:children()[1]
  game.world:add(game.Pet {})
  expect({ hero.hp, hero.speed, ms.save.capture(game.world).entities[3].class }).to_equal { 1, 2, "Pet" }
end)

it("applies an edit of a bus, and keeps what play has set on it", function(t)
  local _, save = author.start(t, { scene = 'ms.audio.bus("sound").reverb = <<0.2|0.6>>' })
  ms.audio.bus("sound").low_pass = 900
  save()
  expect({ ms.audio.bus("sound").reverb, ms.audio.bus("sound").low_pass }).to_equal { 0.6, 900 }
end)

it("repeats a build with the paths and sight that it had", function(t)
  local game, save = author.start(t, {
    scene = [[
      local tiles = ms.load.sheet("quadrants.png", { columns = 2, rows = 2 })
      local map = scene:add(ms.tilemap { tiles = tiles, cells = { "0<<0|3>>30", "0000" }, solid = { "rock" }, terrains = { rock = { first = 3, layout = { 0 } } } })
      game.is_seen = map:can_see(0, 0, 2, 0, { cells = true })
      game.steps = #map:find_path(0, 0, 3, 0, { cells = true, diagonals = false })
    ]],
  })
  expect({ game.is_seen, game.steps }).to_equal { true, 6 }
  expect({ save(), game.is_seen, game.steps }).to_equal { {}, false, 6 }
end)

it(
  "keeps holes in a terrain that an edit only retiles, joins them up, and names what it overwrites",
  function(t)
    local game, save = author.start(t, {
      ["assets/rock.svg"] = '<svg xmlns="http://www.w3.org/2000/svg" width="12" height="4"/>',
      top = [[
      function game.make(width)
        local tiles = ms.load.sheet("rock.svg", { columns = 12, rows = 4 })
        local map = ms.tilemap { tiles = tiles, columns = 40, rows = 8, terrains = { rock = 1 }, cells = "rock" }
        map:fill("tiles", 0, 29, 1, width, 2)
        return map
      end
    ]],
      scene = [[
      game.map = scene:add(game.make(<<2|3>>))
      <<||game.map:set_tile("tiles", 32, 5, 23)>>
    ]],
    })
    local function cells(map)
      local ids = {}
      for cell = 0, 319 do
        ids[cell + 1] = map:get_tile("tiles", cell % 40, math.floor(cell / 40))
      end
      return ids
    end
    local wanted = game.make(3)
    for _, map in ipairs { game.map, wanted } do
      map:fill("tiles", 0, 32, 3, 1, 3)
    end
    t:step()
    expect({ save(), cells(game.map) }).to_equal { {}, cells(wanted) }
    expect(save()).to_equal { "game.map.changed_cells: 1 -> dropped" }
  end
)
