describe("overlaps", function()
  local mote
  before_each(function(t)
    for _, other in ipairs(t.scene:find("motes"):children()) do
      if mote then
        other:destroy()
      end
      mote = mote or other
    end
    mote.velocity_x, mote.velocity_y = 0, 0
  end)

  it("lights a mote for as long as it is on a rock", function(t)
    mote.x, mote.y = 220, 380
    t:step()
    expect(mote.color).to_be("#ffd166")
    mote.x = 350
    t:step()
    expect(mote.color).to_be("#3d47b0")
  end)

  it("eats with the core, and not with the halo", function(t)
    mote.x, mote.y = 500, 300
    t:step()
    expect(mote.alive).to_be_true()
    t:pointer_move(490, 300)
    t:step()
    expect(mote.alive).to_be_false()
    expect(t.scene:find("label").text).to_contain("eaten 1")
  end)

  it("counts what is in the pen", function(t)
    mote.x, mote.y = 600, 100
    t:step()
    expect(t.scene:find("label").text).to_contain("in the pen 1")
  end)

  it("stops the beam at the edge of the first rock", function(t)
    t:pointer_move(400, 250)
    t:step()
    expect(t.scene:find("box").color).to_be("#ff7eb6")
    expect(t.scene:find("beam").points[2][1]).to_be_near(178, 4)
  end)
end)
