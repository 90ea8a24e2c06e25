local graphics = require("graphics")
local ms = require("moonstage")

local replace = graphics.replace

local SCENE = [[
local ms = require "moonstage"
local other = {}
function other.resources(load)
  return {
    latin = load.font("fonts/latin.ttf", { size = 16, fallback = "fonts/cjk.ttf" }),
    bitmap = load.font("fonts/text.fnt"),
    swap = load.effect("effects/swap.wgsl"),
    tint = load.effect("effects/tint.wgsl"),
    quarters = load.image("images/quarters.png", { wrap = "repeat" }),
    slate = load.blank("slate", { width = 16, height = 16 }),
  }
end
function other.scene(res)
  local scene = ms.scene { background = "gray" }
  %s
  return scene
end
return other]]

local function open(t, lines)
  t:edit("scripts/other.lua", SCENE:format(lines))
  ms.director.replace("other")
  t:step(2)
end

describe("a saved file", function()
  it("changes a font, and the size of its text", function(t)
    local text = graphics.text(t.scene, { text = "ab" })
    expect(graphics.heights(t, 2)).to_be("88")
    t:edit("assets/fonts/latin.ttf", t:read("assets/fonts/narrow.otf"))
    expect({ graphics.heights(t, 2), text.width }).to_equal { "40", 8 }
    expect(t:edit("assets/fonts/latin.ttf", "")[1]).to_contain("latin.ttf")
    expect(graphics.heights(t, 2)).to_be("40")
  end)

  it("changes a fallback", function(t)
    graphics.text(t.scene, { text = "开a", font = graphics.font("cjk.ttf", "latin.ttf") })
    expect(graphics.heights(t, 2)).to_be("68")
    t:edit("assets/fonts/latin.ttf", t:read("assets/fonts/narrow.otf"))
    expect(graphics.heights(t, 2)).to_be("64")
  end)

  it("changes a bitmap font's page and kerning", function(t)
    local text = graphics.text(t.scene, { text = "AB", font = graphics.font("text.fnt") })
    t:edit("assets/fonts/page1.png", t:read("assets/images/yellow_strip.png"))
    expect(graphics.row(t, 5, 4, 3)).to_be("RYY")
    t:edit("assets/fonts/text.fnt", replace("amount=%-2", "amount=-1"))
    expect({ graphics.row(t, 5, 4, 3), text.width }).to_equal { "R.Y", 15 }
  end)

  it("changes a shader, whose mistakes are named while the last good one draws", function(t)
    graphics.box(t.scene, "red", 0, 0, 8).effect = ms.load.effect("effects/swap.wgsl")
    expect(graphics.at(t, 4, 4)).to_be("B")
    local notice = t:edit("assets/effects/swap.wgsl", replace("bgra", "oops"))[1]
    expect(notice).to_contain("swap.wgsl")
    expect(notice).to_contain("line 3")
    expect(graphics.at(t, 4, 4)).to_be("B")
    t:edit("assets/effects/swap.wgsl", replace("oops", "rrba"))
    expect(graphics.at(t, 4, 4)).to_be("Y")
  end)

  it("keeps uniforms by name when a shader gains another", function(t)
    local rect = graphics.box(t.scene, "red", 0, 0, 8)
    rect.effect = ms.load.effect("effects/tint.wgsl")
    rect.effect_color, rect.effect_amount = "yellow", 1
    t:edit("assets/effects/tint.wgsl", replace("{ amount", "{ first: vec4f, amount"))
    rect.effect_first_w = 1
    expect(graphics.at(t, 4, 4)).to_be("Y")
  end)

  it("lets a modifier outlive the uniform that it drives", function(t)
    local rect = graphics.box(t.scene, "red", 0, 0, 8)
    rect.effect = ms.load.effect("effects/tint.wgsl")
    rect:run(ms.to { effect_amount = 1, duration = 1 })
    t:step(2)
    t:edit("assets/effects/tint.wgsl", t:read("assets/effects/swap.wgsl"))
    t:step(2)
    expect(graphics.at(t, 4, 4)).to_be("B")
  end)
end)

it("takes a mod's font, page and shader, and the game's when they go", { mods = { "repaint" } }, function(t)
  graphics.text(t.scene, { text = "a" })
  graphics.text(t.scene, { text = "AB", font = graphics.font("binary.fnt"), y = 8 })
  graphics.box(t.scene, "red", 0, 20, 8).effect = ms.load.effect("effects/swap.wgsl")
  expect(graphics.heights(t, 1) .. graphics.points(t, 1, 12, 9, 12, 4, 24)).to_be("2RYY")
  t:edit {
    ["mods/repaint/assets/fonts/latin.ttf"] = false,
    ["mods/repaint/assets/fonts/page1.png"] = false,
    ["mods/repaint/assets/effects/swap.wgsl"] = false,
  }
  expect(graphics.heights(t, 1) .. graphics.points(t, 1, 12, 9, 12, 4, 24)).to_be("8RGB")
end)

describe("a painted image", function()
  local LINES = [[scene:add(ms.sprite { name = "slate", image = res.slate, anchor_x = 0, anchor_y = 0 })
    res.slate:clear("red")]]

  it("follows the line that paints it, and its size", function(t)
    open(t, LINES)
    t:edit("scripts/other.lua", replace('"red"', '"blue"'))
    expect(graphics.at(t, 4, 4)).to_be("B")
    t:edit("scripts/other.lua", replace("width = 16", "width = 32"))
    expect(graphics.at(t, 30, 4)).to_be("B")
  end)

  it("keeps what play has painted through another edit", function(t)
    open(t, LINES)
    t.scene:find("slate").image:set_pixel(4, 4, "yellow")
    t:edit("scripts/other.lua", replace("gray", "white"))
    expect(graphics.points(t, 3, 4, 4, 4, 20, 4)).to_be("RYW")
  end)
end)

it("draws by an edited draw handler, and no more when its line goes", function(t)
  local line = 'box:on("draw", function(_, brush) brush:rect(0, 0, 8, 8) end)'
  open(t, "local box = scene:add(ms.entity {})\n" .. line)
  t:edit("scripts/other.lua", replace("0, 0, 8", "8, 0, 8"))
  t:step()
  expect(graphics.points(t, 4, 4, 12, 4)).to_match("^%(%x+%)W$")
  t:edit("scripts/other.lua", replace("box:on[^\n]*", ""))
  t:step()
  expect(graphics.at(t, 12, 4)).never.to_be("W")
end)

local CHILDREN = [[
  it:add(ms.circle { y = 9, radius = 23, color = "red" })
  it:add(ms.rect { y = -9, width = 50, height = 19, rotation = 9, color = "blue" })]]
local CORNERS = "points = { { -20, -20 }, { 20, -20 }, { 20, 20 } }, thickness = 14"

for _, case in ipairs {
  {
    'text { x = 32, y = 32, text = "ab cd\\ne", outline = 1, shadow_x = 2, %s }',
    "font = res.latin",
    "font = res.bitmap",
    "line_height = 2",
    "letter_spacing = 3",
    'align = "right"',
    "reveal = 2",
    "shadow_y = 4",
    'outline_color = "red"',
    'shadow_color = "red"',
    "width = 30",
  },
  { "text { x = 32, y = 32, %s }", 'spans = { "a", { "b", color = "red" } }' },
  { 'text { x = 32, y = 32, text = "ab", %s }', "outline = 2", "shadow_x = 3" },
  {
    "sprite { x = 32, y = 32, image = res.quarters, width = 32, height = 32, %s }",
    "flip_x = true",
    "flip_y = true",
    "scroll_x = 3",
    "scroll_y = 3",
    "effect = res.swap",
    "effect = res.tint, effect_amount = 1",
  },
  {
    "sprite { x = 32, y = 32, image = res.quarters, effect = res.tint, %s }",
    "effect_amount = 1",
    "effect_shift = { 2, 2 }",
  },
  {
    "rect { x = 32, y = 32, width = 40, height = 40, %s }",
    'stroke = "red"',
    "filled = false",
    "corner_radius = 15",
  },
  { "circle { x = 32, y = 32, radius = 20, filled = false, %s }", "thickness = 6" },
  { "line { x = 32, y = 32, " .. CORNERS .. ", %s }", 'cap = "square"', 'join = "bevel"', "closed = true" },
  {
    "mesh { vertices = { { 0, 0 }, { 60, 0, 1, 0 }, { 0, 60, 0, 1 }, { 60, 60 } }, %s }",
    "triangles = { 2, 3, 4 }",
    "image = res.quarters",
  },
  {
    "entity { x = 32, y = 32, width = 30, height = 30, %s }",
    children = true,
    "clip = true",
    'sort = "y"',
    "effect = res.swap",
  },
  {
    "canvas { x = 32, y = 32, width = 60, height = 60, %s }",
    children = true,
    'background = "white"',
    "resolution = 0.2",
  },
  {
    "canvas { x = 32, y = 32, width = 60, height = 60, resolution = 0.2, %s }",
    children = true,
    'filter = "nearest"',
  },
  { "layer { %s }", children = true, "effect = res.swap", 'sort = "y"' },
} do
  local function lines(property)
    return "local it = scene:add(ms."
      .. case[1]:format(property)
      .. ")\n"
      .. (case.children and CHILDREN or "")
  end

  it("adds and removes " .. table.concat(case, ", ", 2) .. " on " .. case[1]:match("%a+"), function(t)
    open(t, lines(""))
    local plain = graphics.picture(t)
    for index = 2, #case do
      t:edit("scripts/other.lua", SCENE:format(lines(case[index])))
      local edited = graphics.picture(t)
      expect(edited == plain and case[index] .. " was not added").to_be_false()
      ms.director.replace("other")
      t:step()
      expect(graphics.picture(t) ~= edited and case[index] .. " differs in a new scene").to_be_false()
      t:edit("scripts/other.lua", SCENE:format(lines("")))
      expect(graphics.picture(t) ~= plain and case[index] .. " was not removed").to_be_false()
    end
  end)
end

describe("a scene with all of them", function()
  local LINES = [[
    res.slate:brush():circle(8, 8, 6)
    scene:add(ms.sprite { name = "slate", image = res.slate, x = 8, y = 8, flip_x = true, effect = res.swap })
    scene:add(ms.text { font = res.latin, spans = { "a", { "开b", color = "red" } }, x = 40, y = 8, reveal = 0 })
      :run(ms.to { reveal = 3, duration = 0.2 })
    scene:add(ms.text { font = res.bitmap, text = "AB", x = 8, y = 24, effect = res.tint })
      :run(ms.to { effect_amount = 1, duration = 1 })
    scene:add(ms.mesh { name = "mesh", vertices = { { 0, 30 }, { 20, 30 }, { 0, 50 } } })
    local canvas = scene:add(ms.canvas { name = "canvas", x = 40, y = 40, width = 40, height = 40, trail = 0.5 })
    canvas:add(ms.circle { radius = 4, velocity_x = 60, stroke = "red" })
    scene:add(ms.entity {}):on("draw", function(_, brush) brush:rect(0, 56, ms.time.tick, 8) end)]]

  it("is not changed by edits without effect", function(t)
    open(t, LINES)
    t.scene:find("slate").image:set_pixel(0, 0, "red")
    t.scene:find("mesh"):move_vertex(1, 5, 35)
    for _ = 1, 8 do
      t:step()
      t:pixel(0, 0)
    end
    local hash, picture = t:hash(), graphics.picture(t)
    for _, path in ipairs {
      "scripts/other.lua",
      "assets/effects/tint.wgsl",
      "assets/fonts/text.fnt",
      "assets/fonts/latin.ttf",
    } do
      t:edit(path, t:read(path) .. "\n")
      expect({ path, t:hash(), graphics.picture(t) == picture }).to_equal { path, hash, true }
    end
  end)

  it("takes a new trail, and none", function(t)
    open(t, LINES)
    t:edit("scripts/other.lua", replace("trail = 0.5", "trail = 2"))
    expect(t.scene:find("canvas").trail).to_be(2)
    t:edit("scripts/other.lua", replace(", trail = 2", ""))
    expect(t.scene:find("canvas").trail).to_be(0)
  end)

  it("frees its assets when it goes", function(t)
    local before = t:stats()
    open(t, LINES)
    local effect = t.scene:find("slate").effect
    expect(t:stats().images).to_be_greater_than(before.images)
    ms.director.replace("main")
    t:step()
    local after = t:stats()
    expect({ after.images, after.entities, effect.loaded }).to_equal { before.images, before.entities, false }
  end)
end)

it("keeps a font and an effect for an entity that moves on to the next scene", function(t)
  local text =
    graphics.text(t.scene, { text = "a", color = "red", effect = ms.load.effect("effects/swap.wgsl") })
  ms.on("scene_built", function(scene)
    scene:add(text)
  end)
  ms.director.replace("other")
  t:step(2)
  expect(graphics.heights(t, 1) .. graphics.at(t, 1, 4)).to_be("8B")
end)

it("gives instances a class's edited uniforms, unless play changed them", function(t)
  t:edit(
    "scripts/other.lua",
    [[
local ms = require "moonstage"
return { scene = function()
  local Tinted = ms.rect:extend {
    effect = ms.load.effect("effects/tint.wgsl"), effect_color = "blue", effect_amount = 0.5, color = "red",
  }
  local scene = ms.scene {}
  scene:after(0, function()
    scene:add(Tinted { name = "plain" })
    scene:add(Tinted { name = "changed", effect_color = "yellow", effect_amount = 0 })
  end)
  return scene
end }]]
  )
  ms.director.replace("other")
  t:step(3)
  t:edit("scripts/other.lua", replace('"blue", effect_amount = 0.5', '"white", effect_amount = 1'))
  local plain, changed = t.scene:find("plain"), t.scene:find("changed")
  expect({ plain.effect_color, plain.effect_amount }).to_equal { { 1, 1, 1 }, 1 }
  expect({ changed.effect_color, changed.effect_amount }).to_equal { { 1, 1, 0 }, 0 }

  t:edit("scripts/other.lua", replace('"red"', '"rde"'))
  t:edit("scripts/other.lua", replace('"rde"', '"red"'))
  expect(plain.red).to_be(1)
end)
