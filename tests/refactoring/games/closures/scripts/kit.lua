-- Objects made of closures.
local kit = {}

function kit.counter(total)
  local changes = 0
  local function change(amount)
    total = total + amount
    changes = changes + 1
  end
  local function describe()
    return total .. " (" .. changes .. ")"
  end
  return {
    change = change,
    summary = describe,
    amount = function()
      return total
    end,
  }
end

-- Returns a function that deals the choices for ever, in a new random order each round.
function kit.dealer(choices)
  return coroutine.wrap(function()
    while true do
      local deck = { unpack(choices) }
      while #deck > 0 do
        coroutine.yield(table.remove(deck, math.random(#deck)))
      end
    end
  end)
end

-- Returns a function that resumes `routine`, which is given a function to sleep with.
function kit.script(routine)
  local function sleep(ticks)
    for _ = 1, ticks do
      coroutine.yield()
    end
  end
  local thread = coroutine.create(routine)
  return function()
    assert(coroutine.resume(thread, sleep))
  end
end

kit.purse = kit.counter(3)

return kit
