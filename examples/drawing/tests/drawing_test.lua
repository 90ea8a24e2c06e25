describe("drawing", function()
  it("draws the chart's bars", function(t)
    t:step()
    expect({ t:pixel(67, 235) }).to_equal { 0x3d, 0x47, 0xb0, 255 }
  end)

  it("waves the flag's free end, and not the one at the pole", function(t)
    t:step(10)
    local vertices = t.scene:find("flag").vertices
    expect(vertices[1][2]).to_be_near(0)
    expect(math.abs(vertices[49][2])).to_be_greater_than(1)
  end)

  it("cuts the list off at its window", function(t)
    local window = t.scene:find("window")
    expect(t:pixel(window:to_scene(100, 90))).to_be(0x32)
    expect(t:pixel(window:to_scene(100, 110))).to_be(0x1f)
  end)

  it("hides those who walk behind the tree", function(t)
    t:step()
    expect({ t:pixel(590, 410) }).to_equal { 0x2f, 0x8f, 0x76, 255 }
    expect(t:pixel(590, 470)).never.to_be(0x2f)
  end)
end)
