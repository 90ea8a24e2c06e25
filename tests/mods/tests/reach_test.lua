-- Locals, globals, the last stage, methods of strings, random streams and libraries.

local modder = require("support.modder")
local ms = require("moonstage")
local probe = require("probe")
local rules = require("rules")

local ALLOW = { allow_mod_failures = true }
local LOCALS = [[local own = ms.mod.locals("game:rules") ]]

for when, place in pairs { ["at load"] = tostring, ["in play"] = modder.in_play } do
  describe("a local that is changed " .. when, function()
    it("reaches compiled code, and goes back", function(t)
      local function sum()
        local total = 0
        for _ = 1, 1000 do
          total = total + rules.total()
        end
        return total
      end
      modder.install(t, { a = place(LOCALS .. "own.BONUS = own.BONUS + 4") })
      sum()
      t:step()
      expect(sum()).to_be(15000)
      modder.disable(t, "a")
      expect(sum()).to_be(11000)
    end)

    it("stays through an edit of its file", function(t)
      modder.install(t, { a = place(LOCALS .. "own.BONUS = 5") })
      t:step()
      modder.replace(t, "scripts/rules.lua", "return 10", "return 20")
      expect({ rules.total(), ms.mod.locals("rules").BONUS }).to_equal { 25, 5 }
      modder.disable(t, "a")
      expect(rules.total()).to_be(21)
    end)

    it("can be wrapped by several mods", function(t)
      local wrap = LOCALS .. [[ms.mod.wrap(own, "bonus", function(original) return original() %s end)]]
      modder.install(t, { a = place(wrap:format("+ 1")), b = place(wrap:format("* 10")) })
      t:step()
      expect(rules.total()).to_be(30)
      modder.replace(t, "scripts/rules.lua", "BONUS = 1", "BONUS = 2")
      modder.disable(t, "a")
      expect(rules.total()).to_be(30)
      modder.disable(t, "b")
      expect(rules.total()).to_be(12)
    end)
  end)

  it("sets and wraps globals " .. when, function(t)
    modder.replace(t, "scripts/rules.lua", 'return "game"', 'return WORD or "game"')
    modder.install(t, {
      a = place [[local G = ms.mod.globals("game") G.WORD = "mod" ms.mod.wrap(G, "tally", function(original) return original() + 1 end)]],
    })
    t:step()
    expect({ rules.word(), _G.tally() }).to_equal { "mod", 2 }
    modder.disable(t, "a")
    expect({ rules.word(), _G.tally() }).to_equal { "game", 1 }
  end)
end

it("computes from the game's edited local", function(t)
  modder.install(t, { a = LOCALS .. "own.BONUS = own.BONUS * 10" })
  modder.replace(t, "scripts/rules.lua", "BONUS = 1", "BONUS = 2")
  expect(rules.total()).to_be(30)
end)

it("lists every local, also one that no function uses, but none of the engine's", function(t)
  modder.install(
    t,
    { a = LOCALS .. "probe.names = {} for name, value in pairs(own) do probe.names[name] = type(value) end" }
  )
  expect(probe.names).to_equal { BONUS = "number", MAX_LIVES = "number", bonus = "function", rules = "table" }
end)

for name, source in pairs {
  ["no return"] = "local a, b = 1, 2",
  ["a comment at the end"] = "local a, b = 1, 2 -- the end",
  ["a shebang"] = "#!/bin/lua\nlocal a, b = 1, 2\nreturn (a)",
  ["a name declared twice"] = "local a, b = 0, 2 local a = 1 return {}",
  ["blocks"] = "local a do local a, c = 7 end a = 1 repeat local d until true local b = 2 if not a then return end",
  ["a tail call"] = "local a, b = 1, 2 return setmetatable({}, {})",
  ["its own globals"] = "local a, b = 1, 2 setfenv(1, {}) return 1",
  ["keywords in text"] = "local a = 1 --[[ return ]] local b = #[[do]] return 'end'",
  ["a label at the end"] = "local a, b = 1, 2 goto done ::done::",
} do
  it("finds the locals of a file with " .. name, function(t)
    t:edit("scripts/odd.lua", source)
    modder.install(t, {
      a = [[probe.found = {} for name, value in pairs(ms.mod.locals("game:odd")) do probe.found[name] = value end]],
    })
    expect({ probe.found, rawget(_G, "moonstage_locals") }).to_equal { { a = 1, b = 2 } }
  end)
end

it("finds each of 190 locals, and loads a file that has 200", function(t)
  local lines = {}
  for index = 1, 200 do
    lines[index] = ("local v%d = %d"):format(index, index)
  end
  t:edit {
    ["scripts/many.lua"] = table.concat(lines, "\n", 1, 190),
    ["scripts/most.lua"] = table.concat(lines, "\n"),
  }
  modder.install(t, { a = [[probe.last, probe.most = ms.mod.locals("game:many").v190, require "game:most"]] })
  expect({ probe.last, probe.most }).to_equal { 190, true }
end)

for code, message in pairs {
  [LOCALS .. "own.BONUSS = 1"] = '"game:rules" has no top-level local "BONUSS" (did you mean "BONUS"?)',
  [LOCALS .. "local n = own.rulse"] = 'did you mean "rules"',
  [LOCALS .. "own.ms.save.get('gold')"] = "ms is part of the engine",
  [LOCALS .. "own.ms = {}"] = "ms is part of the engine",
  [ [[ms.mod.globals("game").talley = 1]] ] = 'the game has no global "talley" (did you mean "tally"?)',
  [ [[ms.mod.globals("game").require("moonstage")]] ] = "require is part of the engine",
  [ [[ms.mod.globals("gmae")]] ] = 'did you mean "game"',
  [ [[ms.mod.locals("rules")]] ] = 'write "game:rules"',
} do
  it("refuses " .. code, ALLOW, function(t)
    modder.install(t, { a = code })
    expect(modder.problem("a")).to_contain("mods/a/scripts/main.lua:1: ")
    expect(modder.problem("a")).to_contain(message)
  end)
end

it("lets the last stage adjust what later mods have added", function(t)
  modder.install(t, {
    a = [[ms.on("mods_loaded", function() for _, level in ipairs(rules.levels) do level.title = level.title .. "!" end end)]],
    z = [[table.insert(rules.levels, { title = "two" })]],
  })
  expect(rules.levels).to_equal { { title = "one!" }, { title = "two!" } }
  modder.disable(t, "a")
  expect(rules.levels).to_equal { { title = "one" }, { title = "two" } }
end)

it("gives each mod its own methods of strings", function(t)
  modder.replace(
    t,
    "scripts/rules.lua",
    "return rules\n",
    "function string.mark(s) return s .. ' game' end return rules\n"
  )
  local code = [[function string.mark(s) return s .. " " .. ms.mod.id end function string.only(s) return s end
    function string.upper() return "loud" end
    probe[ms.mod.id] = function() return { ("x"):mark(), ("x"):only(), ("x"):upper(), ("x"):rep(2) } end]]
  modder.install(
    t,
    { a = code, b = code, c = [[probe.c = function() return { ("x"):mark(), ("x").only } end]] }
  )
  expect({ probe.a(), probe.b()[1], probe.c() }).to_equal { { "x a", "x", "loud", "xx" }, "x b", { "x game" } }
  getmetatable("").__index.late = string.upper
  expect({ ("x"):mark(), ("x").only, ("x"):late() }).to_equal { "x game", nil, "X" }
end)

describe("random numbers", function()
  local function draws(t)
    local numbers = {}
    math.randomseed(7)
    for index = 1, 5 do
      t:step()
      numbers[index] = rules.echo(math.random())
    end
    return numbers
  end

  it("of the game are the same with a cosmetic mod", function(t)
    modder.replace(t, "scripts/rules.lua", 'return "game"', "return math.random()")
    local before = draws(t)
    modder.install(t, {
      a = [[math.random() math.randomseed(3) ms.on("update", function() math.random(9) rules.word() end)
        ms.mod.wrap(rules, "echo", function(original, ...) math.random() return original(...) end)]],
    })
    expect(draws(t)).to_equal(before)
  end)

  it("of a wrapped function come from the game's stream", function(t)
    modder.replace(t, "scripts/rules.lua", "return ...", "return math.random()")
    local before = draws(t)
    modder.install(t, { a = [[local old = rules.echo function rules.echo() math.random() return old() end]] })
    expect(draws(t)).to_equal(before)
  end)

  it("of a mod follow the game's seed, and no other mod", function(t)
    local code = [[ms.on("update", function() probe[ms.mod.id] = math.random() end)]]
    modder.install(t, { b = code })
    local of_game = draws(t)
    local alone = probe.b
    modder.install(t, { a = code })
    draws(t)
    expect({ probe.b, probe.a == alone, of_game[5] == alone }).to_equal { alone, false, false }
  end)

  it("that a mod drew as it loaded do not come again in play", function(t)
    modder.install(t, { a = "probe.first = math.random() " .. modder.in_play "probe.second = math.random()" })
    t:step()
    assert(probe.first ~= probe.second)
  end)
end)

describe("a library", function()
  local LIBRARY = [[
    local lib = {}
    function lib.serve(name)
      local caller = ms.mod.caller()
      caller.save.set("name", name)
      lib[name] = caller
      caller.run(function()
        local scene = ms.director.scene()
        scene:add(ms.rect { name = name })
        scene:after(0.05, function() scene:add(ms.rect { name = name .. " later" }) end)
        ms.on("update", function() probe[name] = ms.time.tick end)
        scene:task(function() ms.wait() scene:add(ms.rect { name = name .. " from a task" }) end)
        ms.mod.wrap(rules, "word", function(original) return original() .. " " .. name end)
      end)
      ms.director.scene():add(ms.rect { name = "shared" })
    end
    probe.lib = lib
    return lib
  ]]
  local USER = modder.in_play [[require("lib:main").serve(ms.mod.id) probe.saved = ms.save.get("name")]]

  local function names(t)
    local found = {}
    for _, child in ipairs(t.scene:children()) do
      found[#found + 1] = child.name
    end
    return table.concat(found, ", ", 3)
  end

  it("makes and saves things for its callers", function(t)
    modder.install(t, {
      lib = LIBRARY,
      a = { USER, toml = 'depends = { lib = "1" }' },
      b = { USER, toml = 'optional = { lib = "1" }' },
    })
    t:step(9)
    expect({ rules.word(), probe.saved }).to_equal { "game a b", "b" }
    modder.disable(t, "a")
    t:step(2)
    expect(names(t)).to_be("shared, b, shared, b from a task, b later")
    expect({ rules.word(), probe.a, probe.b, probe.lib.a.run(error) }).to_equal { "game b", 10, 12 }
    modder.disable(t, "lib")
    t:step(2)
    expect(rules.word()).to_be("game")
  end)

  it("is its own caller for the game, and for a mod that does not list it", function(t)
    modder.install(t, { lib = LIBRARY, z = USER })
    t:step()
    probe.lib.serve("game")
    expect({ probe.lib.z.id, probe.lib.game.id, ms.save.get("name"), probe.saved }).to_equal { "lib", "lib" }
  end)
end)

it("reads a global that the game does not have as nil", function(t)
  modder.install(t, { a = [[probe.found = { ms.mod.globals("game").DEBUG, true }]] })
  expect(probe.found).to_equal { nil, true }
end)
