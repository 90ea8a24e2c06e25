local author = require("support.author")
local ms = require("moonstage")

for format, text in pairs {
  json = '{ "orc": { "hp": <<3|5>>, "gold": 1 } }',
  toml = "[orc]\nhp = <<3|5>>\ngold = 1",
} do
  it("merges a saved " .. format .. " file as it does a table", function(t)
    local game, save = author.start(t, {
      top = ('game.kinds = ms.load.%s "kinds.%s"'):format(format, format),
      scene = 'scene:add(ms.rect { name = "orc", width = game.kinds.orc.hp })',
      ["assets/kinds." .. format] = text,
    })
    local orc = game.kinds.orc
    orc.gold, orc.seen = 9, true
    save()
    expect(orc).to_equal { hp = 5, gold = 9, seen = true }
    expect(t.scene:find("orc").width).to_be(5)
  end)
end

it("keeps what play wrote in a record when a row is inserted above it", function(t)
  local game, save = author.start(t, {
    top = 'game.items = ms.load.csv "items.csv"',
    ["assets/items.csv"] = "name,price\n<<|bow,7\n>>axe,3\npin,1\n",
  })
  game.items[1].sold = true
  save()
  expect(game.items).to_equal {
    { name = "bow", price = 7 },
    { name = "axe", price = 3, sold = true },
    { name = "pin", price = 1 },
  }
end)

it("follows a folder's list, a text, io.open and dofile", function(t)
  local game, save = author.start(t, {
    top = [[
      game.names, game.motto = ms.load.list "levels", ms.load.text "motto.txt"
      game.raw, game.rules = io.open("assets/motto.txt"):read("*a"), dofile "rules.lua"]],
    ["assets/levels/a.json"] = "1",
    ["assets/levels/b.json"] = "<<|2>>",
    ["assets/motto.txt"] = "<<old|new>>",
    rules = "return { maker = function() return function() return <<1|2>> end end }",
  })
  local made_in_play = game.rules.maker()
  t.scene.data.made = made_in_play
  save()
  expect({ game.names, game.motto, game.raw, t.scene.data.made() }).to_equal {
    { "a.json", "b.json" },
    "new",
    "new",
    2,
  }
end)

it("plays on with the old data while the file has a mistake", function(t)
  local game, save = author.start(t, {
    top = 'game.tuning = ms.load.json "tuning.json"',
    ["assets/tuning.json"] = '{\n"speed": <<1|2,|3>>\n}',
  })
  expect(save).to_fail("assets/tuning.json:3:")
  expect({ game.tuning.speed, ms.load.json("tuning.json").speed }).to_equal { 1, 1 }
  save()
  expect(game.tuning.speed).to_be(3)
end)

it("merges the data of a module that play required", function(t)
  local _, save = author.start(t, {
    late = 'return require("moonstage").load.json "late.json"',
    ["assets/late.json"] = '{ "a": <<1|2>>, "b": 1 }',
  })
  local late = require("late")
  late.b = 5
  save()
  expect(late).to_equal { a = 2, b = 5 }
end)

it("keeps each record's state under its id when rows move and all values change", function(t)
  local game, save = author.start(t, {
    top = 'game.units = ms.load.csv "units.csv"',
    ["assets/units.csv"] = "id,hp\n<<rat,1\nbat,2|elk,1\nrat,5\nbat,6|bat,1\nelk,5\nrat,6>>",
  })
  for _ = 1, 2 do
    for _, unit in ipairs(game.units) do
      unit.was = unit.id
    end
    save()
    expect(game.units[3].was).to_be(game.units[3].id)
  end
  expect(game.units[1]).to_equal { id = "bat", hp = 1, was = "bat" }
end)
