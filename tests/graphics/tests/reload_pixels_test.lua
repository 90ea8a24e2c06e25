local graphics = require("graphics")
local ms = require("moonstage")

local replace = graphics.replace

for _, file in ipairs { "quarters.webp", "quarters.bmp", "lights.gif", "hero.aseprite" } do
  it("reloads " .. file .. " while it animates", function(t)
    graphics.sprite(t, ms.load.image("images/" .. file)):animate {}
    t:step(8)
    t:edit("assets/images/" .. file, t:read("assets/images/yellow.png"))
    t:step(30)
    expect(graphics.quarters(t)).to_be("YYYY")
  end)
end

it("reloads an SVG at its size", function(t)
  graphics.sprite(t, ms.load.image("images/badge.svg", { width = 32 }))
  t:edit("assets/images/badge.svg", replace("blue", "yellow"))
  expect(graphics.at(t, 31, 15)).to_be("Y")
end)

it("reloads an atlas and its page", function(t)
  graphics.sprite(t, ms.load.sheet("atlases/lights.json"))
  t:edit("assets/atlases/lights.json", replace('"x": 0', '"x": 16'))
  expect(graphics.at(t, 4, 4)).to_be("B")
  t:edit("assets/atlases/lights.png", t:read("assets/images/yellow_strip.png"))
  expect(graphics.at(t, 4, 4)).to_be("Y")
end)

it("reloads a particle's image", function(t)
  t.scene:add(ms.particles { image = ms.load.image("images/quarters.png"), speed = 0, rate = 0 }):burst(1)
  t:step()
  t:edit("assets/images/quarters.png", t:read("assets/images/yellow.png"))
  expect(graphics.at(t, 1, 1)).to_be("Y")
end)

describe("a map", function()
  local level
  before_each(function(t)
    level = graphics.tilemap(t, ms.load.tilemap("maps/level.tmx"))
    level:set_tile("ground", 1, 0, 4)
    t:step()
    expect(graphics.at(t, 4, 4)).to_be("G")
  end)

  it("reloads, and keeps changed tiles", function(t)
    t:edit("assets/maps/level.tmx", replace("1,1,1,1", "2,2,2,2"))
    expect(graphics.at(t, 4, 4) .. graphics.quarters(t, 8)).to_be("MRGBW")
  end)

  it("keeps changed tiles in their layer when another comes before it", function(t)
    t:edit("assets/maps/level.tmx", replace("<layer", '<objectgroup name="new"/><layer'))
    expect(graphics.quarters(t, 8)).to_be("RGBW")
  end)

  it("takes a new size", function(t)
    t:edit("assets/maps/level.tmx", graphics.tmx(graphics.layer("1,1,2,1,1,2", "", 3, 2), { width = 3 }))
    expect({ level.width, graphics.at(t, 22, 4) }).to_equal { 24, "M" }
  end)

  it("follows its tileset to another image, and then that image", function(t)
    t:edit("assets/tilesets/tiles.tsx", replace("tiles.png", "../images/yellow_strip.png"))
    expect(graphics.at(t, 4, 4)).to_be("Y")
    t:edit("assets/images/yellow_strip.png", t:read("assets/tilesets/tiles.png"))
    expect(graphics.at(t, 4, 4)).to_be("G")
  end)

  it("survives the loss of a tile that a script has set", function(t)
    t:edit("assets/tilesets/tiles.png", t:read("assets/images/yellow.png"))
    t:step()
    expect(graphics.at(t, 4, 4)).to_be("Y")
  end)

  it("outlasts a half-saved file", function(t)
    local whole = t:read("assets/maps/level.tmx")
    expect(t:edit("assets/maps/level.tmx", whole:sub(1, 150))[1]).to_contain("level.tmx")
    expect(graphics.at(t, 4, 4)).to_be("G")
    t:edit("assets/maps/level.tmx", (whole:gsub("1,1,1,1", "2,2,2,2")))
    expect(graphics.at(t, 4, 4)).to_be("M")
  end)
end)
