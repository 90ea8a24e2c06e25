local ms = require "moonstage"

local walkers = {
  pairs = pairs,
  next = function(subject)
    return next, subject, nil
  end,
}

---Keys in the order that a walk must give: numbers, strings, booleans, then entities by age.
local function ordered_keys()
  local keys = { -math.huge, -7, -0.5, 0, 1, 2, 2.5, 3, 4, 10, 1e9, "", "10", "2", "B", "a", "ab", "b" }
  keys[#keys + 1] = false
  keys[#keys + 1] = true
  for _ = 1, 6 do
    keys[#keys + 1] = ms.entity {}
  end
  return keys
end

for name, walk in pairs(walkers) do
  local function keys_of(subject)
    local keys = {}
    for key, value in walk(subject) do
      assert(value == subject[key], "wrong value")
      keys[#keys + 1] = key
    end
    return keys
  end

  describe(name, function()
    for seed = 1, 4 do
      it("keeps one order through random edits, with seed " .. seed, { seed = seed }, function()
        local keys, subject = ordered_keys(), {}
        for round = 1, 300 do
          for _ = 1, math.random(0, 4) do
            subject[keys[math.random(#keys)]] = math.random() < 0.6 and round or nil
          end
          if round % 50 == 0 then
            collectgarbage()
          end
          local wanted = {}
          for _, key in ipairs(keys) do
            if subject[key] then
              wanted[#wanted + 1] = key
            end
          end
          expect(keys_of(subject)).to_equal(wanted)
          -- A walk that is left halfway must not affect the next one.
          for _ in walk(subject) do
            if math.random() < 0.2 then
              break
            end
          end
        end
      end)

      it("skips keys that are cleared during the walk, with seed " .. seed, { seed = seed }, function()
        local keys, subject, last = ordered_keys(), {}, 0
        for index, key in ipairs(keys) do
          subject[key] = index
        end
        for key, index in walk(subject) do
          expect({ key, subject[key] }).to_equal { keys[index], index }
          expect(index).to_be_greater_than(last)
          for skipped = last + 1, index - 1 do
            expect(subject[keys[skipped]]).to_be_nil()
          end
          subject[key], subject[keys[math.random(#keys)]], last = nil, nil, index
        end
        expect(next(subject)).to_be_nil()
      end)
    end

    it("walks one table inside a walk of the same table", function()
      local subject, visits = { b = 1, a = 1 }, {}
      for outer in walk(subject) do
        for inner in walk(subject) do
          table.insert(visits, outer .. inner)
        end
      end
      expect(visits).to_equal { "aa", "ab", "ba", "bb" }
    end)

    it("orders entities by age, destroyed or in a reused place", function(t)
      local oldest, middle = ms.entity {}, ms.entity {}
      oldest:destroy()
      t:step(2)
      local youngest = ms.entity {}
      expect(keys_of { [youngest] = 1, [middle] = 1, [oldest] = 1 }).to_equal { oldest, middle, youngest }
    end)

    it("visits keys of other types once, after the rest", function()
      local list = {}
      local keys = keys_of { [list] = 1, [print] = 1, z = 1 }
      expect({ #keys, keys[1] }).to_equal { 3, "z" }
      expect(keys).to_contain(list)
      expect(keys).to_contain(print)
    end)

    it("does not keep the keys of a weak table alive", function()
      local weak = setmetatable({}, { __mode = "k" })
      coroutine.wrap(function()
        weak[{}], weak[{}] = 1, 2
        expect(keys_of(weak)).to_have_length(2)
      end)()
      for _ = 1, 3 do
        collectgarbage()
      end
      expect(keys_of(weak)).to_equal {}
    end)

    it("refuses what is not a table", function()
      expect(function()
        keys_of(nil)
      end).to_fail("table expected, got nil")
    end)
  end)
end
