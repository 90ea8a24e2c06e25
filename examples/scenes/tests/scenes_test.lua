local ms = require "moonstage"

local IN_LEVEL = { scene = "level", params = { number = 1 } }

local function press(t, key)
  t:press(key)
  t:step(60)
end

describe("scenes", function()
  it("goes from the title through the levels", function(t)
    press(t, "enter")
    press(t, "space")
    expect(ms.director.stack()).to_equal { "level" }
    expect(t.scene:find("label").text).to_be("Level 2")
  end)

  it("freezes the level under the overlay", IN_LEVEL, function(t)
    local ball = t.scene:find("ball")
    press(t, "escape")
    local x = ball.x
    t:step(30)
    expect(ball.x).to_be(x)
    press(t, "escape")
    expect(ball.x).to_be_greater_than(x)
  end)

  it("leaves for the title when the overlay says so", IN_LEVEL, function(t)
    press(t, "escape")
    press(t, "q")
    expect(ms.director.stack()).to_equal { "main" }
  end)
end)
