-- What goes back when a mod goes: the engine's state, and the scenes that need the mod.

local modder = require("support.modder")
local ms = require("moonstage")
local rules = require("rules")

local ALLOW = { allow_mod_failures = true }

-- Each has a statement that sets it to VALUE, an expression that reads it, and three values.
local STATES = {
  ["the time scale"] = { "ms.time.scale = VALUE", "ms.time.scale", 0.25, 0.5, 2 },
  ["a volume"] = { "ms.audio.set_volume('music', VALUE)", "ms.audio.volume('music')", 0, 0.5, 0.75 },
  ["an action"] = { "ms.input.bind('fire', VALUE)", "ms.input.bindings('fire')[1]", "f", "g", "h" },
  ["an axis"] = {
    "ms.input.bind_axis('turn', { positive = VALUE })",
    "ms.input.bindings('turn').positive[1]",
    "f",
    "g",
    "h",
  },
  ["the theme"] = { "ms.theme.radius = VALUE", "ms.theme.radius", 1, 2, 3 },
  ["the window"] = { "ms.window.title = VALUE", "ms.window.title", "f", "g", "h" },
}

for name, state in pairs(STATES) do
  local function setting(index)
    return (
      state[1]:gsub("VALUE", type(state[index]) == "string" and "'" .. state[index] .. "'" or state[index])
    )
  end
  local function run(code)
    return load("local ms = ... " .. code)(ms)
  end
  local function read()
    return run("return " .. state[2])
  end

  for when, place in pairs {
    ["at load"] = tostring,
    ["in a build"] = modder.in_build,
    ["in play"] = modder.in_play,
  } do
    describe(("%s, set %s,"):format(name, when), function()
      it("goes back to the default", ALLOW, function(t)
        local before = read()
        modder.install(t, { a = place(setting(3)) .. [[ ms.on("key_down", function() error("oops") end)]] })
        t:step()
        expect(read()).to_be(state[3])
        t:press("e")
        t:step()
        expect(read()).to_be(before)
      end)

      it("goes back to what the player had chosen", function(t)
        run(setting(5))
        modder.install(t, { a = place(setting(3)) })
        t:step()
        expect(read()).to_be(state[3])
        modder.disable(t, "a")
        expect(read()).to_be(state[5])
      end)

      it("stays as the player has set it since", function(t)
        modder.install(t, { a = place(setting(3)) })
        t:step()
        run(setting(5))
        modder.disable(t, "a")
        expect(read()).to_be(state[5])
      end)

      for first, second in pairs { a = "b", b = "a" } do
        it("goes back through two mods, " .. first .. " first", function(t)
          local before = read()
          modder.install(t, { a = place(setting(3)), b = place(setting(4)) })
          t:step()
          modder.disable(t, first)
          expect(read()).to_be(state[second == "a" and 3 or 4])
          modder.disable(t, second)
          expect(read()).to_be(before)
        end)
      end
    end)
  end
end

it("keeps what the game's code set when a mod called it", function(t)
  modder.replace(t, "scripts/rules.lua", "return ...", "ms.time.scale = ...")
  modder.install(t, { a = modder.in_play "rules.echo(0.5)" })
  t:step()
  modder.disable(t, "a")
  expect(ms.time.scale).to_be(0.5)
end)

it("gives the view and the window back", function(t)
  modder.install(
    t,
    { a = { "probe.width = ms.window.width", toml = '[window]\nwidth = 1000\ntitle = "Wide"' } }
  )
  expect({ t.scene.width, ms.window.title, require("probe").width }).to_equal { 1000, "Wide", 1000 }
  modder.disable(t, "a")
  expect({ t.scene.width, ms.window.title }).to_equal { 800, "Moonstage" }
end)

describe("a level that a mod adds", function()
  local LEVEL =
    [[table.insert(rules.levels, { title = "two" }) ms.on("key_down", function() error("oops") end)]]

  local function enter(t, verb)
    modder.install(t, { extra = LEVEL })
    ms.director[verb]("level", { number = 2 })
    t:step(2)
    expect(t.scene.name).to_be("two")
  end

  local function expect_left(t)
    t:step(2)
    expect({ ms.director.stack(), modder.active(), #rules.levels }).to_equal { { "main" }, "", 1 }
    expect(table.concat(t:toasts())).to_contain(
      'the scene "level" was left, as it cannot be built without the mod extra'
    )
  end

  for _, verb in ipairs { "push", "replace" } do
    it("is left when the mod is switched off, after a " .. verb, function(t)
      enter(t, verb)
      ms.mod.disable("extra")
      expect_left(t)
    end)

    it("is left with the menu above it when the mod fails, after a " .. verb, ALLOW, function(t)
      enter(t, verb)
      ms.director.push("menu")
      t:step()
      t:press("e")
      expect_left(t)
    end)
  end

  it("is left when the mod is deleted", function(t)
    enter(t, "replace")
    t:edit { ["mods/extra/mod.toml"] = false, ["mods/extra/scripts/main.lua"] = false }
    expect_left(t)
  end)

  it("is left when a setting takes it away", function(t)
    modder.install(
      t,
      { extra = { "if ms.mod.settings.on then " .. LEVEL .. " end", toml = "settings = { on = true }" } }
    )
    ms.director.push("level", { number = 2 })
    t:step()
    ms.mod.configure("extra", "on", false)
    t:step()
    expect({ ms.director.stack(), modder.active() }).to_equal { { "main" }, "extra" }
  end)

  it("is not entered if the mod fails as it is built", ALLOW, function(t)
    modder.install(
      t,
      { extra = [[table.insert(rules.levels, setmetatable({}, { __index = function() error("oops") end }))]] }
    )
    ms.director.push("level", { number = 2 })
    t:step(3)
    expect({ ms.director.stack(), modder.active() }).to_equal { { "main" }, "" }
  end)

  it("stays if it is the game's own", function(t)
    modder.install(t, { extra = LEVEL })
    ms.director.push("level", { number = 1 })
    t:step()
    modder.disable(t, "extra")
    expect(t.scene.name).to_be("one")
  end)
end)

describe("a game that has started with a mod that it needs", function()
  local function need(t, old, new)
    modder.install(t, { extra = "rules.lives = 9 rules.levels[2] = { title = 'two' } " .. modder.SIGN })
    modder.replace(t, "scripts/main.lua", old, new .. " " .. old)
    t:step()
    modder.disable(t, "extra")
    t:step()
    expect({ modder.active(), rules.word(), require("main").updates }).to_equal { "", "game", 3 }
    return table.concat(t:toasts())
  end

  it("keeps its main scene, and loses the mod's changes", function(t)
    expect(need(t, "return scene", "scene.name = rules.levels[2].title")).to_contain('"main" stays as it is')
    expect({ rules.lives, t.scene.name }).to_equal { 3, "two" }
  end)

  it("stops the mod, if even its start-up needs that", function(t)
    local created = "function game.created() assert(rules.levels[2]) end"
    expect(need(t, "return game", created)).to_contain("changed as it loaded stays")
  end)
end)

it("leaves the game's scene that stood on a mod's alone", function(t)
  modder.install(t, {
    a = {
      modder.in_play [[ms.director.replace("own") ms.director.push("game:menu")]],
      ["scripts/own.lua"] = "return { scene = function() return ms.scene {} end }",
    },
  })
  t:step()
  modder.disable(t, "a")
  expect(ms.director.stack()).to_equal { "main" }
end)

it("destroys what a function that the game called has made", function(t)
  modder.install(t, { a = "function rules.make() local made = ms.rect {} return made end" })
  local made = t.scene:add(rules.make())
  modder.disable(t, "a")
  expect(made.alive).to_be_false()
end)

it("keeps the progress that play has made with a value that the mod set", function(t)
  local hero = t.scene:find("hero")
  modder.install(
    t,
    { a = "rules.lives = rules.lives + 100 rules.mana = 1 " .. modder.in_build [[scene:find("hero").x = 7]] }
  )
  rules.lives, rules.mana, hero.x = 5000, 2, 300
  modder.disable(t, "a")
  expect({ rules.lives, hero.x, rules.mana }).to_equal { 5000, 300 }
  modder.enable(t, "a")
  expect({ rules.lives, hero.x, rules.mana }).to_equal { 5000, 300, 1 }
end)

it("takes back a local that the mod set as it loaded, and again in play", function(t)
  modder.install(
    t,
    { a = [[local own = ms.mod.locals("game:rules") own.BONUS = 5 ]] .. modder.in_play "own.BONUS = 7" }
  )
  t:step()
  modder.disable(t, "a")
  expect(rules.total()).to_be(11)
end)

it("plays the game's music again after the mod's", function(t)
  local beep = "RIFF\100\0\0\0WAVEfmt \16\0\0\0\1\0\1\0\64\31\0\0\64\31\0\0\1\0\8\0data\64\0\0\0"
    .. ("\0\255"):rep(32)
  t:edit("assets/own.wav", beep)
  ms.audio.play_music(ms.load.music("own.wav"))
  modder.install(
    t,
    { a = { modder.in_play [[ms.audio.play_music(ms.load.music("new.wav"))]], ["assets/new.wav"] = beep } }
  )
  t:step(2)
  modder.disable(t, "a")
  expect(t:sounds()).to_equal { "own.wav", "new.wav", "own.wav" }
end)

it("stops calling what the mod gave a library in play", function(t)
  modder.install(t, {
    lib = [[local all = {} ms.on("update", function() for _, fn in ipairs(all) do fn() end end) return all]],
    a = {
      modder.in_play [[table.insert(require "lib:main", function() rules.lives = ms.time.tick end)]],
      toml = 'depends = { lib = "1" }',
    },
  })
  t:step(2)
  modder.disable(t, "a")
  t:step(2)
  expect(rules.lives).to_be(3)
end)

for name, item in pairs {
  ["a function"] = "fail",
  ["a table"] = "{ score = fail }",
  ["an instance"] = "setmetatable({}, Joker)",
} do
  it("takes " .. name .. " that keeps failing out of the game's list", ALLOW, function(t)
    modder.replace(
      t,
      "scripts/main.lua",
      "game.late_updates = game.late_updates + 1",
      [[
      local sum = 0
      for _, item in ipairs(rules.hooks) do sum = sum + (type(item) == "table" and item.score or item)() end
      game.sum = sum]]
    )
    local fail =
      "local function fail() return rules.absent.x end local Joker = { score = fail } Joker.__index = Joker "
    modder.install(t, { a = fail .. modder.in_play(("table.insert(rules.hooks, %s)"):format(item)) })
    table.insert(rules.hooks, rules.points)
    t:step(3)
    expect({ require("main").sum, #rules.hooks }).to_equal { 10, 1 }
    expect(table.concat(t:toasts())).to_contain("taken out of the game's lists")
  end)
end
