describe("parallax", function()
  it("moves the far hills at a fifth of the speed of the near ones", function(t)
    t:step(60)
    expect((t.scene:find("near").camera:scene_to_view(0, 0))).to_be_near(-180, 0.01)
    expect((t.scene:find("far").camera:scene_to_view(0, 0))).to_be_near(-36, 0.01)
  end)

  it("never runs out of ground", function(t)
    t:step(3000)
    expect({ t:pixel(400, 590) }).to_equal { 0x12, 0x14, 0x2e, 255 }
  end)
end)
