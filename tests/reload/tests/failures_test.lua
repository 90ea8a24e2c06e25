local author = require("support.author")
local ms = require("moonstage")

it("applies files saved together as one", function(t)
  local game, save = author.start(t, {
    top = [[local lib = require "lib" game.value = lib.<<old|new>>()]],
    lib = "return { <<old|new>> = function() return <<1|2>> end }",
  })
  save()
  expect(game.value).to_equal(2)
end)

it("applies the files of a failed save with its fix", function(t)
  local game, save = author.start(t, {
    top = [[game.value = require "lib" <<|(|>>]],
    lib = "return <<1|2>>",
  })
  expect(save).to_fail("main.lua")
  expect(game.value).to_equal(1)
  save()
  expect(game.value).to_equal(2)
end)

it("is silent during a dry run", function(t)
  local _, save = author.start(t, {
    scene = [[<<|ms.toast("hello") ms.quit(3)>>]],
  })
  t:step()
  save()
  t:step(2)
  expect({ t:toasts(), ms.time.tick }).to_equal({ {}, 3 })
end)

it("resumes after the fix of an update handler", function(t)
  local game, save = author.start(t, {
    top = "game.n = 0",
    scene = [[
      scene:on("update", function()
        <<if game.n == 3 then error("boom") end|>>
        game.n = game.n + 1
      end)
    ]],
  })
  expect(function()
    t:step(10)
  end).to_fail("boom")
  save()
  t:step(2)
  expect(game.n).to_equal(5)
end)

it("restarts the task that failed", function(t)
  local game, save = author.start(t, {
    scene = [[scene:task(function() ms.wait(0.1) <<error("boom")|game.done = true>> end)]],
  })
  expect(function()
    t:step(10)
  end).to_fail("boom")
  save()
  t:step(10)
  expect(game.done).to_equal(true)
end)

it("keeps a timer that failed", function(t)
  local game, save = author.start(t, {
    scene = [[scene:every(0.1, function() <<error("boom")|game.fired = true>> end)]],
  })
  expect(function()
    t:step(10)
  end).to_fail("boom")
  save()
  t:step(10)
  expect(game.fired).to_equal(true)
end)

it("goes on with a modifier whose callback failed", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.box = scene:add(ms.rect {})
      game.box:run(ms.sequence { ms.delay(0.1), ms.call(function() <<error("boom")|>> end), ms.to { x = 5, duration = 0.1 } })
    ]],
  })
  expect(function()
    t:step(10)
  end).to_fail("boom")
  save()
  t:step(20)
  expect(game.box.x).to_equal(5)
end)

it("retries the scene change that failed", function(t)
  local _, save = author.start(t, {
    level = author.scene("", "<<error('boom')|error('bang')|>> scene:add(ms.rect { x = params.x })"),
  })
  ms.director.push("level", { x = 4 })
  expect(function()
    t:step()
  end).to_fail("boom")
  save()
  expect(function()
    t:step()
  end).to_fail("bang")
  save()
  t:step()
  expect({ ms.director.stack(), author.each(t.scene, "x") }).to_equal({ { "main", "level" }, { 4 } })
end)

it("loads the fix of a module that failed when play required it", function(t)
  local game, save = author.start(t, {
    scene = [[scene:on("update", function() game.value = require "late" end)]],
    late = [[<<error("boom")|return 2>>]],
  })
  expect(function()
    t:step()
  end).to_fail("boom")
  save()
  t:step()
  expect(game.value).to_equal(2)
end)

it("changes nothing when a pushed scene fails to build", function(t)
  local game, save = author.start(t, {
    top = "game.k = <<1|2>>",
    menu = author.scene("", "scene:add(ms.rect { x = <<1|2>> }) <<|error('boom')>>"),
  })
  ms.director.push("menu")
  t:step()
  local hash = t:hash()
  expect(save).to_fail("boom")
  expect({ t:hash(), game.k }).to_equal({ hash, 1 })
end)

describe("an edit that fails leaves no trace:", function()
  local FAILURES = {
    { "a syntax error", "main.lua:3", top = "local = 1" },
    { "an error at the top", "boom", top = "LEAK = 1 string.leak = 1 math.random() error('boom')" },
    { "an error in scene", "boom", scene = "ms.on('update', error) ms.time.scale = 3 error('boom')" },
    {
      "an error in created",
      "boom",
      top = "function game.created() ms.window.title = 'x' error('boom') end",
    },
    { "a misspelt property", "color", scene = "scene:add(ms.rect { colour = 'red' })" },
    { "an endless loop", "main.lua", scene = "while true do end", limits = "[limits]\nscript_seconds = 0.3" },
    { "endless recursion", "stack overflow", top = "local function f() return 1 + f() end f()" },
    { "a missing module", "nowhere", top = "require 'nowhere'" },
    {
      "a missing image",
      "no.png",
      top = "function game.resources(load) return { load.image('no.png') } end",
    },
    { "a bad option", "widht", top = "function game.engine_options() return { widht = 1 } end" },
    { "bad TOML", "runtime.toml", toml = "[window" },
    { "a bad binding", "spcae", toml = "[actions]\njump = 'spcae'" },
    { "an empty main", "main", main = "" },
    { "a deleted main", "main", main = false },
  }
  local SCENE = [[
    game.box = scene:add(ms.rect { velocity_x = 60, data = { hp = 1 } })
    game.box:run(ms.to { y = 60, duration = 1 })
    game.box:every(0.1, function(self) self.data.roll = math.random() end)
  ]]
  for _, failure in ipairs(FAILURES) do
    it(failure[1], function(t)
      local game = author.start(t, { scene = SCENE, ["runtime.toml"] = failure.limits or "# Nothing yet." })
      t:step(30)
      local hash, main = t:hash(), failure.main
      if main == nil then
        main = author.scene(failure.top, SCENE .. (failure.scene or ""))
      end
      expect(function()
        t:edit({ ["scripts/main.lua"] = main, ["runtime.toml"] = failure.toml })
      end).to_fail(failure[2])
      expect(t:hash()).to_be(hash)
      expect({ rawget(_G, "LEAK"), rawget(string, "leak") }).to_equal({})
      expect(require("moonstage").window.title).to_be("Moonstage")
      t:step(30)
      expect(game.box.x).to_be_near(60)
      t:edit({ ["scripts/main.lua"] = author.scene("", SCENE .. "game.box.z = 2"), ["runtime.toml"] = "" })
      expect({ game.box.y, game.box.z }).to_equal({ 60, 2 })
    end)
  end
end)
