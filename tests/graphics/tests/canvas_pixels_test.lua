local graphics = require("graphics")
local ms = require("moonstage")

local box, points = graphics.box, graphics.points

local function canvas(parent, properties)
  properties.width, properties.height = properties.width or 32, properties.height or 32
  return graphics.add(parent, "canvas", properties)
end

it("shows its children the right way up, within its box", function(t)
  local sheet = canvas(t.scene, { x = 8, y = 8, background = "yellow" })
  graphics.add(sheet, "sprite", { image = ms.load.image("images/quarters.png") })
  box(sheet, "red", 24, 24, 99)
  expect(graphics.quarters(t, 8, 8) .. points(t, 20, 20, 39, 39, 40, 39)).to_be("RGBWYR.")
  sheet.color = "red"
  expect(graphics.quarters(t, 8, 8)).to_be("R..R")
end)

it("lights a scene by multiplying", function(t)
  box(t.scene, "white", 0, 0, 64)
  local dark = canvas(t.scene, { background = "black", blend = "multiply" })
  box(dark, "red", 0, 0, 16).blend = "add"
  box(dark, "blue", 8, 0, 16).blend = "add"
  expect(graphics.row(t, 4, 4, 5, 8)).to_be("RMB.W")
end)

it("has holes where a child erases", function(t)
  box(t.scene, "red", 0, 0, 64)
  local fog = canvas(t.scene, { background = "blue" })
  fog:add(ms.circle { x = 8, y = 8, radius = 6, blend = "erase" })
  graphics.text(fog, { text = "a", y = 20, blend = "erase" })
  expect(points(t, 8, 8, 20, 8, 2, 24)).to_be("RBR")
end)

it("fades its children as one", function(t)
  local group = canvas(t.scene, { alpha = 0.5 })
  box(group, "red", 0, 0, 16)
  box(group, "blue", 8, 0, 16)
  expect((t:pixel(12, 4))).to_be(0)
  expect((select(3, t:pixel(12, 4)))).to_be_near(128, 1)
end)

it("is as sharp as the screen, or as coarse as its resolution", function(t)
  local sheet = canvas(t.scene, { filter = "nearest" })
  t:resize(256, 256, 4)
  box(sheet, "red", 0, 0, 3.25)
  expect(graphics.row(t, 11, 1, 6)).to_be("RR....")
  sheet.resolution = 0.25
  expect(graphics.row(t, 11, 1, 6)).to_be("RRRRR.")
end)

it("leaves a trail that fades and ends, and outlasts the device", function(t)
  local dot = box(canvas(t.scene, { width = 64, trail = 0.2 }), "red", 0, 0, 8)
  for step = 1, 3 do
    dot.x = step * 8
    t:step()
    t:pixel(0, 0)
  end
  local oldest, older = t:pixel(12, 4), t:pixel(20, 4)
  expect(oldest).to_be_greater_than(0)
  expect(older).to_be_greater_than(oldest)
  t:lose_device()
  expect((t:pixel(12, 4))).to_be(oldest)
  t:step(13)
  expect(graphics.row(t, 12, 4, 3, 8)).to_be("..R")
end)

it("leaves the same trail however often it is drawn", function(t)
  local function trail(is_watched)
    local sheet = canvas(t.scene, { width = 64, trail = 0.2 })
    box(sheet, "red", 0, 0, 8).velocity_x = 480
    for _ = 1, 4 do
      t:step()
      if is_watched then
        t:pixel(0, 0)
      end
    end
    local seen = graphics.row(t, 12, 4, 4, 8)
    sheet:destroy()
    return seen
  end
  expect(trail(false)).to_be(trail(true))
end)

it("passes the pointer to its children, within its box", function(t)
  local clicks = 0
  box(canvas(t.scene, { x = 8, resolution = 0.5 }), "red", 16, 0, 99):on("pointer_down", function()
    clicks = clicks + 1
  end)
  for _, x in ipairs { 12, 30, 50 } do
    t:click(x, 4)
    t:step()
  end
  expect(clicks).to_be(1)
end)

describe("one inside another", function()
  before_each(function(t)
    local outer = canvas(t.scene, { background = "blue" })
    local inner = canvas(outer, { x = 8, width = 16, background = "red" })
    box(inner, "white", 8, 0, 99).blend = "erase"
    box(outer, "yellow", 24, 0, 99)
  end)

  it("is drawn, also on a new device", function(t)
    expect(graphics.row(t, 4, 4, 5, 8)).to_be("BRBY.")
    t:lose_device()
    expect(graphics.row(t, 4, 4, 5, 8)).to_be("BRBY.")
  end)

  it("shows in both halves of a split screen", function(t)
    t.scene.viewport = { 0, 0, 0.5, 1 }
    local other = t.scene:add(ms.layer { source = t.scene, viewport = { 0.5, 0, 0.5, 1 } })
    t.scene.camera.x, other.camera.x = 16, 24
    t:step()
    expect(graphics.row(t, 4, 4, 8, 8)).to_be("BRBYRBY.")
  end)

  it("repeats with its layer", function(t)
    t.scene.repeat_x, t.scene.repeat_y = 40, 40
    t:step()
    expect(graphics.row(t, 4, 4, 8, 8) .. graphics.row(t, 4, 44, 8, 8)).to_be(("BRBY.BRB"):rep(2))
  end)

  it("slides away with its scene", function(t)
    ms.director.replace("other", nil, { transition = "slide", direction = "right", duration = 1 })
    t:step(31)
    expect(graphics.row(t, 28, 4, 5, 8)).to_be(".BRBY")
  end)

  it("fades with its scene", function(t)
    ms.director.replace("other", nil, { transition = "cross_fade", duration = 1 })
    t:step(31)
    local red, _, blue = t:pixel(12, 4)
    expect(red).to_be_near(128, 8)
    expect(blue).to_be(0)
  end)
end)

for _, flip_x in ipairs { false, true } do
  it("ends the trail of a freed image, with flip_x = " .. tostring(flip_x), function(t)
    local image = ms.load.image("images/quarters.png")
    local holder = canvas(t.scene, { width = 64, trail = 5 })
    local sprite = graphics.add(holder, "sprite", { image = image, flip_x = flip_x })
    t:step(2)
    sprite:destroy()
    t:step()
    ms.load.unload(image)
    expect(ms.load.image("images/yellow.png").width).to_be(8)
    t:step()
    expect(graphics.quarters(t)).to_be("....")
  end)
end
