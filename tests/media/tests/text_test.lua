local media = require("media")
local ms = require("moonstage")

it("measures text as its entity does", function()
  for _, font in ipairs { "sans", "mono", media.font("narrow.otf", "cjk.ttf"), media.font("text.fnt") } do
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
    local options = { font = media.font(file), letter_spacing = 2, line_height = 2 }
    local short, long = ms.measure_text("AA", options), ms.measure_text("AAA", options)
    expect({ long - short, select(2, ms.measure_text("A\nA\nA", options)) }).to_equal { 10, 48 }
  end)

  it("gives a line to what follows the last newline in " .. file, function()
    expect((select(2, ms.measure_text("A\n", { font = media.font(file), line_height = 1 })))).to_be(16)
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
  local text = media.text(t.scene, { text = "ab" })
  text:run(ms.to { font_size = 16, duration = 0.5 })
  t:step(15)
  expect(text.width).to_be_near(24, 0.01)
end)

it("wraps again as a modifier narrows it", function(t)
  local text = media.text(t.scene, { text = "ab cd", width = 64 })
  text:run(ms.to { width = 20, duration = 0.1 })
  t:step(10)
  expect({ text.width, text.height }).to_equal { 20, 16 }
end)
