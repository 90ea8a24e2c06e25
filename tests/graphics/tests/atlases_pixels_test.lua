local graphics = require("graphics")
local ms = require("moonstage")

local TRIM = '"trimmed":true,"spriteSourceSize":{"x":1,"y":2,"w":4,"h":5},"sourceSize":{"w":12,"h":10}'
local WHOLE = '"frame":{"x":0,"y":0,"w":12,"h":10}'
local TRIMMED = '"frame":{"x":13,"y":1,"w":4,"h":5},' .. TRIM
local ROTATED = '"frame":{"x":18,"y":1,"w":4,"h":5},"rotated":true,' .. TRIM
local META = ',"meta":{"image":"page.png"}}'

local FILES = {
  ["hash.json"] = '{"frames":{"whole.png":{'
    .. WHOLE
    .. '},"trimmed.png":{'
    .. TRIMMED
    .. '},"rotated.png":{'
    .. ROTATED
    .. "}}"
    .. META,
  ["array.json"] = '{"frames":[{"filename":"rotated.png",' .. ROTATED .. "}]" .. META,
  ["first.json"] = '{"frames":{"whole":{'
    .. WHOLE
    .. '}},"meta":{"image":"loose.png","related_multi_packs":["array.json"]}}',
  ["phaser.json"] = '{"textures":[{"image":"loose.png","frames":[{"filename":"whole",'
    .. WHOLE
    .. '}]},{"image":"page.png","frames":[{"filename":"rotated",'
    .. ROTATED
    .. "}]}]}",
  ["old.atlas"] = "\r\npage.png\r\nsize: 32,16\r\nformat: RGBA8888\r\nrotated\r\n  rotate: true\r\n  xy: 24, 1\r\n  size: 4, 5\r\n  orig: 12, 10\r\n  offset: 1, 3\r\n  index: -1\r\n",
  ["run.json"] = '{"frames":{"run_10.png":{"frame":{"x":16,"y":0,"w":8,"h":8}},"run_2.png":{"frame":{"x":8,"y":0,"w":8,"h":8}},"run_1.png":{"frame":{"x":0,"y":0,"w":8,"h":8}}},"meta":{"image":"lights.png"}}',
}

before_each(function(t)
  local files = {}
  for name, text in pairs(FILES) do
    files["assets/atlases/" .. name] = text
  end
  t:edit(files)
end)

---The L's tip, corner and foot, and the space beside them, with its hit box.
local function look(t, sprite, sign)
  sprite.scale_x, sprite.scale_y = sign, sign
  local seen = {}
  for _, point in ipairs { { 1, 2 }, { 2, 2 }, { 1, 6 }, { 4, 6 }, { 3, 4 }, { 5, 6 }, { 1, 7 } } do
    seen[#seen + 1] =
      graphics.at(t, math.floor(32 + sign * (point[1] - 5.5)), math.floor(32 + sign * (point[2] - 4.5)))
  end
  return {
    table.concat(seen),
    sprite.width,
    sprite.height,
    sprite:contains(37.5, 36.5),
    sprite:contains(38.5, 32),
  }
end

for _, case in ipairs {
  { "loose.png" },
  { "hash.json", "whole" },
  { "hash.json", "trimmed" },
  { "hash.json", "rotated.png" },
  { "array.json", "rotated" },
  { "first.json", "rotated" },
  { "phaser.json", "rotated" },
  { "gdx.atlas", "trimmed" },
  { "gdx.atlas", "rotated" },
  { "old.atlas", "rotated" },
} do
  it("has the loose L in " .. table.concat(case, " as "), function(t)
    local sprite = t.scene:add(
      ms.sprite { image = ms.load.image("atlases/" .. case[1], { name = case[2] }), x = 32, y = 32 }
    )
    expect(look(t, sprite, 1)).to_equal { "BRRG...", 12, 10, true, false }
    expect(look(t, sprite, -1)).to_equal { "BRRG...", 12, 10, true, false }
  end)
end

it("orders numbered pictures by their numbers", function(t)
  local sprite, seen = graphics.sprite(t, ms.load.sheet("atlases/run.json", { name = "run" })), ""
  for frame = 1, 3 do
    sprite.frame = frame
    seen = seen .. graphics.at(t, 4, 4)
  end
  expect(seen).to_be("RGB")
end)
