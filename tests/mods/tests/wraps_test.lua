-- Wraps, and how they stack. Mods are installed with t:edit.

local modder = require("support.modder")
local probe = require("probe")
local rules = require("rules")

it("passes several arguments and results, with nils", function(t)
  local wrap = [[ms.mod.wrap(rules, "echo", function(original, ...) return original(ms.mod.id, ...) end)]]
  modder.install(t, { a = wrap, b = wrap })
  expect(table.pack(rules.echo(nil, 1, nil))).to_equal { "a", "b", nil, 1, nil, n = 5 }
end)

it("wraps a method for entities that exist", function(t)
  local enemy = t.scene:find("enemy")
  modder.install(t, {
    a = [[ms.mod.wrap(rules.Enemy, "hit", function(original, self, damage) return original(self, damage * 2) end)]],
  })
  expect(enemy:hit(1)).to_be(2)
  modder.disable(t, "a")
  expect(enemy:hit(1)).to_be(1)
end)

it("gives 50 after each of three reloads, and then 10", function(t)
  local source = modder.FIVEFOLD
    .. [[ms.on("update", function() probe.handlers = (probe.handlers or 0) + 1 end) ]]
    .. modder.in_build [[scene:every(1 / 60, function() probe.timers = (probe.timers or 0) + 1 end)]]
  local function counts()
    probe.handlers, probe.timers = 0, 0
    t:step(10)
    return { rules.points(), probe.handlers, probe.timers }
  end
  for reload = 0, 3 do
    modder.install(t, { a = source .. " rules.reloads = " .. reload })
    expect(counts()).to_equal { 50, 10, 10 }
  end
  modder.disable(t, "a")
  expect(counts()).to_equal { 10, 0, 0 }
end)

for when, place in pairs { ["at load"] = tostring, ["in play"] = modder.in_play } do
  describe("wraps made " .. when, function()
    before_each(function(t)
      modder.install(t, { a = modder.SIGN, b = place(modder.SIGN), c = modder.SIGN })
      t:step()
    end)

    it("keep the order through every switch", function(t)
      expect(rules.word()).to_be("game a b c")
      for _, id in ipairs { "b", "a", "c" } do
        modder.disable(t, id)
        expect(rules.word()).to_be((("game a b c"):gsub(" " .. id, "")))
        modder.enable(t, id)
        t:step()
        expect(rules.word()).to_be("game a b c")
      end
    end)

    it("stay around game code that is edited", function(t)
      modder.replace(t, "scripts/rules.lua", 'return "game"', 'return "new"')
      expect(rules.word()).to_be("new a b c")
      for _, id in ipairs { "a", "b", "c" } do
        modder.disable(t, id)
      end
      expect(rules.word()).to_be("new")
    end)

    it("take an edit", function(t)
      modder.replace(t, "mods/b/scripts/main.lua", '" "', '"+"')
      t:step()
      expect(rules.word()).to_be("game a+b c")
    end)

    it("let a new mod in between", function(t)
      modder.install(t, { ab = modder.SIGN, bc = modder.SIGN })
      expect(rules.word()).to_be("game a ab b bc c")
    end)
  end)
end

it("stacks a handler's wrap once, however often it runs", function(t)
  modder.install(t, {
    a = [[local function double(original) return original() * 2 end ms.on("update", function() ms.mod.wrap(rules, "points", double) end)]],
  })
  t:step(5)
  expect(rules.points()).to_be(20)
end)

it("drops a wrap that is deleted from its file", function(t)
  modder.install(t, { a = modder.SIGN .. modder.FIVEFOLD })
  modder.install(t, { a = modder.FIVEFOLD })
  expect({ rules.word(), rules.points() }).to_equal { "game", 50 }
end)

it("keeps a mod's counter through an edit, and through another's switch", function(t)
  modder.install(t, {
    a = modder.SIGN,
    b = [[local calls = 0 ms.mod.wrap(rules, "word", function() calls = calls + 1 return calls * 1 end)]],
  })
  rules.word()
  modder.replace(t, "mods/b/scripts/main.lua", "* 1", "* 100")
  modder.disable(t, "a")
  expect(rules.word()).to_be(200)
end)

it("keeps a running mod through a typo", { allow_mod_failures = true }, function(t)
  modder.install(t, { a = modder.FIVEFOLD })
  expect(function()
    modder.install(t, { a = "if" })
  end).to_fail("mods/a/scripts/main.lua:1")
  t:step()
  expect(rules.points()).to_be(50)
end)

it("does not blame a wrap for the game's error", { allow_mod_failures = true }, function(t)
  modder.install(
    t,
    { a = [[ms.mod.wrap(rules.Enemy, "hit", function(original, ...) return (original(...)) end)]] }
  )
  expect(function()
    t.scene:find("enemy"):hit({})
  end).to_fail("scripts/rules.lua")
  t:step()
  expect(modder.active()).to_be("a")
end)

it("lets a wrap wait in a task", function(t)
  modder.install(
    t,
    { a = [[ms.mod.wrap(rules, "echo", function(original, value) ms.wait() return original(value) end)]] }
  )
  local results = {}
  for index = 1, 2 do
    t.scene:task(function()
      results[index] = rules.echo(index)
    end)
  end
  t:step(3)
  expect(results).to_equal { 1, 2 }
end)

it("hints at a misspelt key", { allow_mod_failures = true }, function(t)
  modder.install(t, { a = [[ms.mod.wrap(rules, "pionts", print)]] })
  expect(modder.problem("a")).to_contain("points")
end)
