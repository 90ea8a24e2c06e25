local build = require("build")
local graphics = require("graphics")
local ms = require("moonstage")

-- The page has one picture upright, turned clockwise and turned anticlockwise.
local PAGE = "RGB.WRBY/WMY.MGGM/....YBRW"
local TIGHT = "RGB/WMY"
local LOOSE = "....../.RGB../.WMY../....../......"

local function sheet(t, file, text, name)
  t:edit {
    ["assets/atlases/made.png"] = build.png(PAGE),
    ["assets/atlases/second.png"] = build.png("GGG/BBB"),
    ["assets/atlases/" .. file] = text,
  }
  return ms.load.sheet("atlases/" .. file, { name = name, filter = "nearest" })
end

local function dict(entries)
  local parts = {}
  for index = 1, #entries, 2 do
    local value = entries[index + 1]
    if type(value) == "number" then
      value = string.format(value % 1 == 0 and "<integer>%d</integer>" or "<real>%g</real>", value)
    elseif type(value) == "boolean" then
      value = "<" .. tostring(value) .. "/>"
    elseif not value:find("^<") then
      value = "<string>" .. value .. "</string>"
    end
    parts[#parts + 1] = "<key>" .. entries[index] .. "</key>" .. value
  end
  return "<dict>\n" .. table.concat(parts, "\n") .. "\n</dict>"
end

local function plist(format, frames, page)
  return '<?xml version="1.0" encoding="UTF-8"?>\n'
    .. '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "PropertyList-1.0.dtd">\n<plist version="1.0">'
    .. dict { "frames", dict(frames), "metadata", dict { "format", format, page and "textureFileName", page } }
    .. "</plist>"
end

describe("a cocos2d atlas", function()
  -- An offset goes from the middle of the loose picture to the middle of what is left, with y up.
  local TURNED = dict {
    "aliases",
    "<array><string>twin.png</string></array>",
    "spriteOffset",
    "{-0.5,0.5}",
    "spriteSize",
    "{3,2}",
    "spriteSourceSize",
    "{6,5}",
    "textureRect",
    "{{4,0},{3,2}}",
    "textureRotated",
    true,
  }

  for format, frame in pairs {
    [0] = dict {
      "x",
      0,
      "y",
      0,
      "width",
      3,
      "height",
      2,
      "offsetX",
      -0.5,
      "offsetY",
      0.5,
      "originalWidth",
      6,
      "originalHeight",
      5,
    },
    dict { "frame", "{{0, 0}, {3, 2}}", "offset", "{-0.5, 0.5}", "sourceSize", "{6, 5}" },
    dict { "frame", "{{4,0},{3,2}}", "offset", "{-0.5,0.5}", "rotated", true, "sourceSize", "{6,5}" },
    TURNED,
  } do
    it("restores a frame of format " .. format, function(t)
      local image = sheet(t, "cocos.plist", plist(format, { "flag.png", frame }, "made.png"), "flag")
      expect(build.frames(t, image)).to_be(LOOSE)
    end)
  end

  it("finds a frame by its alias", function(t)
    local image = sheet(t, "cocos.plist", plist(3, { "flag.png", TURNED }, "made.png"), "twin")
    expect(build.frames(t, image)).to_be(LOOSE)
  end)

  it("takes the page of its own name when it names none", function(t)
    expect(build.frames(t, sheet(t, "made.plist", plist(3, { "flag.png", TURNED }), "flag"))).to_be(LOOSE)
  end)
end)

describe("a Starling atlas", function()
  local TRIM = ' frameX="-1" frameY="-1" frameWidth="6" frameHeight="5"'

  local function starling(t, name, ...)
    local regions = "<SubTexture " .. table.concat({ ... }, "/><SubTexture ") .. "/>"
    return sheet(
      t,
      "starling.xml",
      '<TextureAtlas imagePath="made.png">' .. regions .. "</TextureAtlas>",
      name
    )
  end

  for _, case in ipairs {
    { "whole", 'x="0" y="0" width="3" height="2"', TIGHT },
    { "trimmed", 'x="0" y="0" width="3" height="2"' .. TRIM, LOOSE },
    { "turned", 'x="4" y="0" width="2" height="3" rotated="true"', TIGHT },
    { "turned and trimmed", 'x="4" y="0" width="2" height="3" rotated="true"' .. TRIM, LOOSE },
  } do
    it("restores a frame that is " .. case[1], function(t)
      expect(build.frames(t, starling(t, "flag", 'name="flag" ' .. case[2]))).to_be(case[3])
    end)
  end

  it("orders frames by their numbers", function(t)
    local image = starling(
      t,
      "run",
      'name="run0010" x="2" y="0" width="1" height="1"',
      'name="rest0000" x="0" y="1" width="1" height="1"',
      'name="run0009" x="1" y="0" width="1" height="1"'
    )
    expect(build.frames(t, image)).to_be("G B")
  end)

  it("anchors a sprite at its pivot", function(t)
    local image = starling(t, "flag", 'name="flag" x="0" y="0" width="4" height="2" pivotX="1" pivotY="2"')
    local sprite = t.scene:add(ms.sprite { image = image })
    expect({ sprite.anchor_x, sprite.anchor_y }).to_equal { 0.25, 1 }
  end)
end)

describe("a libGDX .pack", function()
  it("restores a turned and trimmed frame", function(t)
    local text = "made.png\nformat: RGBA8888\nfilter: Nearest,Nearest\nrepeat: none\n"
      .. "flag\n  rotate: true\n  xy: 6, 0\n  size: 3, 2\n  orig: 6, 5\n  offset: 1, 2\n  index: -1\n"
    expect(build.frames(t, sheet(t, "old.pack", text, "flag"))).to_be(LOOSE)
  end)

  it("orders one name's frames from two pages by their index", function(t)
    local text =
      "made.png\nsize:8,3\nflag\nbounds:0,0,3,2\nindex:2\n\nsecond.png\nsize:3,2\nflag\nbounds:0,0,3,2\nindex:1\n"
    expect(build.frames(t, sheet(t, "new.pack", text, "flag"))).to_be("GGG/BBB " .. TIGHT)
  end)
end)

it("does not darken a premultiplied page twice", function(t)
  t:edit {
    ["assets/atlases/dim.png"] = build.png("h", { h = "\128\0\0\128" }),
    ["assets/atlases/dim.pack"] = "dim.png\nsize:1,1\npma:true\nglow\nbounds:0,0,1,1\n",
  }
  graphics.sprite(t, ms.load.sheet("atlases/dim.pack"))
  expect((t:pixel(0, 0))).to_be_near(128, 1)
end)

for file, text in pairs {
  ["latin.pack"] = "made.png\nsize:8,3\ncaf\233\nbounds:0,0,3,2\n",
  ["latin.atlas"] = "made.png\nsize:8,3\ncaf\233\nbounds:0,0,3,2\n",
  ["latin.json"] = '{"frames":{"caf\233":{"frame":{"x":0,"y":0,"w":3,"h":2}}},"meta":{"image":"made.png"}}',
  ["latin.xml"] = '<TextureAtlas imagePath="made.png"><SubTexture name="caf\233" x="0" y="0" width="3" height="2"/></TextureAtlas>',
  ["latin.plist"] = plist(1, { "caf\233", dict { "frame", "{{0,0},{3,2}}" } }, "made.png"),
} do
  it("names " .. file .. " as not being UTF-8", function(t)
    local function load()
      return sheet(t, file, text).frames
    end
    expect(load).to_fail("UTF-8")
    expect(load).to_fail(file)
  end)
end

it("cuts a frame that is packed as a polygon out of its neighbours", function(t)
  local json =
    '{"frames":{"a":{"frame":{"x":0,"y":0,"w":3,"h":2},"verticesUV":[[0,0],[3.2,0],[0,2.2]],"triangles":[[0,1,2]]}}}'
  expect(build.frames(t, sheet(t, "made.json", json))).to_be("RG./W..")
  local frame = dict { "textureRect", "{{0,0},{3,2}}", "verticesUV", "0 0 3.2 0 0 2.2", "triangles", "0 1 2" }
  local text = "<plist>" .. dict { "frames", dict { "a", frame } } .. "</plist>"
  expect(build.frames(t, sheet(t, "made.plist", text))).to_be("RG./W..")
end)

it("flips a frame of Sparrow's", function(t)
  local xml =
    '<TextureAtlas><SubTexture name="a" x="0" y="0" width="3" height="2" flipX="true"/></TextureAtlas>'
  expect(build.frames(t, sheet(t, "made.xml", xml))).to_be("BGR/YMW")
end)

it("takes the pivot of a slice from Aseprite's JSON", function(t)
  local area = '{"x":0,"y":0,"w":2,"h":2}'
  local json = '{"frames":[{"frame":%s}],"meta":{"slices":[{"keys":[{"bounds":%s,"pivot":{"x":0,"y":2}}]}]}}'
  local sprite = ms.sprite { image = sheet(t, "made.json", json:format(area, area)) }
  expect({ sprite.anchor_x, sprite.anchor_y }).to_equal { 0, 1 }
end)

it("reads libGDX's atlas with any ending of lines", function(t)
  for index, ending in ipairs { "\n", "\r\n", "\r" } do
    local text = table.concat({ "made.png", "a", "bounds:0,0,3,2", "" }, ending)
    expect(build.frames(t, sheet(t, index .. ".pack", text))).to_be(TIGHT)
  end
end)
