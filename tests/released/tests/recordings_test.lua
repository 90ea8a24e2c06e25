it("replays a recording of 0.1.0 with every checksum", function(t)
  t:replay("0.1.0.replay")
  expect(t.scene.hud:find("count").text).to_be("10")
end)
