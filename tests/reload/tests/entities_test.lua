local author = require("support.author")
local ms = require("moonstage")

it("takes edited arguments and keeps what play changed", function(t)
  local _, save = author.start(t, {
    scene = [[
      scene:add(ms.rect { x = 0, y = <<1|2>>, velocity_x = 60, width = <<5|6>>, <<alpha = 0.5|visible = false>> })
    ]],
  })
  local box = t.scene:children()[1]
  t:step(30)
  save()
  expect(box.x).to_be_near(30)
  expect({ box.y, box.width, box.alpha, box.visible }).to_equal({ 2, 6, 1, false })
end)

it("measures the text that play wrote in an edited size", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.label = scene:add(ms.text { text = "0", font_size = <<10|30>>, font = "<<sans|mono>>" })
    ]],
  })
  game.label.text = "12345"
  save()
  expect({ game.label.text, game.label.width }).to_equal({
    "12345",
    ms.text({ text = "12345", font_size = 30, font = "mono" }).width,
  })
end)

it("edits lines and polygons", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.line = scene:add(ms.line { points = { { 0, 0 }, { <<10|40>>, 5 } }, thickness = <<1|3>> })
      game.shape = scene:add(ms.polygon { points = { { 0, 0 }, { 9, 0 }, { 9, 9 }<<|, { 0, 9 }>> } })
    ]],
  })
  t:step()
  save()
  expect({ game.line.points, game.line.width, game.line.thickness }).to_equal({
    { { 0, 0 }, { 40, 5 } },
    40,
    3,
  })
  expect(game.shape:contains(1, 8)).to_equal(true)
end)

it("edits, adds and removes layers", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.far = scene:add(ms.layer { parallax = <<0.5|0.25>>, <<|viewport = { 0, 0, 0.5, 0.5 }|>> })
      <<|scene:add(ms.layer { name = "near" }):add(ms.rect { name = "tree" })|>>
    ]],
  })
  t:step()
  save()
  expect({ game.far.parallax_y, game.far.width, t.scene:find("tree").parent.name }).to_equal({
    0.25,
    400,
    "near",
  })
  save()
  expect({ game.far.width, t.scene:find("tree") }).to_equal({ 800 })
end)

it("edits a camera and what it follows", function(t)
  local _, save = author.start(t, {
    scene = [[
      local a = scene:add(ms.rect { x = 1000 })
      local b = scene:add(ms.rect { x = 2000 })
      scene.camera.zoom = <<1|2>>
      scene.camera:follow(<<a|b|b|nil>>)
      <<||scene.camera.bounds = { 0, 0, 1000, 600 }|>>
    ]],
  })
  t:step()
  save()
  t:step()
  expect({ t.scene.camera.x, t.scene.camera.zoom }).to_equal({ 2000, 2 })
  save()
  t:step()
  expect(t.scene.camera.x).to_equal(800)
  save()
  t.scene.camera.x = 5
  t:step()
  expect(t.scene.camera.x).to_equal(5)
end)

it("merges data", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.hero = scene:add(ms.rect { data = { hp = 3, speed = <<1|2>>, <<old|new>> = true } })
    ]],
  })
  game.hero.data.hp, game.hero.data.key = 1, "gold"
  save()
  expect(game.hero.data).to_equal({ hp = 1, speed = 2, new = true, key = "gold" })
end)

it("keeps the data of play when the scene's goes", function(t)
  local game, save = author.start(t, {
    scene = "game.hero = scene:add(ms.rect {}) <<game.hero.data.debug = true|>>",
  })
  game.hero.data.key = "gold"
  save()
  expect(game.hero.data).to_equal({ key = "gold" })
end)

it("adds and removes unnamed entities, with no destroy event", function(t)
  local game, save = author.start(t, {
    scene = [[
      <<|scene:add(ms.rect { x = 1 })>>
      scene:add(ms.rect { x = 2 })
      <<scene:add(ms.rect { x = 3 }):on("destroy", function() game.heard = true end)|>>
      scene:add(ms.rect { x = 4 })
    ]],
  })
  for index, child in ipairs(t.scene:children()) do
    child.y = index
  end
  save()
  t:step()
  expect(author.each(t.scene, "x")).to_equal({ 1, 2, 4 })
  expect(author.each(t.scene, "y")).to_equal({ 0, 1, 3 })
  expect(game.heard).to_equal(nil)
end)

it("reorders unnamed entities", function(t)
  local _, save = author.start(t, {
    scene = [[
      <<scene:add(ms.rect { x = 1 })|scene:add(ms.rect { x = 2 })>>
      <<scene:add(ms.rect { x = 2 })|scene:add(ms.rect { x = 1 })>>
    ]],
  })
  t.scene:children()[1].y = 9
  save()
  expect(author.each(t.scene, "x")).to_equal({ 2, 1 })
  expect(author.each(t.scene, "y")).to_equal({ 0, 9 })
end)

it("reparents an entity into a new group and out again", function(t)
  local game, save = author.start(t, {
    scene = [[
      <<|local group = scene:add(ms.entity { name = "group" })|>>
      game.hero = <<scene|group|scene>>:add(ms.rect {})
    ]],
  })
  local hero = game.hero
  hero.x = 5
  save()
  expect({ hero.parent.name, hero.x }).to_equal({ "group", 5 })
  save()
  expect({ hero.parent == t.scene, hero.x, t.scene.child_count }).to_equal({ true, 5, 1 })
end)

it("keeps a renamed entity", function(t)
  local _, save = author.start(t, {
    scene = [[scene:add(ms.rect { name = "<<hero|player>>" })]],
  })
  t.scene:find("hero").x = 5
  save()
  expect(t.scene:find("player").x).to_equal(5)
end)

it("keeps destroyed bricks destroyed as their loop changes", function(t)
  local _, save = author.start(t, {
    scene = "for i = 1, <<4|5|5|3>> do scene:add(ms.rect { x = i * <<10|10|20>> }) end",
  })
  t.scene:children()[2]:destroy()
  t:step()
  save()
  expect(author.each(t.scene, "x")).to_equal({ 10, 30, 40, 50 })
  save()
  expect(author.each(t.scene, "x")).to_equal({ 20, 60, 80, 100 })
  save()
  expect(author.each(t.scene, "x")).to_equal({ 20, 60 })
end)

it("keeps the hole in a wall that gains a column", function(t)
  local _, save = author.start(t, {
    scene = [[
      for row = 1, 2 do for column = 1, <<2|3>> do scene:add(ms.rect { x = row * 10 + column }) end end
    ]],
  })
  t.scene:children()[3]:destroy()
  t:step()
  save()
  expect(author.each(t.scene, "x")).to_equal({ 11, 12, 13, 22, 23 })
end)

it("keeps the hole in a wall that gains a column and a colour at once", function(t)
  local _, save = author.start(t, {
    scene = [[
      for row = 1, 2 do
        for column = 1, <<2|3>> do scene:add(ms.rect { x = row * 10 + column, color = "<<red|blue>>" }) end
      end
    ]],
  })
  t.scene:children()[3]:destroy()
  t:step()
  save()
  expect(author.each(t.scene, "x")).to_equal({ 11, 12, 13, 22, 23 })
end)

it("keeps a list of entities in step with play and the edit", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.coins = {}
      for i = 1, <<3|4>> do game.coins[i] = scene:add(ms.rect { x = i }) end
    ]],
  })
  table.remove(game.coins, 1):destroy()
  t:step()
  save()
  expect({ #game.coins, game.coins[1].x, game.coins[3].x }).to_equal({ 3, 2, 4 })
end)

it("puts an entity of another kind in the hands of old handlers", function(t)
  local _, save = author.start(t, {
    scene = [[
      local hero = scene:add(ms.<<rect|circle>> { name = "hero" })
      scene:on("update", function() hero.x = hero.x + 1 end)
    ]],
  })
  t:step(3)
  save()
  local hero = t.scene:find("hero")
  local x = hero.x
  t:step()
  expect({ hero:is(ms.circle), hero.x - x, t.scene.child_count }).to_equal({ true, 1, 1 })
end)

it("leaves the arguments of an entity spawned in play", function(t)
  local game, save = author.start(t, {
    top = "function game.spawn() return ms.rect { width = <<1|2>> } end",
    scene = "scene:add(game.spawn())",
  })
  t.scene:add(game.spawn())
  save()
  expect(author.each(t.scene, "width")).to_equal({ 2, 1 })
end)

it("adds nothing under a parent that play destroyed", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.ship = scene:add(ms.entity {})
      <<|game.ship:add(ms.rect { name = "flame" }):on("update", function() game.burns = true end)>>
    ]],
  })
  game.ship:destroy()
  t:step()
  save()
  t:step()
  expect({ t.scene.child_count, game.burns }).to_equal({ 0 })
end)

it("survives an edit that reverses what play has parented", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.a = scene:add(ms.entity {})
      game.b = <<scene|game.a>>:add(ms.entity {})
    ]],
  })
  game.b:add(game.a)
  save()
  t:step()
  expect({ game.b.parent == game.a, game.a.parent == t.scene }).to_equal({ true, true })
end)

it("gives a new layer the colour and the anchor that any other entity starts with", function(t)
  local _, save = author.start(t, {
    scene = [[
      <<|scene:add(ms.layer { name = "sheet", background = "white", anchor_x = 0.5 })|>>
    ]],
  })
  save()
  local sheet = t.scene:find("sheet")
  expect({ sheet.background, sheet.anchor_x, sheet.anchor_y }).to_equal({ "#ffffff", 0.5, 0 })
end)
