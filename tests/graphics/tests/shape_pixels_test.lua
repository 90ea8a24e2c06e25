local expect_even_fade = require("fading")
local graphics = require("graphics")
local ms = require("moonstage")

local box, points = graphics.box, graphics.points

it("strokes, hollows and rounds a rectangle", function(t)
  local rect = box(t.scene, "red", 8, 8, 40)
  rect.stroke, rect.thickness = "blue", 4
  expect(points(t, 4, 28, 9, 28, 13, 28, 9, 9)).to_be(".BRB")
  rect.corner_radius = 16
  expect(points(t, 9, 28, 9, 9, 20, 20)).to_be("B.R")
  rect.stroke, rect.filled = nil, false
  expect(points(t, 9, 28, 28, 28)).to_be("R.")
  rect.filled, rect.corner_radius = true, 0
  expect(points(t, 8, 8, 28, 28)).to_be("RR")
end)

it("strokes an ellipse and a polygon", function(t)
  t.scene:add(
    ms.circle { x = 32, y = 12, width = 60, height = 20, color = "red", stroke = "blue", thickness = 4 }
  )
  local corners = { { 8, 30 }, { 56, 30 }, { 56, 60 }, { 8, 60 } }
  local polygon = t.scene:add(ms.polygon { points = corners, color = "red", stroke = "blue", thickness = 4 })
  expect(points(t, 32, 3, 3, 12, 32, 12, 3, 3)).to_be("BBR.")
  expect(points(t, 8, 45, 32, 45, 8, 31)).to_be("BRB")
  polygon.corner_radius = 12
  expect(points(t, 8, 45, 32, 45, 8, 30)).to_be("BR.")
end)

it("strokes a polygon with no seam at its corners", function(t)
  t.scene:add(
    ms.polygon { points = { { 8, 8 }, { 56, 8 }, { 56, 56 }, { 8, 56 } }, filled = false, thickness = 6 }
  )
  expect(points(t, 6, 6, 8, 8, 9, 9)).to_be("WWW")
end)

it("caps, joins and closes a line", function(t)
  local line = t.scene:add(ms.line { points = { { 16, 16 }, { 48, 16 }, { 48, 48 } }, thickness = 20 })
  for cap, seen in pairs { butt = "..", round = "W.", square = "WW" } do
    line.cap = cap
    expect(cap .. points(t, 9, 16, 7, 7)).to_be(cap .. seen)
  end
  for join, seen in pairs { bevel = "..", round = "W.", miter = "WW" } do
    line.join = join
    expect(join .. points(t, 53, 9, 56, 7)).to_be(join .. seen)
  end
  expect(graphics.at(t, 32, 32)).to_be(".")
  line.closed = true
  expect(graphics.at(t, 32, 32)).to_be("W")
end)

it("draws a translucent line no darker at its joins", function(t)
  t.scene:add(
    ms.line { points = { { 8, 16 }, { 48, 16 }, { 48, 56 } }, thickness = 12, alpha = 0.5, join = "round" }
  )
  expect(points(t, 45, 20, 50, 13)).to_be(graphics.at(t, 20, 16):rep(2))
end)

it("keeps a stroke around a shape that a modifier grows", function(t)
  local rect =
    graphics.add(t.scene, "rect", { width = 10, height = 20, color = "red", stroke = "blue", thickness = 4 })
  rect:run(ms.to { width = 40, duration = 0.1 })
  t:step(6)
  expect(points(t, 9, 10, 38, 10)).to_be("RB")
end)

describe("a draw handler", function()
  it("draws in its entity's space and order", function(t)
    local image, font = ms.load.image("images/quarters.png"), graphics.font("latin.ttf")
    local entity = t.scene:add(ms.entity { x = 8 })
    entity:on("draw", function(_, brush)
      brush:image(image, 0, 0)
      brush.color = "red"
      brush:rect(0, 10, 20, 8)
      brush:polygon(30, 0, 50, 0, 50, 20)
      brush.color, brush.filled, brush.thickness, brush.font = "blue", false, 4, font
      brush:line(0, 24, 20, 24)
      brush:circle(40, 40, 10)
      brush:text("a", 0, 40)
    end)
    box(entity, "yellow", 10, 10, 4)
    t:step()
    expect(graphics.quarters(t, 8) .. points(t, 9, 12, 19, 12, 55, 4, 12, 24, 48, 40, 48, 31, 10, 45)).to_be(
      "RGBWRYRB.BB"
    )
    entity.visible = false
    expect(graphics.at(t, 9, 12)).to_be(".")
  end)

  it("starts afresh each tick, stays while paused, and goes when cancelled", function(t)
    local entity = t.scene:add(ms.entity {})
    local handle = entity:on("draw", function(_, brush)
      brush:rect(ms.time.tick * 8, 0, 8, 8)
      brush.color = "red"
    end)
    t:step(2)
    entity.paused = true
    t:step()
    expect(graphics.row(t, 4, 4, 5, 8)).to_be("..W..")
    entity.paused = false
    handle:cancel()
    t:step()
    expect(graphics.row(t, 4, 4, 5, 8)).to_be(".....")
  end)

  it("draws for a scene and its hud", function(t)
    for index, layer in ipairs { t.scene, t.scene.hud } do
      layer:on("draw", function(_, brush)
        brush:rect(index * 8, 0, 8, 8)
      end)
    end
    t:step()
    expect(graphics.row(t, 4, 4, 4, 8)).to_be(".WW.")
  end)

  it("lends its brush only while it runs", function(t)
    local kept
    t.scene:add(ms.entity {}):on("draw", function(_, brush)
      kept = brush
    end)
    t:step()
    expect(function()
      kept:rect(0, 0, 1, 1)
    end).to_fail("draw handler")
  end)
end)

describe("clip", function()
  local window, inside, clicks
  before_each(function(t)
    window = t.scene:add(ms.rect { x = 32, y = 32, width = 32, height = 32, color = "blue", clip = true })
    inside, clicks = window:add(ms.rect { width = 200, height = 200, color = "red" }), 0
    inside:on("pointer_down", function()
      clicks = clicks + 1
    end)
  end)

  local function hits(t, x, y)
    local before = clicks
    t:click(x, y)
    t:step()
    return clicks > before
  end

  it("confines children and the pointer to an upright box, and not what follows", function(t)
    box(t.scene, "yellow", 0, 0, 4)
    expect(points(t, 15, 32, 16, 32, 47, 47, 48, 47, 1, 1)).to_be(".RR.Y")
    expect({ hits(t, 17, 17), hits(t, 12, 32) }).to_equal { true, false }
    window.clip = false
    expect({ graphics.at(t, 12, 32), hits(t, 12, 32) }).to_equal { "R", true }
  end)

  it("confines them to a turned box", function(t)
    window.rotation = 45
    expect(points(t, 17, 17, 12, 32, 7, 32)).to_be(".R.")
    expect({ hits(t, 17, 17), hits(t, 12, 32) }).to_equal { false, true }
  end)

  it("nests, upright or turned", function(t)
    window:add(ms.entity { x = 16, width = 32, height = 16, clip = true }):add(inside)
    expect(points(t, 28, 32, 40, 32, 40, 20, 52, 32)).to_be("BRB.")
    expect({ hits(t, 28, 32), hits(t, 40, 32), hits(t, 52, 32) }).to_equal { false, true, false }
    window.rotation = 45
    expect(points(t, 28, 28, 38, 38, 48, 32, 47, 47)).to_be("BRB.")
  end)

  it("follows the camera and the window's size", function(t)
    t.scene.camera.x = 40
    t:resize(128, 128)
    t:step()
    expect(points(t, 15, 64, 16, 64, 79, 64, 80, 64)).to_be(".RR.")
  end)
end)

it("sorts children by y as they move, for the pointer too, and by z first", function(t)
  local group, hit = t.scene:add(ms.entity { sort = "y" }), nil
  local low, high = box(group, "red", 0, 8, 20), box(group, "blue", 0, 4, 20)
  for _, rect in ipairs { low, high } do
    rect:on("pointer_down", function()
      hit = rect
      return true
    end)
  end
  t:click(12, 16)
  t:step()
  expect({ graphics.at(t, 12, 16), hit == low }).to_equal { "R", true }
  high.velocity_y = 60
  t:step(6)
  expect(graphics.at(t, 12, 16)).to_be("B")
  low.z = 1
  expect(graphics.at(t, 12, 16)).to_be("R")
end)

it("sorts a scene's own children by y", function(t)
  box(t.scene, "red", 0, 8, 20)
  box(t.scene, "blue", 0, 4, 20)
  t.scene.sort = "y"
  expect(graphics.at(t, 12, 16)).to_be("R")
  t.scene.sort = "z"
  expect(graphics.at(t, 12, 16)).to_be("B")
end)

for _, case in ipairs {
  { "rectangle", "rect", { width = 40, height = 20 } },
  { "turned, rounded rectangle", "rect", { width = 40, height = 24, corner_radius = 8, rotation = 25 } },
  { "circle", "circle", { radius = 18 } },
  { "flat ellipse", "circle", { width = 48, height = 16 } },
  {
    "concave polygon",
    "polygon",
    { points = { { -22, -22 }, { 22, -22 }, { 4, 0 }, { 22, 22 }, { -22, 22 } } },
  },
} do
  for _, fader in ipairs { "itself", "its parent" } do
    it("hides the fill under the stroke of a " .. case[1] .. " faded by " .. fader, function(t)
      local parent = t.scene:add(ms.entity { x = 32, y = 32 })
      local shape = parent:add(ms[case[2]](case[3]))
      shape.color, shape.stroke, shape.thickness = "#ff0000", "#0000ff", 6
      expect_even_fade(t, fader == "itself" and shape or parent)
    end)
  end
end
