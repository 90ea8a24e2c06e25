local Player = require "player"
local fires = require "things.fires"
local ms = require "moonstage"
local props = require "things.props"

local function play_through(t, device)
  local player = Player.new(t, device)
  local function find(name)
    return t.scene:find(name)
  end
  player:choose("new-game")
  player:use(find("elder-name"))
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

  player:choose("send-score")
  local score = t:requests()[1]
  expect({ score.json.name, score.json.coins }).to_equal { "Traveller", coins }
  expect(score.json.seconds).to_be_greater_than(30)
  score:reply { json = { scores = { score.json } } }
  t:step(2)
  expect(find("board"):children()[6].text).to_be("Traveller")
  player:choose("back")
  expect(ms.director.stack()).to_equal { "main" }
end

for _, device in ipairs { "keys", "pointer" } do
  it("is played from the title to the score board by the " .. device, function(t)
    play_through(t, device)
  end)
end
