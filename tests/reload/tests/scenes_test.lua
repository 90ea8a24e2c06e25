local author = require("support.author")
local ms = require("moonstage")

it("edits every scene on the stack, with its params", function(t)
  local game, save = author.start(t, {
    scene = "game.box = scene:add(ms.rect { y = <<1|2>> })",
    menu = author.scene("", "scene:add(ms.rect { x = params.x * <<1|10>> })"),
  })
  game.box.x = 5
  ms.director.push("menu", { x = 1 })
  t:step()
  local lower = t.scene
  ms.director.push("menu", { x = 2 }, { draw_below = true })
  t:step()
  expect(save()).to_equal({})
  expect(ms.director.stack()).to_equal({ "main", "menu", "menu" })
  expect({ game.box.x, game.box.y, lower:children()[1].x, t.scene:children()[1].x }).to_equal({ 5, 2, 10, 20 })
end)

it("rebuilds a scene with the state that it was first built with", function(t)
  local _, save = author.start(t, {
    state = "return { level = 1 }",
    level = author.scene(
      'local state = require "state"',
      "for i = 1, state.level do scene:add(ms.rect { x = params.x, y = <<1|2>> }) end"
    ),
  })
  local state, params = require("state"), { x = 3 }
  state.level = 2
  ms.director.replace("level", params)
  t:step()
  state.level, params.x = 5, 99
  save()
  expect({ author.each(t.scene, "x"), author.each(t.scene, "y"), state.level }).to_equal({
    { 3, 3 },
    { 2, 2 },
    5,
  })
end)

it("does not count a visit again", function(t)
  local _, save = author.start(t, {
    level = author.scene("game.visits = 0", "game.visits = game.visits + 1 game.k = <<1|2>>"),
  })
  for _ = 1, 3 do
    ms.director.replace("level")
    t:step()
  end
  save()
  expect({ require("level").visits, require("level").k }).to_equal({ 3, 2 })
end)

it("shows a pushed scene the edited constant of a module that main loaded", function(t)
  local _, save = author.start(t, {
    top = [[require "config"]],
    config = "return { size = <<1|2|3>> }",
    level = author.scene('local config = require "config"', "scene:add(ms.rect { width = config.size })"),
  })
  ms.director.replace("level")
  t:step()
  for size = 2, 3 do
    save()
    expect(author.each(t.scene, "width")).to_equal({ size })
  end
end)

it("updates the module of a scene that has been popped", function(t)
  local _, save = author.start(t, {
    menu = author.scene(
      "local SIZE, visits = <<1|2>>, 0",
      "visits = visits + 1 scene:add(ms.rect { x = SIZE, y = visits })"
    ),
  })
  ms.director.push("menu")
  t:step()
  ms.director.pop()
  t:step()
  save()
  ms.director.push("menu")
  t:step()
  expect({ t.scene:children()[1].x, t.scene:children()[1].y }).to_equal({ 2, 2 })
end)

it("adds nothing to a first scene that has been replaced", function(t)
  local game, save = author.start(t, {
    scene = [[<<|scene:add(ms.rect {}):on("update", function() game.ghost = true end)>>]],
    level = author.scene(""),
  })
  ms.director.replace("level")
  t:step()
  local hash = t:hash()
  save()
  expect(t:hash()).to_equal(hash)
  t:step()
  expect(game.ghost).to_equal(nil)
end)

it("keeps a covered scene frozen", function(t)
  local game, save = author.start(t, {
    scene = [[
      <<|game.box = scene:add(ms.rect { velocity_x = 60 }) game.box:run(ms.by { y = 9, duration = 1 })>>
    ]],
    menu = author.scene(""),
  })
  ms.director.push("menu")
  t:step()
  save()
  t:step(10)
  expect({ game.box.x, game.box.y }).to_equal({ 0, 0 })
end)

it("counts the first show as part of the build, and sends no other", function(t)
  local _, save = author.start(t, {
    scene = "game.k = <<1|2>>",
    menu = author.scene(
      "game.shown = 0",
      'scene:on("show", function() game.shown = game.shown + <<1|10>> end)'
    ),
  })
  ms.director.push("menu")
  t:step()
  save()
  t:step()
  expect(require("menu").shown).to_equal(10)
end)

it("edits the resources of a preloaded scene", function(t)
  local _, save = author.start(t, {
    level = author.scene(
      'function game.resources(load) return { a = load.image("<<quadrants|island>>.png") } end',
      "scene:add(ms.sprite { image = res.a })"
    ),
  })
  ms.director.preload("level")
  t:step(2)
  save()
  ms.director.push("level")
  t:step()
  expect(author.each(t.scene, "width")).to_equal({ 24 })
end)

it("edits a preloaded scene whose path comes from another module", function(t)
  local _, save = author.start(t, {
    config = [[return { path = "<<quadrants|island>>.png" }]],
    level = author.scene(
      'function game.resources(load) return { a = load.image(require("config").path) } end',
      "scene:add(ms.sprite { image = res.a })"
    ),
  })
  ms.director.preload("level")
  t:step(2)
  save()
  ms.director.push("level")
  t:step()
  expect(author.each(t.scene, "width")).to_equal({ 24 })
end)

it("edits during a transition and with a change pending", function(t)
  local _, save = author.start(t, {
    level = author.scene("", "scene:add(ms.rect { x = <<1|2|3>> })"),
  })
  ms.director.replace("level", nil, { transition = "slide", duration = 1 })
  t:step(10)
  save()
  expect({ ms.director.in_transition(), t.scene:children()[1].x }).to_equal({ true, 2 })
  ms.director.push("level")
  save()
  t:step(70)
  expect({ ms.director.stack(), t.scene:children()[1].x }).to_equal({ { "level", "level" }, 3 })
end)

it("does not push again a scene that the start pushed", function(t)
  local _, save = author.start(t, {
    top = [[
      game.k = <<1|2>> function game.created() ms.director.push("menu", { x = <<1|2>> }) end
    ]],
    menu = author.scene(""),
  })
  t:step(2)
  save()
  t:step(2)
  expect(ms.director.stack()).to_equal({ "main", "menu" })
end)

it("names a scene on the stack whose file is deleted", function(t)
  author.start(t, {
    menu = author.scene("", "scene:add(ms.rect {})"),
  })
  ms.director.push("menu")
  t:step()
  local notes = t:edit("scripts/menu.lua", nil)
  expect(notes[1]).to_contain("scripts/menu.lua:1:")
  expect(t.scene.child_count).to_equal(1)
end)

it("rebuilds a scene that took an entity from the one below", function(t)
  local game, save = author.start(t, {
    scene = "game.hero = scene:add(ms.rect { width = <<1|2>> })",
    level = author.scene("", "scene:add(params.hero) params.hero.y = <<1|2>>"),
  })
  ms.director.replace("level", { hero = game.hero })
  t:step()
  game.hero.x = 5
  save()
  expect({ game.hero.parent == t.scene, game.hero.x, game.hero.y, game.hero.width }).to_equal({
    true,
    5,
    2,
    2,
  })
end)
