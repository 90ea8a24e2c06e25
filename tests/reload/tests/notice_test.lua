local author = require("support.author")
local ms = require("moonstage")

it("names each overwritten value that play had changed, and no other", function(t)
  local game, save = author.start(t, {
    top = [[
      local score, SPEED = <<0|1>>, <<1|2>>
      gold = <<0|1>>
      game.state = { level = <<1|2>>, ["high score"] = <<0|1>>, calm = <<1|2>>, row = { <<0|1>>, 0 } }
      local Ship = ms.rect:extend { hull = 1 }
      function game.play() score = 70 * SPEED end
    ]],
    scene = [[
      scene:add(Ship { name = "hero", hull = <<3|5>>, x = <<1|2>>, y = <<1|2>>, visible = <<true|false>> })
      game.label = scene:add(ms.text { text = "<<a|b>>" })
      scene:add(ms.rect { alpha = <<1|0.5>> })
    ]],
  })
  local hero, state = t.scene:find("hero"), game.state
  game.play()
  hero.hull, hero.x, hero.visible, game.label.text, t.scene:children()[3].alpha = 2, 40, false, "c", 0
  _G.gold, state.level, state["high score"], state.row[1] = 35, 4, 900, 8
  expect(save()).to_equal({
    'game.label.text: "c" -> "b"',
    "game.state.level: 4 -> 2",
    "game.state.row[1]: 8 -> 1",
    'game.state["high score"]: 900 -> 1',
    "gold: 35 -> 1",
    "hero.hull: 2 -> 5",
    "hero.x: 40 -> 2",
    "score: 70 -> 1",
    "rect@scripts/main.lua:" .. author.line_of(t, "alpha") .. ".alpha: 0 -> 0.5",
  })
end)

it("names what goes with a removed key, table or entity", function(t)
  local game, save = author.start(t, {
    top = "game.hero = { <<mana = 5, bag = { coins = 0 }, calm = 1|>> }",
    scene = [[<<scene:add(ms.rect { name = "nest" })|>>]],
  })
  game.hero.mana, game.hero.bag.coins, game.hero.bag[1] = 2, 30, { kind = "key" }
  t.scene:find("nest"):add(ms.rect({}))
  expect(save()).to_equal({
    "game.hero.bag.coins: 30 -> dropped",
    'game.hero.bag[1]: { kind = "key" } -> dropped',
    "game.hero.mana: 2 -> dropped",
    "nest.child_count: 1 -> dropped",
  })
end)

it("names no value of a table that play still holds, or has let go of", function(t)
  local game, save = author.start(t, {
    top = [[game.items = { <<{ name = "sword", wear = 0 }, |>>{ name = "bow" } }]],
    scene = "scene:add(ms.rect { data = { hp = <<3|4>> } })",
  })
  game.held, game.items[1].wear = game.items[1], 5
  t.scene:children()[1].data.hp = 0
  t.scene:children()[1]:destroy()
  t:step()
  expect(save()).to_equal({ "game.items[1] is gone from the files, but play still holds it" })
end)

it("names a value that a pushed scene's build sets", function(t)
  local _, save = author.start(t, {
    state = "return {}",
    level = author.scene("", "require('state').lives = <<3|5>>"),
  })
  ms.director.push("level")
  t:step()
  require("state").lives = 1
  expect(save()).to_equal({ "state.lives: 1 -> 5" })
end)

it("names a table by where play has it, and tells the entities of a loop apart", function(t)
  local game, save = author.start(t, {
    top = "game.plots = { { water = <<0|1>> }, { water = 0 } } game.at = game.plots[1]",
    scene = "for i = 1, 2 do scene:add(ms.rect { x = i, y = <<1|2>> }) end",
  })
  game.plots[1].water, game.at, t.scene:children()[2].y = 6, game.plots[2], 1 / 3
  expect(save()).to_equal({
    "game.plots[1].water: 6 -> 1",
    "rect@scripts/main.lua:" .. author.line_of(t, "for i") .. "[2].y: 0.333333 -> 2",
  })
end)

it("names a circle's radius", function(t)
  local _, save = author.start(t, { scene = [[scene:add(ms.circle { name = "ball", radius = <<5|9>> })]] })
  t.scene:find("ball").radius = 7
  expect(save()).to_equal({ "ball.radius: 7 -> 9" })
end)

it("names a list that play had changed and the edit reorders", function(t)
  local game, save = author.start(t, { top = "game.deck = { <<1, 2, 3|3, 2, 1>> }" })
  table.remove(game.deck, 2)
  expect(save()).to_equal({ "game.deck: { 1, 3 } -> { 3, 1 }" })
end)

it("does not take a helper for held when only replaced code had it", function(t)
  local _, save = author.start(t, {
    top = "<<local function far() return 9 end|>>",
    scene = "scene:add(ms.rect { x = <<far()|9>> })",
  })
  expect(save()).to_equal({})
end)

it("names a destroyed entity that a new one may stand for", function(t)
  local _, save = author.start(t, {
    scene = [[scene:add(ms.circle { <<name = "ruby", x = 1|name = "opal", x = 2>> })]],
  })
  t.scene:find("ruby"):destroy()
  t:step()
  expect({ save(), t.scene.child_count }).to_equal({ { "ruby.alive: false -> dropped" }, 1 })
end)
