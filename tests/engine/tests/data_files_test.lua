local ms = require "moonstage"

local function load_from(t, name, text, options)
  t:edit("assets/" .. name, text)
  return ms.load[name:match("%.(%a+)$"):gsub("txt", "text")](name, options)
end

local function refuses(t, name, text, message)
  expect(function()
    load_from(t, name, text)
  end).to_fail(message)
end

local function utf16(text)
  return "\255\254" .. text:gsub(".", "%0\0")
end

describe("load.text", function()
  it("gives the same text whichever system saved it", function(t)
    for _, saved in ipairs { "a\nb\n", "a\r\nb\r\n", "a\rb\r", "\239\187\191a\nb\n", utf16("a\r\nb\r\n") } do
      expect(load_from(t, "a.txt", saved)).to_be("a\nb\n")
    end
  end)

  it("names the line that is not UTF-8", function(t)
    refuses(t, "a.txt", "tea\ncaf\233\n", "assets/a.txt:2: this is not UTF-8")
  end)

  it("refuses a file over the limit", function(t)
    refuses(t, "a.txt", ("a"):rep(32 * 2 ^ 20 + 1), "over 32 MB")
  end)
end)

describe("load.json", function()
  it("gives new tables for each call", function(t)
    local first =
      load_from(t, "a.json", '{ "list": [1, null, 2.5e3], "none": null, "text": "\\u00e9\\n", "no": false }')
    expect(first).to_equal { list = { 1, nil, 2500 }, text = "é\n", no = false }
    first.list[1] = 9
    expect(ms.load.json("a.json").list[1]).to_be(1)
  end)

  for text, message in pairs {
    ['{\n"a": 1,\n}'] = "a.json:3: trailing comma",
    ['{\n"a": 1\n"b": 2 }'] = "is a comma missing",
    ['{\n// why\n"a": 1 }'] = "JSON has no comments",
    ["{ 'a': 1 }"] = "straight double quotes",
    ['{ "a": “b” }'] = "straight double quotes",
    ["{ a: 1 }"] = "put it in double quotes",
    ['{ "a":\194\1601 }'] = "U+00A0",
    ['{ "a": "c:\\games" }'] = "write a backslash",
    ['{ "a": [1'] = "not closed",
    [" \n"] = "a.json:1: it is empty",
    [("["):rep(128)] = "nested 127 deep",
  } do
    it("explains " .. text:sub(1, 20):gsub("\n", " "), function(t)
      refuses(t, "a.json", text, message)
    end)
  end

  it("takes the deepest nesting that it documents, and a wide object", function(t)
    expect(ms.json.encode(load_from(t, "a.json", ("["):rep(127) .. ("]"):rep(127)))).to_be(
      ("["):rep(127) .. ("]"):rep(127)
    )
    local wide = {}
    for index = 1, 30000 do
      wide["key" .. index] = { index }
    end
    expect(load_from(t, "a.json", ms.json.encode(wide)).key30000).to_equal { 30000 }
  end)
end)

describe("load.toml", function()
  it("gives tables, and dates as text", function(t)
    local text = 'day = 2026-01-02\nrange = inf\n[[waves]]\ncount = 3\n[[waves]]\nnames = ["a"]'
    expect(load_from(t, "a.toml", text)).to_equal {
      day = "2026-01-02",
      range = math.huge,
      waves = { { count = 3 }, { names = { "a" } } },
    }
  end)

  it("names the line of a mistake", function(t)
    refuses(t, "a.toml", "a = 1\nb = oak\n", "assets/a.toml:2:")
    refuses(t, "a.toml", "a = " .. ("["):rep(5000), "assets/a.toml:1:")
  end)
end)

describe("load.csv", function()
  local RECORDS = {
    { id = "007", name = "Axe, dull", weight = 1.5, price = 1200, rare = false },
    { id = 12, name = 'The "Pin"', weight = -0.25, rare = true },
  }
  local PLAIN = 'id,name,weight,price,rare\n007,"Axe, dull",1.5,1200,FALSE\n12,"The ""Pin""",-0.25,,TRUE\n'
  local GERMAN = 'id;name;weight;price;rare\n007;Axe, dull;1,5;1200;false\n12;"The ""Pin""";-0,25;;true\n'

  for name, text in pairs {
    ["commas"] = PLAIN,
    ["semicolons and decimal commas"] = GERMAN,
    ["semicolons and points"] = GERMAN:gsub("(%d),(%d)", "%1.%2"),
    ["tabs"] = GERMAN:gsub(";", "\t"),
    ["thousands"] = PLAIN:gsub("1200", '"1,200"'),
    ["thousands with points"] = GERMAN:gsub("1200", "1.200"),
    ["a BOM and CRLF"] = "\239\187\191" .. PLAIN:gsub("\n", "\r\n"),
    ["UTF-16"] = utf16((GERMAN:gsub(";", "\t"))),
    ["empty rows and columns"] = "\n,,,,,\n" .. PLAIN:gsub("\n", ",,\n\n,,,,,,\n"),
    ["a title"] = "Weapons of the north\n\n" .. PLAIN,
    ["a padded title"] = "Weapons, all;;;;\n2026;;;;\n" .. GERMAN,
    ["a sep line"] = "sep=;\n" .. GERMAN,
    ["spaces"] = GERMAN:gsub("id;name;", "id ; name ; "):gsub(";1,5;", "; 1,5 ;"),
  } do
    it("gives the same records with " .. name, function(t)
      expect(load_from(t, "a.csv", text)).to_equal(RECORDS)
    end)
  end

  it("keeps as text what a number would change", function(t)
    local cells = { "007", "+44", "12345678901234567890", "1e999", "0x10", "nan", "5%", "1.2.3", "-", " a " }
    local records = load_from(t, "a.csv", 'cell\n"' .. table.concat(cells, '"\n"') .. '"')
    for index, cell in ipairs(cells) do
      expect(records[index].cell).to_be(cell)
    end
  end)

  it("takes a line break inside quotes, a short row, and a header alone", function(t)
    expect(load_from(t, "a.csv", 'a,b\r\n"x\r\ny",1\r\nz')).to_equal { { a = "x\ny", b = 1 }, { a = "z" } }
    expect(load_from(t, "a.csv", "a,b\n")).to_equal {}
  end)

  for text, message in pairs {
    ['a,b\nx,"1,5"'] = 'a.csv:2: "1,5" in the column "b" may have',
    ["a;b\n\nx;1.200"] = 'a.csv:3: "1.200" in the column "b" may have',
    ["a,b\n1,2\n\n3,4,5"] = 'a.csv:4: "5" is in column 3, which has no name',
    ["Saved,today\na,b,c\n1,2,3"] = "delete that line if it is a title",
    ["weight\n1,5\n2,5"] = "a.csv:2: this may be the header",
    ["line\nWelcome\nHello,world\nBye"] = "a.csv:3: this may be the header",
    ["line\nA\nB\nHello;world"] = "a.csv:4: this may be the header",
    ["name\nSmith; J\nDoe; K"] = "if the file has one column",
    ["version;price\n1.2;1,500"] = '"1,500" in the column "price" may have',
    ["a\tb\tc\n1.250\t2,5\t1.5"] = '"1.250" in the column "a" may have',
    ["a,b,a\n1,2,3"] = 'columns 1 and 3 are both named "a"',
    ['a,b\n1,2\n3,"x\n5,6'] = "a.csv:3: a quote is not closed",
    ["a,b\n1,2\na,b"] = "a.csv:3: this repeats the header",
    ["\n\n"] = "it is empty",
    ["PK\3\4"] = "export it as CSV",
  } do
    it("says that " .. message, function(t)
      refuses(t, "a.csv", text, message)
    end)
  end

  it("takes options for what is ambiguous", function(t)
    local text = 'a,b\n10,"1,500"'
    expect(load_from(t, "a.csv", text, { decimal = "," })).to_equal { { a = 10, b = 1.5 } }
    expect(load_from(t, "a.csv", text, { decimal = "." })).to_equal { { a = 10, b = 1500 } }
    expect(load_from(t, "a.csv", text, { text = { "a", "b" } })).to_equal { { a = "10", b = "1,500" } }
    expect(load_from(t, "a.csv", "a\n1,5\n2,5", { separator = ";" })).to_equal { { a = 1.5 }, { a = 2.5 } }
    expect(function()
      ms.load.csv("a.csv", { separator = ";", text = { "aa" } })
    end).to_fail('no column "aa"')
  end)
end)

describe("load.list", function()
  before_each(function(t)
    t:edit {
      ["assets/levels/b.json"] = "1",
      ["assets/levels/B.json"] = "1",
      ["assets/levels/a.json"] = "1",
      ["assets/levels/.DS_Store"] = "1",
      ["assets/levels/~$a.csv"] = "1",
      ["assets/levels/extra/deep/c.json"] = "1",
      ["assets/levels/unused/deep/.gitkeep"] = "",
    }
  end)

  it("gives files or folders in byte order", function()
    expect(ms.load.list("levels")).to_equal { "B.json", "a.json", "b.json" }
    expect(ms.load.list("levels/", { folders = true })).to_equal { "extra" }
    expect(ms.load.list("")).to_contain("island.png")
    expect(ms.load.list("sounds")).to_equal {}
  end)

  for folder, message in pairs {
    level = "did you mean assets/levels?",
    Levels = "letter case",
    ["island.png"] = "it is a file",
    ["assets/levels"] = "leave that out",
    ["../scripts"] = "must stay inside",
  } do
    it("refuses " .. folder, function()
      expect(function()
        ms.load.list(folder)
      end).to_fail(message)
    end)
  end
end)

describe("ms.json", function()
  it("writes sorted keys, whole numbers and nulls for holes", function()
    expect(ms.json.encode { b = { 1, nil, 0.1 }, a = 'say "hi"\n', c = {}, d = 2 ^ 53 }).to_be(
      '{"a":"say \\"hi\\"\\n","b":[1,null,0.1],"c":[],"d":9007199254740992}'
    )
    expect(ms.json.encode { [50] = 1 }).to_be("[" .. ("null,"):rep(49) .. "1]")
    expect(ms.json.encode({ a = { true } }, { indent = true })).to_be('{\n  "a": [\n    true\n  ]\n}')
  end)

  it("gives back any value that it writes", function()
    math.randomseed(3)
    local function any(depth)
      local choice, made = math.random(depth > 3 and 4 or 6), {}
      for index = 1, choice > 4 and math.random(0, 4) or 0 do
        made[choice == 5 and index or utf8.char(math.random(0, 0x2fff)) .. index] = any(depth + 1)
      end
      local number = (math.random() - 0.5) * 10 ^ math.random(-300, 300)
      return ({ number, math.random(-9, 9), utf8.char(math.random(0, 0xd7ff), 34), number > 0, made, made })[choice]
    end
    for _ = 1, 500 do
      local value = { any(0) }
      expect(ms.json.decode(ms.json.encode(value, { indent = math.random(0, 2) }))).to_equal(value)
    end
  end)

  it("refuses what JSON cannot hold, and says where it is", function(t)
    local cycle, huge = {}, { ("x"):rep(1000) }
    cycle.self = cycle
    for _ = 1, 40 do
      huge = { huge, huge }
    end
    for message, value in pairs {
      ["value.a[2] as JSON: it is a function"] = { a = { 1, print } },
      ["only finite numbers"] = { 0 / 0 },
      ["contains itself"] = cycle,
      ["an entity"] = { t.scene },
      ["not UTF-8"] = "\255",
      ["must be a list"] = { 1, a = 2 },
      ["convert other keys"] = { [0.5] = 1 },
      ["over 32 MB"] = huge,
    } do
      expect(function()
        ms.json.encode(value)
      end).to_fail(message)
    end
    expect(function()
      ms.json.decode("[1,\n2,]")
    end).to_fail("line 2")
  end)
end)
