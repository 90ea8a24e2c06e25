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

it("loses nothing when it runs inside loops that share their order of keys", function()
  local cards = {}
  for index = 1, 60 do
    local card = {}
    -- Each gets its keys in another place.
    for filler = 1, index % 20 do
      card["filler" .. filler] = false
    end
    card.a, card.b, card.c, card.d = { index }, { index }, { index }, { index }
    for filler = 1, index % 20 do
      card["filler" .. filler] = nil
    end
    cards[index] = card
  end
  local wrong = 0
  for round = 1, 60 do
    for index, card in ipairs(cards) do
      -- Garbage that is full of references, for the next loop's memory to start as.
      local _ = round % 2 == 0 and { card, card, card, card, card, card, card }
      for key, value in pairs(card) do
        wrong = wrong + (value[1] == index and 0 or 1)
        card[key] = { index }
        collectgarbage("step")
      end
    end
  end
  expect(wrong).to_be(0)
end)
