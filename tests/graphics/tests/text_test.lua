local graphics = require("graphics")
local ms = require("moonstage")

it("measures text as its entity does", function()
  for _, font in ipairs { "sans", "mono", graphics.font("narrow.otf", "cjk.ttf"), graphics.font("text.fnt") } do
    for _, text in ipairs { "", "AB", "AB A\nB\n", "开始 AB AB AB مرحبا" } do
      for _, options in ipairs { {}, { font_size = 21, letter_spacing = 2 }, { width = 40, line_height = 2 } } do
        options.font = font
        local width, height = ms.measure_text(text, options)
        options.text = text
        local entity = ms.text(options)
        expect(height).to_be(entity.height)
        expect(width)[options.width and "to_be_at_most" or "to_be"](entity.width)
      end
    end
  end
end)

for _, file in ipairs { "latin.ttf", "text.fnt" } do
  it("spaces the letters and lines of " .. file, function()
    local options = { font = graphics.font(file), letter_spacing = 2, line_height = 2 }
    local short, long = ms.measure_text("AA", options), ms.measure_text("AAA", options)
    expect({ long - short, select(2, ms.measure_text("A\nA\nA", options)) }).to_equal { 10, 48 }
  end)

  it("gives a line to what follows the last newline in " .. file, function()
    expect((select(2, ms.measure_text("A\n", { font = graphics.font(file), line_height = 1 })))).to_be(16)
  end)
end

it("falls back on a built-in font, by name or at last", function()
  local function width(fallback)
    return (ms.measure_text("iii", { font = ms.load.font("fonts/cjk.ttf", { fallback = fallback }) }))
  end
  expect(width()).to_be((ms.measure_text("iii")))
  expect(width("mono")).to_be((ms.measure_text("iii", { font = "mono" })))
end)

it("lays text out again as a modifier grows it", function(t)
  local text = graphics.text(t.scene, { text = "ab" })
  text:run(ms.to { font_size = 16, duration = 0.5 })
  t:step(15)
  expect(text.width).to_be_near(24, 0.01)
end)

it("wraps again as a modifier narrows it", function(t)
  local text = graphics.text(t.scene, { text = "ab cd", width = 64 })
  text:run(ms.to { width = 20, duration = 0.1 })
  t:step(10)
  expect({ text.width, text.height }).to_equal { 20, 16 }
end)

describe("a soft hyphen", function()
  local function size(text, width, font)
    return { ms.measure_text(text, { font = font or "mono", font_size = 20, width = width }) }
  end

  it("takes no room where the line does not break", function()
    expect(size("star\u{ad}dust")).to_equal(size("stardust"))
    expect(size("star\u{ad}dust\u{ad}", 500)).to_equal(size("stardust", 500))
  end)

  it("takes a hyphen's room where it does", function()
    expect(size("comet\u{ad}tail", 90)).to_equal(size("comet-\ntail", 90))
  end)

  it("gives way to an earlier one if its hyphen would not fit", function()
    -- Six letters fit, so "abcdef-" does not.
    expect(size("abcd\u{ad}ef\u{ad}g", 75)).to_equal(size("abcd-\nefg", 75))
  end)

  it("shows a bitmap font's own hyphen", function(t)
    local hyphen = "char id=45 x=0 y=0 width=3 height=1 xoffset=0 yoffset=4 xadvance=4 page=0 chnl=15\n"
    t:edit("assets/fonts/dashed.fnt", t:read("assets/fonts/text.fnt") .. hyphen)
    local font = graphics.font("dashed.fnt")
    expect(size("AAA\u{ad}AA", 80, font)).to_equal(size("AAA-\nAA", 80, font))
    expect(size("AAA\u{ad}AA", nil, font)).to_equal(size("AAAAA", nil, font))
  end)
end)

for _, name in ipairs { "sans", "mono", "latin.ttf", "text.fnt" } do
  it("does not wrap " .. name .. " at its own width, at any size and spacing", { seed = 3 }, function()
    local font = name:find(".", 1, true) and graphics.font(name, name == "latin.ttf" and "cjk.ttf" or nil)
      or name
    for _, text in ipairs { "A BAB AB", "To AVA, office", "AB A\nB AB BA", "开始 A\u{ad}B B" } do
      for _ = 1, 20 do
        local options =
          { font = font, font_size = 6 + math.random() * 50, letter_spacing = math.random() * 4 - 1 }
        local width, height = ms.measure_text(text, options)
        options.text, options.width = text, width
        expect(ms.text(options).height).to_be(height)
      end
    end
  end)
end

it("keeps a width that is set to the measured one, as the text and its size change", function(t)
  local text = graphics.text(t.scene, { text = "ab cd" })
  text.width = 40
  text.text = "ab cd ef"
  expect({ text.width, text.height }).to_equal { 40, 16 }
  text.text, text.font_size = "a", 16
  expect({ text.width, text.height }).to_equal { 40, 16 }
end)

it("shows no hyphen for a soft one before the space that a line breaks at", function()
  local options = { font = "mono", width = 50 }
  expect((ms.measure_text("AAAA\u{ad} AAA", options))).to_be((ms.measure_text("AAAA AAA", options)))
end)
