-- Which mod is switched off, when several have code on the stack.

local game = require("main")
local modder = require("support.modder")
local ms = require("moonstage")
local probe = require("probe")
local rules = require("rules")

local ALLOW = { allow_mod_failures = true }

local function install(t, library, user)
  modder.install(t, {
    lib = "local lib = {} " .. library .. " return lib",
    user = { [[local lib = require "lib:main" ]] .. user, toml = 'depends = { lib = "1" }' },
    other = { "", toml = 'depends = { lib = "1" }' },
  })
end

local CALLS_BACK = [[function lib.call(fn) ms.on("update", function() fn() end) end]]

for name, case in pairs {
  ["a callback that ends in a tail call"] = {
    CALLS_BACK,
    "lib.call(function() return ms.rect { nonsense = 1 } end)",
  },
  ["a callback that recurses"] = { CALLS_BACK, "local function dive() return 1 + dive() end lib.call(dive)" },
  ["a callback that asks for too much at once"] = {
    CALLS_BACK,
    [[lib.call(function() return #("x"):rep(2e8) end)]],
  },
  ["a callback whose error the library passes on"] = {
    [[function lib.call(fn) ms.on("update", function() assert(pcall(fn)) end) end]],
    [[lib.call(function() error("oops") end)]],
  },
  ["an error at level 2"] = { [[function lib.f() error("no", 2) end]], modder.in_play "lib.f()" },
  ["a failed assert"] = { "function lib.f(n) assert(n) end", modder.in_play "lib.f()" },
  ["a missing argument"] = { "function lib.f(item) return item.name end", modder.in_play "lib.f()" },
  ["an argument that the library hands to the engine"] = {
    "function lib.f(text) local made = ms.text { text = text } end",
    modder.in_play "lib.f({})",
  },
  ["a missing field"] = {
    "local function speed_of(item) return item.speed * 2 end function lib.f(def) return { speed_of(def) } end",
    modder.in_play "lib.f {}",
  },
  ["an argument that the library refuses"] = {
    'function lib.f(id)\nif id == 1 then\nerror("that id is taken")\nend\nend',
    modder.in_play "lib.f(1)",
  },
  ["work on its behalf"] = {
    [[function lib.f(def) ms.mod.caller().run(ms.on, "update", function() return def.speed * 2 end) end]],
    "lib.f {}",
  },
  ["a loop around the library"] = {
    "function lib.f() local n = 0 while n < 999 do n = n + 1 end end",
    modder.in_play "while true do lib.f() end",
  },
  ["a hoard"] = {
    [[ms.on("update", function() probe.garbage = ("x"):rep(1e6) .. ms.time.tick end)]],
    [[kept = {} ms.on("update", function() for _ = 1, 4e4 do kept[#kept + 1] = { 1, 2, 3 } end end)]],
  },
} do
  it("blames the user for " .. name, ALLOW, function(t)
    install(t, case[1], case[2])
    t:step(30)
    expect({ modder.active(), game.updates }).to_equal { "lib other", 30 }
  end)
end

for name, body in pairs {
  ["its own error"] = [[error("oops")]],
  ["its own nil"] = "local found = lib.absent[n]",
  ["its own loop"] = "while true do end",
} do
  it("blames the library for " .. name, ALLOW, function(t)
    install(t, ("function lib.f(n) %s end"):format(body), modder.in_play "lib.f()")
    t:step(2)
    expect(modder.problem("lib")).to_contain("mods/lib/scripts/main.lua:1")
    expect(modder.problem("user")).to_contain("depends on lib")
  end)
end

for name, hoard in pairs {
  ["a local"] = "local kept = {}",
  ["its module"] = [[local kept = require "store"]],
  ["the game's table"] = "local kept = rules.hooks",
  ["an entity"] = [[local kept ms.on("scene_built", function(scene) kept = scene:add(ms.rect {}).data end)]],
} do
  it("finds a slow leak into " .. name .. ", though the game allocates more", ALLOW, function(t)
    modder.install(t, {
      busy = [[ms.on("update", function() for _ = 1, 2e4 do probe.garbage = { 1, 2, 3 } end end)]],
      leak = {
        hoard .. [[ ms.on("update", function() for _ = 1, 5e3 do kept[#kept + 1] = { 1, 2, 3 } end end)]],
        ["scripts/store.lua"] = "return {}",
      },
    })
    t.scene:on("update", function()
      for _ = 1, 4e4 do
        probe.garbage = { 1, 2, 3 }
      end
    end)
    t:step(220)
    expect(modder.problem("leak")).to_contain("memory")
    expect({ modder.active(), game.updates }).to_equal { "busy", 220 }
  end)
end

it("goes on when a mod has filled a table of the game's", ALLOW, function(t)
  modder.install(t, {
    leak = [[ms.on("update", function() for _ = 1, 5e4 do table.insert(rules.hooks, { 1, 2, 3 }) end end)]],
  })
  t:step(60)
  expect(modder.problem("leak")).to_contain("memory")
  expect(game.updates).to_be(60)
end)

for name, mods in pairs {
  ["returns nothing"] = {
    a = [[ms.mod.wrap(rules, "word", function(original) original() end)]],
    b = modder.SIGN,
  },
  ["changed its arguments"] = {
    b = [[ms.mod.wrap(rules, "word", function(original, n) return original() .. (n + 1) end)]],
    c = [[ms.mod.wrap(rules, "word", function(original) return original() end)]],
  },
  ["wrote to rules.lives"] = {
    a = "rules.lives = nil",
    b = [[ms.mod.wrap(rules, "word", function(original) return original() .. rules.lives end)]],
  },
} do
  it("says, when a mod fails, that another " .. name, ALLOW, function(t)
    modder.install(t, mods)
    rules.word(1)
    t:step()
    expect(modder.problem("b")).to_contain("\n  the mod " .. (mods.a and "a" or "c"))
    expect(modder.problem("b")).to_contain(name)
  end)
end

it("blames no mod for the game's own leak", ALLOW, function(t)
  modder.install(t, { a = modder.FIVEFOLD .. [[ms.on("update", function() probe.garbage = {} end)]] })
  local kept = {}
  t.scene:on("update", function()
    for _ = 1, 5e4 do
      kept[#kept + 1] = { 1, 2, 3 }
    end
  end)
  expect(function()
    t:step(60)
  end).to_fail("not enough memory")
  kept = nil
  expect(modder.active()).to_be("a")
end)

describe("an error in the game's code", function()
  local function message_of(t, body)
    t:edit(
      "scripts/probe.lua",
      ('local rules, probe = require "rules", {}\nfunction probe.run(self)\n%s\nend\nreturn probe'):format(
        body
      )
    )
    t.scene:find("enemy"):on("update", probe.run)
    local ok, message = pcall(t.step, t, 3)
    assert(not ok)
    return message
  end

  for name, case in pairs {
    ["a wrap that forgets return"] = {
      [[ms.mod.wrap(rules, "word", function(original) original() end)]],
      "return #rules.word()",
      "the mod a wraps rules.word (mods/a/scripts/main.lua:1), and returns nothing",
    },
    ["a wrap whose result was stored"] = {
      [[ms.mod.wrap(rules, "word", function(original) original() end) ]]
        .. modder.in_play "probe.word = rules.word()",
      "return #probe.word",
      "the mod a wraps word",
    },
    ["a wrap whose result is in a variable"] = {
      [[ms.mod.wrap(rules, "word", function() return 5 end)]],
      "local word = rules.word()\nlocal other = 1\nreturn #word",
      "the mod a wraps rules.word",
    },
    ["a replaced method"] = {
      "function rules.Enemy:hit() end",
      "return self:hit(1) + 1",
      "the mod a replaces self.hit",
    },
    ["a write as it loads"] = {
      [[rules["li" .. "ves"] = "many"]],
      "return rules.lives > 1",
      "the mod a wrote to rules.lives",
    },
    ["a removed function"] = { "rules.echo = nil", "rules.echo()", "the mod a wrote to rules.echo" },
    ["a write in play"] = {
      modder.in_play "rules.lives = nil",
      "return rules.lives > 1",
      "the mod a assigns lives (mods/a/scripts/main.lua:1)",
    },
    ["a local"] = { [[ms.mod.locals("game:rules").BONUS = {}]], "rules.total()", "the mod a wrote to BONUS" },
    ["a global"] = { [[ms.mod.globals("game").tally = 5]], "tally()", "the mod a wrote to tally" },
    ["an item that it added"] = {
      "table.insert(rules.levels, {})",
      "for _, level in ipairs(rules.levels) do\nlocal n = #level.title\nend",
      "the mod a wrote to rules.levels",
    },
    ["an item that it added in play, and that cannot be saved"] = {
      modder.in_play "table.insert(rules.levels, { use = print })",
      'ms.save.set("levels", rules.levels)',
      "the mod a changes levels (mods/a/scripts/main.lua:1)",
    },
    ["an item that it replaced in play"] = {
      modder.in_play "rules.levels[#rules.levels] = {}",
      "for _, level in ipairs(rules.levels) do\nlocal n = #level.title\nend",
      "the mod a changes levels",
    },
    ["an item that it removed in play"] = {
      modder.in_play "table.remove(rules.levels)",
      "return rules.levels[1].title",
      "the mod a changes levels",
    },
  } do
    it("names " .. name .. ", and no other mod", ALLOW, function(t)
      modder.install(t, { a = case[1], innocent = "rules.extra = 1 function rules.mine() end" })
      local message = message_of(t, case[2])
      expect(message).to_contain(case[3])
      expect({ message:find("innocent"), modder.active() }).to_equal { nil, "a innocent" }
    end)
  end

  it("names no mod that had no part in it", ALLOW, function(t)
    modder.install(t, { a = modder.SIGN .. "rules.lives = 9" })
    expect(message_of(t, "return rules.absent.x"):find("mod")).to_be_nil()
  end)

  it("names the mod whose data patch it has read", ALLOW, function(t)
    t:edit {
      ["assets/bat.json"] = '{ "speed": 1 }',
      ["scripts/bat.lua"] = 'return require("moonstage").load.json("bat.json")',
    }
    modder.install(t, { a = { ["assets/bat.patch.json"] = '{ "speed": null }' } })
    modder.replace(t, "scripts/rules.lua", "hooks = {}", 'hooks = {}, bat = require "bat"')
    expect(message_of(t, "return rules.bat.speed + 1")).to_contain("the mod a wrote to bat")
  end)

  it("names a mod that has been switched off", ALLOW, function(t)
    modder.install(t, { a = "rules.extra = {}" })
    modder.disable(t, "a")
    expect(message_of(t, "return rules.extra.x")).to_contain(
      "may still need the mod a, which was switched off"
    )
  end)

  it("names the mod behind an endless loop", ALLOW, function(t)
    modder.install(t, { a = "rules.lives = 0" })
    expect(message_of(t, "local n = 0 while n < 9 do n = n + rules.lives end")).to_contain(
      "the mod a wrote to rules.lives"
    )
  end)
end)

it("leaves out the one mod of several that the game cannot be built with", ALLOW, function(t)
  modder.replace(
    t,
    "scripts/main.lua",
    "local scene = ms.scene({})",
    "local scene = ms.scene({ name = rules.lives .. '' })"
  )
  modder.install(t, { a = modder.SIGN, b = "rules.lives = nil", c = modder.SIGN })
  expect(modder.active()).to_be("a c")
  expect(modder.problem("b")).to_contain("the game cannot be built with it: scripts/main.lua")
  ms.mod.enable("b")
  t:step(2)
  expect({ modder.active(), game.updates }).to_equal { "a c", 2 }
end)

it("blames no new mod for a mistake that is saved with it", ALLOW, function(t)
  local files = modder.files { a = modder.SIGN }
  local main = t:read("scripts/main.lua")
  files["scripts/main.lua"] = "error('typo') " .. main
  expect(function()
    t:edit(files)
  end).to_fail("typo")
  t:edit("scripts/main.lua", main)
  expect({ modder.active(), rules.word() }).to_equal { "a", "game a" }
end)
