describe("sheets", function()
  it("plays the frames of a tag and no others", function(t)
    local seen = {}
    for _ = 1, 120 do
      t:step(1)
      seen[t.scene:find("sleep").frame] = true
    end
    expect(seen).to_equal { [12] = true, [13] = true }
  end)

  it("finds a run of pictures by name, and undoes the trimming", function(t)
    expect(t.scene:find("coin").image.frames).to_be(4)
    expect(t.scene:find("key").image.frames).to_be(1)
    expect(t.scene:find("key").height).to_be(16)
  end)

  it("draws the SVG at both sizes", function(t)
    expect(t.scene:find("64 px").height).to_be(64)
    expect(t.scene:find("160 px").height).to_be(160)
  end)
end)
