-- A mod that fails is named and switched off, and the game goes on. Mods are installed with t:edit.

local game = require("main")
local modder = require("support.modder")
local ms = require("moonstage")
local rules = require("rules")

local ALLOW = { allow_mod_failures = true }

local function expect_contained(t, cause)
  t:step(4)
  expect(modder.problem("bad")).to_contain(cause)
  local tick = ms.time.tick
  expect({ modder.active(), rules.word(), rules.lives }).to_equal { "good", "game good", 3 }
  expect({ game.updates, game.late_updates, game.timers, t.scene.child_count }).to_equal { tick, tick, tick, 2 }
end

local function install(t, code)
  modder.install(t, {
    bad = modder.SIGN .. [[rules.lives = 9 local function fail() error("oops") end ]] .. code,
    good = modder.SIGN,
  })
end

local function on_hero(code)
  return modder.in_build([[local hero = scene:find("hero") ]] .. code)
end

for name, code in pairs {
  ["its file"] = "fail()",
  scene_built = [[ms.on("scene_built", fail)]],
  mods_changed = [[ms.on("mods_changed", fail)]],
  ["the game's update"] = [[ms.on("update", fail)]],
  ["a wrap"] = [[ms.mod.wrap(rules, "points", fail)]],
  ["a wrap of scene"] = [[ms.mod.wrap(require "game:main", "scene", fail)]],
  ["a wrap of resources"] = [[ms.mod.wrap(require "game:main", "resources", fail)]],
  update = on_hero [[hero:on("update", fail)]],
  late_update = on_hero [[hero:on("late_update", fail)]],
  key_down = on_hero [[hero:on("key_down", fail)]],
  pointer_down = on_hero [[hero:on("pointer_down", fail)]],
  ["a timer"] = on_hero [[hero:every(1 / 60, fail)]],
  ["a task"] = on_hero [[hero:task(function() ms.wait() fail() end)]],
  ["a wait's condition"] = on_hero [[hero:task(function() ms.wait(fail) end)]],
  on_finish = on_hero [[hero:run(ms.by { x = 1, duration = 0.01, on_finish = fail })]],
  ["an ease"] = on_hero [[hero:run(ms.by { x = 1, duration = 1, ease = fail })]],
  ["a call step"] = on_hero [[hero:run(ms.sequence { ms.call(fail) })]],
  ["a class's update"] = on_hero [[local Own = ms.rect:extend {} Own.update = fail scene:add(Own {})]],
  ["a class's init"] = modder.in_play [[local Own = ms.rect:extend {} Own.init = fail scene:add(Own {})]],
  destroy = modder.in_play [[local own = scene:add(ms.rect {}) own:on("destroy", fail) own:destroy()]],
  ["a preload"] = modder.in_play [[ms.director.preload(fail)]],
  ["a preload's on_finish"] = modder.in_play [[ms.director.preload(function() return {} end, { on_finish = fail })]],
} do
  it("fails in " .. name, ALLOW, function(t)
    install(t, code)
    t:press("space")
    t:click(50, 50)
    t:step(4)
    expect_contained(t, "mods/bad/scripts/main.lua:1: oops")
  end)
end

it("fails in a replaced function, and costs the game nothing", ALLOW, function(t)
  install(t, "rules.points = fail")
  t:step(8)
  expect(modder.problem("bad")).to_contain("mods/bad/scripts/main.lua:1: oops")
  expect({ modder.active(), game.updates, game.late_updates, game.timers }).to_equal { "good", 8, 8, 8 }
end)

for name, case in pairs {
  ["a table as an error"] = { "error({})", "table" },
  ["an error object"] = {
    "error(setmetatable({}, { __tostring = function() return 'needs 2.0' end }))",
    "needs 2.0",
  },
  ["nil as an error"] = { "error()", "" },
  ["an error with no place"] = { "error('oops', 0)", "oops" },
  ["an endless loop"] = { "while true do pcall(function() while true do end end) end", "mods/bad/" },
  ["endless allocation"] = {
    "hoard = {} while true do hoard[#hoard + 1] = ('x'):rep(1e5) .. #hoard end",
    "memory",
  },
  ["a runaway pattern"] = { "string.find(('a'):rep(40), ('a*'):rep(12) .. 'b')", "mods/bad/" },
  ["plain recursion"] = { "local function dive() return 1 + dive() end dive()", "mods/bad/" },
  ["recursion through gsub"] = {
    "local function dive() return (('a'):gsub('a', dive)) end dive()",
    "mods/bad/",
  },
  ["recursion through coroutines"] = {
    "local function dive() coroutine.wrap(dive)() end dive()",
    "mods/bad/",
  },
  ["recursion through __tostring"] = {
    "tostring(setmetatable({}, { __tostring = function(self) return (tostring(self)) end }))",
    "mods/bad/",
  },
  ["a flood of entities"] = { "for _ = 1, 5000 do ms.rect {} end", "mod_entities" },
} do
  for when, place in pairs { ["at load"] = tostring, ["in play"] = modder.in_play } do
    it(("survives %s %s"):format(name, when), ALLOW, function(t)
      install(t, place(case[1]))
      expect_contained(t, case[2])
    end)
  end
end

it("survives a hoard that grows tick by tick", ALLOW, function(t)
  install(
    t,
    [[local hoard = {} ms.on("update", function() hoard[#hoard + 1] = ("x"):rep(4e6) .. #hoard end)]]
  )
  t:step(30)
  expect_contained(t, "memory")
end)

it("survives a flood of toasts", function(t)
  modder.install(t, { a = modder.in_play "for index = 1, 1e4 do ms.toast(index) end" })
  t:step()
  expect(#t:toasts()).to_be_at_most(200)
end)

it("gives the game its own result when a wrap fails, and runs it once", ALLOW, function(t)
  modder.install(
    t,
    { a = [[ms.mod.wrap(rules.Enemy, "hit", function(original, ...) original(...) error("oops") end)]] }
  )
  expect(t.scene:find("enemy"):hit(1)).to_be(3)
end)

it("survives a mod's scene that fails to build", ALLOW, function(t)
  modder.install(t, {
    bad = {
      modder.in_play [[ms.director.push("menu")]],
      ["scripts/menu.lua"] = [[return { scene = function() error("oops") end }]],
    },
    good = modder.SIGN,
  })
  expect_contained(t, "menu.lua:1: oops")
end)

it("survives a mod that pushes no scene", ALLOW, function(t)
  install(t, modder.in_play [[ms.director.push("absent")]])
  expect_contained(t, "absent")
end)

it("survives a mod that pops the last scene", ALLOW, function(t)
  install(t, modder.in_play [[ms.director.pop()]])
  expect_contained(t, "pop")
end)

it("tells the player, takes dependants off, and tries again after an edit", ALLOW, function(t)
  modder.install(t, { a = "if", b = { modder.SIGN, toml = 'depends = { a = "1" }' } })
  t:step()
  expect(table.concat(t:toasts())).to_contain("mods/a/scripts/main.lua:1")
  expect(modder.problem("b")).to_contain("depends on a")
  modder.install(t, { a = modder.SIGN })
  expect(rules.word()).to_be("game a b")
end)

it("fails a test that does not allow it", function(t)
  expect(function()
    install(t, "fail()")
  end).to_fail("oops")
end)

it("fails in a transition's ease", ALLOW, function(t)
  install(t, modder.in_play [[ms.director.push("game:menu", nil, { transition = "fade", ease = fail })]])
  t:step(40)
  expect(modder.problem("bad")).to_contain("oops")
  expect({ modder.active(), ms.director.in_transition() }).to_equal { "good", false }
end)

it("is not run again by a destroy handler that fails while it is cleared away", ALLOW, function(t)
  install(t, modder.in_play [[scene:add(ms.rect {}):on("destroy", fail) error("first")]])
  expect_contained(t, "first")
end)

it("switches off two that fail in one tick", ALLOW, function(t)
  local failing = modder.in_play [[error(ms.mod.id .. " fell")]]
  modder.install(t, { bad = failing, worse = failing, good = modder.SIGN })
  expect_contained(t, "bad fell")
  expect(modder.problem("worse")).to_contain("worse fell")
end)

for name, case in pairs {
  ["forgets to return it"] = { "original(...)", "mods/bad/scripts/main.lua:1: scene must return" },
  ["loops once it has drawn a number"] = { "original(...) math.random() while true do end", "endless loop" },
} do
  it("builds a scene whose wrap " .. name, ALLOW, function(t)
    install(
      t,
      ([[ms.mod.wrap(require "game:menu", "scene", function(original, ...) %s end)]]):format(case[1])
    )
    ms.director.push("menu")
    t:step(3)
    expect(modder.problem("bad")).to_contain(case[2])
    expect({ modder.active(), ms.director.stack() }).to_equal { "good", { "main", "menu" } }
  end)
end

it("survives a mod that gives the game's scene bad params", ALLOW, function(t)
  install(t, modder.in_play [[ms.director.push("game:level", { number = 9 })]])
  expect_contained(t, "scripts/level.lua")
end)

it("takes a fix after the game's own scene has looped for ever", function(t)
  modder.replace(t, "scripts/menu.lua", "return ms.scene", "while true do end return ms.scene")
  ms.director.push("menu")
  expect(function()
    t:step()
  end).to_fail("endless loop")
  modder.replace(t, "scripts/menu.lua", "while true do end", "")
  ms.director.push("menu")
  t:step()
  expect(t.scene.name).to_be("game menu")
end)
