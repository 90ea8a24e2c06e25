describe("panels", function()
  it("keeps a corner's jewel in place as the panel grows", function(t)
    local panel = t.scene:find("borders")
    for _ = 1, 2 do
      local x, y = panel:to_scene(11 - panel.width / 2, 11 - panel.height / 2)
      expect({ t:pixel(x, y) }).to_equal { 0xff, 0x7e, 0xb6, 255 }
      t:step(120)
    end
  end)

  it("repeats the backdrop every 48 pixels", function(t)
    expect(t:pixel(48, 2)).to_be(0x1b)
    expect(t:pixel(72, 2)).to_be(0x12)
    expect(t:pixel(96, 2)).to_be(0x1b)
  end)

  it("puts a flipped fish's tail on the other side", function(t)
    expect({ t:pixel(t.scene:find("as drawn"):to_scene(-32, 2)) }).to_equal { 0xff, 0x7e, 0xb6, 255 }
    expect({ t:pixel(t.scene:find("flip_x"):to_scene(32, 2)) }).to_equal { 0xff, 0x7e, 0xb6, 255 }
  end)
end)
