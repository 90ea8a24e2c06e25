local ms = require("moonstage")

local function say(id, values)
  return tostring(ms.tr(id, values))
end

local function in_english(t, source, values)
  t:edit("assets/languages/en/more.ftl", source)
  return say("made", values)
end

it("follows each language's plural rules", function()
  local function forms(...)
    local all = {}
    for index, count in ipairs { ... } do
      all[index] = say("coins", { count = count })
    end
    return table.concat(all, ", ")
  end
  expect(forms(0, 1, 2, 1.5, -1)).to_be("no coins, one coin, 2 coins, 1.5 coins, one coin")
  ms.language.current = "ar"
  expect(forms(0, 1, 2, 3, 11, 100, 103)).to_be("zero, one, two, few, many, other, few")
end)

it("chooses a form by the number as it is shown, and prefers the number's own variant", function(t)
  local source = [[
made = { NUMBER($n, maximumFractionDigits: 0)->
   [ 7 ] lucky
   [one] one, { $who ->
      [ann] hers
     *[other] theirs
   }
  *[other] { NUMBER($n, type: "ordinal") ->
      [two] { $n }nd
     *[other] { $n }th
   }
}]]
  for n, text in pairs { [7] = "lucky", [1.2] = "one, hers", [102] = "102nd", [112] = "112th" } do
    expect(in_english(t, source, { n = n, who = "ann" })).to_be(text)
  end
end)

it("takes any number that it accepts", function()
  for _, count in ipairs { 0.1 + 0.2, 1 / 3, 1e-30, -1e15, 123456789.123456789, 5e-324, 1e-5 / 3 } do
    expect(say("coins", { count = count })).to_match("^[-%d,.]+ coins$")
  end
  expect(function()
    ms.tr("coins", { count = 0 / 0 })
  end).to_fail("count must be a number")
end)

it("writes numbers as the language does", function(t)
  expect(say("amount", { count = 1234567.8912 })).to_be("1,234,567.891")
  local source =
    'made = { NUMBER($n, useGrouping: "false", minimumFractionDigits: 2) } { NUMBER($m, minimumIntegerDigits: 2) }'
  expect(in_english(t, source .. ' { NUMBER($p, style: "percent") }', { n = 2027, m = 5, p = 0.256 })).to_be(
    "2027.00 05 26%"
  )
  ms.language.current = "pt"
  expect(say("amount", { count = 12345.5 })).to_be("12.345,5")
end)

it("has terms, attributes, ordinals and selectors", function(t)
  expect({ say("only-english"), say("login.tooltip") }).to_equal { "Welcome to Moonstage", "With your name" }
  local source =
    'made = { NUMBER($n, type: "ordinal") ->\n [two] nd\n *[other] th\n} { $on ->\n [true] yes\n *[false] no\n}'
  expect(in_english(t, source, { n = 22, on = true })).to_be("nd yes")
end)

it("falls back on a relative, and then on the game's own language", { language = "pt-BR" }, function()
  expect({ ms.language.current, say("login"), say("play"), say("only-english") }).to_equal {
    "pt-BR",
    "Acessar",
    "Jogar",
    "Welcome to Moonstage",
  }
  expect({ ms.language:has("sword"), ms.language:has("shield") }).to_equal { true, false }
end)

it("keeps a player's name as text, and a phrase's markup", function(t)
  local text =
    t.scene:add(ms.text { text = ms.tr("found", { name = "[b]{ $item }\1", item = ms.tr("sword") }) })
  expect(text.spans).to_equal { { "[b]{ $item } found " }, { "sword", font = "bold" } }
end)

it("isolates only a value of the other direction", function()
  expect(say("found", { name = "نور", item = "it" })).to_be("\u{2068}نور\u{2069} found it")
  expect(say("found", { name = "a\u{2069}\u{202e}", item = "" })).to_be("\u{2068}a\u{202e}\u{2069} found ")
  ms.language.current = "ar"
  expect(say("found", { name = "Bob", item = "سيف" })).to_be("\u{2068}Bob\u{2069} وجد سيف")
end)

it("treats equal phrases as one, and joins them as strings", function()
  expect(ms.tr("coins", { count = 2 }) == ms.tr("coins", { count = 2 })).to_be_true()
  expect(ms.tr("coins", { count = 2 }) == ms.tr("coins", { count = "2" })).to_be(false)
  expect("<" .. ms.tr("play") .. 1).to_be("<Play1")
end)

it("reads files as people save them", function(t)
  for _, source in ipairs {
    "\u{feff}made = a\r\n  b\r\n",
    "made = a\r  b",
    "\255\254" .. ("made = a\n b"):gsub(".", "%0\0"),
  } do
    expect(in_english(t, source)).to_be("a\nb")
  end
end)

it("refuses a file with a mistake at its line, and keeps the old strings", function(t)
  for source, problem in pairs {
    ["a = 1\nplay now = Go"] = "en.ftl:2: .*write id = text",
    ["play = { $n ->\n  [one] a\n  [other] b\n}"] = "en.ftl:4: .*%*%[other%]",
    ["play = { $n -> [one] a *[other] b }"] = "en.ftl:1: each variant needs a line",
    ["play = { $n ->\n  [one] a\n *[other] b"] = "en.ftl:3: .*close the variants",
    ["play = { $имя }"] = "en.ftl:1: .*keeps its name",
    ["play = a\n\tb"] = "en.ftl:2: .*not tabs",
    ["play =\n  [b]a"] = "en.ftl:.*cannot begin with %[",
    ["play = caf\233"] = "en.ftl:1: this is not UTF%-8",
    ["play = " .. ("{"):rep(100000)] = "en.ftl:1: .*nested",
  } do
    expect(select(2, pcall(t.edit, t, "assets/languages/en.ftl", source))).to_match(problem)
    expect(t.scene:find("text").text).to_be("Play")
  end
end)
