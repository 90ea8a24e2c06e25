it("frees steady garbage a little in each tick, and keeps up with it", function(t)
  local kept, made = {}, 0
  for index = 1, 100000 do
    kept[index] = { index }
  end
  t.scene:on("update", function()
    for _ = 1, 3000 do
      made = made + 1
      kept[made % #kept + 1] = { made }
    end
  end)
  collectgarbage()
  local live_kb = collectgarbage("count")
  t:step(100)
  local last_kb, most_kb, largest_drop_kb = collectgarbage("count"), 0, 0
  for _ = 1, 400 do
    t:step()
    local now_kb = collectgarbage("count")
    last_kb, most_kb, largest_drop_kb =
      now_kb, math.max(most_kb, now_kb), math.max(largest_drop_kb, last_kb - now_kb)
  end
  expect(largest_drop_kb).to_be_less_than(live_kb / 10)
  expect(most_kb).to_be_less_than(4 * live_kb)
end)
