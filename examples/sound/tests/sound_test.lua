local function peak(samples)
  local most = 0
  for _, sample in ipairs(samples) do
    most = math.max(most, math.abs(sample))
  end
  return most
end

describe("sound", function()
  it("plays the lowest bar on the left", function(t)
    expect(t:sounds()).to_equal { "theme.wav" }
    t:press("a")
    t:step(1)
    expect(t:sounds()).to_equal { "chime.wav" }
    local left, right = t:mix(0.1)
    expect(peak(left)).to_be_greater_than(2 * peak(right))
  end)

  it("loops the music until M fades it out", function(t)
    t:step(360)
    t:press("m")
    t:step(30)
    expect(peak(t:mix(0.2))).to_be_greater_than(0.01)
    t:step(90)
    expect(peak(t:mix(0.2))).to_be(0)
  end)

  it("strikes a bar with the pointer, and swaps in the tracker module", function(t)
    t:click(360, 230)
    t:press("t")
    t:step(180)
    expect(t:sounds()).to_equal { "theme.wav", "chime.wav", "steps.mod" }
    expect(peak(t:mix(0.2))).to_be_greater_than(0.01)
  end)

  it("pauses the music, and lets it go on", function(t)
    t:step(120)
    t:press("p")
    t:step()
    expect(peak(t:mix(0.2))).to_be(0)
    t:press("p")
    t:step()
    expect(peak(t:mix(0.2))).to_be_greater_than(0.01)
  end)

  it("empties the bar and silences the music", function(t)
    t:step(120)
    for _ = 1, 8 do
      t:press("left")
      t:step(1)
    end
    expect(t.scene:find("volume").width).to_be(0)
    expect(peak(t:mix(0.2))).to_be_near(0, 0.001)
  end)
end)
