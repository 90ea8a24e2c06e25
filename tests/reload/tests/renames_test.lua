local author = require("support.author")
local ms = require("moonstage")

it("keeps a local whose old name is in a string, a comment and another function", function(t)
  local game, save = author.start(t, {
    top = [[
      -- Counts the score.
      local <<score|points>> = 0
      local function twice(score) return score * 2 end
      function game.add() <<score|points>> = <<score|points>> + twice(5) return "score: " .. <<score|points>> end
    ]],
  })
  game.add()
  expect(save()).to_equal({})
  expect(game.add()).to_be("score: 20")
end)

it("keeps a local of closures that play made", function(t)
  local game, save = author.start(t, {
    top = [[
      function game.counter(<<n|count>>)
        return function() <<n|count>> = <<n|count>> + 1 return <<n|count>> * <<1|10>> end
      end
    ]],
  })
  local counter = game.counter(5)
  counter()
  expect(save()).to_equal({})
  expect(counter()).to_be(70)
end)

it("keeps two locals and two fields that trade names", function(t)
  local game, save = author.start(t, {
    top = [[
      local <<a, b|b, a>> = 0, 0
      game.pair = { <<left|right>> = 0, <<right|left>> = 0 }
      function game.bump() <<a|b>> = <<a|b>> + 1 game.pair.<<left|right>> = 7 end
      function game.read() return <<a, b|b, a>>, game.pair.<<left|right>>, game.pair.<<right|left>> end
    ]],
  })
  game.bump()
  expect(save()).to_equal({})
  expect({ game.read() }).to_equal({ 1, 0, 7, 0 })
end)

it("takes the use of another variable or field for no rename", function(t)
  local game, save = author.start(t, {
    top = [[
      local walk, run = 1, 5
      game.spot = { x = 0, y = 0 }
      function game.set() walk, run, game.spot.x, game.spot.y = 2, 6, 3, 4 end
      function game.read() return <<walk|run>>, game.spot.<<x|y>> end
    ]],
  })
  game.set()
  local made = { x = 8 }
  game.made = made
  save()
  expect({ game.read() }).to_equal({ 6, 4 })
  expect({ game.spot, made }).to_equal({ { x = 3, y = 4 }, { x = 8 } })
end)

it("keeps a global, whether a build or play first set it", function(t)
  local game, save = author.start(t, {
    top = [[
      <<gold|coins>> = 0
      function game.earn() <<gold|coins>>, <<best|record>> = 35, 9 end
      function game.read() return <<gold|coins>>, <<best|record>> end
    ]],
  })
  game.earn()
  expect(save()).to_equal({})
  expect({ game.read() }).to_equal({ 35, 9 })
  expect({ _G.gold, _G.best }).to_equal({})
end)

it("renames a field in built tables, in those of play and in data", function(t)
  local game, save = author.start(t, {
    top = [[
      game.boss = { <<hp|health>> = 9 }
      function game.spawn() return { <<hp|health>> = 3 } end
      function game.hurt(it) it.<<hp|health>> = it.<<hp|health>> - 1 end
    ]],
  })
  local bat, ship = game.spawn(), t.scene:add(ms.rect({ data = game.spawn() }))
  for _, victim in ipairs({ bat, ship.data, game.boss }) do
    game.hurt(victim)
  end
  expect(save()).to_equal({})
  expect({ bat, ship.data, game.boss }).to_equal({ { health = 2 }, { health = 2 }, { health = 8 } })
end)

it("renames a field of one kind of table only", function(t)
  local game, save = author.start(t, {
    top = [[
      function game.enemy() return { <<size|girth>> = 3, fangs = 2 } end
      function game.bag() return { size = 8, straps = 1 } end
    ]],
  })
  local enemy, bag = game.enemy(), game.bag()
  save()
  expect({ enemy, bag }).to_equal({ { girth = 3, fangs = 2 }, { size = 8, straps = 1 } })
end)

it("renames a class's fields in its instances, its subclasses' and their modifiers", function(t)
  local game, save = author.start(t, {
    top = [[
      game.Ship = ms.rect:extend { <<hull|armour>> = 5, <<crew|hands>> = { 1 }, <<flag|banner>> = "none" }
      game.Boat = game.Ship:extend { oars = 2 }
    ]],
    scene = "game.built = scene:add(game.Ship { <<hull|armour>> = 7 })",
  })
  local boat, wreck = t.scene:add(game.Boat({ flag = "red" })), t.scene:add(game.Ship({ hull = 1 }))
  game.built.hull, boat.crew[2] = 2, 2
  boat:run(ms.to({ hull = 65, duration = 1 }))
  wreck:destroy()
  t:step(30)
  expect(save()).to_equal({})
  t:step(30)
  expect({ game.built.armour, boat.armour, boat.hands, boat.banner, wreck.armour }).to_equal({
    2,
    65,
    { 1, 2 },
    "red",
    1,
  })
end)

it("renames a field of a metatable class's instances", function(t)
  local game, save = author.start(t, {
    top = [[
      local Cat = {} Cat.__index = Cat
      function game.new() return setmetatable({ <<lives|spare>> = 9 }, Cat) end
      function Cat:<<fall|tumble>>() self.<<lives|spare>> = self.<<lives|spare>> - 1 return self.<<lives|spare>> end
    ]],
  })
  local cat = game.new()
  cat:fall()
  save()
  expect(cat:tumble()).to_be(7)
end)

it("gives a suspended task the new names, and does not restart it", function(t)
  local game, save = author.start(t, {
    top = "game.state = { <<laps|rounds>> = 0 } <<total|sum>> = 0",
    scene = [[
      scene:task(function()
        for <<i|lap>> = 1, 1000 do
          game.state.<<laps|rounds>>, <<total|sum>> = <<i|lap>>, <<total|sum>> + 1
          game.last = { <<laps|rounds>> = 1, at = <<i|lap>> }
          ms.wait()
        end
      end, { restart = true })
    ]],
  })
  t:step(200)
  expect(save()).to_equal({})
  t:step(5)
  expect({ game.state, _G.sum, game.last }).to_equal({ { rounds = 205 }, 205, { rounds = 1, at = 205 } })
end)

it("follows a variable into a table and out again", function(t)
  local game, save = author.start(t, {
    top = [[
      <<local score, bag = 0, {}|local state = { score = 0, bag = {} }|score, bag = 0, {}>>
      function game.add()
        <<score|state.score|score>> = <<score|state.score|score>> + 1
        table.insert(<<bag|state.bag|bag>>, true)
        return <<score, #bag|state.score, #state.bag|score, #bag>>
      end
    ]],
  })
  t:step()
  for count = 1, 3 do
    expect({ game.add() }).to_equal({ count, count })
    expect(count == 3 and {} or save()).to_equal({})
  end
end)

it("renames a key that a pushed scene's build writes", function(t)
  local _, save = author.start(t, {
    state = "return { <<lives|tries>> = 0 }",
    level = author.scene('local state = require "state"', "state.<<lives|tries>> = 3"),
  })
  local state = require("state")
  ms.director.push("level")
  t:step()
  state.lives = 1
  expect(save()).to_equal({})
  expect(state).to_equal({ tries = 1 })
end)

it("renames a state that play has stored as a string", function(t)
  local game, save = author.start(t, {
    top = [[
      local STATES = { <<idle|rest>> = 1, walk = 2 }
      local mood = "<<idle|rest>>"
      game.hero = { state = "<<idle|rest>>" }
      function game.spawn() mood = "walk" return { state = "<<idle|rest>>" } end
      function game.read(it) return STATES[it.state], STATES[mood] end
    ]],
  })
  local spawned = game.spawn()
  game.hero.state = "walk"
  expect(save()).to_equal({ [["idle" is now "rest", in the game's state too]] })
  expect({ game.read(spawned) }).to_equal({ 1, 2 })
  expect(game.hero).to_equal({ state = "walk" })
end)

it("leaves a string that stands in one place, or that a data file still has", function(t)
  local game, save = author.start(t, {
    ["assets/kinds.json"] = '["slime"]',
    top = [[
      function game.resources(load) game.kinds = load.json("kinds.json") end
      function game.spawn() return { kind = game.kinds[1], mood = "<<calm|wild>>" } end
      function game.is_soft(it) return it.kind == "<<slime|ooze>>" or it.was == "<<slime|ooze>>" end
    ]],
  })
  local spawned = game.spawn()
  expect(save()).to_equal({})
  expect(spawned).to_equal({ kind = "slime", mood = "calm" })
end)

it("keeps locals when one takes the name that the other leaves", function(t)
  local game, save = author.start(t, {
    top = [[
      local <<coins|gems>> = 0
      local <<gems|jewels>> = 0
      function game.set()
        <<coins|gems>> = 7
        <<gems|jewels>> = 2
      end
      function game.read() return <<coins, gems|gems, jewels>> end
    ]],
  })
  game.set()
  expect(save()).to_equal({})
  expect({ game.read() }).to_equal({ 7, 2 })
end)

it("keeps a local whose declaration is renamed a save before its uses", function(t)
  local game, save = author.start(t, {
    top = [[
      local <<coins|gold>> = 0
      function game.add() <<coins = coins|coins = coins|gold = gold>> + 1 return <<coins|coins|gold>> end
    ]],
  })
  game.add()
  t:step()
  save()
  save()
  expect(game.add()).to_be(2)
end)

it("keeps a field that is renamed file by file, and points to its old uses", function(t)
  local game, save = author.start(t, {
    top = [[game.purse, game.sell = { <<money|gold>> = 0 }, require "market"]],
    market = "return function(purse) purse.<<money|money|gold>> = purse.<<money|money|gold>> + 5 end",
  })
  game.sell(game.purse)
  expect(save()).to_equal({ "scripts/market.lua:1: this still uses money, which is now gold elsewhere" })
  expect(save()).to_equal({})
  game.sell(game.purse)
  expect(game.purse).to_equal({ gold = 10 })
end)

it("keeps a field that is renamed as its class moves to another file", function(t)
  local class = "local Bat = ms.rect:extend { %s = 3 }\nfunction Bat:hit() self.%s = self.%s - 1 end\n"
  local game, save = author.start(t, {
    top = "<<" .. class:gsub("%%s", "hp") .. "|local Bat = require 'bat'>>\ngame.Bat = Bat",
    bat = "<<|local ms = require 'moonstage'\n" .. class:gsub("%%s", "health") .. "return Bat>>",
  })
  local bat = t.scene:add(game.Bat({}))
  bat:hit()
  t:step()
  save()
  bat:hit()
  expect(bat.health).to_be(1)
end)

it("renames an event in the handlers that play added", function(t)
  local game, save = author.start(t, {
    top = [[
      function game.listen(it) it:on("<<hit|struck>>", function() it.x = it.x + 1 end) end
      function game.tell(it) it:emit("<<hit|struck>>") end
    ]],
  })
  local box = t.scene:add(ms.rect({}))
  game.listen(box)
  save()
  game.tell(box)
  expect(box.x).to_be(1)
end)
