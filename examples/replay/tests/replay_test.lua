-- lap.replay steers right, down, left and up. Checksums repeat only within one release, so these tests play
-- its input alone, and check the outcome themselves.
describe("replay", function()
  before_each(function(t)
    t:replay("lap.replay", { check = false })
  end)

  it("takes the recorded path, past the coins of the recorded seed", function(t)
    expect(t.scene:find("player").x).to_be_near(350)
    expect(t.scene:find("player").y).to_be_near(340)
    expect(t.scene:find("label").text).to_be("Coins: 5")
  end)

  it("plays on from the end of the recording", function(t)
    t:key_down("left")
    t:step(30)
    expect(t.scene:find("player").x).to_be_near(200)
  end)
end)
