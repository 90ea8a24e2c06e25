local build = require("build")
local graphics = require("graphics")
local ms = require("moonstage")

local layer, cel = build.layer, build.cel
local BACKGROUND, REFERENCE = 1 + 8, 1 + 64

local function sheet(t, file)
  t:edit("assets/images/made.aseprite", build.aseprite(file))
  return ms.load.sheet("images/made.aseprite", { filter = "nearest" })
end

local function frames(t, file)
  return build.frames(t, sheet(t, file))
end

local function expect_color(t, x, wanted)
  local seen = { t:pixel(x, 0) }
  for channel = 1, 3 do
    expect(seen[channel]).to_be_near(wanted[channel], 2)
  end
end

describe("a tilemap layer", function()
  it("flips its tiles in all eight ways", function(t)
    local tiles = {}
    for flips = 0, 7 do
      tiles[flips + 1] = 1 + flips * build.FLIP_DIAGONAL
    end
    local chunks = { build.tileset(0, 2, "../../RG/BW"), layer { tileset = 0 }, build.tiles(0, 8, tiles) }
    expect(frames(t, { width = 16, height = 2, chunks })).to_be("RGRBBWGWGRBRWBWG/BWGWRGRBWBWGGRBR")
  end)

  it("uses its own tileset, shows what is below empty tiles, and is cropped", function(t)
    local chunks = {
      build.tileset(0, 2, "../MM"),
      build.tileset(1, 3, "../RG/BW"),
      layer {},
      layer { tileset = 1 },
      cel(0, "YYYY/YYYY"),
      build.tiles(1, 3, { 1, 0, 2, 0, 2, 0 }, { x = -1 }),
    }
    expect(frames(t, { width = 4, height = 2, chunks })).to_be("GYYB/YBWY")
  end)

  it("may be indexed and linked", function(t)
    expect(frames(t, {
      width = 2,
      depth = 8,
      { build.palette("MRG"), build.tileset(0, 2, "00/20"), layer { tileset = 0 }, build.tiles(0, 1, { 1 }) },
      { build.link(0, 0) },
    })).to_be("G. G.")
  end)

  it("is refused when its tiles are in another file", function(t)
    expect(function()
      frames(t, { width = 1, { build.tileset(0, 2), layer { tileset = 0 }, build.tiles(0, 1, { 1 }) } })
    end).to_fail("in another file")
  end)
end)

it("leaves out a reference layer", function(t)
  local chunks = { layer {}, layer { flags = REFERENCE }, cel(0, "G."), cel(1, "RR") }
  expect(frames(t, { width = 2, chunks })).to_be("G.")
end)

it("shows the transparent index on a background layer alone", function(t)
  local chunks =
    { build.palette("RBG"), layer { flags = BACKGROUND }, layer {}, cel(0, "100"), cel(1, "112") }
  expect(frames(t, { width = 3, depth = 8, transparent = 1, chunks })).to_be("BRG")
end)

describe("a palette", function()
  local MANY = "MRG" .. string.rep("W", 252) .. "B" .. string.rep("Y", 44)

  it("may have over 256 colours, in a file that is not indexed", function(t)
    expect(frames(t, { width = 2, { build.palette(MANY), layer {}, cel(0, "GB") } })).to_be("GB")
  end)

  it("does not wrap round after 256 colours", function(t)
    local chunks = { build.palette(MANY), layer {}, cel(0, "12z", { colors = { z = "\255" } }) }
    expect(frames(t, { width = 3, depth = 8, chunks })).to_be("RGB")
  end)

  it("may change from one frame on", function(t)
    expect(frames(t, {
      width = 2,
      depth = 8,
      { build.palette("MRG"), layer {}, cel(0, "12") },
      { build.palette("B", 2), cel(0, "12") },
      { cel(0, "21") },
    })).to_be("RG RB BR")
  end)
end)

describe("a group", function()
  local function faded(flags, opacity)
    return {
      width = 2,
      flags = flags,
      {
        layer { kind = 1, opacity = opacity },
        layer { level = 1 },
        layer { level = 1 },
        cel(1, "RR"),
        cel(2, ".B"),
      },
    }
  end

  it("fades as one picture", function(t)
    graphics.sprite(t, sheet(t, faded(3, 128)))
    expect_color(t, 0, { 128, 0, 0 })
    expect_color(t, 1, { 0, 0, 128 })
  end)

  it("has no opacity unless the header says so", function(t)
    expect(frames(t, faded(1, 0))).to_be("RB")
  end)

  it("has its own blend mode", function(t)
    local chunks = { layer {}, layer { kind = 1, mode = 1 }, layer { level = 1 }, cel(0, "YY"), cel(2, "M.") }
    expect(frames(t, { width = 2, flags = 3, chunks })).to_be("RY")
  end)
end)

for _, case in ipairs {
  { { 2, 1 }, "RRGG/BBWW" },
  { { 1, 2 }, "RG/RG/BW/BW" },
  { { 0, 2 }, "RG/BW" },
} do
  it("has pixels with the ratio " .. table.concat(case[1], " to "), function(t)
    expect(frames(t, { width = 2, height = 2, ratio = case[1], { layer {}, cel(0, "RG/BW") } })).to_be(
      case[2]
    )
  end)
end

describe("a tag", function()
  ---The frames shown in a second and a half, and then "end" if the animation has finished.
  local function played(t, tag, count)
    tag[1], tag.from, tag.to = "go", 1, 3
    local sprite = graphics.sprite(t, sheet(t, { width = 1, { layer {}, build.tags { tag } }, {}, {}, {} }))
    local seen = ""
    sprite:animate {
      tag = "go",
      count = count,
      on_frame = function(_, frame)
        seen = seen .. frame
      end,
      on_finish = function()
        seen = seen .. " end"
      end,
    }
    t:step(87)
    return seen
  end

  for _, case in ipairs {
    { "plays as often as it says", { times = 2 }, "234234 end" },
    { "plays in reverse as often as it says", { times = 1, direction = 1 }, "432 end" },
    { "plays for ever when it does not say", {}, "234234234234234" },
    { "gives way to a count", { times = 3 }, "234 end", 1 },
    { "counts one way of a ping-pong as once", { times = 1, direction = 2 }, "234 end" },
    { "counts there and back as twice", { times = 2, direction = 2 }, "23432 end" },
    { "counts the ways of a reversed ping-pong", { times = 3, direction = 3 }, "4323432 end" },
  } do
    it(case[1], function(t)
      expect(played(t, case[2], case[4])).to_be(case[3])
    end)
  end
end)

-- By the W3C's formulas for compositing, over #3399cc.
for mode, case in pairs {
  [12] = { "hue", { 235, 82, 82 } },
  [13] = { "saturation", { 31, 159, 223 } },
  [14] = { "color", { 255, 73, 73 } },
  [15] = { "luminosity", { 13, 115, 166 } },
} do
  it("blends a layer by its " .. case[1], function(t)
    local below, above = { colors = { a = "\51\153\204\255" } }, { colors = { a = "\224\32\32\255" } }
    graphics.sprite(
      t,
      sheet(t, { width = 1, { layer {}, layer { mode = mode }, cel(0, "a", below), cel(1, "a", above) } })
    )
    expect_color(t, 0, case[2])
  end)
end
