local media = require("media")
local ms = require("moonstage")

local MODDED = { mods = { "repaint" } }

for _, file in ipairs { "images/quarters.webp", "images/hero.aseprite", "atlases/lights.json" } do
  it("overrides " .. file, MODDED, function(t)
    media.sprite(t, ms.load.image(file))
    expect(media.quarters(t)).to_be("YYYY")
  end)
end

it("overrides the image of a map's tileset, which reloads", MODDED, function(t)
  media.tilemap(t, ms.load.tilemap("maps/level.tmx"))
  expect(media.at(t, 4, 4)).to_be("Y")
  t:edit("mods/repaint/assets/tilesets/tiles.png")
  expect(media.at(t, 4, 4)).to_be("G")
end)

it("overrides a map, which finds the game's tileset", MODDED, function()
  expect(ms.load.tilemap("maps/spare.tmx").properties.modded).to_be_true()
end)

it("overrides a sound and music", MODDED, function(t)
  expect(ms.load.sound("sounds/sine.flac").duration).to_be_near(0.05)
  ms.audio.play_music(ms.load.music("sounds/sine.flac"))
  expect(media.peak((t:mix(0.05)))).to_be_near(0.25, 0.01)
end)
