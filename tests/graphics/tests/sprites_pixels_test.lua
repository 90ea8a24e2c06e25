local graphics = require("graphics")
local ms = require("moonstage")

local function quarters(options)
  options.filter = options.filter or "nearest"
  return ms.load.image("images/quarters.png", options)
end

it("flips a sprite in its place, and not its children", function(t)
  local sprite = graphics.sprite(t, quarters {})
  graphics.box(sprite, "yellow", 10, 0, 4)
  sprite.flip_x = true
  expect(graphics.quarters(t) .. graphics.at(t, 11, 1)).to_be("GRWBY")
  sprite.flip_y = true
  expect(graphics.quarters(t)).to_be("WBGR")
  sprite.flip_x = false
  expect(graphics.quarters(t)).to_be("BWRG")
end)

describe("a repeating image", function()
  it("tiles its sprite, and scrolls either way", function(t)
    local sprite =
      graphics.add(t.scene, "sprite", { image = quarters { wrap = "repeat" }, width = 20, height = 12 })
    expect(graphics.row(t, 1, 1, 6, 4) .. graphics.points(t, 1, 5, 1, 9, 1, 13)).to_be("RGRGR.BR.")
    sprite.scroll_x = 2
    expect(graphics.row(t, 0, 1, 8)).to_be("RRGGGGRR")
    sprite.scroll_x, sprite.scroll_y = -8e9 - 2, 4
    expect(graphics.row(t, 0, 1, 8)).to_be("WWBBBBWW")
    sprite:run(ms.by { scroll_y = 4, duration = 0.1 })
    t:step(6)
    expect(graphics.row(t, 0, 1, 8)).to_be("GGRRRRGG")
  end)

  it("shows no seam, and nothing of the frames beside it", function(t)
    local sheet = ms.load.sheet("atlases/lights.png", { columns = 3, wrap = "repeat" })
    graphics.add(
      t.scene,
      "sprite",
      { image = sheet, frame = 2, width = 64, height = 64, scroll_x = 0.4, scale = 1.3 }
    )
    expect(graphics.row(t, 0, 10, 64)).to_be(("G"):rep(64))
  end)
end)

describe("a nine-slice", function()
  local SVG =
    [[<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><path d="M0 0h8v8H0z" fill="red"/>
    <path d="M1 2h4v2H1z" fill="blue"/></svg>]]

  for _, case in ipairs {
    { "panel.svg", SVG, { borders = { 1, 2, 3, 4 } } },
    { "panel.atlas", "panel.svg\npanel\nbounds:0,0,8,8\nsplit:1,3,2,4\n", {} },
    {
      "panel.json",
      '{"frames":{"a":{"frame":{"x":0,"y":0,"w":8,"h":8},"scale9Borders":{"x":1,"y":2,"w":4,"h":2}}},"meta":{"image":"panel.svg"}}',
      {},
    },
  } do
    it("keeps the borders of " .. case[1], function(t)
      t:edit { ["assets/panel.svg"] = SVG, ["assets/" .. case[1]] = case[2] }
      case[3].filter = "nearest"
      local sprite =
        graphics.add(t.scene, "sprite", { image = ms.load.image(case[1], case[3]), width = 40, height = 30 })
      expect(graphics.points(t, 0, 9, 1, 9, 36, 9, 37, 9, 39, 9, 40, 9)).to_be("RBBRR.")
      expect(graphics.points(t, 9, 1, 9, 2, 9, 25, 9, 26, 9, 29, 9, 30)).to_be("RBBRR.")
      sprite.flip_x = true
      expect(graphics.row(t, 1, 9, 3)).to_be("RRB")
      sprite.width = 3
      expect(graphics.row(t, 0, 9, 4)).to_be("RRR.")
    end)
  end
end)

it("averages fine stripes with mipmaps", function(t)
  local stripes = ""
  for x = 0, 63, 8 do
    stripes = stripes .. string.format("M%d 0h2v64h-2z", x)
  end
  local svg = '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"><path d="%s" fill="red"/></svg>'
  t:edit("assets/stripes.svg", svg:format(stripes))
  local sprite = graphics.sprite(t, ms.load.image("stripes.svg", { mipmaps = true }))
  expect(graphics.row(t, 0, 4, 4)).to_be("RR..")
  sprite.scale = 1 / 8
  expect((t:pixel(3, 3))).to_be_near(64, 4)
end)

describe("an atlas's pivot", function()
  local TRIM = '"trimmed":true,"spriteSourceSize":{"x":1,"y":2,"w":4,"h":5},"sourceSize":{"w":12,"h":10}'
  local PIVOT = ',"pivot":{"x":0.25,"y":0.8}}'

  before_each(function(t)
    local frames = {
      '"trimmed":{"frame":{"x":13,"y":1,"w":4,"h":5},' .. TRIM .. PIVOT,
      '"rotated":{"frame":{"x":18,"y":1,"w":4,"h":5},"rotated":true,' .. TRIM .. PIVOT,
    }
    t:edit(
      "assets/atlases/pivot.json",
      '{"frames":{' .. table.concat(frames, ",") .. '},"meta":{"image":"page.png"}}'
    )
  end)

  local function looks(t, properties)
    local sprite, seen = t.scene:add(ms.sprite(properties)), {}
    for _, way in ipairs { "x", "y", "x", "y", "scale_x", "scale_y", "scale_x" } do
      if #way == 1 then
        sprite["flip_" .. way] = not sprite["flip_" .. way]
      else
        sprite[way] = -sprite[way]
      end
      for y = 23, 41, 2 do
        seen[#seen + 1] = graphics.row(t, 23, y, 18)
        for x = 22.5, 42 do
          seen[#seen] = seen[#seen] .. (sprite:contains(x, y + 0.5) and "#" or " ")
        end
      end
    end
    sprite:destroy()
    return seen
  end

  for _, name in ipairs { "trimmed", "rotated" } do
    it("gives the " .. name .. " L the loose one's pixels and hit box, however flipped", function(t)
      local loose = looks(
        t,
        { image = ms.load.image("atlases/loose.png"), x = 32, y = 32, anchor_x = 0.25, anchor_y = 0.8 }
      )
      expect(table.concat(loose)).to_match("R.*#")
      expect(looks(t, { image = ms.load.image("atlases/pivot.json", { name = name }), x = 32, y = 32 })).to_equal(
        loose
      )
    end)
  end

  it("yields to an anchor that the script gives, and follows an edit", function(t)
    local image = ms.load.image("atlases/pivot.json", { name = "trimmed" })
    local own = t.scene:add(ms.sprite { image = image, anchor_x = 0.5, anchor_y = 0.5 })
    local plain = t.scene:add(ms.sprite { image = image })
    expect({ own.anchor_x, plain.anchor_x }).to_equal { 0.5, 0.25 }
    t:edit("assets/atlases/pivot.json", graphics.replace("0.25", "0.75"))
    expect({ own.anchor_x, plain.anchor_x }).to_equal { 0.5, 0.75 }
    plain.image = quarters {}
    expect(plain.anchor_x).to_be(0.5)
  end)
end)

describe("a blank image", function()
  local image
  before_each(function(t)
    image = ms.load.blank("slate", { width = 32, height = 32, filter = "nearest" })
    graphics.sprite(t, image)
  end)

  it("shows and reads back its pixels, also on a new device", function(t)
    expect({ image:pixel(3, 3) }).to_equal { 0, 0, 0, 0 }
    image:clear("blue")
    expect(graphics.points(t, 31, 31, 32, 31)).to_be("B.")
    image:set_pixel(0, 0, "red")
    image:set_pixel(31, 0, 1, 1, 0)
    image:set_pixel(-1, 1, "red")
    image:set_pixel(32, 0, "red")
    expect(graphics.points(t, 0, 0, 1, 0, 31, 0, 0, 1)).to_be("RBYB")
    expect({ image:pixel(31, 0) }).to_equal { 1, 1, 0, 1 }
    expect({ image:pixel(99, 0) }).to_equal { 0, 0, 0, 0 }
    t:lose_device()
    expect(graphics.points(t, 0, 0, 1, 0)).to_be("RB")
    image:set_pixel(0, 0, 1, 0, 0, 0.2)
    expect({ image:pixel(0, 0) }).to_equal { 1, 0, 0, 0.2 }
    image:clear()
    expect(graphics.points(t, 0, 0, 1, 0)).to_be("..")
  end)

  it("is painted and erased by its brush", function(t)
    local brush = image:brush()
    brush.color = "red"
    brush:rect(-5, -5, 21, 21)
    brush.color, brush.thickness = "blue", 2
    brush:line(0, 20, 99, 20)
    brush:polygon { { 18, 0 }, { 32, 0 }, { 32, 14 } }
    brush.erases = true
    brush:circle(8, 8, 4)
    expect(graphics.points(t, 15, 15, 16, 15, 8, 8, 9, 19, 9, 21, 30, 2, 20, 10)).to_be("R..B.B.")
    expect((select(4, image:pixel(8, 8)))).to_be(0)
  end)

  it("counts in the hash", function(t)
    local before = t:hash()
    image:set_pixel(5, 5, "red")
    expect(t:hash()).never.to_be(before)
  end)
end)

it("draws 500 files in under 5 calls", function(t)
  local files, bytes = {}, t:read("assets/images/quarters.png")
  for index = 1, 500 do
    files["assets/many/" .. index .. ".png"] = bytes
  end
  t:edit(files)
  for index = 1, 500 do
    graphics.sprite(t, ms.load.image("many/" .. index .. ".png")).x = index % 50
  end
  local stats = t:stats()
  expect(stats.images).to_be_at_least(500)
  expect(stats.draw_calls).to_be_less_than(5)
  expect(graphics.quarters(t)).to_be("RGBW")
end)

describe("pixel art of odd size", function()
  ---A picture of 5 by 3 in which no two pixels are alike.
  local function art(options)
    options = options or {}
    options.width, options.height, options.filter = 5, 3, "nearest"
    local image = ms.load.blank("art", options)
    for index = 0, 14 do
      image:set_pixel(index % 5, math.floor(index / 5), (index + 1) / 15, 0, 1)
    end
    return image
  end

  local function expect_each_pixel(t, times)
    local counts, seen, wanted = {}, {}, {}
    for y = 22, 41 do
      for x = 22, 41 do
        local red = t:pixel(x, y)
        counts[red] = (counts[red] or 0) + 1
      end
    end
    for index = 1, 15 do
      seen[index], wanted[index] = counts[index * 17] or 0, times
    end
    expect(seen).to_equal(wanted)
  end

  for name, properties in pairs {
    centred = {},
    flipped = { flip_x = true, flip_y = true },
    ["mirrored by its scale"] = { scale_x = -1 },
    ["given a quarter turn"] = { rotation = 90 },
    ["given a half turn"] = { rotation = 180 },
    tripled = { scale = 3 },
  } do
    it("is whole when " .. name, function(t)
      properties.image, properties.x, properties.y = art(), 32, 32
      t.scene:add(ms.sprite(properties))
      expect_each_pixel(t, (properties.scale or 1) ^ 2)
    end)
  end

  it("is whole when it repeats", function(t)
    t.scene:add(ms.sprite { image = art { wrap = "repeat" }, x = 32, y = 32, width = 15, height = 9 })
    expect_each_pixel(t, 9)
  end)

  it("is whole under a camera that is between pixels, zoomed or turned", function(t)
    graphics.add(t.scene, "sprite", { image = art(), x = 30, y = 30 })
    local camera = t.scene.camera
    camera.x, camera.y = 32.5, 31.5
    expect_each_pixel(t, 1)
    camera.zoom = 3
    expect_each_pixel(t, 9)
    camera.rotation = 270
    expect_each_pixel(t, 9)
  end)

  it("is whole on a canvas", function(t)
    t.scene:add(ms.canvas { x = 32, y = 32, width = 20, height = 20 }):add(ms.sprite { image = art() })
    expect_each_pixel(t, 1)
  end)

  it("is whole from a brush", function(t)
    local image = art()
    t.scene:on("draw", function(_, brush)
      brush:image(image, 29.5, 30.5)
    end)
    t:step()
    expect_each_pixel(t, 1)
  end)
end)

describe("a smooth nine-slice", function()
  local CRISP = "..RRR" .. ("B"):rep(54) .. "RRR.."

  local function panel(middle)
    local image = ms.load.blank("panel", { width = middle + 6, height = middle + 6, borders = 3 })
    image:clear("#ff0000")
    for index = 0, middle * middle - 1 do
      image:set_pixel(3 + index % middle, 3 + math.floor(index / middle), "#0000ff")
    end
    return image
  end

  for _, middle in ipairs { 1, 4 } do
    it("keeps its border out of a middle of " .. middle .. ", flipped or turned", function(t)
      local sprite = t.scene:add(ms.sprite { image = panel(middle), x = 32, y = 32, width = 60, height = 60 })
      expect(graphics.row(t, 0, 8, 64)).to_be(CRISP)
      sprite.flip_x, sprite.rotation = true, 90
      expect(graphics.row(t, 0, 8, 64)).to_be(CRISP)
    end)
  end

  it("keeps its border out of its middle from a brush", function(t)
    local image = panel(2)
    t.scene:on("draw", function(_, brush)
      brush:image(image, 2, 2, 60, 60)
    end)
    t:step()
    expect(graphics.row(t, 0, 8, 64)).to_be(CRISP)
  end)

  it("has no seam when it is translucent and between pixels", function(t)
    t.scene:add(ms.sprite { image = panel(2), x = 32.3, y = 32.5, width = 51, height = 40, alpha = 0.4 })
    for x = 8, 56 do
      local red, _, blue = t:pixel(x, 32)
      expect(red + blue).to_be_near(102, 2)
    end
  end)
end)

describe("pixel art of odd size keeps every texel", function()
  local function checkered(wrap)
    local image = ms.load.blank("checkered", { width = 7, height = 7, filter = "nearest", wrap = wrap })
    for at = 0, 48 do
      image:set_pixel(at % 7, math.floor(at / 7), at % 2 == 0 and "#ff0000" or "#ffffff")
    end
    return image
  end

  it("under its own clip", function(t)
    t.scene:add(ms.sprite { image = checkered(), x = 32, y = 32, clip = true })
    expect(graphics.row(t, 27, 28, 9)).to_be(".RWRWRWR.")
  end)

  it("when it repeats and is scrolled by half a pixel", function(t)
    graphics.add(t.scene, "sprite", { image = checkered("repeat"), width = 21, height = 7, scroll_x = 0.5 })
    expect(graphics.row(t, 0, 0, 21)).to_be(("WRWRWRR"):rep(3))
  end)
end)
