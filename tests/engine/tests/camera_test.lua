local ms = require "moonstage"
local stage = require "support.stage"

local camera, hero

local function expect_values(got, wanted)
  stage.expect_near(got, wanted, 1e-6)
end

local function expect_at(x, y)
  expect_values({ camera.x, camera.y }, { x, y })
end

before_each(function(t)
  camera, hero = t.scene.camera, t.scene:add(ms.rect { x = 100, y = 75, width = 10, height = 10 })
end)

describe("following", function()
  it("keeps up within the tick, at an offset, through a parent", function(t)
    t.scene:add(ms.entity { x = 1000, scale = 2 }):add(hero)
    hero.velocity_x = 8
    camera:follow(hero, { offset_x = 30, offset_y = -20 })
    t:step(1, 0.125)
    expect_at(1232, 130)
  end)

  for _, ticks in ipairs { 1, 30 } do
    it(("covers 63%% of the way in its smoothing time, in %d ticks"):format(ticks), function(t)
      hero.x = 1100
      camera:follow(hero, { smoothing = 0.5 })
      t:step(ticks, 0.5 / ticks)
      expect_at(1100 - 1000 / math.exp(1), 75)
    end)
  end

  it("moves only as far as keeps its target in the dead zone", function(t)
    camera:follow(hero, { dead_zone_width = 40, dead_zone_height = 20 })
    for _, row in ipairs {
      { 120, 65, 100, 75 },
      { 150, 60, 130, 70 },
      { 115, 78, 130, 70 },
      { 90, 90, 110, 80 },
    } do
      hero.x, hero.y = row[1], row[2]
      t:step()
      expect_at(row[3], row[4])
    end
  end)

  for how, stop in pairs {
    ["nil is given"] = function()
      camera:follow(nil)
    end,
    ["it aims at a place"] = function()
      camera:aim { x = 300 }
    end,
    ["its target is destroyed"] = function()
      hero:destroy()
    end,
  } do
    it("ends when " .. how, function(t)
      hero.x = 300
      camera:follow(hero)
      t:step()
      hero.x, hero.y = 900, 900
      stop()
      t:step(2)
      expect_at(300, 75)
    end)
  end

  it("goes on while it aims at a zoom", function(t)
    camera:follow(hero)
    camera:aim { zoom = 2 }
    hero.x = 300
    t:step()
    expect({ camera.x, camera.zoom }).to_equal { 300, 2 }
  end)

  it("starts a new scene on its target, however smooth it is", function(t)
    stage.define("level", function(scene)
      scene.camera:follow(scene:add(ms.entity { x = 900, y = 700 }), { smoothing = 5 })
    end)
    ms.director.push("level")
    t:step()
    camera = t.scene.camera
    expect_at(900, 700)
  end)
end)

describe("bounds", function()
  it("hold a camera that velocity drives, until they are taken away", function(t)
    camera.bounds, camera.velocity_x = { 0, 0, 300, 100 }, 1000
    t:step(1, 1)
    expect_at(200, 50)
    camera.bounds = nil
    t:step(1, 1)
    expect_at(1200, 50)
  end)

  it("allow for a zoom that a modifier drives, and for the window's size", function(t)
    t.scene.scaling, camera.bounds, hero.x, hero.y = "expand", { 0, 0, 1000, 1000 }, 0, 0
    camera:follow(hero)
    camera:run(ms.to { zoom = 2, duration = 1 })
    t:step(1, 1)
    expect_at(50, 37.5)
    t:resize(400, 150)
    t:step()
    expect_at(100, 37.5)
  end)
end)

describe("a camera", function()
  it("is driven by modifiers", function(t)
    camera:run(ms.to { x = 300, zoom = 3, rotation = 180, duration = 1 })
    t:step(1, 0.5)
    expect_values({ camera.x, camera.zoom, camera.rotation }, { 200, 2, 90 })
    expect_values({ camera:visible_area() }, { 150, 37.5, 100, 75 })
    -- It has turned clockwise, so what is to its right shows above the middle.
    expect_values({ camera:scene_to_view(210, 75) }, { 100, 55 })
  end)

  it("converts between the window, the view and the scene", function(t)
    -- Twice the size, with bars of 100 on each side.
    t:resize(600, 300)
    camera.x, camera.y, camera.zoom = 1000, 500, 4
    expect_values({ camera:scene_to_view(1010, 495) }, { 140, 55 })
    expect_values({ camera:view_to_scene(140, 55) }, { 1010, 495 })
    expect_values({ camera:scene_to_window(1010, 495) }, { 380, 110 })
    expect_values({ camera:window_to_scene(380, 110) }, { 1010, 495 })
    expect_values({ t.scene.hud.camera:window_to_scene(380, 110) }, { 140, 55 })
    t:pointer_move(380, 110)
    t:step()
    expect_values({ ms.input.pointer() }, { 1010, 495 })
  end)

  it("shakes the picture within its amount, but not its place or the pointer", function(t)
    t.scene:add(stage.block(100, -100, 200, 400, "white"))
    camera:shake(10, 0.25)
    local moved = 0
    for _ = 1, 14 do
      t:step()
      moved = moved + ((t:pixel(98, 20) > 0 or t:pixel(101, 20) == 0) and 1 or 0)
      stage.expect_colors(t, { { 89, 20, "#000000" }, { 110, 20, "#ffffff" } })
      expect_at(100, 75)
      expect_values({ camera:window_to_scene(30, 40) }, { 30, 40 })
    end
    expect(moved).to_be_greater_than(0)
    t:step()
    stage.expect_colors(t, { { 99, 20, "#000000" }, { 100, 20, "#ffffff" } })
  end)
end)
