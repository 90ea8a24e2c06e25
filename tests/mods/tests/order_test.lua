-- Which mods load, and in what order. Mods are installed with t:edit.

local modder = require("support.modder")
local rules = require("rules")

local function signer(toml, version)
  return { modder.SIGN, toml = toml, version = version }
end

it("loads by depth, then by id", function(t)
  modder.install(t, {
    a = signer('depends = { b = "1" }'),
    b = signer('depends = { z = "1" }'),
    c = signer('optional = { z = "1", absent = "1" }'),
    m = signer(),
    z = signer(),
  })
  expect(rules.word()).to_be("game m z b c a")
  expect(modder.active()).to_be("m z b c a")
end)

it("has one order, whichever came first", function(t)
  for _, id in ipairs { "c", "a", "b" } do
    modder.install(t, { [id] = signer() })
    t:step()
  end
  expect(rules.word()).to_be("game a b c")
end)

it("reorders when a manifest is edited", function(t)
  modder.install(t, { a = signer(), b = signer() })
  modder.install(t, { a = signer('depends = { b = "*" }') })
  expect(rules.word()).to_be("game b a")
end)

for range, fits in pairs {
  ["1.2"] = true,
  ["*"] = true,
  [">=1, <3"] = true,
  ["1.5"] = false,
  ["2"] = false,
  ["=1.4.1"] = false,
} do
  it(("finds that 1.4.2 %s %s"):format(fits and "fits" or "does not fit", range), function(t)
    modder.install(t, { a = signer(nil, "1.4.2"), b = signer(('depends = { a = "%s" }'):format(range)) })
    expect(rules.word()).to_be(fits and "game a b" or "game a")
    expect(modder.problem("b")).to_contain(fits and "no problem" or "1.4.2")
  end)
end

it("loads a mod once its missing dependency comes", function(t)
  modder.install(t, { b = signer('depends = { a = "1" }') })
  expect(modder.problem("b")).to_match("depends on a.*missing")
  modder.install(t, { a = signer() })
  expect(rules.word()).to_be("game a b")
end)

it("loads an optional cycle in a fixed order", function(t)
  modder.install(t, {
    a = signer('optional = { b = "1" }'),
    b = signer('optional = { a = "1" }'),
    c = signer('depends = { a = "1" }'),
  })
  expect(rules.word()).to_match("^game [ab] [ab] c$")
end)

it("prints a hard cycle, and loads the rest", function(t)
  modder.install(t, {
    a = signer('depends = { b = "1" }'),
    b = signer('depends = { a = "1" }'),
    c = signer('depends = { a = "1" }'),
    d = signer(),
  })
  expect(rules.word()).to_be("game d")
  expect(modder.problem("a")).to_contain("a -> b -> a")
  expect(modder.problem("c")).to_contain("depends on a")
end)

it("takes dependants off and on with their dependency", function(t)
  modder.install(
    t,
    { a = signer(), b = signer('depends = { a = "1" }'), c = signer('optional = { a = "1" }') }
  )
  modder.disable(t, "a")
  expect(rules.word()).to_be("game c")
  expect(modder.problem("b")).to_contain("disabled")
  modder.enable(t, "a")
  expect(rules.word()).to_be("game a b c")
end)

it("leaves out the mod that objects, while the other is on", function(t)
  modder.install(
    t,
    { a = signer('conflicts = { b = "*" }'), b = signer(), c = signer('conflicts = { b = "2" }') }
  )
  expect(rules.word()).to_be("game b c")
  expect(modder.problem("a")).to_contain("conflicts with b")
  modder.disable(t, "b")
  expect(rules.word()).to_be("game a c")
end)

it("keeps the first of two that object to each other", function(t)
  modder.install(t, { a = signer('conflicts = { b = "*" }'), b = signer('conflicts = { a = "*" }') })
  expect(rules.word()).to_be("game a")
end)

it("sees no conflict with a mod whose dependency is disabled", function(t)
  modder.install(t, { a = signer('conflicts = { b = "*" }'), b = signer('depends = { fivefold = "1" }') })
  expect(rules.word()).to_be("game a")
end)

it("uses the first of two with one id", function(t)
  modder.install(t, { a = signer() })
  t:edit { ["mods/copy/mod.toml"] = t:read("mods/a/mod.toml"), ["mods/copy/scripts/main.lua"] = "error('ran')" }
  expect(rules.word()).to_be("game a")
  expect(modder.problem("mods/copy")).to_contain("duplicate")
end)

for cause, text in pairs {
  ["mod.toml:2"] = 'id = "x"\nversion = ',
  ["needs an id"] = 'version = "1"',
  ["api 99"] = 'id = "x"\nversion = "1"\napi = 99',
  ['not "game"'] = 'id = "game"\nversion = "1"',
} do
  it("says of a broken manifest: " .. cause, function(t)
    local files = modder.files { a = signer() }
    files["mods/x/mod.toml"] = text
    t:edit(files)
    expect(modder.active()).to_be("a")
    expect(modder.problem("mods/x")).to_contain(cause)
  end)
end

it("brings the dependencies of a test's mods", { mods = { "paint" } }, function()
  expect({ modder.active(), rules.points() }).to_equal { "fivefold paint", 50 }
end)
