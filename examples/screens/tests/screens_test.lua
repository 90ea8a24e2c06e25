local ms = require "moonstage"
local trace = require "trace"

describe("screens", function()
  it("shows the logo for 180 ticks", function(t)
    t:step(179)
    expect(ms.director.stack()).to_equal { "main" }
    t:step()
    expect(ms.director.stack()).to_equal { "game" }
  end)

  it("hides the logo, shows and sizes the game, and then disposes of the logo", function(t)
    t:step(180)
    expect(table.concat(trace.lines, ", ")).to_be(
      "logo: show, logo: resize, logo: hide, game: show, game: resize, logo: dispose"
    )
  end)

  it("frees the logo's image", function(t)
    local image = t.scene:find("picture").image
    expect({ image.loaded, t:stats().images }).to_equal { true, 1 }
    t:step(180)
    expect({ image.loaded, t:stats().images }).to_equal { false, 0 }
  end)

  it("stretches the world over the window", function(t)
    t:resize(288, 240)
    local x, y = t.scene.camera:scene_to_window(480, 800)
    expect(x).to_be_near(288, 0.001)
    expect(y).to_be_near(240, 0.001)
  end)
end)
