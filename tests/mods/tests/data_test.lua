local modder = require("support.modder")
local ms = require("moonstage")
local probe = require("probe")

before_each(function(t)
  t:edit {
    ["assets/items.json"] = '{ "axe": { "price": 3, "tags": ["iron"] }, "pin": { "price": 1 } }',
    ["assets/tuning.toml"] = "speed = 1\nrange = inf",
    ["assets/shop.csv"] = "name\naxe",
  }
end)

it("applies the patches of two mods to one file, in their order", function(t)
  modder.install(t, {
    a = {
      ["assets/items.patch.json"] = '{ "axe": { "price": 4, "tags": ["old"] }, "bow": { "price": 7, "no": null } }',
    },
    b = { ["assets/items.json.patch.json"] = '{ "axe": { "price": 5 }, "pin": null }' },
  })
  expect(ms.load.json("items.json")).to_equal { axe = { price = 5, tags = { "old" } }, bow = { price = 7 } }
  expect(ms.load.json("game:items.json").pin.price).to_be(1)
end)

it("patches the file that a mod has overridden, and TOML", function(t)
  modder.install(t, {
    a = { ["assets/items.patch.json"] = '{ "b": 2 }', ["assets/tuning.patch.json"] = '{ "speed": 2 }' },
    b = { ["assets/items.json"] = '{ "a": 1 }' },
  })
  expect(ms.load.json("items.json")).to_equal { a = 1, b = 2 }
  expect(ms.load.toml("tuning.toml")).to_equal { speed = 2, range = math.huge }
end)

describe("a game that has loaded its data", function()
  before_each(function(t)
    local loads = 'require("probe").items = require("moonstage").load.json("items.json"); '
    t:edit("scripts/main.lua", loads .. t:read("scripts/main.lua"))
  end)

  it("takes a patch, and loses it with the mod, keeping what play wrote", function(t)
    local axe = probe.items.axe
    axe.owned = true
    modder.install(t, { a = { ["assets/items.patch.json"] = '{ "axe": { "price": 4 } }' } })
    expect({ axe.price, axe.owned }).to_equal { 4, true }
    modder.disable(t, "a")
    expect({ axe.price, axe.owned }).to_equal { 3, true }
  end)

  it("goes on without a mod whose patch is broken", { allow_mod_failures = true }, function(t)
    modder.install(t, { a = { ["assets/items.patch.json"] = '{\n"axe": }' } })
    expect(modder.problem("a")).to_contain("mods/a/assets/items.patch.json:2:")
    expect(probe.items.axe.price).to_be(3)
  end)
end)

it("refuses to turn a list of records into an object", function(t)
  modder.install(t, { a = { ["assets/shop.patch.json"] = '{ "name": "bow" }' } })
  expect(function()
    ms.load.csv("shop.csv")
  end).to_fail("mods/a/assets/shop.patch.json:1: the records of shop.csv are a list")
end)

it("lists the files that mods add, without their patches", function(t)
  t:edit("assets/levels/b.json", "{}")
  modder.install(t, { a = { ["assets/levels/a.json"] = "{}", ["assets/levels/b.patch.json"] = "{}" } })
  expect(ms.load.list("levels")).to_equal { "a.json", "b.json" }
  expect({ ms.load.list("a:levels"), ms.load.list("game:levels") }).to_equal { { "a.json" }, { "b.json" } }
  modder.disable(t, "a")
  expect(ms.load.list("levels")).to_equal { "b.json" }
end)

it("gives a mod its own package, files and globals", function(t)
  modder.install(t, {
    a = {
      [[
        package.preload.zed = function() return "mine" end
        package.path = package.path .. ";lib/?.lua"
        dofile "more.lua"
        probe.found = { require "zed", require "tool", marker, io.open("assets/own.txt"):read(), loadfile("more.lua")() }
        probe.outside = { io.open("../../runtime.toml/../../kinds.lua") or false, io.open("mods/absent/x") or false }]],
      ["scripts/more.lua"] = "marker = 1 return ms.mod.id",
      ["scripts/lib/tool.lua"] = "return 2",
      ["assets/own.txt"] = "text",
    },
  })
  expect(probe.found).to_equal { "mine", 2, 1, "text", "a" }
  expect(probe.outside).to_equal { false, false }
  expect({ package.preload.zed, rawget(_G, "marker") }).to_equal {}
end)

it("keeps the game's functions from a mod's debug.getinfo", function(t)
  modder.install(
    t,
    { a = "function probe.peek() local info = debug.getinfo(2) return { info.what, info.func } end" }
  )
  expect(probe.peek()).to_equal { "Lua" }
end)

it("refuses a patch that is a list of operations", function(t)
  modder.install(t, { a = { ["assets/items.patch.json"] = '[{ "op": "remove", "path": "/pin" }]' } })
  expect(function()
    ms.load.json("items.json")
  end).to_fail("items.patch.json:1: this is a list of operations")
end)
