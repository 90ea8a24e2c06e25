describe("tasks", function()
  it("counts down before the first launch", function(t)
    t:step(9)
    for number = 3, 1, -1 do
      expect(t.scene:find("countdown").text).to_be(tostring(number))
      expect(t.scene.child_count).to_be(0)
      t:step(19)
    end
    expect(t.scene:children()[1].fuse).to_be(1.2)
  end)

  it("hears five bursts, and starts again when the last spark is out", function(t)
    t:step(60)
    t:step_until(function()
      return t.scene:find("countdown").text == "3"
    end, 300)
    expect(t.scene:find("tally").text).to_be("Bursts: 5")
    expect(t.scene.child_count).to_be(0)
  end)
end)
