describe("lighting", function()
  it("lights the floor under the pointer", function(t)
    expect(t:pixel(440, 580)).to_be_less_than(40)
    t:pointer_move(440, 580)
    t:step()
    expect(t:pixel(440, 580)).to_be_greater_than(140)
    expect(t.scene:find("marker").x).to_be(440)
  end)

  it("leaves a trail that fades", function(t)
    local wisp = t.scene:find("wisp")
    t:step(50)
    local x, y = wisp.x, wisp.y
    t:step(30)
    local _, fresh = t:pixel(x, y)
    t:step(90)
    expect((select(2, t:pixel(x, y)))).to_be_less_than(fresh - 50)
  end)

  it("erases the minimap's corners", function(t)
    expect({ t:pixel(700, 35) }).to_equal { 0x1f, 0x24, 0x50, 255 }
    expect(t:pixel(775, 25)).to_be_less_than(0x1a)
  end)
end)
