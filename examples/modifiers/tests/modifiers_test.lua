local ms = require "moonstage"

describe("modifiers", function()
  it("brings each demo to its end in two seconds", function(t)
    t:step(125)
    local ends = {
      to = { x = 50, red = 1, blue = 0xb6 / 255 },
      by = { rotation = 180 },
      jump = { x = 50, y = 24 },
      path = { x = 50, y = -24 },
      bezier = { x = 50, y = -24 },
      spline = { x = 50, y = -24 },
      sequence = { scale_x = 1, scale_y = 1 },
      parallel = { scale = 3, rotation = 180 },
      loop = { rotation = 180 },
      ["delay, call"] = { blue = 1 },
    }
    for name, numbers in pairs(ends) do
      for key, value in pairs(numbers) do
        expect(t.scene:find(name)[key]).to_be_near(value)
      end
    end
  end)

  it("keeps a dot on its curve", function(t)
    t:step(30)
    local dot = t.scene:find("bounce_out")
    expect(dot.x).to_be_near(-16)
    expect(dot.y).to_be_near(22 - 44 * ms.ease.bounce_out(0.25))
  end)
end)
