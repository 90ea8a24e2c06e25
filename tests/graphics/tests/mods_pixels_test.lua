local graphics = require("graphics")
local ms = require("moonstage")

local MODDED = { mods = { "repaint" } }

for _, file in ipairs { "images/quarters.webp", "images/hero.aseprite", "atlases/lights.json" } do
  it("overrides " .. file, MODDED, function(t)
    graphics.sprite(t, ms.load.image(file))
    expect(graphics.quarters(t)).to_be("YYYY")
  end)
end

it("overrides the image of a map's tileset, which reloads", MODDED, function(t)
  graphics.tilemap(t, ms.load.tilemap("maps/level.tmx"))
  expect(graphics.at(t, 4, 4)).to_be("Y")
  t:edit("mods/repaint/assets/tilesets/tiles.png")
  expect(graphics.at(t, 4, 4)).to_be("G")
end)

it("overrides a map, which finds the game's tileset", MODDED, function()
  expect(ms.load.tilemap("maps/spare.tmx").properties.modded).to_be_true()
end)
