local function middle_of(t, name)
  local card = t.scene:find(name)
  return { t:pixel(card.x, card.y) }
end

describe("shapes", function()
  it("fills each shape with its colour", function(t)
    expect(middle_of(t, "rect")).to_equal { 0xff, 0x7e, 0xb6, 255 }
    expect(middle_of(t, "circle")).to_equal { 0x62, 0xd6, 0xff, 255 }
    expect(middle_of(t, "line")).to_equal { 0x8c, 0xf0, 0xb4, 255 }
    expect(middle_of(t, "polygon")).to_equal { 0xff, 0xd1, 0x66, 255 }
  end)

  it("leaves the inside of a ring empty", function(t)
    local card = t.scene:find("stroke")
    expect({ t:pixel(card.x + 56, card.y) }).to_equal { 0x62, 0xd6, 0xff, 255 }
    expect({ t:pixel(card.x + 33, card.y + 33) }).to_equal { 0x1f, 0x24, 0x50, 255 }
  end)

  it("takes a square cap past the end of its line", function(t)
    local card = t.scene:find("cap")
    expect(t:pixel(card.x + 52, card.y - 40)).to_be(0x1f)
    expect(t:pixel(card.x + 52, card.y + 40)).to_be(0x62)
  end)

  it("adds up to white, screens to less, and multiplies to dark", function(t)
    expect(middle_of(t, "add")).to_equal { 255, 255, 255, 255 }
    expect(middle_of(t, "screen")[1]).to_be_near(236, 3)
    expect(middle_of(t, "multiply")[1]).to_be_near(94, 3)
  end)

  it("draws the highest z on top", function(t)
    expect(middle_of(t, "z")).to_equal { 0xff, 0xd1, 0x66, 255 }
  end)
end)
