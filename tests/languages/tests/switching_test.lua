local ms = require("moonstage")

local function shown(t)
  return t.scene:find("text").text .. " " .. t.scene:find("button").text
end

for system, wanted in pairs { ["ar-EG"] = "ar", pt_PT = "pt", fr = "en" } do
  it("starts in " .. wanted .. " on a system in " .. system, { language = system }, function()
    expect(ms.language.current).to_be(wanted)
  end)
end

it("changes what is on screen, mirrors it, and says so once", function(t)
  local heard, text, button = {}, t.scene:find("text"), t.scene:find("button")
  ms.on("language_changed", function(e)
    heard[#heard + 1] = e.language
  end)
  local width = text.width
  ms.language.current = "ar"
  expect({ shown(t), text.width ~= width, ms.language.direction }).to_equal { "العب العب", true, "rtl" }
  t:step(2)
  expect({ heard, button.x > 0, ms.input.name_of("space") }).to_equal { { "ar" }, true, "مسافة" }
  ms.language.current = nil
  t:step()
  expect({ shown(t), text.width, button.x < 0 }).to_equal { "Play Play", width, true }
end)

it("leaves alone a text that has been given a string since", function(t)
  t.scene:find("text").text = "Mine"
  ms.language.current = "pt"
  expect(shown(t)).to_be("Mine Jogar")
end)

it("lists the languages by their own names", function()
  expect(ms.language.available).to_equal {
    { value = "ar", text = "العربية" },
    { value = "en", text = "English" },
    { value = "pt", text = "pt" },
    { value = "pt-BR", text = "pt-BR" },
  }
  expect(function()
    ms.language.current = "Japanese"
  end).to_fail("a tag such as")
end)

describe("a reload", function()
  it("applies a saved, a new and a deleted file, in the language that play chose", function(t)
    ms.language.current = "fr"
    t:step()
    t:edit("assets/languages/fr.ftl", "play = Jouer")
    expect(shown(t)).to_be("Jouer Jouer")
    local width = t.scene:find("button").width
    t:edit("assets/languages/fr.ftl", "play = Commencer la partie")
    t:step()
    expect(t.scene:find("button").width).to_be_greater_than(width + 50)
    t:edit("assets/languages/fr.ftl", false)
    expect(shown(t)).to_be("Play Play")
  end)

  it("changes no hash for an edit with no effect", function(t)
    ms.language.current = "ar"
    t:step()
    local hash = t:hash()
    t:edit("scripts/main.lua", "-- A comment.\n" .. t:read("scripts/main.lua"))
    t:step(0)
    expect(t:hash()).to_be(hash)
    t:edit("scripts/main.lua", (t:read("scripts/main.lua"):gsub('tr%("play', 'tr("sword')))
    expect(shown(t)).to_be("sword sword")
  end)
end)

it("is rewound", function(t)
  t:step(2)
  t.scene:after(0, function()
    ms.language.current = "ar"
  end)
  t:step(3)
  t:rewind(4)
  expect(shown(t)).to_be("Play Play")
end)

it("stays live through a saved game", function(t)
  t.scene:add(ms.text { name = "saved", text = ms.tr("found", { name = "A", item = ms.tr("play") }) })
  ms.save.set("game", ms.save.capture(t.scene))
  t.scene:find("saved"):destroy()
  expect(ms.save.restore(t.scene, ms.save.get("game"))).to_equal {}
  ms.language.current = "pt"
  expect(t.scene:find("saved").text).to_be("A found Jogar")
end)

describe("a mod with no code", function()
  it("brings a language with its font, and takes them away", { language = "zh-CN" }, function(t)
    ms.mod.enable("chinese")
    t:step(2)
    expect({ shown(t), t.scene:find("text").width }).to_equal { "开始 开始", 32 }
    ms.mod.disable("chinese")
    t:step(2)
    expect({ shown(t), ms.measure_text("开始") < 32 }).to_equal { "Play Play", true }
  end)

  it("replaces single messages, and lends its font to other languages", { mods = { "chinese" } }, function(t)
    expect({ tostring(ms.tr("login")), shown(t), (ms.measure_text("游戏")) }).to_equal {
      "Sign in",
      "Play Play",
      32,
    }
  end)
end)

it("chooses the nearest of several relatives", function(t)
  for _, tag in ipairs { "sr", "sr-Latn", "es-ES", "es-419", "nb", "he" } do
    t:edit("assets/languages/" .. tag .. ".ftl", "play = " .. tag)
  end
  for wanted, chosen in pairs {
    ["sr-Latn-RS"] = "sr-Latn",
    ["sr-RS"] = "sr",
    ["es-MX"] = "es-419",
    no = "nb",
    iw = "he",
  } do
    ms.language.current = wanted
    expect(ms.language.current).to_be(chosen)
  end
end)
