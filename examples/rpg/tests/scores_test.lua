local Player = require "player"
local ms = require "moonstage"

local OWN = { name = "Wren", coins = 12, seconds = 65 }
local BOARD = { scene = "scenes.scores", params = {}, save = { scores = { OWN } } }

-- The board's cells, after its titles.
local function cells(t)
  t:step(2)
  local texts = {}
  for index, cell in ipairs(t.scene:find("board"):children()) do
    if index > 4 then
      table.insert(texts, cell.text)
    end
  end
  return texts
end

local function request(t)
  t:step()
  return t:requests()[1]
end

it("loads, and says that there are no scores", BOARD, function(t)
  local sent = request(t)
  expect({ sent.method, sent.url }).to_equal { "GET", "http://localhost:8642/scores" }
  expect(t.scene:find("status").text).to_be("Loading...")
  sent:reply { json = { scores = {} } }
  expect(cells(t)).to_equal {}
  expect(t.scene:find("status").text).to_contain("No scores yet")
end)

it("shows names as they are, and leaves out what is no score", BOARD, function(t)
  local list = {
    7,
    { name = {}, coins = 1, seconds = 1 },
    { name = "two\nlines", coins = 1, seconds = 1 },
    { name = ("long"):rep(50000), coins = 1, seconds = 1 },
    { name = "Pip", coins = "many", seconds = 1 },
    { name = "Pip", coins = 1, seconds = 1e300 },
    { name = "[big]{x}[coin]", coins = 3, seconds = 600 },
  }
  request(t):reply { json = { scores = list } }
  expect(cells(t)).to_equal { "1", "[big]{x}[coin]", "3", "10:00" }
end)

it("shows this computer's scores after a malformed reply", BOARD, function(t)
  for _, reply in ipairs { { body = "<html>" }, { json = 7 }, { json = { scores = "x" } }, { status = 500 } } do
    request(t):reply(reply)
    expect(cells(t)).to_equal { "1", "Wren", "12", "1:05" }
    Player.new(t, "keys"):choose("retry")
  end
end)

local ENDING = { scene = "scenes.ending", params = { coins = 30, seconds = 90 }, save = { scores = { OWN } } }
it("keeps a signed score while offline, and sends it again", ENDING, function(t)
  t:step(185)
  t:type("[b]Ada")
  t:step()
  expect(t.scene:find("tally").text).to_contain("tonight, [b]Ada. You found 30 coins.")
  t:press("enter")
  t:step()
  request(t):fail("unreachable")
  expect(cells(t)).to_equal { "1", "[b]Ada", "30", "1:30", "2", "Wren", "12", "1:05" }
  expect(t.scene:find("status").text).to_contain("could not be reached")
  Player.new(t, "pointer"):choose("retry")
  expect(request(t).json).to_equal { name = "[b]Ada", coins = 30, seconds = 90 }
  expect(#ms.save.get("scores")).to_be(2)
end)
