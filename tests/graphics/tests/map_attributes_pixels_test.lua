local build = require("build")
local graphics = require("graphics")

local function show(t, body, attributes)
  return graphics.tilemap(t, graphics.map(t, body, attributes, { filter = "nearest" }))
end

---A tileset of one picture, whose tile is 5.
local function tileset(t, picture, attributes, colors)
  t:edit("assets/maps/own.png", build.png(picture, colors))
  return string.format(
    '<tileset firstgid="5" name="own" tilewidth="1" tileheight="1" tilecount="1" columns="0" %s>'
      .. '<tile id="0"><image source="own.png"/></tile></tileset>',
    attributes or ""
  )
end

local function expect_color(t, x, y, wanted)
  local seen = { t:pixel(x, y) }
  for channel = 1, 3 do
    expect(seen[channel]).to_be_near(wanted[channel], 2)
  end
end

describe("an oblique map", function()
  it("stands each tile on the bottom left corner of its cell", function(t)
    show(t, graphics.layer("1,2,2,1"), { orientation = "oblique", skewx = 4 })
    expect(graphics.row(t, 2, 4, 7, 4) .. " " .. graphics.row(t, 2, 12, 7, 4)).to_be(".GGMM.. ..MMGG.")
  end)

  it("lowers each column by its skew", function(t)
    show(t, graphics.layer("1,2,2,1"), { orientation = "oblique", skewy = 4 })
    expect(graphics.points(t, 4, 2, 12, 2, 4, 10, 12, 10, 4, 18, 12, 18)).to_be("G.MM.G")
  end)

  for order, wanted in pairs { ["right-down"] = "M", ["right-up"] = "G" } do
    it("overlaps its tiles in the order " .. order, function(t)
      show(
        t,
        graphics.layer("0,1,2,0"),
        { orientation = "oblique", skewx = 8, skewy = 4, renderorder = order }
      )
      expect(graphics.at(t, 20, 10)).to_be(wanted)
    end)
  end
end)

describe("a layer's blend mode", function()
  local BELOW, ABOVE = { 51, 153, 204 }, { 179, 64, 140 }

  local function hard_light(below, above)
    return above <= 0.5 and 2 * below * above or 1 - 2 * (1 - below) * (1 - above)
  end

  -- The formulas of the W3C's Compositing and Blending.
  for mode, blend in pairs {
    add = function(below, above)
      return math.min(1, below + above)
    end,
    multiply = function(below, above)
      return below * above
    end,
    screen = function(below, above)
      return below + above - below * above
    end,
    overlay = function(below, above)
      return hard_light(above, below)
    end,
    darken = math.min,
    lighten = math.max,
    ["color-dodge"] = function(below, above)
      return math.min(1, below / (1 - above))
    end,
    ["color-burn"] = function(below, above)
      return 1 - math.min(1, (1 - below) / above)
    end,
    ["hard-light"] = hard_light,
    ["soft-light"] = function(below, above)
      if above <= 0.5 then
        return below - (1 - 2 * above) * below * (1 - below)
      end
      local lifted = below <= 0.25 and ((16 * below - 12) * below + 4) * below or math.sqrt(below)
      return below + (2 * above - 1) * (lifted - below)
    end,
    difference = function(below, above)
      return math.abs(below - above)
    end,
    exclusion = function(below, above)
      return below + above - 2 * below * above
    end,
  } do
    it("may be " .. mode, function(t)
      graphics.box(t.scene, string.format("#%02x%02x%02x", unpack(BELOW)), 0, 0, 32)
      local tiles = tileset(t, "a.", 'tilerendersize="grid"', { a = string.char(unpack(ABOVE)) .. "\255" })
      local attribute = 'mode="' .. mode .. '"'
      show(
        t,
        tiles
          .. graphics.layer("5,0,0,0", attribute)
          .. graphics.layer("0,5,0,0", attribute .. ' opacity="0.25"')
      )
      local whole, faint = {}, {}
      for channel, below in ipairs(BELOW) do
        whole[channel] = 255 * blend(below / 255, ABOVE[channel] / 255)
        faint[channel] = mode == "add" and math.min(255, below + ABOVE[channel] / 4)
          or below + (whole[channel] - below) / 4
      end
      expect_color(t, 1, 4, whole)
      expect_color(t, 6, 4, BELOW)
      expect_color(t, 9, 4, faint)
    end)
  end

  it("applies to tile objects and images", function(t)
    graphics.box(t.scene, "#ffffff", 0, 0, 32)
    show(
      t,
      '<objectgroup mode="difference"><object id="1" gid="2" y="8" width="8" height="8"/></objectgroup>'
        .. '<imagelayer mode="difference" offsetx="8"><image source="../images/quarters.png"/></imagelayer>'
    )
    expect(graphics.points(t, 4, 4, 14, 1, 9, 6, 14, 6)).to_be("GMY.")
  end)
end)

describe("a tile of another size than the grid", function()
  local GRID = { tilewidth = 4, tileheight = 4 }

  for attributes, wanted in pairs {
    ['tilerendersize="tile"'] = "..../..../..../RG..",
    ['tilerendersize="grid"'] = "RRGG/RRGG/RRGG/RRGG",
    ['tilerendersize="grid" fillmode="preserve-aspect-fit"'] = "..../RRGG/RRGG/....",
  } do
    it("is drawn by " .. attributes, function(t)
      show(t, tileset(t, "RG", attributes) .. graphics.layer("5,0,0,0"), GRID)
      expect(build.seen(t, 4, 4)).to_be(wanted)
    end)
  end

  it("keeps its proportions in a resized object", function(t)
    local object = '<objectgroup><object id="1" gid="5" y="2" width="8" height="2"/></objectgroup>'
    show(t, tileset(t, "RG", 'fillmode="preserve-aspect-fit"') .. object, GRID)
    expect(build.seen(t, 8, 2)).to_be("..RRGG../..RRGG..")
  end)
end)

it("multiplies an object's opacity by its layer's", function(t)
  show(
    t,
    '<objectgroup opacity="0.5"><object id="1" gid="1" y="8" width="8" height="8" opacity="0.5"/></objectgroup>'
  )
  expect_color(t, 4, 4, { 0, 64, 0 })
end)

it("draws all the layers of one name, or one by its path", function(t)
  local level =
    show(t, graphics.layer("1,0,0,0") .. '<group name="sky">' .. graphics.layer("0,2,0,0") .. "</group>")
  level.layer = "ground"
  expect(graphics.points(t, 4, 4, 12, 4)).to_be("GM")
  level.layer = "/sky/ground"
  expect(graphics.points(t, 4, 4, 12, 4)).to_be(".M")
end)
