it("plays its recording to the end", function(t)
  t:replay("0.1.0.replay")
  expect(t.scene.hud:find("count").text).to_be("10")
end)
