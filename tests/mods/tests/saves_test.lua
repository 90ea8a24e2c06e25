-- Saved data, the game's and each mod's. Mods are installed with t:edit.

local modder = require("support.modder")
local ms = require("moonstage")
local probe = require("probe")

local save = ms.save
local NUMBERS = { 0, 1, -1, 0.1, 1 / 3, 2 ^ 53, 5e-324, 1.7976931348623157e308, math.huge, -math.huge }
local STRINGS =
  { "", " ", "}", "{", '"', "\\", "\\41", "\n", "\r\n", "\0", "é", "\237\160\128", "true", "nan", "1" }

local function random_value(depth)
  local kind = math.random(depth > 0 and 8 or 5)
  if kind == 1 then
    return NUMBERS[math.random(#NUMBERS)]
  elseif kind == 2 then
    return (math.random() - 0.5) * 10 ^ math.random(-300, 300)
  elseif kind == 3 then
    return STRINGS[math.random(#STRINGS)]
  elseif kind == 4 then
    return (
      ("x"):rep(math.random(12)):gsub(".", function()
        return string.char(math.random(0, 255))
      end)
    )
  elseif kind == 5 then
    return math.random(2) == 1
  end
  local made = {}
  for index = 1, math.random(0, 6) do
    made[kind == 6 and index or random_value(0)] = random_value(depth - 1)
  end
  return made
end

it("gives back random values under random keys", { seed = 5 }, function()
  for _ = 1, 1000 do
    local key, value = tostring(random_value(0)), random_value(3)
    save.set(key, value)
    expect(save.get(key)).to_equal(value)
  end
end)

it("keeps -0, nan and false", function()
  save.set("odd", { -1 / math.huge, 0 / 0 })
  save.set("off", false)
  local odd = save.get("odd")
  expect({ 1 / odd[1], odd[2] ~= odd[2], save.get("off", true), save.get("absent", 7) }).to_equal {
    -math.huge,
    true,
    false,
    7,
  }
end)

it("copies in and out, and takes a table twice", function()
  local list = { 1 }
  save.set("bag", { list, list })
  list[1], save.get("bag")[1][1] = 2, 3
  expect(save.get("bag")).to_equal { { 1 }, { 1 } }
end)

it("refuses what is no data with its path, and keeps the old value", { save = { bag = 1 } }, function(t)
  local cycle = {}
  cycle.self = cycle
  for _, value in ipairs {
    print,
    cycle,
    t.scene,
    t.scene:find("hero").image,
    coroutine.create(function() end),
    { [{}] = 1 },
    ms.by { x = 1, duration = 1 },
    t.scene:after(1, print),
    ms.sprite,
  } do
    expect(function()
      save.set("bag", { items = { 1, { ["a b"] = value } } })
    end).to_fail('bag.items[2]["a b"]')
  end
  expect(save.get("bag")).to_be(1)
  expect(function()
    save:get("bag")
  end).to_fail("with a dot")
end)

it("nests 100 deep and no more", function()
  local nest = {}
  for _ = 2, 100 do
    nest = { nest }
  end
  save.set("nest", nest)
  expect(save.get("nest")).to_equal(nest)
  expect(function()
    save.set("nest", { nest })
  end).to_fail("100 deep")
end)

it("refuses more than 16 MB", function()
  expect(function()
    save.set("big", ("x"):rep(2 ^ 24 + 1))
  end).to_fail("16 MB")
end)

it("lists, removes and clears keys", { save = { b = 1, a = 2, c = 3 } }, function()
  save.set("c", nil)
  expect(save.keys()).to_equal { "a", "b" }
  save.clear()
  expect(save.keys()).to_equal {}
end)

it("keeps slots apart, whatever their names", function()
  local names = { "%41", "../up", "A", "a", "con", "mods", "é\n" }
  for _, name in ipairs(names) do
    save.slot(name).set("name", name)
  end
  save.flush()
  expect(save.slots()).to_equal(names)
  for _, name in ipairs(names) do
    expect(save.slot(name).get("name")).to_be(name)
  end
  expect(function()
    save.slot("")
  end).to_fail("1 to 64")
end)

it("deletes a slot, which can be used again", function()
  local slot = save.slot("one")
  slot.set("a", 1)
  save.flush()
  save.delete("one")
  expect({ save.slots(), slot.keys() }).to_equal { {}, {} }
  slot.set("b", 2)
  expect({ save.slots(), slot.keys() }).to_equal { { "one" }, { "b" } }
end)

describe("migration", function()
  local OLD = { save = { gold = 1 } }
  local function double(data)
    data.gold = data.gold * 2
  end

  it("runs each step once, in order", OLD, function()
    save.migrate { double }
    expect(save.get("gold")).to_be(2)
    save.migrate {
      double,
      function(data)
        return { coins = data.gold + 1 }
      end,
    }
    expect({ save.get("coins"), save.keys() }).to_equal { 3, { "coins" } }
  end)

  it("leaves a new save alone", function()
    save.migrate { double }
    save.set("gold", 1)
    expect(save.get("gold")).to_be(1)
  end)

  it("keeps the data when a step fails", OLD, function()
    save.migrate {
      double,
      function()
        error("oops")
      end,
    }
    expect(function()
      save.get("gold")
    end).to_fail("oops")
    save.migrate { double }
    expect(save.get("gold")).to_be(2)
  end)

  it("refuses a newer release's save", OLD, function()
    save.migrate { double }
    save.get("gold")
    save.migrate {}
    expect(function()
      save.set("gold", 0)
    end).to_fail("newer")
  end)
end)

describe("a mod's data", function()
  local EXPOSE = "probe[ms.mod.id] = function() return ms.save end"
  before_each(function(t)
    modder.install(t, { a = EXPOSE, b = EXPOSE })
  end)

  it("is its own", { save = { gold = 1 } }, function()
    probe.a().set("gold", 2)
    expect(probe.b().keys()).to_equal {}
    probe.b().clear()
    expect(function()
      probe.b().delete("default")
    end).to_fail("only the game")
    expect({ save.get("gold"), probe.a().get("gold") }).to_equal { 1, 2 }
  end)

  it("stays while it is off, and the player is told", function(t)
    probe.a().set("gold", 2)
    modder.disable(t, "a")
    save.set("gold", 1)
    save.flush()
    expect(table.concat(t:toasts())).to_contain("mod a")
    modder.enable(t, "a")
    expect(probe.a().get("gold")).to_be(2)
  end)

  it("is migrated by a release that is enabled in mid-play", function(t)
    probe.a().set("gold", 1)
    modder.disable(t, "a")
    modder.install(t, { a = "ms.save.migrate { function(data) data.gold = data.gold + 1 end } " .. EXPOSE })
    modder.enable(t, "a")
    expect(probe.a().get("gold")).to_be(2)
  end)

  it("is read by its file when it is enabled again", function(t)
    modder.install(t, { c = [[rules.gold = ms.save.get("gold", 0) ]] .. EXPOSE })
    probe.c().set("gold", 5)
    modder.disable(t, "c")
    modder.enable(t, "c")
    expect(require("rules").gold).to_be(5)
  end)

  it("is written by a ms.save that its file kept in a local", function(t)
    modder.install(
      t,
      { c = [[local slot = ms.save.slot("one") ]] .. modder.in_play [[slot.set("gold", 5)]] .. EXPOSE }
    )
    t:step()
    expect(probe.c().slot("one").get("gold")).to_be(5)
  end)

  it("is 1 MB at most", function()
    local half = ("x"):rep(6e5)
    probe.a().set("one", half)
    probe.a().set("one", half .. "x")
    expect(function()
      probe.a().set("two", half)
    end).to_fail("1 MB")
    probe.b().set("two", half)
  end)
end)

describe("a reload", function()
  it("does not repeat what the build saves", function(t)
    modder.replace(
      t,
      "scripts/main.lua",
      "return scene",
      [[ms.save.set("runs", ms.save.get("runs", 0) + 1) return scene]]
    )
    local runs = save.get("runs")
    modder.replace(t, "scripts/rules.lua", "return 10", "return 11")
    modder.enable(t, "fivefold")
    expect(save.get("runs")).to_be(runs)
  end)

  it("does not put a build's value over one from play", function(t)
    save.set("gold", 5)
    save.slot("one").set("gold", 6)
    modder.replace(
      t,
      "scripts/main.lua",
      "return scene",
      [[ms.save.set("gold", 0) ms.save.delete("one") return scene]]
    )
    t:step(11)
    expect({ save.get("gold"), save.slot("one").get("gold") }).to_equal { 5, 6 }
  end)

  it("does not move what the build placed from a save", { save = { x = 5 } }, function(t)
    modder.replace(t, "scripts/main.lua", "x = 50", [[x = ms.save.get("x")]])
    local hero = t.scene:find("hero")
    expect(hero.x).to_be(5)
    save.set("x", 100)
    hero.x = 200
    modder.replace(t, "scripts/rules.lua", "return 10", "return 11")
    expect(hero.x).to_be(200)
  end)

  it("takes a new migration", { save = { gold = 1 } }, function(t)
    modder.replace(
      t,
      "scripts/main.lua",
      "return game",
      "ms.save.migrate { function(data) data.gold = data.gold + 1 end } return game"
    )
    expect(save.get("gold")).to_be(2)
  end)
end)
