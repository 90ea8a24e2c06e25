-- What a mod does to its globals reaches nobody else. Mods are installed with t:edit.

local modder = require("support.modder")
local probe = require("probe")
local rules = require("rules")

local HEALTH =
  [[return { math.abs(-1), ("a"):upper(), type(ms.rect({}).destroy), type(ms.sprite({}).animate), type(ms.director.push), ms.ease.linear(0.5), type(ms.input.key_down), type(leak), type(ms.sprite.leak), type(ms.rect({}).leak) }]]

for _, code in ipairs {
  "leak = 1",
  "_G.leak = 1",
  "math.abs = nil",
  "require('math').abs = nil",
  "require('game:math').abs = nil",
  "package.loaded.math.abs = nil",
  "require('game:_G').leak = 1",
  "string.upper = nil",
  "getmetatable('').__index.upper = nil",
  "getmetatable('').__index = {}",
  "ms.rect = nil",
  "ms.director.push = nil",
  "ms.ease.linear = nil",
  "require('game:moonstage').rect = nil",
  "ms.sprite.leak = 1",
  "ms.sprite.animate = 1",
  "rawset(ms.sprite, 'leak', 1)",
  "ms.entity.leak = 1",
  "getmetatable(ms.sprite).__call = nil",
  "getmetatable(ms.rect {}).__index = nil",
  "getmetatable(ms.sprite).__index.leak = 1",
  "getfenv(0).leak = 1",
  "getfenv(2).leak = 1",
  "getfenv(rules.points).leak = 1",
  "getfenv(print).leak = 1",
  "setfenv(0, { leak = 1 })",
  "setfenv(rules.health, {})",
  "load('leak = 1')()",
  "loadstring('math.abs = nil')()",
  "coroutine.wrap(function() getfenv(0).leak = 1 end)()",
} do
  it(code, function(t)
    modder.replace(
      t,
      "scripts/rules.lua",
      "rules.Enemy =",
      "function rules.health() " .. HEALTH .. " end rules.Enemy ="
    )
    local healthy = rules.health()
    local attempt = ("pcall(function() %s end) "):format(code)
    modder.install(t, { a = modder.in_play(attempt), b = "function probe.health() " .. HEALTH .. " end" })
    t:step()
    expect({ rules.health(), probe.health() }).to_equal { healthy, healthy }
    modder.install(t, { c = attempt })
    expect({ rules.health(), probe.health() }).to_equal { healthy, healthy }
  end)
end

it("shares globals among a mod's own files", function(t)
  modder.install(t, {
    a = {
      [[shared = 1 probe.seen = { require "other", load("return shared")() }]],
      ["scripts/other.lua"] = "return shared",
    },
  })
  expect(probe.seen).to_equal { 1, 1 }
end)

it("has no way to the system", function(t)
  modder.install(t, {
    a = [[probe.found = { io.popen, ffi, jit, newproxy, package.loadlib, os.getenv("PATH"), os.execute, os.remove, debug.getupvalue, debug.getregistry, (load("\27LJ")) }]],
  })
  expect(probe.found).to_equal {}
end)

for _, code in ipairs {
  [[require "../../../scripts/rules"]],
  [[require "game:../tests/support/modder"]],
  [[require "/scripts/rules"]],
  [[ms.load.image("../mods/paint/assets/hero.png").width]],
  [[ms.load.image("a:../../paint/assets/hero.png").width]],
  [[ms.load.image("/hero.png").width]],
} do
  it("refuses " .. code, function(t)
    modder.install(
      t,
      { a = modder.in_play(("probe.allowed = pcall(function() return %s end)"):format(code)) }
    )
    t:step()
    expect(probe.allowed).to_be_false()
  end)
end

it("keeps the game's saves from a mod that goes through its module", { save = { gold = 1 } }, function(t)
  modder.install(t, { a = [[probe.gold = require("game:moonstage").save.get("gold")]] })
  expect(probe.gold).to_be_nil()
end)

it("goes on past a flood of prints", function(t)
  modder.install(t, { a = modder.in_play "for _ = 1, 1e5 do print() end" })
  t:step(2)
  expect(modder.active()).to_be("a")
end)
