local author = require("support.author")
local ms = require("moonstage")

it("keeps a board that play has replaced, and shows it a new rule", function(t)
  local game, save = author.start(t, {
    top = [[
      local function fresh() return { score = 0, bonus = <<1|2>> } end
      local state = fresh()
      function game.restart() state = fresh() end
      function game.score() state.score = state.score + <<1|10>> return state.score end
    ]],
  })
  game.restart()
  game.score()
  save()
  expect(game.score()).to_equal(11)
end)

it("keeps a local that is hoisted from scene to the file", function(t)
  local game, save = author.start(t, {
    top = "<<|local score = 0>>",
    scene = [[
      <<local score = 0|>>
      scene:on("update", function() score = score + 1 game.score = score end)
    ]],
  })
  t:step(3)
  save()
  t:step()
  expect(game.score).to_equal(4)
end)

it("keeps a counter when its only handler is wrapped in a helper", function(t)
  local game, save = author.start(t, {
    scene = [[
      local score = 0
      <<scene:on("update", function() score = score + 1 game.score = score end)|local function tick() score = score + 1 game.score = score end scene:on("update", tick)>>
    ]],
  })
  t:step(3)
  expect(save()).to_equal({})
  t:step()
  expect(game.score).to_equal(4)
end)

it("keeps a local that no function used for one save", function(t)
  local game, save = author.start(t, {
    top = [[
      local score = 0
      function game.bump() <<score = score + 1 return score||score = score + 1 return score>> end
      function game.keep() return score end
    ]],
  })
  game.bump()
  save()
  save()
  expect(game.bump()).to_equal(2)
end)

it("keeps an entity whose line moves into a helper", function(t)
  local game, save = author.start(t, {
    top = "<<|local function make_hero(scene) return scene:add(ms.circle { radius = 9 }) end>>",
    scene = [[
      scene:add(ms.circle { radius = 1 })
      game.hero = <<scene:add(ms.circle { radius = 9 })|make_hero(scene)>>
    ]],
  })
  game.hero.x = 5
  save()
  expect(game.hero.x).to_equal(5)
end)

it("keeps an entity that becomes one of a class", function(t)
  local game, save = author.start(t, {
    top = "<<|local Hero = ms.rect:extend { hp = 3 }>>",
    scene = [[game.hero = scene:add(<<ms.rect|Hero>> { name = "hero" })]],
  })
  game.hero.x = 5
  save()
  expect({ game.hero.x, game.hero.hp }).to_equal({ 5, 3 })
end)

it("keeps an entity whose line is duplicated", function(t)
  local _, save = author.start(t, {
    scene = [[
      scene:add(ms.rect { x = 1 })
      <<|scene:add(ms.rect { x = 1 })|scene:add(ms.rect { x = 2 })>>
    ]],
  })
  t.scene:children()[1].y = 5
  save()
  save()
  expect(author.each(t.scene, "y")).to_equal({ 5, 0 })
end)

it("keeps eaten dots eaten when a map gains one", function(t)
  local _, save = author.start(t, {
    scene = [[
      local MAP = "<<.oo.o|ooo.o>>"
      for i = 1, #MAP do if MAP:sub(i, i) == "o" then scene:add(ms.circle { x = i }) end end
    ]],
  })
  t.scene:children()[1]:destroy()
  t:step()
  save()
  expect(author.each(t.scene, "x")).to_equal({ 1, 3, 5 })
end)

it("keeps eaten dots eaten when a map moves one", function(t)
  local _, save = author.start(t, {
    scene = [[
      local MAP = "<<.oo.o|ooo..>>"
      for i = 1, #MAP do if MAP:sub(i, i) == "o" then scene:add(ms.circle { x = i }) end end
    ]],
  })
  t.scene:children()[1]:destroy()
  t:step()
  save()
  expect(author.each(t.scene, "x")).to_equal({ 1, 3 })
end)

it("keeps the right one of two entities when one goes and the other is edited", function(t)
  local _, save = author.start(t, {
    scene = [[
      <<scene:add(ms.rect { x = 1, width = 5, color = "red" })|>>
      scene:add(ms.rect { x = 2, width = <<50|60>>, color = "blue" })
    ]],
  })
  t.scene:children()[2].y = 7
  save()
  expect({ author.each(t.scene, "x"), author.each(t.scene, "y") }).to_equal({ { 2 }, { 7 } })
end)

it("keeps the state of records when one is inserted and all gain a field", function(t)
  local game, save = author.start(t, {
    top = [[
      game.foes = {
        <<|{ id = "bat", hp = 5, armor = 0 },>>
        { id = "rat", hp = 5<<|, armor = 0>> },
        { id = "orc", hp = 5<<|, armor = 0>> },
      }
    ]],
  })
  game.foes[1].hp = 2
  save()
  expect({ game.foes[1].hp, game.foes[2].hp, game.foes[3].hp }).to_equal({ 5, 2, 5 })
end)

it("leaves no hole in a list with repeats that play has emptied", function(t)
  local game, save = author.start(t, {
    top = [[game.waves = { "bat", "bat", "rat"<<|, "orc">> }]],
  })
  table.remove(game.waves, 1)
  table.remove(game.waves, 1)
  save()
  expect(game.waves).to_equal({ "rat", "orc" })
end)

it("keeps what play appended to a list with repeats", function(t)
  local game, save = author.start(t, {
    top = [[game.bag = { "coin", "coin"<<|, "map">> }]],
  })
  table.insert(game.bag, "key")
  save()
  table.sort(game.bag)
  expect(game.bag).to_equal({ "coin", "coin", "key", "map" })
end)

it("keeps what play attached to an entity whose parent is removed", function(t)
  local game, save = author.start(t, {
    scene = [[
      <<game.ship = scene:add(ms.entity {})|>>
      game.hero = scene:add(ms.rect {})
    ]],
  })
  local spawned = game.ship:add(ms.rect({}))
  save()
  t:step()
  expect({ spawned.alive, game.hero.alive }).to_equal({ false, true })
end)

it("gives a closure a module that the file now requires", function(t)
  local game, save = author.start(t, {
    top = [[
      <<|local lib = require "lib">>
      local Enemy = ms.rect:extend {}
      function Enemy:init() self:on("ask", function() game.answer = <<1|lib.answer>> end) end
      game.Enemy = Enemy
    ]],
    lib = "<<|return { answer = 2 }>>",
  })
  local enemy = t.scene:add(game.Enemy({}))
  expect(save()).to_equal({})
  enemy:emit("ask")
  expect(game.answer).to_equal(2)
end)

it("gives a closure of a popped scene's module a local of its file", function(t)
  local _, save = author.start(t, {
    menu = author.scene("local K = 5 function game.make() return function() return <<1|K>> end end"),
  })
  ms.director.push("menu")
  t:step()
  local held = require("menu").make()
  ms.director.pop()
  t:step()
  expect(save()).to_equal({})
  expect(held()).to_equal(5)
end)

it("keeps a task on time when a line is added above it", function(t)
  local game, save = author.start(t, {
    top = "<<|local unused = 1>>",
    scene = "scene:task(function() ms.wait(1) game.tick = ms.time.tick end)",
  })
  t:step(30)
  expect(save()).to_equal({})
  t:step(40)
  expect(game.tick).to_equal(60)
end)

it("keeps a pointer that an edited entity has captured", function(t)
  local game, save = author.start(t, {
    scene = [[
      scene:add(ms.rect { x = 50, y = 50, width = <<20|30>>, height = 20 }):on("drag", function(_, e) game.x = e.x + <<0|1>> end)
    ]],
  })
  t:pointer_down(50, 50)
  t:pointer_move(100, 50)
  t:step()
  save()
  t:pointer_move(200, 50)
  t:step()
  expect(game.x).to_equal(201)
end)

it("lets a waiting task go on when its modifier is removed", function(t)
  local game, save = author.start(t, {
    scene = [[
      local box = scene:add(ms.rect {})
      local slide = <<box:run(ms.to { x = 9, duration = 9 })|0>>
      scene:task(function() ms.wait(slide) game.done = true end)
    ]],
  })
  t:step(2)
  save()
  t:step(2)
  expect(game.done).to_equal(true)
end)

it("runs a new timer that is added beside one that has fired", function(t)
  local game, save = author.start(t, {
    scene = [[
      <<|scene:after(0.1, function() game.new = true end)>>
      scene:after(0.1, function() game.old = (game.old or 0) + 1 end)
    ]],
  })
  t:step(10)
  save()
  t:step(10)
  expect({ game.new, game.old }).to_equal({ true, 1 })
end)

it("keeps the timers of survivors when a loop is edited", function(t)
  local _, save = author.start(t, {
    scene = [[
      for i = 1, 3 do scene:add(ms.rect { x = i }):every(<<1|0.9>>, function(self) self.y = self.y + i end) end
    ]],
  })
  t:step(30)
  t.scene:children()[1]:destroy()
  save()
  t:step(35)
  expect(author.each(t.scene, "y")).to_equal({ 2, 3 })
end)

it("keeps a function's use of a local that is shadowed later", function(t)
  local game, save = author.start(t, {
    top = [[
      local n = 0
      function game.bump() n = n + 1 return n end
      <<|local n = 100 function game.other() return n end>>
    ]],
  })
  game.bump()
  save()
  expect({ game.bump(), game.other() }).to_equal({ 2, 100 })
end)

it("updates the functions of a file that is loaded by two modules in a cycle", function(t)
  local game, save = author.start(t, {
    top = [[game.a = require "a"]],
    a = [[local a = { n = 0 } function a.go() return require("b").go() end return a]],
    b = [[local a = require "a" return { go = function() a.n = a.n + <<1|10>> return a.n end }]],
  })
  game.a.go()
  save()
  expect(game.a.go()).to_equal(11)
end)

it("updates a method added to the string library", function(t)
  local game, save = author.start(t, {
    top = [[
      function string.shout(s) return s .. "<<!|?>>" end
      function game.say() return ("a"):shout() end
    ]],
  })
  save()
  expect(game.say()).to_equal("a?")
end)
