-- `moonstage test` gives each test a fresh game, with no window.
local NO_MODS = { mods = {} }

it("steers the paddle", NO_MODS, function(t)
  local paddle = assert(t.scene:find("paddle"))
  local start = paddle.x
  t:key_down("right")
  t:step(10)
  expect(paddle.x).to_be_greater_than(start)
end)

it("scores a coin that is caught", NO_MODS, function(t)
  local coins = assert(t.scene:find("coins"))
  t:step_until(function()
    return coins.child_count > 0
  end)
  local coin = coins:children()[1]
  t.scene:find("paddle").x = coin.x
  t:step_until(function()
    return not coin.alive
  end)
  expect(t.scene:find("score").text).to_be("1")
end)
