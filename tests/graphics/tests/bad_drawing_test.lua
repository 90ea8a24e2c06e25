local graphics = require("graphics")
local ms = require("moonstage")

local function problem_of(call, path, options)
  local ok, problem = pcall(function()
    local asset = ms.load[call](path, options)
    return call == "font" and ms.measure_text("AB", { font = asset }) or ms.entity { effect = asset }
  end)
  return ok and "it loaded" or problem
end

local function refuses(t, call, path, cause, bytes)
  if bytes then
    t:edit("assets/" .. path, bytes)
  end
  local problem = problem_of(call, path)
  expect(problem).to_contain(path)
  expect(problem).to_contain(cause)
end

local function shader(body)
  return "fn effect(pixel: Pixel) -> vec4f {\n" .. body .. "\n}"
end

describe("a font", function()
  it("is named when it is missing, empty or of another kind", function(t)
    refuses(t, "font", "fonts/latni.ttf", "latin.ttf")
    refuses(t, "font", "empty.ttf", "the file is empty", "")
    refuses(t, "font", "images/quarters.png", "not a TTF")
    refuses(t, "font", "web.woff2", "WOFF", "wOF2" .. ("\0"):rep(60))
    refuses(t, "font", "fonts/colr1.ttf", "COLRv1")
    expect(problem_of("font", "fonts/latin.ttf", { fallback = "fonts/colr1.ttf" })).to_contain("colr1.ttf")
    expect(problem_of("font", "fonts/latin.ttf", { fallback = "gone.ttf" })).to_contain("gone.ttf")
    expect(problem_of("font", "fonts/latin.ttf", { fallback = "fonts/text.fnt" })).to_contain("bitmap")
  end)

  it("is known by its contents", function(t)
    t:edit("assets/fonts/wrong.ttf", t:read("assets/fonts/binary.fnt"))
    expect((ms.measure_text("AB", { font = ms.load.font("fonts/wrong.ttf") }))).to_be(14)
  end)

  it("is named when its description is wrong", function(t)
    for index, case in ipairs {
      { "page1.png", "gone.png", "gone.png" },
      { "x=8", "x=99", "outside" },
      { "page=1", "page=7", "page 7" },
      { "width=6", "width=-6", "negative" },
      { "xadvance=8", "xadvance=1e99", "xadvance" },
      { "pages=2", "pages=2 packed=1", "channels" },
      { "chars ", "distanceField fieldType=msdf\nchars ", "distance field" },
    } do
      refuses(
        t,
        "font",
        "fonts/" .. index .. ".fnt",
        case[3],
        (t:read("assets/fonts/text.fnt"):gsub(case[1], case[2]))
      )
    end
  end)

  it("is named when it is cut short", function(t)
    for _, file in ipairs { "latin.ttf", "narrow.otf", "emoji.ttf", "text.fnt", "xml.fnt", "binary.fnt" } do
      local bytes = t:read("assets/fonts/" .. file)
      refuses(t, "font", "fonts/cut_" .. file, "", bytes:sub(1, math.floor(#bytes * 2 / 3)))
    end
  end)
end)

describe("an effect", function()
  it("is named when it is missing, empty, cut short or of another kind", function(t)
    refuses(t, "effect", "effects/swpa.wgsl", "swap.wgsl")
    refuses(t, "effect", "blank.wgsl", "fn effect", "")
    refuses(t, "effect", "cut.wgsl", "whole", t:read("assets/effects/swap.wgsl"):sub(1, -3))
    refuses(t, "effect", "images/quarters.png", "")
    refuses(t, "effect", "love.glsl", "line 1", "vec4 effect(vec4 color) { return color; }")
    refuses(t, "effect", "other.wgsl", "fn effect", "fn effect(uv: vec2f) -> vec4f { return vec4f(1.0); }")
    refuses(t, "effect", "big.wgsl", "65536", ("// padding\n"):rep(7000) .. shader("return vec4f(1.0);"))
  end)

  it("is named with the line of its mistake", function(t)
    refuses(t, "effect", "syntax.wgsl", "line 2", shader("return 1 +;"))
    refuses(t, "effect", "name.wgsl", "line 3", shader("\nreturn smaple(pixel.uv);"))
    refuses(t, "effect", "type.wgsl", "line 2", shader("return pixel.uv;"))
  end)

  it("is named when it asks for what it cannot have", function(t)
    local white = shader("return vec4f(1.0);")
    refuses(t, "effect", "int.wgsl", "count", "struct Uniforms { count: i32 }" .. white)
    refuses(
      t,
      "effect",
      "bound.wgsl",
      "bindings",
      "@group(2) @binding(0) var more: texture_2d<f32>;" .. white
    )
    local members = {}
    for index = 1, 100 do
      members[index] = "v" .. index .. ": vec4f"
    end
    refuses(
      t,
      "effect",
      "many.wgsl",
      "bytes",
      "struct Uniforms {" .. table.concat(members, ",") .. "}" .. white
    )
  end)

  it("is named when it nests too deeply", function(t)
    refuses(
      t,
      "effect",
      "brackets.wgsl",
      "",
      shader("return " .. ("("):rep(9000) .. "1" .. (")"):rep(9000) .. ";")
    )
    refuses(t, "effect", "signs.wgsl", "", shader("return vec4f(" .. ("- "):rep(20000) .. "1.0);"))
    refuses(
      t,
      "effect",
      "blocks.wgsl",
      "",
      shader(("{;"):rep(9000) .. ("};"):rep(9000) .. "return vec4f(1.0);")
    )
  end)
end)

it("names a wrong property", function()
  local tint = ms.load.effect("effects/tint.wgsl")
  for _, case in ipairs {
    { "text", { font = "fonts/latin.ttf" }, "load it" },
    { "text", { font = tint }, "load.font" },
    { "text", { font_size = 0 }, "font_size" },
    { "text", { align = "centre" }, "center" },
    { "text", { outline = -1 }, "outline" },
    { "text", { reveal = 0 / 0 }, "reveal" },
    { "text", { spans = { { "a", colour = "red" } } }, "color" },
    { "text", { spans = { "a", true } }, "spans[2]" },
    { "text", { text = ("a"):rep(200000) }, "100000" },
    { "sprite", { flip_x = 1 }, "flip_x" },
    { "sprite", { scroll_x = math.huge }, "scroll_x" },
    { "sprite", { image = graphics.font("text.fnt") }, "load.image" },
    { "rect", { stroke = "rde" }, "stroke" },
    { "rect", { corner_radius = -1 }, "corner_radius" },
    { "line", { cap = "rund" }, "round" },
    { "mesh", { vertices = { { 0 } } }, "vertices[1]" },
    { "mesh", { vertices = { { 0, 0 } }, triangles = { 1, 1, 2 } }, "triangles[3]" },
    { "mesh", { triangles = { 1, 2 } }, "three" },
    { "canvas", { resolution = 0 }, "resolution" },
    { "canvas", { trail = -1 }, "trail" },
    { "entity", { sort = "x" }, "sort" },
    { "entity", { clip = "yes" }, "clip" },
    { "entity", { effect = "effects/tint.wgsl" }, "load.effect" },
    { "entity", { effect = tint, effect_amuont = 1 }, "effect_amount" },
    { "entity", { effect = tint, effect_shift = 1 }, "2 numbers" },
    { "entity", { effect_amount = 1 }, "effect_amount" },
  } do
    expect(function()
      ms[case[1]](case[2])
    end).to_fail(case[3])
  end
end)

it("names a wrong option", function()
  for _, case in ipairs {
    { "blank", "slate", { width = 8 }, "size" },
    { "blank", "slate", { width = 99999, height = 1 }, "8192" },
    { "image", "images/quarters.png", { borders = 4 }, "no middle" },
    { "image", "images/quarters.png", { borders = { 1, 2 } }, "left, top" },
    { "image", "images/quarters.png", { wrap = "mirror" }, "repeat" },
    { "font", "fonts/text.fnt", { fallback = "sans" }, "fallback" },
    { "font", "fonts/latin.ttf", { size = -1 }, "size" },
    { "effect", "effects/swap.wgsl", { margin = -1 }, "margin" },
  } do
    expect(function()
      local asset = ms.load[case[1]](case[2], case[3])
      return case[1] == "font" and ms.text { font = asset } or ms.sprite { image = asset }
    end).to_fail(case[4])
  end
  expect(function()
    ms.load.image("images/quarters.png"):clear()
  end).to_fail("load.blank")
end)
