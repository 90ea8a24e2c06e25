describe("nexus", function()
  it("moves the ring with the pointer", function(t)
    t:pointer_move(200, 400)
    t:step()
    expect(t.scene:find("ring").x).to_be_near(200)
  end)

  it("sets the rate of every jet from the panel", function(t)
    local slider = t.scene:find("rate")
    t:click(slider:to_scene(slider.width / 2 - 4, 0))
    t:step(30)
    for _, jet in ipairs(t.scene:find("jets"):children()) do
      expect(jet.count).to_be_near(400, 2)
    end
  end)
end)
