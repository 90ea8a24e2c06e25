-- Data that is too large for a build's snapshot, or for a view of each of its tables.

local author = require("support.author")
local ms = require("moonstage")

local FILL = "for i = 1, 60000 do game.rows[i] = { id = i, hp = 1 } end"

it("rebuilds a scene with the small state that it had, and undoes its writes to large data", function(t)
  local game, save = author.start(t, {
    top = "game.rows, game.level = {}, 1 function game.fill() " .. FILL .. " end",
    level = author.scene(
      'local main = require "main"',
      [[
        main.rows[7].hp = main.rows[7].hp + 1
        main.rows[8].mark = <<1|2|3>>
        for i = 1, main.level do scene:add(ms.rect { x = main.rows[i].id, y = <<1|2|3>> }) end
      ]]
    ),
  })
  game.fill()
  game.level = 2
  ms.director.push("level")
  t:step()
  game.level, t.scene:children()[1].alpha = 5, 0.5
  for version = 2, 3 do
    expect(save()).to_equal({})
    expect({ author.each(t.scene, "y"), author.each(t.scene, "alpha") }).to_equal({
      { version, version },
      { 0.5, 1 },
    })
    expect({ game.level, game.rows[7].hp, game.rows[8].mark }).to_equal({ 5, 2, version })
  end
end)

it("says so when large data no longer builds the scene, and updates its functions", function(t)
  local game, save = author.start(t, {
    top = "game.rows = {} function game.fill() " .. FILL .. " end",
    level = author.scene(
      'local main = require "main"',
      [[
        scene:add(ms.rect { x = main.rows[9].hp + 1 })
        scene:on("update", function() main.version = <<1|2|3>> end)
      ]]
    ),
  })
  game.fill()
  ms.director.push("level")
  t:step()
  game.rows[9].hp = nil
  for version = 2, 3 do
    expect(save()[1]).to_contain("scripts/level.lua:1: its scene cannot be built again")
    t:step()
    expect({ game.version, t.scene.child_count }).to_equal({ version, 1 })
  end
end)

it("keeps and edits large data that a build makes", function(t)
  local game, save = author.start(t, {
    top = [[
      local Row = {} Row.__index = Row
      function Row:worth() return self.hp * <<1|2|2|2|3>> end
      game.rows = {}
      for i = 1, 8000 do game.rows[i] = setmetatable({ id = i, hp = 1, cost = <<1|1|1|2|2|3>> }, Row) end
      game.chosen = { row = game.rows[<<5|5|6>>] }
    ]],
  })
  local fifth = game.rows[5]
  fifth.hp = 10
  t:step()
  expect(save()).to_equal({})
  expect({ game.chosen.row == fifth, fifth:worth() }).to_equal({ true, 20 })
  expect(save()).to_equal({})
  expect({ game.chosen.row == game.rows[6], game.rows[5] == fifth, fifth.id }).to_equal({ true, true, 5 })
  expect(save()).to_equal({})
  expect({ fifth.hp, fifth.cost, game.rows[8000].cost, #game.rows }).to_equal({ 10, 2, 2, 8000 })
  expect(save()).to_equal({})
  expect(save()).to_equal({})
  expect({ game.chosen.row == game.rows[6], game.rows[5] == fifth, fifth:worth(), fifth.cost }).to_equal({
    true,
    true,
    30,
    3,
  })
end)
