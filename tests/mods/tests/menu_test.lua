-- The mod menu, and the settings that it shows.

local game = require("main")
local modder = require("support.modder")
local ms = require("moonstage")
local probe = require("probe")
local rules = require("rules")

local ALLOW = { allow_mod_failures = true }
local SETTINGS = [[
[settings]
factor = { default = 2, min = 1, max = 5, label = "Factor", description = "Of the points." }
mode = { default = "easy", choices = ["easy", "hard"] }
loud = true
count = { default = 1, min = 0 }
title = "x"
]]

local function install(t)
  modder.install(t, { a = { modder.SIGN .. "probe.settings = ms.mod.settings", toml = SETTINGS } })
end

local function open(t)
  ms.mod.open_menu()
  t:step()
  expect(ms.director.stack()[#ms.director.stack()]).to_be("mod menu")
end

local function press(t, keys)
  for key in keys:gmatch("%S+") do
    if key:find("^pad_") then
      t:pad_down(key)
      t:pad_up(key)
    else
      t:press(key)
    end
    t:step(2)
  end
end

local function click(t, name)
  t:click(t.scene.hud:find(name):to_scene(0, 0))
  t:step(2)
end

it("switches and configures by keys", function(t)
  install(t)
  open(t)
  press(t, "down right right down enter down space down enter enter")
  press(t, "down")
  expect(probe.settings).to_equal { factor = 4, mode = "hard", loud = false, count = 0, title = "x" }
  t:type("yz")
  t:step(2)
  expect(probe.settings.title).to_be("xyz")
  press(t, "up up up up up enter escape")
  expect({ modder.active(), ms.director.stack() }).to_equal { "", { "main" } }
end)

it("switches and configures by pad", function(t)
  install(t)
  open(t)
  press(t, "pad_down pad_left pad_down pad_south pad_down pad_down pad_right pad_south")
  expect({ probe.settings.factor, probe.settings.mode, probe.settings.count }).to_equal { 1, "hard", 2 }
  press(t, "pad_up pad_up pad_up pad_up pad_south pad_east")
  expect({ modder.active(), ms.director.stack() }).to_equal { "", { "main" } }
end)

it("switches and configures by pointer", function(t)
  install(t)
  open(t)
  click(t, "a.mode")
  click(t, "a.count+")
  expect({ probe.settings.mode, probe.settings.count }).to_equal { "hard", 2 }
  click(t, "a")
  click(t, "close mod menu")
  expect({ modder.active(), ms.director.stack() }).to_equal { "", { "main" } }
end)

for _, size in ipairs { { 800, 600 }, { 320, 180 }, { 240, 420 } } do
  it(("reaches each of many mods in turn, in a view of %d by %d"):format(unpack(size)), function(t)
    local mods, expected, visited = {}, { "fivefold" }, {}
    for index = 10, 29 do
      mods["m" .. index], expected[index - 8] =
        { toml = ('description = "%s"'):format(("word "):rep(index % 3 * 30)) }, "m" .. index
    end
    mods.m10.toml = ("[window]\nwidth = %d\nheight = %d"):format(unpack(size))
    expected[22], expected[23] = "paint", "close mod menu"
    modder.install(t, mods)
    open(t)
    for _, key in ipairs { "down", "pad_up" } do
      for step = 1, #expected do
        press(t, key)
        local name = expected[(key == "down" and step or -step) % #expected + 1]
        visited[#visited + 1] = not t.scene.hud:find(name).focused and key .. " missed " .. name or nil
      end
    end
    expect(visited).to_equal {}
  end)
end

it("moves a slider in fractions if its default has a point, and restores the defaults", function(t)
  modder.install(t, {
    a = {
      toml = "[settings]\nspeed = { default = 1.0, min = 0, max = 2 }\ngold = { default = 5, min = 0, max = 1000000 }",
    },
  })
  open(t)
  press(t, "down right")
  click(t, "a.gold+")
  expect(modder.entry("a").settings).to_equal { speed = 1.1, gold = 6 }
  click(t, "a defaults")
  expect(modder.entry("a").settings).to_equal { speed = 1, gold = 5 }
end)

it("stops the game, and tells it of changes afterwards", function(t)
  local heard = {}
  for _, event in ipairs { "key_down", "update", "mods_changed", "widget" } do
    ms.on(event, function()
      heard[event] = heard[event] or ms.director.scene():find("hero") ~= nil
    end)
  end
  for _, event in ipairs { "hide", "show" } do
    t.scene:on(event, function()
      heard[event] = true
    end)
  end
  open(t)
  local updates = game.updates
  heard.update = nil
  ms.director.push("menu")
  press(t, "enter q")
  expect({ heard, game.updates, game.timers, modder.active() }).to_equal { {}, updates, updates, "fivefold" }
  press(t, "escape")
  expect({ heard.mods_changed, ms.director.stack() }).to_equal { true, { "main", "menu" } }
end)

it("opens with Shift+F10, unless the game takes that", function(t)
  local function is_opened()
    t:key_down("left_shift")
    press(t, "f10")
    t:key_up("left_shift")
    local is_open = #ms.director.stack() == 2
    press(t, "escape")
    return is_open
  end
  press(t, "f10")
  expect(#ms.director.stack()).to_be(1)
  expect(is_opened()).to_be_true()
  local handler = ms.on("key_down", function(event)
    return event.key == "f10"
  end)
  expect(is_opened()).to_be_false()
  handler:cancel()
  ms.input.bind("fire", "f10")
  expect(is_opened()).to_be_false()
end)

it("gives reasons and conflicts, and tries a failed mod again", ALLOW, function(t)
  modder.install(t, {
    a = [[rules.lives = 4 ms.on("update", function() assert(probe.is_mended, "oops") end)]],
    b = { "rules.lives = 5 " .. modder.SIGN, ["assets/x.txt"] = "" },
    c = { "rules.lives = 6 function rules.word() end", ["assets/x.txt"] = "" },
    d = { toml = 'conflicts = { c = "*" }' },
  })
  t:step()
  open(t)
  local function text_of(name)
    return t.scene.hud:find(name).text
  end
  expect(text_of("a problem")).to_contain("mods/a/scripts/main.lua:1: oops")
  expect(text_of("b conflicts")).to_be("c overrides its lives, word, x.txt.")
  expect({ text_of("d problem"), text_of("d conflicts") }).to_equal {
    "Not running: it conflicts with c",
    "Cannot be on with c.",
  }
  probe.is_mended = true
  click(t, "a again")
  expect({ modder.active(), t.scene.hud:find("a problem").visible }).to_equal { "a b c", false }
end)

it("switches on what a mod depends on", function(t)
  modder.install(t, { a = { toml = 'depends = { fivefold = "*" }' } })
  modder.disable(t, "a")
  open(t)
  click(t, "a")
  expect(modder.active()).to_be("fivefold a")
end)

it("scrolls to the reason why the last mod is not running", ALLOW, function(t)
  local mods = { z = "error('oops')" }
  for index = 1, 9 do
    mods["m" .. index] = ""
  end
  modder.install(t, mods)
  open(t)
  t.scene.hud:find("z").focused = true
  t:step()
  expect(t.scene.hud:find("mods"):contains(t.scene.hud:find("z problem"):to_scene(0, 0))).to_be_true()
end)

it("opens with Shift+F10, whatever a mod does with that", function(t)
  modder.install(t, { a = [[ms.input.bind("dash", "f10") ms.on("key_down", function() return true end)]] })
  t:key_down("right_shift")
  press(t, "f10")
  expect(ms.director.stack()).to_equal { "main", "mod menu" }
end)

it("stays open as the level beneath it is left", function(t)
  modder.install(t, { a = [[table.insert(rules.levels, { title = "two" })]] })
  ms.director.replace("level", { number = 2 })
  t:step()
  open(t)
  press(t, "enter")
  expect(ms.director.stack()).to_equal { "main", "mod menu" }
  press(t, "enter escape")
  expect({ ms.director.stack(), #rules.levels }).to_equal { { "main" }, 2 }
end)

it("follows a mod that is installed while it is open, and a resize", function(t)
  open(t)
  install(t)
  t:resize(400, 700)
  t.scene.hud:find("a").focused = true
  press(t, "enter")
  expect(modder.active()).to_be("")
end)

it("closes for the game's scene to hear of a quit", function(t)
  t.scene:on("quit", function()
    probe.has_heard = true
  end)
  open(t)
  t:close()
  expect(probe.has_heard).to_be_true()
end)

describe("settings", function()
  it("are described in the manifest's order", function(t)
    install(t)
    local options = modder.entry("a").options
    expect(options[1]).to_equal {
      key = "factor",
      default = 2,
      min = 1,
      max = 5,
      label = "Factor",
      description = "Of the points.",
    }
    expect({ options[2].choices, options[3].label, #options }).to_equal { { "easy", "hard" }, "loud", 5 }
  end)

  it("refuse a value that is not allowed", function(t)
    install(t)
    for message, arguments in pairs {
      ["from 1 to 5"] = { "factor", 6 },
      ["at least 0"] = { "count", -1 },
      ['one of "easy", "hard"'] = { "mode", "" },
    } do
      expect(function()
        ms.mod.configure("a", unpack(arguments))
      end).to_fail(message)
    end
  end)

  it("fit a choice that a new version no longer allows", function(t)
    install(t)
    ms.mod.configure("a", "factor", 5)
    ms.mod.configure("a", "mode", "hard")
    t:edit("mods/a/mod.toml", function(text)
      return (text:gsub("max = 5", "max = 3"):gsub("hard", "fair"))
    end)
    expect({ probe.settings.factor, probe.settings.mode }).to_equal { 3, "easy" }
  end)

  for line, message in pairs {
    ["n = { min = 1 }"] = "needs a default",
    ["n = { default = 9, max = 5 }"] = "above its max of 5",
    ["n = { default = 1, min = 5, max = 0 }"] = "above its max of 0",
    ['n = { default = 1, min = "0" }'] = "expected a number",
    ["n = { default = 1, step = 0 }"] = "needs a step",
    ["n = { default = 1, max = nan }"] = "needs a max",
    ['n = { default = "a", max = 1 }'] = "only for a number",
    ['n = { default = "a", choices = ["b"] }'] = "not one of its choices",
    ['n = { default = 1, choices = [1, "b"] }'] = "another type",
    ["n = [1]"] = "must be a number",
  } do
    it("refuse " .. line, ALLOW, function(t)
      modder.install(t, { a = { toml = "[settings]\n" .. line } })
      expect(modder.problem("mods/a")).to_contain("mods/a/mod.toml:5: ")
      expect(modder.problem("mods/a")).to_contain(message)
    end)
  end
end)
