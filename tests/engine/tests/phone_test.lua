local ms = require "moonstage"

local function tilt()
  return { ms.input.tilt() }
end

describe("tilt", function()
  it("is flat until a step brings another", function(t)
    t:tilt(0.6, 0)
    expect(tilt()).to_equal { 0, 0, 1 }
    t:step(3)
    expect(tilt()).to_equal { 0.6, 0, 0.8 }
  end)

  it("is the newest of a tick's", function(t)
    t:tilt(1, 0)
    t:tilt(0, -1, -0.25)
    t:step()
    expect(tilt()).to_equal { 0, -1, -0.25 }
  end)

  it("goes back with a rewind", function(t)
    t:tilt(0, 1)
    t:step(2)
    t:tilt(-1, 0)
    t:step(2)
    t:rewind(3)
    expect(tilt()).to_equal { 0, 1, 0 }
  end)

  it("refuses what no sensor gives", function(t)
    expect(function()
      t:tilt(45, 0)
    end).to_fail("x must be")
  end)
end)

describe("vibration", function()
  it("is seen once by a test", function(t)
    ms.input.vibrate()
    ms.input.vibrate(0.5)
    ms.input.vibrate(0)
    expect(t:vibrations()).to_equal { 0.05, 0.5, 0 }
    expect(t:vibrations()).to_equal {}
  end)

  it("refuses milliseconds", function()
    expect(function()
      ms.input.vibrate(200)
    end).to_fail("the duration must be")
  end)
end)

describe("the safe area", function()
  local function corners(t, layer)
    local first, last =
      layer:add(ms.entity { pin = "top_left" }), layer:add(ms.entity { pin = "bottom_right" })
    t:step()
    local left, top = t:position_of(first)
    return { left, top, t:position_of(last) }
  end

  it("is the whole window where nothing is covered", function(t)
    t:resize(640, 480)
    expect(ms.window.safe_area).to_equal { 0, 0, 640, 480 }
  end)

  it("holds the whole of a view that is fitted", function(t)
    t:resize(400, 340, 1, { top = 30, bottom = 10 })
    expect(ms.window.safe_area).to_equal { 0, 30, 400, 300 }
    expect(corners(t, t.scene.hud)).to_equal { 0, 30, 400, 330 }
    expect(corners(t, t.scene)).to_equal { 0, 30, 400, 330 }
  end)

  it("holds only the layers that ask, of those that fill the window", function(t)
    t.scene.scaling, t.scene.hud.scaling, t.scene.hud.safe_area = "expand", "expand", true
    t:resize(700, 300, 1, { left = 60, right = 40 })
    expect(corners(t, t.scene)).to_equal { 0, 0, 700, 300 }
    expect(corners(t, t.scene.hud)).to_equal { 60, 0, 660, 300 }
    t.scene.hud.safe_area = false
    expect(corners(t, t.scene.hud)).to_equal { 0, 0, 700, 300 }
  end)

  it("finds a button where it is shown", function(t)
    local clicks = 0
    t.scene.hud.scaling, t.scene.hud.safe_area = "expand", true
    t.scene.hud:add(ms.button { text = "A", pin = "top_left" }):on("click", function()
      clicks = clicks + 1
    end)
    t:resize(700, 150, 1, { left = 200 })
    t:step()
    t:click(10, 10)
    t:click(210, 10)
    t:step()
    expect(clicks).to_be(1)
  end)

  it("keeps a pixel when all is covered", function(t)
    t:resize(100, 100, 1, { left = 100, right = 100, top = 80, bottom = 80 })
    t:step()
    expect(ms.window.safe_area).to_equal { 99, 80, 1, 1 }
  end)
end)
