local Player = require "player"
local fires = require "things.fires"
local ms = require "moonstage"
local props = require "things.props"

it("is played from the title to the ending", function(t)
  local player = Player.new(t)
  local function find(name)
    return t.scene:find(name)
  end
  player:press("pad_south")
  player:use(find("Elder Maren"))
  expect(player:hero().goal).to_be("ember")
  player:use(player:all(props.Chest)[1])
  expect(player:hero().max_health).to_be(8)

  player:leave({ x = 772, y = 264 }, "Pass")
  player:use(player:all(props.Lever)[1])
  player:use(find("campfire"))
  player:leave(player:all(props.Door)[1], "Cave")

  player:use(player:all(fires.Campfire)[2])
  player:defeat(find("guardian"))
  player:use(find("ember"))
  expect(player:hero().goal).to_be("beacon")
  player:leave(player:all(props.Door)[2], "Pass")
  player:leave({ x = -4, y = 264 }, "Village")

  local beacon, coins = find("beacon"), player:hero().coins
  expect(coins).to_be_greater_than(10)
  player:use(beacon)
  t:step(200)
  expect(beacon.frame).to_be_greater_than(1)
  expect(find("tally").text).to_contain(coins .. " coins")
  player:press("pad_south")
  expect(ms.director.stack()).to_equal { "main" }
end)
