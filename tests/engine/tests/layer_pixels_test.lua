local game = require "main"
local ms = require "moonstage"
local stage = require "support.stage"

local block, expect_colors = stage.block, stage.expect_colors
local BLACK, WHITE, RED, GREEN, BLUE = "#000000", "#ffffff", "#ff0000", "#00ff00", "#0000ff"

---Checks that a colour reaches each edge of an area, and that another lies just outside.
local function expect_box(t, area, inside, outside)
  local left, top, right, bottom = area[1], area[2], area[1] + area[3] - 1, area[2] + area[4] - 1
  expect_colors(t, { { left, top, inside }, { right, bottom, inside } })
  for _, at in ipairs { { left - 1, top }, { left, top - 1 }, { right + 1, bottom }, { right, bottom + 1 } } do
    if at[1] >= 0 and at[2] >= 0 and at[1] < ms.window.width and at[2] < ms.window.height then
      expect_colors(t, { { at[1], at[2], outside } })
    end
  end
end

local function clicks_on(entity)
  local clicks = {}
  entity:on("pointer_down", function(_, e)
    table.insert(clicks, ("%g,%g"):format(e.x, e.y))
  end)
  return clicks
end

describe("a view of 200 by 150 in a window of 600 by 375", function()
  local WHOLE = { 0, 0, 600, 375 }
  for scaling, wanted in pairs {
    fit = { size = { 200, 150 }, view = { 50, 0, 500, 375 }, mark = { 150, 100, 50, 50 } },
    fill = { size = { 200, 150 }, view = WHOLE, mark = { 120, 82, 60, 60 } },
    stretch = { size = { 200, 150 }, view = WHOLE, mark = { 120, 100, 60, 50 } },
    expand = { size = { 240, 150 }, view = WHOLE, mark = { 100, 100, 50, 50 } },
    integer = { size = { 200, 150 }, view = { 100, 37, 400, 300 }, mark = { 180, 117, 40, 40 } },
    none = { size = { 400, 250 }, view = WHOLE, mark = { 60, 60, 30, 30 } },
  } do
    it("is placed by " .. scaling, function(t)
      t.scene.scaling = scaling
      t.scene:add(block(-500, -500, 2000, 2000, BLUE))
      local clicks = clicks_on(t.scene:add(block(40, 40, 20, 20, RED)))
      t:resize(600, 375, 1.5)
      expect({ t.scene.width, t.scene.height }).to_equal(wanted.size)
      expect_box(t, wanted.view, BLUE, BLACK)
      expect_box(t, wanted.mark, RED, BLUE)
      t:click(wanted.mark[1] + wanted.mark[3] / 2, wanted.mark[2] + wanted.mark[4] / 2)
      t:step()
      expect(clicks).to_equal { "50,50" }
    end)
  end
end)

describe("a checkerboard under integer scaling", function()
  -- A window of 320 by 240 on the desktop.
  for _, case in ipairs { { 1, 1, 60, 45 }, { 1.25, 2, 0, 0 }, { 1.5, 2, 40, 30 }, { 2, 3, 20, 15 } } do
    local density, cell, left, top = unpack(case)
    it("has equal cells, and takes a click on one, at a density of " .. density, function(t)
      t.scene.scaling = "integer"
      t:resize(320 * density, 240 * density, density)
      local clicked = {}
      for index = 0, 15 do
        local x, y = index % 4, math.floor(index / 4)
        t.scene
          :add(block(150 + x, 100 + y, 1, 1, (x + y) % 2 == 0 and WHITE or RED))
          :on("pointer_down", function()
            table.insert(clicked, index)
          end)
      end
      local corner_x, corner_y = left + 150 * cell, top + 100 * cell
      for step = 0, 4 * cell - 1 do
        local color = math.floor(step / cell) % 2 == 0 and WHITE or RED
        expect_colors(t, { { corner_x + step, corner_y, color }, { corner_x, corner_y + step, color } })
      end
      expect_box(t, { corner_x, corner_y, 4 * cell, 4 * cell }, WHITE, BLACK)
      -- The first and the last physical pixel of one cell.
      t:click(corner_x + 2 * cell + 0.5, corner_y + cell + 0.5)
      t:click(corner_x + 3 * cell - 0.5, corner_y + 2 * cell - 0.5)
      t:step()
      expect(clicked).to_equal { 6, 6 }
    end)
  end
end)

describe("a layer", function()
  it("draws by z, then as added, and the hud above", function(t)
    t.scene.hud:add(block(0, 0, 10, 10, WHITE))
    local back = t.scene:add(ms.layer { z = -1 })
    back:add(block(0, 0, 40, 10, BLUE))
    t.scene:add(ms.layer {}):add(block(0, 0, 20, 10, GREEN))
    t.scene:add(block(0, 0, 30, 10, RED)).z = 5000
    expect_colors(t, { { 5, 5, WHITE }, { 15, 5, GREEN }, { 25, 5, RED }, { 35, 5, BLUE } })
    back.z = 1001
    expect_colors(t, { { 5, 5, BLUE } })
  end)

  it("stays fixed while the world's camera moves, zooms and turns", function(t)
    t.scene.hud:add(block(10, 10, 10, 10, WHITE))
    t.scene:add(block(510, 70, 10, 5, RED))
    t.scene.camera:run(ms.to { x = 500, zoom = 2, rotation = 90, duration = 1 })
    t:step(1, 1)
    expect_box(t, { 10, 10, 10, 10 }, WHITE, BLACK)
    expect_box(t, { 90, 35, 10, 20 }, RED, BLACK)
  end)

  it("has its own scaling and view size", function(t)
    t:resize(400, 150)
    t.scene:add(block(0, 100, 10, 10, RED))
    local layer = t.scene:add(ms.layer { scaling = "stretch", view_width = 40, view_height = 30 })
    layer:add(block(1, 1, 2, 2, GREEN))
    expect_box(t, { 100, 100, 10, 10 }, RED, BLACK)
    expect_box(t, { 10, 5, 20, 10 }, GREEN, BLACK)
    layer.scaling, layer.view_width, layer.view_height = nil, nil, nil
    expect_box(t, { 101, 1, 2, 2 }, GREEN, BLACK)
  end)

  it("keeps its background, entities and clicks inside its viewport", function(t)
    t.scene.background = RED
    local layer = t.scene:add(ms.layer { viewport = { 0.5, 0.2, 0.25, 0.4 }, background = BLUE })
    expect({ layer.width, layer.height }).to_equal { 50, 60 }
    expect_box(t, { 100, 30, 50, 60 }, BLUE, RED)
    local clicks = clicks_on(layer:add(block(-100, -100, 400, 400, GREEN)))
    expect_box(t, { 100, 30, 50, 60 }, GREEN, RED)
    t:click(95, 40)
    t:click(105, 40)
    t:step()
    expect(clicks).to_equal { "5,10" }
  end)

  it("takes its share of the camera's movement on each axis", function(t)
    t.scene:add(ms.layer { parallax = 0.5 }):add(block(60, 60, 10, 10, RED))
    t.scene:add(ms.layer { parallax_x = 1 }):add(block(60, 60, 10, 10, GREEN))
    t.scene.camera.x, t.scene.camera.y = 140, 95
    expect_box(t, { 40, 50, 10, 10 }, RED, BLACK)
    expect_box(t, { 20, 60, 10, 10 }, GREEN, BLACK)
  end)

  it("repeats along each axis that asks, on both sides of the origin", function(t)
    local layer = t.scene:add(ms.layer { parallax = 1, repeat_x = 50 })
    layer:add(block(0, 0, 10, 10, RED))
    t.scene.camera.x = 100 - 5020
    expect_box(t, { 20, 0, 10, 10 }, RED, BLACK)
    expect_box(t, { 170, 0, 10, 10 }, RED, BLACK)
    expect_colors(t, { { 20, 120, BLACK } })
    layer.repeat_y = 40
    expect_box(t, { 170, 120, 10, 10 }, RED, BLACK)
  end)

  it("fills its view with a small tile", function(t)
    t.scene:add(ms.layer { repeat_x = 2 }):add(block(0, 0, 2, 10, RED))
    expect_box(t, { 0, 0, 200, 10 }, RED, BLACK)
  end)

  it("repeats with no seam at fractional places and scales", function(t)
    t:resize(60, 45)
    local layer = t.scene:add(ms.layer { parallax = 0.37, repeat_x = 47, repeat_y = 47 })
    layer:add(
      ms.sprite { image = game.images.island, frame = 5, width = 47, height = 47, anchor_x = 0, anchor_y = 0 }
    )
    for _, place in ipairs { 0.5, -1234.56, 98765.4 } do
      t.scene.camera.x, t.scene.camera.y = place, place
      -- A diagonal crosses the seams of both axes.
      for step = 0, 44 do
        expect_colors(t, { { step, step, GREEN } })
      end
    end
  end)

  it("splits the screen, and each half shows and is clicked through its own camera", function(t)
    local scene = t.scene
    scene.viewport = { 0, 0, 0.5, 1 }
    local right = scene:add(ms.layer { viewport = { 0.5, 0, 0.5, 1 }, source = scene })
    local near = clicks_on(scene:add(block(10, 10, 10, 10, RED)))
    local far = clicks_on(scene:add(block(1000, 500, 10, 10, GREEN)))
    right.camera.x, right.camera.y, right.camera.zoom = 1000, 500, 2
    expect_box(t, { 10, 10, 10, 10 }, RED, BLACK)
    expect_box(t, { 150, 75, 20, 20 }, GREEN, BLACK)
    for _, at in ipairs { { 15, 15 }, { 115, 15 }, { 160, 79 }, { 60, 79 } } do
      t:click(unpack(at))
    end
    t:step()
    expect({ near, far }).to_equal { { "15,15" }, { "1005,502" } }
  end)
end)

it("mixes the pixel on an edge only with multisampling", function(t)
  t.scene:add(block(10.4, 10, 20, 20, WHITE))
  expect_colors(t, { { 10, 20, WHITE } })
  ms.window.multisampling = 4
  t:step()
  expect(t:pixel(10, 20)).to_be_near(153, 70)
  expect_colors(t, { { 9, 20, BLACK }, { 11, 20, WHITE } })
  ms.window.multisampling = 1
  t:step()
  expect_colors(t, { { 10, 20, WHITE } })
end)

describe("after the device is lost", function()
  it("sprites and text look the same, and play goes on", function(t)
    local sprite = t.scene:add(ms.sprite { image = game.images.quadrants, x = 50, y = 50, scale = 20 })
    t.scene.hud:add(ms.text { text = "HMW", font = "bold", font_size = 24, x = 120, y = 100 })
    sprite.velocity_x = 60
    t:step(10)
    local function row_through_text()
      local reds = {}
      for x = 90, 150 do
        table.insert(reds, (t:pixel(x, 100)))
      end
      return reds
    end
    local before, stats = row_through_text(), t:stats()
    expect(before).to_contain(255)
    expect(before).to_contain(0)
    t:lose_device()
    expect(row_through_text()).to_equal(before)
    expect_colors(t, { { 40, 40, RED }, { 70, 40, GREEN }, { 40, 60, BLUE }, { 70, 60, WHITE } })
    expect(t:stats()).to_equal(stats)
    t:step(10)
    expect_colors(t, { { 49, 40, BLACK }, { 50, 40, RED } })
  end)

  it("a cross-fade goes on from where it was", function(t)
    t.scene.background = RED
    stage.define("level", function(scene)
      scene:add(ms.sprite { image = game.images.island, frame = 5, x = 50, y = 50 })
    end)
    ms.director.replace("level", nil, { transition = "cross_fade", duration = 1 })
    t:step(2, 0.25)
    stage.expect_near({ t:pixel(50, 50) }, { 191, 64, 0 })
    t:lose_device()
    t:step(1, 0.25)
    stage.expect_near({ t:pixel(50, 50) }, { 127.5, 127.5, 0 })
  end)
end)
