local game = require "main"

it("reads both spreadsheets, and the mod's wave and patch", function()
  expect(#game.waves).to_be(3)
  expect(game.waves[2][1]).to_equal { kind = "emperor", count = 3, gap = 0.5 }
  expect({ game.kinds.emperor.health, game.kinds.emperor.speed, game.kinds.wisp.speed }).to_equal { 8, 50, 220 }
end)

it("burns the nearest moth", function(t)
  t:step(20)
  local first, second = unpack(t.scene:find("moths"):children())
  t:pointer_move(second.x + 10, second.y)
  t:step(20)
  expect({ first.alive, second.alive }).to_equal { true, false }
end)

it("applies edited files to the lantern and to moths in flight", function(t)
  t:step(30)
  local moth = t.scene:find("miller")
  local x = moth.x
  t:edit {
    ["assets/moths.json"] = t:read("assets/moths.json"):gsub("110", "0"),
    ["assets/lantern.toml"] = (t:read("assets/lantern.toml"):gsub("130", "60")),
  }
  t:step(30)
  expect({ moth.x, t.scene:find("glow").radius }).to_equal { x, 60 }
end)
