local author = require("support.author")

it("changes a constant and keeps a counter", function(t)
  local game, save = author.start(t, {
    top = [[
      local STEP, count = <<1|10>>, 0
      function game.bump() count = count + STEP return count end
    ]],
    scene = [[scene:on("update", function() game.bump() end)]],
  })
  t:step(3)
  expect(save()).to_equal({})
  expect(game.bump()).to_equal(13)
end)

it("overwrites a local whose first value is edited", function(t)
  local game, save = author.start(t, {
    top = [[
      local lives = <<3|9>>
      function game.hit() lives = lives - 1 return lives end
    ]],
  })
  game.hit()
  save()
  expect(game.hit()).to_equal(8)
end)

it("adds a nested table, retypes it and deletes it", function(t)
  local game, save = author.start(t, {
    top = [[game.config = require "config"]],
    config = "return { hits = 0, <<|extra = { a = { 1 } }|extra = 5|>> }",
  })
  local config = game.config
  config.hits = 2
  save()
  expect(config).to_equal({ hits = 2, extra = { a = { 1 } } })
  save()
  expect(config).to_equal({ hits = 2, extra = 5 })
  save()
  expect(config).to_equal({ hits = 2 })
end)

it("updates a module that returns a function, wherever play has put it", function(t)
  local game, save = author.start(t, {
    top = [[game.rule = require "rule"]],
    rule = "local calls = 0 return function() calls = calls + 1 return calls * <<10|100>> end",
  })
  game.kept = { game.rule, [game.rule] = "key" }
  game.rule()
  save()
  expect({ game.kept[1](), game.kept[game.rule] }).to_equal({ 200, "key" })
end)

it("updates a module that returns a number", function(t)
  local game, save = author.start(t, {
    top = [[
      local speed = require "speed"
      function game.speed() return speed end
    ]],
    speed = "return <<1|2|{ 3 }>>",
  })
  save()
  expect({ game.speed(), (require("speed")) }).to_equal({ 2, 2 })
  save()
  expect(game.speed()).to_equal({ 3 })
end)

it("merges globals", function(t)
  local game, save = author.start(t, {
    top = [[
      SPEED, SCORE = <<1|2>>, 0 <<OLD = true|NEW = true>>
      function game.bump() SCORE = SCORE + SPEED return { SCORE, OLD or false, NEW or false } end
    ]],
  })
  game.bump()
  save()
  expect(game.bump()).to_equal({ 3, false, true })
end)

it("keeps the value of a renamed local", function(t)
  local game, save = author.start(t, {
    top = [[
      local <<score|points>> = 0
      function game.bump() <<score = score|points = points>> + 1 return <<score|points>> end
    ]],
  })
  game.bump()
  save()
  expect(game.bump()).to_equal(2)
end)

it("keeps a counter that moves to the end of a renamed function", function(t)
  local game, save = author.start(t, {
    top = [[
      local count = 0
      local function <<bump|increase>>() count = count + <<1|10>> return count end
      function game.get() return <<bump|increase>> end
    ]],
  })
  game.held = game.get()
  game.held()
  expect(save()).to_equal({})
  expect({ game.held(), game.get()() }).to_equal({ 11, 21 })
end)

it("shows a new function a local that only play has changed", function(t)
  local game, save = author.start(t, {
    top = [[
      local score = 0
      function game.bump() score = score + 1 end
      <<|function game.score() return score end>>
    ]],
  })
  game.bump()
  save()
  expect(game.score()).to_equal(1)
end)

it("keeps apart two locals of one name", function(t)
  local game, save = author.start(t, {
    top = [[
      <<|do local n = 50 function game.c() n = n + 1 return n end end>>
      do local n = 0 function game.a() n = n + 1 return n end end
      do local n = 0 function game.b() n = n + 2 return n end end
    ]],
  })
  game.a()
  game.b()
  save()
  expect({ game.a(), game.b(), game.c() }).to_equal({ 2, 4, 51 })
end)

it("edits a table that play has reassigned only where it was edited", function(t)
  local game, save = author.start(t, {
    top = [[
      local state = { score = 0, speed = <<1|2>> }
      function game.reset() state = { score = 5, speed = 7 } end
      function game.state() return state end
    ]],
  })
  game.reset()
  save()
  expect(game.state().score).to_equal(5)
end)

it("merges by item a list that play has changed", function(t)
  local game, save = author.start(t, {
    top = [[game.items = { <<|"map", >>"sword", "shield", "potion" }]],
  })
  table.remove(game.items, 1)
  table.insert(game.items, "key")
  save()
  expect(game.items).to_equal({ "map", "shield", "potion", "key" })
end)

it("edits an item of a list that play has shifted", function(t)
  local game, save = author.start(t, {
    top = [[game.queue = { "a", "b", <<"c"|"z">> }]],
  })
  table.remove(game.queue, 1)
  save()
  expect(game.queue).to_equal({ "b", "z" })
end)

it("keeps the state of records when one is inserted before them", function(t)
  local game, save = author.start(t, {
    top = [[
      game.foes = { <<|{ id = "bat", hp = 1 },>> { id = "rat", hp = 5 }, { id = "orc", hp = 9 } }
    ]],
  })
  game.foes[1].hp = 2
  save()
  expect(game.foes).to_equal({ { id = "bat", hp = 1 }, { id = "rat", hp = 2 }, { id = "orc", hp = 9 } })
end)

it("keeps the cells that play changed in a grid that grows", function(t)
  local game, save = author.start(t, {
    top = [[
      game.grid = {}
      for y = 1, <<2|3>> do game.grid[y] = {} for x = 1, <<2|3>> do game.grid[y][x] = 0 end end
    ]],
  })
  game.grid[2][1] = 7
  save()
  expect(game.grid).to_equal({ { 0, 0, 0 }, { 7, 0, 0 }, { 0, 0, 0 } })
end)

it("keeps cycles and shared tables", function(t)
  local game, save = author.start(t, {
    top = [[
      local shared = { n = 0, k = <<1|2>> } shared.me = shared game.a = shared <<|game.b = shared>>
    ]],
  })
  game.a.n = 4
  save()
  expect({ game.b == game.a, game.b.me == game.a, game.b.n, game.b.k }).to_equal({ true, true, 4, 2 })
end)

it("leaves weak tables weak", function(t)
  local game, save = author.start(t, {
    top = [[game.cache = setmetatable({}, { __mode = "k" }) game.k = <<1|2>>]],
  })
  game.key = {}
  game.cache[game.key] = 1
  save()
  expect(game.cache[game.key]).to_equal(1)
  game.key = nil
  collectgarbage()
  collectgarbage()
  expect(next(game.cache)).to_equal(nil)
end)

it("updates a module that play was first to require", function(t)
  local game, save = author.start(t, {
    top = [[function game.late() return require "late" end]],
    late = [[
      local n = 0 return { bump = function() n = n + <<1|10>> return n end, size = <<1|2>> }
    ]],
  })
  t:step()
  game.late().bump()
  save()
  expect({ game.late().bump(), game.late().size }).to_equal({ 11, 2 })
end)

it("takes in a new file and lets go of a deleted one", function(t)
  local game, save = author.start(t, {
    top = [[game.value = <<require "old"|require "new">>]],
    old = "<<return 1|>>",
    new = "<<|return 2>>",
  })
  t:step()
  save()
  expect(game.value).to_equal(2)
end)

it("keeps the state of a renamed file", function(t)
  local game, save = author.start(t, {
    top = [[game.counter = require "<<old|new>>"]],
    old = "<<local n = 0 return { bump = function() n = n + 1 return n end }|>>",
    new = "<<|local n = 0 return { bump = function() n = n + 1 return n end }>>",
  })
  game.counter.bump()
  expect(save()).to_equal({})
  expect(game.counter.bump()).to_equal(2)
end)

it("keeps the state of a module that the start now requires", function(t)
  local game, save = author.start(t, {
    top = [[
      <<|local late = require "late">>
      function game.bump() return <<require("late")|late>>.bump() end
    ]],
    late = "local n = 0 return { bump = function() n = n + 1 return n end }",
  })
  t:step()
  game.bump()
  save()
  expect(game.bump()).to_equal(2)
end)

it("follows a module that registers itself with another", function(t)
  local game, save = author.start(t, {
    top = [[game.all = require "registry" require "bat" <<|require "rat">>]],
    registry = "return {}",
    bat = [[table.insert(require "registry", { name = "bat", speed = <<1|2>> })]],
    rat = [[table.insert(require "registry", { name = "rat" })]],
  })
  game.all[1].seen = true
  save()
  expect(game.all).to_equal({ { name = "bat", speed = 2, seen = true }, { name = "rat" } })
end)
