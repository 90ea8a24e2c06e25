describe("crowds", function()
  for number, count in ipairs { 5000, 2000, 2000, 2000, 224, 200 } do
    it("draws crowd " .. number .. " in a few calls", function(t)
      t:press(tostring(number))
      t:step(30)
      expect(t.scene:find("crowd").child_count).to_be(count)
      expect(t:stats().draw_calls).to_be_at_most(3)
    end)
  end

  it("keeps the bodies between the walls", { params = { number = 5 } }, function(t)
    local crowd = t.scene:find("crowd")
    t:step(180)
    expect(crowd:find_in(0, 0, 720, 480)).to_have_length(224)
    expect(#crowd:find_in(0, 470, 720, 10)).to_be_at_least(16)
  end)
end)
