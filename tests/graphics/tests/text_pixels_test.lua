local expect_even_fade = require("fading")
local graphics = require("graphics")
local ms = require("moonstage")

local FAMILY = "👨\u{200d}👩\u{200d}👧"

---As `graphics.row`, but the layers of a colour glyph may lose a little to rounding.
local function colors(t, x, y, count, step)
  local names = { ["100"] = "R", ["010"] = "G", ["001"] = "B", ["111"] = "W" }
  return (
    graphics.row(t, x, y, count, step):gsub("%((%x+)%)", function(digits)
      return names[digits:gsub("..", { fd = "1", fe = "1", ff = "1", ["00"] = "0" })]
    end)
  )
end

it("draws a TTF and a CFF OTF", function(t)
  local text = graphics.text(t.scene, { text = "a b", color = "red" })
  expect({ graphics.row(t, 0, 4, 12, 2), text.width, text.height }).to_equal { "RRR.....RRR.", 24, 8 }
  text.font = graphics.font("narrow.otf")
  expect({ graphics.row(t, 0, 6, 12), text.width }).to_equal { "RRR.....RRR.", 12 }
end)

it("takes each character from the first font that has it", function(t)
  local text =
    graphics.text(t.scene, { text = "开a", font = graphics.font("cjk.ttf", "latin.ttf", "narrow.otf") })
  expect(graphics.heights(t, 2)).to_be("68")
  text.font = graphics.font("cjk.ttf", "narrow.otf", "latin.ttf")
  expect(graphics.heights(t, 2)).to_be("64")
  text.font = graphics.font("narrow.otf", "latin.ttf", "cjk.ttf")
  expect(graphics.heights(t, 2)).to_be("64")
end)

it("shows a box for what no font has", function(t)
  graphics.text(t.scene, { text = "a开" })
  expect(graphics.heights(t, 2)).to_match("^8[1-8]$")
end)

it("wraps CJK between ideographs, but not inside a word or before a full stop", function(t)
  -- Ideographs are white, the word's letters red, and full stops green.
  local stop = { "。", color = "#00ff00" }
  local text = graphics.text(t.scene, {
    font = graphics.font("narrow.otf", "cjk.ttf"),
    spans = { "按 ", { "Start", color = "red" }, " 开始游戏", stop, "然后继续", stop },
  })
  for width = 32, 96, 4 do
    text.width = width
    local lines = {}
    for half = 0, 1 do
      text.x = -64 * half
      for line = 1, text.height / 8 do
        lines[line] = (lines[line] or "") .. graphics.row(t, 1, line * 8 - 2, 16 - half * 8, 4)
      end
    end
    local all = table.concat(lines, "|")
    expect((all:gsub("[.|]", ""):gsub("WW", "w"):gsub("GG", "g"))).to_be("wRRRRRwwwwgwwwwg")
    expect(all).to_contain("RRRRR")
    expect(all).never.to_contain("|G")
    for index, line in ipairs(lines) do
      local used = #line:gsub("%.+$", "") * 4
      expect(used).to_be_at_most(width)
      -- The most that must stay together is the word, with its space.
      expect(used).to_be_greater_than(index < #lines and width - 24 or 0)
    end
  end
end)

for _, fonts in ipairs { { "latin.ttf", "arabic.ttf" }, { "arabic.ttf", "latin.ttf" } } do
  it("joins and orders Arabic beside Latin, with " .. fonts[1] .. " first", function(t)
    local text =
      graphics.text(t.scene, { text = "HP 12 مرحبا بكم", font = graphics.font(unpack(fonts)) })
    local left = graphics.heights(t, 8)
    text.x = -64
    -- 3 is an initial form, 4 a medial and 5 a final one.
    expect({ left .. graphics.heights(t, 8), text.width }).to_equal { "8808805430543530", 120 }
  end)
end

it("starts Arabic at the right, and reveals it from there", function(t)
  local text = graphics.text(
    t.scene,
    { text = "بكم", font = graphics.font("arabic.ttf"), width = 40, align = "start" }
  )
  expect(graphics.heights(t, 5)).to_be("00543")
  text.reveal = 1
  expect(graphics.heights(t, 5)).to_be("00003")
end)

it("draws a family emoji as one coloured cluster between letters", function(t)
  local font = graphics.font("latin.ttf", "emoji.ttf")
  local text = graphics.text(t.scene, { text = "a" .. FAMILY .. "b", font = font, color = "yellow" })
  expect({ colors(t, 1, 4, 7, 4), text.length, text.width }).to_equal { "YYRGYY.", 3, 24 }
  text.reveal = 2
  expect(colors(t, 1, 4, 7, 4)).to_be("YYRG...")
  text.text, text.reveal = "👨👩", nil
  expect(colors(t, 1, 4, 5, 4)).to_be("BBBB.")
end)

it("fades an emoji, and gives it a shadow of the shadow's colour", function(t)
  local font = graphics.font("latin.ttf", "emoji.ttf")
  local text = graphics.text(t.scene, { text = FAMILY, font = font, shadow_y = 10, shadow_color = "white" })
  text.alpha = 0.5
  expect((t:pixel(1, 4))).to_be_near(128, 2)
  text.alpha = 1
  expect(colors(t, 1, 14, 2, 5)).to_be("WW")
end)

for name, word in pairs { composed = "café", decomposed = "cafe\u{301}" } do
  it("reveals a " .. name .. " café in four steps", function(t)
    local text = graphics.text(t.scene, { text = word })
    expect(text.length).to_be(4)
    for count = 0, 4 do
      text.reveal = count
      expect({ graphics.heights(t, 5), text.width }).to_equal { ("8"):rep(count) .. ("0"):rep(5 - count), 32 }
    end
  end)
end

it("draws half of a character as a replacement mark", function(t)
  graphics.text(t.scene, { text = ("café"):sub(1, 4) .. "s" })
  expect(graphics.heights(t, 6)).to_be("888380")
end)

it("joins a character that spans cut in two", function(t)
  graphics.text(t.scene, { spans = { "a\xc3", "\xa9", { "b", color = "red" } } })
  expect(graphics.row(t, 1, 7, 4, 8)).to_be("WWR.")
end)

it("reveals by a modifier, over lines", function(t)
  local text = graphics.text(t.scene, { text = "ab\ncd", reveal = 0 })
  text:run(ms.to { reveal = text.length, duration = 0.5 })
  t:step(13)
  expect(graphics.points(t, 1, 4, 9, 4, 1, 12, 9, 12)).to_be("WW..")
  t:step(17)
  expect(graphics.points(t, 1, 4, 9, 4, 1, 12, 9, 12)).to_be("WWWW")
end)

it("colours spans, until the text is set", function(t)
  local text = graphics.text(t.scene, { color = "blue", spans = { "é", { "b\r\nc", color = "red" }, 1 } })
  expect({ graphics.points(t, 1, 4, 9, 4, 1, 12, 9, 12), text.text }).to_equal { "BRRB", "éb\r\nc1" }
  text.text = "abc"
  expect(graphics.row(t, 1, 4, 3, 8)).to_be("BBB")
end)

for _, file in ipairs { "latin.ttf", "text.fnt" } do
  it("outlines, shadows and aligns " .. file, function(t)
    -- A bitmap font takes colours by tinting, so its page must be white.
    local page =
      '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><path d="M0 0h6v8H0z" fill="#fff"/></svg>'
    t:edit {
      ["assets/fonts/white.svg"] = page,
      ["assets/fonts/text.fnt"] = graphics.replace("page0.png", "white.svg"),
    }
    local font = graphics.font(file)
    local text = graphics.text(t.scene, { text = "A", font = font, x = 8, y = 8, color = "red" })
    text.outline, text.outline_color = 2, "white"
    expect(graphics.row(t, 5, 12, 12)).to_be(".WWRRRRRRWW.")
    text.outline, text.shadow_x, text.shadow_y, text.shadow_color = 0, 3, 2, "white"
    expect(graphics.row(t, 7, 12, 11) .. graphics.points(t, 12, 17, 15, 9)).to_be(".RRRRRRWWW.W.")
    text:destroy()

    text = graphics.text(t.scene, { text = "A A AAAA", font = font, width = 40, color = "red" })
    for align, row in pairs { left = "R.R..", center = ".R.R.", right = "..R.R", justify = "R...R" } do
      text.align = align
      expect(align .. graphics.row(t, 1, 4, 5, 8)).to_be(align .. row)
    end
  end)
end

for _, file in ipairs { "text.fnt", "xml.fnt", "binary.fnt" } do
  it("draws " .. file .. " from two pages, with kerning and a stand-in", function(t)
    local text = graphics.add(t.scene, "text", { text = "ABAé\nB", font = ms.load.font("fonts/" .. file) })
    expect(graphics.row(t, 1, 4, 15, 2) .. graphics.points(t, 1, 9, 1, 10)).to_be("RRRGGG.RRR.BBB..G")
    expect({ text.font_size, text.width, text.height }).to_equal { 8, 30, 20 }
  end)
end

describe("text stays sharp", function()
  it("under the camera's zoom", function(t)
    graphics.text(t.scene, { text = "a", x = 29, y = 28 })
    t.scene.camera.zoom = 6
    t:step()
    expect(graphics.row(t, 12, 32, 4) .. graphics.row(t, 48, 32, 4)).to_be("..WWWW..")
  end)

  it("on a dense screen", function(t)
    graphics.text(t.scene, { text = "a", x = 1 })
    t:resize(256, 256, 4)
    t:step()
    expect(graphics.row(t, 2, 16, 4) .. graphics.row(t, 26, 16, 4)).to_be("..WWWW..")
  end)

  it("when it is pixel art", function(t)
    for _, file in ipairs { "latin.ttf", "text.fnt" } do
      local font = ms.load.font("fonts/" .. file, { size = 8, filter = "nearest" })
      local text = graphics.text(t.scene, { text = "A", font = font, x = 4, scale = 5, color = "red" })
      expect(graphics.row(t, 2, 16, 4) .. graphics.row(t, 32, 16, 4)).to_be("..RRRR..")
      text:destroy()
    end
  end)
end)

describe("fading text", function()
  local function label(parent, properties)
    properties.text, properties.x, properties.y = "AB", 32, 32
    properties.font, properties.font_size = properties.font or "bold", 32
    properties.outline_color, properties.shadow_color = "#ff0000", "#00ff00"
    properties.color = properties.color or "#0000ff"
    return parent:add(ms.text(properties))
  end

  for name, properties in pairs {
    ["its outline"] = { outline = 3 },
    ["its shadow"] = { shadow_x = 2, shadow_y = 2 },
    ["both, turned and half revealed"] = { outline = 2, shadow_x = 3, rotation = 20, reveal = 1 },
  } do
    it("hides what it covers of " .. name, function(t)
      expect_even_fade(t, label(t.scene, properties))
    end)
  end

  it("hides its outline when a parent fades it", function(t)
    local parent = t.scene:add(ms.entity {})
    label(parent, { outline = 3 })
    expect_even_fade(t, parent)
  end)

  it("hides the shifted copies of a pixel font", function(t)
    expect_even_fade(t, label(t.scene, { outline = 1, font = ms.load.font("bold", { filter = "nearest" }) }))
  end)

  it("hides the shifted copies of a bitmap font", function(t)
    expect_even_fade(t, label(t.scene, { outline = 1, font = graphics.font("text.fnt"), color = "#ffffff" }))
  end)
end)

describe("a line that breaks at a soft hyphen", function()
  local function looks(t, hyphen, align)
    local text = graphics.text(t.scene, {
      spans = { { "moon" .. hyphen, color = "#ff0000" }, "light" },
      font = "mono",
      font_size = 14,
      width = 56,
      align = align,
    })
    local rows = {}
    for y = 4, 24 do
      rows[#rows + 1] = graphics.row(t, 0, y, 56)
    end
    text:destroy()
    return rows
  end

  for _, align in ipairs { "left", "center", "right" } do
    it("looks as with a typed hyphen, in its span's colour, aligned " .. align, function(t)
      expect(looks(t, "\u{ad}", align)).to_equal(looks(t, "-", align))
    end)
  end
end)

it("the shadow of outlined letters is no darker where they overlap", function(t)
  t.scene.background = "#ffffff"
  t.scene:add(
    ms.text { text = "HH", font = "bold", font_size = 20, x = 32, y = -20, outline = 4, shadow_y = 52 }
  )
  for x = 20, 44 do
    expect((t:pixel(x, 32))).to_be_near(102, 3)
  end
end)

it("outlined text that is added does not jump as it begins to fade", function(t)
  local look = { text = "I", font = "bold", font_size = 60, x = 32, y = 32, outline = 3, blend = "add" }
  look.color, look.outline_color, look.alpha = "#0000ff", "#ff0000", 0.99
  t.scene:add(ms.text(look))
  expect((t:pixel(32, 32))).to_be_near(252, 3)
end)
