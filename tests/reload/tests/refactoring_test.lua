-- Entities and the items of lists stay themselves when the code around them changes.

local author = require("support.author")
local ms = require("moonstage")

local function each_of(list, key)
  local values = {}
  for index, item in ipairs(list) do
    values[index] = item[key]
  end
  return values
end

it("keeps a wall whose class and loop move to another file", function(t)
  local _, save = author.start(t, {
    top = "<<local Brick = ms.rect:extend { hp = 2 }|>>",
    scene = [[<<for i = 1, 4 do scene:add(Brick { x = i }) end|require("wall")(scene)>>]],
    wall = [[<<|local ms = require "moonstage"
      local Brick = ms.rect:extend { hp = 2 }
      return function(parent)
        for column = 1, 4 do parent:add(Brick { x = column }) end
      end>>]],
  })
  t.scene:children()[2]:destroy()
  t.scene:children()[1].hp = 1
  t:step()
  expect(save()).to_equal({})
  expect({ author.each(t.scene, "x"), author.each(t.scene, "hp") }).to_equal({ { 1, 3, 4 }, { 1, 2, 2 } })
end)

it("keeps the variables and the closures of a function that moves to another file", function(t)
  local code =
    "local made = 0\nlocal function maker() made = made + 1 return function() return made * %d end end\n"
  local game, save = author.start(t, {
    top = "<<" .. code:format(1) .. "game.make = maker|game.make = require('maker')>>",
    maker = "<<|" .. code:format(1) .. "return maker|" .. code:format(10) .. "return maker>>",
  })
  local read = game.make()
  expect(save()).to_equal({})
  game.make()
  save()
  expect(read()).to_be(20)
end)

it("keeps bricks as they change from rects to sprites", function(t)
  local _, save = author.start(t, {
    top = [[function game.resources(load) return { brick = load.image("quadrants.png") } end]],
    scene = "for i = 1, 3 do scene:add(ms.<<rect { width = 5, height = 5,|sprite { image = res.brick,>> x = i }) end",
  })
  local first = t.scene:children()[1]
  t.scene:children()[2]:destroy()
  first:run(ms.by({ y = 60, duration = 1 }))
  t:step(30)
  expect(save()).to_equal({})
  t:step(30)
  expect(author.each(t.scene, "x")).to_equal({ 1, 3 })
  expect({ first:is(ms.sprite), math.floor(first.y + 0.5), first.width }).to_equal({
    true,
    60,
    first.image.width,
  })
end)

it("changes the kind of a class's spawned instances", function(t)
  local game, save = author.start(t, {
    top = [[
      game.Bat = ms.<<rect:extend { width = 40, height = 40,|circle:extend { radius = 20,|text:extend { text = "bat",>> hp = 3 }
    ]],
  })
  local bat = t.scene:add(game.Bat({ x = 100, y = 100, hp = 1 }))
  t:step()
  expect(t:pixel(82, 82)).to_equal(t:pixel(100, 100))
  save()
  t:step()
  expect({ bat:is(game.Bat), bat.hp, bat.radius, bat:contains(82, 82) }).to_equal({ true, 1, 20, false })
  expect(t:pixel(82, 82)).to_equal(t:pixel(0, 0))
  save()
  expect({ bat.text, bat.hp }).to_equal({ "bat", 1 })
end)

for name, case in pairs({
  ["with another name and place"] = { '{ 100, 100, "ruby" }', '{ 700, 500, "opal" }' },
  ["with no name"] = { "{ 100, 100 }", "{ 700, 500 }" },
}) do
  it("shows a gem that takes a collected one's line, " .. name, function(t)
    local _, save = author.start(t, {
      top = "local GEMS = { <<" .. case[1] .. "|" .. case[2] .. ">>, { 200, 150 }, { 300, 120 } }",
      scene = [[
        for _, gem in ipairs(GEMS) do
          local taken = false
          scene:add(ms.circle { x = gem[1], y = gem[2], name = gem[3] }):on("take", function(self, into)
            into.was_taken, taken = taken, true
            self:destroy()
          end)
        end
      ]],
    })
    local result = {}
    t.scene:children()[1]:emit("take", result)
    t:step()
    save()
    expect(author.each(t.scene, "x")).to_equal({ 700, 200, 300 })
    t.scene:children()[1]:emit("take", result)
    expect(result.was_taken).to_be(false)
  end)
end

it("keeps the state of a living entity that is moved", function(t)
  local _, save = author.start(t, {
    scene = [[
      for _, at in ipairs { { <<100, 100|700, 500>> }, { 200, 150 } } do scene:add(ms.rect { x = at[1], y = at[2] }) end
    ]],
  })
  t.scene:children()[1].alpha = 0.5
  t:step()
  save()
  expect(author.each(t.scene, "alpha")).to_equal({ 0.5, 1 })
end)

it("follows an entity's id when its place in the list decides its position", function(t)
  local _, save = author.start(t, {
    scene = [[
      for i, id in ipairs { <<|9, >>1, 2 } do scene:add(ms.rect { x = i * 10, data = { id = id } }) end
    ]],
  })
  t.scene:children()[1]:destroy()
  t:step()
  save()
  expect(each_of(author.each(t.scene, "data"), "id")).to_equal({ 9, 2 })
end)

for name, case in pairs({
  ["one is inserted and the next reworded"] = {
    "Wake up|Find the gold key|Open the door",
    { false, true, false },
  },
  ["it is removed and another appended"] = { "Open the door|Slay the dragon", { false, false } },
  ["another takes its place"] = { "Slay a dragon|Open the door", { false, false } },
  ["they trade places"] = { "Open the door|Find the key", { false, true } },
  ["all are translated"] = { "Schlüssel suchen|Tor öffnen", { true, false } },
}) do
  it("keeps `done` with its quest when " .. name, function(t)
    local function quests(titles)
      return (titles:gsub("|?([^|]+)", '{ title = "%1", done = false },\n'))
    end
    local game, save = author.start(t, {
      top = "game.quests = { <<" .. quests("Find the key|Open the door") .. "|" .. quests(case[1]) .. ">> }",
    })
    game.quests[1].done = true
    t:step()
    save()
    expect(each_of(game.quests, "done")).to_equal(case[2])
  end)
end

it("leaves the sword in the hero's hand", function(t)
  local game, save = author.start(t, {
    top = [[
      game.items = { <<|{ kind = "apple", power = 0 }, >>{ kind = "sword", power = <<5|7>> }, { kind = "bow", power = 3 } }
      game.first = game.items[1]
    ]],
  })
  local held = game.items[1]
  t:step()
  save()
  expect({ held, game.first.kind }).to_equal({ { kind = "sword", power = 7 }, "apple" })
end)

it("keeps what play dug out of an edited row of a grid", function(t)
  local game, save = author.start(t, {
    top = [[
      game.grid = { { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }, { 0, <<1, 0|0, 1>>, 0, 0, 0, 0, 0, 0, 0 } }
    ]],
  })
  game.grid[2][9] = 5
  t:step()
  expect(save()).to_equal({})
  expect(game.grid[2]).to_equal({ 0, 0, 1, 0, 0, 0, 0, 0, 5, 0 })
end)

it("goes on editing a scene whose file is renamed", function(t)
  local level =
    author.scene("local visits = 0", "visits = visits + 1 scene:add(ms.rect { x = visits, y = %d })")
  author.start(t, { level = level:format(1) })
  ms.director.push("level")
  t:step()
  t.scene:children()[1].alpha = 0.5
  expect(t:edit("scripts/level.lua", nil)[1]).to_contain("this file is gone")
  expect(t:edit("scripts/stages/cave.lua", level:format(2))).to_equal({})
  expect(author.each(t.scene, "y")).to_equal({ 2 })
  t:edit("scripts/stages/cave.lua", level:format(3))
  expect({ author.each(t.scene, "y"), author.each(t.scene, "alpha") }).to_equal({ { 3 }, { 0.5 } })
  expect(ms.director.stack()).to_equal({ "main", "stages.cave" })
  ms.director.replace("stages.cave")
  t:step()
  expect(author.each(t.scene, "x")).to_equal({ 2 })
end)

for name, case in pairs({
  ["a wall is added"] = "{ 0, 1 }, { 0, 1 }, { 0, 0 }, { 0, 0 }",
  ["a wall moves down"] = "{ 0, 0 }, { 0, 0 }, { 0, 0 }, { 0, 1 }",
}) do
  it("keeps the rows of a map in their places when " .. name, function(t)
    local game, save =
      author.start(t, { top = "game.map = { <<{ 0, 0 }, { 0, 1 }, { 0, 0 }, { 0, 0 }|" .. case .. ">> }" })
    game.map[3][1] = 7
    t:step()
    expect(save()).to_equal({})
    expect(each_of(game.map, 1)).to_equal({ 0, 0, 7, 0 })
  end)
end

it("keeps the cells of a grid in their places", function(t)
  local game, save = author.start(t, {
    top = "game.row = {} for i = 1, 4 do game.row[i] = { wall = i == 1 or i == <<2|1>> } end",
  })
  game.row[3].dug = true
  t:step()
  save()
  expect(each_of(game.row, "dug")).to_equal({ [3] = true })
end)

it("knows an entity by the record that it was made from", function(t)
  local _, save = author.start(t, {
    top = [[local kinds = { <<{ label = "Bow" }, { label = "Gun" }|{ label = "Gun" }, { label = "Bow" }|{ label = "Ice" }, { label = "Gun" }, { label = "Bow" }>> }]],
    scene = "for i, kind in ipairs(kinds) do scene:add(ms.rect { x = i, data = { kind = kind, level = 1 } }) end",
  })
  t.scene:children()[2].data.level = 4
  t:step()
  save()
  expect(each_of(author.each(t.scene, "data"), "level")).to_equal({ 4, 1 })
  save()
  expect(each_of(author.each(t.scene, "data"), "level")).to_equal({ 1, 4, 1 })
end)

it("keeps the value of a reworded toggle when another is inserted above it", function(t)
  local _, save = author.start(t, {
    scene = [[
      <<|scene:add(ms.toggle { text = "Hints" })>>
      scene:add(ms.toggle { text = "<<Shake|Shake camera>>" })
    ]],
  })
  t.scene:children()[1].value = true
  t:step()
  save()
  expect(author.each(t.scene, "value")).to_equal({ false, true })
end)

it("prefers a reworded title to an equal reward", function(t)
  local game, save = author.start(t, {
    top = [[game.quests = {
      <<|{ title = "Find the cat", reward = 10 },>>
      { title = "Find the <<|old >>well", reward = <<10|15>> },
      { title = "Find the key", reward = 20 },
    }]],
  })
  game.quests[1].done = true
  t:step()
  save()
  expect(each_of(game.quests, "done")).to_equal({ [2] = true })
end)

it("keeps a record that is only renamed, or that moves to another list", function(t)
  local game, save = author.start(t, {
    top = [[
      game.kinds = { { name = "rat", hp = 1 }, <<{ name = "ogre", hp = 9 }|{ name = "troll", hp = 9 }|>> }
      game.bosses = { <<||{ name = "troll", hp = 9 }>> }
    ]],
  })
  local held = game.kinds[2]
  t:step()
  expect({ save(), held.name }).to_equal({ {}, "troll" })
  expect({ save(), game.bosses[1] == held }).to_equal({ {}, true })
end)

it("leaves out a reworded string that play had removed", function(t)
  local game, save =
    author.start(t, { top = [[game.deck = { "<<fire|fireball>>", "ice", "<<rock|wind>>" }]] })
  table.remove(game.deck)
  table.remove(game.deck, 1)
  save()
  expect(game.deck).to_equal({ "ice", "wind" })
end)

it("keeps a module whose require moves into a function", function(t)
  local game, save = author.start(t, {
    top = [[
      <<local stats = require "stats"|>>
      function game.add() <<|local stats = require "stats">> return stats.add() end
    ]],
    stats = "local total = 0 return { add = function() total = total + <<1|1|10>> return total end }",
  })
  game.add()
  t:step()
  expect(save()).to_equal({})
  save()
  expect(game.add()).to_be(11)
end)

it("keeps what play set when a false default is written out", function(t)
  local game, save = author.start(t, { top = "game.door = { <<|is_open = false>> }" })
  game.door.is_open = true
  expect({ save(), game.door.is_open }).to_equal({ {}, true })
end)
