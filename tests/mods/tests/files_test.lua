-- Whose asset, module or scene a name means. Mods are installed with t:edit.

local modder = require("support.modder")
local ms = require("moonstage")
local probe = require("probe")
local rules = require("rules")

local RED, GREEN, BLUE = { 255, 0, 0, 255 }, { 0, 255, 0, 255 }, { 0, 0, 255, 255 }
local SCENE = [[return { scene = function() return ms.scene { name = ms.mod.id .. " menu" } end }]]

it("shows the last mod's picture, and restores those under it", function(t)
  expect({ t:pixel(50, 50) }).to_equal(RED)
  modder.install(t, {
    a = { ["assets/hero.png"] = t:read("assets/green.png") },
    b = { ["assets/hero.png"] = t:read("assets/blue.png"), toml = 'depends = { a = "1" }' },
  })
  expect({ t:pixel(50, 50) }).to_equal(BLUE)
  modder.disable(t, "b")
  expect({ t:pixel(50, 50) }).to_equal(GREEN)
  modder.disable(t, "a")
  expect({ t:pixel(50, 50) }).to_equal(RED)
end)

it("follows an override that is added, edited and deleted", function(t)
  modder.install(t, { a = "" })
  local spawned = t.scene:add(ms.sprite { image = t.scene:find("hero").image })
  for _, case in ipairs { { t:read("assets/green.png"), 4 }, { t:read("assets/blue.png"), 8 }, { false, 2 } } do
    t:edit { ["mods/a/assets/hero.png"] = case[1] }
    expect(spawned.width).to_be(case[2])
  end
end)

it("overrides an image that play loaded", function(t)
  local image
  t.scene:after(0, function()
    image = ms.load.image("green.png")
  end)
  t:step(2)
  modder.install(t, { a = { ["assets/green.png"] = t:read("assets/blue.png") } })
  expect(image.width).to_be(8)
  modder.disable(t, "a")
  expect(image.width).to_be(4)
end)

it("leaves out a mod whose picture is broken", { allow_mod_failures = true }, function(t)
  modder.install(t, { a = { ["assets/hero.png"] = "no picture" }, b = "" })
  t:step()
  expect({ modder.active(), t.scene:find("hero").image.width }).to_equal { "b", 2 }
  expect(modder.problem("a")).to_contain("hero.png")
end)

it("loads one provider's asset by its prefix", function(t)
  modder.install(t, {
    a = { ["assets/hero.png"] = t:read("assets/green.png") },
    b = {
      modder.in_play [[for _, name in ipairs { "game:hero.png", "a:hero.png", "hero.png" } do probe[name] = ms.load.image(name).width end]],
      ["assets/hero.png"] = t:read("assets/blue.png"),
    },
  })
  t:step()
  expect({ probe["game:hero.png"], probe["a:hero.png"], probe["hero.png"] }).to_equal {
    2,
    4,
    8,
  }
end)

it("requires its own, the game's and another mod's modules", function(t)
  modder.install(t, {
    a = { ["scripts/deep/rules.lua"] = [[return { whose = "a" }]] },
    b = {
      [[probe.seen = { require("rules").whose, require("b:rules") == require("rules"), require("a:deep.rules").whose, rules.lives }]],
      ["scripts/rules.lua"] = [[return { whose = "b" }]],
      toml = 'depends = { a = "1" }',
    },
  })
  expect(probe.seen).to_equal { "b", true, "a", 3 }
  expect({ require("b:rules").whose, require("game:rules") == rules }).to_equal { "b", true }
  modder.disable(t, "b")
  expect(function()
    require("b:rules")
  end).to_fail("no mod b")
end)

it("hints at game: for a plain name", { allow_mod_failures = true }, function(t)
  modder.install(t, { a = [[require "rules"]] })
  expect(modder.problem("a")).to_contain('"game:rules"')
end)

for name, expected in pairs {
  menu = "a menu",
  ["a:menu"] = "a menu",
  ["game:menu"] = "game menu",
  ["b:menu"] = "b menu",
} do
  it("pushes " .. name .. " from a mod", function(t)
    modder.install(t, {
      a = { modder.in_play(("ms.director.push(%q)"):format(name)), ["scripts/menu.lua"] = SCENE },
      b = { ["scripts/menu.lua"] = SCENE },
    })
    t:step(2)
    expect(t.scene.name).to_be(expected)
  end)
end

for _, verb in ipairs { "push", "replace" } do
  it("returns to the game when the mod of a scene goes, after " .. verb, function(t)
    modder.install(t, { a = { ["scripts/menu.lua"] = SCENE } })
    ms.director[verb]("a:menu")
    t:step()
    modder.disable(t, "a")
    t:step()
    expect(ms.director.stack()).to_equal { "main" }
  end)
end

it("takes a mod's scene from the middle of the stack", function(t)
  modder.install(t, { a = { ["scripts/menu.lua"] = SCENE } })
  ms.director.push("a:menu")
  ms.director.push("game:menu")
  t:step()
  modder.disable(t, "a")
  t:step()
  expect(ms.director.stack()).to_equal { "main", "menu" }
end)
