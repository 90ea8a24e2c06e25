local ms = require "moonstage"

describe("loading", function()
  before_each(function(t)
    t:step()
  end)

  it("fills the bar, and opens the scene", function(t)
    expect({ t.scene:find("bar").scale_x, t:stats().images }).to_equal { 1, 3 }
    t:press("enter")
    t:step()
    expect(ms.director.stack()).to_equal { "main", "planets" }
  end)

  it("frees the images when it is cancelled", function(t)
    t:press("c")
    t:step(2)
    expect({ t.scene:find("status").text, t:stats().images }).to_equal { "Cancelled", 0 }
  end)

  it("names the file that is missing", function(t)
    t:press("e")
    t:step(2)
    expect(t.scene:find("status").text).to_contain("pluto.png")
  end)
end)
