local game = require "main"
local ms = require "moonstage"

local BLACK, WHITE, RED, GREEN, BLUE = "#000000", "#ffffff", "#ff0000", "#00ff00", "#0000ff"

local function color_at(t, x, y)
  local red, green, blue = t:pixel(x, y)
  return ("#%02x%02x%02x"):format(red, green, blue)
end

---Takes rows of `{ x, y, color }`.
local function expect_colors(t, rows)
  for _, row in ipairs(rows) do
    expect({ row[1], row[2], color_at(t, row[1], row[2]) }).to_equal(row)
  end
end

---Allows for the rounding of 8-bit blending.
local function expect_about(t, x, y, wanted)
  local got = { t:pixel(x, y) }
  for channel = 1, 3 do
    expect(got[channel]).to_be_near(wanted[channel], 1.5)
  end
end

---A square of 20, at 50, 50 unless it is given a place.
local function square(properties)
  properties.x, properties.y = properties.x or 50, properties.y or 50
  properties.width, properties.height = 20, 20
  return ms.rect(properties)
end

describe("the picture", function()
  it("has exactly the background's colour, black by default", function(t)
    expect({ t:pixel(0, 0) }).to_equal { 0, 0, 0, 255 }
    t.scene.background = "#19a0e0"
    expect_colors(t, { { 0, 0, "#19a0e0" }, { 199, 149, "#19a0e0" } })
  end)

  it("shows the exact tick", function(t)
    t.scene:add(square { velocity_x = 6000 })
    t:step()
    expect_colors(t, { { 139, 50, BLACK }, { 140, 50, WHITE }, { 159, 50, WHITE }, { 160, 50, BLACK } })
  end)

  it("draws siblings by z, then as added, and follows changes", function(t)
    local red = t.scene:add(square { color = RED, z = 0.5 })
    local green = t.scene:add(square { color = GREEN })
    t.scene:add(square { color = BLUE })
    expect(color_at(t, 50, 50)).to_be(RED)
    red.z = 0
    expect(color_at(t, 50, 50)).to_be(BLUE)
    t.scene:add(green)
    expect(color_at(t, 50, 50)).to_be(GREEN)
    red:run(ms.to { z = 1, duration = 0 })
    t:step()
    expect(color_at(t, 50, 50)).to_be(RED)
  end)

  it("draws a child in its own colour, and behind its parent with a negative z", function(t)
    local parent = t.scene:add(square { color = RED })
    parent:add(square { x = 10, y = 0, color = GREEN })
    parent:add(square { x = -10, y = 0, color = BLUE, z = -1 })
    expect_colors(t, { { 35, 50, BLUE }, { 45, 50, RED }, { 55, 50, GREEN } })
  end)

  it("keeps a child with a high z below its parent's later sibling", function(t)
    t.scene:add(ms.entity {}):add(square { color = RED, z = 99 })
    t.scene:add(square { color = GREEN })
    expect(color_at(t, 50, 50)).to_be(GREEN)
  end)

  it("multiplies alpha down the tree", function(t)
    t.scene:add(ms.entity { alpha = 0.5 }):add(ms.entity { alpha = 0.8 }):add(square { alpha = 0.5 })
    expect_about(t, 50, 50, { 51, 51, 51 })
  end)

  it("clamps colour and alpha only when drawing", function(t)
    t.scene.background = "#404040"
    t.scene:add(square { red = 2, green = -1, blue = 0.2, alpha = 1.5 })
    t.scene:add(square { x = 100, alpha = -0.5 })
    expect_colors(t, { { 50, 50, "#ff0033" }, { 100, 50, "#404040" } })
  end)

  it("leaves out what is hidden, detached or destroyed, but not what is paused", function(t)
    local parent = t.scene:add(square { paused = true })
    parent:add(square { x = 30, y = 0 })
    local function expect_shown(own, child)
      expect_colors(t, { { 50, 50, own }, { 80, 50, child } })
    end
    expect_shown(WHITE, WHITE)
    parent.children_visible = false
    expect_shown(WHITE, BLACK)
    parent.children_visible, parent.visible = true, false
    expect_shown(BLACK, BLACK)
    parent.visible = true
    parent:detach()
    expect_shown(BLACK, BLACK)
    t.scene:add(parent):children()[1]:destroy()
    expect_shown(WHITE, BLACK)
  end)

  it("shows an on-screen child of an off-screen parent", function(t)
    t.scene:add(square { x = -1000 }):add(square { x = 1050, y = 0 })
    expect(color_at(t, 50, 50)).to_be(WHITE)
  end)
end)

describe("blending 200, 100, 0 over 100, 200, 50", function()
  for _, row in ipairs {
    { "alpha", 1, { 200, 100, 0 } },
    { "alpha", 0.5, { 150, 150, 25 } },
    { "add", 1, { 255, 255, 50 } },
    { "add", 0.5, { 200, 250, 50 } },
    { "multiply", 1, { 78.4, 78.4, 0 } },
    { "multiply", 0.5, { 89.2, 139.2, 25 } },
    { "screen", 1, { 221.6, 221.6, 50 } },
    { "screen", 0.5, { 160.8, 210.8, 50 } },
    { "replace", 1, { 200, 100, 0 } },
  } do
    it("by " .. row[1] .. " at alpha " .. row[2] .. " affects only that entity", function(t)
      t.scene.background = "#64c832"
      t.scene:add(square { color = "#c86400", blend = row[1], alpha = row[2] })
      t.scene:add(square { x = 100, color = "#c86400", alpha = 0.5 })
      expect_about(t, 50, 50, row[3])
      expect_about(t, 100, 50, { 150, 150, 25 })
    end)
  end

  it("by replace lets nothing show through", function(t)
    t.scene.background = "#64c832"
    t.scene:add(square { color = "#c86400", blend = "replace", alpha = 0.5 })
    expect((select(3, t:pixel(50, 50)))).to_be(0)
  end)
end)

describe("the shape of", function()
  it("a rect covers whole pixels from its anchor", function(t)
    t.scene:add(square { anchor_x = 0, anchor_y = 1 })
    expect_colors(t, { { 50, 30, WHITE }, { 69, 49, WHITE } })
    expect_colors(t, { { 49, 30, BLACK }, { 50, 29, BLACK }, { 70, 49, BLACK }, { 69, 50, BLACK } })
  end)

  it("a turned rect goes clockwise", function(t)
    t.scene:add(ms.rect { x = 50, y = 50, width = 60, height = 6, anchor_x = 0, rotation = 45 })
    expect_colors(t, { { 80, 80, WHITE }, { 80, 20, BLACK }, { 80, 50, BLACK } })
  end)

  it("a circle is round, and an ellipse flat", function(t)
    t.scene:add(ms.circle { x = 50, y = 50, radius = 20 })
    t.scene:add(ms.circle { x = 140, y = 50, width = 80, height = 20 })
    expect_colors(t, { { 68, 50, WHITE }, { 62, 62, WHITE }, { 66, 66, BLACK }, { 71, 50, BLACK } })
    expect_colors(t, { { 176, 50, WHITE }, { 140, 58, WHITE }, { 140, 62, BLACK }, { 175, 58, BLACK } })
  end)

  it("a line has its thickness, and is not closed", function(t)
    t.scene:add(ms.line { x = 20, y = 20, points = { { 0, 0 }, { 60, 0 }, { 60, 60 } }, thickness = 8 })
    expect_colors(t, { { 50, 17, WHITE }, { 50, 22, WHITE }, { 82, 50, WHITE } })
    expect_colors(t, { { 50, 14, BLACK }, { 50, 25, BLACK }, { 50, 50, BLACK } })
  end)

  it("a concave polygon has its hollow, in either winding", function(t)
    local arrow = t.scene:add(ms.polygon { points = { { 0, 0 }, { 90, 50 }, { 0, 100 }, { 50, 50 } } })
    expect_colors(t, { { 70, 50, WHITE }, { 40, 30, WHITE }, { 40, 50, BLACK } })
    arrow.points = { { 50, 50 }, { 0, 100 }, { 90, 50 }, { 0, 0 } }
    expect_colors(t, { { 70, 50, WHITE }, { 40, 30, WHITE }, { 40, 50, BLACK } })
  end)
end)

describe("a sprite", function()
  it("is upright and sharp with the nearest filter, and flips with a negative scale", function(t)
    local sprite = t.scene:add(ms.sprite { image = game.images.quadrants, x = 50, y = 50, scale = 20 })
    expect_colors(t, { { 49, 49, RED }, { 50, 49, GREEN }, { 49, 50, BLUE }, { 50, 50, WHITE } })
    sprite.scale_x = -20
    expect_colors(t, { { 49, 49, GREEN }, { 50, 50, BLUE } })
  end)

  it("is smooth with the linear filter, and solid to its edge", function(t)
    t.scene:add(ms.sprite { image = game.images.smooth_quadrants, x = 50.5, y = 50, scale = 20 })
    expect_about(t, 50, 31, { 127.5, 127.5, 0 })
    expect(color_at(t, 32, 30)).to_be(RED)
  end)

  it("is tinted by its colour, and keeps its image's transparency", function(t)
    t.scene.background = BLUE
    t.scene:add(ms.sprite { image = game.images.fading, x = 50, y = 50, scale = 20, color = "yellow" })
    expect_colors(t, { { 30, 50, "#ffff00" }, { 70, 50, BLUE } })
    expect_about(t, 50, 50, { 128, 128, 127 })
  end)

  it("numbers the frames of its sheet along the rows", function(t)
    local sprite = t.scene:add(ms.sprite { image = game.images.twelve_frames, x = 50, y = 50 })
    for frame = 1, 12 do
      sprite.frame = frame
      expect((t:pixel(50, 50))).to_be(20 * frame)
    end
  end)

  for _, sheet in ipairs { "island", "sharp_island" } do
    for _, zoom in ipairs { 0.3, 1.075, 4 } do
      it("of " .. sheet .. " tiles with no bleeding or seams at zoom " .. zoom, function(t)
        local camera = t.scene.camera
        for place = 0, 80 do
          local x, y = (place % 9 - 4) * 8, (math.floor(place / 9) - 4) * 8
          t.scene:add(ms.sprite { image = game.images[sheet], frame = 5, x = x, y = y })
        end
        camera.zoom = zoom
        local reach = math.ceil(zoom * 5)
        for pan = 0, 9 do
          camera.x, camera.y = pan * 0.1, pan * 0.1
          for offset = -reach, reach do
            expect(color_at(t, 100 + offset, 75 + offset)).to_be(GREEN)
          end
        end
      end)
    end
  end
end)

describe("drawn text", function()
  ---The first and last lit column of a row, and the most red in it.
  local function ink_of_row(t, y)
    local first, last, brightest = nil, nil, 0
    for x = 0, 199 do
      local red, green = t:pixel(x, y)
      expect(green).to_be(0)
      if red > 0 then
        first, last, brightest = first or x, x, math.max(brightest, red)
      end
    end
    return first, last, brightest
  end

  it("is in its colour, within its measured box", function(t)
    local label = t.scene:add(ms.text { text = "HH", font_size = 40, x = 100, y = 75, color = RED })
    local first, last, brightest = ink_of_row(t, 70)
    expect(first).to_be_near(100 - label.width / 2 + 4, 4)
    expect(last).to_be_near(100 + label.width / 2 - 4, 4)
    expect(brightest).to_be(255)
    label.text = ""
    expect((ink_of_row(t, 70))).to_be_nil()
  end)

  for align, middle in pairs { left = 24, center = 100, right = 176 } do
    it("is aligned " .. align .. " within its width", function(t)
      t.scene:add(
        ms.text { text = "H", font_size = 40, x = 100, y = 75, width = 180, align = align, color = RED }
      )
      local first, last = ink_of_row(t, 70)
      expect((first + last) / 2).to_be_near(middle, 3)
    end)
  end
end)

describe("the camera", function()
  it("starts at the middle of the view", function(t)
    local camera = t.scene.camera
    expect({ camera.x, camera.y, camera.zoom }).to_equal { 100, 75, 1 }
    expect({ t.scene.width, t.scene.height, t.scene.hud.width }).to_equal { 200, 150, 200 }
  end)

  it("pans and zooms the world, driven like any entity", function(t)
    t.scene:add(square { x = 1000, y = 75 })
    t.scene.camera.velocity_x = 900
    t.scene.camera:run(ms.to { zoom = 3, duration = 1 })
    t:step(1, 1)
    expect_colors(t, { { 69, 75, BLACK }, { 70, 45, WHITE }, { 129, 104, WHITE }, { 130, 75, BLACK } })
  end)

  it("turns the world the other way", function(t)
    t.scene:add(square { x = 150, y = 75 })
    t.scene.camera.rotation = 90
    expect_colors(t, { { 100, 25, WHITE }, { 150, 75, BLACK } })
  end)

  it("does not move the hud, which is drawn over the world", function(t)
    t.scene.hud:add(square { color = GREEN, z = -5 })
    t.scene:add(ms.rect { width = 9000, height = 9000, color = RED, z = 99 })
    t.scene.camera.x, t.scene.camera.zoom = 700, 2
    expect_colors(t, { { 40, 40, GREEN }, { 59, 59, GREEN }, { 60, 60, RED } })
  end)
end)
