-- Whatever these draw, the game goes on, and the hud is still drawn over it.

local graphics = require("graphics")
local ms = require("moonstage")

local function survives(t)
  local mark = graphics.box(t.scene.hud, "yellow", 0, 0, 4)
  t:step()
  expect(graphics.at(t, 1, 1)).to_be("Y")
  mark:destroy()
end

local function holder(kind, properties)
  local entity = ms[kind](properties)
  entity:add(ms.circle { radius = 9 })
  return entity
end

local function quarters(options)
  return ms.sprite { image = ms.load.image("images/quarters.png", options) }
end

it("draws every kind at huge, tiny, zero and negative sizes and scales", function(t)
  local effect = ms.load.effect("effects/swap.wgsl", { margin = 1000 })
  for _, value in ipairs { 0, -9, 1e-30, 1e5, 1e30, -1e300 } do
    for _, keys in ipairs { { "width", "height" }, { "scale_x", "scale_y" }, { "scale_x", "x" } } do
      local group = t.scene:add(ms.entity { x = 32, y = 32 })
      for _, entity in ipairs {
        ms.text { text = "a b", outline = 3, shadow_x = 1, align = "justify" },
        ms.text { text = "A B", font = graphics.font("text.fnt"), outline = 1, align = "justify" },
        quarters { wrap = "repeat", mipmaps = true },
        quarters { borders = 2 },
        ms.rect { width = 9, height = 9, corner_radius = 1e7, stroke = "red", thickness = 1e4 },
        ms.circle { radius = 9, filled = false },
        ms.line { points = { { 0, 0 }, { 0, 0 }, { 9, 9 } }, cap = "round", join = "round", corner_radius = 9 },
        ms.mesh { vertices = { { 0, 0 }, { 9, 0 }, { 0, 9 } } },
        holder("canvas", { width = 9, height = 9, trail = 1 }),
        holder("entity", { width = 9, height = 9, clip = true, rotation = 30 }),
        holder("entity", { effect = effect }),
      } do
        group:add(entity)[keys[1]], entity[keys[2]] = value, value
      end
      survives(t)
      group:destroy()
    end
  end
end)

it("draws the largest text with the widest outline", function(t)
  t.scene:add(ms.text { text = "Wide", font_size = 2000, outline = 100, letter_spacing = -1000 })
  t.scene:add(ms.text { text = "Wide", font_size = 1, outline = 100, line_height = 0.1, width = 0 })
  survives(t)
end)

it("draws thousands of canvases, and then one again", function(t)
  local group = t.scene:add(ms.entity {})
  for index = 1, 3000 do
    group:add(ms.canvas { x = index % 64, y = 32, width = 2, height = 2, background = "red" })
  end
  survives(t)
  group:destroy()
  t.scene:add(ms.canvas { width = 20, height = 20, background = "blue" })
  expect(graphics.at(t, 8, 8)).to_be("B")
end)

it("draws deeply nested canvases, clips and effects", function(t)
  local parent, effect = t.scene, ms.load.effect("effects/swap.wgsl")
  for index = 1, 60 do
    parent = parent:add(ms[index % 2 == 0 and "canvas" or "rect"] {
      width = 20,
      height = 20,
      rotation = 1,
      clip = true,
      effect = effect,
    })
  end
  survives(t)
end)

it("paints far outside an image", function(t)
  local image = ms.load.blank("slate", { width = 8, height = 8 })
  local brush = image:brush()
  graphics.sprite(t, image)
  image:set_pixel(1e300, -1e300, "red")
  brush.thickness = 1e4
  brush:rect(1e6, 1e6, -1e6, 0, 1e7)
  brush:ellipse(0, 0, 0, 1e7)
  brush:line(-1e6, -1e6, 1e6, 1e6)
  brush:polygon(-1e6, -1e6, 1e6, -1e6, 0, 1e6)
  survives(t)
end)

it("draws or names a shader that nests as deeply as it may", function(t)
  local chain = { "fn f0(x: f32) -> f32 { return x; }" }
  for index = 1, 300 do
    chain[#chain + 1] = ("fn f%d(x: f32) -> f32 { return f%d(x); }"):format(index, index - 1)
  end
  for name, body in pairs {
    calls = "return vec4f(f300(pixel.time));",
    sums = "return vec4f(pixel.time" .. (" + pixel.time"):rep(450) .. ");",
    branches = ("if pixel.time >= 0.0 {;"):rep(100) .. ("};"):rep(100) .. "return vec4f(1.0);",
  } do
    local helpers = name == "calls" and table.concat(chain, "\n") or ""
    t:edit("assets/" .. name .. ".wgsl", helpers .. "fn effect(pixel: Pixel) -> vec4f {" .. body .. "}")
    local ok, problem = pcall(function()
      graphics.box(t.scene, "red", 8, 8, 8).effect = ms.load.effect(name .. ".wgsl")
    end)
    expect(ok and name or problem).to_contain(name)
    survives(t)
  end
end)

for _, file in ipairs {
  "latin.ttf",
  "narrow.otf",
  "arabic.ttf",
  "emoji.ttf",
  "text.fnt",
  "xml.fnt",
  "binary.fnt",
} do
  it("draws or names a damaged " .. file, function(t)
    local bytes, files = t:read("assets/fonts/" .. file), {}
    for round = 1, 60 do
      local at = math.random(#bytes)
      files["assets/fonts/" .. round .. file] = bytes:sub(1, at - 1)
        .. string.char(math.random(0, 255))
        .. bytes:sub(at + 1)
    end
    t:edit(files)
    for round = 1, 60 do
      local ok, problem = pcall(function()
        graphics.text(
          t.scene,
          { text = "AB بكم👨\u{200d}👩\u{200d}👧", font = graphics.font(round .. file), outline = 1 }
        )
      end)
      if not ok then
        expect(tostring(problem)).to_contain(round .. file)
        expect(problem).never.to_contain("panic")
      end
    end
    survives(t)
  end)
end
