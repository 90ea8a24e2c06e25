describe("meshes", function()
  it("keeps every point in the hull", function(t)
    t:step(100)
    for _, point in ipairs(t.scene:find("points"):children()) do
      expect(t.scene:find("hull"):collides_with(point)).to_be_true()
    end
  end)

  it("lights the hull under the pointer, and not at a corner of its box", function(t)
    t:pointer_move(240, 280)
    t:step()
    expect(t.scene:find("hull").color).to_be("#2f8f76")
    t:pointer_move(70, 100)
    t:step()
    expect(t.scene:find("hull").color).to_be("#3d47b0")
  end)

  it("makes the near edge of the card the taller", function(t)
    t:step(60)
    local vertices = t.scene:find("card").vertices
    expect(vertices[2][2]).to_be_greater_than(150)
    expect(vertices[#vertices][2]).to_be_less_than(115)
  end)
end)
