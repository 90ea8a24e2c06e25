local graphics = require("graphics")
local ms = require("moonstage")

for _, file in ipairs { "quarters.png", "palette.png", "quarters.webp", "quarters.bmp" } do
  it("draws " .. file, function(t)
    graphics.sprite(t, ms.load.image("images/" .. file))
    expect(graphics.quarters(t)).to_be("RGBW")
  end)
end

it("turns a JPEG upright", function(t)
  graphics.sprite(t, ms.load.image("images/turned.jpg"))
  expect((t:pixel(1, 1))).to_be_near(255, 8)
  expect((select(2, t:pixel(1, 1)))).to_be_near(0, 8)
  expect((select(3, t:pixel(1, 6)))).to_be_near(255, 8)
end)

it("knows a misnamed picture by its contents", function(t)
  t:edit("assets/wrong.png", t:read("assets/images/quarters.webp"))
  graphics.sprite(t, ms.load.image("wrong.png"))
  expect(graphics.quarters(t)).to_be("RGBW")
end)

it("clears the colour key in that image alone", function(t)
  graphics.sprite(t, ms.load.image("images/quarters.bmp", { color_key = "#00ff00" }))
  graphics.sprite(t, ms.load.image("images/quarters.bmp")).x = 8
  expect(graphics.quarters(t) .. graphics.quarters(t, 8)).to_be("R.BWRGBW")
end)

it("draws an SVG sharply at the size asked for", function(t)
  local image = ms.load.image("images/badge.svg", { width = 64 })
  expect({ image.width, image.height }).to_equal { 64, 32 }
  expect(ms.load.image("images/badge.svg").width).to_be(4)
  expect(ms.load.image("images/badge.svg", { width = 8, height = 20 }).height).to_be(20)
  graphics.sprite(t, image)
  expect(graphics.at(t, 15, 31) .. graphics.at(t, 16, 31) .. graphics.at(t, 16, 32)).to_be("RB.")
end)

for _, file in ipairs { "images/lights.gif", "images/lights.webp", "atlases/lights.json" } do
  it("plays " .. file .. " with its own durations", function(t)
    local sheet, seen = ms.load.sheet(file, {}), ""
    expect(sheet.frames).to_be(3)
    graphics.sprite(t, sheet):animate {}
    for _, ticks in ipairs { 5, 2, 16, 2, 3 } do
      t:step(ticks)
      seen = seen .. graphics.at(t, 4, 4)
    end
    expect(seen).to_be("RGGBR")
  end)
end

describe("an Aseprite file", function()
  local function frames(t, file)
    local sprite, seen = graphics.sprite(t, ms.load.sheet("images/" .. file .. ".aseprite")), {}
    for frame = 1, sprite.image.frames do
      sprite.frame = frame
      seen[frame] = graphics.quarters(t)
    end
    return table.concat(seen, " ")
  end

  for _, case in ipairs {
    { "repeats a linked cel", "hero", "RRRR .G.G .G.G" },
    { "leaves out hidden layers and groups, and blends by a cel's opacity", "layers", "R(7f0080)R(7f0080)" },
    { "crops cels that hang over the canvas", "overhang", "R... ...G" },
    { "orders cels by their z-index", "z_index", "RRRR" },
    { "sees through the transparent index", "indexed", "RRRR" },
    { "may be grey", "grey", string.rep("(808080)", 4) },
  } do
    it(case[1], function(t)
      expect(frames(t, case[2])).to_be(case[3])
    end)
  end
end)
