local author = require("support.author")

it("updates closures made in play, each with its own variables", function(t)
  local game, save = author.start(t, {
    top = "function game.make(n) return function() n = n + <<1|10>> return n end end",
  })
  game.a, game.b = game.make(0), game.make(100)
  game.a()
  expect(save()).to_equal({})
  expect({ game.a(), game.b() }).to_equal({ 11, 110 })
end)

it("updates a closure again and again", function(t)
  local game, save = author.start(t, {
    top = "function game.make(n) return function() return n + <<1|2|3|1>> end end",
  })
  game.a = game.make(10)
  for _, sum in ipairs({ 12, 13, 11 }) do
    save()
    expect(game.a()).to_equal(sum)
  end
end)

it("gives a closure a new local of the file", function(t)
  local game, save = author.start(t, {
    top = [[
      <<|local BONUS = 5|local BONUS = 7>>
      function game.make(n) return function() return n<<| + BONUS>> end end
    ]],
  })
  game.a = game.make(1)
  expect(save()).to_equal({})
  expect(game.a()).to_equal(6)
  save()
  expect(game.a()).to_equal(8)
end)

it("gives a handler added in play a local of the scene", function(t)
  local game, save = author.start(t, {
    scene = [[
      local score = 0
      scene:on("score", function() score = score + 1 end)
      scene:on("arm", function()
        scene:on("ask", function() game.answer = <<0|score>> end)
      end)
    ]],
  })
  t.scene:emit("arm")
  t.scene:emit("score")
  expect(save()).to_equal({})
  t.scene:emit("ask")
  expect(game.answer).to_equal(1)
end)

it("names a closure that needs a variable it never held", function(t)
  local game, save = author.start(t, {
    top = [[
      function game.make(a, b)
        return function() return a<<| + b| * 5>> end
      end
    ]],
  })
  game.a = game.make(1, 2)
  local notes = save()
  expect(#notes).to_equal(1)
  expect(notes[1]).to_contain("scripts/main.lua:" .. author.line_of(t, "return function") .. ":")
  expect({ game.a(), game.make(1, 2)() }).to_equal({ 1, 3 })
  expect(save()).to_equal({})
  expect(game.a()).to_equal(5)
end)

it("tells sibling closures apart when one is inserted", function(t)
  local game, save = author.start(t, {
    top = [[
      function game.make()
        local made = {}
        <<|made[#made + 1] = function() return "new" end>>
        made[#made + 1] = function() return "first" end
        made[#made + 1] = function() return "second<<|!>>" end
        return made
      end
    ]],
  })
  game.made = game.make()
  save()
  expect({ game.made[1](), game.made[2]() }).to_equal({ "first", "second!" })
end)

it("updates callbacks of timers and modifiers started in play", function(t)
  local game, save = author.start(t, {
    top = [[
      function game.fire(scene)
        scene:after(0.5, function() game.timer = <<1|2>> end)
        scene:run(ms.sequence { ms.delay(0.5), ms.call(function() game.call = <<1|2>> end) })
        scene:run(ms.to { alpha = 1, duration = 0.5, on_finish = function() game.finish = <<1|2>> end })
      end
    ]],
  })
  game.fire(t.scene)
  t:step(10)
  save()
  t:step(20)
  expect({ game.timer, game.call, game.finish }).to_equal({ 2, 2, 2 })
end)

it("updates a function that a hot loop calls", function(t)
  local game, save = author.start(t, {
    top = [[
      local K = <<1|2>>
      local function f() return K * <<1|3>> end
    ]],
    scene = [[
      scene:on("update", function() local n = 0 for _ = 1, 1000 do n = n + f() end game.n = n end)
    ]],
  })
  t:step(100)
  save()
  t:step()
  expect(game.n).to_equal(6000)
end)

it("updates a function that play has wrapped", function(t)
  local game, save = author.start(t, {
    top = [[
      function game.points() return <<10|20>> end
      function game.wrap() local inner = game.points game.points = function() return inner() * 5 end end
    ]],
  })
  game.wrap()
  save()
  expect(game.points()).to_equal(100)
end)

it("keeps the state function that play chose", function(t)
  local game, save = author.start(t, {
    top = [[
      local function idle() return "idle<<|!>>" end
      local function chase() return "chase<<|!>>" end
      game.state = idle
      function game.alert() game.state = chase end
    ]],
  })
  game.alert()
  save()
  expect(game.state()).to_equal("chase!")
end)

it("reports the new line of an error in a closure that only moved", function(t)
  local game, save = author.start(t, {
    top = [[
      <<|-- one
      -- two
      >>function game.make() return function() error("boom") end end
    ]],
  })
  game.a = game.make()
  save()
  expect(game.a).to_fail("main.lua:" .. author.line_of(t, "boom") .. ": boom")
end)

it("names a task that waits in an edited function", function(t)
  local game, save = author.start(t, {
    top = [[local function word() return "<<old|new>>" end]],
    scene = [[
      scene:task(function()
        while true do game.said = word() .. <<1|2>> ms.wait() end
      end)
    ]],
  })
  t:step(2)
  local notes = save()
  expect(notes[1]).to_contain("scripts/main.lua:" .. author.line_of(t, "scene:task") .. ":")
  t:step()
  expect(game.said).to_equal("new1")
end)

it("restarts a task that asks for it, only when its function is edited", function(t)
  local game, save = author.start(t, {
    top = "game.starts = 0 game.other = <<1|2>>",
    scene = [[
      scene:task(function()
        game.starts = game.starts + 1
        while true do game.said = <<1|1|2>> ms.wait() end
      end, { restart = true })
    ]],
  })
  t:step(2)
  expect(save()).to_equal({})
  t:step()
  expect(game.starts).to_equal(1)
  expect(save()).to_equal({})
  t:step()
  expect({ game.starts, game.said }).to_equal({ 2, 2 })
end)

it("does not run a finished task again", function(t)
  local game, save = author.start(t, {
    top = "game.runs = 0",
    scene = "scene:task(function() game.runs = game.runs + <<1|10>> end)",
  })
  t:step(2)
  save()
  t:step(2)
  expect(game.runs).to_equal(1)
end)

it("shows a suspended coroutine edited constants and functions", function(t)
  local game, save = author.start(t, {
    top = [[
      local STEP = <<1|10>>
      local function scale(n) return n * <<1|2>> end
      game.next = coroutine.wrap(function()
        local n, held = 0, scale
        while true do n = n + STEP coroutine.yield(held(n)) end
      end)
    ]],
  })
  game.next()
  expect(save()).to_equal({})
  expect(game.next()).to_equal(22)
end)

it("gives a coroutine that has not started its new body", function(t)
  local game, save = author.start(t, {
    top = "game.co = coroutine.create(function() return <<1|2>> end)",
  })
  t:step()
  expect(save()).to_equal({})
  expect({ coroutine.resume(game.co) }).to_equal({ true, 2 })
end)

it("gives the game's variables to a closure that was called very often in the build", function(t)
  local _, save = author.start(t, {
    scene = [[
      local tally, STEP = { count = 0 }, 1
      local function add() local step = STEP tally.count = tally.count + step end
      -- A loop that makes a closure is not compiled, so `add` is, on its own.
      for _ = 1, 5000 do add() local _ = function() end end
      scene:on("key_down", function() add() scene.data.count = tally.count end)
      scene:add(ms.rect { x = <<1|2>> })
    ]],
  })
  t:press("a")
  t:step()
  save()
  t:press("a")
  t:step()
  expect(t.scene.data.count).to_equal(5002)
end)

it("shares the game's variables with a closure that a slow build has compiled", function(t)
  local game, save = author.start(t, {
    top = [[
      local total = 0
      local function bump() total = total + <<1|1 + 0>> end
      function game.add(count)
        for _ = 1, count do bump() end
        return total
      end
      game.add(3e7)
    ]],
  })
  game.add(7)
  save()
  expect(game.add(5000)).to_be(3e7 + 5007)
end)
