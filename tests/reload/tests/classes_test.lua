local author = require("support.author")
local ms = require("moonstage")

it("gives a hurt enemy its new method", function(t)
  local game, save = author.start(t, {
    top = [[
      game.Enemy = ms.rect:extend { hp = 10 }
      function game.Enemy:hit() self.hp = self.hp - <<1|3>> end
    ]],
  })
  local enemy = t.scene:add(game.Enemy({}))
  enemy:hit()
  save()
  enemy:hit()
  expect(enemy.hp).to_equal(6)
end)

it("adds and removes fields", function(t)
  local game, save = author.start(t, {
    top = [[
      game.Enemy = ms.rect:extend { <<mana = 1|armor = 2, bag = { "coin" }, mood = "calm">>, hp = 10 }
    ]],
  })
  local a, b = t.scene:add(game.Enemy({ hp = 4 })), t.scene:add(game.Enemy({}))
  save()
  expect({ a.hp, a.armor, a.bag, a.mood }).to_equal({ 4, 2, { "coin" }, "calm" })
  expect(a.mana).to_equal(nil)
  expect(a.bag == b.bag).to_equal(false)
end)

it("changes a default where nothing else was given", function(t)
  local game, save = author.start(t, {
    top = [[
      game.Enemy = ms.circle:extend { speed = <<1|2>>, radius = <<5|8>>, color = "<<#ff0000|#0000ff>>" }
    ]],
    scene = "scene:add(game.Enemy {})",
  })
  t.scene:add(game.Enemy({}))
  t.scene:add(game.Enemy({ speed = 7, radius = 1, color = "#00ff00" }))
  save()
  expect(author.each(t.scene, "speed")).to_equal({ 2, 2, 7 })
  expect(author.each(t.scene, "radius")).to_equal({ 8, 8, 1 })
  expect(author.each(t.scene, "blue")).to_equal({ 1, 1, 0 })
end)

it("keeps a modifier on its field when another is declared", function(t)
  local game, save = author.start(t, {
    top = "game.Enemy = ms.rect:extend { <<|armor = 5, >>hp = 0 }",
  })
  local enemy = t.scene:add(game.Enemy({}))
  enemy:run(ms.to({ hp = 60, duration = 1 }))
  t:step(30)
  save()
  t:step(30)
  expect({ enemy.hp, enemy.armor }).to_equal({ 60, 5 })
end)

it("retypes a field", function(t)
  local game, save = author.start(t, {
    top = [[game.Enemy = ms.rect:extend { kind = <<1|"bat"|3>> }]],
  })
  local enemy = t.scene:add(game.Enemy({}))
  save()
  expect(enemy.kind).to_equal("bat")
  save()
  expect(enemy.kind).to_equal(3)
end)

it("gains, changes and loses update, in subclasses too", function(t)
  local game, save = author.start(t, {
    top = [[
      local Enemy = ms.rect:extend {}
      <<|function Enemy:update() self.x = self.x + 1 end|function Enemy:update() self.x = self.x + 10 end||function Enemy:update() self.x = self.x + 100 end>>
      game.Boss = Enemy:extend {}
    ]],
    scene = "scene:add(Enemy {})",
  })
  t.scene:add(game.Boss({}))
  for _, x in ipairs({ 1, 11, 11, 111 }) do
    save()
    t:step()
    expect(author.each(t.scene, "x")).to_equal({ x, x })
  end
end)

it("gains and loses an override, and changes its parent", function(t)
  local game, save = author.start(t, {
    top = [[
      local A, B = ms.rect:extend { a = 1 }, ms.rect:extend { b = 2 }
      function A:say() return "a" end
      function B:say() return "b" end
      game.C = <<A|A|B>>:extend { hp = 3 }
      <<|function game.C:say() return "c" end|>>
    ]],
  })
  local c = t.scene:add(game.C({ hp = 1 }))
  save()
  expect(c:say()).to_equal("c")
  save()
  expect({ c:say(), c.hp, c.b }).to_equal({ "b", 1, 2 })
end)

it("applies an edited init to what the scene built only", function(t)
  local game, save = author.start(t, {
    top = [[
      game.Enemy = ms.rect:extend { hp = 0 }
      function game.Enemy:init() self.hp = <<5|9>> end
    ]],
    scene = "scene:add(game.Enemy {})",
  })
  t.scene:add(game.Enemy({}))
  save()
  expect(author.each(t.scene, "hp")).to_equal({ 9, 5 })
end)

it("keeps the entities of a renamed class", function(t)
  local game, save = author.start(t, {
    top = [[
      local <<Enemy|Foe>> = ms.rect:extend { hp = 3 }
      function <<Enemy|Foe>>:say() return <<1|2>> end
      function game.spawn() return <<Enemy|Foe>> {} end
    ]],
  })
  local enemy = t.scene:add(game.spawn())
  save()
  expect(enemy:say()).to_equal(2)
end)

it("updates the methods of entities whose class changes kind", function(t)
  local game, save = author.start(t, {
    top = [[
      game.Enemy = ms.<<rect|circle>>:extend { hp = 3 }
      function game.Enemy:say() return <<1|2>> end
    ]],
  })
  local enemy = t.scene:add(game.Enemy({ hp = 1 }))
  save()
  expect({ enemy:say(), enemy.hp }).to_equal({ 2, 1 })
end)

it("updates instances of metatable classes", function(t)
  local game, save = author.start(t, {
    top = [[
      local Base = {} Base.__index = Base
      function Base:value() return self.n * <<1|2>> end
      local Child = setmetatable({}, Base) Child.__index = Child
      <<|function Child:extra() return "extra" end function Child.__tostring() return "child" end>>
      function game.new(n) return setmetatable({ n = n }, Child) end
    ]],
  })
  local object = game.new(4)
  save()
  expect({ object:value(), object:extra(), tostring(object) }).to_equal({ 8, "extra", "child" })
end)

it("merges a table default into each instance's own copy", function(t)
  local game, save = author.start(t, {
    top = [[
      game.Bat = ms.rect:extend { stats = { speed = <<30|60>>, hp = <<3|4>><<|, fly = true>> }, bag = { 1<<|, 2>> } }
      game.Boss = game.Bat:extend {}
    ]],
  })
  local fresh, hurt = t.scene:add(game.Bat({})), t.scene:add(game.Boss({}))
  hurt.stats.hp, hurt.bag[1] = 1, nil
  save()
  expect({ fresh.stats, fresh.bag }).to_equal({ { speed = 60, hp = 4, fly = true }, { 1, 2 } })
  expect({ hurt.stats, hurt.bag }).to_equal({ { speed = 60, hp = 1, fly = true }, {} })
end)

it("changes or adds a default that is a shape, a body or a colour", function(t)
  local game, save = author.start(t, {
    top = [[
      game.Bat = ms.polygon:extend {
        points = { { 0, 0 }, { <<9|30>>, 0 }, { 0, 9 } },
        hit_box = { radius = <<4|20>> },
        body = { type = "kinematic", bounce = <<0|1>> },
        <<|color = "#ff0000",>>
      }
    ]],
  })
  local plain = t.scene:add(game.Bat({}))
  local special = t.scene:add(game.Bat({ hit_box = { radius = 2 }, body = "fixed", color = "#00ff00" }))
  t:step()
  save()
  expect({ plain.width, plain:contains(15, 0), plain.body.bounce, plain.color }).to_equal({
    30,
    true,
    1,
    "#ff0000",
  })
  expect({ special:contains(15, 0), special.body.type, special.color }).to_equal({ false, "fixed", "#00ff00" })
end)

it("counts the instances of an old init, and gives them to on_reload", function(t)
  local game, save = author.start(t, {
    top = [[
      game.Enemy = ms.rect:extend { bar = false, calls = 0 }
      function game.Enemy:init() <<|self.bar = self:add(ms.rect {})>> end
      <<||function game.Enemy:on_reload() self.calls = self.calls + 1 self:init() end>>
      game.Boss, game.other = game.Enemy:extend {}, <<1|1|1|2>>
    ]],
    scene = "scene:add(game.Enemy {})",
  })
  t.scene:add(game.Enemy({}))
  t.scene:add(game.Boss({}))
  t.scene:add(game.Enemy({})):destroy()
  t:step()
  expect(save()).to_equal({
    "scripts/main.lua:4: init has changed, and 2 living instances were made by the old one; "
      .. "an on_reload method can bring them up to date",
  })
  expect(author.each(t.scene, "child_count")).to_equal({ 1, 0, 0 })
  save()
  save()
  expect({ author.each(t.scene, "child_count"), author.each(t.scene, "calls") }).to_equal({
    { 1, 1, 1 },
    { 0, 1, 1 },
  })
end)

it("calls on_reload in a metatable class, and undoes an edit whose on_reload fails", function(t)
  local game, save = author.start(t, {
    top = [[
      local Cat = {} Cat.__index = Cat
      function Cat.new() return setmetatable({ <<|lives = 9>> }, Cat) end
      function Cat:on_reload() self.lives = 9 <<|error("no")|>> end
      game.Cat, game.version = Cat, <<1|2>>
    ]],
  })
  local cat = game.Cat.new()
  t:step()
  expect(pcall(save)).to_be(false)
  expect({ game.version, cat.lives }).to_equal({ 1 })
  expect(save()[1]).to_contain(
    "new has changed, and 1 living instance was made by the old one; on_reload was called"
  )
  expect({ game.version, cat.lives }).to_equal({ 2, 9 })
end)

it("gives a spawned instance the defaults of its new kind, and takes away one that is removed", function(t)
  local game, save = author.start(t, {
    top = [[game.Bat = ms.<<circle:extend { radius = 5, alpha = 0.5|rect:extend { width = 40, height = 20>> }]],
  })
  local bat = t.scene:add(game.Bat({}))
  t:step()
  save()
  expect({ bat.width, bat.height, bat.alpha }).to_equal({ 40, 20, 1 })
end)

it("resets and names an instance's own value when its field gets another type", function(t)
  local game, save = author.start(t, { top = "game.Bat = ms.rect:extend { hp = <<10|{ now = 10 }>> }" })
  local bat = t.scene:add(game.Bat({ name = "bat", hp = 7 }))
  expect({ save(), bat.hp }).to_equal({ { "bat.hp: 7 -> { now = 10 }" }, { now = 10 } })
end)
