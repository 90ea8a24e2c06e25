local author = require("support.author")
local ms = require("moonstage")

it("applies engine_options and keeps what play set", function(t)
  local _, save = author.start(t, {
    top = [[
      function game.engine_options() return { title = "<<A|B>>", width = <<800|400>>, cursor = "default" } end
    ]],
  })
  ms.window.cursor = "hidden"
  t:step()
  save()
  expect({ ms.window.title, t.scene.width, ms.window.cursor }).to_equal({ "B", 400, "hidden" })
end)

it("lays the scene out again for a new view", function(t)
  local game, save = author.start(t, {
    top = "function game.engine_options() return { width = <<800|400>> } end",
    scene = [[
      game.a = scene:add(ms.rect { x = scene.width / 2 })
      game.b = scene:add(ms.rect {})
      scene:on("resize", function(_, width) game.b.x = width end)
    ]],
  })
  t:step()
  save()
  expect({ game.a.x, game.b.x, t.scene.camera.x }).to_equal({ 200, 400, 200 })
end)

it("changes the tick rate", function(t)
  local _, save = author.start(t, {
    top = "function game.engine_options() return { tick_rate = <<60|30>> } end",
  })
  t:step(60)
  save()
  t:step(30)
  expect(ms.time.seconds).to_be_near(2)
end)

it("lets runtime.toml win until its key goes", function(t)
  local _, save = author.start(t, {
    top = [[function game.engine_options() return { title = "Lua" } end]],
    ["runtime.toml"] = [[
      [window]
      <<|title = "Toml"|>>
    ]],
  })
  save()
  expect(ms.window.title).to_equal("Toml")
  save()
  expect(ms.window.title).to_equal("Lua")
end)

it("rebinds an edited action and keeps one that the player rebound", function(t)
  local _, save = author.start(t, {
    ["runtime.toml"] = [[
      [actions]
      jump = "<<space|w>>"
      fire = "x"
    ]],
  })
  ms.input.bind("fire", "c")
  save()
  t:key_down("w")
  t:key_down("c")
  t:step()
  expect({ ms.input.down("jump"), ms.input.down("fire") }).to_equal({ true, true })
end)

it("keeps an action held across an edit", function(t)
  local _, save = author.start(t, {
    top = [[game.k = <<1|2>> ms.input.bind("jump", { "space"<<|, "w">> })]],
  })
  t:key_down("space")
  t:step()
  save()
  t:step()
  expect({ ms.input.down("jump"), ms.input.pressed("jump") }).to_equal({ true, false })
end)

it("applies an edited time scale and keeps that of play otherwise", function(t)
  local _, save = author.start(t, {
    top = "game.k = <<1|2>>",
    scene = "ms.time.scale = <<1|1|2>>",
  })
  ms.time.scale = 0.5
  save()
  expect(ms.time.scale).to_equal(0.5)
  save()
  expect(ms.time.scale).to_equal(2)
end)
