describe("tilt", function()
  it("rolls the marble into the ring, and buzzes", function(t)
    t:tilt(0, -0.3)
    t:step_until(function()
      return tostring(t.scene:find("score").text) == "1"
    end)
    expect(t:vibrations()).to_equal { 0.1 }
  end)

  it("leans by keys, and buzzes at a wall", function(t)
    t:key_down("right")
    t:step(45)
    expect(t.scene:find("marble").x).to_be_greater_than(300)
    expect(t:vibrations()).to_equal { 0.02 }
  end)

  it("keeps the score below a notch", function(t)
    t:resize(720, 1560, 2, { top = 100, bottom = 60 })
    t:step()
    local _, y = t:position_of(t.scene:find("score"))
    expect(y - t.scene:find("score").height).to_be_near(100 + 2 * 8)
  end)
end)
