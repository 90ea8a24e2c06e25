local combo = require "combo:main"
local game = require "game:main"
local ms = require "moonstage"
local pear = require "main"
local rules = require "game:rules"

it("is one of the game's fruits", function()
  expect(rules.fruits[3]).to_be(pear)
end)

it("scores five, feeds the combo and is counted", function(t)
  game.drop(t.scene, pear, 400)
  t:step(80)
  expect(game.score).to_be(5)
  expect(combo.streak).to_be(5)
  expect(ms.save.get("caught")).to_be(1)
end)
