-- Switching and configuring mods in mid-play. Mods are installed with t:edit.

local game = require("main")
local modder = require("support.modder")
local ms = require("moonstage")
local probe = require("probe")
local rules = require("rules")

local COUNT = "local function count() probe.calls = (probe.calls or 0) + 1 end "
local ACTIVITIES = {
  ["game handler"] = [[ms.on("update", count)]],
  ["handler"] = [[hero:on("update", count)]],
  ["timer"] = [[hero:every(1 / 60, count)]],
  ["task"] = [[hero:task(function() while true do count() ms.wait() end end)]],
  ["modifier"] = [[hero:run(ms.loop { ms.by { x = 60, duration = 1 } })]],
  ["entity"] = [[scene:add(ms.rect {}):on("update", count)]],
  ["child"] = [[hero:add(ms.rect {}):on("update", count)]],
  ["class"] = [[local Own = rules.Enemy:extend {} Own.update = count scene:add(Own {})]],
  ["enemy"] = [[scene:add(rules.Enemy {}):on("update", count)]],
}

for when, place in pairs { ["the build"] = modder.in_build, play = modder.in_play } do
  for kind, code in pairs(ACTIVITIES) do
    local source = COUNT .. place([[local hero = scene:find("hero") ]] .. code)

    it(("leaves nothing of a %s from %s, and brings back one"):format(kind, when), function(t)
      local hero = t.scene:find("hero")
      local function activity()
        t:step(2)
        local before = (probe.calls or 0) + hero.x
        t:step(5)
        return (probe.calls or 0) + hero.x - before
      end
      modder.install(t, { a = source })
      for _ = 1, 2 do
        expect(activity()).to_be_near(5)
        modder.disable(t, "a")
        expect({ activity(), t.scene.child_count, hero.child_count }).to_equal { 0, 2, 0 }
        modder.enable(t, "a")
      end
      expect(game.updates).to_be(ms.time.tick)
    end)
  end
end

it("hashes as if it had never been there, once removed before the first tick", function(t)
  local before = t:hash()
  local files = modder.files {
    a = COUNT .. modder.FIVEFOLD .. "rules.lives = 9 rules.extra = { math.random() } " .. modder.in_build(
      [[local hero = scene:find("hero") hero.y = 7 ]] .. ACTIVITIES.timer .. ACTIVITIES.class
    ),
  }
  t:edit(files)
  assert(t:hash() ~= before)
  for path in pairs(files) do
    files[path] = false
  end
  t:edit(files)
  expect(t:hash()).to_be(before)
end)

it("takes back changes to the game's tables and entities", function(t)
  modder.install(t, {
    a = "rules.lives, rules.extra, rules.echo = 9, true, nil function rules.word() return 'mod' end "
      .. modder.in_build [[scene:find("hero").y = 7 scene:find("enemy"):destroy()]],
  })
  t:step(3)
  expect({ rules.lives, rules.word(), t.scene:find("hero").y, t.scene.child_count }).to_equal { 9, "mod", 7, 1 }
  modder.disable(t, "a")
  expect({
    rules.lives,
    rules.word(),
    rules.echo(1),
    t.scene:find("hero").y,
    t.scene.child_count,
    rules.extra,
  }).to_equal { 3, "game", 1, 50, 2 }
end)

it("lands at the end of the tick, keeps the score, and says so once", function(t)
  local changes = 0
  ms.on("mods_changed", function()
    changes = changes + 1
  end)
  ms.mod.enable("fivefold")
  expect(ms.mod.is_active("fivefold")).to_be_false()
  t:step(3)
  expect({ game.score, changes, ms.mod.is_active("fivefold") }).to_equal { 110, 1, true }
  ms.mod.disable("fivefold")
  modder.enable(t, "fivefold")
  expect(changes).to_be(1)
end)

it("destroys what the game made from a mod's class", function(t)
  modder.install(t, { a = "rules.Boss = rules.Enemy:extend { hp = 99 }" })
  local boss = t.scene:add(rules.Boss {})
  modder.disable(t, "a")
  expect(boss.alive).to_be_false()
end)

it("keeps what the game made inside a wrap", function(t)
  modder.replace(t, "scripts/rules.lua", "return ...", "return ms.director.scene():add(ms.rect {})")
  modder.install(t, { a = [[ms.mod.wrap(rules, "echo", function(original) return (original()) end)]] })
  local made = rules.echo()
  modder.disable(t, "a")
  expect(made.alive).to_be_true()
end)

it("lets a mod switch only itself", function(t)
  modder.install(
    t,
    { a = modder.in_play [[probe.allowed = pcall(ms.mod.disable, "b") ms.mod.disable("a")]], b = "" }
  )
  t:step(2)
  expect({ modder.active(), probe.allowed }).to_equal { "b", false }
  expect(function()
    ms.mod.enable("fivefolt")
  end).to_fail("fivefold")
end)

describe("settings", function()
  before_each(function(t)
    modder.install(t, {
      a = {
        [[
      local factor = ms.mod.settings.factor
      ms.mod.wrap(rules, "points", function(original) return original() * factor end)
      function rules.is_loud() return ms.mod.settings.loud end
    ]],
        toml = "settings = { factor = 2, loud = true }",
      },
    })
  end)

  it("apply live, and nil restores the default", function(t)
    ms.mod.configure("a", "factor", 7)
    ms.mod.configure("a", "loud", false)
    t:step()
    expect({ rules.points(), rules.is_loud(), modder.entry("a").settings }).to_equal {
      70,
      false,
      { factor = 7, loud = false },
    }
    ms.mod.configure("a", "factor", nil)
    t:step()
    expect(rules.points()).to_be(20)
  end)

  it("outlast a switch, but not a change of type", function(t)
    ms.mod.configure("a", "factor", 7)
    modder.disable(t, "a")
    modder.enable(t, "a")
    expect(rules.points()).to_be(70)
    modder.replace(t, "mods/a/mod.toml", "factor = 2", 'factor = "3"')
    expect(rules.points()).to_be(30)
  end)

  it("refuse a wrong key or type", function()
    expect(function()
      ms.mod.configure("a", "factr", 1)
    end).to_fail("factor")
    expect(function()
      ms.mod.configure("a", "factor", "1")
    end).to_fail("number")
  end)
end)

it("keeps a mod's globals through an edit, and starts them afresh after a switch", function(t)
  local source = "count = 0 function probe.count() count = count + 1 return count end"
  modder.install(t, { a = source })
  probe.count()
  modder.install(t, { a = source .. " other = 1" })
  expect(probe.count()).to_be(2)
  modder.disable(t, "a")
  modder.enable(t, "a")
  expect(probe.count()).to_be(1)
end)

it("clears a mod out of a scene that is covered", function(t)
  modder.install(t, { a = [[ms.on("scene_built", function(scene) scene:add(ms.rect {}) end)]] })
  local main = t.scene
  ms.director.push("menu")
  t:step()
  expect({ main.child_count, t.scene.child_count }).to_equal { 3, 1 }
  modder.disable(t, "a")
  expect({ main.child_count, t.scene.child_count }).to_equal { 2, 0 }
  modder.enable(t, "a")
  expect({ main.child_count, t.scene.child_count }).to_equal { 3, 1 }
end)

it("keeps the game's entity that a mod's entity held", function(t)
  modder.install(t, { a = modder.in_build [[scene:add(ms.entity {}):add(scene:find("hero"))]] })
  t:step()
  modder.disable(t, "a")
  t:step()
  expect({ t.scene:find("hero").parent == t.scene, game.updates }).to_equal { true, ms.time.tick }
end)

it("hashes as if it had never been there, once disabled before the first tick", function(t)
  local before = t:hash()
  modder.install(
    t,
    { a = COUNT .. modder.FIVEFOLD .. "rules.lives = math.random() " .. modder.in_build(ACTIVITIES.class) }
  )
  ms.mod.disable("a")
  -- An edit lands the switch without a tick.
  modder.replace(t, "scripts/rules.lua", "-- What", "-- All that")
  expect({ modder.active(), t:hash() }).to_equal { "", before }
end)
