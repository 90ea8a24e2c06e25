local author = require("support.author")
local ms = require("moonstage")

it("adds, reorders and removes handlers", function(t)
  local game, save = author.start(t, {
    top = [[
      local function a() game.log = game.log .. "a" end
      local function b() game.log = game.log .. "b" end
    ]],
    scene = [[scene:on("ping", <<a|a|b>>) <<|scene:on("ping", b)|scene:on("ping", a)|>>]],
  })
  for _, log in ipairs({ "ab", "ba", "b" }) do
    save()
    game.log = ""
    t.scene:emit("ping")
    expect(game.log).to_equal(log)
  end
end)

it("leaves a cancelled handler cancelled", function(t)
  local game, save = author.start(t, {
    scene = [[game.handle = scene:on("update", function() game.heard = <<1|2>> end)]],
  })
  game.handle:cancel()
  save()
  t:step()
  expect(game.heard).to_equal(nil)
end)

it("moves a handler to another event", function(t)
  local game, save = author.start(t, {
    scene = [[scene:on("<<ping|pong>>", function() game.heard = true end)]],
  })
  save()
  t.scene:emit("ping")
  expect(game.heard).to_equal(nil)
  t.scene:emit("pong")
  expect(game.heard).to_equal(true)
end)

it("edits the handlers of the game", function(t)
  local game, save = author.start(t, {
    top = [[
      game.n = 0
      function game.created() <<ms.on("update", function() game.n = game.n + 1 end)|ms.on("update", function() game.n = game.n + 10 end)|>> end
    ]],
  })
  for _ = 1, 2 do
    t:step()
    save()
  end
  t:step()
  expect(game.n).to_equal(11)
end)

it("keeps the progress of an edited modifier", function(t)
  local game, save = author.start(t, {
    scene = "game.box = scene:add(ms.rect {}) game.box:run(ms.to { x = <<60|120>>, duration = 1 })",
  })
  t:step(30)
  save()
  t:step(15)
  expect(game.box.x).to_be_near(90)
  t:step(15)
  expect(game.box.x).to_equal(120)
end)

it("starts a modifier over when its steps change", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.box = scene:add(ms.rect {})
      game.box:run(ms.sequence { ms.by { x = 60, duration = 1 }<<|, ms.by { y = 1, duration = 1 }>> })
    ]],
  })
  t:step(30)
  save()
  t:step(60)
  expect(game.box.x).to_be_near(90)
end)

it("leaves a finished modifier and timer over", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.box = scene:add(ms.rect {})
      game.box:run(ms.to { x = <<5|9>>, duration = 0.1 })
      game.box:after(<<0.1|0.2>>, function(self) self.y = self.y + <<1|10>> end)
    ]],
  })
  t:step(30)
  save()
  t:step(30)
  expect({ game.box.x, game.box.y }).to_equal({ 5, 1 })
end)

it("adds a modifier before a running one, and removes it", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.box = scene:add(ms.rect {})
      <<|game.box:run(ms.by { y = 60, duration = 1 })|>>
      game.box:run(ms.by { x = 60, duration = 1 })
    ]],
  })
  t:step(30)
  save()
  t:step(15)
  save()
  t:step(60)
  expect(game.box.x).to_be_near(60)
  expect(game.box.y).to_be_near(15)
end)

it("plays a modifier that is added before a finished one", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.box = scene:add(ms.rect {})
      <<|game.box:run(ms.by { y = 60, duration = 0.1 })>>
      game.box:run(ms.by { x = 60, duration = 0.1 })
    ]],
  })
  t:step(30)
  save()
  t:step(30)
  expect(game.box.x).to_be_near(60)
  expect(game.box.y).to_be_near(60)
end)

it("keeps the progress and count of an edited timer", function(t)
  local game, save = author.start(t, {
    scene = "scene:every(<<1|0.75>>, function(_, count) game.fired = { count, ms.time.tick } end)",
  })
  t:step(90)
  save()
  t:step(25)
  expect(game.fired[1]).to_equal(2)
end)

it("gives later runs an edited shared modifier", function(t)
  local game, save = author.start(t, {
    top = "game.slide = ms.by { x = <<10|20>>, duration = 0.1 }",
  })
  local box = t.scene:add(ms.rect({}))
  save()
  box:run(game.slide)
  t:step(10)
  expect(box.x).to_be_near(20)
end)

it("keeps a paused modifier paused", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.box = scene:add(ms.rect {}) game.handle = game.box:run(ms.to { x = <<60|120>>, duration = 1 })
    ]],
  })
  t:step(30)
  game.handle:pause()
  save()
  t:step(60)
  expect(game.box.x).to_be_near(30)
  game.handle:resume()
  t:step(30)
  expect(game.box.x).to_equal(120)
end)
