local ms = require "moonstage"

describe("the window", function()
  it("changes with the keys", function(t)
    t:press("f")
    t:press("c")
    t:press("s")
    t:step(2)
    expect({ ms.window.fullscreen, ms.window.cursor }).to_equal { true, "crosshair" }
    expect(ms.time.dt).to_be_near(0.25 / 60)
  end)

  it("stands still while it is suspended", function(t)
    t:suspend()
    t:step(10)
    t:resume()
    expect(ms.time.tick).to_be(0)
    expect(t:toasts()).to_equal { "Welcome back" }
  end)

  it("closes only when asked twice within three seconds", function(t)
    expect(t:close()).to_be_false()
    t:step(180)
    expect(t:close()).to_be_false()
    expect(t:close()).to_be_true()
  end)
end)
