describe("gestures", function()
  local card
  before_each(function(t)
    card = t.scene:find("card2")
  end)

  it("counts a tap, and resets at a long press", function(t)
    t:click(400, 280)
    t:step()
    expect(card:find("count").text).to_be("1")
    t:pointer_down(400, 280)
    t:step(40)
    expect(card:find("count").text).to_be("0")
  end)

  it("drags", function(t)
    t:pointer_down(400, 280)
    t:pointer_move(420, 400)
    t:step()
    expect({ card.x, card.y }).to_equal { 420, 400 }
  end)

  it("drags two cards with a finger each", function(t)
    t:touch_down(1, 200, 280)
    t:touch_down(2, 400, 280)
    t:touch_move(1, 200, 200)
    t:touch_move(2, 400, 400)
    t:step()
    expect({ t.scene:find("card1").y, card.y }).to_equal { 200, 400 }
  end)

  it("grows with a pinch", function(t)
    t:touch_down(1, 380, 280)
    t:touch_down(2, 420, 280)
    t:touch_move(2, 460, 280)
    t:step()
    expect(card.scale).to_be_near(2)
  end)

  it("lights up under the mouse, and grows with the wheel", function(t)
    t:pointer_move(400, 280)
    t:wheel(0, -1)
    t:step()
    expect({ card.alpha, card.scale }).to_equal { 1, 1.1 }
    t:pointer_leave()
    t:step()
    expect(card.alpha).to_be(0.8)
  end)
end)
