describe("split screen", function()
  it("keeps each player in the middle of a half", function(t)
    t:key_down("right")
    t:step(60)
    t:key_up("right")
    t:step(120)
    expect(t.scene.camera.x).to_be(520)
    expect(t.scene:find("right").camera.x).to_be_near(980, 0.01)
    expect({ t:pixel(200, 300) }).to_equal { 0xff, 0xd1, 0x66, 255 }
    expect({ t:pixel(600, 300) }).to_equal { 0x8c, 0xf0, 0xb4, 255 }
  end)

  it("shows the players on the map", function(t)
    expect({ t:pixel(390, 504) }).to_equal { 0xff, 0xd1, 0x66, 255 }
  end)
end)
