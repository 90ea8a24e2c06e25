local author = require("support.author")
local ms = require("moonstage")

it("brings back a wall as play left it, with another edit in between", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.bricks, scene.z = {}, <<1|1|2>>
      <<|--|--|>>for i = 1, 4 do game.bricks[i] = scene:add(ms.rect { x = i, data = { hits = 0 } }) end
      scene:add(ms.rect { x = 9 })
    ]],
  })
  local third = game.bricks[3]
  table.remove(game.bricks, 2):destroy()
  third.data.hits, third.y = 1, 7
  t:step()
  expect(save()).to_equal({ "game.bricks[3].data.hits: 1 -> dropped", "game.bricks[3].y: 7 -> dropped" })
  t:step()
  save()
  expect({ t.scene.child_count, third.alive, #game.bricks }).to_equal({ 1, false, 0 })
  save()
  expect(author.each(t.scene, "x")).to_equal({ 1, 3, 4, 9 })
  expect({ #game.bricks, game.bricks[2] == third, third.data.hits, third.y }).to_equal({ 3, true, 1, 7 })
end)

it("brings back an entity's children, handlers, modifiers and tasks", function(t)
  local game, save = author.start(t, {
    top = [[
      game.Ship = ms.rect:extend { name = "ship", ticks = 0 }
      function game.Ship:update() self.ticks = self.ticks + 1 end
      local function launch(ship)
        ship:run(ms.by { x = 60, duration = 1 })
        ship:after(0.1, function() game.fired = (game.fired or 0) + 1 end)
        ship:task(function() for step = 1, 1000 do ship.z = step ms.wait() end end)
      end
    ]],
    scene = "<<|--|>>launch(scene:add(game.Ship {}))",
  })
  local ship = t.scene:find("ship")
  local flame = ship:add(ms.text({ text = "~" }))
  local handler = flame:on("update", function(self)
    self.y = self.y + 1
  end)
  flame:run(ms.by({ x = 60, duration = 1 }))
  t:step(30)
  save()
  t:step(100)
  save()
  t:step(10)
  expect({ ship.ticks, ship.z, game.fired, flame.parent == ship, flame.y, flame.text }).to_equal({
    40,
    40,
    1,
    true,
    40,
    "~",
  })
  expect(ship.x).to_be_near(40)
  expect(flame.x).to_be_near(40)
  handler:cancel()
  t:step()
  expect(flame.y).to_be(40)
end)

it("brings back a timer's progress, and leaves a finished one finished", function(t)
  local game, save = author.start(t, {
    top = "game.log = {}",
    scene = [[
      <<|--|>>scene:after(0.1, function() table.insert(game.log, "early") end)
      <<|--|>>scene:after(1, function() table.insert(game.log, "late") end)
    ]],
  })
  t:step(50)
  save()
  t:step(50)
  save()
  t:step(9)
  expect(game.log).to_equal({ "early" })
  t:step(2)
  expect(game.log).to_equal({ "early", "late" })
end)

it("brings back a variable that no closure used meanwhile", function(t)
  local game, save = author.start(t, {
    scene = [[
      local ticks = 0
      <<|--|>>scene:on("update", function() ticks = ticks + 1 game.ticks = ticks end)
    ]],
  })
  t:step(5)
  expect(save()).to_equal({ "ticks: 5 -> dropped" })
  t:step(5)
  save()
  t:step()
  expect(game.ticks).to_be(6)
end)

it("brings back overwritten values, keys and items", function(t)
  local game, save = author.start(t, {
    top = [[
      game.hero = { hull = <<5|9|7|5>>, <<bag = { coins = 0 }|||bag = { coins = 0 }>> }
      game.quests = { <<{ title = "Key" }, |||{ title = "Key" }, >>{ title = "Door" } }
    ]],
  })
  game.hero.hull, game.hero.bag.coins, game.quests[1].done = 2, 30, true
  t:step()
  save()
  save()
  expect({ game.hero, game.quests }).to_equal({ { hull = 7 }, { { title = "Door" } } })
  expect(save()).to_equal({ "game.hero.hull: 7 -> 2 (undone)" })
  expect(game.hero).to_equal({ hull = 2, bag = { coins = 30 } })
  expect(game.quests).to_equal({ { title = "Key", done = true }, { title = "Door" } })
end)

it("brings back what the latest such edit took", function(t)
  local game, save = author.start(t, { top = "game.lives = <<3|9|3|9|3>>" })
  game.lives = 1
  save()
  save()
  game.lives = 3
  save()
  save()
  expect(game.lives).to_be(3)
end)

it("builds a pushed scene from the value that was brought back", function(t)
  local _, save = author.start(t, {
    state = "return { level = <<1|3|1>> }",
    level = author.scene("", "for i = 1, require('state').level do scene:add(ms.rect { x = i }) end"),
  })
  require("state").level = 2
  ms.director.push("level")
  t:step()
  save()
  expect(t.scene.child_count).to_be(3)
  save()
  expect({ t.scene.child_count, require("state").level }).to_equal({ 2, 2 })
end)

it("forgets after 20 reloads", function(t)
  local game, save = author.start(t, { top = "game.lives = <<3|9|3>>", other = "return 0" })
  game.lives = 1
  save()
  for version = 1, 20 do
    t:edit("scripts/other.lua", "return " .. version)
  end
  save()
  expect(game.lives).to_be(3)
end)

it("follows a rename that comes in between", function(t)
  local game, save = author.start(t, {
    top = [[
      local Tower = ms.rect:extend { <<hp|hp|health>> = 3 }
      game.upgrades = { { label = "Tips" }, <<{ label = "Bows" }|||{ label = "Bows" }>> }
      function game.play(tower) game.upgrades[2].<<bought|bought|owned>>, tower.<<hp|hp|health>> = true, 1 end
    ]],
    scene = "<<|--|--|>>scene:add(Tower {})",
  })
  game.play(t.scene:children()[1])
  t:step()
  for _ = 1, 3 do
    save()
  end
  expect({ game.upgrades[2], t.scene:children()[1].health }).to_equal({ { label = "Bows", owned = true }, 1 })
end)

it("keeps an instance's own value that an undone default happened to equal", function(t)
  local game, save = author.start(t, {
    top = "game.Bat = ms.circle:extend { radius = <<1|5|1>>, loot = { coins = <<1|5|1>> } }",
  })
  local rich, plain = t.scene:add(game.Bat({ radius = 5 })), t.scene:add(game.Bat({}))
  rich.loot.coins = 5
  save()
  save()
  expect({ rich.radius, rich.loot.coins, plain.radius, plain.loot.coins }).to_equal({ 5, 5, 1, 1 })
end)

it("gives closures back a variable whose declaration was commented out", function(t)
  local game, save = author.start(t, {
    top = [[
      function game.counter()
        <<|--|>>local count = 0
        return function() count = count + 1 return count end
      end
      game.built = { game.counter(), game.counter() }
    ]],
  })
  local counters = { game.built[1], game.built[2], game.counter() }
  game.counters = counters
  for index, counter in ipairs(counters) do
    for _ = 1, index do
      counter()
    end
  end
  t:step()
  save()
  expect(save()).to_equal({})
  expect({ counters[1](), counters[2](), counters[3]() }).to_equal({ 2, 3, 4 })
end)

it("names and brings back thousands of entities with their modifiers", function(t)
  local _, save = author.start(t, {
    scene = "<<|--|>>for i = 1, 9000 do scene:add(ms.rect { x = i }):run(ms.by { y = 60, duration = 1 }) end",
  })
  t:step(30)
  expect(#save()).to_be(9000)
  save()
  t:step(30)
  expect(t.scene:children()[9000].y).to_be_near(60)
end)

it("adds, removes and brings back handlers under a pushed scene", function(t)
  local _, save = author.start(t, {
    scene = [[
      for i = 1, <<2|3|2|0>> do
        scene:add(ms.rect { x = i }):on("update", function(self) self.y = self.y + 1 end)
      end
    ]],
    menu = author.scene(""),
  })
  local below = t.scene
  ms.director.push("menu", nil, { update_below = true })
  t:step(5)
  for _ = 1, 3 do
    save()
  end
  save(0)
  t:step(5)
  expect(author.each(below, "y")).to_equal({ 10, 10 })
end)
