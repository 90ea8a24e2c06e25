-- What the caller gets when a wrap or a replaced function fails, or goes.

local modder = require("support.modder")
local probe = require("probe")
local rules = require("rules")

local ALLOW = { allow_mod_failures = true }

for name, body in pairs {
  directly = "return rules.Enemy.hit(self, n) + 1",
  ["in a tail call"] = "return rules.Enemy.hit(self, n)",
  ["through the game"] = "return rules.echo(self:hit(n)) + 1",
} do
  it("runs the original once for a wrap that calls its own function " .. name, ALLOW, function(t)
    local pass = [[ms.mod.wrap(rules.Enemy, "hit", function(original, ...) return (original(...)) end)]]
    modder.install(t, {
      a = pass,
      b = ([[ms.mod.wrap(rules.Enemy, "hit", function(original, self, n) %s end)]]):format(body),
      c = pass,
    })
    local enemy = t.scene:find("enemy")
    expect({ enemy:hit(1), enemy.hp }).to_equal { 3, 3 }
    t:step()
    expect(modder.active()).to_be("a c")
    expect(modder.problem("b")).to_contain("hit calls itself; call the wrap's first argument")
  end)
end

it("lets a wrap recurse if that ends", function(t)
  modder.install(t, {
    a = [[ms.mod.wrap(rules, "echo", function(original, n) return n > 0 and rules.echo(n - 1) + 1 or original(0) end)]],
  })
  expect(rules.echo(500)).to_be(500)
end)

it("computes again with the caller's arguments, if that is harmless", ALLOW, function(t)
  modder.install(
    t,
    { a = [[ms.mod.wrap(rules, "echo", function(original, n) original(n * 2) error("oops") end)]] }
  )
  expect(rules.echo(1)).to_be(1)
end)

it("goes on as the mod after catching the original's error", function(t)
  modder.install(t, {
    a = [[ms.mod.wrap(rules.Enemy, "hit", function(original, self) pcall(original, self, {}) return self:add(rules.Enemy {}) end)]],
  })
  local made = t.scene:find("enemy"):hit(1)
  modder.disable(t, "a")
  expect(made.alive).to_be_false()
end)

for when, place in pairs {
  ["at load"] = tostring,
  ["in play"] = modder.in_play,
  ["in a build"] = modder.in_build,
} do
  describe("a function replaced " .. when, function()
    for kept, keep in pairs {
      ["a local"] = { "local old = rules.Enemy.hit", "old" },
      ["a global"] = { "old = rules.Enemy.hit", "old" },
      ["a helper"] = { "local old = rules.Enemy.hit local function call(...) return old(...) end", "call" },
      ["the game's table"] = { "rules.hooks.hit = rules.Enemy.hit", "rules.hooks.hit" },
      ["a table"] = { "local olds = { hit = rules.Enemy.hit }", "olds.hit" },
    } do
      it("does not run twice the old one that it keeps in " .. kept, ALLOW, function(t)
        modder.install(t, {
          a = place(
            ("%s function rules.Enemy:hit(n) %s(self, n) error('oops') end"):format(keep[1], keep[2])
          ),
        })
        t:step()
        local enemy = t.scene:find("enemy")
        expect({ enemy:hit(1), enemy.hp }).to_equal { 3, 3 }
      end)
    end

    it("falls back on the mod before it", ALLOW, function(t)
      local hook = "local old = rules.word function rules.word() return old() .. ' ' .. %s end"
      modder.install(
        t,
        { a = place(hook:format("'a'")), b = place(hook:format("nil")), c = place(hook:format("'c'")) }
      )
      t:step()
      expect(rules.word()).to_be("game a c")
      t:step()
      expect({ rules.word(), modder.active() }).to_equal { "game a c", "a c" }
      modder.disable(t, "a")
      expect(rules.word()).to_be("game c")
    end)

    it("takes edits of itself and of the game's, and goes", function(t)
      modder.install(t, { a = place "local old = rules.word function rules.word() return old() .. '!' end" })
      t:step()
      modder.replace(t, "scripts/rules.lua", '"game"', '"new"')
      modder.replace(t, "mods/a/scripts/main.lua", "!", "?")
      expect(rules.word()).to_be("new?")
      modder.disable(t, "a")
      expect(rules.word()).to_be("new")
    end)

    it("may be wrapped at once", ALLOW, function(t)
      modder.install(t, { a = place("function rules.word() error('oops') end " .. modder.SIGN) })
      t:step()
      expect(rules.word()).to_be("game")
    end)
  end)
end

it("does not pile up a function that is replaced in each tick", function(t)
  local code =
    [[ms.on("update", function() local tick = ms.time.tick function rules.word() return tick end end)]]
  modder.install(t, { a = code, b = code })
  t:step(2500)
  expect(rules.word()).to_be(2500)
  modder.disable(t, "a")
  modder.disable(t, "b")
  expect(rules.word()).to_be("game")
end)

it("hooks once for a mod that checks whether its function is still there", function(t)
  modder.install(t, {
    a = [[local old local function mine() return old() .. "!" end
      ms.on("update", function() if rules.word ~= mine then old, rules.word = rules.word, mine end end)]],
  })
  t:step(3)
  expect(rules.word()).to_be("game!")
end)

it("lets a mod put the old function back", function(t)
  modder.install(t, {
    a = [[local old = rules.word function rules.word() return old() .. "!" end ]]
      .. modder.in_play "rules.word = old",
  })
  modder.install(t, { b = modder.SIGN })
  t:step()
  expect(rules.word()).to_be("game b")
end)

describe("a wrap in the game's task", function()
  local function start(t, body)
    modder.replace(t, "scripts/rules.lua", "return ...", "ms.wait(0.1) return ...")
    modder.install(t, { a = ([[ms.mod.wrap(rules, "echo", function(original, n) %s end)]]):format(body) })
    local results = {}
    for n = 1, 2 do
      t.scene:task(function()
        results[n] = rules.echo(n)
      end)
    end
    return results
  end

  for name, body in pairs {
    ["before the original"] = "ms.wait(9) probe.went_on = true return original(n) * 9",
    ["in the original"] = "n = original(n) probe.went_on = true return n * 9",
    ["after the original"] = "n = original(n) ms.wait(function() return false end) probe.went_on = true",
    ["with a plain yield"] = "while true do coroutine.yield() end",
  } do
    it("ends when its mod goes, if it is waiting " .. name, function(t)
      local results = start(t, body)
      t:step(name == "after the original" and 10 or 2)
      modder.disable(t, "a")
      modder.enable(t, "a")
      t:step(10)
      expect({ results, probe.went_on }).to_equal { { 1, 2 } }
    end)
  end

  it("owns what it makes after waiting", function(t)
    local results = start(t, "ms.wait() return ms.director.scene():add(rules.Enemy {})")
    t:step(3)
    local others = t.scene:add(rules.Enemy {})
    modder.disable(t, "a")
    expect({ results[1].alive, results[2].alive, others.alive }).to_equal { false, false, true }
  end)
end)

it("ends a wrap that is waiting in a coroutine of the game's", function(t)
  modder.install(
    t,
    { a = [[ms.mod.wrap(rules, "word", function() coroutine.yield("waiting") return "mod" end)]] }
  )
  local resume = coroutine.wrap(function()
    return (rules.word())
  end)
  expect(resume()).to_be("waiting")
  modder.disable(t, "a")
  expect(resume()).to_be("game")
end)

it("blames the callback that makes a library's wrap recurse, and runs the original once", ALLOW, function(t)
  modder.install(t, {
    lib = [[local lib = {} ms.mod.wrap(rules.Enemy, "hit", function(original, ...) lib.on_hit(...) return original(...) end) return lib]],
    a = {
      [[require("lib:main").on_hit = function(enemy) enemy:hit(1) end]],
      toml = 'depends = { lib = "1" }',
    },
  })
  expect(t.scene:find("enemy"):hit(1)).to_be(3)
  t:step()
  expect(modder.active()).to_be("lib")
end)
