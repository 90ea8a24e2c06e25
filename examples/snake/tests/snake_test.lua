describe("snake", function()
  it("grows, scores and sounds when it eats", function(t)
    t:step(75)
    expect(t.scene:find("snake").child_count).to_be(4)
    expect(t.scene:find("score").text).to_be("1")
    expect(t:sounds()).to_equal { "blip.wav" }
  end)

  it("turns with the pad on the screen, but not back on itself", function(t)
    for _, name in ipairs { "up", "left" } do
      t:click(t.scene:find(name).x, t.scene:find(name).y)
    end
    t:step(13)
    local head = t.scene:find("snake"):children()[3]
    expect({ head.x, head.y }).to_equal { 180, 260 }
  end)

  it("ends at the wall, and starts again", function(t)
    t:step(200)
    expect(t.scene:find("banner").text).to_be("Game over")
    t:step(130)
    expect(t.scene:find("banner").text).to_be("Snake")
  end)
end)
