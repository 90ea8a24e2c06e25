local graphics = require("graphics")
local ms = require("moonstage")

local function plain(text)
  return tostring(ms.markup(text))
end

describe("a span", function()
  it("has its own size, on the line's baseline", function(t)
    local text = graphics.text(t.scene, { spans = { "a", { "a", font_size = 16, color = "red" }, "a" } })
    expect({ text.width, text.height }).to_equal { 32, 16 }
    expect({ graphics.row(t, 1, 2, 4, 8), graphics.row(t, 1, 12, 4, 8) }).to_equal { ".RR.", "WRRW" }
  end)

  it("has its own font, which may be a bitmap one", function(t)
    local bitmap = ms.load.font("fonts/text.fnt")
    local narrow = graphics.font("narrow.otf")
    local text = graphics.text(t.scene, { spans = { "a", { "A", font = bitmap }, { "aa", font = narrow } } })
    expect(text.width).to_be(24)
    expect(graphics.row(t, 1, 6, 3, 8)).to_match("^W[^.]W$")
  end)

  it("shows an image, which counts as one character and is revealed in its turn", function(t)
    local text = graphics.text(t.scene, {
      spans = { "a", ms.load.image("images/quarters.png", { filter = "nearest" }), "a" },
      color = "magenta",
    })
    expect({ text.width, text.length, text.text, graphics.quarters(t, 8, 1) }).to_equal { 24, 3, "aa", "RGBW" }
    text.reveal = 1
    expect(graphics.quarters(t, 8, 1)).to_be("....")
  end)

  it("keeps its font and image loaded", function(t)
    local image = ms.load.image("images/quarters.png")
    local text = graphics.text(t.scene, { spans = { { image = image, font_size = 16 } } })
    ms.load.unload(image)
    expect({ image.loaded, text.width }).to_equal { true, 16 }
  end)

  it("is laid out again when its font is saved", function(t)
    local text = graphics.text(t.scene, { spans = { "a", { "aa", font = graphics.font("narrow.otf") } } })
    t:edit("assets/fonts/narrow.otf", t:read("assets/fonts/latin.ttf"))
    expect(text.width).to_be(24)
  end)

  it("is put in visual order in a right-to-left line", function(t)
    local font = graphics.font("arabic.ttf", "latin.ttf")
    graphics.text(t.scene, {
      font = font,
      spans = {
        { "ا ", color = "red", scale = 1 },
        { "a", color = "blue", font_size = 8 },
        { " ا", color = "#00ff00" },
      },
    })
    expect(graphics.row(t, 1, 7, 5, 8)).to_be("G.B.R")
  end)

  it("waves and shakes in the picture alone", function(t)
    local text =
      graphics.text(t.scene, { y = 16, spans = { { "a", wave = 1 }, " ", { "a", shake = 0.5 }, " a" } })
    local pictures = {}
    for _ = 1, 4 do
      t:step(7)
      pictures[graphics.picture(t)] = true
      expect({ text.width, text.height, graphics.row(t, 33, 16, 1), graphics.row(t, 33, 23, 1) }).to_equal {
        40,
        8,
        "W",
        "W",
      }
    end
    local count = 0
    for _ in pairs(pictures) do
      count = count + 1
    end
    expect(count).to_be(4)
  end)

  it("wraps and aligns as plain text does, whatever the spans", function(t)
    math.randomseed(3)
    local font, pieces =
      graphics.font("latin.ttf", "cjk.ttf"), { "a", "bc", "def", " ", " ", "\n", "开", "始", "ghijklmno" }
    for _ = 1, 60 do
      local spans, whole = {}, ""
      for index = 1, math.random(1, 9) do
        local piece = pieces[math.random(#pieces)]
        piece = whole:find("^%s*$") and "a" or whole:find("%s$") and piece:gsub("^%s", "x") or piece
        spans[index], whole = { piece, font_size = math.random(2) == 1 and 8 or nil }, whole .. piece
      end
      spans[#spans + 1], whole = { "z", scale = 1 }, whole .. "z"
      local width, align = 8 * math.random(3, 8), ({ "left", "right" })[math.random(2)]
      local seen = {}
      for index, content in ipairs { { text = whole }, { spans = spans } } do
        content.font, content.width, content.align = font, width, align
        local text = graphics.text(t.scene, content)
        seen[index] = { whole, width, text.height, align == "left" and graphics.picture(t) }
        text:destroy()
      end
      expect(seen[2]).to_equal(seen[1])
    end
  end)

  it("shows a hyphen where it breaks at a soft one", function(t)
    local text = t.scene:add(ms.text { spans = { { "moon\u{ad}light", font_size = 20 } }, width = 70 })
    expect(text.height).to_be(50)
    local width = ms.measure_text(ms.markup("[size=20]moon\u{ad}light"), { width = 70 })
    expect(width).to_be_near(ms.measure_text("moon-", { font_size = 20 }), 0.5)
  end)

  it("survives any bytes, cut anywhere", function(t)
    math.randomseed(8)
    local text = t.scene:add(ms.text { width = 40 })
    local bytes = "aé\u{301}\r\n\u{2028}\u{85}مر ب\u{202e}👨\u{200d}👩\xff\u{ad}\t\0"
    for _ = 1, 300 do
      local spans = {}
      for index = 1, math.random(0, 5) do
        local first = math.random(#bytes)
        spans[index] =
          { bytes:sub(first, first + math.random(0, 9)), font_size = math.random(8, 10), wave = true }
      end
      text.spans = spans
      expect(text.height > 0 and text.height < 1000).to_be_true()
    end
    t:pixel(0, 0)
  end)

  it("is refused with its place", function(t)
    local text = t.scene:add(ms.text {})
    for problem, span in pairs {
      ["spans[1].font_size"] = { "a", font_size = 0 },
      ["load.image"] = { image = "coin.png" },
      ["both a text and an image"] = { "a", image = ms.load.image("images/yellow.png") },
      ["spans[1].frame"] = { image = ms.load.image("images/yellow.png"), frame = 2 },
      ['did you mean "shake"'] = { "a", shak = true },
    } do
      expect(function()
        text.spans = { span }
      end).to_fail(problem)
    end
  end)
end)

describe("markup", function()
  it("becomes spans", function(t)
    ms.text_styles.gold = { color = "#ffc857", scale = 2 }
    local text =
      t.scene:add(ms.text { text = ms.markup("a[gold]b[size=50%][b]c[/gold]d[/][/]e[color=red]f") })
    expect(text.spans).to_equal {
      { "a" },
      { "b", color = "#ffc857", scale = 2 },
      { "c", color = "#ffc857", scale = 1, font = "bold" },
      { "d", scale = 0.5, font = "bold" },
      { "e" },
      { "f", color = "red" },
    }
  end)

  it("leaves alone what is no tag", function()
    for _, text in ipairs {
      "[Enter]",
      "[/b]",
      "[color=nope]",
      "[size=0]",
      "[]",
      "[",
      "a]",
      "{x}",
      "[b c]",
      "[frame=1]",
    } do
      expect(plain(text)).to_be(text)
    end
    expect(plain("[[b] [b]x")).to_be("[b] x")
  end)

  it("keeps any inserted string as text", function(t)
    math.randomseed(5)
    local pieces, text =
      { "[", "]", "[b]", "[/b]", "[/]", "[[", "{name}", "%1", "b", "=", "[color=red]" },
      t.scene:add(ms.text {})
    for _ = 1, 300 do
      local name = ""
      for _ = 1, math.random(5) do
        name = name .. pieces[math.random(#pieces)]
      end
      text.text = ms.markup(
        "[b]{inner}[/b][{name}]",
        { name = name, inner = ms.markup("{name}", { name = "\2" .. name .. "\1\3" }) }
      )
      expect(text.spans).to_equal { { name, font = "bold" }, { "[" .. name .. "]" } }
    end
  end)

  it("follows a style that changes", function(t)
    ms.text_styles.hot = { color = "red" }
    graphics.text(t.scene, { text = ms.markup("[hot]a") })
    ms.text_styles.hot = { color = "blue" }
    t:step()
    expect(graphics.at(t, 1, 4)).to_be("B")
  end)

  it("is drawn by a brush", function(t)
    t.scene:on("draw", function(_, brush)
      brush.font = graphics.font("latin.ttf")
      brush:text(ms.markup("a[color=red]a"), 0, 0)
    end)
    t:step()
    expect(graphics.row(t, 1, 4, 2, 8)).to_be("WR")
  end)

  it("is quick with many tags, and bounded with many values", function()
    expect(plain(("[b]"):rep(30000))).to_have_length((30000 - 32) * 3)
    expect(plain(("[a"):rep(50000))).to_have_length(100000)
    expect(#tostring(ms.markup(("{a}"):rep(30000), { a = ("x"):rep(100000) }))).to_be_at_most(100000)
  end)
end)

describe("the default font", function()
  local SETTINGS = '[mods]\ndisabled = ["repaint"]\n[text]\nfont = ["fonts/latin.ttf", "fonts/cjk.ttf"]'

  it("serves texts, widgets and measuring, even those that are already there", function(t)
    local text = t.scene:add(ms.text { text = "a开", font_size = 8 })
    local label = t.scene:add(ms.label { text = "a开", theme = { font_size = 8 } })
    t:edit("runtime.toml", SETTINGS)
    t:step()
    expect({ text.width, label.width, (ms.measure_text("a开")) }).to_equal { 16, 16, 32 }
  end)

  it("is the fallback of the other fonts", function(t)
    t:edit("runtime.toml", SETTINGS)
    graphics.text(t.scene, { text = "开", font = graphics.font("narrow.otf") })
    expect(graphics.heights(t, 1)).to_be("6")
    expect(ms.measure_text("开", { font = "bold", font_size = 8 })).to_be(8)
  end)

  it("outlives the first scene, and reloads", function(t)
    t:edit("runtime.toml", SETTINGS)
    ms.director.replace("main")
    t:step(2)
    local text = t.scene:add(ms.text { text = "aa", font_size = 8 })
    expect(text.width).to_be(16)
    t:edit("assets/fonts/latin.ttf", t:read("assets/fonts/narrow.otf"))
    expect(text.width).to_be(8)
  end)

  it("must be there, and cannot be a bitmap font", function(t)
    for file, problem in pairs {
      ["text.fnt"] = "cannot be a bitmap font",
      ["latn.ttf"] = "did you mean assets/fonts/latin.ttf",
    } do
      expect(function()
        t:edit("runtime.toml", '[text]\nfont = "fonts/' .. file .. '"')
      end).to_fail(problem)
    end
  end)
end)

it("takes a thumbnail that a save can hold", function(t)
  graphics.box(t.scene, "red", 0, 0, t.scene.width / 2, t.scene.height)
  t:resize(t.scene.width * 3, t.scene.height)
  ms.save.set("picture", ms.save.thumbnail(16))
  t:resize(t.scene.width, t.scene.height)
  t.scene:children()[1]:destroy()
  local image = ms.load.thumbnail(ms.save.get("picture"), { filter = "nearest" })
  graphics.sprite(t, image)
  expect({ math.max(image.width, image.height), graphics.row(t, 1, 1, 4, 4) }).to_equal { 16, "RR.." }
  expect(function()
    graphics.sprite(t, ms.load.thumbnail("a picture"))
  end).to_fail("cannot load the thumbnail")
end)
